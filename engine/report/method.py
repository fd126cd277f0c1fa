"""The method and the validation, each as a paragraph fit for a paper."""

from importlib.metadata import PackageNotFoundError, version

from ..boosting.rules import RULES
from ..evaluation.figure import percent_text, ratio_text
from ..language import tr
from ..training.rebalance import training_cost
from .subject import Subject


def program() -> str:
    try:
        return f"Stumpwise {version('stumpwise')}"
    except PackageNotFoundError:  # run from a checkout that was never installed
        return "Stumpwise"


def method_text(subject: Subject) -> str:
    model, study = subject.saved.model, subject.saved.study
    method = study.method
    learners = tr("decision stumps (rules on one predictor each)")
    if method.depth > 1:
        learners = tr("decision trees of depth up to {depth}").format(depth=method.depth)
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
    searches = {
        "grid": tr("Each split was the best on an even grid of ten steps in each predictor."),
        "exact": tr("Each split was the best of all cuts between neighbouring values."),
        "quantile": tr("Each split was the best of all cuts at up to 255 quantiles."),
        "random": tr("Each split was the best of a random draw of predictors and cuts."),
    }
    criteria = {
        "error": tr("Splits were compared by their weighted error."),
        "gini": tr("Splits were compared by their weighted squared error (the Gini criterion)."),
    }
    weighted = subject.run is not None and subject.run.training.weights is not None
    sentences = [
        opening,
        searches[method.thresholds],
        criteria[method.criterion],
        tr("Predictors were not transformed, and categories were split as subsets."),
        len(model.start) > 1
        and tr("One booster was fitted for each class against the rest, and risks normalised."),
        method.resample and tr("Each round drew rows by their weights instead of reweighting."),
        weighted and tr("Rows counted in training by their case weights."),
        _rounds(subject),
        _imbalance(subject),
        _calibration(subject),
    ]
    return " ".join(sentence for sentence in sentences if sentence)


def _rounds(subject: Subject) -> str:
    saved, run = subject.saved, subject.run
    method = saved.study.method
    if saved.picked_round is not None or (run and run.stop_reason == "stopped"):
        text = tr("The number of rounds, {rounds:,}, was picked by the analyst.")
    elif run and run.stop_reason in ("target", "perfect", "chance") and not run.inner_losses:
        return run.stop_text
    elif method.rounds is not None:
        text = tr("The model has {rounds:,} rounds, of a limit of {limit:,} that was set by hand.")
        if method.rounds == len(saved.model.rounds):
            text = tr("The number of rounds was fixed at {rounds:,}.")
    elif run and not run.inner_losses:
        text = tr("There were too few rows to choose the number of rounds, which is {rounds:,}.")
    else:
        text = tr(
            "The number of rounds, {rounds:,}, was chosen by the log-loss on rows held back within "
            "the training data."
        )
    return text.format(rounds=len(saved.model.rounds), limit=method.rounds)


def _imbalance(subject: Subject) -> str:
    study = subject.saved.study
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


def _calibration(subject: Subject) -> str:
    model, prevalence = subject.saved.model, subject.saved.study.operating.prevalence
    if not model.calibrated:
        text = tr("The risk is the logistic function of twice the score, and is uncalibrated.")
    elif model.calibration:
        text = tr("Risks were calibrated by a logistic fit to scores of held-back training rows.")
    else:
        text = tr("The risk is the logistic function of twice the score, with no further fit.")
    if prevalence is None:
        return text
    shift = tr("For use, the odds of every risk are shifted to a prevalence of {prevalence}.")
    return f"{text} {shift.format(prevalence=percent_text(prevalence))}"


def validation_text(subject: Subject) -> str:
    if subject.judged_on is None:
        return tr("There are no figures from held-out rows, so no performance is reported.")
    sentences = [tr("Performance was estimated on {rows}.").format(rows=subject.judged_on)]
    judged = subject.assessment.judged if subject.assessment else None
    if judged is None:
        return sentences[0]
    if subject.external:
        sentences.append(tr("The model was frozen before it was applied to that file."))
    elif subject.run and subject.run.plan.scheme in ("cv", "holdout"):
        sentences.append(tr("Rows were split at random, stratified by outcome."))
        if judged.groups is not None:
            sentences.append(tr("No patient had rows on both sides of a split."))
    if judged.refitted:
        sentences.append(
            tr(
                "Every automatic step of fitting was repeated within each fold, and the figures "
                "come from the pooled out-of-fold risks. The final model was then fitted on all "
                "training rows."
            )
        )
    sentences.append(
        tr(
            "Intervals are at 95 %. That of the AUC rests on DeLong's variance (as a score "
            "interval in cross-validation and small hold-outs), those of proportions are Wilson's, "
            "and the rest come from a seeded bootstrap."
        )
    )
    if judged.refitted:
        sentences.append(tr("They are widened for the refitting, after Nadeau and Bengio."))
    if judged.groups is not None:
        sentences.append(tr("They treat a patient, not a row, as the unit."))
    return " ".join(sentences)
