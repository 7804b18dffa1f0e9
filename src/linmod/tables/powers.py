"""The ladder of powers, and Box and Cox's way to choose a rung."""

from collections.abc import Callable, Hashable, Sequence
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from scipy import optimize, special

from linmod.design.columns import as_numbers, clean, find
from linmod.design.text import refuse_misread
from linmod.messages import check_share
from linmod.model import Model, check_model

FURTHEST_POWER = 8


def _centred_logs(values: np.ndarray, name: str) -> np.ndarray:
    """The logs of values divided by their geometric mean, which makes powers comparable."""
    if values.min() <= 0 or np.isinf(values.max()):
        raise ValueError(
            f"Powers need positive, finite values, but {name!r} runs from {values.min():g} to "
            f"{values.max():g}. Drop the rows at or below zero, or add a constant."
        )
    logs = np.log(values)
    return logs - logs.mean()


def _to_power(logs: np.ndarray, power: float) -> np.ndarray:
    """(y ** power - 1) / power, which becomes log(y) as the power nears zero."""
    return np.expm1(power * logs) / power if power else logs


def _refitter(model: Model) -> Callable[[np.ndarray], np.ndarray]:
    """What gives the (weighted) residuals that a model's predictors leave of any outcome."""
    basis, root_weights = model.basis.store(), model.root_weights

    def residuals(outcome: np.ndarray) -> np.ndarray:
        weighted = root_weights * outcome
        return weighted - basis.times(basis.effects(weighted))

    return residuals


def ladder(data: Any, column: Hashable, powers: Sequence[float]) -> tuple[str, list[np.ndarray]]:
    """A column's name and its standardised powers; for a model, the residuals under each."""
    if isinstance(data, Model):
        name, refit = data.outcome.label, _refitter(data)
        logs = _centred_logs(data.y, name)
        rungs = [refit(_to_power(logs, power)) for power in powers]
    else:
        if np.ndim(data) != 1 and column is None:
            raise ValueError("Give a model made by lm.fit, a column, or a data frame and a name.")
        values = pd.Series(data) if np.ndim(data) == 1 else find(data, column)
        name = "the values" if values.name is None else str(values.name)
        cleaned = clean(values.dropna(), name)
        refuse_misread(cleaned, name)
        if cleaned.kind != "numbers" or cleaned.values.nunique() < 2:
            raise ValueError(f"Powers need numbers that vary, which {name!r} does not hold.")
        logs = _centred_logs(as_numbers(cleaned.values), name)
        rungs = [_to_power(logs, power) for power in powers]
    return name, [(rung - np.median(rung)) / rung.std(ddof=1) for rung in rungs]


def boxcox(model: Model, *, level: float = 0.95) -> pd.Series:
    """The power of the outcome under which the model's errors look most like even, normal noise.

    A power of 1 leaves the outcome alone, 0.5 is its square root, and 0 stands for its log.

    Parameters
    ----------
    model : Model
        Its outcome, as the formula gives it, must be positive. Usually it is untransformed.
    level : float
        The level of the likelihood interval.

    Returns
    -------
    pandas.Series
        ``power``, ``lower`` and ``upper``. An end of the interval beyond ±8 is given as infinite.
    """
    check_model(model)
    check_share("level", level)
    logs, refit = _centred_logs(model.y, model.outcome.label), _refitter(model)

    @cache
    def profile(power: float) -> tuple[float, float]:
        """The log-likelihood at this power, less a constant, and its slope."""
        outcome = _to_power(logs, power)
        residuals = refit(outcome)
        if abs(power) < 1e-6:  # the exact derivative would be lost to rounding
            change = logs**2 * (1 / 2 + power * logs / 3)
        else:
            change = logs * outcome + (logs - outcome) / power
        sse = max(residuals @ residuals, np.finfo(float).tiny)
        return -model.n / 2 * np.log(sse), -model.n * (
            residuals * model.root_weights
        ) @ change / sse

    power = _root(lambda p: profile(p)[1], 0.0, np.sign(profile(0.0)[1]) or 1.0)
    if np.isinf(power) or not model.df_residual:
        raise ValueError(
            f"No power between ±{FURTHEST_POWER} is best for {model.outcome.label!r}: it varies "
            "too little, or the model has too few rows, for a power to matter."
        )

    # On the scale of this square root the likelihood falls almost in a line, so few steps do.
    def distance(p: float) -> float:
        return np.sqrt(2 * max(profile(power)[0] - profile(p)[0], 0)) - special.ndtri(
            (1 + level) / 2
        )

    reach = 4 / np.sqrt(model.n)
    ends = {"lower": _root(distance, power, -reach), "upper": _root(distance, power, reach)}
    return pd.Series({"power": power, **ends})


def _root(function: Callable[[float], float], start: float, reach: float) -> float:
    """Where a function changes sign, looking ever further from the start in one direction."""
    near = start
    while abs(near) < FURTHEST_POWER:
        far = float(np.clip(start + reach, -FURTHEST_POWER, FURTHEST_POWER))
        if function(near) * function(far) <= 0:
            return optimize.brentq(function, near, far, xtol=1e-10)
        near, reach = far, 2 * reach
    return float(np.copysign(np.inf, reach))
