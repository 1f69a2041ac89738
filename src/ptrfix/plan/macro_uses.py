"""A site in a macro's body is as many sites as the macro has uses. Find those, as written."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from tree_sitter import Node

from ptrfix.cpp.control.bodies import Body
from ptrfix.cpp.control.configurations import expander_for
from ptrfix.cpp.parsing.expansion import Use
from ptrfix.cpp.text import lexing
from ptrfix.cpp.text.files import Definition, SourceFile
from ptrfix.cpp.text.lexing import Span
from ptrfix.index.project import Index, places_using
from ptrfix.memo import remembered

_OPENING = re.compile(rb"\w+[\s\\]*\(")
_MARK = re.compile(rb"[(),]")
_SPACE = b" \t\r\n\\"


class ArgumentList(NamedTuple):
    opening: int  # just after its parenthesis
    arguments: list[Span]


def copies_of_token(
    project: Index, macro: Definition, offset: int
) -> list[tuple[Body, Node]] | None:
    """Where the token at `offset` of the macro's body ends up. None if some use is not seen."""
    file = macro.file
    token = lexing.NAME.match(file.masked, offset)
    if token is None or project.exposure(macro.name, file.path):
        return None
    word, found = token[0].decode("latin-1"), []
    for place in places_using(project, macro.name):
        if (bodies := project.bodies(place, lambda code: lexing.has_word(code, word))) is None:
            return None
        found += [(body, node) for body in bodies for node in body.nodes_at(file.path, offset)]
    outer = {use.macro for each in found for use in uses_behind(*each)}
    return None if any(project.exposure(each.name, each.file.path) for each in outer) else found


def mentions_of(project: Index, macro: Definition) -> Iterator[tuple[SourceFile, int]]:
    """Those that may be expanded, unlike the name after `#undef` or `#ifdef`."""
    for file in project.mentioning(macro.name):
        for offset in lexing.word_offsets(file.masked, macro.name.encode()):
            if file.directive_at(offset) is None or file.macro_at(offset):
                yield file, offset


def are_all_uses(
    project: Index,
    macro: Definition,
    copies: Sequence[Sequence[Use]],
    *,
    in_old_builds: bool = False,
) -> bool:
    """One gives no copy if it cannot see the definition, or stands in a macro that is not used."""
    by_place: dict[tuple[str, int], list[Sequence[Use]]] = {}
    for first, *outer in copies:
        by_place.setdefault(place_of(first), []).append(outer)
    for file, offset in mentions_of(project, macro):
        user, here = file.macro_at(offset), by_place.get((file.path, offset))
        if here and user and not are_all_uses(project, user, here, in_old_builds=in_old_builds):
            return False
        if here:
            continue
        is_built = in_old_builds or project.unit(file).builds_of(file.branches.at(offset))
        if is_built and _may_mean(project, macro, file, offset):
            return False
    return True


def place_of(use: Use) -> tuple[str, int]:
    """Where the macro's name is written. The path is empty if it is pasted."""
    return use.name.file.path if use.name.file else "", use.name.offset


def _may_mean(project: Index, macro: Definition, file: SourceFile, offset: int) -> bool:
    """Unless another definition is sure to be in force there."""
    unit, branch = project.unit(file), file.branches.at(offset)
    expander = expander_for(unit, frozenset(branch.lineage()))
    meant, is_certain = expander.meanings(macro.name.encode(), offset)
    starts = [(each.file.path, each.start) for each in meant]
    return not (is_certain and meant) or (macro.file.path, macro.start) in starts


def uses_behind(body: Body, node: Node) -> list[Use]:
    """That of the macro which has the token in its body, that of the one which has this use..."""
    found = []
    use = body.expansion.use_at(node.start_byte) if body.expansion else None
    while use is not None:
        found.append(use)
        use = use.name.use
    return found


def arguments_of(use: Use) -> dict[Span, str]:
    """The parameter for each argument, if the text shows that."""
    file, names = use.name.file, use.macro.macro.parameters or ()
    listed = arguments_at(file, use.name.offset) if file else None
    is_spread = use.macro.is_variadic or (use.name.use and use.name.use.macro.is_variadic)
    if listed is None or is_spread or len(listed.arguments) != len(names):
        return {}
    return dict(zip(listed.arguments, names, strict=True))


@remembered
def arguments_at(file: SourceFile, name: int) -> ArgumentList | None:
    """None unless all of its parentheses are written right after the macro's name."""
    masked, directive = file.masked, file.directive_at(name)
    end = directive.end if directive else len(masked)
    if (head := _OPENING.match(masked, name, end)) is None:
        return None
    bounds, depth = [head.end() - 1], 0
    for mark in _MARK.finditer(masked, head.end(), end):
        if depth == 0 and mark[0] != b"(":
            bounds.append(mark.start())
        depth += (mark[0] == b"(") - (mark[0] == b")")
        if depth < 0:
            arguments = [trimmed(masked, comma + 1, last) for comma, last in pairwise(bounds)]
            return ArgumentList(head.end(), arguments)
    return None


def trimmed(text: bytes, start: int, end: int) -> Span:
    """Without the spaces and line continuations at its ends."""
    start = end - len(text[start:end].lstrip(_SPACE))
    return Span(start, start + len(text[start:end].rstrip(_SPACE)))
