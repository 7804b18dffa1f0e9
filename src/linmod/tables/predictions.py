"""Fitted values, residuals and intervals, for training rows and new ones."""

from typing import Any, Literal

import numpy as np
import pandas as pd

from linmod.basis import Basis
from linmod.cells import Cells, into_cells
from linmod.design.columns import check_frame
from linmod.design.inverse import Inverse
from linmod.design.matrix import DesignMatrix
from linmod.design.rows import matrix_for, read_like, read_weights
from linmod.messages import check_choice, count, listing, warn
from linmod.model import Model, check_model
from linmod.qr import Solution
from linmod.tables.summaries import t_multiplier

Scale = Literal["model", "original", "mean"]


def predict(
    model: Model,
    data: pd.DataFrame,
    *,
    interval: Literal["confidence", "prediction"] | None = None,
    level: float = 0.95,
    scale: Scale = "model",
    weights: Any = None,
) -> pd.DataFrame:
    """Predict the outcome for each row of a data frame.

    Parameters
    ----------
    model : Model
    data : pandas.DataFrame
        The predictors, untransformed, as they were given to :func:`fit`.
    interval : {"confidence", "prediction"}, optional
        An interval for the average outcome of such rows, or for one new outcome.
    level : float
        The interval's level.
    scale : {"model", "original", "mean"}
        ``"original"`` undoes the outcome's transformation, which gives a median. ``"mean"`` also
        applies Duan's smearing, which takes the residuals to have equal spread.
    weights : str or array-like, optional
        The new rows' weights, for a weighted model's prediction interval. By default, the column
        that :func:`fit` was given.

    Returns
    -------
    pandas.DataFrame
        One row for each row of the data: ``fitted``, and ``lower`` and ``upper`` for an interval.
        NaN where a predictor is missing, or where the training data cannot determine the answer.
    """
    check_model(model)
    check_choice("interval", interval, (None, "confidence", "prediction"))
    check_scale(model, scale)
    x, complete = new_matrix(model, data)
    cells = into_cells(x)
    fitted = np.full(len(data), np.nan)
    fitted[complete] = fitted_values(model.solution, cells, model.n)
    warn_of_undetermined(data.index[complete & np.isnan(fitted)])
    table = {"fitted": rescale(model, fitted, scale)}

    if interval:
        variance = np.full(len(data), np.nan)  # in units of sigma squared
        variance[complete] = Basis(cells, model.solution).squared_lengths()
        if interval == "prediction":
            variance += _noise_variance(model, data, weights)
            scale = "original" if scale == "mean" else scale  # limits for one outcome, not a mean
        margin = t_multiplier(level, model.df_residual) * model.sigma * np.sqrt(variance)
        ends = rescale(model, fitted - margin, scale), rescale(model, fitted + margin, scale)
        table["lower"], table["upper"] = np.minimum(*ends), np.maximum(*ends)
    return pd.DataFrame(table, data.index.copy(), copy=False)


def new_matrix(model: Model, data: pd.DataFrame) -> tuple[DesignMatrix, np.ndarray]:
    """The design matrix for the complete rows of new data, and which rows those are."""
    check_frame(data)
    columns, complete = read_like(model.columns, data, model.design.predictors)
    return matrix_for(model.design, columns, int(complete.sum())), complete


def fitted_values(solution: Solution, cells: Cells, training_rows: int) -> np.ndarray:
    fitted = cells.times(solution.coefficients)
    if solution.redundant:
        for rows in cells.x.slices():
            fitted[rows][~solution.determines(cells.x[rows], training_rows)] = np.nan
    return fitted


def warn_of_undetermined(index: pd.Index) -> None:
    if len(index):
        warn(
            f"The data cannot determine the prediction for {count(len(index), 'row')} (index "
            f"{listing(index)}), so it is NaN. The model has a redundant column, and no training "
            "row had such a combination of predictors."
        )


