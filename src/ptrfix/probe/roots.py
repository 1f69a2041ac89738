"""What a function names, that is surely initialised at a site and has no effects."""

import re

from tree_sitter import Node

from ptrfix.cpp.control.changes import life_of, step_of
from ptrfix.cpp.control.graph import ENTRY, Marks
from ptrfix.cpp.names import flow, scopes
from ptrfix.cpp.names.inference import NAMED_CASTS, callee, class_of, type_of, type_of_local
from ptrfix.cpp.names.methods import method_at
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.parsing.declarations import Declaration, Kind
from ptrfix.cpp.text.lexing import has_word
from ptrfix.cpp.text.types import CppType
from ptrfix.cpp.uses import calls
from ptrfix.cpp.uses.accesses import Use
from ptrfix.cpp.uses.cells import cell_of, local_cell
from ptrfix.cpp.uses.effects import is_pure
from ptrfix.llvm.holders import in_member_initializer
from ptrfix.plan.placing import one_line
from ptrfix.probe.scene import Scene, Thing

_WORD = re.compile(r"\b[A-Za-z_]\w*")
_LOOSE = re.compile(r"(?<=[.>(\[]) | (?=->|[.,()\[\]])")  # as a macro's expansion leaves it
_PATHS = frozenset(
    {"identifier", "qualified_identifier", "field_expression", "subscript_expression"}
    | {"call_expression"}
)
_PLAIN_SOURCES = _PATHS | {"null"}


def roots_of(scene: Scene) -> list[Thing]:
    """The site's own operands come first, and then the nearest."""
    body = scene.body
    if body.function is None or scene.site not in body.graph.before:
        return []
    occurrences: dict[str, list[Node]] = {}
    for node in (*scene.operands, *scene.earlier):
        if node.type in _PATHS and node in body.graph.after and not _is_only_a_name(node):
            occurrences.setdefault(scene.view.spelled(node), []).append(node)
    before = scene.view.code[body.function.start_byte : scene.site.end_byte].decode("latin-1")
    found = []
    for key in dict.fromkeys([*occurrences, *reversed(_WORD.findall(before))]):
        if key.isidentifier() and (local := scopes.find_local(scene.view, key, scene.site)):
            found.append(_variable(scene, local))
        elif key in occurrences:
            found.append(_repeated(scene, occurrences[key]))
    return list(filter(None, [*found, _this(scene)]))


def _is_only_a_name(node: Node) -> bool:
    """Whether it is called, declared or qualified, or only its address is taken."""
    parent = syntax.with_parentheses(node).parent or node
    return syntax.takes_address(parent) or any(
        syntax.is_field(node, each) for each in ("function", "declarator", "name")
    )


def _variable(scene: Scene, local: Declaration) -> Thing | None:
    view, name = scene.view, local.node
    declared = type_of_local(view, local)
    if name is None or local.kind is not Kind.VARIABLE or not _is_visible(scene, local):
        return None
    form = name.parent.type if name.parent else ""
    if form == "array_declarator" or (form == "function_declarator" and calls.is_c(view)):
        return None
    life = life_of(scene.body, name)
    values = {step: each.value for step, each in life.writes.items() if each.use is Use.ASSIGN}
    if local.value is not None or local.static or scopes.is_parameter(local):
        values[life.declaration or ENTRY] = local.value
    is_scalar = declared is not None and (declared.pointers or declared.is_builtin)
    is_set = scene.holds_since([*values, *(life.reads if is_scalar else ())])
    changes = [] if _names_an_object(scene, declared) else [local_cell(local, declared)]
    if not is_set or scene.is_disturbed([*map(scene.changes, changes)]):
        return None
    thing = scene.thing(local.name, declared, is_alive=True)._replace(
        locals=frozenset([local.name])
    )
    # The library's small objects point into the IR. Its builders and contexts outlive a call.
    is_borrowed = calls.is_described(view, thing.held) or (declared and declared.reference)
    if thing.is_indirect or (is_borrowed and not calls.is_steady(view, thing.held)):
        return thing._replace(is_alive=_is_alive(scene, thing, name, values))
    return thing


