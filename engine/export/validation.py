"""How the model was validated, as a paragraph fit for a paper."""

from ..language import tr
from ..result import Result


def validation_text(result: Result) -> str:
    if result.validated_on is None:
        return tr("There are no metrics from held-out rows, so no performance is reported.")
    sentences = [tr("Performance was estimated on {rows}.").format(rows=result.validated_on)]
    predictions = result.assessment.predictions if result.assessment else None
    if predictions is None:
        return sentences[0]
    if result.external:
        sentences.append(tr("The model was frozen before it was applied to that file."))
    elif result.run and result.run.plan.scheme in ("cv", "holdout"):
        sentences.append(
            tr("Rows were split at random, stratified by outcome.")
            if predictions.groups is None
            else tr("Patients were split at random, stratified by outcome, with all their rows.")
        )
    if predictions.refitted:
        sentences += _refitting(result)
    if result.run and not result.external and result.run.plan.scheme != "test":
        sentences.append(
            tr(
                "Columns were screened once, on all rows, for identifiers and for those that give "
                "the outcome away."
            )
        )
    sentences.append(
        tr(
            "Confidence intervals are at 95%. That of the AUC rests on DeLong's variance "
            "(as a score "
            "interval in cross-validation and small hold-outs), those of simple proportions are "
            "Wilson's, and the rest come from a seeded bootstrap."
        )
    )
    if predictions.refitted:
        sentences.append(tr("They are widened for the refitting, after Nadeau and Bengio."))
    if predictions.groups is not None:
        sentences.append(tr("They treat a patient, not a row, as the unit."))
    return " ".join(sentences)


def _refitting(result: Result) -> list[str]:
    sentences = [
        tr(
            "Every automatic step of fitting was repeated within each fold, and the metrics come "
            "from the pooled out-of-fold risks."
        )
    ]
    if result.picked_round is not None:
        sentences.append(tr("Each fold's model stood at the picked round, or at its last."))
    final = tr("The final model was fitted in the same way, with no fold left out.")
    if result.public_study.data.untrained_rows:
        final = tr(
            "The final model alone was fitted without {count:,} rows that the analyst left out as "
            "suspect. The folds kept them, so the metrics are those without that step."
        )
    return [*sentences, final.format(count=len(result.public_study.data.untrained_rows))]
