"""Search among the models that use some of a model's terms."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from typing import Literal

import numpy as np
import pandas as pd

from linmod import qr
from linmod.design.formula import Term
from linmod.design.layout import Block, Design
from linmod.design.variables import Categorical
from linmod.limits import MAX_SUBSET_TERMS
from linmod.messages import check_choice, progress
from linmod.model import Model, check_model
from linmod.tables.summaries import measures
from linmod.tables.terms import contains, droppable

Subset = frozenset[Term]


class _Submodels:
    """The SSE and rank of any subset of terms, from one factorisation.

    A term's columns depend on its company: `g` has one more in `0 + g` than in `0 + h + g`. So
    each term is split into pieces that don't, and a subset uses the pieces of all its terms.
    """

    def __init__(self, model: Model) -> None:
        design = model.design
        self.always = [()] if design.has_intercept else []
        self.pieces = {term: self._split(design, term) for term in design.blocks}
        blocks = {tuple(i for i, _ in b): [b] for b in itertools.chain(*self.pieces.values())}
        self.design, self.r = design, model.solution.full
        if blocks != design.blocks:
            self.design = Design(design.variables, blocks)
            self.r = model.refit(replace(model.x, design=self.design)).solution.full
        self.fit = cache(self._fit)

    @staticmethod
    def _split(design: Design, term: Term) -> list[Block]:
        has_levels = {i: isinstance(design.variables[i], Categorical) for i in sorted(term)}
        choices = [[None, (i, True)] if has else [(i, False)] for i, has in has_levels.items()]
        return [tuple(filter(None, choice)) for choice in itertools.product(*choices)]

    def _fit(self, subset: Subset) -> tuple[float, int]:
        pieces = [piece for term in (*self.always, *subset) for piece in self.pieces[term]]
        columns = self.design.positions([tuple(i for i, _ in piece) for piece in pieces])
        solution = qr.solve(self.r, columns)
        return solution.sse, solution.rank


@dataclass(frozen=True)
class Stepwise:
    """The result of :func:`step`.

    Attributes
    ----------
    model : Model
        Where the search ended, fitted to the same rows as the model it began with.
    path : pandas.DataFrame
        A row for each step: ``action``, ``term``, and the criterion after that step.
    """

    model: Model
    path: pd.DataFrame

    def __repr__(self) -> str:
        return f"{self.path}\n\n{self.model.formula}"


def step(
    model: Model,
    *,
    criterion: Literal["aic", "bic"] = "aic",
    direction: Literal["both", "backward", "forward"] = "both",
) -> Stepwise:
    """Drop or add one term at a time, for as long as the criterion improves.

    Main effects stay in while an interaction uses them. The chosen model's p-values and
    intervals take no account of the search, and are too confident.

    Parameters
    ----------
    model : Model
        The largest model to consider.
    criterion : {"aic", "bic"}
    direction : {"both", "backward", "forward"}
        ``"forward"`` starts with no terms and only adds. The others start with all of them.

    Returns
    -------
    Stepwise
        With ``model`` and ``path``.
    """
    check_model(model)
    check_choice("criterion", criterion, ("aic", "bic"))
    check_choice("direction", direction, ("both", "backward", "forward"))
    if not model.df_residual:
        raise ValueError(f"This model fits its rows exactly, so it has no {criterion.upper()}.")
    design, submodels = model.design, _Submodels(model)

    @cache
    def score(subset: Subset) -> float:
        return float(measures(model, *submodels.fit(subset))[criterion])

    current: Subset = frozenset([] if direction == "forward" else design.terms)
    path = [("start", "", score(current))]
    for _ in progress(itertools.count(), "Searching"):
        inside = [term for term in reversed(design.terms) if term in current]
        outside = [term for term in design.terms if term not in current]
        moves = droppable(inside) if direction != "forward" else []
        if direction != "backward":
            moves += [t for t in outside if not any(contains(t, other) for other in outside)]
        # Rounding lets a tie, which a redundant term makes, go to the smaller model.
        changes = {t: round(score(current ^ {t}) - score(current), 7) for t in moves}
        helpful = [t for t in moves if changes[t] < 0 or (changes[t] == 0 and t in current)]
        if not helpful:
            break
        best = min(helpful, key=changes.__getitem__)
        current ^= {best}
        path.append(("add" if best in current else "drop", design.label(best), score(current)))

    table = pd.DataFrame(path, columns=["action", "term", criterion]).rename_axis("step")
    return Stepwise(_refit(model, [term for term in design.terms if term in current]), table)


def _refit(model: Model, terms: list[Term]) -> Model:
    design = model.design
    if terms == design.terms:
        return model
    if not terms and not design.has_intercept:
        raise ValueError("No term is worth keeping, and without an intercept nothing is left.")
    x = model.x.with_terms([(), *terms] if design.has_intercept else terms)
    formula = f"{model.outcome.recipe.expression.text} ~ {design.text(terms)}"
    return replace(model.refit(x), formula=formula)


def best_subsets(model: Model) -> pd.DataFrame:
    """The subset of terms with the smallest SSE, for each number of terms.

    A category counts as one term, and an interaction is only used with its main effects.

    Parameters
    ----------
    model : Model
        The largest model to consider, with at most 20 terms.

    Returns
    -------
    pandas.DataFrame
        Indexed by the number of terms, from 0: ``terms`` (the right-hand side of a formula),
        ``sse``, ``adj_r_squared``, ``aic``, ``bic``.
    """
    check_model(model)
    terms = model.design.terms
    if len(terms) > MAX_SUBSET_TERMS:
        raise ValueError(
            f"The model has {len(terms)} terms, which make {2 ** len(terms):,} subsets, and the "
            f"limit is {MAX_SUBSET_TERMS} terms. Use step(), or start with fewer."
        )
    submodels = _Submodels(model)
    best = _search(terms, submodels)
    sse, rank = np.transpose([submodels.fit(subset) for subset in best])
    fit = measures(model, sse, rank)
    texts = [model.design.text([term for term in terms if term in subset]) for subset in best]
    columns = {"terms": texts, "sse": sse} | {k: fit[k] for k in ("adj_r_squared", "aic", "bic")}
    return pd.DataFrame(columns).rename_axis("size")


def _search(terms: list[Term], submodels: _Submodels) -> list[Subset]:
    """Branch and bound: dropping terms never lowers the SSE, so most branches need no visit."""
    best: dict[int, Subset] = {}
    lowest = np.full(len(terms) + 1, np.inf)

    def visit(subset: Subset, candidates: list[Term]) -> Iterator[Subset]:
        yield subset
        sse, size = submodels.fit(subset)[0], len(subset)
        if sse < lowest[size] * (1 - 1e-12):
            best[size], lowest[size] = subset, sse
        for position in reversed(range(len(candidates))):
            term, later = candidates[position], candidates[position + 1 :]
            within_reach = lowest[size - 1 - len(later) : size]
            if sse < within_reach.max() and not any(contains(other, term) for other in subset):
                yield from visit(subset - {term}, later)

    # Interactions must go before their main effects. Costly terms head the biggest branches.
    everything = frozenset(terms)
    order = sorted(terms, key=lambda t: (-len(t), -submodels.fit(everything - {t})[0]))
    for _ in progress(visit(everything, order), "Searching"):
        pass
    return [best[size] for size in range(len(terms) + 1)]
