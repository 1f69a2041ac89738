"""A file's namespaces, classes and declarations, found from its braces alone.

Only the declarations that matter are then parsed. That is fast, and it stops a macro that
confuses the parser from spoiling the rest of the file.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import TypeAlias

from ptrfix.cpp.text.lexing import MAX_NESTING, Span, TooDeepError, blank, closing_bracket
from ptrfix.memo import Memo, remembered
from ptrfix.scanning import contains, find_first_of

ScopePath: TypeAlias = tuple[str, ...]

_OPENING_BRACE = ord("{")
_NAMESPACE = re.compile(rb'(?:\b(inline)\s+)?\bnamespace\b([\w:\s]*)$|\bextern\s*"\s*"\s*$')
_CLASS = re.compile(
    rb"(?<!enum )\b(class|struct|union)\b"
    rb"(?:\s*(?:\[\[.*?\]\]|(?:alignas|__\w+|[A-Z][A-Z0-9_]+)\s*\([^{};]*?\)"
    rb"|[A-Z][A-Z0-9_]+(?=\s+(?!final\b)\w)))*"
    rb"\s*(?P<name>\w+(?:::\w+)*)?\s*(?P<special><[^{};]*?>)?\s*(?:final\s*)?"
    rb"(?::(?!:)(?P<bases>[^{};]*))?$"
)
_ATTRIBUTES = rb"(?:\s*__attribute__\s*\(\([^;{}]*\)\))?"
_UNNAMED_TYPEDEF = re.compile(rb"typedef\s+(?:struct|union)%s\s*$" % _ATTRIBUTES)
_ALIAS = re.compile(rb"%s\s*(\w+)%s\s*[;,]" % (_ATTRIBUTES, _ATTRIBUTES))
_TEMPLATE_HEAD = re.compile(rb"\btemplate\s*<(?:[^<>]|<(?:[^<>]|<[^<>]*>)*>)*>")
_TEMPLATE_PARAMETER = re.compile(rb"(\w+)\s*(?:=(?:[^,<>]|<[^<>]*>)*)?[,>]")
_CONTINUES = re.compile(rb"\s*(?:[,;){.(>]|catch\b)")
_LABELS = re.compile(rb"\s*(?:(?:public|protected|private)\s*:(?!:)\s*)*")
_MACRO_CALL = re.compile(rb"_*[A-Z][A-Z0-9]*_[A-Z0-9_]+\s*\(")
_LINE_STANDS_ALONE = re.compile(rb"[ \t\r]*\n\s*[\w~}]|\s*\Z")
_OPENS_UNNAMED = re.compile(rb"\bnamespace\s*\{$")
_HAS_C_LINKAGE = re.compile(rb'\bextern\s*"\s*"\s*(?:\{|[^;{}]*)$')
_ACCESS_LABEL = re.compile(rb"\b(public|protected|private)\s*:(?!:)")


@dataclass(frozen=True, eq=False)
class Block:
    """A namespace, a class, or a whole file."""

    path: ScopePath
    start: int
    keyword: str = "namespace"
    bases: str = ""
    generics: tuple[str, ...] = ()
    # The braces directly inside, each with its block if it opens a namespace or a class.
    children: list[tuple[int, int, "Block | None"]] = field(default_factory=list)

    @property
    def is_class(self) -> bool:
        return self.keyword != "namespace"


@dataclass(frozen=True)
class Outline:
    code: bytes
    root: Block
    blocks: dict[ScopePath, list[Block]]
    ends: dict[Block, int]
    memo: Memo = field(default_factory=dict)

    def block_at(self, offset: int) -> tuple[Block, bool]:
        """The innermost block around `offset`, and whether other braces lie in between."""
        block = self.root
        while index := bisect_right(block.children, offset, key=lambda child: child[0]):
            _, end, inner = block.children[index - 1]
            if offset >= end:
                break
            if inner is None:
                return block, True
            block = inner
        return block, False

    def is_in_unnamed_namespace(self, offset: int) -> bool:
        """Such a namespace is no part of a block's path. An `extern "C"` reaches out of it."""
        if _HAS_C_LINKAGE.search(self.code, max(0, offset - 200), offset):
            return False
        while offset := self.block_at(offset)[0].start:
            if _HAS_C_LINKAGE.search(self.code, max(0, offset - 80), offset):
                return False
            if _OPENS_UNNAMED.search(self.code, max(0, offset - 80), offset):
                return True
            offset -= 2  # before the brace
        return False

    def declaration_at(self, offset: int, earliest: int = 0) -> Span:
        """The declaration around `offset`, from its first word to its `;` or last `}`.

        A macro call that needs no `;` counts as one. `earliest` is the end of an earlier one.
        """
        block, _ = self.block_at(offset)
        index = bisect_right(block.children, offset, key=lambda child: child[1])
        start = max(earliest, self._declaration_start(block, index, offset))
        while (labels := _LABELS.match(self.code, start)) and labels.end() <= offset:
            start = labels.end()
            if not (lines := self._macro_lines(start)):
                break
            line = lines[max(bisect_right(lines, offset, key=lambda each: each.start) - 1, 0)]
            if offset < line.end:
                return line
            start = line.end
        return Span(start, self._declaration_end(block, index, offset))

    def gaps(self, block: Block) -> Iterator[Span]:
        """The stretches of a block that lie outside its inner braces."""
        start = block.start
        for opening, end, _ in block.children:
            yield Span(start, opening)
            start = end
        yield Span(start, self.ends[block])

    def surface(self, block: Block) -> bytes:
        """The text of a block, blank where it cannot declare a member of itself or a namespace."""
        start = block.start
        bodies = ((opening - start, end - start) for opening, end in self._bodies(block))
        return blank(self.code[start : self.ends[block]], bodies)

    def access_at(self, block: Block, offset: int) -> str:
        """`public`, `protected` or `private`."""
        labels = list(_ACCESS_LABEL.finditer(self.code, block.start, offset))
        for label in reversed(labels):
            if self.block_at(label.start()) == (block, False):
                return label[1].decode()
        return "private" if block.keyword == "class" else "public"

    def _bodies(self, block: Block) -> Iterator[tuple[int, int]]:
        for opening, end, inner in block.children:
            if inner and (self._is_anonymous(inner) if block.is_class else not inner.is_class):
                yield from self._bodies(inner)
            else:
                yield opening, end

    def _is_anonymous(self, block: Block) -> bool:
        """Whether it is an unnamed union or struct, whose members are those of the outer class."""
        after = self.ends[block] + 1
        is_unnamed = block.is_class and block.path[-1].startswith("<")
        return is_unnamed and self.code[after : after + 8].lstrip().startswith(b";")

    @remembered
    def _macro_lines(self, start: int) -> list[Span]:
        """The calls that follow one another from `start` on. A table may have thousands."""
        lines = []
        while call := _MACRO_CALL.match(self.code, start):
            closing = closing_bracket(self.code, call.end() - 1)
            if not (closing and _LINE_STANDS_ALONE.match(self.code, closing + 1)):
                break
            lines.append(Span(start, closing + 1))
            start = labels.end() if (labels := _LABELS.match(self.code, closing + 1)) else start
        return lines

    def _declaration_start(self, block: Block, index: int, offset: int) -> int:
        if index < len(block.children):
            offset = min(offset, block.children[index][0])
        gap = block.children[index - 1][1] if index else block.start
        return self.code.rfind(b";", gap, offset) + 1 or self._starts(block)[index]

    @remembered
    def _starts(self, block: Block) -> list[int]:
        """Of the declaration that is open as each gap begins."""
        starts, gap = [block.start], block.start
        for opening, end, inner in block.children:
            held = self.code.rfind(b";", gap, opening) + 1 or starts[-1]
            starts.append(end if self._ends_declaration(end, inner) else held)
            gap = end
        return starts

    def _declaration_end(self, block: Block, index: int, offset: int) -> int:
        for position in range(index, len(block.children)):
            start, end, inner = block.children[position]
            if (semicolon := self.code.find(b";", offset, start)) >= 0:
                return semicolon + 1
            if self._ends_declaration(end, inner):
                return end
            offset = end
        return self.code.find(b";", offset, self.ends[block]) + 1 or self.ends[block]

    def _ends_declaration(self, end: int, inner: Block | None) -> bool:
        return not inner.is_class if inner else not _CONTINUES.match(self.code, end)


