"""The writes whose value a read of a member or global may see."""

from collections.abc import Sequence

from ptrfix.cpp.control.changes import is_disturbed
from ptrfix.cpp.control.graph import Marks
from ptrfix.cpp.names.symbols import Symbols
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.parsing.classes import constructors
from ptrfix.cpp.uses.accesses import Use
from ptrfix.cpp.uses.cells import Cell, Storage
from ptrfix.index.project import Index
from ptrfix.index.writers import CHANGING_NUMBER, Write, is_number, writers_of
from ptrfix.infer.assignments import (
    any_change,
    own_assignments,
    test_for,
)
from ptrfix.infer.causes import unknown
from ptrfix.infer.outputs import loan_at, stored_by
from ptrfix.infer.replaced import is_seen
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
        return unknown(value, f"`{member_name(cell)}` is set elsewhere")
    return _of_writers(project, value, cell, False)


def ever_stored_in(project: Index, value: Value, cell: Cell) -> Join:
    """That includes a value which its own function replaces before other code can see it."""
    return _of_writers(project, value, cell, True)


@remembered
def _of_writers(project: Index, value: Value, cell: Cell, with_replaced: bool) -> Join:
    """Joins are told apart by identity, so a cycle is seen only if it meets the same one."""
    name, symbols = member_name(cell), value.body.view.symbols
    writers = writers_of(project, symbols, cell)
    writes = [each for each in writers.writes if with_replaced or is_seen(each, value)]
    branches = [Branch(_stored_by(project, each, name), Store(each)) for each in writes]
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


def _stored_by(project: Index, write: Write, name: str) -> Term:
    """Through an out-parameter, or else as the write itself shows."""
    body, target, access, _ = write
    loan = loan_at(project, body, target) if target and access.use is Use.ESCAPE else None
    if loan is None:
        return written_by(write, name)
    return stored_by(Value(body, loan.call), loan, is_shared=True)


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
        return Cause(text, value.body.unit.file, value.body.offset_of(value.node))
    file, block = defined
    offset = file.outline.code.find(cell.name.encode("latin-1"), block.start)
    return Cause(text, file, max(offset, block.start))


def written_by(write: Write, name: str) -> Term:
    body, target, access, _ = write
    if access.use is not Use.ASSIGN or access.value is None:
        text = f"`{name}` may be changed by `{syntax.brief(access.actor)}`"
        actor = Value(body, access.actor)
        return unknown(actor, text)._replace(actor=actor)
    if target is not None:
        return Value(body, target)
    node = access.value
    if node.type in syntax.LISTS:
        if node.named_child_count != 1:
            return (
                unknown(Value(body, node), f"`{name}` is constructed")
                if node.named_children
                else NOTHING
            )
        node = node.named_children[0]
    return Value(body, node)
