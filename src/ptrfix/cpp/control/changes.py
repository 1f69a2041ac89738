"""Which steps of a function may change a cell."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple, TypeAlias

from tree_sitter import Node

from ptrfix.cpp.control.bodies import Body
from ptrfix.cpp.control.graph import ENTRY, Marks
from ptrfix.cpp.control.running import runs_project_code
from ptrfix.cpp.names import flow, scopes
from ptrfix.cpp.names.inference import behind_arrow, callee, class_of, type_of
from ptrfix.cpp.names.views import View
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.parsing.declarations import Kind
from ptrfix.cpp.text.types import CppType
from ptrfix.cpp.uses import calls
from ptrfix.cpp.uses.accesses import Access, Use, access_of
from ptrfix.cpp.uses.cells import EXISTENCE, KEYS, Cell, Storage, cell_of, may_overlap
from ptrfix.cpp.uses.effects import has_own_effect
from ptrfix.cpp.uses.overwriting import objects_overwritten
from ptrfix.memo import remembered

# Whether the project's code, run by this node, may write the cell.
MayWrite: TypeAlias = Callable[[Body, Node, Cell], bool]
_UNSEQUENCED = frozenset(
    {"call_expression", "new_expression", "subscript_expression", "assignment_expression"}
    | {"binary_expression", "argument_list", "initializer_list"}
)


def may_write_anything(_body: Body, _node: Node, _cell: Cell) -> bool:
    return True


class Life(NamedTuple):
    """What happens to one local."""

    declaration: int | None  # None for a static one, or a parameter of the function itself
    writes: dict[int, Access]  # by step
    reads: list[int]
    escaped: int | None  # the lowest step at which other code may change it
    steps: list[int]  # those of the declaration and the writes

    def has_escaped_by(self, step: int) -> bool:
        return self.escaped is not None and self.escaped <= step


@remembered
def life_of(
    body: Body, name: Node, is_table: bool = False, harmless: frozenset[Node] = frozenset()
) -> Life:
    """The `harmless` uses are known to be reads, though the function alone does not show it."""
    view, graph = body.view, body.graph
    writes: dict[int, Access] = {}
    reads, escapes = [], []
    for use in flow.uses(view, name):
        access = access_of(view, use, is_table)
        step = step_of(body, access.actor)
        if access.use is Use.READ or use in harmless:
            reads.append(step_of(body, use) or ENTRY)
            continue
        if step is None:
            escapes.append(ENTRY)
            continue
        # Two things at one step, as in `f(x, x)`, cannot be told apart.
        writes[step] = Access(Use.CHANGE, access.actor) if step in writes else access
        crossed = scopes.lambdas_between(view, name, use)
        if crossed and scopes.capture_mode(crossed[-1], syntax.text(name)) != "=":
            escapes.append(graph.before.get(crossed[-1], ENTRY))
        elif access.use is Use.ESCAPE:
            escapes.append(graph.before.get(access.actor, ENTRY))
    local = scopes.local_named(view, name)
    is_static = local is not None and local.static
    declaration = None if is_static else _declaring_step(body, name)
    if is_static and (writes or escapes):
        escapes.append(ENTRY)
    changes = [*writes, declaration or ENTRY] if writes else []
    for step, function in graph.lambdas.items():
        # A lambda sees the writes that come after it is made, by a reference or an iterator.
        is_shared = is_table or scopes.capture_mode(function, syntax.text(name)) == "&"
        is_outside = not syntax.holds(function, name)
        if is_shared and is_outside and changes and graph.leads(step - 2, changes):
            writes[step] = Access(Use.CHANGE, function)
    escaped = min(map(graph.earliest_after, escapes), default=None)
    steps = sorted({*writes, *([] if declaration is None else [declaration])})
    return Life(declaration, writes, reads, escaped, steps)


def step_of(body: Body, node: Node) -> int | None:
    """The step at which the node, or else the nearest lowered node around it, is done."""
    after = body.graph.after
    if node in after:
        return after[node]
    return next((after[each] for each in syntax.ancestors(node) if each in after), None)


def _declaring_step(body: Body, name: Node) -> int | None:
    graph = body.graph
    holder = name
    while holder.parent is not None and holder.parent.type.endswith("declarator"):
        holder = holder.parent
    outer = holder.parent or holder
    if "parameter" in outer.type:
        function = syntax.function_of(outer)
        if function == body.function and syntax.statement_of(outer).type != "try_statement":
            return None
        entry = (step for step, each in graph.lambdas.items() if each == function)
        return graph.after.get(name) or next(entry, None)
    is_initialised_later = outer.type != "for_range_loop" and holder.type != "init_declarator"
    if is_initialised_later and (outer.child_by_field_name("value") or outer.type != "declaration"):
        return step_of(
            body, syntax.statement_of(name) if outer.type == "call_expression" else outer
        )
    return step_of(body, holder)


@remembered
def changes_of(body: Body, cell: Cell, may_write: MayWrite) -> Marks:
    graph = body.graph
    own: list[int] = []
    escaped: int | None = ENTRY
    if cell.declared is not None:
        life = life_of(body, cell.declared)
        own, escaped = life.steps, life.escaped
    if (body.unseen and escaped is not None) or body.may_change_unseen(cell.name):
        return Marks(range(1, len(graph.nodes)))
    if escaped is None:
        return Marks(own)
    first, certain = escaped, set(own)

    @cache
    def test(step: int) -> bool:
        return step in certain or (step >= first and may_change(body, step, cell, may_write))

    return Marks(sorted({*own, *graph.acts}) if own else graph.acts, test)


def is_disturbed(body: Body, node: Node, marks: Marks, *, is_taken_whole: bool = True) -> bool:
    """Whether a mark lies within the expression, or in an operand with no fixed order to it."""
    graph = body.graph
    if node not in graph.after:
        return body.function is not None and bool(marks.steps)
    region = _unsequenced_region(body, node)
    for step in marks.within(graph.before[region] + 1, graph.after[region]):
        actor = graph.nodes[step]
        is_later = actor is not None and syntax.span(actor).covers(syntax.span(node))
        if not is_later or (actor == node and is_taken_whole):
            return True
    return False


@remembered
def _unsequenced_region(body: Body, node: Node) -> Node:
    parent = node.parent
    if parent is None or syntax.is_statement(parent) or parent.type in syntax.FUNCTIONS:
        return node
    if parent.type == "init_declarator":
        return node
    outer = _unsequenced_region(body, parent)
    is_sequenced = syntax.operator(parent) in ("&&", "||", "and", "or")
    if outer != parent or (parent.type in _UNSEQUENCED and not is_sequenced):
        return outer if outer in body.graph.after else node
    return node


def may_change(body: Body, step: int, cell: Cell, may_write: MayWrite) -> bool:
    view, node = body.view, body.graph.nodes[step]
    if node is None:
        return False
    written = (each for each in written_cells(body, node) if may_overlap(view, each, cell))
    if any(cell.declared or not _is_lent(body, node, each) for each in written):
        return True
    if cell == EXISTENCE:
        return _changes_state(view, node, cell) or _may_have_erased(body, node, may_write)
    if runs_project_code(body, node):
        return may_write(body, node, cell)
    return cell.storage is Storage.STATE and _changes_state(view, node, cell)


def _may_have_erased(body: Body, node: Node, may_write: MayWrite) -> bool:
    """By one of the function's own lambdas, or by a helper that is given a value."""
    if _erases_in_lambda(body):
        return runs_project_code(body, node)
    given = syntax.arguments(node) if node.type == "call_expression" else ()
    is_handed_on = any(_holds_value(body.view, each) for each in given)
    return is_handed_on and runs_project_code(body, node) and may_write(body, node, EXISTENCE)


