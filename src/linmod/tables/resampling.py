"""Data that might have been: drawn from the model, or from its rows."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import linalg

from linmod.design.columns import group_codes
from linmod.limits import check_size
from linmod.messages import check_count, listing, progress, warn
from linmod.model import Model, check_model

# A resample has lost a direction when this is all that is left of its (unit) sum of squares.
LOST = 1e-10


def simulate(model: Model, n: int = 50, *, seed: int = 0) -> pd.DataFrame:
    """New outcomes for the training rows: each row's fitted value plus fresh normal noise.

    Parameters
    ----------
    model : Model
    n : int
        How many sets of outcomes to make.
    seed : int

    Returns
    -------
    pandas.DataFrame
        Indexed like ``model.data``, with columns ``sim_1``, ``sim_2``, ..., on the model's scale.
    """
    check_model(model)
    check_count("n", n)
    check_size("The simulations", model.n, n, "Ask for a smaller n.")
    outcomes = np.random.default_rng(seed).standard_normal((n, model.n))
    outcomes *= model.sigma / model.root_weights
    outcomes += model.fitted
    names = [f"sim_{i + 1}" for i in range(n)]
    return pd.DataFrame(outcomes.T, model.data.index.copy(), names, copy=False)


def bootstrap(model: Model, n: int = 1000, *, cluster: Any = None, seed: int = 0) -> pd.DataFrame:
    """Coefficients refitted to rows drawn with replacement.

    Knots and centres are held fixed, so that a coefficient means the same in every draw. Where a
    draw loses a level, the coefficients that depend on it are NaN, with a warning.

    Parameters
    ----------
    model : Model
    n : int
        How many resamples to draw.
    cluster : str, optional
        A column whose groups of rows are drawn whole.
    seed : int

    Returns
    -------
    pandas.DataFrame
        A row for each draw, and a column for each coefficient.
    """
    check_model(model)
    check_count("n", n)
    check_size("The draws", n, len(model.design.names), "Ask for a smaller n.")
    units = np.arange(model.n) if cluster is None else group_codes(model.data, cluster, "cluster")
    size = units.max() + 1
    generator = np.random.default_rng(seed)

    # The normal equations are quick, and in terms of Q's orthonormal columns they are accurate.
    basis, residuals, shifts = model.basis.store(), model.weighted_residuals, []
    for _ in progress(range(n), "Resampling"):
        times_drawn = np.bincount(generator.integers(size, size=size), minlength=size)[units]
        products = basis.cross_products(
            (cell, _repeated(q, times_drawn[rows])) for cell, rows, q in basis.pieces()
        )
        effects = basis.effects(times_drawn * residuals)
        shifts.append(_shift(products, effects, model.solution.r_inverse))

    draws = pd.DataFrame(model.estimates.to_numpy() + shifts, columns=model.design.names)
    gaps = draws.iloc[:, model.solution.kept].isna()
    if gaps.any(axis=None):
        warn(
            f"{gaps.any(axis=1).sum():,} of {n:,} draws lost a level or could not separate some "
            f"columns, and have NaN for {listing(gaps.columns[gaps.any()])}."
        )
    return draws.rename_axis("draw")


def _repeated(q: np.ndarray, times: np.ndarray) -> np.ndarray:
    """Rows with the sums of products that q would have if each of its rows came so many times."""
    drawn = np.flatnonzero(times)
    return (q.T.take(drawn, axis=1) * np.sqrt(times[drawn])).T


def _shift(products: np.ndarray, effects: np.ndarray, r_inverse: np.ndarray) -> np.ndarray:
    """How far a resample moves each coefficient, or NaN if it cannot determine that one."""
    sizes, directions = linalg.eigh(products, driver="evd")
    lost = sizes < LOST
    kept = directions[:, ~lost]
    shift = r_inverse @ (kept @ (effects @ kept / sizes[~lost]))
    exposure = np.linalg.norm(linalg.blas.dgemm(1, r_inverse, directions[:, lost]), axis=1)
    return np.where(exposure > 1e-6 * np.linalg.norm(r_inverse, axis=1), np.nan, shift)
