"""Which calls may get to code that writes a member or a global."""

import re
from collections.abc import Iterable, Iterator

from tree_sitter import Node

from ptrfix.cpp.control.bodies import Body
from ptrfix.cpp.control.changes import may_change, written_cells
from ptrfix.cpp.control.graph import Marks
from ptrfix.cpp.control.running import runs_project_code
from ptrfix.cpp.names import scopes
from ptrfix.cpp.names.inference import called_class, callee
from ptrfix.cpp.names.methods import method_at
from ptrfix.cpp.names.symbols import Symbols, class_type, path_of
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.text.files import SourceFile
from ptrfix.cpp.text.headings import declared_names, heading_of, is_function
from ptrfix.cpp.text.outline import Block
from ptrfix.cpp.uses.accesses import Use
from ptrfix.cpp.uses.cells import EXISTENCE, Cell, Storage, cell_of, is_in_union
from ptrfix.cpp.uses.effects import may_throw
from ptrfix.index.callees import functions_called
from ptrfix.index.carriers import carriers_of
from ptrfix.index.functions import Function, functions_declared, is_hook
from ptrfix.index.objects import overwriting, replacing_as
from ptrfix.index.project import (
    FRAGMENTS,
    Index,
    Place,
    mentions_in,
    places_using,
)
from ptrfix.index.purity import all_that_runs, only_computes
from ptrfix.index.visibility import inclusions_of
from ptrfix.index.writers import UNDECLARED, Write, writers_of
from ptrfix.memo import lasting

_MAX_REACHING_NAMES = 400
_MAX_FUNCTIONS_READ = 6
_MAX_NAMING = 30
OWN_OBJECT = re.compile(rb"\*\s*this\b(?!\s*->)")
_VIRTUAL_DESTRUCTOR = re.compile(rb"\bvirtual\s*~")
_CODE = re.compile(rb"\{|=[^;]*\(")
_CALLED = re.compile(rb"\s*(?:<[^;{}]*?>\s*)?\(")
# Or a local class. A subscript follows an operand, and a designator is followed by `=`.
_LAMBDA = re.compile(
    rb"(?:[=(,{;?:]|\breturn)\s*\[(?!\[)[^\]]*\](?!\s*[=.\[])|\b(?:class|struct)\b[^;()=]*\{"
)


def may_write(project: Index, body: Body, node: Node, cell: Cell) -> bool:
    """Whether the project's code that the node runs may write the cell."""
    if cell == EXISTENCE:
        return _may_erase(project, body, node)
    return _is_suspect(project, body, node, cell) and not _is_cleared(project, body, node, cell)


def _may_erase(project: Index, body: Body, call: Node) -> bool:
    """Whether a function that gets the instruction, or one that it passes one on to, erases any."""
    functions = list(functions_called(project, body, call))

    def passes_on(inner: Body, node: Node, _: Cell) -> bool:
        functions.extend(e for e in functions_called(project, inner, node) if e not in functions)
        return len(functions) > _MAX_NAMING

    return any(
        may_change(inner, step, EXISTENCE, passes_on)
        for inner, _ in functions
        for step in inner.graph.acts
    )


def steps_naming(project: Index, body: Body, word: str) -> Marks:
    """Those for which `may_name` holds."""

    def test(step: int) -> bool:
        node = body.graph.nodes[step]
        return node is not None and may_name(project, body, node, word)

    return Marks(body.graph.acts, test)


def may_name(project: Index, body: Body, node: Node, word: str) -> bool:
    """Whether the code that the node runs may have the word in it, copy `*this`, or throw."""
    functions: list[Function] = []
    pending = [(body, node)]
    for inner, act in pending:
        if OWN_OBJECT.search(act.text or b"") or may_throw(inner.view, act):
            return True
        if not runs_project_code(inner, act):
            continue
        if not (
            called := all_that_runs(project, inner, act) if act.type == "call_expression" else []
        ):
            return True
        for function in (each for each in called if each not in functions):
            functions.append(function)
            own, graph = function.body, function.body.graph
            is_unclear = own.unseen or function.node.has_error or len(functions) > _MAX_NAMING
            if is_unclear or own.view.words.has(word) or own.view.words.has("throw"):
                return True
            pending += ((own, each) for step in graph.acts if (each := graph.nodes[step]))
    return False


