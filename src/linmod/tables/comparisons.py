"""Set models of the same rows side by side."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pandas as pd

from linmod.model import Model, check_model
from linmod.tables.summaries import f_test, glance


def compare(*models: Model, **named: Model) -> pd.DataFrame:
    """The measures of fit of several models, which must share their rows, outcome and weights.

    Parameters
    ----------
    *models : Model
        Models to label by their formulas.
    **named : Model
        Models to label by name.

    Returns
    -------
    pandas.DataFrame
        A row for each model, with the measures of :func:`glance`.
    """
    everything = [*models, *named.values()]
    _check_comparable(everything)
    labels = pd.Index([*(model.formula for model in models), *named], name="model")
    table = pd.DataFrame([glance(model) for model in everything], labels)
    return table.astype({"df": int, "df_residual": int, "n": int})


def nested_tests(models: Sequence[Model]) -> pd.DataFrame:
    """Test each model against the one before, using the largest model's leftover variance."""
    _check_comparable(models)
    for pair in pairwise(models):
        small, large = sorted(pair, key=lambda model: model.solution.rank)
        if not _is_nested(small, large):
            raise ValueError(
                f"{small.formula!r} is not nested in {large.formula!r}: an F test needs the "
                "larger model to be able to make every fit that the smaller one can. "
                "Use compare() or cross_validate() instead."
            )
    table = pd.DataFrame(
        {"df_residual": [m.df_residual for m in models], "sse": [m.solution.sse for m in models]},
        pd.Index([model.formula for model in models], name="model"),
    )
    table["df"], table["sum_sq"] = -table["df_residual"].diff(), -table["sse"].diff()
    largest = min(models, key=lambda model: model.df_residual)
    return table.assign(**f_test(table["sum_sq"].to_numpy(), table["df"].to_numpy(), largest))


def _check_comparable(models: Sequence[Model]) -> None:
    if not models:
        raise ValueError("Give at least one model to compare.")
    for model in models:
        check_model(model)
    for first, second in pairwise(models):
        pair = f"{first.formula!r} and {second.formula!r}"
        if not first.data.index.equals(second.data.index):
            raise ValueError(
                f"{pair} were fitted to different rows ({first.n:,} and {second.n:,}), or to rows "
                "in a different order. Fit both to one data frame, after dropping the rows that "
                "either would lose to missing values."
            )
        if not _same(first.y, second.y):
            raise ValueError(
                f"{pair} have different outcome values, so their fits cannot be compared. Are the "
                "rows the same? For a transformed outcome, use cross_validate(scale='original')."
            )
        if (first.weights is not None or second.weights is not None) and not _same(
            first.root_weights, second.root_weights
        ):
            raise ValueError(f"{pair} have different weights, so their fits cannot be compared.")


def _same(first: np.ndarray, second: np.ndarray) -> bool:
    return np.array_equal(first, second) or np.allclose(first, second, rtol=1e-12, atol=0)


def _is_nested(small: Model, large: Model) -> bool:
    if _shares_its_terms(small, large):
        return True
    # It may be nested in disguise, as x is in ns(x, 3): then its columns add nothing.
    return large.refit(large.x.beside(small.x)).solution.rank == large.solution.rank


def _shares_its_terms(small: Model, large: Model) -> bool:
    def terms(model: Model) -> set[frozenset[str]]:
        return {frozenset(model.design.variables[i].label for i in t) for t in model.design.blocks}

    def values(model: Model) -> dict[str, np.ndarray]:
        return {v.label: x for v, x in zip(model.design.variables, model.x.values, strict=True)}

    return terms(small) <= terms(large) and all(
        np.array_equal(each, values(large)[label]) for label, each in values(small).items()
    )
