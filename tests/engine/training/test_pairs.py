"""What Recommended finds on its inner folds, and that pairs are exact additive terms."""

import numpy as np
import pytest
from msgspec.structs import replace
from sklearn.metrics import roc_auc_score

from engine.errors import InputError
from engine.explain.case import explain_case, make_case
from engine.explain.effects import Effects
from engine.export.model import export_model
from engine.model.file import read_model, write_model
from engine.model.scoring import Scorer, risks
from engine.model.terms import Terms
from engine.present.pairs import pair_chart
from engine.progress import Stopped
from engine.result import result_of
from engine.study import Method, Operating, Study, Validation
from engine.teaching.lesson import lesson_of
from engine.teaching.round_state import RoundState
from engine.training.fit import Fit
from tests.tables import column_of, crossed_dataset, dataset_of, run_on

DOSE_AND_WARD = 0, 2


def fitted(dataset, **method):
    fit = Fit(dataset, Study(method=Method(**method)))
    list(fit.rounds())
    return fit


@pytest.fixture(scope="module")
def run():
    return run_on(crossed_dataset(0), validation=Validation("holdout"))


def walked(model, columns):
    scorer = Scorer(model, columns)
    votes = [[scorer.votes(step.tree) for step in done.steps] for done in model.rounds]
    return scorer.start() + np.sum(votes, axis=0)


def test_a_pair_is_found_and_ranked_first(run):
    model, new = run.model_at(None), crossed_dataset(1, 3000)
    assert roc_auc_score(new.labels, risks(model, new.predictors)[:, 1]) > 0.82
    assert next(iter(Effects(model, 1, run.training).ranking)) == DOSE_AND_WARD
    trees = [done.steps[0].tree for done in model.rounds]
    assert all(len({split.feature for split in tree.nodes()}) <= 2 for tree in trees)
    assert all(tree.is_stump for tree in trees[: run.pairs[0]])


def test_interactions_off_gives_stumps_only():
    model = fitted(crossed_dataset(0), interactions="off").model()
    assert all(done.steps[0].tree.is_stump for done in model.rounds)


def test_additive_tables_seldom_get_pairs():
    found = 0
    for seed in range(8):
        rng = np.random.default_rng(seed)
        x = rng.normal(size=(250, 5))
        found += bool(fitted(dataset_of(x, x[:, 0] + x[:, 1] + rng.logistic(size=250) > 0)).pairs)
    assert found <= 1


@pytest.mark.parametrize(("sharp", "drawn"), [(True, False), (False, True)])
def test_sharp_steps_get_every_cut_and_slopes_get_random_ones(sharp, drawn):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(800, 6))
    effects = 5.0 * (x[:, :3] > 0.3) - 2 if sharp else x[:, :3]
    dataset = dataset_of(x, effects.sum(axis=1) + rng.logistic(size=800) > 0)
    assert bool(fitted(dataset, interactions="off").recipe.random_cuts) == drawn


@pytest.mark.parametrize(
    ("classes", "method"),
    [
        (2, {}),
        (3, {}),
        (2, {"rule": "gentle"}),
        (2, {"rule": "gradient"}),
        (2, {"rebalance": "smote"}),
    ],
)
def test_terms_and_trees_agree_with_the_loop(classes, method):
    dataset = crossed_dataset(0, 301, classes)
    fit = fitted(dataset, **method)
    model = fit.model().at(fit.auto_round)
    assert Terms(model).pairs_at()
    scores = Scorer(model, dataset.predictors).scores()
    assert scores == pytest.approx(fit._kept.best_scores[: len(scores), :301])

    odd = list(dataset.predictors)  # with values that training never met
    odd[0] = column_of("dose", np.where(np.arange(301) % 3, odd[0].values * 3, np.nan))
    odd[2] = column_of("ward", np.resize(["A", "new", "", "D", "B"], 301))
    mean, parts = Scorer(model, odd).contributions()
    assert Scorer(model, odd).scores() == pytest.approx(walked(model, odd))
    assert mean[:, None] + parts.sum(axis=2) == pytest.approx(walked(model, odd))