def _is_cleared(project: Index, body: Body, call: Node, cell: Cell) -> bool:
    """Whether the call runs only a few functions, and no step of theirs changes the cell."""
    functions: list[Function] = []

    def may_write_unseen(inner: Body, node: Node, _: Cell) -> bool:
        if not _is_suspect(project, inner, node, cell):
            return False
        called = all_that_runs(project, inner, node) if node.type == "call_expression" else []
        functions.extend(each for each in called if each not in functions)
        return not called or len(functions) > _MAX_FUNCTIONS_READ

    if cell.declared is not None or may_write_unseen(body, call, cell):
        return False
    return not any(
        inner.unseen
        or node.has_error
        or _may_replace_object(inner)
        or any(may_change(inner, step, cell, may_write_unseen) for step in inner.graph.acts)
        for inner, node in functions
    )


def _may_replace_object(body: Body) -> bool:
    acts = filter(None, (body.graph.nodes[each] for each in body.graph.acts))
    assigned = (node for node in acts if node.type == "assignment_expression")
    written = (each.held for node in assigned for each in written_cells(body, node))
    return not all(each and (each.pointers or each.is_builtin) for each in written)


def _is_suspect(project: Index, body: Body, node: Node, cell: Cell) -> bool:
    is_named = cell.storage in (Storage.MEMBER, Storage.GLOBAL)
    is_alias = cell.held is not None and cell.held.reference
    is_reached = not is_named or is_alias or _may_reach_writer(project, body, node, cell)
    return is_reached and not only_computes(project, body, node)


def _may_reach_writer(project: Index, body: Body, node: Node, cell: Cell) -> bool:
    writers = writers_of(project, body.view.symbols, cell, with_braces=False)
    changes = tuple(each for each in writers.writes if _changes_old_object(each))
    if writers.doubt == UNDECLARED and cell.name.isupper() and not writers.writes:
        return False  # a constant from a header that was not found
    is_known = not writers.doubt and not is_in_union(body.view, cell)
    if not is_known or any(each.access.use is Use.ESCAPE for each in writers.writes):
        return True
    writing = frozenset((each.body.path, each.body.span.start) for each in changes)
    # Finding where whole objects are overwritten is costly, so it comes last.
    return _may_run(body, node, _names_writing(project, writing)) or any(
        _may_run(body, node, each) for each in _names_replacing(project, body.view.symbols, cell)
    )


def _names_replacing(
    project: Index, symbols: Symbols, member: Cell
) -> Iterator[frozenset[str] | None]:
    """Those that may overwrite or free its object, and those that may free it as one of a base."""
    own, *bases = symbols.lineage(class_type(path_of(member.owner or "")))
    if defined := symbols.definition(own.name):
        yield _names_overwriting(project, *defined)
    for file, block in filter(None, (symbols.definition(each.name) for each in bases)):
        if _VIRTUAL_DESTRUCTOR.search(file.outline.surface(block)) or block.bases:
            yield _names_freeing(project, file, block)


def _changes_old_object(write: Write) -> bool:
    """A constructor's own object is new, and a destructor's is not read again."""
    target, view = write.target, write.body.view
    if target is None:
        return False
    method, function = method_at(view, target), syntax.function_of(target)
    own = method.this.name.rpartition("::")[2] if method.this else None
    is_special = method.name.rpartition("::")[2].removeprefix("~") == own
    cell = cell_of(view, target)
    is_own = syntax.compact(target).removeprefix("this->").isidentifier()
    found = view.symbols.lookup(cell.name, method.scope).declarations if cell else ()
    is_own &= cell is not None and cell.storage is Storage.MEMBER
    is_own &= not any(each.static for each in found)
    return not (is_special and is_own and function and function.type == "function_definition")


