"""One source file or header, read only as far as questions about it require."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeAlias

from ptrfix.cpp import lexing
from ptrfix.cpp.branches import Branches, read_branches
from ptrfix.cpp.declarations import Declaration, Kind, declared_by
from ptrfix.cpp.lexing import Directive
from ptrfix.cpp.macros import Macro, parse_macro
from ptrfix.cpp.outline import Block, Outline, ScopePath, read_outline
from ptrfix.cpp.repair import parse_repaired
from ptrfix.scanning import contains, offsets

_INCLUDE = re.compile(rb'#[ \t]*include[ \t]*(["<][^">\n]+)')
_USING_NAMESPACE = re.compile(rb"using\s+namespace\s+([\w:]+)")
_AFTER_DECLARED_NAME = re.compile(rb"\s*[;=,({\[:A-Z_]")
_BEFORE_DEFINED_TYPE = re.compile(
    rb"(?:^|\b(?:class|struct|union|enum|using|namespace|[A-Z_][A-Z0-9_]+)\b|[])]|\*/)\s*(?:\w+::)*$"
)
_AFTER_DEFINED_TYPE = re.compile(rb"(?:<[^;{}()]*>)?\s*(?:final\b|[{=;]|:(?!:)|/[/*])")
_BASE_CLAUSE = re.compile(rb"\b(?:class|struct)\b[^;{}()]*[^:]:(?!:)[^;{}()]*$")
_FORWARD_DECLARATION = re.compile(rb"\b(?:class|struct|union|enum)\s+(?:[A-Z_]+\s+)?$")
_NOT_A_DECLARATION = re.compile(rb"friend\b|using\s+namespace\b")


@dataclass(frozen=True, eq=False)
class SourceFile:
    path: str
    source: bytes
    root_scope: ScopePath = ()
    memo: dict[Any, Any] = field(default_factory=dict)
    _mentions: dict[str, bool] = field(default_factory=dict)
    _surfaces: dict[Block, bytes] = field(default_factory=dict)
    _declarations: dict[str, list[Declaration]] = field(default_factory=dict)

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
        return [
            match[1].decode(errors="surrogateescape")
            for match in _INCLUDE.finditer(self.source)
            if b"/"
            not in self.source[lexing.line_start(self.source, match.start()) : match.start()]
        ]

    @cached_property
    def macros(self) -> dict[str, list[Macro]]:
        found: dict[str, list[Macro]] = {}
        for directive in self.directives:
            if directive.keyword == "define" and (macro := parse_macro(directive.argument)):
                found.setdefault(macro.name, []).append(macro)
        return found

    @cached_property
    def outline(self) -> Outline:
        code = lexing.blank(self.masked, [(each.start, each.end) for each in self.directives])
        return read_outline(self._without_repeated_braces(code), self.root_scope)

    @cached_property
    def used_namespaces(self) -> list[tuple[ScopePath, str]]:
        """The scope and namespace of each `using namespace` outside a function."""
        if not self.mentions("using namespace"):
            return []
        found = []
        for match in _USING_NAMESPACE.finditer(self.outline.code):
            block, in_function = self.outline.block_at(match.start())
            if not in_function:
                found.append((block.path, match[1].decode()))
        return found

    def mentions(self, text: str) -> bool:
        if text not in self._mentions:
            self._mentions[text] = contains(self.source, text.encode("latin-1", "replace"))
        return self._mentions[text]

    def may_define(self, name: str) -> bool:
        """A quick test that spares outlining most headers in the search for a type."""
        word = name.partition("<")[0]
        key = (SourceFile.may_define, word)
        if key not in self.memo:
            source, encoded = self.source, word.encode("latin-1", "replace")
            self.memo[key] = not word or any(
                _looks_like_type_definition(source, at, follows)
                for at in offsets(source, encoded)
                if (follows := _AFTER_DEFINED_TYPE.match(source, at + len(encoded)))
            )
        return bool(self.memo[key])

    def declarations(self, name: str) -> list[Declaration]:
        """What the file's namespaces declare as `name`."""
        if name not in self._declarations:
            mentioned = self.mentions(name)
            self._declarations[name] = list(self._read_declarations(name)) if mentioned else []
        return self._declarations[name]

    def members(self, block: Block, name: str) -> list[Declaration]:
        key = f"{block.start}:{name}"
        if key not in self._declarations:
            self._declarations[key] = list(self._read_declarations(name, block))
        return self._declarations[key]

    def has_static_member(self, block: Block, name: str) -> bool:
        surface = self._surface(block)
        is_possible = any(
            b"static" in surface[surface.rfind(b";", 0, at) + 1 : at]
            for at in lexing.word_offsets(surface, name.encode())
        )
        return is_possible and any(each.static for each in self.members(block, name))

    def _read_declarations(self, name: str, within: Block | None = None) -> Iterator[Declaration]:
        outline = self.outline
        for path in self._paths_by_name.get(name, ()):
            if within is None or path[:-1] == within.path:
                kind = Kind.CLASS if outline.blocks[path][0].is_class else Kind.NAMESPACE
                yield Declaration(name, kind, scope=path[:-1])
        searched = within or outline.root
        earliest = 0  # where the last declaration that was looked at starts, or ends if it was read
        for found in lexing.word_offsets(self._surface(searched), name.encode()):
            offset = searched.start + found
            if offset < earliest or not self._may_declare(offset, offset + len(name)):
                continue
            span = outline.declaration_at(offset, earliest)
            before = outline.code[span.start : offset]
            if _is_only_mention(before):
                earliest = span.start
                continue
            earliest = span.end
            block = within or outline.block_at(offset)[0]
            if _FORWARD_DECLARATION.search(before):
                yield Declaration(name, Kind.CLASS, scope=block.path)
            else:
                yield from _parse_declaration(outline.code[span.start : span.end], block, name)

    @cached_property
    def _paths_by_name(self) -> dict[str, list[ScopePath]]:
        found: dict[str, list[ScopePath]] = {}
        for path in filter(None, self.outline.blocks):
            found.setdefault(path[-1], []).append(path)
        return found

    def _surface(self, block: Block) -> bytes:
        if block not in self._surfaces:
            self._surfaces[block] = self.outline.surface(block)
        return self._surfaces[block]

    def _may_declare(self, start: int, end: int) -> bool:
        code = self.outline.code
        follows = _AFTER_DECLARED_NAME.match(code, end)
        if follows is None or code.startswith(b"::", follows.end() - 1):
            return False
        if follows[0][-1:].isupper():  # an attribute macro, or else a variable of this type
            return re.match(rb"\s*[A-Z]+_[A-Z_]+\b", code[end : end + 80]) is not None
        return code[start - 2 : start] != b"::" or follows[0].endswith(b";")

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