def _names_an_object(scene: Scene, declared: CppType | None) -> bool:
    """Such a reference cannot change. The object's members can, and are asked one by one."""
    if declared is None or not declared.reference or declared.pointers:
        return False
    view = scene.view
    has_members = declared.const or calls.is_project_class(view, declared)
    return calls.is_steady(view, declared) or (
        has_members and not calls.is_container(view, declared)
    )


def _is_visible(scene: Scene, local: Declaration) -> bool:
    """A lambda must not capture anything new, since it may outlive that."""
    crossed = scopes.lambdas_between(scene.view, local.node, scene.site)
    return (
        local.node is not None
        and scene.is_compiled_at(scene.body.offset_of(local.node))
        and not scene.is_declaring(local.name)
        and all(each.type == "lambda_expression" for each in crossed)
        and all(has_word(each.text or b"", local.name) for each in crossed)
        and scopes.is_captured(scene.view, local.node, local.name, scene.site)
    )


def _is_alive(scene: Scene, thing: Thing, name: Node, values: dict[int, Node | None]) -> bool:
    """Whether nothing may have ended the object since it was last assigned or used."""
    view = scene.view
    uses = [each for each in flow.uses(view, name) if each.parent]
    is_own = calls.is_project_class(view, thing.held) and thing.is_indirect
    made = (each for each in values.values() if each is not None)
    if is_own and any(_allocates(scene, each) for each in made):
        return False
    proofs = [each for each in uses if _shows_life(scene, each, is_own=is_own)]
    spoilers = [scene.endings(thing.held)]
    if scene.is_disturbed(spoilers):
        return False
    if not set(proofs).isdisjoint(scene.operands):
        return True
    signs = [step_of(scene.body, each) or ENTRY for each in proofs]
    # A pointer that steps through an array may stand at its end.
    if not (is_own and any(map(_is_arithmetic, uses))):
        signs += (step for step, each in values.items() if _is_plain_source(each, is_own=is_own))
    reseated = life_of(scene.body, name).steps if thing.is_indirect else []
    return scene.holds_since(signs, [*spoilers, Marks(reseated)])


def _shows_life(scene: Scene, use: Node, *, is_own: bool) -> bool:
    call = syntax.call_taking(use)
    if call is not None and call.type == "call_expression":
        is_stored = syntax.callee_name(call) in scene.view.symbols.library.habits.stores
        is_container = is_stored or calls.is_container(
            scene.view, type_of(scene.view, syntax.receiver(call) or call)
        )
        return not (is_own or is_container or _is_cast(call)) and calls.is_library_call(
            scene.view, call
        )
    return use.parent is not None and use.parent.type == "field_expression"


def _is_arithmetic(use: Node) -> bool:
    parent = syntax.with_parentheses(use).parent or use
    operator = syntax.operator(parent)
    if operator in ("==", "!="):
        return all(each.type != "null" and each.text != b"0" for each in parent.named_children)
    return operator in ("++", "--", "+=", "-=", "+", "-", "<", ">", "<=", ">=")


def _is_plain_source(value: Node | None, *, is_own: bool) -> bool:
    """A cast may come before the test that makes it right."""
    if value is None:
        return True
    source = syntax.unwrap(value)
    return not _is_cast(source) and (source.type in _PLAIN_SOURCES or not is_own)


def _allocates(scene: Scene, value: Node) -> bool:
    allocators = scene.view.symbols.library.habits.allocators
    return any(allocators.match(syntax.callee_name(each)) for each in syntax.descendants(value))


