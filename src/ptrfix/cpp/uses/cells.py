"""The pieces of state that an expression reads or an assignment writes, and which may be one."""

from enum import Enum, auto
from typing import NamedTuple

from tree_sitter import Node

from ptrfix.cpp.names import flow
from ptrfix.cpp.names.enums import enumerations_of, is_enum
from ptrfix.cpp.names.homes import is_internal, redeclarations
from ptrfix.cpp.names.inference import accessed_class, member_of, type_of
from ptrfix.cpp.names.methods import method_at
from ptrfix.cpp.names.scopes import find_local, find_local_type
from ptrfix.cpp.names.symbols import Member, path_of
from ptrfix.cpp.names.views import View
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.parsing.declarations import Declaration, Kind
from ptrfix.cpp.text.files import SOURCE_FILE, SourceFile
from ptrfix.cpp.text.outline import Block, ScopePath
from ptrfix.cpp.text.types import CppType
from ptrfix.cpp.uses import calls
from ptrfix.cpp.uses.accesses import is_array
from ptrfix.memo import remembered


class Storage(Enum):
    LOCAL = auto()
    MEMBER = auto()  # of any object
    GLOBAL = auto()
    MEMORY = auto()  # whatever a pointer or reference leads to
    STATE = auto()  # what a library's getter reports


class Home(NamedTuple):
    """What tells a global from others of its name."""

    scope: ScopePath  # its namespace or class
    is_in_class: bool = False
    file: str | None = None  # the source that keeps it to itself


class Cell(NamedTuple):
    """An array or container is one cell with its elements."""

    storage: Storage
    name: str = ""
    declared: Node | None = None  # a local's name
    owner: str | None = None  # a member's class, if that is known
    held: CppType | None = None
    home: Home | None = None  # a global's, if its declaration is in sight


STATE = Cell(Storage.STATE)
# That a library's object is still there. Only a call in plain sight is taken to end that.
EXISTENCE = Cell(Storage.STATE, "existence")
# Which keys the maps have. Any `map[key]` may add one, though it reads like a mere use.
KEYS = Cell(Storage.STATE, "keys")


def local_cell(local: Declaration, held: CppType | None = None) -> Cell:
    return Cell(Storage.LOCAL, local.name, local.node, held=held)


@remembered
def cell_of(view: View, node: Node) -> Cell | None:
    """The cell that an expression designates, if it is an lvalue."""
    node = syntax.unwrap(node)
    match node.type:
        case "identifier" | "type_identifier" | "qualified_identifier":
            return _named_cell(view, node)
        case "field_expression":
            name = syntax.text(syntax.last_name(node))
            owner, declarations = found = member_of(view, accessed_class(view, node), name)
            if declarations and all(each.static for each in declarations):
                return Cell(Storage.GLOBAL, name, held=type_of(view, node), home=_home(view, found))
            if name in ("first", "second") and not calls.is_project_class(view, owner):
                return Cell(Storage.MEMORY, held=type_of(view, node))  # it may be a map's entry
            return Cell(Storage.MEMBER, name, None, owner and owner.name, type_of(view, node))
        case "subscript_expression" if table := table_of(view, node):
            return cell_of(view, table)
        case "subscript_expression" | "pointer_expression" if syntax.operator(node) != "&":
            return Cell(Storage.MEMORY, held=type_of(view, node))
        case "call_expression" if table := table_of(view, node):
            return cell_of(view, table)
    return None


def table_of(view: View, element: Node) -> Node | None:
    """The array or container that `a[i]` or `a.back()` takes an element of."""
    if element.type == "call_expression":
        table = syntax.receiver(element)
        is_load = syntax.callee_name(element) in view.symbols.library.habits.loads
        is_direct = is_load and table and syntax.operator(element.children[0]) == "."
        return (
            table
            if table and is_direct and calls.is_container(view, type_of(view, table))
            else None
        )
    table = syntax.unwrap(element.children[0])
    is_whole = is_array(view, table) or calls.is_container_object(view, type_of(view, table))
    return table if is_whole else None


