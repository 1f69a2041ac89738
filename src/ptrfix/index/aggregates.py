"""The values that braces give a member without naming it."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from ptrfix.cpp import calls, repair, scopes, syntax
from ptrfix.cpp.bodies import Body, declaration_around
from ptrfix.cpp.declarations import Kind, declared_by
from ptrfix.cpp.files import SourceFile
from ptrfix.cpp.inference import callee, class_of, resolve_at, type_of
from ptrfix.cpp.lexing import line_start, word_offsets
from ptrfix.cpp.methods import method_at
from ptrfix.cpp.outline import Block
from ptrfix.cpp.symbols import path_of
from ptrfix.cpp.types import CppType, agreed, parse_type
from ptrfix.index.parentheses import is_made_with_parentheses
from ptrfix.index.project import Index, Mention, Place, places_using
from ptrfix.memo import remembered

_BRACED_VALUE = re.compile(rb"(?:[=(,]|\breturn)\s*\{|[\w>\]]\s*\{[^;{}]*\}\s*[;,){]|\)\s*\{[^;]*,")
_EQUALS_BRACE = re.compile(rb"=\s*\{")
_INNERMOST_BRACKETS = re.compile(rb"\([^()]*\)|\[[^][]*\]")
_ASSIGNED = re.compile(rb"(?:^|[;{@]|:\s|\belse\b)\s*[\w*@][^\s;]*\s*$")
_DERIVED = re.compile(rb"\b(?:class|struct)\b[^;()]*?(\w+)\s*(?:final\s*)?:(?!:)")
_HOLDS_BY_VALUE = re.compile(rb"(?!\s*(?:\*|::|\(|const\s*\*))")
# An operator has no name to search for, and a keyword beside it would be found in every file.
_KEYWORD = rb"(?:operator|const|noexcept|override|default|delete)\b"
_DECLARED_WORD = re.compile(rb"\b(?!%s)(\w+)\s*[;=,(\[{]" % _KEYWORD)
_TYPEDEF_NAME = re.compile(rb"\}\s*(\w+)")


def initialisers_of(project: Index, owner: str, home: str, member: str) -> list[Mention] | None:
    """None if some braces may set the member in a way that is not understood."""
    file = next((each for each in project.files if each.path == home), None)
    blocks = file.outline.blocks.get(path_of(owner)) if file else None
    if file is None or not blocks or blocks[0].keyword == "union":
        return None
    block = blocks[0]
    if re.search(rb"\bunion\b", file.outline.code[block.start : file.outline.ends[block]]):
        return None
    lists = _lists_for(project, file, block, owner)
    if lists is None:
        return None
    names = _members_in_order(file, block) if lists else []
    found = []
    for body, listed in lists:
        items = listed.named_children
        if any(each.type == "initializer_pair" for each in items):
            if not all(each.type == "initializer_pair" for each in items):
                return None
            items = [
                each.children[-1] for each in items if syntax.text(each.children[0]) == f".{member}"
            ]
        elif block.bases or member not in names or "" in names[: names.index(member)]:
            return None
        else:
            items = items[names.index(member) :][:1]
        found += [Mention(body, each) for each in items]
    return found


@remembered
def _lists_for(project: Index, file: SourceFile, block: Block, owner: str) -> list[Mention] | None:
    """The braced lists that make an object of the class."""
    if _has_constructor(file, block):
        return []
    carriers = carriers_of(project, file, block)
    places = {place: None for word in carriers for place in places_using(project, word)}
    assigned = _assigned_indirectly(project)
    if any(made != owner and made.rpartition("::")[2] in carriers for _, made in assigned):
        return None
    found = [each for each, made in assigned if made == owner]
    for place in places:
        if is_made_with_parentheses(project, place, owner, carriers):
            return None
        if not _BRACED_VALUE.search(place.file.masked, *place.span):
            continue
        if (bodies := project.bodies(place, _BRACED_VALUE.search)) is None:
            return None
        for body in bodies:
            for listed in _outermost_lists(body):
                made = _made_by(body, listed, owner, carriers)
                if made is None:
                    return None
                found += [Mention(body.around(each), each) for each in made]
    return found


def _has_constructor(file: SourceFile, block: Block) -> bool:
    """One that is defaulted or deleted leaves the class an aggregate."""
    name = re.escape(block.path[-1].encode())
    constructor = rb"(?<![~\w])%s\s*\((?![^()]*\)\s*(?:noexcept\s*)?=)" % name
    return re.search(constructor, file.outline.surface(block)) is not None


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


@remembered
def carriers_of(project: Index, file: SourceFile, block: Block) -> list[str]:
    """The class's names, and the members, functions, aliases and classes that hold it by value."""
    alias = _TYPEDEF_NAME.match(file.outline.code, file.outline.ends[block])
    names = [each for each in (block.path[-1], alias and alias[1].decode()) if each]
    names = list(dict.fromkeys(filter(str.isidentifier, names)))
    found = dict.fromkeys(names)
    for name in names:
        for place in places_using(project, name, _is_held_by_value):
            head = _head_of(place)
            uses = (at + len(name) for at in word_offsets(head, name.encode()))
            if any(_HOLDS_BY_VALUE.match(head, end) for end in uses):
                for holder, takes_braces in _holders(place, head):
                    found[holder] = None
                    names += [holder] if takes_braces and holder not in names else []
    return list(found)


