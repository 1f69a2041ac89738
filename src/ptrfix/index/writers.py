"""Who writes a member or a global."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from tree_sitter import Node

from ptrfix.cpp.control.bodies import Body
from ptrfix.cpp.names import scopes
from ptrfix.cpp.names.enums import is_enum, is_enumerator
from ptrfix.cpp.names.inference import callee
from ptrfix.cpp.names.methods import method_at
from ptrfix.cpp.names.symbols import Symbols, class_type, path_of
from ptrfix.cpp.names.views import View
from ptrfix.cpp.parsing import repair, syntax
from ptrfix.cpp.parsing.declarations import Kind
from ptrfix.cpp.text.files import SourceFile
from ptrfix.cpp.text.outline import template_parameters
from ptrfix.cpp.text.types import CppType
from ptrfix.cpp.uses import calls
from ptrfix.cpp.uses.accesses import Access, Use, access_of
from ptrfix.cpp.uses.cells import Cell, Storage, cell_of
from ptrfix.index.aggregates import Unread, initialisers_of
from ptrfix.index.lending import is_lent_for_reading
from ptrfix.index.namesakes import is_another_global, is_out_of_reach
from ptrfix.index.objects import is_taken_apart
from ptrfix.index.project import (
    FRAGMENTS,
    Index,
    Mention,
    Place,
    at_most,
    mentions_in,
    places_using,
    words_in,
)
from ptrfix.index.publicity import exposure_of
from ptrfix.index.visibility import files_seeing
from ptrfix.index.write_signs import ASSIGNS, is_often_assigned, may_be_write
from ptrfix.memo import lasting, remembered

MAX_WRITING_PLACES = 300
UNDECLARED = "is declared out of sight"
CHANGING_NUMBER = "is a number that changes"
_HOLD_NO_OBJECT = ("offsetof_expression", "dependent_type")
_CONSTANT_PLACES = ("template_argument_list", "static_assert_declaration")
_OF_PACK = (
    "variadic_declarator",
    "parameter_pack_expansion",
    "fold_expression",
    "sizeof_expression",
)


class Write(NamedTuple):
    body: Body
    target: Node | None  # the member as it is written; None where an object is being made
    access: Access
    is_certain: bool = True  # False if it may be another class's member of that name


class Writers(NamedTuple):
    writes: Sequence[Write]
    doubt: str | None = None  # why there may be others


def writers_of(
    project: Index,
    symbols: Symbols,
    cell: Cell,
    *,
    is_table: bool = False,
    with_braces: bool = True,
) -> Writers:
    """Braces only make new objects, and the search for them is costly."""
    plain = cell._replace(held=None)
    if cell.storage is not Storage.MEMBER:
        return _named_writers(project, plain, None, is_table)
    defined = symbols.definition(cell.owner) if cell.owner else None
    if defined is None:
        return Writers((), "belongs to a class whose definition was not found")
    holds_numbers, home = is_number(symbols, cell.held, is_table), defined[0].path
    if holds_numbers and with_braces and is_often_assigned(project, cell.name):
        return Writers((), CHANGING_NUMBER)
    named = _named_writers(project, plain, home, is_table)
    if named.doubt or not with_braces:
        return named
    # Numbers that braces give hardly ever agree.
    if (file := project.file_at(home)) is None:
        return Writers(named.writes, "belongs to a class from outside the project")
    braced = _braced_writes(project, plain, file, not holds_numbers)
    if isinstance(braced, Unread):
        where = braced.file.name_and_line(braced.offset)
        doubt = f"may be set in a way that is not followed, such as by nested braces ({where})"
        return Writers(named.writes, doubt)
    return Writers([*named.writes, *braced])


def is_number(symbols: Symbols, held: CppType | None, is_table: bool = False) -> bool:
    """The type of an array reads as a pointer."""
    if held is None or held.pointers != is_table:
        return False
    return held.is_builtin or is_enum(symbols.includes, held.name.rpartition("::")[2])


@remembered
def _named_writers(project: Index, cell: Cell, home: str | None, is_table: bool) -> Writers:
    places = _places_writing(project, cell, home, is_table)
    mentions = None if places is None else mentions_in(project, places, cell.name)
    if mentions is None:
        return Writers((), "is used in too many places, or in code that cannot be analysed")
    writes = [
        each
        for mention in mentions
        for each in _writes_at(mention, cell, home, is_table)
        if not (cell.home and _is_namesake(project, cell, mention, each))
        and not (each.target and is_lent_for_reading(project, each.body, each.target, each.access))
    ]
    homes = {home} if home else {each.body.path for each in mentions if _is_declared(each)}
    scope = cell.home.scope if cell.home else path_of(cell.owner or "")
    if exposure := exposure_of(project, "::".join(scope), cell.name, homes):
        return Writers(writes, exposure)
    if home is None:
        return Writers(writes, None if homes else UNDECLARED)
    if is_taken_apart(project, cell.owner or "", home):
        return Writers(writes, "may be written through a structured binding")
    return Writers(writes)


def _is_namesake(project: Index, cell: Cell, mention: Mention, write: Write) -> bool:
    """For a global. An assignment counts wherever it stands, unless it surely goes to another."""
    body, name = mention.body, write.target or syntax.with_qualifiers(mention.node)
    named = cell_of(body.view, name)
    if named is not None and is_another_global(project, cell.home, named.home):
        return True
    return write.access.use is not Use.ASSIGN and is_out_of_reach(project, cell.home, body, name)


@lasting
def _places_writing(
    project: Index, cell: Cell, home: str | None, is_table: bool
) -> list[Place] | None:
    """Or declaring it. None if the places that name it are too many, or one cannot be read."""
    seeing = files_seeing(project, home, path_of(cell.owner or "")) if home else None
    matters = None if is_table else partial(may_be_write, cell.storage is Storage.MEMBER)
    using = places_using(project, cell.name, matters, seeing)
    if (places := at_most(using, MAX_WRITING_PLACES)) is None:
        return None
    found = []
    for place in places:
        if (mentions := mentions_in(project, [place], cell.name)) is None:
            return None
        if cell.storage is Storage.MEMBER and _may_be_selected(project, place):
            return None
        if any(_is_declared(e) or any(_writes_at(e, cell, home, is_table)) for e in mentions):
            found.append(place)
    return found


def _may_be_selected(project: Index, place: Place) -> bool:
    """By a macro that the includer defines, as in a list of `SLOT(name)`."""
    if not place.file.path.endswith(FRAGMENTS):
        return False
    return any(map(project.macros.may_select, words_in(project, place) & project.macros.names))


@remembered
def _braced_writes(
    project: Index, cell: Cell, home: SourceFile, may_search: bool
) -> list[Write] | Unread:
    made = initialisers_of(project, cell.owner or "", home, cell.name, may_search)
    if isinstance(made, Unread):
        return made
    return [Write(body, None, Access(Use.ASSIGN, node, node)) for body, node in made]


def _is_declared(mention: Mention) -> bool:
    node = syntax.with_qualifiers(mention.node)
    is_declarator = syntax.is_declarator(node) or (
        node.parent is not None and node.parent.type == "reference_declarator"
    )
    return is_declarator and not scopes.enclosing_scopes(mention.body.view, node)


def _may_be_misread(view: View, name: Node, cell: Cell) -> bool:
    """Whether the text selects or assigns it, where a broken tree need not show that."""
    if not view.root.has_error:
        return False
    if cell.storage is Storage.MEMBER:
        is_selected = view.code[: name.start_byte].rstrip().endswith((b".", b"->"))
        return is_selected and (name.type != "field_identifier" or _is_set_in_damage(view, name))
    return _is_set_in_damage(view, name)


def _is_set_in_damage(view: View, name: Node) -> bool:
    return ASSIGNS.match(view.code, name.end_byte) is not None and repair.is_damaged(name)


def _writes_at(mention: Mention, cell: Cell, home: str | None, is_table: bool) -> Iterator[Write]:
    body, name = mention
    view, parent = body.view, name.parent or name
    if _may_be_misread(view, name, cell):
        yield Write(body, None, Access(Use.ESCAPE, name), False)
        return
    if parent.type == "field_initializer" and cell.storage is not Storage.MEMBER:
        return  # it names a member or a base
    if _is_declared(mention) or parent.type == "field_initializer":
        yield from _initial_writes(mention, cell, home)
        return
    pair = parent.parent if parent.type == "field_designator" else None
    if pair is not None and pair.named_child_count > 2 and pair.named_children[-2] == parent:
        yield Write(body, None, Access(Use.ASSIGN, pair.children[-1], pair.children[-1]), False)
    if pair is not None or scopes.local_named(view, name):
        return
    is_member = parent.type == "field_expression" and syntax.is_field(name, "field")
    node = parent if is_member else syntax.with_qualifiers(name)
    if syntax.is_declarator(node) or node.type == "statement_identifier":
        return
    if _is_no_object(view, node) or _is_trait(node):
        return
    named = None if _has_unknown_qualifier(view, node) else cell_of(view, node)
    if named is not None and not _may_be(view.symbols, named, cell, home):
        return
    if named is None and node.type == "field_identifier" and not view.root.has_error:
        return
    if syntax.is_field(node, "function") and node.parent:
        found = callee(view, node.parent).declarations
        if all(each.kind is not Kind.VARIABLE for each in found):
            return
    access = access_of(view, node, is_table)
    # An object's members have writers of their own.
    is_object = named is not None and calls.is_project_class(view, named.held)
    if access.use is not Use.READ and not (is_object and access.use is Use.ESCAPE):
        yield Write(body, node, access, named is not None and named.owner == cell.owner)


def _is_no_object(view: View, name: Node) -> bool:
    """A type, an enumerator, a template's parameter or pack, or what `offsetof` asks about."""
    if name.type in ("identifier", "type_identifier") and _is_generic(view, name):
        return True
    call = syntax.call_taking(name)
    holder = name.parent.type if name.parent else ""
    if holder in _HOLD_NO_OBJECT or is_enumerator(view, name) or _is_declared_type(view, name):
        return True
    return call is not None and syntax.callee_name(call) in ("offsetof", "__builtin_offsetof")


