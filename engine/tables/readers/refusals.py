"""The refusals that several readers share."""

from collections.abc import Sequence

from ...errors import InputError
from ...language import tr
from ..cells import Request
from ..table import NameIndex, listed


def damaged(request: Request, cause: object) -> InputError:
    message = tr("{name} could not be read. It may be damaged or cut short: {cause}")
    first_line = str(cause).strip().partition("\n")[0]
    return InputError(message.format(name=request.path.name, cause=first_line[:200]))


def protected(request: Request) -> InputError:
    message = tr("{name} is protected by a password. Save a copy without one.")
    return InputError(message.format(name=request.path.name))


def require_sheet(sheet: str, names: Sequence[str]) -> str:
    """The sheet, or the table in an archive, as the file spells its name."""
    position = NameIndex(names).find(sheet)
    if position is None:
        message = tr('There is no sheet "{name}". The sheets are: {names}.')
        raise InputError(message.format(name=sheet, names=listed(names, 30)))
    return names[position]
