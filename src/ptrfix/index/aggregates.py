"""The values that braces give a member without naming it."""

import math
import re
from collections.abc import Iterator

from tree_sitter import Node

from ptrfix.cpp import calls, repair, scopes, syntax
from ptrfix.cpp.bodies import Body, declaration_around
from ptrfix.cpp.declarations import Kind, declared_by
from ptrfix.cpp.files import SourceFile
from ptrfix.cpp.inference import called_class, callee, class_of, resolve_at, type_of
from ptrfix.cpp.lexing import line_start
from ptrfix.cpp.methods import method_at
from ptrfix.cpp.outline import Block
from ptrfix.cpp.symbols import class_type, path_of
from ptrfix.cpp.types import CppType, agreed, parse_type
from ptrfix.cpp.views import View
from ptrfix.index.carriers import Carriers, carriers_of, has_constructor
from ptrfix.index.parentheses import is_made_with_parentheses
from ptrfix.index.project import Index, Mention, Place, bodies_matching
from ptrfix.index.templates import parts_of, templates_given
from ptrfix.memo import remembered

# A list ends in a value or a list, or holds a lambda. A block ends in `;`.
_BRACED_VALUE = re.compile(rb"[^\s;{}]\s*\}|(?:[=(,[]|\breturn)\s*\{|[\w>]\s*\{\s*\}|[,{]\s*\[")
_SKIPS = re.compile(r"\.\.\.|[{,]\s*\.\w")  # a pack, or a designator
_EQUALS_BRACE = re.compile(rb"=\s*\{")
_INNERMOST_BRACKETS = re.compile(rb"\([^()]*\)|\[[^][]*\]")
_ASSIGNED = re.compile(rb"(?:^|[;{@]|:\s|\belse\b)\s*[\w*@][^\s;]*\s*$")


def initialisers_of(project: Index, owner: str, home: str, member: str) -> list[Mention] | None:
    """None if some braces may set the member in a way that is not understood."""
    file = next((each for each in project.files if each.path == home), None)
    blocks = file.outline.blocks.get(path_of(owner)) if file else None
    if file is None or not blocks or blocks[0].keyword == "union":
        return None
    block = blocks[0]
    if re.search(rb"\bunion\b", file.outline.code[block.start : file.outline.ends[block]]):
        return None
    if has_constructor(file, block):
        return []
    carriers = carriers_of(project, file, block, True)
    lists = _lists_for(project, carriers, owner) if carriers else None
    names = _members_in_order(file, block)
    if not carriers or lists is None or _may_be_set_by_template(project, carriers, names, member):
        return None
    found = []
    for body, listed in lists:
        items = listed.named_children
        if any(each.type == "initializer_pair" for each in items):
            if not all(each.type == "initializer_pair" for each in items):
                return None
            items = [
                each.children[-1] for each in items if syntax.text(each.children[0]) == f".{member}"
            ]
        elif block.bases or not _is_one_item_each(body, items, owner, names, member):
            return None
        else:
            items = items[names.index(member) :][:1]
        found += [Mention(body, each) for each in items]
    return found


def _is_one_item_each(
    body: Body, items: list[Node], owner: str, members: list[str], member: str
) -> bool:
    """Up to the member. A pack gives several, and an aggregate without braces takes several."""
    view = body.view
    if member not in members or len(items) > len(members):
        return False
    for name, item in zip(members[: members.index(member) + 1], items, strict=False):
        if not name or item.type == "parameter_pack_expansion":
            return False
        found = view.symbols.member(class_type(path_of(owner)), name)
        held = agreed(view.symbols.type_of(each, found.owner) for each in found.declarations)
        is_bare = name != member and item.type != "initializer_list"
        is_whole = held and view.symbols.is_a(type_of(view, item), [held.name])
        if is_bare and held and _is_aggregate(view, held) and not is_whole:
            return False
    return True


def _is_aggregate(view: View, held: CppType) -> bool:
    defined = view.symbols.definition(held.name) if calls.is_project_class(view, held) else None
    return held.name.endswith("::array") or (defined is not None and not has_constructor(*defined))


