"""The writes whose value a read of a member or global may see."""

from collections.abc import Sequence
from functools import partial

from tree_sitter import Node

from ptrfix.cpp import calls, flow, scopes, syntax
from ptrfix.cpp.accesses import Use, access_of
from ptrfix.cpp.bodies import Body
from ptrfix.cpp.cells import Cell, Storage, cell_of
from ptrfix.cpp.changes import MayWrite, changes_of, is_disturbed, may_write_anything, step_of
from ptrfix.cpp.classes import constructors
from ptrfix.cpp.effects import may_throw
from ptrfix.cpp.graph import Marks
from ptrfix.cpp.inference import type_of
from ptrfix.cpp.running import runs_project_code
from ptrfix.cpp.symbols import Symbols
from ptrfix.cpp.types import CppType
from ptrfix.cpp.views import View
from ptrfix.index.project import Index
from ptrfix.index.reaching import may_write
from ptrfix.index.writers import CHANGING_NUMBER, Write, is_number, writers_of
from ptrfix.infer.causes import unknown
from ptrfix.infer.terms import (
    NOTHING,
    Branch,
    Cause,
    Flow,
    Join,
    Store,
    Term,
    Unknown,
    Value,
)
from ptrfix.memo import remembered

_OBJECTS = frozenset(
    {*syntax.NAMES, "this", "field_expression", "subscript_expression", "pointer_expression"}
    | {"call_expression"}
)


@remembered
def writing_test(project: Index) -> MayWrite:
    return partial(may_write, project)


def test_for(project: Index | None) -> MayWrite:
    return writing_test(project) if project else may_write_anything


def member_name(cell: Cell) -> str:
    owner = (cell.owner or "").rpartition("::")[2]
    return f"{owner}::{cell.name}" if owner.isidentifier() else cell.name


def read_of_member(project: Index | None, value: Value, cell: Cell) -> Term:
    """The assignments in this function that spell it the same way, and else all its writers.

    The cell may also be what a pointer or reference leads to, whose other writers are unknown.
    """
    body = value.body
    own = own_assignments(body, value.node)
    if not own or body.unseen or value.node not in body.graph.after:
        return stored_in(project, value, cell)
    graph = body.graph
    marks = any_change(body, value.node, test_for(project))
    if is_disturbed(body, value.node, marks):
        return unknown(value, f"`{cell.name}` may be changed in the same expression that reads it")
    steps = sorted(own)
    reaching = graph.nearest([graph.after[value.node]], Marks(steps))
    # A change of the object, or an alias, leaves what any writer may have stored.
    is_open = any(step not in own for step in graph.nearest([graph.after[value.node]], marks))
    branches = [
        Branch(value.at(syntax.unwrap(own[step].children[0])), Flow(own[step], steps))
        for step in reaching
        if step in own
    ]
    others = [Branch(stored_in(project, value, cell))] if is_open else []
    return Join(value, (*branches, *others))


def stored_in(project: Index | None, value: Value, cell: Cell) -> Term:
    if cell.storage is Storage.MEMORY:
        return unknown(value, f"other code may have set `{syntax.brief(value.node)}`")
    if project is None:
        return unknown(value, f"`{member_name(cell)}` is set elsewhere", member_name(cell))
    return _of_writers(project, value, cell, False)


def ever_stored_in(project: Index, value: Value, cell: Cell) -> Join:
    """That includes a value which its own function replaces before other code can see it."""
    return _of_writers(project, value, cell, True)