@remembered
def _erases_in_lambda(body: Body) -> bool:
    inside = (each for one in body.graph.lambdas.values() for each in syntax.descendants(one))
    calls_made = (each for each in inside if each.type == "call_expression")
    return any(_changes_state(body.view, each, EXISTENCE) for each in calls_made)


def _holds_value(view: View, argument: Node) -> bool:
    """Itself, or as a list or an iterator does."""
    if argument.type == "initializer_list":
        return any(_holds_value(view, each) for each in argument.named_children)
    held = class_of(view, argument)
    classes = (held, *held.arguments) if held else ()
    return any(view.symbols.is_a(each, view.symbols.library.habits.erasable) for each in classes)


def _changes_state(view: View, node: Node, cell: Cell) -> bool:
    library = view.symbols.library
    if cell == KEYS:
        return node.type == "subscript_expression" and has_own_effect(view, node)
    is_making = node.type in ("call_expression", "new_expression") and cell != EXISTENCE
    is_named = is_making and view.symbols.is_a(type_of(view, node), library.lists["found-by-name"])
    if is_named and has_own_effect(view, node):
        return True
    if _may_end_values(view, node):
        return True
    if node.type == "assignment_expression":  # as in `I->getOperandUse(0) = V`
        target = syntax.unwrap(node.children[0])
        is_slot = view.symbols.is_a(type_of(view, target), library.lists["operand-slot"])
        return bool(is_slot) or (target.type == "call_expression" and cell_of(view, target) is None)
    if node.type != "call_expression":
        return node.type == "delete_expression"
    habits, name = library.habits, syntax.callee_name(node)
    return bool(habits.erasers.match(name) or (cell != EXISTENCE and habits.mutators.match(name)))


