"""How the model was fitted, as a paragraph fit for a paper."""

from ..about import program
from ..boosting.rules import RULES
from ..language import tr
from ..model.terms import Terms
from ..present.follow_up import follow_up_method
from ..present.formats import percent_text, ratio_text
from ..present.preparation import preparation_sentences
from ..present.runs import stop_text
from ..present.steering import steering_sentences
from ..present.updates import update_text
from ..result import Result
from ..study import Method
from ..training.rebalance import training_cost
from ..training.recipe import chooses_for_itself
from ..training.run import Run


def method_text(result: Result) -> str:
    model, study = result.model, result.public_study
    method = study.method
    learners = tr("decision stumps (rules on one predictor each)")
    if method.depth > 1:
        learners = tr("decision trees of depth up to {depth}").format(depth=method.depth)
    pairs = len(Terms(model).pairs_at())
    if pairs:
        learners = tr("decision stumps and then on trees of two predictors each")
    opening = tr(
        "The model was fitted in {program} (random seed {seed}) by {rule} on {learners}, at a "
        "learning rate of {rate:.3g}."
    ).format(
        program=program(),
        seed=study.seed,
        rule=RULES[model.rule].title,
        learners=learners,
        rate=model.learning_rate,
    )
    run = result.run
    dataset = run.cohort.dataset if run else None
    weighted = dataset is not None and dataset.sampling_weights is not None
    sentences = [
        *preparation_sentences(study, model),
        follow_up_method(model.outcome, dataset),
        opening,
        tr("Categories were split as subsets.")
        if study.data.derived
        else tr("Predictors were not transformed, and categories were split as subsets."),
        _search(method, run),
        _criterion(method),
        run is not None and _doubling(run, result.round),
        _pairs(method, run, pairs),
        *steering_sentences(model, method),
        run is not None and _shrinkage(run),
        method.resample and tr("Each round drew rows by their weights instead of reweighting."),
        weighted and tr("Rows counted by their sampling weights, in training and in every metric."),
        _imbalance(result),
        _calibration(result),
        len(model.start) > 1
        and tr(
            "One booster was fitted for each class against the rest, and their risks were scaled "
            "to sum to 1."
        ),
        _rounds(result),
        run is not None and _held_back(run),
    ]
    return " ".join(sentence for sentence in sentences if sentence)


def _search(method: Method, run: Run | None) -> str:
    full = {
        "grid": tr("Each split was the best on an even grid of ten steps in each predictor."),
        "exact": tr("Each split was the best of all cuts between neighbouring values."),
        "quantile": tr("Each split was the best of all cuts at up to 255 quantiles."),
    }
    if method.thresholds in full:
        return full[method.thresholds]
    if run is None:  # the model file does not say how large the classes were
        return tr(
            "Cuts were sought at up to 255 quantiles: among a random few on a small table, and "
            "among all on a large one or where that did better."
        )
    recipe = run.recipe
    if recipe.random_cuts and method.max_predictors:
        return tr("Each split was the best of a random draw of one cut in each predictor.")
    if recipe.random_cuts:
        return tr(
            "Each split was the best of a random draw: one cut, at one of up to 255 quantiles, in "
            "each of {drawn:,} of the {count:,} predictors."
        ).format(drawn=recipe.random_cuts, count=len(run.training.predictors))
    if recipe.lazy:
        return tr(
            "Each split was sought among all cuts at up to 255 quantiles. The leading predictor's "
            "gains were worked out afresh in every round, and the others' only at intervals."
        )
    return full["quantile"]


def _doubling(run: Run, rounds: int) -> str:
    every = run.recipe.doubling
    if not every or rounds <= every:
        return ""
    return tr("The learning rate doubled every {rounds} rounds, up to 1.").format(rounds=every)


def _pairs(method: Method, run: Run | None, count: int) -> str:
    if not count:
        wanted = method.interactions == "auto" and chooses_for_itself(method)
        return tr("Interactions were allowed, but none was included.") if wanted else ""
    text = tr(
        "Interactions between pairs of predictors ({count} in all) were added because they clearly "
        "lowered the log-loss on held-back training rows; none involves more than two."
    ).format(count=count)
    if run is None or run.pairs is None:
        return text
    first, recipe = run.pairs
    details = tr(
        "Their trees begin after round {first:,}, with random cuts, a learning rate of {rate:.3g} "
        "and a penalty worth {rows:,.0f} rows."
    )
    return (
        f"{text} {details.format(first=first, rate=recipe.learning_rate, rows=recipe.prior_rows)}"
    )