def read_outline(code: bytes, path: ScopePath, heads: Mapping[int, bytes]) -> Outline:
    """Outline `code`, which has no comments, literals or directives.

    `heads` has the text before those braces that a macro stands for.
    """
    root = Block(path, 0)
    outline = Outline(code, root, {path: [root]}, {})
    stack = [root]
    boundary = 0
    while (at := find_first_of(code, b"{}", boundary)) >= 0:
        if code[at] == _OPENING_BRACE:
            head = code[code.rfind(b";", boundary, at) + 1 or boundary : at].lstrip()
            if _UNNAMED_TYPEDEF.search(head) and (
                alias := _ALIAS.match(code, _end_of_braces(code, at))
            ):
                head += b" " + alias[1]
            block = _opened_block(heads.get(at, head), stack[-1], at + 1)
            if block is None:
                boundary = _end_of_braces(code, at)
                stack[-1].children.append((at, boundary, None))
                continue
            stack.append(block)
            if len(stack) > MAX_NESTING:
                raise TooDeepError
            outline.blocks.setdefault(block.path, []).append(block)
        elif len(stack) > 1:
            _close(outline, stack, at)
        boundary = at + 1
    while len(stack) > 1:
        _close(outline, stack, len(code))
    outline.ends[root] = len(code)
    return outline


def _end_of_braces(code: bytes, at: int) -> int:
    depth = 1
    while depth:
        at = find_first_of(code, b"{}", at + 1)
        if at < 0:
            return len(code)
        depth += 1 if code[at] == _OPENING_BRACE else -1
    return at + 1


def _close(outline: Outline, stack: list[Block], at: int) -> None:
    block = stack.pop()
    outline.ends[block] = at
    stack[-1].children.append((block.start - 1, at + 1, block))


def _opened_block(head: bytes, parent: Block, start: int) -> Block | None:
    has_keyword = contains(head, b"namespace") or contains(head, b"extern")
    if has_keyword and (match := _NAMESPACE.search(head)):
        # What an anonymous or inline namespace declares is visible in its parent.
        names = [] if match[1] else re.findall(rb"\w+", match[2] or b"")
        return Block((*parent.path, *(name.decode() for name in names)), start)
    if not (contains(head, b"class") or contains(head, b"struct") or contains(head, b"union")):
        return None
    match = _CLASS.search(_TEMPLATE_HEAD.sub(b"", head))
    if match is None:
        return None
    # An unnamed class or a specialization is told from its like by its offset.
    is_unique = match["name"] and not match["special"]
    name = (match["name"] or b"").decode() + ("" if is_unique else f"<{start}>")
    bases = (match["bases"] or b"").decode("latin-1")
    path = (*parent.path, *name.split("::"))
    return Block(path, start, match[1].decode(), bases, template_parameters(head))


def template_parameters(head: bytes) -> tuple[str, ...]:
    return tuple(
        name.decode()
        for template in _TEMPLATE_HEAD.findall(head)
        for name in _TEMPLATE_PARAMETER.findall(template)
    )
