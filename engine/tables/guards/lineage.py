"""What a new column inherits from the columns that it is made from, and they from it."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from ...language import tr
from ..formulas.parts import identifier_quoted
from ..formulas.tree import Derived, made_from
from ..table import Table
from .afterwards import sounds_later
from .roles import ColumnRole


def with_identities(table: Table, roles: Mapping[str, ColumnRole]) -> dict[str, ColumnRole]:
    """A copy of an identifier identifies. Whether it is blank, or an age, does not."""
    guarded, combining = dict(roles), table.transform.combining
    if combining:
        reason = tr("It names the patient, whose rows were combined.")
        guarded[combining.patient] = replace(
            _left_out(roles[combining.patient], reason), identifies=True
        )
        if combining.order and combining.order not in combining.summaries:
            guarded[combining.order] = _left_out(
                roles[combining.order], tr("It orders the visits.")
            )
    for one in table.transform.derived:
        for name in _passed_on(one):
            if guarded[name].identifies and table.column(name).kind != "date":
                if _quotes(one, name):
                    raise identifier_quoted(name)
                if one.kind != "category" or table.column(name).has_levels:
                    reason = tr('It is made from the identifier "{name}".').format(name=name)
                    guarded[one.name] = replace(
                        _left_out(guarded[one.name], reason), identifies=True
                    )
    return guarded


def _passed_on(derived: Derived) -> list[str]:
    nodes = [node for node in derived.tree.walk() if node.op not in ("isblank", "part")]
    used = [derived.tree, *(part for node in nodes for part in node.args)]
    return [str(node.value) for node in used if node.op == "column"]


def _quotes(derived: Derived, name: str) -> bool:
    return any(
        node.op == "equal"
        and node.args[0].op == "column"
        and node.args[0].value == name
        and any(part.op == "constant" for part in node.args)
        for node in derived.tree.walk()
    )


def guard_lineage(
    table: Table, roles: Mapping[str, ColumnRole], outcomes: Collection[str]
) -> dict[str, ColumnRole]:
    """Leave out what goes into the outcome or its time, and what comes of those or of a suspect."""
    guarded, derived = dict(roles), table.transform.derived
    ingredients = made_from(derived, outcomes)
    for name in ingredients:
        guarded[name] = _suspected(guarded[name], tr("The outcome is made from it."))
    for one in derived:
        if one.name in ingredients or one.name in outcomes:
            continue
        for name in one.sources:
            role = guarded[name]
            # Dates and texts are never screened, since they are no predictors themselves.
            later = role.suspicion or (role.auc is None and sounds_later(name))
            if name in outcomes:
                reason = tr("It is made from the outcome.")
            elif name in ingredients:
                reason = tr('It is made from "{name}", as the outcome is.')
            elif later and role.role != "predictor":
                reason = tr('It is made from "{name}", which may be known only after the outcome.')
            else:
                continue
            guarded[one.name] = _suspected(guarded[one.name], reason.format(name=name))
    return guarded


def _suspected(role: ColumnRole, reason: str) -> ColumnRole:
    return _left_out(replace(role, suspicion=reason), reason)


def _left_out(role: ColumnRole, reason: str) -> ColumnRole:
    kept = role.chosen or role.role in ("outcome", "weight", "count")
    return role if kept else replace(role, role="ignored", reason=reason)
