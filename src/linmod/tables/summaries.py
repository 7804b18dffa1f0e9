"""A model's coefficients, and its measures of fit."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from scipy import linalg, special

from linmod.cells import group_sums
from linmod.design.columns import group_codes
from linmod.messages import check_share
from linmod.model import LEVERAGE_OF_ONE, Model, check_model
from linmod.qr import cross_products, row_sums_of_squares


def tidy(
    model: Model, *, level: float = 0.95, robust: bool = False, cluster: Any = None
) -> pd.DataFrame:
    """The regression table.

    Parameters
    ----------
    model : Model
    level : float
        The confidence level of the intervals.
    robust : bool
        Use standard errors that allow for unequal spread (HC3).
    cluster : str, optional
        A column that says which rows belong together. The standard errors then allow both for
        unequal spread and for correlation within a cluster (HC1, with t on clusters − 1).

    Returns
    -------
    pandas.DataFrame
        Indexed by term: ``estimate``, ``std_error``, ``statistic``, ``p_value``, ``lower``,
        ``upper``.
    """
    check_model(model)
    df = model.df_residual
    if cluster is not None:
        clusters = group_codes(model.data, cluster, "cluster")
        variance, df = _sandwich(model, _clustered_middle(model, clusters)), int(clusters.max())
    elif robust:
        variance = _sandwich(model, _robust_middle(model))
    else:
        variance = model.sigma**2 * np.sum(model.solution.r_inverse**2, axis=1)
    return t_table(model.estimates.rename_axis("term"), np.sqrt(variance.clip(0)), df, level)


def _sandwich(model: Model, middle: np.ndarray) -> np.ndarray:
    """The diagonal of r_inverse @ middle @ r_inverse.T."""
    r_inverse = model.solution.r_inverse
    return np.sum(linalg.blas.dgemm(1, r_inverse, middle) * r_inverse, axis=1)


def _robust_middle(model: Model) -> np.ndarray:
    """The middle of the HC3 sandwich, in which each row supplies its own variance."""
    basis, residuals = model.basis, model.weighted_residuals

    def scores() -> Iterator[tuple[int, np.ndarray]]:
        for cell, rows, q in basis.pieces():
            leverage = row_sums_of_squares(q)
            leverage[leverage > LEVERAGE_OF_ONE] = np.nan
            yield cell, q * (residuals[rows] / (1 - leverage))[:, None]

    middle = basis.cross_products(scores())
    if np.isnan(middle).any():
        model.one_minus_leverage("robust standard errors are NaN")
        return middle * np.nan
    return middle


def _clustered_middle(model: Model, clusters: np.ndarray) -> np.ndarray:
    """The middle of the sandwich when each cluster's rows are added up first."""
    size = model.residuals if model.weights is None else model.weights * model.residuals
    scores = model.solution.rotate(group_sums(model.x, clusters, size))
    correction = len(scores) / (len(scores) - 1) * (model.n - 1) / (model.df_residual or np.nan)
    return correction * cross_products([(0, scores)], 1, model.solution.rank)[0]


def t_multiplier(level: float, df: int) -> float:
    """How many standard errors an interval reaches on each side."""
    check_share("level", level)
    return float(special.stdtrit(df, (1 + level) / 2))


def t_table(estimates: pd.Series, std_error: np.ndarray, df: int, level: float) -> pd.DataFrame:
    estimate = estimates.to_numpy()
    std_error = np.where(np.isnan(estimate), np.nan, std_error)
    margin = t_multiplier(level, df) * std_error
    with np.errstate(divide="ignore", invalid="ignore"):  # an exact fit
        statistic = estimate / std_error
    columns = {
        "estimate": estimate,
        "std_error": std_error,
        "statistic": statistic,
        "p_value": 2 * special.stdtr(df, -np.abs(statistic)),
        "lower": estimate - margin,
        "upper": estimate + margin,
    }
    return pd.DataFrame(columns, estimates.index)


def f_test(sum_sq: Any, df: Any, model: Model) -> dict[str, Any]:
    """Set a sum of squares against the model's leftover variance."""
    df = np.where(np.equal(df, 0), np.nan, df)
    with np.errstate(divide="ignore", invalid="ignore"):  # an exact fit
        statistic = sum_sq / df / model.sigma**2
    return {"statistic": statistic, "p_value": special.fdtrc(abs(df), model.df_residual, statistic)}


def measures(model: Model, sse: Any, rank: Any) -> dict[str, Any]:
    """The measures of fit for a model of the same rows with this SSE and so many coefficients."""
    n = model.n
    sse = np.where(rank == model.design.has_intercept, model.sst, sse)  # so R² is exactly zero
    from_weights = 0 if model.weights is None else np.log(model.weights).sum() / 2
    with np.errstate(divide="ignore", invalid="ignore"):  # an exact fit
        log_lik = from_weights - n / 2 * (np.log(2 * np.pi * sse / n) + 1)
        variance = np.where(n > rank, np.divide(sse, n - rank), np.nan)
    parameters = rank + 1  # sigma is estimated too
    return {
        "r_squared": 1 - sse / model.sst,
        "adj_r_squared": 1 - variance / (model.sst / (n - model.design.has_intercept)),
        "log_lik": log_lik,
        "aic": -2 * log_lik + 2 * parameters,
        "bic": -2 * log_lik + np.log(n) * parameters,
    }


def glance(model: Model) -> pd.Series:
    """Measures of how well a model fits its own rows.

    As in R, a model without an intercept measures R² about zero, not about the mean, and AIC
    and BIC count σ as a parameter. With weights, ``sse`` and ``sigma`` are weighted; ``rmse``
    is not, so that it stays in the outcome's units.

    Parameters
    ----------
    model : Model

    Returns
    -------
    pandas.Series
        ``r_squared``, ``adj_r_squared``, ``sigma``, ``rmse``, ``sse``; the F test against a model
        with no predictors (``statistic``, ``p_value``, ``df``, ``df_residual``); ``log_lik``,
        ``aic``, ``bic`` and ``n``.
    """
    check_model(model)
    sse, rank = model.solution.sse, model.solution.rank
    df = rank - model.design.has_intercept
    fit = measures(model, sse, rank)
    mse = sse / model.n if model.weights is None else np.mean(model.residuals**2)
    values = {
        **{name: fit[name] for name in ("r_squared", "adj_r_squared")},
        **{"sigma": model.sigma, "rmse": np.sqrt(mse), "sse": sse},
        **f_test(model.sst - sse, df, model),
        **{"df": df, "df_residual": model.df_residual},
        **{name: fit[name] for name in ("log_lik", "aic", "bic")},
        "n": model.n,
    }
    return pd.Series({name: float(value) for name, value in values.items()})
