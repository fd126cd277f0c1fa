"""The report, section by section. To add one, write a function of the material and list it here."""

from collections.abc import Callable, Collection
from datetime import date

from ..about import program
from ..language import tr
from ..links import file_name
from .card import disclaimer, study_title
from .cohorts import cohort_blocks, update_blocks
from .comparisons import comparison_blocks, subgroup_blocks
from .data import data_blocks
from .document import Block, Document, Paragraph, Section, numbered
from .effects import card_blocks, effect_blocks
from .material import Material
from .method import method_text
from .performance import cutoff_blocks, performance_blocks, risk_group_blocks
from .repeating import repeating_blocks
from .rounds import round_blocks
from .summary import check_blocks, limitation_blocks, summary_blocks
from .table_one import patient_blocks
from .tripod import checklist_blocks
from .validation import validation_text

ALWAYS = "checks"  # no report goes out without its warnings
_CHECKLIST = "tripod"


def _method_blocks(material: Material) -> list[Block]:
    return [Paragraph(method_text(material.result)), Paragraph(validation_text(material.result))]


def _sections() -> dict[str, tuple[str, Callable[[Material], list[Block]]]]:
    """By key, in order. A section without blocks is left out."""
    return {
        ALWAYS: (tr("Checks"), check_blocks),
        "summary": (tr("Summary"), summary_blocks),
        "data": (tr("Data and exclusions"), data_blocks),
        "patients": (tr("Patients and missing values"), patient_blocks),
        "method": (tr("Method and validation"), _method_blocks),
        "rounds": (tr("Boosting rounds"), round_blocks),
        "performance": (tr("Performance"), performance_blocks),
        "cutoff": (tr("The cut-off"), cutoff_blocks),
        "risk-groups": (tr("Risk groups"), risk_group_blocks),
        "subgroups": (tr("Subgroups"), subgroup_blocks),
        "comparisons": (tr("Comparisons"), comparison_blocks),
        "cohorts": (tr("Validation on new cohorts"), cohort_blocks),
        "updating": (tr("Model updating"), update_blocks),
        "effects": (tr("Effects"), effect_blocks),
        "card": (tr("Points card"), card_blocks),
        "limitations": (tr("Limitations"), limitation_blocks),
        "repeating": (tr("Repeating this analysis"), repeating_blocks),
    }


def section_titles() -> dict[str, str]:
    titles = {key: title for key, (title, _) in _sections().items()}
    return titles | {_CHECKLIST: tr("TRIPOD+AI checklist")}


def make_report(material: Material, wanted: Collection[str] | None = None) -> Document:
    """`wanted` are keys of `section_titles`; None is all."""
    titles, contents = section_titles(), {}
    wanted = titles if wanted is None else {ALWAYS, *wanted}
    for done, (key, (_, write)) in enumerate(_sections().items()):
        material.progress(tr("Writing the report"), done / len(titles))
        if key in wanted and (blocks := write(material)):
            contents[key] = blocks
    if _CHECKLIST in wanted:
        contents[_CHECKLIST] = checklist_blocks({key: titles[key] for key in contents})
    sections = [
        Section(titles[key], blocks, own_page=key == "card") for key, blocks in contents.items()
    ]
    result = material.result
    files = [file_name(result.public_study.data.path), *(one.file for one in result.updates)]
    subtitle = tr("From {file}. Written on {day} by {program}.").format(
        file=", ".join(dict.fromkeys(files)), day=date.today(), program=program()
    )
    return Document(study_title(result), subtitle, numbered(sections), disclaimer())