def test_a_main_effect_is_the_partial_dependence_and_a_pair_averages_out(run):
    model, columns = run.model_at(None), run.training.predictors
    effects = Effects(model, 1, run.training)
    pair = effects.of_pair(DOSE_AND_WARD)
    assert pair.log_odds @ pair.shares.sum(axis=0) == pytest.approx(0, abs=1e-9)
    assert pair.shares.sum(axis=1) @ pair.log_odds == pytest.approx(0, abs=1e-9)

    def mean_log_odds(dose):
        everyone = [column_of("dose", np.full(len(run.training), dose)), *columns[1:]]
        return model.line()[0][0] * walked(model, everyone).mean()

    dose = effects.of(0)
    low, high = dose.log_odds[1 + dose.edges.searchsorted([-1, 1])]
    assert high - low == pytest.approx(mean_log_odds(1) - mean_log_odds(-1))


def test_the_heat_map_has_every_cell_once(run):
    effect = Effects(run.model_at(None), 1, run.training).of_pair(DOSE_AND_WARD)
    chart = pair_chart(effect)
    cells = [(x, y, one.meaning) for one in chart.series for x, y in zip(one.x, one.y, strict=True)]
    assert len({cell[:2] for cell in cells}) == len(cells) == chart.x_range[1] * 4
    signs = {"event": 1, "other": -1, "reference": 0}
    assert all(signs[kind] * effect.log_odds[chart.codes_at(x, y)] >= 0 for x, y, kind in cells)
    assert [text for _, text in chart.y_ticks] == list("ABCD")


def test_a_case_adds_up_and_a_pair_waits_for_both(run):
    model = run.model_at(None)

    def explained(**typed):
        return explain_case(model, make_case(model.inputs, typed), Operating(), 0.5, 20)

    whole = explained(dose="1.5", age="0", ward="B", noise="0")
    assert 1 / (1 + np.exp(-whole.log_odds)) == pytest.approx(whole.risks[1])
    assert (whole.bars[1].name, whole.bars[1].value) == ("dose × ward", "1.5, B")
    part = explained(dose="1.5", age="0", noise="0")
    assert not any("ward" in bar.name for bar in part.bars)
    assert part.span[0] < 0.3 and part.span[1] >= whole.risks[1] - 1e-9


def test_the_hold_out_errors_are_those_of_the_rounds_that_were_kept(run):
    held = run.plan.validation_set.take(run.plan.validation)
    scorer = Scorer(run.model, held.predictors)
    assert len(run.test_errors) == len(run.model.rounds)
    for number in 1, run.pairs[0] + 1, len(run.model.rounds):
        wrong = (scorer.scores(number)[0] >= 0) != held.labels
        assert run.test_errors[number - 1] == pytest.approx(wrong.mean())


def test_a_round_of_a_pair_can_be_worked_through(run):
    state = RoundState(lesson_of(run), run.pairs[0] + 1, 0)
    for each in state.leaves:
        rows = state.recipe.missing_prior_rows if each.leaf.is_missing else state.recipe.prior_rows
        step = (each.own - each.other) / (each.hessian + rows / len(run.training))
        if each.rows:
            assert each.leaf.vote == pytest.approx(state.recipe.learning_rate * step)


def test_stopping_during_a_trial_keeps_the_stumps():
    def stop_at_pairs(doing, _share):
        if "pairs" in doing:
            raise Stopped

    run = run_on(crossed_dataset(0), progress=stop_at_pairs)
    assert (run.stop_reason, run.pairs) == ("stopped", None) and run.model.rounds


def test_pairs_survive_the_model_file_and_a_third_predictor_is_refused(run, tmp_path):
    export_model(result_of(run), path := tmp_path / "pairs.stumpwise")
    saved = read_model(path)
    assert saved.model.rounds == run.model_at(None).rounds
    done = next(done for done in saved.model.rounds if done.steps[0].tree.is_pair)
    tree = replace(done.steps[0].tree, low=done.steps[0].tree)
    rounds = (replace(done, steps=(replace(done.steps[0], tree=tree),)),)
    write_model(path, replace(saved, model=replace(saved.model, rounds=rounds)))
    with pytest.raises(InputError, match="damaged"):
        read_model(path)
