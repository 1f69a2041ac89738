"""Find the old names that a macro puts together with `##`."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from ptrfix.cpp.text import lexing
from ptrfix.cpp.text.lexing import Directive, Span
from ptrfix.cpp.text.macros import Macro, parse_macro
from ptrfix.scanning import offsets

PASTE = b"##"
_CHAIN = re.compile(rb"\b\w++(?:[\s\\]*+##[\s\\]*+\w++)+")
_AFTER_PASTE = re.compile(rb"##[\s\\]*+(\w*)")
_ONE_WORD = "[A-Z]?[a-z0-9]*"
_MIN_FRAGMENT = 5
_LOOK_BACK = 80


class Pasted(NamedTuple):
    span: Span  # of the pieces, in the macro's body
    name: str


def may_paste(source: bytes, names: Collection[bytes]) -> bool:
    """Whether some `##` has the start of one of `names` before it, or the end of one after it."""
    for at in offsets(source, PASTE):
        before = re.split(rb"\W", source[max(0, at - _LOOK_BACK) : at].rstrip(b"\\ \t\r\n"))[-1]
        after = match[1] if (match := _AFTER_PASTE.match(source, at)) else b""
        if len(before) >= _MIN_FRAGMENT and any(each.startswith(before) for each in names):
            return True
        if len(after) >= _MIN_FRAGMENT and any(each.endswith(after) for each in names):
            return True
    return False


def pasted_names(
    masked: bytes, directives: list[Directive], names: Collection[bytes]
) -> Iterator[Pasted]:
    known = sorted(each.decode() for each in names)
    for directive in directives:
        macro = parse_macro(directive.argument) if directive.keyword == "define" else None
        if macro is None:
            continue
        for chain in _CHAIN.finditer(masked, directive.start, directive.end):
            pieces = re.findall(r"\w+", chain[0].decode())
            if name := next(_names_made(masked, macro, pieces, known), None):
                yield Pasted(Span(*chain.span()), name)


def _names_made(masked: bytes, macro: Macro, pieces: list[str], known: list[str]) -> Iterator[str]:
    """By the macro's uses in this file, or else by pieces that leave only a word open."""
    parameters = macro.parameters or ()
    for arguments in _uses(masked, macro.name):
        bound = dict(zip(parameters, arguments, strict=False))
        if (made := "".join(bound.get(each, each) for each in pieces)) in known:
            yield made
    if pieces[0] not in parameters and pieces[-1] not in parameters:
        shape = re.compile("".join(_ONE_WORD if each in parameters else each for each in pieces))
        yield from filter(shape.fullmatch, known)


def _uses(masked: bytes, name: str) -> Iterator[list[str]]:
    """The arguments of each use, without what they hold in brackets."""
    for at in lexing.word_offsets(masked, name.encode("latin-1")):
        opening = re.compile(rb"\s*\(").match(masked, at + len(name))
        if opening and (closing := lexing.closing_bracket(masked, opening.end() - 1)):
            listed, count = masked[opening.end() : closing].decode("latin-1"), 1
            while count:
                listed, count = re.subn(r"\([^()]*\)", "", listed)
            yield [each.strip() for each in listed.split(",")]
