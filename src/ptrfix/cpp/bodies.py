"""A declaration as the compiler sees it: in one `#if` configuration, with its macros expanded."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice

from tree_sitter import Node

from ptrfix.cpp import lexing, repair, syntax
from ptrfix.cpp.branches import Branch
from ptrfix.cpp.expansion import Expander, Expansion
from ptrfix.cpp.files import SourceFile
from ptrfix.cpp.graph import Graph
from ptrfix.cpp.lexing import Span
from ptrfix.cpp.lowering import lower
from ptrfix.cpp.methods import sole_function
from ptrfix.cpp.symbols import Symbols
from ptrfix.cpp.views import View, read_views
from ptrfix.memo import Memo, remembered

MAX_CONFIGURATIONS = 64
_QUALIFIED_CALL = re.compile(rb"::\s*(\w+)\s*\(")


@dataclass(frozen=True, eq=False)
class Unit:
    """A file, with the names that it can see."""

    symbols: Symbols
    builds_of: Callable[[Branch], frozenset[int]]  # numbers the builds that may compile a branch
    memo: Memo = field(default_factory=dict)

    @property
    def file(self) -> SourceFile:
        return self.symbols.includes.main


@dataclass(frozen=True, eq=False)
class Body:
    unit: Unit
    span: Span  # of the declaration in its file
    view: View
    expander: Expander | None = None  # both None if the view is the text as it is written
    expansion: Expansion | None = None
    focus: Node | None = None  # a method of a local class, which has a graph of its own
    memo: Memo = field(default_factory=dict)

    @property
    def path(self) -> str:
        return self.unit.file.path

    @cached_property
    def function(self) -> Node | None:
        node: Node | None = self.focus or self.view.root
        while node is not None and node.type != "function_definition":
            is_wrapper = node.parent is None or node.type.startswith(("template", "linkage", "fri"))
            node = node.named_children[-1] if is_wrapper and node.named_children else None
        return node

    @cached_property
    def graph(self) -> Graph:
        if self.function is None:
            return Graph()
        graph = lower(self.function, self.view.symbols.library.debug_macros)
        # What the parser could not fit into the function may hide any jump.
        graph.tangles.extend(each for each in self.view.root.children if each.is_error)
        return graph

    def around(self, node: Node) -> "Body":
        """The body of the function that holds the node."""
        if sole_function(self.view) is not None:
            return self
        functions = (each for each in syntax.ancestors(node) if each.type == "function_definition")
        function = next(functions, self.function)
        return self if function is None or function == self.function else self._focused(function)

    @remembered
    def _focused(self, function: Node) -> "Body":
        return replace(self, focus=function, memo={})

    def origin(self, node: Node) -> tuple[SourceFile, int]:
        """Where the node's first token was written, or else the macro that made it."""
        if self.expansion is None:
            return self.unit.file, self.offset_of(node)
        file, offset = self.expansion.origin(node.start_byte)
        return (file, offset) if file else (self.unit.file, self.offset_of(node))

    def offset_of(self, node: Node) -> int:
        """Where the node, or the use of the macro that it comes from, starts in the file."""
        if self.expansion is None:
            return self.span.start + node.start_byte
        file, offset = self.expansion.origin(node.start_byte)
        invocation = self.expansion.invocation_at(node.start_byte)
        is_own = file is self.unit.file and invocation and invocation.written.holds(offset)
        return invocation.written.start if invocation and not is_own else offset

    def nodes_at(self, path: str, offset: int) -> list[Node]:
        """The tokens that came from an offset of a file."""
        expansion = self.expansion
        starts = expansion.copies(path, offset) if expansion else [offset - self.span.start]
        return [self.view.node_at(at, at + 1) for at in starts if self.view.code[at] != ord(" ")]

    @remembered
    def written(self, node: Node) -> Span | None:
        """The text of the file that stands for exactly this node, if any does."""
        expansion, file = self.expansion, self.unit.file
        if expansion is None or self.expander is None:
            return Span(self.span.start + node.start_byte, self.span.start + node.end_byte)
        first, last = node.start_byte, node.end_byte - 1
        starts, ends = [expansion.origin(first)], [expansion.origin(last)]
        opening, closing = expansion.invocation_at(first), expansion.invocation_at(last)
        if not opening and not closing:
            return Span(starts[0][1], ends[0][1] + 1)
        if opening and opening.expanded.start == first:
            starts.insert(0, (file, opening.written.start))
        if closing and closing.expanded.end == last + 1:
            ends.insert(0, (file, closing.written.end - 1))
        wanted = self.view.code[first : last + 1].split()
        for start in (at for owner, at in starts if owner is file and self.span.holds(at)):
            for end in (at + 1 for owner, at in ends if owner is file and self.span.holds(at)):
                again = self.expander.expand(file.masked[start:end], start).code.split()
                if b"".join(again) == b"".join(wanted):
                    return Span(start, end)
        return None