@remembered
def _of_writers(project: Index, value: Value, cell: Cell, with_replaced: bool) -> Join:
    """Joins are told apart by identity, so a cycle is seen only if it meets the same one."""
    name, symbols = member_name(cell), value.body.view.symbols
    writers = writers_of(project, symbols, cell)
    writes = [each for each in writers.writes if with_replaced or _is_seen(each, value)]
    branches = [Branch(written_by(each, name), Store(each)) for each in writes]
    doubt = writers.doubt or ("" if branches else "is never set in the project")
    # A number that starts as zero is used as it is, unlike a null pointer.
    is_plain = cell.held is not None and (cell.held.is_builtin or is_number(symbols, cell.held))
    if not doubt and is_plain and _may_be_zero(symbols, cell, writers.writes):
        doubt = CHANGING_NUMBER
    if doubt:
        text = f"`{name}` {doubt}"
        branches.append(Branch(Unknown(cause_of_member(value, cell, text))))
    elif any(each.target for each in writes):
        branches.append(Branch(NOTHING))  # before the first assignment
    return Join(value, tuple(branches))


def _may_be_zero(symbols: Symbols, cell: Cell, writes: Sequence[Write]) -> bool:
    """Before an assignment, or after a constructor that leaves it out."""
    if any(each.target for each in writes):
        return True
    defined = symbols.definition(cell.owner) if cell.owner else None
    if defined is None or any(each.access.actor.type != "field_initializer" for each in writes):
        return False
    setting = {(each.body.path, each.body.offset_of(each.access.actor)) for each in writes}
    return len(setting) != len(constructors(*defined))


def cause_of_member(value: Value, cell: Cell, text: str) -> Cause:
    """It points at the declaration, which all readers share."""
    symbols = value.body.view.symbols
    defined = symbols.definition(cell.owner) if cell.owner else None
    if defined is None:
        return Cause(
            text, value.body.unit.file, value.body.offset_of(value.node), member_name(cell)
        )
    file, block = defined
    offset = file.outline.code.find(cell.name.encode("latin-1"), block.start)
    return Cause(text, file, max(offset, block.start), member_name(cell))


def written_by(write: Write, name: str) -> Term:
    body, target, access, _ = write
    if access.use is not Use.ASSIGN or access.value is None:
        text = f"`{name}` may be changed by `{syntax.brief(access.actor)}`"
        return unknown(Value(body, access.actor), text, name)
    if target is not None:
        return Value(body, target)
    node = access.value
    if node.type in ("argument_list", "initializer_list"):
        if node.named_child_count != 1:
            return (
                unknown(Value(body, node), f"`{name}` is constructed")
                if node.named_children
                else NOTHING
            )
        node = node.named_children[0]
    return Value(body, node)


@remembered
def spelling_of(body: Body, node: Node) -> str:
    """The text, and which locals it names, since two may have one name."""
    names = (each for each in syntax.descendants(node) if each.type == "identifier")
    found = (scopes.find_local(body.view, syntax.text(each), each) for each in names)
    homes = [str(body.offset_of(each.node)) for each in found if each and each.node]
    return " ".join([body.view.spelled(node).removeprefix("this->"), *homes])


def own_assignments(body: Body, node: Node) -> dict[int, Node]:
    """By step, those whose target is spelled the same way."""
    return _assignments(body, syntax.text(syntax.last_name(node)).lstrip("* ")).get(
        spelling_of(body, node), {}
    )


@remembered
def _assignments(body: Body, name: str) -> dict[str, dict[int, Node]]:
    view, found = body.view, dict[str, dict[int, Node]]()
    for at in view.words.offsets(name) if name.isidentifier() else ():
        node = syntax.with_qualifiers(view.node_at(at, at + len(name)))
        parent = node.parent or node
        is_followed = parent.type == "pointer_expression" and syntax.operator(parent) == "*"
        node = parent if node.type == "field_identifier" or is_followed else node
        if flow.assigned_value(syntax.with_parentheses(node)) and is_plain_path(view, node):
            access, cell = access_of(view, node), cell_of(view, node)
            is_shared = cell is not None and cell.storage is not Storage.LOCAL
            if access.use is Use.ASSIGN and is_shared and access.actor in body.graph.after:
                step = body.graph.after[access.actor]
                found.setdefault(spelling_of(body, node), {})[step] = access.actor
    return found


