"""Questions about whole terms: does each one help, and how much do they overlap?"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from formulaic.transforms.contrasts import SumContrasts

from linmod import qr
from linmod.design.formula import Term
from linmod.design.variables import Categorical
from linmod.messages import check_choice, listing
from linmod.model import Model, check_model
from linmod.tables.comparisons import nested_tests
from linmod.tables.summaries import f_test, measures


def anova(model: Model, *larger: Model, type: int = 1) -> pd.DataFrame:
    """F tests for each term of a model, or between nested models.

    Parameters
    ----------
    model : Model
    *larger : Model
        Further models, each containing the one before and fitted to the same rows.
    type : {1, 2, 3}
        What a term is tested after: the terms before it (1), all terms that do not contain it
        (2), or all other terms, under sum coding (3).

    Returns
    -------
    pandas.DataFrame
        For one model, a row for each term and then ``Residuals``: ``df``, ``sum_sq``,
        ``mean_sq``, ``statistic``, ``p_value``. For several, a row for each model:
        ``df_residual``, ``sse``, ``df``, ``sum_sq``, ``statistic``, ``p_value``.
    """
    check_choice("type", type, (1, 2, 3))
    if larger:
        return nested_tests([model, *larger])
    check_model(model)
    terms = model.design.terms
    if type == 1:
        table = _table(model, terms, [_in_turn(model, term) for term in terms])
    else:
        coded = _under_sum_coding(model) if type == 3 else model
        left_out = [[t for t in terms if type == 2 and contains(t, term)] for term in terms]
        gains = [_added_last(coded, *pair) for pair in zip(terms, left_out, strict=True)]
        table = _table(model, terms, gains)
    residuals = {"df": [model.df_residual], "sum_sq": [model.solution.sse]}
    table = pd.concat([table, pd.DataFrame(residuals, ["Residuals"])]).rename_axis("term")
    table.insert(2, "mean_sq", table["sum_sq"] / table["df"])
    return table


def drop1(model: Model) -> pd.DataFrame:
    """What it would cost to drop each term that is not part of an interaction.

    Parameters
    ----------
    model : Model

    Returns
    -------
    pandas.DataFrame
        Indexed by term: ``df``, ``sum_sq``, ``statistic`` and ``p_value`` for the F test, then
        the ``sse`` and ``aic`` of the model without that term.
    """
    check_model(model)
    terms = droppable(model.design.terms)
    table = _table(model, terms, [_added_last(model, term, []) for term in terms])
    table["sse"] = model.solution.sse + table["sum_sq"]
    ranks = model.solution.rank - table["df"].to_numpy()
    return table.assign(aic=measures(model, table["sse"].to_numpy(), ranks)["aic"])


def contains(outer: Term, inner: Term) -> bool:
    return set(outer) > set(inner)


def droppable(terms: Sequence[Term]) -> list[Term]:
    return [term for term in terms if not any(contains(other, term) for other in terms)]


def _gain(solution: qr.Solution, columns: list[int]) -> tuple[int, float]:
    """The degrees of freedom and sum of squares that these columns added, in their turn."""
    effects = solution.effects[np.isin(solution.kept, columns)]
    return len(effects), float(effects @ effects)


def _in_turn(model: Model, term: Term) -> tuple[int, float]:
    return _gain(model.solution, model.design.positions([term]))


def _added_last(model: Model, term: Term, left_out: list[Term]) -> tuple[int, float]:
    design = model.design
    own = design.positions([term])
    before = design.positions([t for t in design.blocks if t != term and t not in left_out])
    return _gain(qr.solve(model.solution.full, before + own), own)


def _table(model: Model, terms: list[Term], gains: list[tuple[int, float]]) -> pd.DataFrame:
    df, sum_sq = np.reshape(gains, (-1, 2)).T
    index = pd.Index([model.design.label(term) for term in terms], name="term")
    columns = {"df": df.astype(int), "sum_sq": sum_sq, **f_test(sum_sq, df, model)}
    return pd.DataFrame(columns, index)


def _under_sum_coding(model: Model) -> Model:
    _refuse_redundancy(model, "Type 3 tests", "Use type=2, or drop the term.")
    if model.design.has_intercept and all(len(term) == 1 for term in model.design.terms):
        return model  # without interactions, the coding makes no difference
    variables = [
        replace(v, coding=SumContrasts()) if isinstance(v, Categorical) else v
        for v in model.design.variables
    ]
    return model.refit(replace(model.x, design=replace(model.design, variables=variables)))


def _refuse_redundancy(model: Model, what: str, way_out: str) -> None:
    if redundant := [model.design.names[j] for j in model.solution.redundant]:
        raise ValueError(
            f"{what} are not defined when a column is redundant, as {listing(redundant)} is "
            f"(an empty combination of levels does this too). {way_out}"
        )


def vif(model: Model) -> pd.DataFrame:
    """Variance inflation factors: how much overlap with other terms blurs each term's estimate.

    Parameters
    ----------
    model : Model
        It must have an intercept, and no redundant column.

    Returns
    -------
    pandas.DataFrame
        Indexed by term: ``vif`` (generalised, for a term with several columns), ``df``, and
        ``se_factor``, the factor by which the standard error grows: ``vif ** (1 / (2 * df))``.
    """
    check_model(model)
    _refuse_redundancy(model, "Variance inflation factors", "Drop it and fit again.")
    design = model.design
    if not design.has_intercept:
        raise ValueError("Variance inflation factors need a model with an intercept.")

    def log_volume(columns: np.ndarray) -> float:
        return float(2 * np.log(np.abs(qr.triangle(columns).diagonal())).sum())

    # A term's variance in this model, over its variance beside the intercept alone.
    centred = model.solution.r[1:-1, :-1]
    owned = [design.positions([term]) for term in design.terms]
    logs = [log_volume(centred[:, c]) + log_volume(model.solution.r_inverse[c].T) for c in owned]
    df = np.array([len(columns) for columns in owned], dtype=int)
    return pd.DataFrame(
        {"vif": np.exp(logs), "df": df, "se_factor": np.exp(np.divide(logs, 2 * df))},
        pd.Index([design.label(term) for term in design.terms], name="term"),
    )
