"""The steps from the user's choices to a cohort, in their order."""

from collections.abc import Sequence

from ...errors import InputError
from ...language import tr
from ...progress import Progress, silent
from ...study import DataChoices
from ..cells import Request
from ..counted import written_out
from ..filters import check_filter
from ..guards.lineage import with_identities
from ..guards.roles import assign_roles, with_role
from ..preparation import extended, one_row_a_patient, with_stand_ins
from ..source import Source
from ..table import NameIndex
from .analysed import included_rows, with_dataset
from .held_out import with_test
from .parsing import held_source, parse, with_stated_names
from .record import Cohort


def open_cohort(
    choices: DataChoices,
    progress: Progress = silent,
    previous: Cohort | None = None,
    sources: Sequence[Source] = (),
) -> Cohort:
    """Read the files, apply the choices and the guards, and say what was noticed.

    A path is read from the disk only if neither `sources` nor `previous` holds its bytes.
    """
    held = (*sources, *(previous.sources if previous else ()))
    earlier = previous._parsed if previous else ()
    parsed = parse(Request(held_source(choices.path, held), choices.reading), earlier, progress)
    parsed = with_stated_names(parsed, choices, progress)
    index = NameIndex(parsed.inference.names)
    own = {at: one for name, one in choices.columns.items() if (at := index.find(name)) is not None}
    guess = choices.guarded and choices.guess_missing_codes
    table, _ = parsed.inference.table(own, {}, progress, guess_codes=guess)
    table = extended(table, parsed.inference.cells, choices, progress)
    index, cells = NameIndex(table.names), with_stand_ins(parsed.inference.cells, table)
    chosen = {index.require(name): choice for name, choice in choices.columns.items()}

    def proposed_outcome() -> str | None:
        roles = assign_roles(table, cells, chosen, None, progress, choices.guarded)
        return next(iter(with_role(roles, "outcome")), None)

    table, choices = one_row_a_patient(table, choices, proposed_outcome)
    for position, choice in chosen.items():
        if choice.role == "count":
            table = written_out(table, table.columns[position].name)
            break
    for condition in choices.filters:
        check_filter(table, condition)
    rows = included_rows(table, choices, first=0)
    roles = assign_roles(table, cells, chosen, choices.outcome, progress, choices.guarded)
    cohort = Cohort(
        choices,
        table,
        with_identities(table, roles),
        notes=table.notes,
        sources=(parsed.request.source,),
        _parsed=(parsed,),
    )
    cohort = with_dataset(cohort, rows, progress)
    if choices.test_path is None:
        return cohort
    try:
        return with_test(cohort, held_source(choices.test_path, held), earlier[1:], progress)
    except InputError as error:
        raise InputError(tr("In the test file: {cause}").format(cause=error)) from error