def _criterion(method: Method) -> str:
    if method.criterion == "error":
        return tr("Splits were compared by their weighted error.")
    return RULES[method.rule].gain


def _shrinkage(run: Run) -> str:
    recipe = run.recipe
    if not recipe.prior_rows:
        return ""
    return tr(
        "Votes were shrunk towards no effect by a penalty worth {rows:,.0f} average rows in each "
        "branch, and {missing:,.0f} in that of missing values."
    ).format(rows=recipe.prior_rows, missing=recipe.missing_prior_rows)


def _rounds(result: Result) -> str:
    run = result.run
    method, reason = result.public_study.method, run and run.stop_reason
    if result.picked_round is not None:
        text = tr("The number of rounds, {rounds:,}, was picked by the analyst.")
    elif reason == "stopped":
        text = tr("The analyst stopped the training, and the model has {rounds:,} rounds.")
    elif run and (reason in ("target", "perfect") or (reason == "chance" and not run.inner_losses)):
        return stop_text(run)
    elif method.rounds is not None:
        text = tr("The model has {rounds:,} rounds, of a limit of {limit:,} that was set by hand.")
        if method.rounds == len(result.model.rounds):
            text = tr("The number of rounds was fixed at {rounds:,}.")
    elif run is None:
        text = tr("The program set the number of rounds, {rounds:,}, from the training rows alone.")
    elif not run.inner_losses:
        text = tr("There were too few rows to choose the number of rounds, which is {rounds:,}.")
    else:
        text = tr(
            "The number of rounds, {rounds:,}, was chosen by the log-loss on held-back training "
            "rows."
        )
    return text.format(rounds=len(result.model.rounds), limit=method.rounds)


def _held_back(run: Run) -> str:
    """Which training rows chose the rounds or fitted the calibration."""
    if not (run.inner_losses or run.model.calibration):
        return ""
    held = run.inner_folds
    if held[0].any():
        text = tr(
            "A random {share} of the training rows was held back, and the model was not refitted "
            "with them."
        )
    elif len(held) == 2:
        text = tr(
            "A random {share} of the training rows was held back from a trial fit; the model "
            "itself was fitted on both parts."
        )
    else:
        text = tr(
            "Rows were held back by an inner {folds}-fold cross-validation; the model itself was "
            "fitted on all those folds."
        )
    return text.format(share=percent_text(float(held[-1].mean()), 0), folds=len(held) - 1)


def _imbalance(result: Result) -> str:
    study = result.public_study
    if study.method.rebalance == "none":
        return tr("Class imbalance was not corrected.")
    ways = {
        "under": tr("undersampling"),
        "over": tr("oversampling"),
        "both": tr("undersampling and oversampling"),
        "smote": tr("interpolated cases (SMOTE)"),
        "boundary": tr("dropping majority cases far from the boundary"),
        "cost": tr("weighting the event {ratio} times").format(
            ratio=ratio_text(training_cost(study))
        ),
    }
    text = tr("Class imbalance was addressed by {way}, within the training rows only.")
    return text.format(way=ways[study.method.rebalance])


def _calibration(result: Result) -> str:
    model, prevalence = result.model, result.public_study.operating.prevalence
    if not model.calibrated:
        text = tr("The risk is the logistic function of twice the score, and is uncalibrated.")
    elif result.updates:
        text = " ".join(map(update_text, result.updates))
    elif model.calibration:
        text = tr("Risks were calibrated by a logistic fit to scores of held-back training rows.")
    else:
        text = tr("The risk is the logistic function of twice the score, with no further fit.")
    if prevalence is None:
        return text
    shift = tr("For use, the odds of every risk are shifted to a prevalence of {prevalence}.")
    return f"{text} {shift.format(prevalence=percent_text(prevalence))}"
