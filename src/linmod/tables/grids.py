"""Made-up rows to predict from, and where their values fall on an axis."""

import math
from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from linmod.design.columns import as_numbers, check_frame, clean, find, level_codes
from linmod.design.inverse import Inverse, inverse_of
from linmod.design.variables import Categorical, Numeric
from linmod.limits import MAX_GRID_ROWS
from linmod.messages import listing, suggestion
from linmod.model import Model, check_model
from linmod.tables.predictions import Scale

CURVE_POINTS = 100
FEW_VALUES = 5
At = Mapping[Any, Any] | None


def grid(data: pd.DataFrame, /, *columns: Hashable, **values: Any) -> pd.DataFrame:
    """Every combination of some columns' values, ready to predict from.

    Parameters
    ----------
    data : pandas.DataFrame
    *columns : str
        Columns that take each of their distinct values, in order. Missing values are left out.
    **values
        Columns that take the value or values given, such as ``area=[1000, 2000]``.

    Returns
    -------
    pandas.DataFrame
        The last column changes fastest.
    """
    check_frame(data)
    return combinations({name: _distinct(find(data, name)) for name in columns} | values)


def _distinct(values: pd.Series) -> pd.Series:
    # unique() is quicker, but would trip on an object such as a list before clean() can name it.
    found = values.drop_duplicates() if values.dtype == object else values.unique()
    distinct = pd.Series(found, dtype=values.dtype).dropna()
    return distinct.iloc[clean(distinct, values.name).values.argsort()]


def combinations(values: Mapping[Any, Any]) -> pd.DataFrame:
    if not values:
        raise ValueError("A grid needs at least one column.")
    given = {name: v if pd.api.types.is_list_like(v) else [v] for name, v in values.items()}
    sizes = [len(v) for v in given.values()]
    if math.prod(sizes) > MAX_GRID_ROWS:
        raise ValueError(
            f"The grid would have {math.prod(sizes):,} rows ({' × '.join(map(str, sizes))}), and "
            f"the limit is {MAX_GRID_ROWS:,}. Give fewer values, such as x=np.linspace(0, 1, 50)."
        )
    axes = [pd.Series(v if hasattr(v, "dtype") else list(v)).array for v in given.values()]
    positions = np.indices(sizes).reshape(len(sizes), -1)
    return pd.DataFrame({n: a.take(p) for n, a, p in zip(given, axes, positions, strict=True)})


def _declared_levels(model: Model, name: Hashable) -> Categorical | None:
    """The variable that is this very column taken as categories, if there is one."""
    for variable in model.design.variables:
        expression = variable.recipe.expression
        is_whole = expression.is_column or expression.is_column_as_levels
        if isinstance(variable, Categorical) and is_whole and name in expression.columns.values():
            return variable
    return None


def has_levels(model: Model, name: Hashable) -> bool:
    return model.columns[name].has_levels or _declared_levels(model, name) is not None


def _levels(model: Model, name: Hashable) -> Any:
    declared = _declared_levels(model, name)
    levels = declared.levels if declared else _distinct(model.columns[name].values).tolist()
    is_category = model.columns[name].kind in ("categories", "text")
    return pd.Categorical(levels, levels) if is_category else levels


def typical(model: Model, name: Hashable) -> Any:
    if declared := _declared_levels(model, name):
        return declared.reference
    column = model.columns[name]
    return _levels(model, name)[0] if column.has_levels else column.values.median()


def _groups(model: Model, name: Hashable) -> Any:
    values = model.columns[name].values
    if has_levels(model, name) or values.nunique() <= FEW_VALUES:
        return _levels(model, name)
    return values.quantile([0.25, 0.5, 0.75]).drop_duplicates()


def span(model: Model, name: Hashable, points: int = CURVE_POINTS) -> Any:
    """A predictor's levels, or evenly spaced values across its range."""
    if has_levels(model, name):
        return _levels(model, name)
    values = model.columns[name].values
    return evenly(values.min(), values.max(), points)


