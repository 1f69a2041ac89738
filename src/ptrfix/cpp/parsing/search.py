"""Find what a file declares under one name, and parse no more than that."""

import re
from collections.abc import Iterator

from ptrfix.cpp.parsing.declarations import LINKED, Declaration, Kind, declared_by
from ptrfix.cpp.parsing.repair import parse_repaired
from ptrfix.cpp.text import lexing
from ptrfix.cpp.text.files import SOURCE_FILE, SourceFile
from ptrfix.cpp.text.includes import Includes
from ptrfix.cpp.text.lexing import Span
from ptrfix.cpp.text.outline import Block, ScopePath
from ptrfix.cpp.text.types import CppType
from ptrfix.memo import remembered
from ptrfix.scanning import offsets

_BEFORE_DEFINED_TYPE = re.compile(
    rb"(?:^|\b(?:class|struct|union|enum|using|namespace|[A-Z_][A-Z0-9_]+)\b|[])]|\*/)"
    rb"\s*(?:\w+::)*$"
)
_AFTER_DEFINED_TYPE = re.compile(rb"(?:<[^;{}()]*>)?\s*(?:final\b|[{=;]|:(?!:)|/[/*])")
_DEFINES_TYPE = (
    rb"\b(?:class|struct|union|enum|using|typename)\s+(?:\w+\s+)?NAME\b"
    rb"|(?:\btypedef\b[^;{}]*\b|\}[ \t]*)NAME\s*[;,[)]"
)
# The last alternative is an attribute macro.
_AFTER_DECLARED_NAME = re.compile(rb"\s*(?:[;=,({\[_]|:(?!:)|[A-Z]+_[A-Z_]+\b)")
_BASE_CLAUSE = re.compile(rb"\b(?:class|struct)\b[^;{}()]*[^:]:(?!:)[^;{}()]*$")
_NAMES_CLASS = re.compile(rb"\b(?:class|struct|union|enum)\s+(?:[A-Z_]+\s+)?$")
# In `struct JIT jit;`, the capitals are a tag and no export macro.
_TAGGED_VARIABLE = re.compile(
    rb"(?:(?:static|extern|const)[\w\s]+|(?:struct|union|enum)\s+[A-Z_]+\s+[a-z_]\w*\s*)[;=,[]"
)
_NOT_A_DECLARATION = re.compile(rb"friend\b|using\s+namespace\b")
_ENDS_DECLARATOR = re.compile(rb"\s*;")
_KEYWORD_REACH = 200  # bytes from `class` or `typedef` to the name


@remembered
def may_define(file: SourceFile, name: str) -> bool:
    """A test of the raw text, which spares outlining most headers in the search for a type."""
    word = name.partition("<")[0].encode("latin-1", "replace")
    return not word or any(
        _looks_like_type_definition(file.source, at, follows)
        for at in offsets(file.source, word)
        if (follows := _AFTER_DEFINED_TYPE.match(file.source, at + len(word)))
    )


@remembered
def names_type(includes: Includes, name: str) -> bool:
    """In any scope, by the text alone."""
    defines = re.compile(_DEFINES_TYPE.replace(b"NAME", re.escape(name.encode("latin-1"))))
    files = (each for each in includes.mentioning(name) if may_define(each, name))
    return any(defines.search(each.masked) for each in files)


@remembered
def declarations(file: SourceFile, name: str) -> list[Declaration]:
    """What the file's namespaces declare as `name`."""
    return list(_read_declarations(file, name, None)) if file.mentions(name) else []


@remembered
def members(file: SourceFile, block: Block, name: str) -> list[Declaration]:
    return list(_read_declarations(file, name, block))


def has_static_member(file: SourceFile, block: Block, name: str) -> bool:
    surface = _surface(file, block)
    is_possible = any(
        b"static" in surface[surface.rfind(b";", 0, at) + 1 : at]
        for at in lexing.word_offsets(surface, name.encode())
    )
    return is_possible and any(each.static for each in members(file, block, name))


def _looks_like_type_definition(source: bytes, start: int, follows: re.Match[bytes]) -> bool:
    if not lexing.is_whole_word(source, start, follows.start()):
        return False
    earlier = source[max(0, start - _KEYWORD_REACH) : start]
    before = earlier.rpartition(b"\n")[2]
    if (b"typedef" in earlier and b"friend " not in before) or before.rstrip().endswith(b"}"):
        return True
    return not follows[0].endswith(b";") and _BEFORE_DEFINED_TYPE.search(before) is not None