def _noise_variance(model: Model, data: pd.DataFrame, weights: Any) -> np.ndarray | float:
    if weights is None and model.weights is None:
        return 1.0
    if weights is None and model.weights_column not in data.columns:
        column = f"a column {model.weights_column!r}, or " if model.weights_column else ""
        raise ValueError(
            "A weighted model's prediction interval depends on the new rows' weights. "
            f"Give them as {column}weights=."
        )
    with np.errstate(divide="ignore"):
        return 1 / read_weights(data, model.weights_column if weights is None else weights)


def check_scale(model: Model, scale: Scale) -> None:
    check_choice("scale", scale, ("model", "original", "mean"))
    if scale != "model":
        _inverse(model)


def _inverse(model: Model) -> Inverse:
    if model.inverse is None:
        raise ValueError(
            f"The outcome {model.outcome.label} has no known inverse, so it cannot be put back "
            "in original units. Use scale='model'."
        )
    return model.inverse


def rescale(
    model: Model, values: np.ndarray, scale: Scale, residuals: np.ndarray | None = None
) -> np.ndarray:
    """Take values from the model's scale to the one asked for."""
    if scale == "mean":
        return _inverse(model).smeared(values, model.residuals if residuals is None else residuals)
    return values if scale == "model" else _inverse(model)(values)


def observed_on(model: Model, y: np.ndarray, scale: Scale) -> np.ndarray:
    """Actual outcomes, in the units of predictions on this scale."""
    return rescale(model, y, "model" if scale == "model" else "original")


def observed_outcome(model: Model, data: pd.DataFrame) -> np.ndarray:
    """The outcome of new rows on the model's scale, NaN where it is missing."""
    names = model.outcome.recipe.expression.columns.values()
    columns, complete = read_like(model.columns, data, names)
    y = np.full(len(data), np.nan)
    if complete.any():
        y[complete] = model.outcome.evaluate(columns)[0]
    return y


def influence(model: Model) -> dict[str, np.ndarray]:
    """How unusual each training row is, and how much it moves the fit."""
    free = model.one_minus_leverage("its standardised residual and Cook's distance are NaN")
    with np.errstate(divide="ignore", invalid="ignore"):  # an exact fit
        std_residual = model.weighted_residuals / (model.sigma * np.sqrt(free))
    cooks_d = std_residual**2 * model.leverage / (free * model.solution.rank)
    return {"leverage": model.leverage.copy(), "std_residual": std_residual, "cooks_d": cooks_d}


def augment(model: Model, data: pd.DataFrame | None = None) -> pd.DataFrame:
    """Rows of data with their fitted values and residuals alongside, on the model's scale.

    Parameters
    ----------
    model : Model
    data : pandas.DataFrame, optional
        New rows. By default, the rows that the model was fitted to.

    Returns
    -------
    pandas.DataFrame
        The rows, plus ``fitted``, and ``residual`` if they hold the outcome. Training rows also
        get ``leverage``, ``std_residual`` and ``cooks_d``. A column is never overwritten: if one
        of these names is taken, the call is refused.
    """
    check_model(model)
    if data is None:
        data = model.data
        added = {"fitted": model.fitted.copy(), "residual": model.residuals, **influence(model)}
    else:
        added = {"fitted": predict(model, data)["fitted"].to_numpy(copy=True)}
        if all(name in data for name in model.outcome.recipe.expression.columns.values()):
            added["residual"] = observed_outcome(model, data) - added["fitted"]
    return beside(data, pd.DataFrame(added, data.index, copy=False))


def beside(data: pd.DataFrame, added: pd.DataFrame) -> pd.DataFrame:
    if taken := [name for name in added if name in data]:
        raise ValueError(
            f"The data already has a column called {listing(taken)}, which would be overwritten. "
            f"Rename or drop it first: data.drop(columns={taken})."
        )
    return pd.concat([data, added], axis=1).set_axis(data.index.copy())
