"""Turn the rows of a data frame into a design matrix: for training, and again for new data."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from linmod.design.columns import Column, as_numbers, clean, find, level_codes, level_name, per_row
from linmod.design.formula import Formula
from linmod.design.layout import Design, design_for
from linmod.design.matrix import DesignMatrix
from linmod.design.recipe import Columns, recipe_for
from linmod.design.text import refuse_misread
from linmod.design.variables import Numeric, learn
from linmod.messages import count, warn


@dataclass(frozen=True)
class Training:
    """What a formula makes of its training data. All but `used` cover the used rows only."""

    used: np.ndarray
    columns: Columns
    x: DesignMatrix
    outcome: tuple[Numeric, np.ndarray] | None


def read_training(formula: Formula, data: pd.DataFrame, weights: np.ndarray | None) -> Training:
    outcome = formula.outcome and recipe_for(formula.outcome, data)
    recipes = [recipe_for(expression, data) for expression in formula.predictors]
    names = [n for r in (outcome, *recipes) if r for n in r.expression.columns.values()]
    columns = {name: clean(find(data, name), name) for name in dict.fromkeys(names)}

    used = _usable_rows(columns, weights, len(data))
    learnt = [learn(recipe, columns, used) for recipe in recipes]
    design = design_for([variable for variable, _ in learnt], formula.terms)
    design.check_size(int(used.sum()))
    x = DesignMatrix(design, [values for _, values in learnt], int(used.sum()))

    learnt_outcome = None
    if outcome:
        variable, y = learn(outcome, columns, used, outcome=True)
        if not isinstance(variable, Numeric) or len(y) != 1:
            raise ValueError(f"The outcome {variable.label} must be a single column of numbers.")
        learnt_outcome = variable, y[0]
    return Training(used, {n: c.take(used) for n, c in columns.items()}, x, learnt_outcome)


def _usable_rows(columns: Columns, weights: np.ndarray | None, n: int) -> np.ndarray:
    if n == 0:
        raise ValueError("The data has no rows. Did a filter remove them all?")
    gaps = {repr(name): column.missing for name, column in columns.items()}
    if weights is not None:
        gaps["the weights"] = np.isnan(weights)
    gaps = {name: missing for name, missing in gaps.items() if missing.any()}
    if empty := [name for name, missing in gaps.items() if missing.all()]:
        raise ValueError(f"Every value of {empty[0]} is missing, so no rows are left to fit.")

    incomplete = np.any([np.zeros(n, bool), *gaps.values()], axis=0)
    where = ", ".join(f"{missing.sum():,} in {name}" for name, missing in gaps.items())
    used = ~incomplete if weights is None else ~incomplete & (weights > 0)
    if not used.any():
        reason = f"missing values ({where})" if incomplete.all() else "a weight of zero"
        raise ValueError(f"No rows are left to fit, since all have {reason}.")
    if gaps:
        warn(
            f"Dropped {count(int(incomplete.sum()), 'row')} of {n:,} with missing values: {where}."
        )
    return used


def read_weights(data: pd.DataFrame, given: Any) -> np.ndarray:
    name = given if np.ndim(given) == 0 else "weights"
    column = clean(per_row(data, given, "weights"), name)
    refuse_misread(column, name)
    if column.kind not in ("numbers", "true/false values"):
        raise ValueError(f"The weights must be numbers, but {name!r} holds {column.kind}.")
    weights = np.array(as_numbers(column.values))
    if (weights < 0).any() or np.isinf(weights).any():
        raise ValueError(f"A weight cannot be negative or infinite, but some in {name!r} are.")
    return weights


def read_like(
    training: Columns, data: pd.DataFrame, names: Iterable[Hashable]
) -> tuple[Columns, np.ndarray]:
    """The complete rows of some columns in new data, and which rows those are."""
    columns = {
        name: _conform(clean(find(data, name), name), training[name], name) for name in names
    }
    complete = ~np.any([np.zeros(len(data), bool), *(c.missing for c in columns.values())], axis=0)
    return {name: column.take(complete) for name, column in columns.items()}, complete


def _conform(new: Column, old: Column, name: Hashable) -> Column:
    if old.kind == "categories" or (old.kind == "true/false values" and new.kind != old.kind):
        dtype = old.values.dtype if old.kind == "categories" else pd.CategoricalDtype([False, True])
        assert isinstance(dtype, pd.CategoricalDtype)
        codes = level_codes(new.values, dtype.categories.tolist(), name)
        values = pd.Series(pd.Categorical.from_codes(codes, dtype=dtype))
        return Column(values.astype(old.values.dtype), old.kind)
    if new.kind == "categories" and old.kind != "text":
        new = clean(new.values.astype(object), name)
    if new.missing.all():
        return Column(new.values, old.kind)
    if old.kind == "text":
        return Column(new.values.astype("category").cat.rename_categories(level_name), "text")
    if new.kind != old.kind:
        refuse_misread(new, name)
        raise ValueError(f"{name!r} held {old.kind} when the model was fitted, but now {new.kind}.")
    if old.kind == "dates" and new.values.dt.tz != (zone := old.values.dt.tz):
        if zone is None or new.values.dt.tz is None:
            raise ValueError(f"{name!r} must have a time zone in both sets of data, or in neither.")
        return Column(new.values.dt.tz_convert(zone), "dates")
    return new


def matrix_for(design: Design, columns: Columns, n: int) -> DesignMatrix:
    """The design matrix of `n` complete new rows."""
    values = [variable.evaluate(columns) if n else np.empty(0) for variable in design.variables]
    return DesignMatrix(design, values, n)
