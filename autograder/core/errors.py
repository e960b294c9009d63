"""The exception whose message is shown to users."""


class InputError(Exception):
    """A file, option or installation that cannot be used. The message names the cause."""