def _may_run(body: Body, node: Node, names: frozenset[str] | None) -> bool:
    if names is not None and not names:
        return False
    if names is None or node.type == "lambda_expression":
        return True
    if node.type != "call_expression":
        # No constructor, destructor or operator is among the names, but a loop calls these two.
        return not names.isdisjoint(("begin", "end"))
    # A method of a base that is out of sight may call any override, as a visitor's does.
    is_inherited = called_class(body.view, node) or method_at(body.view, node).this
    is_unseen = is_inherited is not None and not callee(body.view, node).declarations
    return is_unseen or syntax.callee_name(node) in names


@lasting
def _names_writing(project: Index, writing: frozenset[tuple[str, int]]) -> frozenset[str] | None:
    starts = [(project.file_at(path), start) for path, start in sorted(writing)]
    if not all(file for file, _ in starts):
        return None
    places = (Place(file, file.outline.declaration_at(start)) for file, start in starts if file)
    return _names_reaching(project, places)


@lasting
def _names_overwriting(project: Index, file: SourceFile, block: Block) -> frozenset[str] | None:
    carriers = carriers_of(project, file, block, False)
    return _names_reaching(project, overwriting(project, carriers)) if carriers else None


@lasting
def _names_freeing(project: Index, file: SourceFile, block: Block) -> frozenset[str] | None:
    return _names_reaching(project, replacing_as(project, file, block, frees=True))


def _names_reaching(project: Index, places: Iterable[Place]) -> frozenset[str] | None:
    """The names of the functions that may run one of the places. None if any code may.

    A place is costly to find, so the next is asked for only while the answer is open.
    """
    words: set[str] = set()
    for first in places:
        pending = [first]
        for place in pending:
            name = _plain_function_name(project, place)
            if name is None or len(words) > _MAX_REACHING_NAMES:
                return None
            if _is_called_by_base(project, place, name):
                return None
            if name in words:
                continue
            words.add(name)
            if _has_address_taken(project, name):
                return None
            using = list(places_using(project, name))
            if any(_is_part_of_function(project, each.file) for each in using):
                return None
            pending += filter(_has_code, using)
    return frozenset(words)


@lasting
def _is_called_by_base(project: Index, place: Place, name: str) -> bool:
    is_inline = place.file.outline.block_at(place.span.start)[0].is_class
    if not (is_inline or b"::%s" % name.encode() in heading_of(place.file, place.span)):
        return False
    if (mentions := mentions_in(project, [place], name)) is None:
        return True
    return any(is_hook(each) for each in functions_declared(mentions))


@lasting
def _is_part_of_function(project: Index, file: SourceFile) -> bool:
    """Its statements then read as declarations."""
    inclusions = inclusions_of(project, file) if file.path.endswith(FRAGMENTS) else ()
    return any(other.outline.block_at(offset)[1] for other, offset in inclusions)


def _has_code(place: Place) -> bool:
    """A body, an initialiser or a default argument."""
    return _CODE.search(place.file.masked, *place.span) is not None


def _is_not_called(file: SourceFile, _start: int, end: int) -> bool:
    return _CALLED.match(file.masked, end) is None


@lasting
def _has_address_taken(project: Index, name: str) -> bool:
    mentions = mentions_in(project, places_using(project, name, _is_not_called), name)
    return mentions is None or any(
        node.type in ("identifier", "type_identifier")  # as in `Hook h(name)` and `run<name>()`
        and not _CALLED.match(body.view.code, node.end_byte)
        and not (scopes.find_local(body.view, name, node) or scopes.local_named(body.view, node))
        for body, node in mentions
    )


def _plain_function_name(project: Index, place: Place) -> str | None:
    """None for what runs without being named: a constructor, operator, lambda or initialiser."""
    file, span, _ = place
    heading = heading_of(file, span)
    names = [each for each in declared_names(heading) if not each.isupper()]
    if len(names) != 1 or not is_function(heading) or _LAMBDA.search(file.outline.code, *span):
        return None
    name = names[0].encode()
    is_member = file.outline.block_at(span.start)[0].path[-1:] == (names[0],)
    is_special = re.search(rb"\boperator\b|~|\b%s\s*(?:<[^()]*>)?::\s*%s\b" % (name, name), heading)
    is_pointer = not re.search(rb"\b%s\s*[(<]" % name, heading)
    is_plain = not (is_member or is_special or is_pointer or name in project.macros.names)
    return names[0] if is_plain else None