def _read_declarations(file: SourceFile, name: str, within: Block | None) -> Iterator[Declaration]:
    outline = file.outline
    for path in _paths_by_name(file).get(name, ()):
        if within is None or path[:-1] == within.path:
            kind = Kind.CLASS if outline.blocks[path][0].is_class else Kind.NAMESPACE
            yield Declaration(name, kind, scope=path[:-1])
    searched = within or outline.root
    earliest = 0  # where the last declaration that was looked at starts, or ends if it was read
    for found, length in _spellings(_surface(file, searched), name):
        offset = searched.start + found
        if offset < earliest or not _may_declare(outline.code, offset, offset + length):
            continue
        span = outline.declaration_at(offset, earliest)
        before = outline.code[span.start : offset]
        if _is_only_mention(before):
            earliest = span.start
            continue
        earliest = span.end
        block = within or outline.block_at(offset)[0]
        if _NAMES_CLASS.search(before) and not _TAGGED_VARIABLE.match(outline.code, *span):
            earliest = span.start  # a variable may follow the class, and have its name
            yield Declaration(name, Kind.CLASS, scope=block.path)
        else:
            parsed = _parse_declaration(outline.code[span.start : span.end], block, name)
            if not block.is_class and outline.is_in_unnamed_namespace(offset):
                parsed = (e._replace(static=e.kind in LINKED) for e in parsed)
            # Such a class is named by its offset, so no other file may have it or its variable.
            is_kept = SOURCE_FILE.search(file.path) and before.startswith(b"static")
            unnamed = _unnamed_class_in(block, span) if block.is_class or is_kept else None
            yield from (_located(each, offset, unnamed, outline.code) for each in parsed)


def _spellings(code: bytes, name: str) -> Iterator[tuple[int, int]]:
    """The offset and length of each. An operator's name may be written with a space."""
    symbol = name.removeprefix("operator")
    if symbol == name or name.isidentifier():
        return ((at, len(name)) for at in lexing.word_offsets(code, name.encode()))
    spaced = rf"\boperator\s*{re.escape(symbol)}"
    return ((each.start(), len(each[0])) for each in re.finditer(spaced.encode(), code))


def _unnamed_class_in(block: Block, declaration: Span) -> Block | None:
    """That of a variable such as `struct {...} types;`."""
    inner = (each for at, _, each in block.children if each and declaration.holds(at))
    return next((each for each in inner if each.is_class and each.path[-1].startswith("<")), None)


def _located(declared: Declaration, offset: int, unnamed: Block | None, code: bytes) -> Declaration:
    is_plain = code[max(0, offset - 80) : offset].rstrip().endswith(b"}")
    is_plain &= _ENDS_DECLARATOR.match(code, offset + len(declared.name)) is not None
    if unnamed and is_plain and declared.kind is Kind.VARIABLE:
        declared = declared._replace(type=CppType("::".join(unnamed.path), resolved=True))
    return declared._replace(offset=offset)


@remembered
def _paths_by_name(file: SourceFile) -> dict[str, list[ScopePath]]:
    found: dict[str, list[ScopePath]] = {}
    for path in filter(None, file.outline.blocks):
        found.setdefault(path[-1], []).append(path)
    return found


@remembered
def _surface(file: SourceFile, block: Block) -> bytes:
    return file.outline.surface(block)


def _may_declare(code: bytes, start: int, end: int) -> bool:
    follows = _AFTER_DECLARED_NAME.match(code, end)
    # Only `using a::b;` declares a qualified name.
    return follows is not None and (code[start - 2 : start] != b"::" or follows[0].endswith(b";"))


def _is_only_mention(before: bytes) -> bool:
    """Whether a name that follows this start of a declaration cannot be what is declared."""
    in_parentheses = before.count(b"(") > before.count(b")")
    return in_parentheses or bool(_NOT_A_DECLARATION.match(before) or _BASE_CLAUSE.search(before))


def _parse_declaration(code: bytes, block: Block, name: str) -> Iterator[Declaration]:
    if code.endswith(b"}") and (body := re.search(rb"\)[^(){}=]*\{", code)):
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
