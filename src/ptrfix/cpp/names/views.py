"""Parse a declaration once for each way in which its `#if`s and `#define`s can be read."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial

from tree_sitter import Node

from ptrfix.cpp.names.symbols import Symbols
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.parsing.expansion import UNKNOWN_STRING
from ptrfix.cpp.text import lexing
from ptrfix.cpp.text.branches import CONDITIONAL_KEYWORDS, Branch, Branches
from ptrfix.cpp.text.lexing import Directive, Span
from ptrfix.cpp.text.macros import parse_macro
from ptrfix.cpp.text.outline import Block
from ptrfix.memo import Memo

_MACRO_HEAD = re.compile(rb"#\s*define\s+\w+(?:\([^)]*\))?")
_SPACE_OR_LITERAL = re.compile(rb"""\s+|("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')""")
_MACRO_WRAPPER = b"int _(){"


def spelled(text: str) -> str:
    """What `View.spelled` gives for code that is not in a view."""
    return _SPACE_OR_LITERAL.sub(rb"\1", text.encode()).decode("latin-1")


@dataclass(frozen=True, eq=False)
class View:
    """One parse of one declaration. Offsets count from the declaration's start."""

    symbols: Symbols
    block: Block  # the namespace or class that holds the declaration
    offset: int  # of the declaration in its file
    source: bytes
    masked: bytes
    directives: Sequence[Directive]
    stretches: Sequence[tuple[int, Branch]]  # the branch in force from each offset on
    builds_of: Callable[[Branch], frozenset[int]]  # the builds that may compile a branch
    code: bytes  # what the parser saw
    root: Node
    chosen: frozenset[Branch] = frozenset()
    in_macro: bool = False
    memo: Memo = field(default_factory=dict)

    @cached_property
    def words(self) -> lexing.Words:
        return lexing.Words(self.code)

    def branch_at(self, offset: int) -> Branch:
        return self.stretches[self._stretch_at(offset)][1]

    def branches_in(self, span: Span) -> list[Branch]:
        """The one in force at its start, and the chosen ones that begin inside it."""
        first, last = self._stretch_at(span.start), self._stretch_at(span.end - 1)
        inner = (each for _, each in self.stretches[first + 1 : last + 1] if each in self.chosen)
        return [self.stretches[first][1], *inner]

    def _stretch_at(self, offset: int) -> int:
        return bisect_right(self.stretches, offset, key=lambda stretch: stretch[0]) - 1

    def is_compiled_with(self, node: Node, at: Node) -> bool:
        """Whether every build that has `at` has `node` too."""
        return self.branch_at(node.start_byte) in self.branch_at(at.start_byte).lineage()

    def directives_in(self, span: Span) -> Sequence[Directive]:
        return lexing.directives_in(self.directives, span)

    def is_macro_parameter(self, node: Node) -> bool:
        macro = parse_macro(self._definition_around(node))
        return macro is not None and syntax.text(node) in (macro.parameters or ())

    def is_macro_rest(self, node: Node) -> bool:
        """Whether it stands for any number of a macro's arguments."""
        head, name = self._definition_around(node).partition(")")[0], syntax.text(node)
        rest = re.search(r"(\w*)\s*\.\.\.", head)
        return rest is not None and name.strip("_") == (rest[1] or "VA_ARGS").strip("_")

    def _definition_around(self, node: Node) -> str:
        around = (each for each in self.directives if each.start <= node.start_byte < each.end)
        return next((each.argument for each in around), "") if self.in_macro else ""

    def spelled(self, node: Node) -> str:
        """The text to compare expressions by. Unlike `compact`, it keeps what literals hold."""
        code, start = self.code[node.start_byte : node.end_byte], node.start_byte
        if UNKNOWN_STRING in code:
            return f"{syntax.compact(node)}@{start}"  # it equals no other
        return _SPACE_OR_LITERAL.sub(
            lambda each: self.source[start + each.start() : start + each.end()] if each[1] else b"",
            code,
        ).decode("latin-1")

    def node_at(self, start: int, end: int) -> Node:
        return self.root.descendant_for_byte_range(start, end) or self.root


def read_views(
    symbols: Symbols,
    source: bytes,
    masked: bytes,
    offset: int,
    parse: Callable[[bytes], Node],
    builds_of: Callable[[Branch], frozenset[int]],
) -> list[View]:
    """The views of `source`: the declaration at `offset` in the file, perhaps since edited.

    `builds_of` numbers the builds that may compile a branch. No view mixes branches that have
    no build in common, and a branch without builds is in no view.
    """
    file = symbols.includes.main
    block, _ = file.outline.block_at(offset)
    lexing.check_nesting(masked)
    directives = lexing.directives(masked)
    starts = [0, *(each.end for each in directives if each.keyword in CONDITIONAL_KEYWORDS)]
    first = file.branches.index_at(offset)
    stretches = list(zip(starts, file.branches.owners[first:], strict=False))
    code = lexing.blank(masked, [(each.start, each.end) for each in directives])

    view = partial(View, symbols, block, offset, source, masked, directives, stretches, builds_of)
    if not directives:
        branch = stretches[0][1]
        return [view(code, parse(code), frozenset(branch.lineage()))] if builds_of(branch) else []
    views = []
    for chosen in _choices([branch for _, branch in stretches], file.branches, builds_of):
        hidden = [
            (start, end)
            for (start, branch), end in zip(stretches, [*starts[1:], len(code)], strict=False)
            if branch not in chosen
        ]
        shown = lexing.blank(code, hidden)
        views.append(view(shown, parse(shown), chosen))
    for directive in directives:
        if head := _MACRO_HEAD.match(masked, directive.start):
            body = masked[head.end() : directive.end].replace(b"\\", b" ").replace(b"#", b"_")
            wrapped = _MACRO_WRAPPER.ljust(head.end()) + body + b";}"
            views.append(view(wrapped, parse(wrapped), in_macro=True))
    return views


def _choices(
    present: list[Branch], branches: Branches, builds_of: Callable[[Branch], frozenset[int]]
) -> Iterator[frozenset[Branch]]:
    """Sets of branches that are compiled together, until each live branch was in one."""
    everywhere = set.intersection(*(set(branch.lineage()) for branch in present))
    groups = sorted({each.group for b in present for each in b.lineage() if each not in everywhere})
    alternatives = [each for group in groups for each in branches.groups[group]]
    uncovered = [each for each in alternatives or present[:1] if builds_of(each)]
    while uncovered:
        build = max(builds_of(uncovered[0]))
        chosen = everywhere | set(uncovered[0].lineage())
        for group in groups:
            options = branches.groups[group]
            live = [each for each in options if build in builds_of(each)]
            if live and options[0].parent in chosen and chosen.isdisjoint(options):
                chosen.add(next((each for each in live if each in uncovered), live[0]))
        yield frozenset(chosen)
        uncovered = [each for each in uncovered if each not in chosen]
