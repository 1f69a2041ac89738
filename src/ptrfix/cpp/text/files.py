"""One source file or header, read only as far as questions about it require."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePath
from typing import NamedTuple, TypeAlias

from ptrfix.cpp.text import lexing
from ptrfix.cpp.text.branches import Branch, Branches, read_branches
from ptrfix.cpp.text.lexing import Directive, Span
from ptrfix.cpp.text.macros import Macro
from ptrfix.cpp.text.namespace_macros import with_braces
from ptrfix.cpp.text.outline import Outline, ScopePath, read_outline
from ptrfix.memo import Memo, remembered
from ptrfix.scanning import contains

SOURCE_FILE = re.compile(r"\.(c|cc|cpp|cxx|cu|mm?)$", re.IGNORECASE)
_BYTES_WORTH_REMEMBERING = 8192  # a shorter file is searched as fast as an answer is looked up
_QUALIFIED = re.compile(rb"\w::\w")
_SHARED_SUFFIXES = (".h", ".inc", ".inl", ".def")
_MACRO_HEAD = re.compile(rb"#\s*(define|undef)\s+(\w+)(?:\(([^)]*)\))?")
_INCLUDE = re.compile(rb'#[ \t]*include[ \t]*(["<][^">\n]+)')


class Definition(NamedTuple):
    """A `#define` or an `#undef`, and where its parts stand."""

    file: "SourceFile"
    start: int  # of the directive
    head: Span  # the name, with the parameters
    parameters: tuple[bytes, ...] | None
    is_variadic: bool
    body: Span | None  # None for an `#undef`

    @property
    def name(self) -> str:
        return self.file.masked[slice(*self.head)].partition(b"(")[0].decode()

    @property
    def text(self) -> bytes:
        """Its body, masked."""
        return self.file.masked[slice(*self.body)] if self.body else b""

    @property
    def macro(self) -> Macro:
        parameters = None if self.parameters is None else tuple(map(bytes.decode, self.parameters))
        return Macro(self.name, parameters, lexing.joined_lines(self.text))

    @property
    def branch(self) -> Branch:
        return self.file.branches.at(self.start)


@dataclass(frozen=True, eq=False, repr=False)
class SourceFile:
    path: str
    source: bytes
    root_scope: ScopePath = ()
    # The definitions of a macro anywhere in the project, whatever this file includes.
    macros_around: Callable[[str], Iterable[Macro]] | None = None
    memo: Memo = field(default_factory=dict)

    @property
    def is_c(self) -> bool:
        return self.path.endswith(".c")

    @cached_property
    def may_be_c(self) -> bool:
        if not self.path.endswith(_SHARED_SUFFIXES):
            return self.is_c
        return not _QUALIFIED.search(self.masked) or self.mentions("__cplusplus")

    @cached_property
    def masked(self) -> bytes:
        return lexing.mask(self.source)

    @cached_property
    def directives(self) -> list[Directive]:
        return lexing.directives(self.masked)

    @cached_property
    def branches(self) -> Branches:
        return read_branches(self.directives)

    @cached_property
    def includes(self) -> list[str]:
        """Each spelling, after its opening `"` or `<`."""
        return list(self.includes_by_offset.values())

    @cached_property
    def includes_by_offset(self) -> dict[int, str]:
        source = self.source
        return {
            match.start(): match[1].decode(errors="surrogateescape")
            for match in _INCLUDE.finditer(source)
            if b"/" not in source[lexing.line_start(source, match.start()) : match.start()]
        }

    @cached_property
    def definitions(self) -> dict[bytes, list[Definition]]:
        found: dict[bytes, list[Definition]] = {}
        for start, end, _, _ in self.directives:
            if head := _MACRO_HEAD.match(self.masked, start, end):
                parameters = None if head[3] is None else tuple(lexing.NAME.findall(head[3]))
                is_variadic = b"..." in (head[3] or b"")
                if parameters is not None and re.search(rb"(^|,)\s*\.\.\.", head[3]):
                    parameters += (b"__VA_ARGS__",)
                body = Span(head.end(), end) if head[1] == b"define" else None
                named = Span(head.start(2), head.end())
                definition = Definition(self, start, named, parameters, is_variadic, body)
                found.setdefault(head[2], []).append(definition)
        return found

    @cached_property
    def macros(self) -> dict[str, list[Macro]]:
        found = ([each.macro for each in named if each.body] for named in self.definitions.values())
        return {each[0].name: each for each in found if each}

    @cached_property
    def include_guard(self) -> Branch | None:
        """The branch of an `#ifndef X`, `#define X` that opens the file."""
        opening = [each for each in self.directives if each.keyword != "pragma"][:2]
        if [each.keyword for each in opening] not in (["ifndef", "define"], ["if", "define"]):
            return None
        branch = self.branches.at(opening[1].start)
        tested = re.fullmatch(r"!\s*defined[\s(]+(\w+)[\s)]*", branch.condition)
        return branch if tested and tested[1] in opening[1].argument.split()[:1] else None

    @cached_property
    def outline(self) -> Outline:
        code = lexing.blank(self.masked, [(each.start, each.end) for each in self.directives])
        heads: dict[int, bytes] = {}
        if self.macros_around and contains(code, b"NAMESPACE"):
            code, heads = with_braces(code, self.macros_around)
        return read_outline(self._without_repeated_braces(code), self.root_scope, heads)

    @cached_property
    def used_namespaces(self) -> list[tuple[ScopePath, str]]:
        """The scope and namespace of each `using namespace` outside a function."""
        if not self.mentions("using namespace"):
            return []
        found = []
        for match in lexing.USING_NAMESPACE.finditer(self.outline.code):
            block, in_function = self.outline.block_at(match.start())
            if not in_function:
                found.append((block.path, match[1].decode()))
        return found

    def line_at(self, offset: int) -> int:
        return self.source.count(b"\n", 0, offset) + 1

    def name_and_line(self, offset: int) -> str:
        return f"{PurePath(self.path).name}:{self.line_at(offset)}"

    def directive_at(self, offset: int) -> Directive | None:
        index = bisect_right(self.directives, offset, key=lambda each: each.start) - 1
        found = self.directives[index] if index >= 0 else None
        return found if found and offset < found.end else None

    def macro_at(self, offset: int) -> Definition | None:
        """The one whose body holds the offset."""
        directive = self.directive_at(offset)
        name = lexing.DEFINED_NAME.match(self.masked, directive.start) if directive else None
        namesakes = self.definitions.get(name[1], ()) if name else ()
        return next((each for each in namesakes if each.body and each.body.holds(offset)), None)

    def mentions(self, text: str) -> bool:
        is_short = len(self.source) < _BYTES_WORTH_REMEMBERING
        word = text.encode("latin-1", "replace")
        return contains(self.source, word) if is_short else self._contains(word)

    @remembered
    def _contains(self, word: bytes) -> bool:
        return contains(self.source, word)

    def _without_repeated_braces(self, code: bytes) -> bytes:
        """Count a brace once when each branch of an `#if` opens or closes it."""
        branches = self.branches
        stretches = list(zip(branches.starts, [*branches.starts[1:], len(code)], strict=True))
        if len(stretches) < 4:
            return code
        balance: dict[object, int] = {}
        for (start, end), owner in zip(stretches, branches.owners, strict=True):
            opened = code.count(b"{", start, end) - code.count(b"}", start, end)
            balance[owner] = balance.get(owner, 0) + opened
        result = bytearray(code)
        for (start, end), owner in zip(stretches, branches.owners, strict=True):
            if owner.skipped and balance[owner] and balance[branches.groups[owner.group][0]]:
                result[start:end] = code[start:end].replace(b"{", b" ").replace(b"}", b" ")
        return bytes(result)


# Given an `#include` spelling, with its opening `"` or `<`, and the including file's path.
FindHeader: TypeAlias = Callable[[str, str], SourceFile | None]