def _may_end_values(view: View, node: Node) -> bool:
    """By a release of what owns them, such as the smart pointer to a module."""
    lists = view.symbols.library.lists
    operands = node.children[:1] if node.type == "assignment_expression" else []
    if node.type == "call_expression" and syntax.callee_name(node) in lists["releases"]:
        operands = [*filter(None, [syntax.receiver(node)]), *syntax.arguments(node)]
    types = (type_of(view, each) for each in operands)
    objects = (each for each in types if each and not each.pointers)
    owned = (behind_arrow(view, each) or each for each in objects)
    return any(view.symbols.is_a(each, lists["owns-values"]) for each in owned)


def _is_lent(body: Body, call: Node, written: Cell) -> bool:
    """An object that a project function takes by reference is like one behind a pointer."""
    view = body.view
    if call.type != "call_expression" or not calls.is_project_class(view, written.held):
        return False
    declared = callee(view, call).declarations
    is_plain = all(e.kind is Kind.FUNCTION and not (e.described or e.generics) for e in declared)
    is_seen = bool(declared) and is_plain and runs_project_code(body, call)
    return is_seen and not objects_overwritten(view, call)


@remembered
def written_cells(body: Body, node: Node) -> list[Cell]:
    """The cells that the node writes by itself, locals that nothing else can reach aside.

    A container can be reached by a view, which does not count as an escape.
    """
    targets = list(_targets(body, node))
    found = (cell_of(body.view, each) or _any_memory(body, each) for each in targets)
    cells = [
        each
        for each in found
        if each.declared is None
        or calls.is_container(body.view, each.held)
        or life_of(body, each.declared).escaped is not None
    ]
    cells += (_any_memory(body, each) for each in targets if _may_be_pointed_into(body.view, each))
    cells += (Cell(Storage.MEMORY, held=each) for each in objects_overwritten(body.view, node))
    if body.view.symbols.library.habits.fillers.match(syntax.callee_name(node)):
        buffers = (type_of(body.view, each) for each in syntax.arguments(node))
        cells += (
            Cell(Storage.MEMORY, held=e.pointed_at()) for e in buffers if e and e.pointers > 1
        )
    if node.type == "call_expression" and (receiver := syntax.receiver(node)):
        held = class_of(body.view, receiver)
        is_indirect = syntax.operator(node.children[0]) == "->"
        is_holder = held and held.arguments and not calls.is_steady(body.view, held)
        if is_indirect and is_holder and has_own_effect(body.view, node):
            cells.append(Cell(Storage.MEMORY, held=held))
    return cells


def _may_be_pointed_into(view: View, target: Node) -> bool:
    """Whether it is an object that other names may lead into, which its cell does not show."""
    target = syntax.unwrap(target)
    if not calls.may_be_project_class(view, type_of(view, target)):
        return False
    local = scopes.find_local(view, syntax.text(target), target)
    if local is None or local.node is None:
        return target.type in ("subscript_expression", "call_expression")
    return any(_lends_part(view, each) for each in flow.uses(view, local.node))


def _lends_part(view: View, whole: Node) -> bool:
    part = syntax.with_parentheses(whole).parent
    if part is None or part.type not in ("field_expression", "subscript_expression"):
        return False
    held = type_of(view, part)
    if syntax.is_field(part, "function"):
        return syntax.operator(part) == "." and _may_lead_inside(
            view, type_of(view, part.parent or part)
        )
    may_be_array = held is None or (held.pointers > 0 and _may_lead_inside(view, held))
    return access_of(view, part, may_be_array).use is Use.ESCAPE or _lends_part(view, part)


def _may_lead_inside(view: View, held: CppType | None) -> bool:
    """Unlike a number, or a pointer to an object of a library."""
    if held is None or held.reference or held.pointers > 1:
        return True
    return not (held.is_builtin or calls.is_described(view, held))


def _any_memory(body: Body, target: Node) -> Cell:
    return Cell(Storage.MEMORY, held=type_of(body.view, target))


def _targets(body: Body, node: Node) -> Iterator[Node]:
    if node.type in ("assignment_expression", "delete_expression"):
        yield node.named_children[0]
    elif node.type == "update_expression":
        yield syntax.updated_by(node)
    elif node.type == "call_expression":
        receiver = syntax.receiver(node)
        for operand in filter(None, (receiver, *syntax.arguments(node))):
            while operand.type == "cast_expression" or syntax.operator(operand) == "&":
                operand = syntax.unwrap(operand.named_children[-1])
            if cell_of(body.view, operand) is not None:
                access = access_of(body.view, syntax.unwrap(operand))
                if access.use is not Use.READ and access.actor == node:
                    yield operand