def level_numbers(model: Model, name: Hashable, values: pd.Series) -> np.ndarray:
    """Where each value comes among a predictor's levels."""
    return level_codes(values, list(_levels(model, name)), name)


def ranges(model: Model, x: Hashable, by: Hashable) -> pd.DataFrame:
    """The ``min`` and ``max`` of x in the data, with a row for each level of `by`."""
    groups = level_numbers(model, by, model.columns[by].values)
    return model.columns[x].values.groupby(groups).agg(["min", "max"])


def evenly(low: Any, high: Any, points: int = CURVE_POINTS) -> pd.Series:
    """Like np.linspace, for dates too."""
    if isinstance(low, pd.Timestamp | pd.Timedelta):
        return pd.Series([low + (high - low) * share for share in np.linspace(0, 1, points)])
    return pd.Series(np.linspace(low, high, points))


def position(model: Model, name: Hashable, values: pd.Series, scale: Scale) -> tuple[str, Any]:
    """An axis label for a predictor, and where some of its values fall on that axis.

    On the model's scale, a column that appears only as, say, log(x) is shown as log(x).
    """
    if has_levels(model, name):
        return str(name), level_numbers(model, name, values)
    if shown := _as_transformed(model, name, scale):
        return shown[0].label, shown[0].evaluate({name: clean(values, name)})[0]
    return str(name), as_numbers(values)


def span_on_axis(model: Model, name: Hashable, scale: Scale, points: int) -> Any:
    """Values across a numeric predictor's range that are evenly spaced on its axis."""
    shown = _as_transformed(model, name, scale)
    if not shown or model.columns[name].kind != "numbers":
        return span(model, name, points)
    low, high = position(model, name, span(model, name, 2), scale)[1]
    return shown[1](np.linspace(low, high, points))


def _as_transformed(model: Model, name: Hashable, scale: Scale) -> tuple[Numeric, Inverse] | None:
    users = [v for v in model.design.variables if name in v.recipe.expression.columns.values()]
    variable, expression = users[0], users[0].recipe.expression
    if scale == "model" and len(users) == 1 and isinstance(variable, Numeric):
        inverse = inverse_of(variable.recipe) if len(expression.columns) == 1 else None
        if inverse and ("raise to", 0.5) not in inverse.steps:  # a square would fold the axis
            return variable, inverse
    return None


def outcome_label(model: Model, scale: Scale) -> str:
    return model.outcome.label if scale == "model" else str(model.outcome_column)


def check_predictors(model: Model, *names: Hashable) -> None:
    check_model(model)
    predictors = model.design.predictors
    for name in names:
        if name not in predictors:
            raise ValueError(
                f"{name!r} is not a column that the model uses as a predictor."
                f"{suggestion(name, predictors)} Those are: {listing(predictors, 12) or 'none'}."
            )


def effect_rows(model: Model, x: Hashable, by: Any, at: At) -> pd.DataFrame:
    """Rows in which x varies within each group, and every other predictor is held."""
    by, at = _as_list(by), dict(at or {})
    check_predictors(model, x, *by, *at)
    if x in by:
        raise ValueError(f"{x!r} cannot be both x and by. To choose its values, use at=.")
    values = {name: at[name] if name in at else _groups(model, name) for name in by}
    values |= {name: at[name] for name in at if name != x}
    values[x] = at[x] if x in at else span(model, x)
    values |= {n: [typical(model, n)] for n in model.design.predictors if n not in values}
    return combinations(values)[list(dict.fromkeys([x, *values]))]


def _as_list(by: Any) -> list:
    return [] if by is None else list(by) if isinstance(by, list | tuple) else [by]


def varying(rows: pd.DataFrame, by: Any) -> list:
    return [name for name in rows if name in _as_list(by) or rows[name].nunique() > 1]
