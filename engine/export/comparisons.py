"""The report's sections that set the model against others, and its subgroups against each other."""

from collections.abc import Sequence

from ..comparing.comparison import Comparison
from ..errors import InputError
from ..evaluation.breakdown import reportable_columns, subgroup_parts
from ..evaluation.estimate import Estimates
from ..language import tr
from ..present.comparison import comparison_notes, verdict_text
from ..present.formats import p_text
from ..present.metrics import named
from ..present.overlays import benefit_overlay, roc_overlay
from ..present.risk_groups import WITHHELD
from ..project_comparison import compare_project
from ..tables.filters import RARE
from ..tables.table import listed
from .document import Block, Grid, Plate, Plates
from .material import Material

_COMPARED = "auc", "sensitivity", "specificity", "brier", "net_benefit"
_OF_SUBGROUPS = "auc", "sensitivity", "specificity", "observed_expected"


def comparison_blocks(material: Material) -> list[Block]:
    if not (material.project and material.compares):
        return []
    compared = compare_project(material.project, material.result, False, material.progress)
    comparison, performances = compared.comparison, compared.comparison.performances
    if len(performances) < 2:
        return []
    header = [tr("Entry"), tr("Rows"), *(named(key).name for key in _COMPARED)]
    rows = [
        [one.entry.name, f"{len(one.entry.predictions.rows):,}", *_cells(one.metrics, _COMPARED)]
        for one in performances
    ]
    notes = [tr("The first is the model of this report. The AUC has its 95% CI.")]
    if comparison.point.operating.source not in ("costs", "hand"):
        notes.append(tr("Each stands at the cut-off that the rule picks for it."))
    note = " ".join([*notes, *comparison_notes(comparison)])
    caption = tr("The model beside the others that were tried")
    blocks: list[Block] = [Grid(header, rows, range(1, len(header)), caption, note=note)]
    if comparison.pairs:
        blocks.append(_tests(comparison))
    if len(comparison.overlaid) > 1:
        same = tr("Every entry on the same validation rows.")
        charts = roc_overlay(comparison), benefit_overlay(comparison)
        blocks.append(Plates([Plate(chart, same) for chart in charts]))
    return blocks


def _tests(comparison: Comparison) -> Grid:
    header = tr("Against"), tr("Difference in AUC (95% CI)"), tr("p"), tr("Better")
    rows = [
        (one.second, named("auc", one.difference).text, p_text(one.test.p), verdict_text(one))
        for one in comparison.pairs
    ]
    caption = tr("The AUC of “{name}” less each other's").format(name=comparison.pairs[0].first)
    note = tr(
        "Paired DeLong tests, widened for refitting under cross-validation. They are not adjusted "
        "for the number of comparisons."
    )
    return Grid(header, rows, (1, 2), caption, note=note)


def subgroup_blocks(material: Material) -> list[Block]:
    result, blocks = material.result, list[Block]()
    assessment, point = result.assessment, result.point
    if not material.subgroups:
        return []
    if not (assessment and point):
        raise InputError(tr("Subgroups need validation rows, and there are none at hand."))
    offered = reportable_columns(assessment.predictions)
    keys = [f"class_{key}" if len(result.classes) > 2 else key for key in _OF_SUBGROUPS]
    note = tr(
        "With 95% CIs, at the cut-off of all the rows. Values that fewer than {rare} patients "
        "have are pooled, and so small a pool is not described."
    ).format(rare=RARE)
    for name in material.subgroups:
        if name not in offered:
            text = tr('"{name}" cannot make subgroups. These can: {names}.')
            raise InputError(text.format(name=name, names=listed(offered, 20) or tr("none")))
        label = assessment.predictions.dataset.table.column(name).label
        header = [label, tr("Rows"), tr("Events"), *(named(key).name for key in _OF_SUBGROUPS)]
        rows = [
            [
                one.name,
                f"{one.rows:,}",
                WITHHELD if one.events is None else f"{one.events:,}",
                *_cells(one.metrics, keys),
            ]
            for one in subgroup_parts(assessment, point, name, material.progress, least=RARE)
        ]
        caption = tr("Performance by {name}").format(name=label)
        blocks.append(Grid(header, rows, range(1, len(header)), caption, note=note))
    return blocks


def _cells(metrics: Estimates, keys: Sequence[str]) -> list[str]:
    """An interval stands under its value, so that many columns fit."""
    texts = (named(key, metrics[key]).text if key in metrics else WITHHELD for key in keys)
    return [text.replace(" (", "\n(") for text in texts]