def _holders(place: Place, head: bytes) -> Iterator[tuple[str, bool]]:
    """Each name with whether it is a type whose braces reach what it holds."""
    outline = place.file.outline
    block, _ = outline.block_at(place.span.start)
    plain = re.sub(rb"<[^;]*>", b" ", head)
    if _DERIVED.search(plain):
        derived, _ = outline.block_at(place.span.start + len(head) + 1)
        if derived.is_class and not _has_constructor(place.file, derived):
            yield derived.path[-1].partition("<")[0], True
        return
    is_alias = re.search(rb"\b(?:typedef|using)\b", plain) is not None
    if first := _DECLARED_WORD.search(plain + b";"):
        yield first[1].decode(), is_alias
    if block.is_class and b"(" not in head and block.path[-1].isidentifier():
        yield block.path[-1], not (is_alias or _has_constructor(place.file, block))


def _is_held_by_value(code: bytes, _start: int, end: int) -> bool:
    return _HOLDS_BY_VALUE.match(code, end) is not None


def _head_of(place: Place) -> bytes:
    return place.file.outline.code[slice(*place.span)].partition(b"{")[0]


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
    may_elide = depth > 0 or (made is not None and made.name.endswith("::array"))
    if made is None:
        statement = syntax.statement_of(listed)
        is_unrelated = statement.type != "return_statement" and _is_passed_elsewhere(
            body, listed, carriers
        )
        return [] if is_unrelated else None
    if made.name == owner and not made.pointers:
        lists = [listed]
    elif made.pointers or made.is_builtin:
        return []
    elif made.arguments and all(each and each.name == owner for each in made.arguments[:1]):
        lists, depth = [listed], depth + 1
    else:
        return None if _may_hold(body, made, owner, carriers) else []
    for _ in range(depth):
        inner = [item for each in lists for item in each.named_children]
        lists = [each for each in inner if each.type == "initializer_list"]
        bare = (type_of(view, each) for each in inner if each.type != "initializer_list")
        if may_elide and not all(view.symbols.is_a(each, [owner]) for each in bare):
            return None
    is_copy = len(items := listed.named_children) == 1 and view.symbols.is_a(
        type_of(view, items[0]), [owner]
    )
    return [] if is_copy else lists


def _may_hold(body: Body, made: CppType | None, owner: str, carriers: list[str]) -> bool:
    if made is None:
        return True
    if made.pointers or made.is_builtin:
        return False
    is_carrier = made.name.rpartition("::")[2] in carriers or body.view.symbols.is_a(made, [owner])
    return bool(is_carrier) or any(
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
    return calls.is_library_call(body.view, call) or bool(callee(body.view, call).declarations)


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
    return [
        "" if "[" in syntax.text(node) else declared.name
        for node in parent.named_children
        for declared in declared_by(node)
        if declared.kind is Kind.VARIABLE and not declared.static
    ]