@remembered
def _lists_for(project: Index, reaching: Carriers, owner: str) -> list[Mention] | None:
    """The braced lists that make an object of the class."""
    carriers, places = reaching.names, reaching.places
    assigned = _assigned_indirectly(project)
    if any(made != owner and made.rpartition("::")[2] in carriers for _, made in assigned):
        return None
    found = [each for each, made in assigned if made == owner]
    for place in places:
        if is_made_with_parentheses(project, place, owner, carriers):
            return None
        if (bodies := bodies_matching(project, place, _BRACED_VALUE)) is None:
            return None
        for body in bodies:
            for listed in _outermost_lists(body):
                made = _made_by(body, listed, owner, carriers)
                if made is None:
                    return None
                found += [Mention(body.around(each), each) for each in made]
    return found


def _may_be_set_by_template(
    project: Index, carriers: Carriers, members: list[str], member: str
) -> bool:
    """A list that is too short for the members before this one cannot set it."""
    position = list(filter(None, members)).index(member) if member in members else 0
    templates = templates_given(project, carriers)
    return any(_longest_open_list(project, each) > position for each in templates)


@remembered
def _longest_open_list(project: Index, template: Place) -> float:
    """Among the braces whose type may be any that the template is given."""
    longest = 0.0
    for place in parts_of(template):
        if (bodies := bodies_matching(project, place, _BRACED_VALUE)) is None:
            return math.inf
        for body, listed in ((one, each) for one in bodies for each in _outermost_lists(one)):
            if _made_by(body, listed, "", []) is None:
                text = syntax.text(listed)
                longest = max(longest, math.inf if _SKIPS.search(text) else text.count(",") + 1)
    return longest


def _is_assignment(source: bytes, equals: int) -> bool:
    """A test of the text, which spares parsing the declarations of arrays and objects."""
    before, count = source[line_start(source, equals) : equals], 1
    while count:
        before, count = _INNERMOST_BRACKETS.subn(b"@", before)
    return _ASSIGNED.search(before) is not None


@remembered
def _assigned_indirectly(project: Index) -> list[tuple[Mention, str]]:
    """Each list in `*f() = {...}` and the like, whose function need not name the class."""
    found = []
    for file in project.files:
        starts = (each.start() for each in _EQUALS_BRACE.finditer(file.source))
        hits = (at for at in starts if _is_assignment(file.source, at))
        for span in dict.fromkeys(declaration_around(file, at) for at in hits):
            for body in project.bodies(Place(file, span), _BRACED_VALUE.search) or ():
                for listed in _outermost_lists(body):
                    made, _ = _target(body, listed)
                    if made and not made.pointers and syntax.is_field(listed, "right"):
                        found.append((Mention(body.around(listed), listed), made.name))
    return found


def _outermost_lists(body: Body) -> Iterator[Node]:
    view = body.view
    for match in re.finditer(rb"\{", view.code):
        listed = view.node_at(*match.span()).parent
        if listed is None or listed.type != "initializer_list" or listed.parent is None:
            continue
        is_nested = listed.parent.type in ("initializer_list", "initializer_pair")
        if not is_nested and syntax.compact(listed) not in ("{}", "{0}"):
            yield listed


def _made_by(body: Body, listed: Node, owner: str, carriers: list[str]) -> list[Node] | None:
    """The lists, among this one and those inside it, that make such an object."""
    view = body.view
    made, depth = _target(body, listed)
    if made is None:
        statement = syntax.statement_of(listed)
        is_unrelated = statement.type != "return_statement" and _is_passed_elsewhere(
            body, listed, carriers
        )
        return [] if is_unrelated else None
    if made.name == owner and not made.pointers:
        lists = [listed]
    elif made.pointers:
        return [] if _holds_pointers(body, listed, made, owner, carriers) else None
    elif made.arguments and all(each and each.name == owner for each in made.arguments[:1]):
        lists, depth = [listed], depth + 1
    else:
        return None if _may_hold(body, made, owner, carriers) else []
    for _ in range(depth):
        inner = [item for each in lists for item in each.named_children]
        lists = [each for each in inner if each.type == "initializer_list"]
        bare = (type_of(view, each) for each in inner if each.type != "initializer_list")
        if not all(view.symbols.is_a(each, [owner]) for each in bare):
            return None
    is_copy = len(items := listed.named_children) == 1 and view.symbols.is_a(
        type_of(view, items[0]), [owner]
    )
    return [] if is_copy else lists