def _named_cell(view: View, node: Node) -> Cell | None:
    name, held = syntax.compact(node), type_of(view, node)
    if local := find_local(view, name, node):
        if local.kind is not Kind.VARIABLE:
            return Cell(Storage.GLOBAL, name, held=held) if local.kind is Kind.IMPORT else None
        is_reference = (local.type and local.type.reference) or (held and held.reference)
        return Cell(Storage.MEMORY, held=held) if is_reference else local_cell(local, held)
    method = method_at(view, node)
    if name in method.scope.generics:
        return None
    found = view.symbols.lookup(name, method.scope)
    short = name.rpartition("::")[2]
    if found.owner is not None and not all(each.static for each in found.declarations):
        return Cell(Storage.MEMBER, short, None, found.owner.name, held)
    is_unknown = not found.declarations and method.this is not None and name == short
    if is_unknown and not enumerations_of(view, node):
        return Cell(Storage.MEMBER, short, held=held)
    has_local_qualifier = name != short and find_local_type(view, name.partition("::")[0], node)
    home = None if has_local_qualifier else _home(view, found)
    return Cell(Storage.GLOBAL, short, held=held, home=home)


def _home(view: View, found: Member) -> Home | None:
    owner, declarations = found
    if not declarations or any(each.kind is not Kind.VARIABLE for each in declarations):
        return None
    if owner is not None:
        return Home(path_of(owner.name), is_in_class=True)
    if len({each.scope for each in declarations}) > 1:
        return None
    declaring = redeclarations(view.symbols, declarations[0])
    is_kept = declaring and all(_is_kept_by(*each) for each in declaring)
    return Home(declarations[0].scope, file=declaring[0][0].path if is_kept else None)


def _is_kept_by(file: SourceFile, declared: Declaration) -> bool:
    """Whether it is a source's own in every build."""
    start, end = file.outline.declaration_at(declared.offset)
    is_whole = file.branches.index_at(start) == file.branches.index_at(end - 1)
    return bool(SOURCE_FILE.search(file.path)) and is_whole and is_internal(file, declared)


def is_unseen_constant(view: View, node: Node) -> bool:
    """An enumerator, or a library's name that has no declaration in sight."""
    if node.type not in syntax.NAMES or enumerations_of(view, node):
        return node.type in syntax.NAMES
    name, symbols, scope = syntax.compact(node), view.symbols, method_at(view, node).scope
    if find_local(view, name, node) or symbols.lookup(name, scope).declarations:
        return False
    mentions = flow.mentions(view, name.rpartition("::")[2])
    if any(flow.assigned_value(syntax.with_qualifiers(each)) for each in mentions):
        return False
    if "::" not in name:
        return name.startswith(symbols.library.habits.function_prefixes)
    qualifiers = name.split("::")[:-1]
    outer = symbols.resolve(CppType(qualifiers[0]), scope) if qualifiers[0] else None
    if outer is not None and symbols.library.owns(outer.name):
        # A fork may add variables to a namespace, in a header that is not read.
        is_closed = qualifiers[0] == "std" or qualifiers[-1][:1].isupper()
        if is_closed or symbols.library.pattern("makes-empty").match(name):
            return True
    return is_enum(symbols.includes, qualifiers[-1])


def may_overlap(view: View, written: Cell, read: Cell) -> bool:
    """Whether writing one cell may change another. A local among them has escaped."""
    if Storage.STATE in (written.storage, read.storage):
        return False
    if written.storage is read.storage is Storage.MEMBER and is_in_union(view, read):
        return written.owner in (None, read.owner)
    is_namesake = written.name and (written.name, written.declared) == (read.name, read.declared)
    if is_namesake and (None in (written.owner, read.owner) or written.owner == read.owner):
        return True
    if read.storage is not Storage.LOCAL and calls.is_project_class(view, written.held):
        return read.storage is not Storage.GLOBAL or written.storage is Storage.MEMORY
    held = written.held
    if held is not None and calls.is_steady(view, held):
        held = held._replace(arguments=())  # those of `IRBuilder<>` are not what it holds
    is_view = calls.is_view(view, written.held)
    return (is_view or _is_alias(written) or _is_alias(read)) and _may_share_type(held, read.held)


def is_in_union(view: View, member: Cell) -> bool:
    defined = view.symbols.definition(member.owner) if member.owner else None
    return _has_union(*defined) if defined else view.words.has("union")


@remembered
def _has_union(file: SourceFile, block: Block) -> bool:
    inner = (each for _, _, each in block.children if each and each.path[-1].startswith("<"))
    return any(each.keyword == "union" for each in (block, *inner))


def _is_alias(cell: Cell) -> bool:
    return cell.storage is Storage.MEMORY or (cell.held is not None and cell.held.reference)


def _may_share_type(one: CppType | None, other: CppType | None) -> bool:
    """An element counts as its array or container."""
    if one is None or other is None or not (one.resolved and other.resolved):
        return True
    if one.name == other.name or (one.is_builtin and other.is_builtin):
        return True
    return any(_may_share_type(each, other) for each in one.arguments) or any(
        _may_share_type(one, each) for each in other.arguments
    )
