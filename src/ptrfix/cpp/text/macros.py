"""Macro definitions."""

import re
from typing import NamedTuple

_DEFINITION = re.compile(r"(\w+)(?:\(([^)]*)\))?(.*)", re.DOTALL)


class Macro(NamedTuple):
    name: str
    parameters: tuple[str, ...] | None  # None for an object-like macro
    body: str


UNDEFINED = Macro("", None, "0")  # stands for a name that is known not to be a macro


def parse_macro(definition: str) -> Macro | None:
    """Read what follows `#define`."""
    match = _DEFINITION.match(definition)
    if match is None:
        return None
    parameters = None if match[2] is None else tuple(re.findall(r"\w+", match[2]))
    return Macro(match[1], parameters, match[3].strip())
