"""A statsmodels result that rests on our QR factorisation.

statsmodels' own fit takes a pseudo-inverse, which loses badly scaled columns without a word.
"""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from statsmodels.regression import linear_model

from linmod import qr
from linmod.design.matrix import DesignMatrix


class _FitByQR:
    wexog: np.ndarray
    wendog: np.ndarray
    results_class: Any

    @cached_property
    def solution(self) -> qr.Solution:
        """Needed when statsmodels makes a model of this class itself, to refit without a row."""
        return qr.solve(qr.triangle(np.column_stack([self.wexog, self.wendog])))

    @cached_property
    def pinv_wexog(self) -> np.ndarray:
        r_inverse = self.solution.r_inverse
        return r_inverse @ (self.wexog @ r_inverse).T

    def fit(self, method: str = "qr", **options: Any) -> linear_model.RegressionResultsWrapper:
        solution = self.solution
        vars(self).pop("pinv_wexog", None)  # statsmodels starts it at None, which hides ours
        self.rank = solution.rank
        self.normalized_cov_params = solution.r_inverse @ solution.r_inverse.T
        self.wexog_singular_values = np.linalg.svd(solution.r[:-1, :-1], compute_uv=False)
        results = self.results_class(
            self, solution.coefficients.copy(), self.normalized_cov_params, **options
        )
        return linear_model.RegressionResultsWrapper(results)


class _WithoutFormula(linear_model.RegressionResults):
    """statsmodels has not seen the formula, so it would take raw data for a design matrix."""

    def predict(self, exog: Any = None, *args: Any, **options: Any) -> Any:
        return super().predict(self._checked(exog), *args, **options)

    def get_prediction(self, exog: Any = None, *args: Any, **options: Any) -> Any:
        return super().get_prediction(self._checked(exog), *args, **options)

    def _checked(self, exog: Any) -> Any:
        if isinstance(exog, pd.DataFrame) and list(exog) != self.model.exog_names:
            raise ValueError(
                "model.results predicts only from a design matrix, with a column for each "
                "coefficient. To predict from data, use lm.predict(model, data)."
            )
        return exog


class _OLSResults(_WithoutFormula, linear_model.OLSResults):
    pass


# summary() prints these names.
class OLS(_FitByQR, linear_model.OLS):
    results_class = _OLSResults


class WLS(_FitByQR, linear_model.WLS):
    results_class = _WithoutFormula


def statsmodels_results(
    x: DesignMatrix, y: pd.Series, weights: np.ndarray | None, solution: qr.Solution
) -> linear_model.RegressionResultsWrapper:
    exog = pd.DataFrame(x[:], y.index, x.design.names, copy=False).iloc[:, solution.kept]
    options = {"hasconst": x.design.has_intercept}
    model = OLS(y, exog, **options) if weights is None else WLS(y, exog, weights.copy(), **options)
    model.solution = qr.Solution(solution.r, list(range(solution.rank)), solution.r)
    return model.fit()
