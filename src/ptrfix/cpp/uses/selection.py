"""Whether a member can be named through another object, or from another function."""

from typing import NamedTuple

from tree_sitter import Node

from ptrfix.cpp.names.inference import accessed_class, callee, chosen_overloads, member_of
from ptrfix.cpp.names.inheritance import open_lineage
from ptrfix.cpp.names.methods import method_at
from ptrfix.cpp.names.scopes import find_local
from ptrfix.cpp.names.symbols import NOT_FOUND, Member, Symbols, class_type, path_of
from ptrfix.cpp.names.views import View
from ptrfix.cpp.parsing import search, syntax
from ptrfix.cpp.parsing.declarations import Declaration, Kind
from ptrfix.cpp.text.outline import ScopePath
from ptrfix.cpp.text.types import CppType
from ptrfix.cpp.uses import calls


class Selection(NamedTuple):
    """The member of a project's class that an expression ends in."""

    name: str
    owner: str
    is_public: bool


def selection_of(view: View, node: Node) -> Selection | None:
    return selected(view, _member_named(view, node))


def selected(view: View, member: Member) -> Selection | None:
    owner, declarations = member
    defined = owner and not calls.is_described(view, owner) and view.symbols.definition(owner.name)
    if not (owner and defined and declarations):
        return None
    file, block = defined
    inner = file.outline.blocks.get((*block.path, declarations[0].name), [block])[0]
    # A nested class has no offset of its own.
    labels = {file.outline.access_at(block, each.offset or inner.start) for each in declarations}
    return Selection(declarations[0].name, owner.name, labels == {"public"})


def _member_named(view: View, node: Node) -> Member:
    if node.type == "call_expression":
        found = callee(view, node)
        return found._replace(declarations=chosen_overloads(view, node) or found.declarations)
    if node.type == "field_expression":
        return member_of(view, accessed_class(view, node), syntax.text(syntax.last_name(node)))
    if node.type in syntax.NAMES:
        return view.symbols.lookup(syntax.compact(node), method_at(view, node).scope)
    return NOT_FOUND


def uses_this(view: View, node: Node) -> bool:
    """Whether it is `this`, or the bare name of a member that needs an object."""
    if node.type != "identifier" or find_local(view, syntax.text(node), node):
        return node.type == "this"
    owner, declarations = view.symbols.lookup(syntax.text(node), method_at(view, node).scope)
    is_type = any(each.kind in (Kind.CLASS, Kind.ALIAS) for each in declarations)
    return owner is not None and not is_type and not any(each.static for each in declarations)


def is_accessible(view: View, qualified: str, at: Node) -> bool:
    """Whether each part of the name that a class declares is public, or of the class at hand."""
    scope, parts = method_at(view, at).scope, qualified.split("::")
    if parts[0] in _shut_bases(view.symbols, scope.path):
        return False
    for end in range(2, len(parts) + 1):
        chosen = selected(view, view.symbols.lookup("::".join(parts[:end]), scope))
        if chosen and not chosen.is_public and chosen.owner != "::".join(scope.path):
            return False
    return True


def _shut_bases(symbols: Symbols, path: ScopePath) -> set[str]:
    """In a class, the bare name of a base is a member, and private if the base is."""
    if not (path and symbols.is_class(path)):
        return set()
    own = class_type(path)
    reached = {each.name for each in open_lineage(symbols, own, True)}
    return {path_of(each.name)[-1] for each in symbols.lineage(own) if each.name not in reached}


def has_rival(symbols: Symbols, holder: CppType, member: Selection) -> bool:
    """Whether another base of the holder has a member of that name, so that it is ambiguous."""
    owner = CppType(member.owner, resolved=True)
    others = (symbols.member(each, member.name).owner for each in symbols.lineage(holder))
    return any(
        not (symbols.is_a(owner, [each.name]) or symbols.is_a(each, [member.owner]))
        for each in filter(None, others)
    )


def is_same_member(
    view: View, holder: CppType, other_view: View, other: CppType, name: str
) -> bool:
    """A base class may lack the member, and a derived one may hide it."""
    meant = _possible_owners(view.symbols, holder, name)
    return bool(meant) and meant == _possible_owners(other_view.symbols, other, name)


def ignores_const(view: View, holder: CppType, name: str) -> bool:
    """Whether the member gives the same if its object is const."""
    symbols = view.symbols
    owner, declarations = symbols.member(holder, name)
    if calls.is_described(view, owner):
        is_value = symbols.is_a(owner, symbols.library.habits.immutable)
        needs_object = calls.is_steady(view, owner) or calls.has_no_const_getters(view, owner)
        return bool(is_value) and not needs_object

    def ignores(declared: Declaration) -> bool:
        if declared.static or declared.kind is Kind.FUNCTION:
            return declared.static or declared.signature.is_const
        held = symbols.type_of(declared, owner)
        return held is not None and bool(held.pointers or held.reference or held.is_builtin)

    return bool(declarations) and all(map(ignores, declarations))


def _possible_owners(symbols: Symbols, holder: CppType, name: str) -> set[str]:
    """The class that declares it, or else the bases that are out of sight."""
    if owner := symbols.member(holder, name).owner:
        # A `using` in a class between the two may make it private.
        using = (each.name for each in symbols.lineage(holder) if _imports(symbols, each, name))
        return {owner.name, *using}
    return {each.name for each in symbols.lineage(holder) if symbols.definition(each.name) is None}


def _imports(symbols: Symbols, holder: CppType, name: str) -> bool:
    is_own = holder.resolved and holder.name not in symbols.library.bases
    defined = symbols.definition(holder.name) if is_own else None
    return defined is not None and any(
        e.kind is Kind.IMPORT for e in search.members(*defined, name)
    )