def is_plain_path(view: View, node: Node) -> bool:
    """Whether no code has a say in which object it leads to."""
    return not any(
        each.type in ("call_expression", "update_expression")
        or any(calls.is_project_class(view, type_of(view, one)) for one in _operated_on(each))
        for each in syntax.descendants(node)
    )


def _operated_on(node: Node) -> list[Node]:
    if node.type == "subscript_argument_list":
        return node.named_children
    is_followed = node.type == "subscript_expression" or syntax.operator(node) in ("->", "*")
    return node.named_children[:1] if is_followed else []


def _cells_in(body: Body, member: Node) -> list[Cell]:
    """Its own, and those that lead to its object."""
    parts = (each for each in syntax.descendants(member) if each.type != "field_identifier")
    return list(dict.fromkeys(filter(None, (cell_of(body.view, each) for each in parts))))


def any_change(body: Body, node: Node, test: MayWrite) -> Marks:
    """The steps that may change the member, or which object's it is."""
    marks = [changes_of(body, cell, test) for cell in _cells_in(body, node)]
    steps = sorted({step for each in marks for step in each.steps})
    return Marks(steps, lambda step: any(each.has_any(step, step) for each in marks))


def _is_seen(write: Write, reader: Value) -> bool:
    """A value that the function replaces before any other code runs is seen by it alone."""
    if write.target is None or write.access.use is not Use.ASSIGN or write.body.unseen:
        return True
    body = write.body
    if (body.path, body.span) == (reader.body.path, reader.body.span) and (
        spelling_of(body, write.target) != spelling_of(reader.body, reader.node)
        or not _keeps_object(body, write.target)
    ):
        return True
    return _is_left_behind(body, write.target, write.access.actor)


def _keeps_object(body: Body, target: Node) -> bool:
    """Whether the spelling means one object wherever it is assigned in the function."""
    steps = sorted(own_assignments(body, target))
    inner = [each for each in syntax.descendants(target) if each != target]
    for cell in filter(
        None, (cell_of(body.view, each) for each in inner if each.type != "field_identifier")
    ):
        marks = changes_of(body, cell, may_write_anything)
        if not steps or body.graph.passes(steps[0], steps[-1], marks, ()):
            return False
    return True


@remembered
def _is_left_behind(body: Body, target: Node, assignment: Node) -> bool:
    graph, spelling = body.graph, spelling_of(body, target)
    own, step = own_assignments(body, target), step_of(body, assignment)
    if step is None or step not in own or len(own) < 2 or not _keeps_object(body, target):
        return True
    # Where the member was tested and found null, it holds nothing.
    nulls = [
        at
        for at, guard in graph.guards.items()
        if guard.outcome is False and spelling_of(body, _assigned_or_self(guard.tested)) == spelling
    ]
    running = (
        each - 1
        for each in graph.acts
        if (node := graph.nodes[each])
        and (runs_project_code(body, node) or may_throw(body.view, node))
    )
    stops = sorted({*own, *nulls})
    if graph.leads(step, [*graph.exits, *running], stops):
        return True
    return graph.leads(step, _copying_steps(body), stops)


@remembered
def _copying_steps(body: Body) -> list[int]:
    """Where an object of the project's is used whole, and so may be copied."""
    return [step for node, step in body.graph.after.items() if _is_used_whole(body.view, node)]


def _is_used_whole(view: View, node: Node) -> bool:
    user = syntax.with_parentheses(node).parent or node
    if node.type not in _OBJECTS or user.type in ("field_expression", "subscript_expression"):
        return False
    held = type_of(view, node)
    if held is None or syntax.operator(user) == "&":
        return False
    # A library's function may copy what it is pointed at.
    return _has_object(view, held._replace(pointers=0) if syntax.call_taking(node) else held)


def _has_object(view: View, held: CppType | None) -> bool:
    inner = held.arguments if held and not held.pointers else ()
    return calls.is_project_class(view, held) or any(_has_object(view, each) for each in inner)


def _assigned_or_self(node: Node) -> Node:
    return syntax.unwrap(node.children[0]) if node.type == "assignment_expression" else node