def _repeated(scene: Scene, occurrences: list[Node]) -> Thing | None:
    """An expression that the program has evaluated itself, with nothing in it changed since."""
    view, body, node = scene.view, scene.body, occurrences[0]
    declared = type_of(view, node)
    if declared is None or declared.is_builtin or not is_pure(view, node):
        return None
    parts = list(syntax.descendants(node))
    names = [each for each in parts if each.type == "identifier"]
    if not all(_means_the_same(scene, each) for each in names) or any(
        each.type in syntax.STRINGS or _is_outdated(scene, each) for each in parts
    ):
        return None
    span = body.written(node)
    text = (
        one_line(body.unit.file, span)
        if span
        else _LOOSE.sub("", " ".join(syntax.text(node).split()))
    )
    thing = scene.thing(text, declared, is_alive=True)
    read = (each for each in parts if not _is_only_a_name(each))
    changing = (each for each in read if not _names_an_object(scene, type_of(view, each)))
    cells = filter(None, (cell_of(view, each) for each in changing))
    spoilers = [*map(scene.changes, set(cells))]
    touched = {class_of(view, each) for part in parts for each in _looked_into(part)}
    spoilers += (scene.endings(each) for each in touched if not (each and each.is_builtin))
    if not _lasts(scene, occurrences, spoilers):
        return None
    taken_as_is = [each for each in occurrences if _is_taken_as_is(each)]
    return thing._replace(
        key=view.spelled(node),
        hops=node.type == "call_expression",
        is_alive=_lasts(scene, taken_as_is, [*spoilers, scene.endings(thing.held)]),
        locals=frozenset(
            name for each in names if scopes.find_local(view, name := syntax.text(each), each)
        ),
    )


def _lasts(scene: Scene, occurrences: list[Node], spoilers: list[Marks]) -> bool:
    is_operand = not set(occurrences).isdisjoint(scene.operands)
    signs = [_step_after(scene, each) for each in occurrences]
    return not scene.is_disturbed(spoilers) and (is_operand or scene.holds_since(signs, spoilers))


def _is_taken_as_is(node: Node) -> bool:
    """A pointer that is only compared may be stale, and one that is cast may hold a number."""
    user = syntax.call_taking(node) or syntax.with_parentheses(node).parent or node
    is_compared = user.type in ("binary_expression", "unary_expression", "condition_clause")
    return not is_compared and not _is_cast(user)


def _is_cast(node: Node) -> bool:
    return node.type == "cast_expression" or syntax.callee_name(node) in NAMED_CASTS


def _looked_into(node: Node) -> list[Node]:
    """The operands whose objects the node may read."""
    if node.type in ("field_expression", "subscript_expression", "pointer_expression"):
        return node.named_children[:1]
    return syntax.arguments(node)


def _step_after(scene: Scene, node: Node) -> int:
    """The target of an assignment has its value once that is done."""
    done = node.parent if flow.assigned_value(node) and node.parent else node
    return scene.body.graph.after[done]


def _means_the_same(scene: Scene, name: Node) -> bool:
    view, text = scene.view, syntax.text(name)
    is_same = scopes.find_local(view, text, name) == scopes.find_local(view, text, scene.site)
    return is_same and not scene.is_declaring(text)


def _is_outdated(scene: Scene, node: Node) -> bool:
    """Whether it asks a pointer for its pointee, as only the old build can."""
    if node.type != "call_expression":
        return False
    name, owner = syntax.callee_name(node), callee(scene.view, node).owner
    names = {name, f"{owner.name}::{name}" if owner else name}
    return not names.isdisjoint(scene.view.symbols.library.habits.outdated)


def _this(scene: Scene) -> Thing | None:
    view, site = scene.view, scene.site
    method = method_at(view, site)
    if method.this is None or not method.this.resolved or in_member_initializer(site):
        return None
    for function in scopes.lambdas_between(view, None, site)[:1]:
        words = set(_WORD.findall(syntax.text(function)))
        outer = (each for each in words if not scopes.find_local(view, each, site))
        found = (view.symbols.member(method.this, each).declarations for each in outer)
        is_used = "this" in words or any(not each.static for named in found for each in named)
        if not is_used or not scopes.is_captured(view, None, "this", site):
            return None
    return Thing("this", "this", method.this, is_indirect=True, is_alive=True)
