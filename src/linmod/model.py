"""The fitted model, and the quantities that every table is made from."""

import html
from collections.abc import Hashable
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from linmod import qr
from linmod.basis import Basis
from linmod.cells import Cells, into_cells
from linmod.design.columns import as_numbers
from linmod.design.inverse import Inverse, inverse_of
from linmod.design.layout import Design
from linmod.design.matrix import DesignMatrix
from linmod.design.recipe import Columns
from linmod.design.variables import Numeric
from linmod.messages import count, listing, warn

if TYPE_CHECKING:
    from statsmodels.regression.linear_model import RegressionResultsWrapper

LEVERAGE_OF_ONE = 1 - 1e-10


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """A fitted linear model, as :func:`fit` returns it.

    Attributes
    ----------
    formula : str
        The formula that was fitted.
    data : pandas.DataFrame
        The rows that were used, with their index and all their columns.
    """

    formula: str
    data: pd.DataFrame
    columns: Columns
    cells: Cells
    outcome: Numeric
    y: np.ndarray
    weights: np.ndarray | None
    weights_column: Hashable | None
    solution: qr.Solution

    @cached_property
    def results(self) -> "RegressionResultsWrapper":
        """The same fit as a statsmodels result, without any redundant columns."""
        from linmod.results import statsmodels_results  # slow to import, and often not needed

        return statsmodels_results(
            self.x, pd.Series(self.y, self.data.index, name=self.outcome.label),
            self.weights, self.solution,
        )  # fmt: skip

    @property
    def x(self) -> DesignMatrix:
        return self.cells.x

    @property
    def design(self) -> Design:
        return self.x.design

    @property
    def n(self) -> int:
        return len(self.y)

    @property
    def df_residual(self) -> int:
        return self.n - self.solution.rank

    @property
    def sigma(self) -> float:
        return float(np.sqrt(self.solution.sse / self.df_residual)) if self.df_residual else np.nan

    @property
    def sst(self) -> float:
        """The sum of squares about the mean, or about zero if there is no intercept."""
        explained = self.solution.effects[int(self.design.has_intercept) :]
        return float(explained @ explained) + self.solution.sse

    @property
    def estimates(self) -> pd.Series:
        estimates = pd.Series(self.solution.coefficients, self.design.names, copy=True)
        estimates.iloc[self.solution.redundant] = np.nan
        return estimates

    @property
    def root_weights(self) -> np.ndarray:
        return np.broadcast_to(1.0, self.n) if self.weights is None else np.sqrt(self.weights)

    @cached_property
    def fitted(self) -> np.ndarray:
        return self.cells.times(self.solution.coefficients)

    @property
    def residuals(self) -> np.ndarray:
        return self.y - self.fitted

    @property
    def weighted_residuals(self) -> np.ndarray:
        return self.residuals if self.weights is None else self.root_weights * self.residuals

    @property
    def basis(self) -> Basis:
        """Orthonormal columns that span the weighted design."""
        return Basis(self.cells, self.solution, self.weights)

    @cached_property
    def leverage(self) -> np.ndarray:
        leverage = self.basis.squared_lengths()
        leverage[leverage > LEVERAGE_OF_ONE] = 1
        return leverage

    def one_minus_leverage(self, consequence: str) -> np.ndarray:
        """1 - h, ready to divide by: NaN, with a warning, where the leverage is 1."""
        alone = self.leverage == 1
        if alone.any():
            warn(
                f"Found {count(int(alone.sum()), 'row')} with leverage 1 (index "
                f"{listing(self.data.index[alone])}). The fit passes through such a row whatever "
                f"its outcome, as with a level that has only one row, so {consequence}."
            )
        free = 1 - self.leverage
        free[alone] = np.nan
        return free

    @cached_property
    def inverse(self) -> Inverse | None:
        """What undoes the outcome's transformation, if that is known and works on this data."""
        inverse = inverse_of(self.outcome.recipe)
        if inverse is None or not inverse.steps:
            return inverse
        observed = as_numbers(self.columns[self.outcome_column].values)
        ends = [observed.argmin(), observed.argmax()]
        close = np.allclose(inverse(self.y[ends]), observed[ends], atol=1e-9 * np.ptp(observed))
        return inverse if close else None

    @property
    def outcome_column(self) -> Hashable:
        return next(iter(self.outcome.recipe.expression.columns.values()))

    def refit(self, x: DesignMatrix) -> "Model":
        """The same outcome and rows, regressed on other columns."""
        cells = into_cells(x)
        return replace(self, cells=cells, solution=qr.solve(cells.factorise(self.y, self.weights)))

    def _summary(self) -> tuple[pd.DataFrame, str]:
        table = self.estimates.to_frame("estimate")
        std_error = self.sigma * np.linalg.norm(self.solution.r_inverse, axis=1)
        table["std_error"] = np.where(table["estimate"].isna(), np.nan, std_error)
        rows = count(self.n, "row" if self.weights is None else "weighted row")
        r_squared = 1 - self.solution.sse / self.sst
        return table, f"{rows}, R² = {r_squared:.3f}, sigma = {four_digits(self.sigma)}"

    def __repr__(self) -> str:
        table, footer = self._summary()
        return f"{self.formula}\n{table.to_string(float_format=four_digits, max_rows=30)}\n{footer}"

    def _repr_html_(self) -> str:
        table, footer = self._summary()
        return (
            f'<div class="linmod-model tex2jax_ignore mathjax_ignore">'
            f"<p><code>{html.escape(self.formula)}</code></p>"
            f"{table.to_html(float_format=four_digits, max_rows=30, border=0)}<p>{footer}</p></div>"
        )

    def __getstate__(self) -> dict[str, Any]:
        """Leave what is cached out of a pickle."""
        return {field.name: getattr(self, field.name) for field in fields(self)}


def four_digits(value: float) -> str:
    return f"{value:,.0f}" if 1e4 <= abs(value) < 1e12 else f"{value:.4g}"


def check_model(model: object) -> None:
    if not isinstance(model, Model):
        raise ValueError(
            f"Expected a model made by lm.fit(formula, data), but got a {type(model).__name__}."
        )
