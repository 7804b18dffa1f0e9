from functools import reduce

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import linmod as lm
from linmod import qr


def test_r_built_from_slices_keeps_every_sum_of_products():
    matrix = np.random.default_rng(0).normal(size=(50, 6))
    r = reduce(qr.absorb, np.array_split(matrix.copy(), 13), np.zeros((6, 6)))
    assert_allclose(r.T @ r, matrix.T @ matrix)
    assert not np.tril(r, -1).any()


def test_a_subset_of_r_gives_the_same_fit_as_the_rows():
    matrix = np.random.default_rng(0).normal(size=(50, 6))
    matrix[:, 3] = matrix[:, 0] - matrix[:, 4]
    solution = qr.solve(qr.triangle(matrix.copy()), [4, 0, 3, 1])
    coefficients, sse, *_ = np.linalg.lstsq(matrix[:, [4, 0, 1]], matrix[:, -1])
    assert solution.kept == [4, 0, 1]
    assert_allclose(solution.coefficients[solution.kept], coefficients)
    assert_allclose(solution.sse, sse)


def test_nearly_dependent_powers_are_all_kept():
    data = pd.DataFrame({"x": np.arange(21.0)})
    data["y"] = sum(data["x"] ** power for power in range(6))
    assert_allclose(lm.fit("y ~ poly(x, 5, raw=True)", data).estimates, 1, rtol=1e-7)


def test_more_columns_than_rows(trial):
    with pytest.warns(UserWarning, match="as many"), pytest.warns(UserWarning, match="3 redundant"):
        model = lm.fit("y ~ poly(x, 6, raw=True)", trial.head(4))
    assert list(model.estimates.isna()) == [False] * 4 + [True] * 3
    assert_allclose(model.fitted, trial["y"].head(4))
