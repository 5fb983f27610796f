import copy
import io
import pickle

import matplotlib
import numpy as np
import pandas as pd
import pytest
from condop import ConditionalDensity
from scipy.stats import norm
from sklearn import clone, config_context
from sklearn.ensemble import StackingRegressor, VotingRegressor
from sklearn.inspection import partial_dependence
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

matplotlib.use("agg")
TRIPS = "examples/simulated_commutes.csv"
STORED_MEDIAN = 5.86864
EXPECTED_FAILURES = {
    "check_fit1d": "one column may be passed as a vector",
    "check_fit2d_predict1d": "one column may be passed as a vector",
    "check_sample_weights_not_overwritten": "its weights leave under 10 effective rows",
    "check_sample_weight_equivalence_on_dense_data": "a weight is an importance, not a count",
}


@pytest.fixture(scope="module")
def trips():
    table = pd.read_csv(TRIPS, float_precision="round_trip")
    table["kind"] = np.where(table.hour < 12, "early", "late $")
    table["w"] = 1 + np.arange(len(table)) % 3
    return table


def linear(rows):
    rng = np.random.default_rng(0)
    given = rng.normal(size=rows)
    return given, given + rng.normal(size=rows)


def test_scikit_learn_checks():
    check_estimator(ConditionalDensity(), expected_failed_checks=EXPECTED_FAILURES)


def test_tail_summaries_are_those_of_a_normal():
    density = ConditionalDensity().fit(*linear(5000))
    x = np.array([-1.0, 0.5, 2.0])
    assert density.above(target=x, given=0.5) == pytest.approx(norm.sf(x, 0.5), abs=0.02)
    assert density.z_score(target=x, given=0.5) == pytest.approx(x - 0.5, abs=0.1)
    assert density.log_likelihood(target=x, given=0.5) == pytest.approx(
        norm.logpdf(x, 0.5), abs=0.15
    )
    assert density.shortfall(0.9, given=0.5) == pytest.approx(
        0.5 + norm.expect(lb=1.2816) * 10, abs=0.1
    )
    assert np.isnan(density.z_score(target=[np.nan, 0], given=[0, None])).all()


def test_groups_and_splits_decide_what_is_held_out():
    rng = np.random.default_rng(0)
    site = rng.integers(30, size=1500)
    given, target = rng.normal(size=30)[site], 2 * rng.normal(size=30)[site] + rng.normal(size=1500)
    plain = ConditionalDensity().fit(given, target)
    grouped = ConditionalDensity().fit(given, target, groups=[f"s{k}" for k in site])
    assert plain.check()["gain_over"]["unconditional"]["nats"] > 0.3
    assert grouped.check()["gain_over"]["unconditional"]["nats"] < 0.05
    assert plain.check(split="ordered")["split"] == "ordered"
    assert plain.check(given, target + 1)["verdict"].startswith("Failed")
    # The mean of 30 sites has a standard error of 2 / sqrt(30), and that of 1,500 rows of 0.06.
    for groups, error in [(None, 0.06), (site, 0.37)]:
        density = ConditionalDensity().fit(np.ones(1500), target, groups=groups)
        lower, upper = density.mean_band(given=1, confidence=0.683)
        assert 0.7 * error < (upper - lower) / 2 < 2 * error
    with pytest.raises(ValueError, match="auto, random or ordered"):
        plain.check(split="blocks")
    with pytest.raises(ValueError, match='"groups" has 2'):
        plain.fit(given, target, groups=[1, 2])


def test_counts_with_an_exposure(tmp_path):
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"years": rng.uniform(0.2, 2, 4000), "y": rng.random(4000)})
    counts = rng.poisson(table.years * (1 + 2 * table.y))
    density = ConditionalDensity(exposure="years").fit(table, counts)
    new = np.array([[0.5, 0.5], [1.5, 0.5]])
    assert density.predict(new) == pytest.approx([1, 3], rel=0.08)
    assert density.mass(target=0, given=new[0]) == pytest.approx(np.exp(-1), abs=0.04)
    with pytest.warns(UserWarning, match="whole numbers"):
        assert density.pdf(target=1, given=new[0]) == 0
    density.save(tmp_path / "counts.condop")
    loaded = ConditionalDensity.load(tmp_path / "counts.condop")
    assert (loaded.predict(table[:5]) == density.predict(table[:5])).all()
    assert list(loaded.feature_names_in_)[loaded.exposure] == "years"
    with pytest.raises(ValueError, match="exposures must be positive"):
        density.predict([[0, 0.5]])


