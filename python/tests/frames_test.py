"""Whatever holds the columns, the answer is the same."""

import datetime

import numpy as np
import pandas as pd
import polars as pl
import pytest
from condop import ConditionalDensity

rng = np.random.default_rng(0)
TABLE = pd.DataFrame(rng.uniform(0, 10, (2000, 2)), columns=["a", "b"])
TARGET = 3 * TABLE.a - TABLE.b + 0.3 * rng.normal(size=2000)
NOISE = rng.normal(size=300)


@pytest.fixture(scope="module")
def plane():
    return ConditionalDensity().fit(TABLE, TARGET)


class Batch:
    """A table that narwhals does not know."""

    column_names = ("b", "a")

    def __getitem__(self, name):
        return {"b": [1], "a": [9]}[name]


def test_columns_are_matched_by_name(plane):
    swapped = {"b": [1.0], "other": ["text"], "a": [9.0]}
    records = np.array([(1.0, 9.0)], dtype=[("b", float), ("A", float)])
    expected = plane.predict([[9, 1]])
    assert expected == pytest.approx(26, abs=0.2)
    for X in (
        pl.DataFrame(swapped),
        pd.DataFrame(swapped),
        pd.DataFrame(swapped).iloc[0],
        swapped,
        records,
        Batch(),
    ):
        assert plane.predict(X) == expected
        assert plane.quantile(0.5, given=X) == plane.quantile(0.5, given=[9, 1])
    fitted = ConditionalDensity().fit(
        pl.DataFrame(TABLE.to_dict("list")), pl.Series(TARGET.to_numpy())
    )
    assert fitted.predict(pd.DataFrame(swapped)) == expected
    with pytest.raises(ValueError, match='no column "a"'):
        plane.predict(pl.DataFrame({"b": [1], "c": [9]}))


def test_the_last_axis_holds_a_tables_columns():
    for X, columns in [
        (TABLE[["a"]].to_numpy(), None),
        (TABLE.to_numpy(), [1]),
        (TABLE.to_numpy(), [1, 0]),
    ]:
        density = ConditionalDensity(columns=columns).fit(X, TARGET)
        values = density.logpdf(target=TARGET, given=X)
        assert values.shape == (2000,)
        assert values.mean() == pytest.approx(density.score(X, TARGET))


def test_a_missing_value_affects_its_row_alone(plane):
    for a in (
        [9, None],
        [9, pd.NA],
        [9, np.nan],
        pd.array([9, None], "Int64"),
        pl.Series([9, None]),
        np.ma.masked_equal([9, 0], 0),
    ):
        given = {"a": a, "b": [1, None]}
        assert list(plane.status(given=given)) == ["ok", "missing"]
        np.testing.assert_array_equal(plane.predict(given), [plane.predict([[9, 1]])[0], np.nan])
        assert list(np.isnan(plane.sample(1, given=given)[:, 0])) == [False, True]
        assert plane.hdr(0.5, given=given)[1] == []
    assert list(np.isnan(plane.cdf(target=[26, pd.NA], given=[9, 1]))) == [False, True]
    assert plane.predict({"a": [9], "b": [None]}) == pytest.approx(27 - 5, abs=0.3)
    with pytest.warns(UserWarning, match="left out 5 of 2000 rows, where every given is missing"):
        holed = ConditionalDensity().fit(TABLE[5:].reindex(TABLE.index), TARGET)
    assert holed.predict([[9, 1]]) == ConditionalDensity().fit(TABLE[5:], TARGET[5:]).predict(
        [[9, 1]]
    )


def test_an_instant_is_the_same_in_any_zone_and_unit():
    hours = pd.Series(pd.date_range("2021-07-01", periods=300, freq="h", tz="Europe/Berlin"))
    density = ConditionalDensity().fit(hours, np.arange(300) + 0.3 * NOISE)
    expected = density.quantile(0.5, given=hours[100])
    assert expected == pytest.approx(100, abs=0.3)
    one, utc = hours[100:101], datetime.datetime(2021, 7, 5, 2, tzinfo=datetime.UTC)
    for given in (
        one.dt.tz_convert("Asia/Tokyo").dt.as_unit("s"),
        pd.DatetimeIndex(one),
        pl.Series([utc]).dt.convert_time_zone("America/Lima"),
        np.datetime64("2021-07-05T02", "h"),
        [np.datetime64("2021-07-05T02"), None],
        utc,
        "2021-07-05 04:00+02:00",
    ):
        assert np.ravel(density.quantile(0.5, given=given))[0] == expected
    with pytest.raises(ValueError, match="a date"):
        density.quantile(0.5, given=1.6e18)
    assert "2021" in str(np.datetime64(int(density.plot().get_xlim()[0]), "D"))


@pytest.mark.parametrize(
    ("levels", "asked"),
    [
        (np.array([7, 3, 5]), [3, 3.0, "3", np.float32(3), np.int8(3)]),
        (np.array(["7", "3", "5+"]), [3, 3.0, "3"]),
        (np.array([0.3, 0.1, 0.2], np.float32), [0.1, np.float32(0.1), float(np.float32(0.1))]),
        (np.array([0.3, 0.1, 0.2]), [np.float32(0.1), "0.1"]),
        (2**60 + np.arange(3), [2**60 + 1, np.int64(2**60 + 1), str(2**60 + 1)]),
        (np.array(["EU", "NA", "AS"]), ["NA", "na"]),
    ],
)
def test_a_level_is_found_in_any_type(levels, asked):
    k = np.arange(300) % 3
    for density, X in [
        (ConditionalDensity(), pd.Categorical(levels[k])),
        (ConditionalDensity(categorical=[0]), levels[k]),
    ]:
        density.fit(X, 10 * k + NOISE)
        for level in asked:
            assert density.status(given=level) == "ok"
            assert density.quantile(0.5, given=level) == pytest.approx(10, abs=0.5)


def test_long_whole_numbers_are_not_merged():
    k = np.arange(300) % 3
    density = ConditionalDensity().fit([[2**60 + int(i), 0.5] for i in k], 10 * k + NOISE)
    assert density.predict([[2**60 + 1, 0.5]]) == pytest.approx(10, abs=0.5)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_a_point_mass_is_found_in_either_precision(dtype):
    density = ConditionalDensity().fit(NOISE, np.array([0.1, 0.7, 0.7], dtype)[np.arange(300) % 3])
    for target in (0.1, np.float32(0.1)):
        assert density.mass(target=target, given=0) == pytest.approx(1 / 3, abs=0.08)
        assert density.cdf(target=target, given=0) == density.mass(target=target, given=0)


def test_text_that_is_numbers_is_read_as_numbers():
    numbers = ConditionalDensity().fit(TABLE.a, TARGET)
    text = ConditionalDensity().fit(TABLE.a.map(repr), TARGET.map(repr))
    assert text.levels_ == [None]
    assert text.quantile(0.5, given="9") == numbers.quantile(0.5, given=9)
