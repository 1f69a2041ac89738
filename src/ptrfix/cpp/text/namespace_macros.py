"""Macros such as `GEN_NAMESPACE_BEGIN`, which stand for the braces of namespaces."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from ptrfix.cpp.text.macros import Macro

_USE = re.compile(rb"^[ \t]*(\w*NAMESPACE\w*)(?=[ \t\r;]*$)", re.MULTILINE)
_BRACE = re.compile(rb"(?:inline\s+)?namespace\s+[\w:]+\s*\{|\}")


class Braced(NamedTuple):
    code: bytes
    heads: dict[int, bytes]  # by the offset of a brace: what its macro has before it


def with_braces(code: bytes, definitions_of: Callable[[str], Iterable[Macro]]) -> Braced:
    """Each use gives way to its braces, provided that they pair up in the file."""
    result, heads, depth = bytearray(code), dict[int, bytes](), 0
    for use in _USE.finditer(code):
        pieces = _pieces(definitions_of(use[1].decode()))
        if 0 < len(pieces) <= len(use[1]):
            braces = b"".join(each[-1:] for each in pieces)
            result[slice(*use.span(1))] = braces.ljust(len(use[1]))
            heads |= {at: each[:-1] for at, each in enumerate(pieces, use.start(1))}
            depth += braces.count(b"{") - braces.count(b"}")
    return Braced(code, {}) if depth else Braced(bytes(result), heads)


def _pieces(definitions: Iterable[Macro]) -> tuple[bytes, ...]:
    """Each ends in a brace. An empty definition is for builds that have no namespaces at all."""
    bodies = [each.body.replace("\\", " ").encode(errors="replace") for each in definitions]
    found = {tuple(_BRACE.findall(each)) for each in bodies if each}
    is_plain = not any(_BRACE.sub(b"", each).strip(b" \t\r\n;") for each in bodies)
    return found.pop() if is_plain and len(found) == 1 else ()