def test_matches_a_normal_model_and_broadcasts():
    given, target = linear(5000)
    density = ConditionalDensity().fit(given, target)
    at, levels = np.array([[-1.0], [0.5]]), [0.1, 0.5, 0.9]
    np.testing.assert_allclose(density.quantile(levels, given=at), norm.ppf(levels, at), atol=0.12)
    assert density.pdf(target=0, given=0) == pytest.approx(norm.pdf(0), abs=0.03)
    assert density.score(given, target) == pytest.approx(-norm.entropy(), abs=0.03)
    assert list(density.extrapolates(given=[0, 50])) == [False, True]
    lower, upper = density.quantile_band(0.5, given=[0, 1])
    assert np.all((lower < [0.05, 1.05]) & (upper > [-0.05, 0.95]) & (upper - lower < 0.3))


def test_a_discrete_target_is_scored_by_its_probabilities():
    given, target = linear(2000)
    density = ConditionalDensity().fit(np.arange(2000) % 7, target > 0)
    assert (density.target_type_, list(density.point_masses_)) == ("discrete", [0, 1])
    assert density.score(np.zeros(2000), target > 0) == pytest.approx(np.log(0.5), abs=0.01)


def test_dtypes_and_layouts_give_one_answer():
    given, target = (np.round(20 * column) for column in linear(300))
    expected = ConditionalDensity().fit(given, target).quantile(0.3, given=5)
    frozen = np.column_stack([given, target])
    frozen.flags.writeable = False
    for X, y in [
        (given.astype(np.int16)[::-1], target.astype(np.float32)[::-1]),
        (given.astype(">f8"), target.astype(object)),
        (frozen[:, :1], frozen[:, 1]),
        (given.tolist(), tuple(target)),
        (pd.Series(given, dtype="Int64"), pd.Series(target, dtype="Float64")),
        (pd.DataFrame({"a": given}, index=target), pd.Series(target)),
    ]:
        assert ConditionalDensity().fit(X, y).quantile(0.3, given=5) == expected


def test_categories_of_any_type_give_one_answer(trips):
    answers = {
        ConditionalDensity().fit(X, trips.minutes).quantile(0.9, given="early")
        for X in (trips.kind, trips.kind.astype("category"), trips.kind.astype("string"))
    }
    assert len(answers) == 1
    coded = ConditionalDensity().fit(trips.w.astype("category"), trips.minutes)
    assert list(coded.extrapolates(given=[2.0, 2.5])) == [False, True]
    rows = trips[["hour", "kind"]].to_numpy().tolist()
    density = ConditionalDensity().fit(rows, trips.minutes)
    assert list(density.extrapolates(given=[[8, "early"], [8, "never"]])) == [False, True]


def test_pipelines_searches_and_pickles(trips):
    pipeline = make_pipeline(StandardScaler(), ConditionalDensity())
    scaled = cross_val_score(pipeline, trips[["hour"]], trips.minutes)
    search = GridSearchCV(ConditionalDensity(), {"columns": [["w"], ["hour"]]})
    search.fit(trips, trips.minutes)
    assert search.best_params_ == {"columns": ["hour"]}
    assert search.best_score_ == pytest.approx(scaled.mean(), abs=1e-3)
    again = pickle.loads(pickle.dumps(search.best_estimator_))
    assert np.array_equal(again.predict(trips), search.predict(trips))


def test_a_stored_pickle_keeps_its_answer():
    # These files are never regenerated.
    with open("python/testdata/density_0.2.pickle", "rb") as file:
        density = pickle.load(file)
    assert density.quantile(0.5, given={"kind": "b"}) == pytest.approx(STORED_MEDIAN, abs=1e-3)
    lower, upper = density.quantile_band(0.5, given="b")
    assert lower < STORED_MEDIAN < upper
    assert clone(density).get_params()["categorical"] is None
    again = pickle.loads(pickle.dumps(density))
    assert again.quantile(0.5, given="b") == density.quantile(0.5, given="b")
    with open("python/testdata/density_0.3.pickle", "rb") as file:
        later = pickle.load(file)
    assert later.quantile(0.5, given={"kind": "b"}) == pytest.approx(STORED_MEDIAN, abs=1e-3)


