"""Read a declaration in each `#if` configuration that a build may have."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple

from ptrfix.cpp.control.bodies import Body, Unit
from ptrfix.cpp.names.views import View
from ptrfix.cpp.parsing import repair
from ptrfix.cpp.parsing.expansion import Expander
from ptrfix.cpp.parsing.hidden_names import hidden_names, words_behind
from ptrfix.cpp.parsing.search import names_type
from ptrfix.cpp.text import lexing
from ptrfix.cpp.text.branches import Branch
from ptrfix.cpp.text.files import SourceFile
from ptrfix.cpp.text.lexing import Directive, Span
from ptrfix.memo import remembered

MAX_CONFIGURATIONS = 64
# Trying to repair a parse is slow, and what stays damaged proves little in any configuration.
_MAX_DAMAGED_BYTES = 6000
_MAX_EXPANDED_BYTES = 2_000_000  # in all the bodies of a declaration that has several
_INCLUDE = re.compile(rb'#\s*include\s*(["<][^">\n]+)')
_OPENS_LIST = re.compile(rb"[({]")
_SOME_CASES = b"case _:if(_)break;"
_SWITCHING = re.compile(rb"\bcase\b[^;{}]*:(?!:)|\bdefault\s*:|\bbreak\b|#\s*else\b")
_INNER_CALL = re.compile(rb"[:(,]\s*(\w+)\s*\(")


class _Text(NamedTuple):
    """A declaration without its directives."""

    code: bytes
    stretches: list[tuple[Branch, Span]]  # counted from its start
    around: frozenset[Branch]  # the branches that hold all of it
    changes_macros: bool
    included: bytes  # what an `#include` inside it may bring in


def bodies_at(unit: Unit, span: Span, offset: int) -> list[Body] | None:
    """Enough bodies to show what stands at `offset` in every build. None if they are too many."""
    every = _bodies(unit, span, None)
    return _bodies(unit, span, unit.file.branches.at(offset)) if every is None else every


def bodies_with(unit: Unit, span: Span, wants: Callable[[bytes], object]) -> list[Body] | None:
    """The same, for each stretch whose expanded code is wanted."""
    if (every := _bodies(unit, span, None)) is not None:
        return every
    code, stretches, around, *_ = _text(unit, span)
    expander = expander_for(unit, around)
    # The brace tells the expander that the stretch is inside a function.
    owners = dict.fromkeys(
        owner
        for owner, (start, end) in stretches
        if wants(expander.expand(b"{" + code[start:end], span.start + start - 1).code[1:])
    )
    found: list[Body] = []
    for done, owner in enumerate(owners):
        if _are_too_long(found, len(owners) - done) or (more := _bodies(unit, span, owner)) is None:
            return None
        found += more
    return found


def _are_too_long(bodies: Sequence[Body], more: int) -> bool:
    """Once some more have joined them. Those of one declaration are of much the same length."""
    length = len(bodies[0].view.code) if bodies else 0
    return length * (len(bodies) + more) > _MAX_EXPANDED_BYTES


def expanded_code(unit: Unit, span: Span) -> bytes:
    text = _text(unit, span)
    return expander_for(unit, text.around).expand(text.code, span.start).code


@remembered
def _text(unit: Unit, span: Span) -> _Text:
    branches = unit.file.branches
    first, last = branches.index_at(span.start), branches.index_at(span.end - 1)
    owners = branches.owners[first : last + 1]
    starts = [0, *(each - span.start for each in branches.starts[first + 1 : last + 1])]
    masked = unit.file.masked[span.start : span.end]
    lexing.check_nesting(masked)
    directives = lexing.directives(masked)
    code = lexing.blank(masked, [(each.start, each.end) for each in directives])
    around = frozenset.intersection(*(frozenset(each.lineage()) for each in owners))
    included = _included(unit, span, directives)
    included = included and expander_for(unit, around).expand(b"{" + included, span.start).code
    # The graph can hold the cases that an `#include` adds to a `switch`, if they stand in for it.
    lines = [each for each in directives if each.keyword == "include"]
    if re.search(rb"\bcase\b", included) and all(
        e.end - e.start >= len(_SOME_CASES) for e in lines
    ):
        included = _SWITCHING.sub(b"", included)
        for each in lines:
            code = code[: each.start] + _SOME_CASES + code[each.start + len(_SOME_CASES) :]
    return _Text(
        code,
        list(zip(owners, map(Span, starts, [*starts[1:], len(masked)]), strict=True)),
        around,
        any(each.keyword in ("define", "undef") for each in directives),
        included,
    )


def includes_inside(file: SourceFile, span: Span) -> list[Directive]:
    """One that comes earlier follows a macro with no `;`, and is no part of the declaration."""
    has_braces = file.masked.find(b"{", *span) >= 0
    opening = _OPENS_LIST.search(file.outline.code, *span) if has_braces else None
    if opening is None:
        return []
    inside = lexing.directives_in(file.directives, Span(opening.start(), span.end))
    return [each for each in inside if each.keyword == "include"]


def _included(unit: Unit, span: Span, directives: Sequence[Directive]) -> bytes:
    """The files, with the macros that are defined for them. For a lost file, the whole text."""
    file, masked = unit.file, unit.file.masked[slice(*span)]
    spellings = [_INCLUDE.match(file.source, each.start) for each in includes_inside(file, span)]
    if not spellings:
        return b""
    found = [e and unit.symbols.includes.find(os.fsdecode(e[1]), file.path) for e in spellings]
    macros = [masked[each.start : each.end] for each in directives if each.keyword == "define"]
    return b";".join([*macros, *(each.masked if each else masked for each in found)])


@remembered
def _bodies(unit: Unit, span: Span, focus: Branch | None) -> list[Body] | None:
    """With a `focus`, that branch is taken, and the other groups of whole statements are unseen."""
    code, stretches, around, changes_macros, included = _text(unit, span)
    taken = around.union(focus.lineage() if focus else ())
    groups = {each.group for owner, _ in stretches for each in owner.lineage()}
    groups -= {each.group for each in taken}
    left_out = groups & _groups_of_statements(unit, span) if focus else set()
    builds = frozenset.intersection(*map(unit.builds_of, taken))
    # Equal conditions agree, unless the declaration itself changes a macro.
    decided = None if changes_macros else dict[str, bool]()
    choices = _configurations(unit, sorted(groups - left_out), taken, builds, decided)
    listed = list(islice(choices, MAX_CONFIGURATIONS + 1))
    if len(listed) > MAX_CONFIGURATIONS:
        return None
    seen = [
        part for owner, part in stretches if left_out.isdisjoint(b.group for b in owner.lineage())
    ]
    unseen = lexing.blank(code, seen).rstrip() + b" ;" * bool(included) + included
    shown = {
        lexing.blank(code, [part for owner, part in stretches if owner not in chosen]): chosen
        for chosen in listed
    }
    bodies: list[Body] = []
    damaged = 0
    for text, chosen in shown.items():
        if damaged > _MAX_DAMAGED_BYTES or _are_too_long(bodies, len(shown) - len(bodies)):
            return None
        bodies.append(_body(unit, span, text, chosen, unseen))
        damaged += repair.damage(bodies[-1].view.root)
    return bodies


@remembered
def _groups_of_statements(unit: Unit, span: Span) -> set[int]:
    """The groups that stand between two statements, and whose branches hold whole ones."""
    code, stretches, around, *_ = _text(unit, span)
    texts: dict[Branch, bytes] = {}
    misplaced = set()
    last = b""
    for owner, (start, end) in stretches:
        if owner not in texts and not last.endswith((b";", b"{", b"}", b":")):
            misplaced.add(owner.group)
        last = code[start:end].strip() or last
        for each in owner.lineage():
            texts[each] = texts.get(each, b"") + code[start:end].strip() * (each not in around)
    for branch, text in texts.items():
        is_closed = text[-1:] in (b"", b";", b"}") and text.count(b"{") == text.count(b"}")
        misplaced.update([] if is_closed and not text.startswith(b"}") else [branch.group])
    return {each.group for each in texts} - misplaced


def _configurations(
    unit: Unit,
    groups: list[int],
    chosen: frozenset[Branch],
    builds: frozenset[int],
    decided: dict[str, bool] | None,
) -> Iterator[frozenset[Branch]]:
    branches = unit.file.branches
    while groups and branches.groups[groups[0]][0].parent not in chosen:
        groups = groups[1:]
    if not groups:
        yield from [chosen] if builds else []
        return
    for branch in branches.groups[groups[0]]:
        claims = {"".join(each.split()): False for each in branch.skipped}
        claims["".join(branch.condition.split())] = True
        if common := builds & unit.builds_of(branch):
            if decided is None:
                yield from _configurations(unit, groups[1:], chosen | {branch}, common, None)
            elif all(decided.get(text, truth) == truth for text, truth in claims.items()):
                agreed = decided | claims
                yield from _configurations(unit, groups[1:], chosen | {branch}, common, agreed)


def expander_for(unit: Unit, chosen: frozenset[Branch]) -> Expander:
    def is_compiled(file: SourceFile, branch: Branch) -> bool | None:
        if not unit.builds_of(branch):
            return False
        is_sure = all(each in chosen or is_taken(unit, file, each) for each in branch.lineage())
        return is_sure or None

    return Expander(unit.symbols.includes, is_compiled)


def _body(
    unit: Unit, span: Span, code: bytes, chosen: frozenset[Branch], unseen: bytes = b""
) -> Body:
    expander = expander_for(unit, chosen)
    expansion = expander.expand(code, span.start)
    lexing.check_nesting(expansion.code)
    called = [each.start(1) for each in _INNER_CALL.finditer(expansion.code)]
    is_type = partial(names_type, unit.symbols.includes)
    root = repair.parse_repaired(expansion.code, called, is_type=is_type)
    file = unit.file
    view = View(
        unit.symbols,
        file.outline.block_at(span.start)[0],
        span.start,
        expansion.source,
        expansion.code,
        (),
        [(0, file.branches.at(span.start))],
        unit.builds_of,
        expansion.code,
        root,
        chosen,
    )
    unseen = unseen and expander.expand(b"{" + unseen[1:], span.start).code
    aliased = words_behind(unit.symbols.includes, expansion.unexpanded)
    hidden = hidden_names(expansion.code, root) | aliased
    return Body(
        unit, span, view, expander, expansion, unseen=unseen, hidden=hidden, aliased=aliased
    )


@remembered
def is_taken(unit: Unit, file: SourceFile, branch: Branch) -> bool:
    """Whether every build that gets to the `#if` takes this branch of it."""
    if branch.parent is None or branch is file.include_guard:
        return True
    rivals = (each for each in file.branches.groups[branch.group] if each is not branch)
    return not any(map(unit.builds_of, rivals))
