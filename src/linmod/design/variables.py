"""Learn what each expression in a formula is: numbers, or categories with certain levels.

Values are held with the rows along the last axis: numbers as a (columns, rows) array of floats,
and categories as the position of each row's level.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from formulaic.transforms.contrasts import Contrasts, TreatmentContrasts

from linmod.design.columns import Column, as_numbers, clean, level_codes, level_name
from linmod.design.recipe import Columns, Recipe
from linmod.design.text import (
    refuse_identifier,
    refuse_misread,
    warn_of_lookalikes,
    warn_of_packed_dates,
)
from linmod.design.transforms import Coded, coding_table
from linmod.messages import count, listing


@dataclass(frozen=True)
class Variable:
    recipe: Recipe

    @property
    def label(self) -> str:
        return self.recipe.expression.label


@dataclass(frozen=True)
class Numeric(Variable):
    suffixes: tuple[str, ...]

    def evaluate(self, columns: Columns) -> np.ndarray:
        return _finite_numbers(_result(self.recipe, columns), self.recipe, columns)

    def relearn(self, columns: Columns) -> "Numeric":
        """The same variable, with knots and centres learnt from other rows."""
        recipe = replace(self.recipe, memory={})
        recipe.evaluate(columns)
        return replace(self, recipe=recipe)

    def width(self, reduced: bool) -> int:
        return len(self.suffixes)

    def names(self, reduced: bool) -> list[str]:
        return [self.label + suffix for suffix in self.suffixes]

    def encode(self, values: np.ndarray, reduced: bool) -> np.ndarray:
        return values


@dataclass(frozen=True)
class Categorical(Variable):
    """With k levels, it has k columns in full, and k - 1 when `reduced` beside an intercept."""

    levels: list
    coding: Contrasts

    @property
    def reference(self) -> Any:
        if isinstance(self.coding, TreatmentContrasts):
            return next(level for level in self.levels if level not in self._table.columns)
        return self.levels[0]

    @cached_property
    def _table(self) -> pd.DataFrame:
        try:
            return coding_table(self.coding, self.levels)
        except ValueError as error:
            raise ValueError(
                f"The coding in {self.label} does not suit its levels, which are "
                f"{listing(self.levels, 8)}: {error}"
            ) from None

    @cached_property
    def _codes_by_column(self) -> np.ndarray:
        return np.ascontiguousarray(self._table.to_numpy(float).T)

    def evaluate(self, columns: Columns) -> np.ndarray:
        result = _result(self.recipe, columns)
        assert isinstance(result, Column)
        _refuse_gaps(result.missing, self.recipe, columns)
        return level_codes(result.values, self.levels, self.label)

    def width(self, reduced: bool) -> int:
        return len(self.levels) - reduced

    def names(self, reduced: bool) -> list[str]:
        pattern = self.coding.get_factor_format(self.levels, reduced)
        fields = self._table.columns if reduced else self.levels
        return [pattern.format(name=self.label, field=level_name(field)) for field in fields]

    def encode(self, values: np.ndarray, reduced: bool) -> np.ndarray:
        if reduced and not isinstance(self.coding, TreatmentContrasts):
            return self._codes_by_column.take(values, axis=1)
        marked = self._codes_by_column.argmax(axis=1) if reduced else np.arange(len(self.levels))
        return marked.astype(values.dtype)[:, None] == values


def learn(
    recipe: Recipe, columns: Columns, used: np.ndarray, *, outcome: bool = False
) -> tuple[Numeric | Categorical, np.ndarray]:
    """A variable, and its values in the rows that are `used`.

    As in R, knots and centres are learnt from every row where the expression's own columns
    are present, even if another column's missing value then drops the row.
    """
    label = recipe.expression.label
    own = {name: columns[name] for name in recipe.expression.columns.values()}
    present = ~np.any([column.missing for column in own.values()], axis=0)
    raw = recipe.evaluate({name: column.take(present) for name, column in own.items()})
    own = {name: column.take(used) for name, column in own.items()}
    if (present != used).any():
        raw = recipe.evaluate(own)
    result = _as_result(raw, recipe, own)

    if isinstance(result, Column) and not isinstance(raw, Coded):
        refuse_misread(result, recipe.expression.text)
        if not outcome:
            refuse_identifier(result, recipe.expression.text)
    has_levels = isinstance(raw, Coded) or (isinstance(result, Column) and result.has_levels)
    variable: Numeric | Categorical
    if outcome and isinstance(result, Column) and result.kind == "true/false values":
        has_levels = False
    if has_levels and isinstance(result, Column):
        if outcome:
            raise ValueError(f"The outcome {label!r} holds categories; it must be a number.")
        _refuse_gaps(result.missing, recipe, own)
        variable, values = _learn_levels(recipe, result, raw if isinstance(raw, Coded) else None)
    else:
        for name, column in own.items():
            warn_of_packed_dates(column, name)
        values = _finite_numbers(result, recipe, own)
        numbered = tuple(f"[{i + 1}]" for i in range(len(values)))
        variable = Numeric(recipe, ("",) if isinstance(result, Column) else numbered)
    if not recipe.is_plainly_rowwise:
        _refuse_if_rows_interact(variable, own, values)
    return variable, values


def _learn_levels(
    recipe: Recipe, column: Column, declared: Coded | None
) -> tuple[Categorical, np.ndarray]:
    label = recipe.expression.label
    as_category = column.values.astype("category").cat
    levels, codes = as_category.categories.tolist(), as_category.codes.to_numpy()
    if declared and declared.levels is not None:
        levels = list(declared.levels)
        codes = level_codes(column.values, levels, label)
    seen = np.bincount(codes, minlength=len(levels)) > 0
    if not seen.all():
        levels, codes = [levels[i] for i in np.flatnonzero(seen)], (seen.cumsum() - 1)[codes]
    if len(levels) < 2:
        raise ValueError(
            f"{label!r} has only one level in the rows used, {listing(levels)}, so there is "
            "nothing to compare it with. Leave it out of the formula."
        )
    warn_of_lookalikes(levels, label)
    return Categorical(recipe, levels, declared.coding if declared else TreatmentContrasts()), codes


def _result(recipe: Recipe, columns: Columns) -> Column | np.ndarray:
    return _as_result(recipe.evaluate(columns), recipe, columns)


def _as_result(raw: Any, recipe: Recipe, columns: Columns) -> Column | np.ndarray:
    """What an expression returned, as one clean column or as a matrix."""
    if isinstance(raw, Column):
        return raw
    label = recipe.expression.label
    values = raw.values if isinstance(raw, Coded) else raw
    rows = len(next(iter(columns.values())).values)
    if np.ndim(values) not in (1, 2) or len(values) != rows:
        raise ValueError(f"{label} must give one value for each row of the data.")
    if np.ndim(values) == 2:
        return np.asarray(values, dtype=float)
    return clean(pd.Series(values, copy=False), label)


def _finite_numbers(result: Column | np.ndarray, recipe: Recipe, columns: Columns) -> np.ndarray:
    matrix = as_numbers(result.values)[:, None] if isinstance(result, Column) else result
    values = np.array(matrix.T, order="C")
    _refuse_gaps(~np.isfinite(values).all(axis=0), recipe, columns)
    return values


def _refuse_gaps(bad: np.ndarray, recipe: Recipe, columns: Columns) -> None:
    if not bad.any():
        return
    expression = recipe.expression
    example = " and ".join(
        f"{name} is {level_name(columns[name].values.iloc[int(bad.argmax())])}"
        for name in expression.columns.values()
    )
    reason = "A log needs values above zero. " if "log" in expression.code else ""
    raise ValueError(
        f"{expression.label} is infinite or undefined in {count(int(bad.sum()), 'row')}, such as "
        f"where {example}. {reason}Correct or drop those rows, or change the formula."
    )


def _refuse_if_rows_interact(
    variable: Numeric | Categorical, columns: Columns, values: np.ndarray
) -> None:
    """A row must get the same value alone as among the others, or predictions would be wrong."""
    telling = [np.atleast_2d(values)[0]]
    telling += [column.values.to_numpy() for column in columns.values() if column.kind == "numbers"]
    noise = 1e-12 * np.abs(values).max()
    ends = {0, values.shape[-1] - 1}
    for row in ends.union(*({int(each.argmin()), int(each.argmax())} for each in telling)):
        try:
            alone = variable.evaluate({n: c.take(np.array([row])) for n, c in columns.items()})
            same = np.allclose(alone[..., 0], values[..., row], rtol=1e-9, atol=noise)
        except ValueError:
            same = False
        if not same:
            raise ValueError(
                f"{variable.label} depends on the other rows, so it would change on new data. "
                "Use center() or scale(), which remember the training data, or compute it as a "
                "column first."
            )