def _is_trait(name: Node) -> bool:
    """As in `is_pointer<T>::value`, where a constant is due. A member would need an `&`."""
    is_in_template = name.type == "qualified_identifier" and b"<" in (name.text or b"")
    if not is_in_template or syntax.operator(name.parent or name) == "&":
        return False
    return any(each.type in _CONSTANT_PLACES for each in syntax.ancestors(name))


def _is_declared_type(view: View, name: Node) -> bool:
    holder = name.parent
    if holder is None or view.root.has_error or not syntax.is_field(name, "type"):
        return False
    # In a block, `Guard g(table[i]);` reads as the declaration of a function.
    is_parameter = holder.type == "parameter_declaration"
    is_misread = is_parameter and syntax.statement_of(holder).type == "declaration"
    return holder.child_by_field_name("declarator") is not None and not is_misread


def _is_generic(view: View, name: Node) -> bool:
    spelled, before = syntax.text(name), view.code[: name.end_byte + 1]
    is_expanded = b"..." in before and any(each.type in _OF_PACK for each in syntax.ancestors(name))
    is_pack = is_expanded and re.search(rb"\.\.\.\s*%s\s*[,)]" % spelled.encode(), before)
    return bool(is_pack) or (view.words.has("template") and spelled in template_parameters(before))


