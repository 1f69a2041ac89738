"""The one error that is shown to users without a traceback."""

from collections.abc import Iterable


class PtrfixError(Exception):
    """Bad input. The message names the file, where there is one, and the cause."""


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """A suggestion to append to an error message, or nothing."""
    from difflib import get_close_matches

    closest = get_close_matches(word, sorted(choices), n=1)
    return f" (did you mean '{closest[0]}'?)" if closest else ""