def _looks_like_type_definition(source: bytes, start: int, follows: re.Match[bytes]) -> bool:
    """Judged by the text around a name, in which comments may stand anywhere."""
    if not lexing.is_whole_word(source, start, follows.start()):
        return False
    before = source[lexing.line_start(source, start) : start]
    if b"typedef" in source[max(0, start - 200) : start] and b"friend " not in before:
        return True
    return not follows[0].endswith(b";") and _BEFORE_DEFINED_TYPE.search(before) is not None


def _is_only_mention(before: bytes) -> bool:
    """Whether a name that follows this start of a declaration cannot be what is declared."""
    in_parentheses = before.count(b"(") > before.count(b")")
    return in_parentheses or bool(_NOT_A_DECLARATION.match(before) or _BASE_CLAUSE.search(before))


def _parse_declaration(code: bytes, block: Block, name: str) -> Iterator[Declaration]:
    if code.endswith(b"}") and (body := re.search(rb"\)[^(){}]*\{", code)):
        code = code[: body.end()] + b"}"
    if block.is_class:
        wrapper = parse_repaired(b"struct _ {" + code + b"};").children[0]
        parent = wrapper.child_by_field_name("body")
    else:
        parent = parse_repaired(code)
    for node in parent.named_children if parent else []:
        for declared in declared_by(node, block.path):
            is_constructor = block.is_class and name == block.path[-1]
            if declared.name == name and not is_constructor:
                yield declared
