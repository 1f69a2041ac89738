"""What decides how braces and structured bindings treat a class."""

import re
from itertools import pairwise

from ptrfix.cpp.parsing import repair, syntax
from ptrfix.cpp.parsing.declarations import Declaration, Kind, declared_by
from ptrfix.cpp.text.files import SourceFile
from ptrfix.cpp.text.lexing import closing_bracket
from ptrfix.cpp.text.outline import Block
from ptrfix.memo import remembered

_INSIDE_MEMBER = re.compile(rb"(?:[<(,=?]|\boperator|\bnew|\btypedef)\s*(?:const\s*)?$")
_INHERITS_CONSTRUCTORS = re.compile(rb"\busing\b[^;=]*::")
_VIRTUAL = re.compile(rb"\bvirtual\b[^;(]*\(|\)\s*(?:const\s+)?(?:override|final)\b")
_DELEGATES = re.compile(rb"\)\s*(?:noexcept\s*)?:$")
# An anonymous struct or union, or a macro.
_HIDES_MEMBERS = re.compile(
    r"(?s)(?:(?:struct|union)\s*\{.*\}|(?!static_assert)\w+\s*(?:\(.*\))?)\s*;"
)


@remembered
def has_constructor(file: SourceFile, block: Block) -> bool:
    """In every build. One that is defaulted or deleted leaves the class an aggregate."""
    name, surface = re.escape(block.path[-1].encode()), file.outline.surface(block)
    declared = rb"(?<![~\w])%s\s*\((?!\s*[*&]|[^()]*\)\s*(?:noexcept[^;={]*)?=)" % name
    return any(
        not _INSIDE_MEMBER.search(surface[max(0, at - 80) : at])
        and _is_in_every_build(file, block, at)
        for at in (each.start() for each in re.finditer(declared, surface))
    )


def has_virtual_method(file: SourceFile, block: Block) -> bool:
    """In every build. Such a class is no aggregate either."""
    marks = _VIRTUAL.finditer(file.outline.surface(block))
    return any(_is_in_every_build(file, block, each.start()) for each in marks)


def declares_virtual(file: SourceFile, block: Block, method: str) -> bool:
    declared = rb"\bvirtual\b[^;{}]*\b%s\s*\(" % re.escape(method.encode())
    return re.search(declared, file.outline.surface(block)) is not None


def _is_in_every_build(file: SourceFile, block: Block, at: int) -> bool:
    """`at` counts from the start of the class."""
    return file.branches.at(block.start + at) is file.branches.at(block.start)


@remembered
def constructors(file: SourceFile, block: Block) -> list[Declaration]:
    """Empty if the class inherits some, or if one of them does not parse."""
    name, surface = block.path[-1].encode(), file.outline.surface(block)
    if not has_constructor(file, block) or _INHERITS_CONSTRUCTORS.search(surface):
        return []
    found = []
    for head in re.finditer(rb"(?<![~\w])%s\s*\(" % re.escape(name), surface):
        before = surface[max(0, head.start() - 80) : head.start()].rstrip()
        if _INSIDE_MEMBER.search(before) or _DELEGATES.search(before):
            continue
        end = closing_bracket(surface, head.end() - 1) or head.end()
        root = repair.parse_repaired(b"void %s;" % surface[head.start() : end + 1])
        declared = [] if root.has_error else list(declared_by(root.children[0], block.path))
        if [each.kind for each in declared] != [Kind.FUNCTION]:
            return []
        found += declared
    return found


@remembered
def members_in_order(file: SourceFile, block: Block) -> list[str]:
    """With "" for a member that may take several values of a list."""
    code = b"struct _ {%s};" % file.outline.code[block.start : file.outline.ends[block]]
    if any(block.start <= each.start < file.outline.ends[block] for each in file.directives):
        return []
    parent = repair.parse_repaired(code).children[0].child_by_field_name("body")
    if parent is None or parent.has_error:
        return []
    names: list[str] = []
    for before, node in pairwise(parent.children):
        # The parser is shown spaces for a macro that has no `;`.
        is_skipped = code[before.end_byte : node.start_byte].strip()
        names += [""] * bool(is_skipped or _HIDES_MEMBERS.fullmatch(syntax.text(node)))
        declared = [each for each in declared_by(node) if each.kind is Kind.VARIABLE]
        names += ("" if "[" in syntax.text(node) else e.name for e in declared if not e.static)
    return names