def _holds_pointers(
    body: Body, listed: Node, made: CppType, owner: str, carriers: list[str]
) -> bool:
    """An array's type reads as a pointer, so its items show whether they are objects."""
    if not _may_hold(body, made._replace(pointers=0), owner, carriers):
        return True
    return all(
        _holds_pointers(body, each, made, owner, carriers)
        if each.type == "initializer_list"
        else each.type == "null" or ((held := type_of(body.view, each)) and held.name == made.name)
        for each in listed.named_children
    )


def _may_hold(body: Body, made: CppType | None, owner: str, carriers: list[str]) -> bool:
    if made is None:
        return True
    if made.pointers or made.is_builtin:
        return False
    is_carrier = made.name.rpartition("::")[2] in carriers or body.view.symbols.is_a(made, [owner])
    is_local = not made.resolved and re.search(
        rb"\b(?:struct|class|union)\s+%s\b" % made.name.encode(), body.view.code
    )
    return bool(is_carrier or is_local) or any(
        _may_hold(body, each, owner, carriers) for each in made.arguments
    )


def _target(body: Body, listed: Node) -> tuple[CppType | None, int]:
    """The type that the list makes, and how many array dimensions lie around that."""
    view, parent = body.view, listed.parent or listed
    if parent.type == "init_declarator":
        depth = syntax.text(parent.children[0]).count("[")
        name = syntax.declared_name(parent)
        declared = (each for each in declared_by(parent.parent or parent) if each.node == name)
        written = next((each.type for each in declared), None)
        written = written and written._replace(pointers=written.pointers - depth)
        return resolve_at(view, written, parent), depth
    if parent.type == "compound_literal_expression" or parent.type == "new_expression":
        return calls.constructed_type(view, parent), 0
    if parent.type == "field_initializer":
        found = view.symbols.lookup(syntax.text(parent.children[0]), method_at(view, parent).scope)
        return agreed(view.symbols.type_of(each, found.owner) for each in found.declarations), 0
    if parent.type == "assignment_expression":
        return type_of(view, parent.children[0]), 0
    if parent.type == "return_statement":
        function = syntax.function_of(parent)
        result = function.child_by_field_name("type") if function else None
        return resolve_at(view, parse_type(syntax.text(result)), parent) if result else None, 0
    call = syntax.call_taking(listed)
    receiver = syntax.receiver(call) if call and call.type == "call_expression" else None
    held = class_of(view, receiver) if receiver else None
    if call and held and calls.is_container(view, held) and len(held.arguments) < 3:
        is_element = syntax.callee_name(call).startswith("push")
        return held.arguments[0] if is_element else held._replace(
            arguments=held.arguments[::-1], name="?"
        ), 0
    return None, 0


def _is_passed_elsewhere(body: Body, listed: Node, carriers: list[str]) -> bool:
    """Whether the list goes to a function that takes no such object."""
    call = syntax.call_taking(listed)
    if call is None or call.type != "call_expression":
        return False
    name = syntax.callee_name(call)
    if name in carriers or scopes.find_local(body.view, name, call):
        return False
    view = body.view
    owner, declarations = callee(view, call)
    holder = called_class(view, call) or owner
    lineage = view.symbols.lineage(holder) if holder and not calls.is_steady(view, holder) else ()
    if any(_may_hold(body, each, "", carriers) for one in lineage for each in one.arguments):
        return False
    defined = view.symbols.definition(owner.name) if owner else None
    is_plain = all(each.kind is not Kind.VARIABLE and not each.generics for each in declarations)
    return calls.is_library_call(view, call) or (
        bool(declarations) and is_plain and not (defined and defined[1].generics)
    )


@remembered
def _members_in_order(file: SourceFile, block: Block) -> list[str]:
    """With "" for a member that may take several values of a list."""
    code = file.outline.code[block.start : file.outline.ends[block]]
    if any(block.start <= each.start < block.start + len(code) for each in file.directives):
        return []
    parent = (
        repair.parse_repaired(b"struct _ {" + code + b"};").children[0].child_by_field_name("body")
    )
    if parent is None or parent.has_error:
        return []
    names: list[str] = []
    for node in parent.named_children:
        declared = [each for each in declared_by(node) if each.kind is Kind.VARIABLE]
        names += ("" if "[" in syntax.text(node) else e.name for e in declared if not e.static)
        is_anonymous = re.fullmatch(r"(?:struct|union)\s*\{.*\}\s*;", syntax.text(node), re.DOTALL)
        names += [""] * bool(is_anonymous)
    return names
