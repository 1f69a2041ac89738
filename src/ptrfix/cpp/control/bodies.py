"""A declaration as the compiler sees it: in one `#if` configuration, with its macros expanded."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property

from tree_sitter import Node

from ptrfix.cpp.control.failing import fatal_statements
from ptrfix.cpp.control.graph import Graph
from ptrfix.cpp.control.lowering import HIDDEN_JUMPS, lower
from ptrfix.cpp.names.methods import sole_function
from ptrfix.cpp.names.symbols import Symbols
from ptrfix.cpp.names.views import View, read_views
from ptrfix.cpp.parsing import repair, syntax
from ptrfix.cpp.parsing.expansion import Expander, Expansion
from ptrfix.cpp.text.branches import Branch
from ptrfix.cpp.text.files import SourceFile
from ptrfix.cpp.text.lexing import Span, has_word
from ptrfix.memo import Memo, remembered

_JUMP = re.compile(rb"\b(?:goto|break|continue|case|default|else)\b|(?:^|[;{}])\s*\w+\s*:(?!:)")


@dataclass(frozen=True, eq=False)
class Unit:
    """A file, with the names that it can see."""

    symbols: Symbols
    builds_of: Callable[[Branch], frozenset[int]]  # numbers the builds that may compile a branch
    # The program had the branch, and some new build lacks it. None if that may be so.
    is_retired: Callable[[Branch], bool | None]
    is_ahead: Callable[[Branch], bool]  # only builds that are yet to come compile it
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
    # Statements under `#if`s that were too many to go through. They may run at any point.
    unseen: bytes = b""
    hidden: frozenset[str] = frozenset()  # the names that a macro may declare or assign
    aliased: frozenset[str] = frozenset()  # those of them that an unexpanded macro may stand for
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

    @property
    def lacks_head(self) -> bool:
        """As after the parameter declarations of old C, so that any name may be a parameter."""
        return not self.view.in_macro and self.view.code.lstrip().startswith(b"{")

    @cached_property
    def graph(self) -> Graph:
        if self.function is None:
            return Graph()
        optional = self.view.symbols.library.debug_macros
        graph = lower(self.function, self.view.code, optional, fatal_statements(self.view))
        # What the parser could not fit into the function may hide any jump.
        graph.tangles.extend(each for each in self.view.root.children if each.is_error)
        is_misread = self.unit.file.is_c and self.view.words.has("throw")  # it is no keyword there
        is_misread |= not self.aliased.isdisjoint(("return", "goto", *HIDDEN_JUMPS))
        graph.tangles.extend([self.function] if is_misread or _JUMP.search(self.unseen) else [])
        return graph

    @remembered
    def may_change_unseen(self, name: str) -> bool:
        if name in self.hidden or not self.unseen:
            return name in self.hidden
        harmless = self.view.symbols.library.pattern("keeps-receiver").pattern
        mention = rf"\b{re.escape(name)}\b(?!\s*(?:->|\.\s*{harmless}))"
        return re.search(mention.encode("latin-1"), self.unseen) is not None

    def may_use_unseen(self, name: str) -> bool:
        return name in self.hidden or has_word(self.unseen, name)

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

    def builds_at(self, node: Node) -> frozenset[int]:
        return self.unit.builds_of(self.unit.file.branches.at(self.offset_of(node)))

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


def declaration_around(file: SourceFile, offset: int, earliest: int = 0) -> Span:
    """The declaration or macro definition that holds `offset`."""
    found = file.outline.declaration_at(offset, earliest)
    directive = file.directive_at(offset)
    if directive and not file.outline.code[found.start : offset].strip():
        return Span(directive.start, directive.end)
    return Span(min(found.start, offset), found.end)
