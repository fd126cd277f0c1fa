import numpy as np
import pytest
from scipy.interpolate import CubicSpline
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression

from engine.evaluation.calibration import Calibration
from engine.evaluation.metrics import calibration_metrics
from engine.evaluation.sampling import Sampling


def truth(risks):
    return expit(0.7 * logit(risks) - 0.3)


def drawn(seed, rows=600):
    rng = np.random.default_rng(seed)
    risks = expit(rng.normal(-0.5, 1.4, rows))
    return risks, rng.random(rows) < truth(risks)


def test_the_curve_is_scikit_learns_fit_to_scipys_natural_spline():
    risks, events = drawn(0)
    curve = Calibration(risks[None], events, Sampling()).smooth
    knots = np.quantile(logit(risks), [0.05, 0.35, 0.65, 0.95])
    spline = CubicSpline(knots, np.eye(4), bc_type="natural")

    def basis(x):
        inside = x.clip(knots[0], knots[-1])
        return spline(inside) + spline(inside, 1) * (x - inside)[:, None]

    peer = LogisticRegression(C=1e12, fit_intercept=False, tol=1e-10, max_iter=500)
    peer.fit(basis(logit(risks)), events)
    expected = peer.predict_proba(basis(logit(curve.predicted)))[:, 1]
    assert curve.observed == pytest.approx(expected, abs=1e-4)


def test_the_band_and_the_ratios_interval_cover_the_truth():
    covered, many = [], drawn(999, 200_000)[0]
    ratio = truth(many).mean() / many.mean()
    for seed in range(150):
        risks, events = drawn(seed, 400)
        calibration = Calibration(risks[None], events, Sampling())
        curve, true = calibration.smooth, truth(calibration.smooth.predicted)
        fitted = calibration.log_observed_expected
        near = abs(fitted.value - np.log(ratio)) < 1.96 * fitted.influence.std() / 20
        covered.append([((curve.low <= true) & (true <= curve.high)).mean(), near])
    assert np.mean(covered, axis=0) == pytest.approx([0.95, 0.95], abs=0.035)
    found = calibration_metrics(calibration)["observed_expected"]
    assert (
        found.low < found.value == pytest.approx(events.sum() / risks.sum())
        and found.high > found.value
    )


def test_repeats_and_a_patients_copies_do_not_narrow_the_band():
    risks, events = drawn(1, 180)
    once = Calibration(risks[None], events, Sampling()).smooth
    repeated = Calibration(np.tile(risks, (3, 1)), events, Sampling()).smooth
    patients = Sampling(groups=np.tile(np.arange(180), 3))
    copied = Calibration(np.tile(risks, 3)[None], np.tile(events, 3), patients).smooth
    for curve in repeated, copied:
        assert (curve.high - curve.low)[40] == pytest.approx((once.high - once.low)[40], rel=0.05)


@pytest.mark.parametrize("risks", [np.full(200, 0.3), np.arange(1, 201) / 201])
def test_constant_or_separating_risks_have_no_curve(risks):
    assert Calibration(risks[None], np.arange(200) >= 120, Sampling()).smooth is None
