"""Whether a name is declared before a node, in every build that compiles the node."""

import re
from collections.abc import Sequence

from tree_sitter import Node

from ptrfix.cpp.control.bodies import Body
from ptrfix.cpp.control.configurations import is_taken
from ptrfix.cpp.names.inference import accessed_class
from ptrfix.cpp.names.methods import method_at
from ptrfix.cpp.parsing import search, syntax
from ptrfix.cpp.parsing.declarations import Declaration
from ptrfix.cpp.text.branches import Branch
from ptrfix.cpp.text.files import SourceFile
from ptrfix.cpp.text.lexing import word_offsets
from ptrfix.cpp.text.outline import ScopePath
from ptrfix.cpp.text.types import CppType
from ptrfix.memo import remembered

_USING_NAMESPACE = re.compile(rb"\busing\s+namespace\s+[\w:]*\b(\w+)\s*;")
_TYPE_KEYWORD = re.compile(rb"\b(?:enum|class|struct|union|typedef|using)\b")


def is_name_declared(body: Body, at: Node, name: str) -> bool:
    """True for a name that the project does not declare, as a library's."""
    symbols = body.view.symbols
    owner, declarations = symbols.lookup(name, method_at(body.view, at).scope)
    word = name.rpartition("::")[2]
    if owner is not None:
        return is_member_declared(body, at, owner, word)
    if any(each.described for each in declarations):
        return True
    directives = _first_directives(body.unit.file) if word == name else {}
    if any(directives.get(each.scope[-1:], 0) > body.span.end for each in declarations):
        return False  # its namespace is brought in only further down
    uses = [
        (file, offset)
        for file in symbols.includes.mentioning(word)
        for offset in word_offsets(file.masked, word.encode("latin-1"))
    ]
    needed = [
        [use for use in uses if use[1] in each] for each in _offsets_by_overload(declarations)
    ]
    # An enumerator or a class has no offset. If no use declares it, any shows as much.
    needed = needed or [[each for each in uses if _may_declare_type(*each)] or uses]
    return all(
        any(comes_before(body, *each) and is_compiled_with(body, at, *each) for each in places)
        for places in needed
        if places
    )


def _offsets_by_overload(declarations: Sequence[Declaration]) -> list[set[int]]:
    """For each number of parameters, where it is declared with all of its default arguments."""
    overloads: dict[int, list[Declaration]] = {}
    for each in (each for each in declarations if each.offset):
        overloads.setdefault(len(each.signature.parameters), []).append(each)
    return [
        {e.offset for e in same if e.signature.required == min(o.signature.required for o in same)}
        for same in overloads.values()
    ]


def _may_declare_type(file: SourceFile, offset: int) -> bool:
    start = file.outline.declaration_at(offset).start
    return _TYPE_KEYWORD.search(file.masked, start, offset) is not None


@remembered
def _first_directives(file: SourceFile) -> dict[ScopePath, int]:
    """Where each namespace, by its last name, first has a `using namespace`."""
    found = list(_USING_NAMESPACE.finditer(file.masked))
    return {(each[1].decode(),): each.start() for each in reversed(found)}


def is_member_declared(body: Body, at: Node, holder: CppType, name: str) -> bool:
    symbols = body.view.symbols
    owner, declarations = symbols.member(holder, name)
    if any(each.described for each in declarations):
        return True
    whole, declaring = symbols.definition(holder.name), owner and symbols.definition(owner.name)
    return bool(
        whole
        and declaring
        and comes_before(body, whole[0], whole[1].start)
        and any(is_compiled_with(body, at, declaring[0], each.offset) for each in declarations)
    )


def is_class_declared(body: Body, at: Node, qualified: str) -> bool:
    """Of a library's class: a header may declare only those that it names."""
    includes, library = body.view.symbols.includes, body.view.symbols.library
    *scope, name = qualified.split("::")
    files, is_any_missing = list(includes.roots), False
    for file in files:
        sources: dict[int, str | None] = dict(file.includes_by_offset)
        if any(each.scope == tuple(scope) for each in search.declarations(file, name)):
            sources[next(word_offsets(file.masked, name.encode()))] = None
        for offset, spelling in sources.items():
            if not (comes_before(body, file, offset) and is_compiled_with(body, at, file, offset)):
                is_any_missing |= file is includes.main
            elif spelling is None:
                return True
            elif spelling.startswith(library.include_prefixes, 1):
                if library.pattern("declares-types").match(spelling):
                    return True
            elif (header := includes.find(spelling, file.path)) and header not in files:
                files.append(header)
    # A use further down shows it too, unless something in between may have declared it.
    uses = word_offsets(includes.main.masked, qualified.encode())
    return any(
        not is_any_missing
        or (offset < body.span.end and is_compiled_with(body, at, files[0], offset))
        for offset in uses
    )


def is_compiled_with(body: Body, at: Node, file: SourceFile, offset: int) -> bool:
    """Whether every `#if` around the offset holds wherever those around the node do."""
    unit = body.unit
    around = unit.file.branches.at(body.offset_of(at)).lineage()
    holding = {(each.condition, each.skipped) for each in around}
    return all(
        (each.condition, each.skipped) in holding
        or is_taken(unit, file, each)
        or each in _branches_relied_on(body)
        for each in file.branches.at(offset).lineage()
    )


@remembered
def _branches_relied_on(body: Body) -> set[Branch]:
    """Those around the one definition of a class whose members the function names anyway."""
    view = body.view
    if body.unit.file.masked.find(b"#", *body.span) >= 0:
        return set()
    accesses = (each for each in syntax.descendants(view.root) if each.type == "field_expression")
    names = {held.name for each in accesses if (held := accessed_class(view, each))}
    return {
        branch
        for file, block in filter(None, map(view.symbols.definition, names))
        if len(file.outline.blocks[block.path]) == 1
        for branch in file.branches.at(block.start).lineage()
    }


def comes_before(body: Body, file: SourceFile, offset: int) -> bool:
    return file.path != body.path or offset < body.span.end
