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
from ..tables.table import listed
from .document import Block, Grid, Paragraph, Plate, Plates
from .material import Material

MOST_RANKED = 20
MOST_DRAWN = 8


def effect_blocks(material: Material) -> list[Block]:
    result, effects = material.result, material.effects
    features = result.model.features
    ranked = list(effects.importances)[:MOST_RANKED]
    name, meaning = importance_terms(effects)
    rows = [
        (str(rank), features[feature].heading, importance_text(effects, feature))
        for rank, feature in enumerate(ranked, start=1)
    ]
    caption = tr("The {count} most important predictors").format(count=len(ranked))
    whole = tr("The saved model file specifies the model in full: share it with this report.")
    blocks: list[Block] = [
        Paragraph(
            f"{unused_text(effects)} {effects_obstacle(effects) or effect_notes(effects)} {whole}"
        ),
        Grid((tr("Rank"), tr("Predictor"), name), rows, (2,), caption, note=f"{name}: {meaning}"),
    ]
    if effects_obstacle(effects) is None:
        named = [each for each in ranked if features[each].name not in result.withheld]
        if withheld := [features[each].label for each in ranked if each not in named]:
            unknown = tr(
                "The values of {names} are withheld. The analyst brought them in by hand, and "
                "without the data they cannot be told from identifiers."
            ).format(names=listed(withheld))
            text = identifier_text(withheld) if result.run else unknown
            blocks.append(Paragraph(text, "warning"))
        drawn = map(effects.of, named[:MOST_DRAWN])
        plates = [
            Plate(effect_chart(e, effects.booster.event), effect_sentence(effects, e))
            for e in drawn
        ]
        blocks.append(Plates(plates))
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