@remembered
def bodies_of(unit: Unit, span: Span) -> list[Body] | None:
    """The declaration in every configuration that a build may have. None if there are too many."""
    file = unit.file
    branches = file.branches
    first, last = branches.index_at(span.start), branches.index_at(span.end - 1)
    owners = branches.owners[first : last + 1]
    starts = [span.start, *branches.starts[first + 1 : last + 1], span.end]
    masked = file.masked[span.start : span.end]
    lexing.check_nesting(masked)
    directives = lexing.directives(masked)
    code = lexing.blank(masked, [(each.start, each.end) for each in directives])
    around = set.intersection(*(set(each.lineage()) for each in owners))
    groups = sorted({b.group for each in owners for b in each.lineage() if b not in around})
    builds = frozenset.intersection(*map(unit.builds_of, around))
    # Equal conditions agree, unless the declaration itself changes a macro.
    changes_macros = any(each.keyword in ("define", "undef") for each in directives)
    decided = None if changes_macros else dict[str, bool]()
    choices = _configurations(unit, groups, frozenset(around), builds, decided)
    bodies = []
    for chosen in islice(choices, MAX_CONFIGURATIONS + 1):
        hidden = [
            (start - span.start, end - span.start)
            for owner, start, end in zip(owners, starts, starts[1:], strict=False)
            if owner not in chosen
        ]
        bodies.append((lexing.blank(code, hidden), chosen))
    if len(bodies) > MAX_CONFIGURATIONS:
        return None
    return [_body(unit, span, shown, chosen) for shown, chosen in dict(bodies).items()]


@remembered
def macro_body(unit: Unit, span: Span, offset: int) -> Body | None:
    """The text of the `#define` that holds `offset`, read as a function of its own."""
    file = unit.file
    source, masked = file.source[slice(*span)], file.masked[slice(*span)]
    views = read_views(
        unit.symbols, source, masked, span.start, repair.parse_repaired, unit.builds_of
    )
    at = offset - span.start
    showing = (each for each in views if each.in_macro and each.code[at : at + 1].strip())
    return next((Body(unit, span, each) for each in showing), None)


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


def _body(unit: Unit, span: Span, code: bytes, chosen: frozenset[Branch]) -> Body:
    def is_compiled(file: SourceFile, branch: Branch) -> bool | None:
        if not unit.builds_of(branch):
            return False
        is_sure = all(each in chosen or _is_taken(unit, file, each) for each in branch.lineage())
        return is_sure or None

    expander = Expander(unit.symbols.includes, is_compiled)
    expansion = expander.expand(code, span.start)
    lexing.check_nesting(expansion.code)
    called = [each.start(1) for each in _QUALIFIED_CALL.finditer(expansion.code)]
    root = repair.parse_repaired(expansion.code, called)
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
    return Body(unit, span, view, expander, expansion)


@remembered
def _is_taken(unit: Unit, file: SourceFile, branch: Branch) -> bool:
    """Whether every build that gets to the `#if` takes this branch of it."""
    if branch.parent is None or branch is file.include_guard:
        return True
    rivals = (each for each in file.branches.groups[branch.group] if each is not branch)
    return not any(map(unit.builds_of, rivals))


def declaration_around(file: SourceFile, offset: int, earliest: int = 0) -> Span:
    """The declaration or macro definition that holds `offset`."""
    found = file.outline.declaration_at(offset, earliest)
    directive = file.directive_at(offset)
    if directive and not file.outline.code[found.start : offset].strip():
        return Span(directive.start, directive.end)
    return Span(min(found.start, offset), found.end)
