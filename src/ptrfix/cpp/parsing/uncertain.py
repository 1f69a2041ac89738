"""What stands for an uncertain macro: one that `#if`s define in several ways, or not always.

Any of its bodies may run, or none, and its value is unknown: `({ if (0) {a;} if (0) {b;} })`.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from tree_sitter import Node

from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.text.lexing import closing_bracket
from ptrfix.scanning import offsets

OPENS_BODY = b"if ( 0 ) {"  # spaced as an expansion is
CLOSES_BODY = b"; }"
OPENS_USE = b"( { " + OPENS_BODY
_RUNS_CODE = re.compile(rb"[=.;]|->|\+\+|--|\w\s*\(|^[\s(]*&|\b(?:goto|break|continue|return)\b")
_UNFINISHED = re.compile(rb"\b(?:return|goto)[\s\\]*$")
_STATIC = re.compile(rb"\s*static\b[\w\s]*")
# One without arguments runs no code, as `cleanup(f)` would.
_ATTRIBUTES = re.compile(rb"(?:__attribute__\(\([\w,]*\)\)|__declspec\(\w+\)|\[\[[\w:,]+\]\])*")


def may_be_static(definitions: Iterable[bytes]) -> bool:
    """Then that is the cautious reading."""
    return any(map(_STATIC.fullmatch, definitions))


def runs_code(definitions: Iterable[bytes]) -> bool:
    """Any other macro may be a type or a keyword, and so has to stay as it is."""
    return any(map(_RUNS_CODE.search, definitions))


def takes_what_follows(definitions: Iterable[bytes]) -> bool:
    """Brackets around such a body would cut it off from its operand."""
    return any(map(_UNFINISHED.search, definitions))


def is_attribute(bodies: Sequence[bytes]) -> bool:
    """In some builds, and nothing in the others. The bodies have no spaces."""
    return any(bodies) and all(map(_ATTRIBUTES.fullmatch, bodies))


def brackets_around(bodies: Sequence[bytes]) -> tuple[bytes, bytes]:
    if any(e.startswith(b"if(") and closing_bracket(e, 2) == len(e) - 1 for e in bodies):
        return b"if(({", b"}))"  # it governs the statement after it
    ends = [b";" in each and each.endswith((b";", b"}")) for each in bodies if each]
    # A macro that is made of statements needs no `;`.
    return (b"{", b"}") if ends and all(ends) else (b"({", b"})")


def statements_in_bodies(code: bytes, root: Node) -> Iterator[Node]:
    for end in (at + len(OPENS_BODY) for at in offsets(code, OPENS_BODY)):
        brace = root.descendant_for_byte_range(end - 1, end)
        yield from brace.parent.named_children if brace and brace.parent else ()


def use_around(code: bytes, statement: Node) -> Node | None:
    """The `({...})` of which the statement is one body."""
    around = list(islice(syntax.ancestors(statement), 4))
    if len(around) < 4 or around[3].type != "parenthesized_expression":
        return None
    return around[3] if code.startswith(OPENS_BODY, around[1].start_byte) else None