def _has_unknown_qualifier(view: View, name: Node) -> bool:
    """As with a template's parameter, which may be any class."""
    if name.type != "qualified_identifier":
        return False
    return not view.symbols.lookup(syntax.compact(name), method_at(view, name).scope).declarations


def _may_be(symbols: Symbols, named: Cell, cell: Cell, home: str | None) -> bool:
    if named.storage is Storage.MEMBER and named.owner is None:
        return True
    if (named.storage, named.owner) != (cell.storage, cell.owner):
        return False
    defined = symbols.definition(cell.owner) if cell.owner else None
    return defined is None or defined[0].path == home


def _initial_writes(mention: Mention, cell: Cell, home: str | None) -> Iterator[Write]:
    body, name = mention
    view = body.view
    path = method_at(view, name).scope.path
    owner = class_type(path).name if path and view.symbols.is_class(path) else None
    if cell.owner is not None and not _may_be(
        view.symbols, cell._replace(owner=owner or ""), cell, home
    ):
        return
    holder = syntax.with_qualifiers(name).parent or name
    while holder.type.endswith("declarator") and holder.type != "init_declarator":
        if holder.type == "reference_declarator":
            yield Write(body, None, Access(Use.ESCAPE, holder))
        holder = holder.parent or name
    value = holder.child_by_field_name("value") or holder.child_by_field_name("default_value")
    if holder.type == "field_initializer":
        value = holder.children[-1]
    elif holder.type == "field_declaration" and value is not None:
        # Each of `T *a = x, *b = y;` has its own value.
        following = (each for each in holder.children if each.start_byte >= name.end_byte)
        value = next((each for each in following if each.is_named or each.type == ","), None)
        value = value if value is not None and value.is_named else None
    if value is not None:
        yield Write(body, None, Access(Use.ASSIGN, holder, value))
