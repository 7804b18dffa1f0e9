"""However the rows are divided, the arithmetic is that of the whole matrix."""

import itertools
import pickle
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import linmod as lm
from linmod import qr
from linmod.basis import Basis
from linmod.cells import Cells, group_sums
from linmod.design.variables import Categorical

FORMULAS = [
    "y ~ g + h",
    "y ~ 0 + g:h:x",
    "y ~ x * C(g, contr.sum) * h + z",
    "y ~ h:poly(x, 2):C(g, contr.helmert):ns(z, 2) + h",
    "y ~ C(g, contr.treatment('g1')) / x + h + I(2 * x)",
]


def made_up(n, **levels):
    random = np.random.default_rng(0)
    data = pd.DataFrame(random.normal(size=(n, 3)), columns=["x", "z", "y"])
    for name, count in levels.items():
        data[name] = pd.Categorical([f"{name}{i}" for i in random.integers(count, size=n)])
    return data.assign(w=random.uniform(0.5, 2, n))


@pytest.fixture(params=FORMULAS)
def model(request, recwarn):  # some are redundant on purpose
    data = made_up(200, g=3, h=4).query("not (g == 'g1' and h == 'h2')")
    return lm.fit(request.param, data, weights="w")


def every_division(x):
    found = [i for i, v in enumerate(x.design.variables) if isinstance(v, Categorical)]
    return [Cells(x, by) for size in range(3) for by in itertools.permutations(found, size)]


def test_each_column_is_a_multiple_of_its_source(model):
    for cells in every_division(model.x)[1:]:
        assert_allclose(cells.z[:][:, cells.sources] * cells.multiples[cells.of_row], model.x[:])


def test_the_triangle_has_the_rows_sums_of_products(model):
    rows = np.column_stack([model.x[:], model.y]) * model.root_weights[:, None]
    for cells in every_division(model.x):
        r = cells.factorise(model.y, model.weights)
        assert_allclose(r.T @ r, rows.T @ rows, atol=1e-10)
        assert qr.solve(r).kept == model.solution.kept


def test_multiplying_by_coefficients(model):
    coefficients = np.arange(model.design.width) - 1.5
    for cells in every_division(model.x):
        assert_allclose(cells.times(coefficients), model.x[:] @ coefficients, atol=1e-10)


def test_the_basis_acts_as_q(model):
    q = model.x[:] @ model.solution.r_inverse * model.root_weights[:, None]
    for cells in every_division(model.x):
        basis = Basis(cells, model.solution, model.weights).store()
        products = basis.cross_products((c, p * model.y[r, None]) for c, r, p in basis.pieces())
        assert_allclose(products, q.T * model.y**2 @ q, atol=1e-10)
        assert_allclose(basis.squared_lengths(), np.sum(q**2, axis=1))
        assert_allclose(basis.effects(model.y), model.y @ q, atol=1e-10)
        assert_allclose(basis.times(q[0]), q @ q[0], atol=1e-10)


def test_group_sums(model):
    groups = np.arange(model.n) % 7
    expected = pd.DataFrame(model.x[:] * model.y[:, None]).groupby(groups).sum()
    assert_allclose(group_sums(model.x, groups, model.y), expected, atol=1e-10)


@pytest.mark.parametrize(("g", "h"), [(15, 17), (16, 16), (128, 2), (256, 2)])
def test_cell_numbers_do_not_overflow(g, h):
    data = made_up(6_000, g=g, h=h)
    cells = Cells(lm.fit("y ~ g + h", data).x, (0, 1))
    assert_allclose(cells.of_row, data["g"].cat.codes.astype(int) * h + data["h"].cat.codes)


def test_cells_lose_no_accuracy_on_a_badly_scaled_predictor():
    data = made_up(20_000, g=30).assign(x=lambda d: (d["x"] * 1e4).round())
    near, far = (lm.fit("y ~ x * g", data.assign(x=data["x"] + shift)) for shift in (0, 1e10))
    assert far.cells.by
    assert_allclose(far.leverage, near.leverage, rtol=1e-7)
    assert_allclose(far.fitted, near.fitted, atol=1e-9)
    for how in ({}, {"robust": True}):
        assert_allclose(lm.tidy(far, **how).loc["x"], lm.tidy(near, **how).loc["x"], rtol=1e-7)


def test_a_resample_that_misses_a_whole_cell_prints_nothing(capfd):
    data = made_up(5_000, g=20).astype({"g": str})
    data.loc[0, "g"] = "rare"
    model = lm.fit("y ~ x + g", data)
    with pytest.warns(UserWarning, match=r"NaN for 'g\[T.rare\]'\."):
        lm.bootstrap(model, 10)
    assert model.cells.by and capfd.readouterr() == ("", "")


def test_a_wide_model_never_holds_its_design_matrix():
    data = made_up(50_000, g=200).assign(y=lambda d: d["y"] + 10)
    tracemalloc.start()
    model = lm.fit("y ~ x + g", data)
    lm.augment(model), lm.tidy(model, robust=True), lm.bootstrap(model, 2), lm.boxcox(model)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * model.n * model.design.width / 4


def test_a_pickle_leaves_out_the_sorted_rows():
    cells = lm.fit("y ~ x + g", made_up(5_000, g=20)).cells
    assert "_sorted" in vars(cells)
    assert vars(pickle.loads(pickle.dumps(cells))).keys() == {"x", "by"}
