"""The one kind of error that is the user's to mend."""


class InputError(Exception):
    """A refusal whose message names the cause, and is shown to the user as it stands."""