def test_a_pickle_holds_no_rows_but_a_copy_does(trips):
    density = ConditionalDensity().fit(*linear(200_000))
    stored = pickle.dumps(density)
    assert len(stored) < 200_000
    with pytest.raises(ValueError, match="a saved fit has none"):
        pickle.loads(stored).check()
    small = ConditionalDensity().fit(trips.hour, trips.minutes)
    assert copy.deepcopy(small).check() == copy.copy(small).check() == small.check()


def test_quantiles_come_as_rows_by_levels_through_a_pipeline():
    given, target = linear(5000)
    pipeline = make_pipeline(StandardScaler(), ConditionalDensity()).fit(given[:, None], target)
    at, levels = np.array([[-1.0], [0.5]]), [0.1, 0.5, 0.9]
    for routing in (False, True):
        with config_context(enable_metadata_routing=routing):
            quantiles = pipeline.predict(at, quantiles=levels)
        np.testing.assert_allclose(quantiles, norm.ppf(levels, at), atol=0.12)
    assert pipeline.predict(at, quantiles=0.5).shape == (2,)


def test_serves_as_a_regressor_in_ensembles_and_inspection():
    given, target = linear(1000)
    X, members = given[:, None], [("ours", ConditionalDensity()), ("line", LinearRegression())]
    for ensemble in (VotingRegressor(members), StackingRegressor(members)):
        assert ensemble.fit(X, target).predict([[1]]) == pytest.approx(1, abs=0.15)
    curve = partial_dependence(ConditionalDensity().fit(X, target), X, [0], grid_resolution=5)
    np.testing.assert_allclose(curve["average"][0], curve["grid_values"][0], atol=0.2)


def test_bad_input_names_its_cause(trips):
    hour, minutes = trips.hour, trips.minutes
    for cause, X, y in [
        ("from 1 to 1000", np.zeros((2000, 1001)), minutes),
        (
            'row 7, column "hour": "oops" is not a number',
            hour.astype(object).mask(hour.index == 7, "oops"),
            minutes,
        ),
        ("too many for a category", [f"row{i}" for i in hour.index], minutes),
        ("not finite", hour.mask(hour > 20, np.inf), minutes),
        ("durations", pd.to_timedelta(hour), minutes),
        ("holds dates, where a number is needed", hour, pd.to_datetime(minutes)),
        ("has 1999 values", hour[1:], minutes),
    ]:
        with pytest.raises(ValueError, match=cause):
            ConditionalDensity().fit(X, y)
    density = ConditionalDensity().fit(hour, minutes)
    for weights, cause in [
        (-trips.w, "negative"),
        ([1], "has 1$"),
        ([], "has 0$"),
        (0 * hour, "zero"),
    ]:
        for method in (ConditionalDensity().fit, density.score, density.check):
            with pytest.raises(ValueError, match=cause):
                method(hour, minutes, sample_weight=weights)


@pytest.mark.parametrize("given", [["hour"], ["kind"], ["hour", "kind"]])
def test_plot_shows_the_quantiles(trips, given):
    density = ConditionalDensity().fit(trips[given], trips.minutes.rename("a $_^ b$"))
    ax = density.plot(quantiles=[0.5])
    ax.figure.savefig(io.BytesIO())
    assert 15 < np.nanmedian(ax.lines[0].get_ydata()) < 35
    assert ax.get_xlabel() == given[0]


def test_plots_of_many_givens_rank_them_and_follow_each():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.uniform(size=(600, 3)), columns=["noise", "weak", "strong"])
    density = ConditionalDensity(effort="quick").fit(
        X, 2 * X.weak + 8 * X.strong + 0.3 * rng.normal(size=600)
    )
    bars, *maps = (ax for ax in density.plot_givens().axes if ax.get_title())
    assert [ax.get_xlabel() for ax in maps] == ["strong", "weak", "noise"]
    assert bars.get_yticklabels()[-1].get_text() == "strong"
    x, median = (
        density.plot(along="weak", held={"strong": 0.25}, quantiles=[0.5]).lines[0].get_data()
    )
    assert np.nanmax(np.abs(median - 2 - 2 * x)) < 0.3
