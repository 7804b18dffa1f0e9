"""Fit a model, or just see the numbers that a formula turns into."""

from collections.abc import Iterable
from copy import deepcopy
from typing import Any

import numpy as np
import pandas as pd

from linmod import qr
from linmod.cells import into_cells
from linmod.design.formula import parse
from linmod.design.rows import read_training, read_weights
from linmod.design.transforms import FUNCTIONS, as_coding, coding_table
from linmod.limits import check_design_size
from linmod.messages import check_choice, count, listing, warn
from linmod.model import Model

COPIES_ON_WRITE = int(pd.__version__.partition(".")[0]) >= 3


def fit(formula: str, data: pd.DataFrame, *, weights: Any = None) -> Model:
    """Fit a linear model by least squares.

    Rows with a missing value in a column that the formula uses are dropped, with a warning.
    A column that adds nothing to those before it gets a NaN coefficient, with a warning.

    Parameters
    ----------
    formula : str
        The outcome and predictors, such as ``"log(price) ~ area + central_air"``. It is run as
        Python code, so never take one from an untrusted source.
    data : pandas.DataFrame
        One row for each observation.
    weights : str or array-like, optional
        A column's name, or a number for each row. A row with twice the weight is taken to have
        half the variance. Rows with a weight of zero are not used.

    Returns
    -------
    Model
    """
    parsed = parse(formula, data)
    if parsed.outcome is None:
        raise ValueError(f"The formula {formula!r} has no outcome. Write it as 'y ~ x'.")
    _warn_of_shifted_columns(data)
    row_weights = None if weights is None else read_weights(data, weights)
    training = read_training(parsed, data, row_weights)
    assert training.outcome is not None
    outcome, y = training.outcome
    _check_outcome(y, outcome.label)

    used = training.used
    row_weights = None if row_weights is None else row_weights[used]
    cells = into_cells(training.x)
    solution = qr.solve(cells.factorise(y, row_weights))
    if not solution.rank:
        raise ValueError(f"Every predictor in {formula!r} is zero in every row.")
    rows = data.copy(deep=not COPIES_ON_WRITE) if used.all() else data.take(np.flatnonzero(used))
    columns = training.columns if COPIES_ON_WRITE else deepcopy(training.columns)
    weights_column = weights if np.ndim(weights) == 0 else None
    model = Model(formula, rows, columns, cells, outcome, y, row_weights, weights_column, solution)
    _warn_of_gaps_in_the_fit(model)
    return model


def _warn_of_shifted_columns(data: pd.DataFrame) -> None:
    """When rows end in a comma, pandas takes the first column for the index and shifts the rest."""
    if data.empty or any(data.index.names) or data.index.equals(pd.RangeIndex(len(data))):
        return
    if not str(data.columns[-1]).startswith("Unnamed: ") and data.iloc[:, -1].isna().all():
        warn(
            f"The last column, {data.columns[-1]!r}, is empty. If the file's rows end in a comma, "
            "each column now holds the next one's values: use pd.read_csv(..., index_col=False)."
        )


def _check_outcome(y: np.ndarray, label: str) -> None:
    if np.ptp(y) == 0:
        raise ValueError(
            f"The outcome {label!r} is the same in all the rows used ({len(y):,}), so there is "
            "nothing to explain."
        )
    if len(y) > 4 and y[-1] > y[:-1].max() > 0 and np.isclose(y[-1], y[:-1].sum(), 1e-6, 0):
        warn(
            f"The last value of {label!r} is the sum of all the others. If that row holds a "
            "spreadsheet's totals, drop it: data.iloc[:-1]."
        )


def _warn_of_gaps_in_the_fit(model: Model) -> None:
    if redundant := [model.design.names[j] for j in model.solution.redundant]:
        warn(
            f"Left out {count(len(redundant), 'redundant column')}, with NaN for a coefficient: "
            f"{listing(redundant)}. A column is redundant if it is constant, empty, or can be "
            "worked out from those before it."
        )
    if not model.df_residual:
        warn(
            f"The model has as many coefficients as rows ({model.n:,}), so it fits them exactly, "
            "each with leverage 1, and its standard errors are NaN."
        )


def model_matrix(formula: str, data: pd.DataFrame) -> pd.DataFrame:
    """The design matrix: the columns of numbers that a formula stands for.

    Parameters
    ----------
    formula : str
        As for :func:`fit`, but the outcome may be left out: ``"~ cut"``.
    data : pandas.DataFrame

    Returns
    -------
    pandas.DataFrame
        A row for each complete row of the data, and a column for each coefficient.
    """
    training = read_training(parse(formula, data), data, None)
    x, index = training.x, data.index.copy() if training.used.all() else data.index[training.used]
    return pd.DataFrame(x[:], index, x.design.names, copy=False)


def contrasts(levels: Iterable, coding: Any = "treatment") -> pd.DataFrame:
    """The numbers that a coding gives to each level of a category.

    Parameters
    ----------
    levels : iterable
        The levels in order, or a column to take them from.
    coding : {"treatment", "sum", "helmert", "poly", "diff"}
        As in ``C(x, contr.sum)``. A formulaic contrasts object works too.

    Returns
    -------
    pandas.DataFrame
        A row for each level, and a column for each coefficient.
    """
    if isinstance(levels, pd.Series):
        levels = (
            levels.drop_duplicates()
            .astype("category")
            .cat.remove_unused_categories()
            .cat.categories
        )
    levels = list(levels)
    if len(set(levels)) < max(len(levels), 2):
        raise ValueError(f"A coding needs two or more different levels, not {listing(levels)}.")
    check_design_size(len(levels), len(levels), "the levels")
    if isinstance(coding, str):
        name = coding.removeprefix("contr.")
        check_choice("coding", name, ("treatment", "sum", "helmert", "poly", "diff"))
        coding = getattr(FUNCTIONS["contr"], name)
    return coding_table(as_coding(coding), levels)
