"""The report's sections on what the model has learnt: its effects, and its points card."""

from ..language import tr
from ..present.effect_chart import effect_chart
from ..present.effects import (
    effect_notes,
    effect_sentence,
    effects_obstacle,
    identifier_text,
    importance_terms,
    importance_text,
    unused_text,
)
from ..present.pairs import pair_chart, pair_notes, pair_sentence, term_name
from ..present.stability import chosen_terms, chosen_text, stability_note
from ..present.steering import size_chart, size_sentence
from ..tables.table import listed
from .document import Block, Grid, Paragraph, Plate, Plates
from .material import Material

MOST_RANKED = 20
MOST_DRAWN = 8
MOST_MAPS = 4


def effect_blocks(material: Material) -> list[Block]:
    result, effects = material.result, material.effects
    ranked = list(effects.ranking)[:MOST_RANKED]
    name, meaning = importance_terms(effects)
    titles, note = [tr("Rank"), tr("Predictor"), name], f"{name}: {meaning}"
    if effects.stability:
        titles.append(chosen_terms()[0])
        note += " " + ": ".join(chosen_terms())
    rows = [
        (
            str(rank),
            term_name(effects, term),
            importance_text(effects, term),
            *([chosen_text(effects, term)] if effects.stability else []),
        )
        for rank, term in enumerate(ranked, start=1)
    ]
    caption = tr("The {count} most important predictors")
    if effects.pair_importances:
        caption = tr("The {count} most important predictors and pairs")
    numeric = tuple(range(2, len(titles)))
    whole = tr("The saved model file specifies the model in full: share it with this report.")
    blocks: list[Block] = [
        Paragraph(
            f"{unused_text(effects)} {effects_obstacle(effects) or effect_notes(effects)} {whole}"
        ),
        Grid(tuple(titles), rows, numeric, caption.format(count=len(ranked)), note=note),
    ]
    if effects_obstacle(effects) is None:
        hidden = {
            term: [one.label for one in effects.features_of(term) if one.name in result.withheld]
            for term in effects.ranking
        }
        if withheld := list(dict.fromkeys(label for term in ranked for label in hidden[term])):
            unknown = tr(
                "The values of {names} are withheld. The analyst brought them in by hand, and "
                "without the data they cannot be told from identifiers."
            ).format(names=listed(withheld))
            text = identifier_text(withheld) if result.run else unknown
            blocks.append(Paragraph(text, "warning"))
        if effects.stability:
            blocks.append(Paragraph(stability_note(effects.stability)))
        drawn = map(effects.of, [at for at in effects.importances if not hidden[at]][:MOST_DRAWN])
        plates = [
            Plate(effect_chart(e, effects.booster.event), effect_sentence(effects, e))
            for e in drawn
        ]
        blocks.append(Plates(plates))
        if pairs := [pair for pair in effects.pair_importances if not hidden[pair]]:
            maps = map(effects.of_pair, pairs[:MOST_MAPS])
            plates = [Plate(pair_chart(one), pair_sentence(effects, one)) for one in maps]
            blocks += [Paragraph(pair_notes()), Plates(plates)]
    if (run := result.run) and run.size_curve:
        limit = run.study.method.max_predictors or len(run.training.predictors)
        plate = Plate(size_chart(run.size_curve, limit), size_sentence(run.size_curve))
        blocks.append(Plates([plate]))
    return blocks


def card_blocks(material: Material) -> list[Block]:
    if material.card is None:
        return []
    method = tr(
        "The card imitates the full model: up to {size} predictors, cut at round numbers, were "
        "chosen and weighted by forward least squares on the model's log-odds in its training "
        "rows, and the weights were rounded to whole points."
    )
    return [Paragraph(method.format(size=material.result.study.card_size)), *material.card.blocks()]
