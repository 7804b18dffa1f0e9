import pandas as pd
import pytest

import linmod as lm


def test_every_combination_with_the_last_column_changing_fastest(trial):
    table = lm.grid(trial, "b", x=[2, 1], a="a3")
    assert table.to_dict("list") == {
        "b": ["b1", "b1", "b2", "b2"],
        "x": [2, 1, 2, 1],
        "a": ["a3"] * 4,
    }


def test_values_come_in_their_order_without_gaps_or_unused_levels():
    sizes = pd.Categorical(["large", None, "small"], ["small", "medium", "large"])
    data = pd.DataFrame({"size": sizes, "data": [10, 9, None]})
    assert list(lm.grid(data, "size")["size"]) == ["small", "large"]
    assert list(lm.grid(data, "data")["data"]) == [9, 10]
    assert list(lm.grid(data, data=3)["data"]) == [3]


def test_a_grid_needs_known_columns(trial):
    with pytest.raises(ValueError, match="Did you mean 'site'"):
        lm.grid(trial, "sites")
    with pytest.raises(ValueError, match="at least one column"):
        lm.grid(trial)


def test_given_values_need_not_be_columns_of_the_data(trial):
    assert lm.grid(trial, extra=[1, 2])["extra"].tolist() == [1, 2]


def test_a_column_of_lists_is_refused_by_name():
    with pytest.raises(ValueError, match="'tags' must hold one plain value"):
        lm.grid(pd.DataFrame({"tags": [["a"], ["b"]]}), "tags")
