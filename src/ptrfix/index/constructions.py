"""Where a constructor is called, as far as the uses of its class's name show that."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from tree_sitter import Node

from ptrfix.cpp.names import scopes
from ptrfix.cpp.names.inference import resolve_at, type_of
from ptrfix.cpp.names.symbols import path_of
from ptrfix.cpp.names.views import View
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.parsing.classes import constructors
from ptrfix.cpp.parsing.declarations import specifiers
from ptrfix.cpp.text.files import SourceFile
from ptrfix.cpp.text.outline import Block
from ptrfix.cpp.text.types import CppType
from ptrfix.cpp.uses import calls
from ptrfix.index.carriers import carriers_of
from ptrfix.index.functions import Function, signature_of, whole_name
from ptrfix.index.objects import holds
from ptrfix.index.project import Index, Mention, at_most, bodies_matching, mentions_in, places_using
from ptrfix.index.templates import templates_given
from ptrfix.memo import remembered

_MAX_PLACES = 20  # a class that is made more often holds any value, and its trail is no clue
_MAX_CARRYING_PLACES = 60  # each is parsed for its assignments
_ONLY_DECLARES = re.compile(rb"\s*(?:final\s*)?[;:{]")
# After the name: a pointer, or a member of the class.
_MAKES_NONE = re.compile(rb"\s*(?:(?:const\s*)?\*|::\s*+(?:~|\w++\s*+[^\s;,]))")
# Before the name: a template that only holds or tests a pointer, or a destructor.
_HOLDS_POINTER = re.compile(
    rb"(?:\b(?:(?:unique|shared|weak)_ptr|isa|(?:dyn_)?cast\w*)\s*<\s*(?:const\s+)?"
    rb"(?:\w+\s*::\s*)*|~\s*)$"
)
_ASSIGNS_OR_DEDUCES = re.compile(rb"(?<![=!<>])=(?!=)|\bdecltype\b")
_LISTS = ("argument_list", "initializer_list", "parameter_list")


class Passed(NamedTuple):
    """What one parameter of a constructor may be given, null aside."""

    arguments: Sequence[Mention]
    # Not so wherever the class is held by value, since braces, a conversion or a container can
    # then make an object without naming the class.
    are_all: bool


@remembered
def passed_to(project: Index, constructor: Function, index: int) -> Passed:
    owner = signature_of(constructor).owner or ""
    name, taken = path_of(owner)[-1], len(constructor.parameters)
    defined = constructor.body.view.symbols.definition(owner)
    places = at_most(
        places_using(project, name, lambda file, *at: _may_make(file.masked, *at)), _MAX_PLACES
    )
    mentions = None if places is None else mentions_in(project, places, name)
    if defined is None or mentions is None:
        return Passed((), are_all=False)
    own = [e.signature for e in constructors(*defined) if len(e.signature.parameters) == taken]
    uses = [(body, _lists_at(body.view, node, owner)) for body, node in mentions]
    given = [(body, syntax.constructor_arguments(e)) for body, lists in uses for e in lists or ()]
    arguments = [
        Mention(body, items[index])
        for body, items in given
        if index < len(items) and any(each.accepts(len(items)) for each in own)
    ]
    are_all = (
        all(lists is not None for _, lists in uses)
        and all(_is_plain(items) for _, items in given)
        and all(each.defaults[index] in ("", "nullptr", "NULL") for each in own)
        and not (defined[1].generics or project.exposure(owner, defined[0].path))
        and not _may_be_made_unnamed(project, *defined)
    )
    return Passed(arguments, are_all and bool(arguments))


def _is_plain(arguments: Sequence[Node]) -> bool:
    """A pack hides the positions, and sole braces may make an object that is then copied."""
    kinds = [each.type for each in arguments]
    has_pack = any(each.startswith(("parameter_pack", "variadic")) for each in kinds)
    return not has_pack and kinds != ["initializer_list"]


@remembered
def _may_be_made_unnamed(project: Index, file: SourceFile, block: Block) -> bool:
    """By the conversion in an assignment, or where the class is deduced."""
    is_rare = at_most(places_using(project, block.path[-1]), _MAX_CARRYING_PLACES)
    carriers = carriers_of(project, file, block, False) if is_rare else None
    if carriers is None or len(carriers.places) > _MAX_CARRYING_PLACES:
        return True
    if any(templates_given(project, carriers)):
        return True
    for place in carriers.places:
        if (bodies := bodies_matching(project, place, _ASSIGNS_OR_DEDUCES)) is None:
            return True
        for view in (each.view for each in bodies):
            for match in _ASSIGNS_OR_DEDUCES.finditer(view.code):
                node = view.node_at(*match.span()).parent or view.root
                is_assignment = node.type == "assignment_expression"
                target = type_of(view, node.children[0]) if is_assignment else None
                if match[0] != b"=" or holds(view, _by_value(target), [block.path[-1]]):
                    return True
    return False


def _by_value(held: CppType | None) -> CppType | None:
    """Without what its smart pointers lead to, which no assignment to them constructs."""
    if held is None or calls.is_smart_pointer(held):
        return None
    return held._replace(arguments=tuple(map(_by_value, held.arguments)))


def _may_make(code: bytes, start: int, end: int) -> bool:
    is_held = _HOLDS_POINTER.search(code[max(0, start - 80) : start])
    return not (is_held or _MAKES_NONE.match(code, end))


def _lists_at(view: View, name: Node, owner: str) -> list[Node] | None:
    """None if this use of the name may let an object be made elsewhere."""
    if not _may_make(view.code, name.start_byte, name.end_byte):
        return []
    whole = whole_name(name)
    user = whole.parent or whole
    if view.root.has_error and user.has_error:
        return None
    if user.type in (*syntax.CLASSES, "friend_declaration"):
        # As in `typedef struct S {...} alias;` and `struct S {...} object(a);`
        declares_more = (user.parent or user).child_by_field_name("declarator")
        return [] if _ONLY_DECLARES.match(view.code, name.end_byte) and not declares_more else None
    if user.type == "base_class_clause":
        return [] if _has_constructor(view, user.parent or user) else None
    if user.type == "function_declarator" or syntax.is_field(whole, "scope"):
        return None if syntax.statement_of(whole).type == "using_declaration" else []
    meant = resolve_at(view, CppType(syntax.compact(whole)), whole)
    if meant is not None and meant.resolved and meant.name != owner:
        return []
    if user.type == "type_descriptor" and user.parent and user.parent.parent:
        call = whole_name(user.parent.parent).parent or user
        makers = view.symbols.library.lists["constructs"]
        is_maker = call.type == "call_expression" and syntax.callee_name(call) in makers
        return _given(view, call.children[-1], owner) if is_maker else None
    if user.type in ("call_expression", "new_expression", "compound_literal_expression"):
        return (
            None
            if user.child_by_field_name("declarator")
            else _given(view, user.children[-1], owner)
        )
    if user.type == "field_initializer":
        return _given(view, user.children[-1], owner)
    made = [_declared(view, user, e, owner) for e in user.children_by_field_name("declarator")]
    if not made or None in made:
        return None
    return [listed for each in made for listed in each or ()]


def _has_constructor(view: View, derived: Node) -> bool:
    """Then it takes no braces for its base, and names the base's constructor to call it."""
    name = derived.child_by_field_name("name")
    own = resolve_at(view, CppType(syntax.compact(name)), derived) if name else None
    defined = view.symbols.definition(own.name) if own else None
    return bool(defined and constructors(*defined))


def _declared(view: View, declaration: Node, declarator: Node, owner: str) -> list[Node] | None:
    """A reference that may be written is never bound to a new object."""
    name = syntax.declared_name(declarator)
    written = re.split(r"[(={]", syntax.text(declarator))[0]
    if "&" in written:
        return None if b"const" in specifiers(declaration) or "&&" in written else []
    local = scopes.local_named(view, name) if declaration.type == "declaration" else None
    if local is None or "[" in written:
        return None
    return [] if local.value is None else _given(view, local.value, owner)


def _given(view: View, listed: Node, owner: str) -> list[Node] | None:
    """A copy runs no constructor that is written out."""
    items = syntax.constructor_arguments(listed) if listed.type in _LISTS else [listed]
    if len(items) == 1 and view.symbols.is_a(held := type_of(view, items[0]), [owner]):
        return [listed] if held and held.pointers else []
    if listed.type in ("type_identifier", "qualified_identifier"):
        return []  # `new T`
    return [listed] if listed.type in _LISTS else None
