"""What kinds and roles are called on the page."""

from typing import TYPE_CHECKING

from engine.language import tr
from engine.present.formats import percent_text
from engine.study import Kind, Role
from gui.theme import Colour

if TYPE_CHECKING:
    from engine.tables.guards.roles import ColumnRole

KINDS: dict[Kind, str] = {
    "number": tr("Number"),
    "category": tr("Category"),
    "date": tr("Date"),
    "text": tr("Text"),
}
ROLES: dict[Role, str] = {
    "predictor": tr("Predictor"),
    "ignored": tr("Ignored"),
    "group": tr("Group"),
    "weight": tr("Weight"),
    "count": tr("Count"),
    "outcome": tr("Outcome"),
}
ROLE_ADVICE = tr(
    "A predictor is used by the model. The group, such as a patient number, keeps one patient's "
    "rows together in validation. The weight says how much each row counts."
)


def is_suspect(role: "ColumnRole") -> bool:
    return role.role == "predictor" and bool(role.suspicion)


def role_text(role: "ColumnRole") -> str:
    if role.gives_time:
        return tr("Follow-up")
    return tr("Suspect") if is_suspect(role) else ROLES[role.role]


def role_colour(role: "ColumnRole") -> Colour:
    if is_suspect(role):
        return Colour.WARNING
    return {"predictor": Colour.TEXT, "ignored": Colour.MUTED}.get(role.role, Colour.ACCENT)


def remark(role: "ColumnRole") -> str:
    """Why the column has its role, and what speaks against it."""
    return " ".join(dict.fromkeys(filter(None, [role.reason, role.suspicion])))


def share_text(share: float) -> str:
    return percent_text(share, decimals=0)
