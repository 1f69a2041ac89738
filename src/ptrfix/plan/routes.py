"""Carry code along one route of a join, if it means the same at the other end."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from tree_sitter import Node

from ptrfix.cpp import calls, flow, scopes, syntax
from ptrfix.cpp.accesses import Use
from ptrfix.cpp.bodies import Body
from ptrfix.cpp.cells import EXISTENCE, STATE, Cell, Storage, cell_of, local_cell
from ptrfix.cpp.changes import (
    changes_of,
    is_disturbed,
    life_of,
    may_write_anything,
    runs_project_code,
    step_of,
)
from ptrfix.cpp.effects import has_own_effect
from ptrfix.cpp.graph import ENTRY, Marks
from ptrfix.cpp.inference import type_of_local
from ptrfix.cpp.lexing import has_word
from ptrfix.cpp.nullness import is_null
from ptrfix.index.objects import may_be_replaced
from ptrfix.index.once import is_set_once
from ptrfix.index.project import Index
from ptrfix.index.reaching import may_name
from ptrfix.index.writers import Write, writers_of
from ptrfix.infer.members import ever_stored_in, spelling_of, test_for
from ptrfix.infer.summaries import parameter_position
from ptrfix.infer.terms import (
    Across,
    Ahead,
    Argument,
    Assign,
    Call,
    Flow,
    Frame,
    Join,
    Lasting,
    Receiver,
    Return,
    Route,
    Same,
    Store,
    Value,
    Whenever,
)
from ptrfix.infer.variables import is_alias, is_never_written
from ptrfix.plan.choosing import may_crash
from ptrfix.plan.code import Added, Code, Local
from ptrfix.plan.copying import CodesOf, copies_of
from ptrfix.plan.rebasing import Rebasing, equations


def is_steady_at(project: Index | None, code: Code, value: Value) -> bool:
    """Whether nothing in the expression around the value changes what the code reads."""
    marks = _changes(project, code, value.body)
    return not any(is_disturbed(value.body, value.node, each) for each in marks)


def is_steady_between(code: Code, body: Body, first: Node, last: Node) -> bool:
    """Whether the code has the same value before one node as after a later one."""
    start, end = body.graph.before.get(first), step_of(body, last)
    if start is None or end is None:
        return False
    assigned = (each.assigned_in for each in code.leaves if isinstance(each, Added))
    if any(each and syntax.holds(first, each) for each in assigned):
        return False
    return not any(each.has_any(start + 1, end) for each in _changes(None, code, body))


class Carrier:
    """`companion` names the local that keeps this join's value."""

    def __init__(
        self, project: Index | None, codes_of: CodesOf, join: Join, companion: str
    ) -> None:
        self._project, self._codes_of = project, codes_of
        self._end, self._companion = join.end, companion

    def carried(self, code: Code, route: Route) -> Code | None:
        if isinstance(route, Same):
            return code
        if isinstance(route, Across):
            if code.is_once or is_steady_at(self._project, code, self._end):
                return code
            return replace(code, has_effects=True) if code.origin else None  # a local can keep it
        if code.is_once:
            return None
        match route:
            case Argument():
                return code
            case Assign():
                return self._assigned(code, route)
            case Flow(is_asserted=True) if code.may_fail or code.cells - {STATE, EXISTENCE}:
                return None
            case Flow():
                return code if self._survives(code, route) else None
            case Lasting():
                return code if code.is_closed else None
            case Whenever(name):
                return code if self._stays_from(code, name) else None
            case Ahead(call):
                return code if self._is_ready(code, call) else None
            case Return(frame):
                return self._returned(code, frame)
            case Call(call):
                return self._received(code, call)
            case Store(write):
                return self._stored(code, write)

    def _assigned(self, code: Code, route: Assign) -> Code | None:
        """Another site may have the target's companion updated here, unless it stays as it is."""
        body = self._end.body
        step = step_of(body, route.assignment)
        exempt = self._companion if code.key == self._companion else route.updated
        marks = list(_changes(self._project, code, body, exempt))
        return None if any(step is None or each.has_any(step, step) for each in marks) else code

    def _returned(self, code: Code, frame: Frame) -> Code | None:
        function = frame.function.node
        if any(isinstance(each, Local) and each.frame == frame for each in code.leaves):
            return None
        if has_word(function.text or b"", "throw") and may_crash(code, self._end):
            code = replace(code, assumes_use=True)
        # Another argument may be evaluated before the helper has checked its own.
        is_early = code.must_wait_for_use and syntax.call_taking(self._end.node)
        if is_early or not self._is_captured_plainly(code, function):
            return None
        return code if is_steady_at(self._project, code, self._end) else None

    def _survives(self, code: Code, route: Flow) -> bool:
        body, node = self._end.body, self._end.node
        marks = list(_changes(self._project, code, body))
        if not marks:
            return True
        start, stops, end = step_of(body, route.start), route.stops, step_of(body, node)
        if route.start.child_count == 0 and scopes.local_named(body.view, route.start):
            start = life_of(body, route.start).declaration or ENTRY
            stops = sorted({*stops, start} - {ENTRY})
        if start is None or end is None:
            return False
        return not any(
            body.graph.passes(start, end, each, stops)
            or (not syntax.is_statement(node) and is_disturbed(body, node, each))
            or (route.includes_start and each.has_any(start, start))
            for each in marks
        )

    def _stays_from(self, code: Code, name: Node) -> bool:
        """Whether nothing changes the code's value between a declaration and the function's end."""
        body = self._end.body
        first = (life_of(body, name).declaration or ENTRY) + 1
        marks = _changes(self._project, code, body)
        return not any(each.has_any(first, len(body.graph.nodes)) for each in marks)

    def _is_ready(self, code: Code, call: Node) -> bool:
        """Whether the code has the same value, and is as safe, before it is due."""
        body, graph = self._end.body, self._end.body.graph
        first, last = graph.after[self._end.node] + 1, graph.after[call]
        if any(each.has_any(first, last) for each in _changes(self._project, code, body)):
            return False
        between = [
            e for each in Marks(graph.acts).within(first, last - 1) if (e := graph.nodes[each])
        ]
        if code.asked is not None and isinstance(code.asked.parts[0], Local):
            # The project's code in between may be what tests for null.
            return not any(runs_project_code(body, each) for each in between)
        # Any call in between may be what makes the thing that the code asks for.
        asks = (
            code.asked is not None or may_crash(code, self._end) or (code.cells and "(" in code.key)
        )
        return not (asks and any(has_own_effect(body.view, each) for each in between))

    def _is_captured_plainly(self, code: Code, function: Node) -> bool:
        """A lambda may hold an older copy of a local that is written."""
        return function.type != "lambda_expression" or all(
            each.cell.declared and is_never_written(each.body, each.cell.declared)
            for each in code.leaves
            if isinstance(each, Local) and each.body is self._end.body
        )

    def _received(self, code: Code, call: Value) -> Code | None:
        """In terms of the parameters, where the caller passes what the code reads."""
        position = parameter_position(self._end)
        if position is None or (code.cells and calls.runs_default(call.body.view, call.node)):
            return None
        function = position[0]
        known: dict[str, Code] = {}
        for argument, parameter in zip(
            syntax.arguments(call.node), function.parameters, strict=False
        ):
            declarator = parameter.child_by_field_name("declarator")
            name = syntax.declared_name(declarator) if declarator else None
            if name is None or name.type != "identifier":
                continue
            inside = next(copies_of(Value(function.body, name), self._codes_of))
            for outside in self._codes_of(call.at(argument)):
                known |= equations(outside, inside) if not outside.is_once else {}
        if not function.is_lambda:
            for this in self._codes_of(Receiver(self._end)):
                for outside in self._codes_of(Receiver(call)):
                    known |= equations(outside, this) if not outside.is_once else {}

        def keeps(leaf: Code) -> bool:
            is_shared = function.is_lambda and self._is_captured_plainly(leaf, function.node)
            return is_shared and not any(isinstance(each, Added) for each in leaf.leaves)

        return Rebasing(known, keeps, call.body.view, self._end.body.view).of_whole(code)

    def _stored(self, code: Code, write: Write) -> Code | None:
        """In terms of the object that is read, where the code reads the one that is written."""
        if code.is_closed:
            return code
        if _calls_virtual(code):
            return None
        known: dict[str, Code] = {}
        reader = next(
            (each for each in self._codes_of(Receiver(self._end)) if not each.is_once), None
        )
        cell = cell_of(self._end.body.view, self._end.node)
        is_braced = write.target is None and write.access.actor == write.access.value
        if reader and cell and cell.storage is Storage.MEMBER and not is_braced:
            target = write.target or write.access.actor
            while target.type == "subscript_expression":
                target = target.children[0]
            for outside in self._codes_of(Receiver(Value(write.body, target))):
                known |= equations(outside, reader) if not outside.is_once else {}
        moved = Rebasing(known, lambda _: False, write.body.view, self._end.body.view).of(code)
        if moved is None or cell is None or not self._are_settled(code, known, write, cell):
            return None
        return moved if is_steady_at(self._project, moved, self._end) else None

    def _are_settled(
        self, code: Code, known: Mapping[str, Code], write: Write, stored: Cell
    ) -> bool:
        """Whether what the code reads keeps its value for as long as the stored member does."""
        if code.key in known:
            return True
        is_direct = bool(code.children) and not code.helpers  # a getter may ask another object
        is_sibling = is_direct and all(each.key in known for each in code.children)
        return all(
            self._is_settled(each, code.origin, write, stored, is_sibling)
            for each in code.own_cells
        ) and all(self._are_settled(each, known, write, stored) for each in code.children)

    def _is_settled(
        self, cell: Cell, read: Value | None, write: Write, stored: Cell, is_sibling: bool
    ) -> bool:
        """`is_sibling` says that the cell is of the stored member's own object."""
        project, symbols = self._project, write.body.view.symbols
        if project is None or cell.storage not in (Storage.MEMBER, Storage.GLOBAL):
            return False
        writers = writers_of(project, symbols, cell)
        changes = [each for each in writers.writes if each.target is not None]
        if writers.doubt or any(each.access.use is not Use.ASSIGN for each in writers.writes):
            return False
        if not is_sibling and may_be_replaced(project, symbols, cell, stored):
            return False
        # A type that several objects share may be set anew with the member of only one.
        is_own = stored.storage is Storage.GLOBAL or (is_sibling and cell.storage is Storage.MEMBER)
        is_single = write.access.use is Use.ASSIGN and is_own
        partners = writers_of(project, symbols, stored).writes if is_single else []
        if all(_is_followed_at_once(project, each, partners, stored) for each in changes):
            return True
        if is_set_once(project, cell, writers.writes):
            return True
        is_reset = any(e.access.value and is_null(e.body.view, e.access.value) for e in changes)
        read = read or next(
            (Value(each.body, each.target) for each in changes if each.target), None
        )
        if is_reset or read is None:
            return False
        return any(each.is_closed for each in self._codes_of(ever_stored_in(project, read, cell)))


def _calls_virtual(code: Code) -> bool:
    """A store may run while its object is constructed, when such a call reaches no overrider."""
    names = [each.name for each in code.helpers]
    return len(set(names)) < len(names) or any(map(_calls_virtual, code.children))


def _is_followed_at_once(
    project: Index, change: Write, partners: Sequence[Write], stored: Cell
) -> bool:
    """Whether `stored` is set anew, in the same object, before any code can read it."""
    body, graph = change.body, change.body.graph
    target = change.target or change.access.actor
    own = [
        each
        for each in partners
        if each.body is body
        and each.target
        and _object_of(body, each.target) == _object_of(body, target)
    ]
    stops = sorted(filter(None, (step_of(body, each.access.actor) for each in own)))
    start = step_of(body, change.access.actor)
    if start is None or not stops or body.unseen:
        return False
    named = (body.view.node_at(at, at + 1) for at in body.view.words.offsets(stored.name))
    reads = (each.parent if each.type == "field_identifier" else each for each in named)
    ends = [
        step_of(body, each) or ENTRY for each in reads if each and not flow.assigned_value(each)
    ]
    if graph.leads(start, [*graph.exits, *ends], stops):
        return False

    def may_read(step: int) -> bool:
        node = graph.nodes[step]
        return node is not None and may_name(project, body, node, stored.name)

    threats = [*_moves_of(body, target), Marks(graph.acts, may_read)]
    return not any(graph.passes(start, stop - 1, each, stops) for stop in stops for each in threats)


def _object_of(body: Body, member: Node) -> str:
    return spelling_of(body, member.children[0]) if member.type == "field_expression" else "this"


def _moves_of(body: Body, member: Node) -> Iterator[Marks]:
    """The changes after which the same text names the member of another object."""
    for node in syntax.descendants(member.children[0]) if member.child_count else ():
        cell = cell_of(body.view, node) if node.is_named else None
        if cell and (cell.held is None or cell.held.pointers or cell.held.is_builtin):
            yield changes_of(body, cell, may_write_anything)
        local = scopes.find_local(body.view, syntax.text(node), node) if cell else None
        if local and local.node and (declaration := life_of(body, local.node).declaration):
            yield Marks([declaration])  # a loop binds a reference anew


def _is_fixed_object(local: Local) -> bool:
    """A builder or a context stays the same one, whatever is done with it."""
    held = local.cell.held
    return held is not None and not held.pointers and calls.is_steady(local.body.view, held)


def _with_referents(body: Body, cell: Cell) -> list[Cell]:
    """A const reference or a string's view lets no local escape, but changes with its referent."""
    view, found = body.view, [cell]
    for each in found:
        local = scopes.local_named(view, each.declared) if each.declared else None
        is_text = each.held is not None and each.held.name in view.symbols.library.lists["text"]
        if local is None or local.node is None or not (is_text or is_alias(body, local)):
            continue
        assigned = map(flow.assigned_value, flow.uses(view, local.node)) if is_text else ()
        values = filter(None, (local.value, *assigned))
        names = (e for one in values for e in syntax.descendants(one) if e.type == "identifier")
        for other in filter(None, (scopes.find_local(view, syntax.text(e), e) for e in names)):
            found += {local_cell(other, type_of_local(view, other))}.difference(found)
    return found


def _changes(project: Index | None, code: Code, body: Body, exempt: str = "") -> Iterator[Marks]:
    test = test_for(project)
    for cell in code.cells:
        yield changes_of(body, cell, test)
    for leaf in code.leaves:
        if not isinstance(leaf, Local | Added) or leaf.body is not body:
            continue
        if isinstance(leaf, Added) and leaf.statement is not None:
            yield Marks([body.graph.before.get(leaf.assigned_in or leaf.statement, ENTRY)])
        elif isinstance(leaf, Local) and _is_fixed_object(leaf) and leaf.cell.declared:
            declaration = life_of(body, leaf.cell.declared).declaration
            yield Marks([declaration] if declaration else [])
        elif isinstance(leaf, Local):
            yield from (changes_of(body, each, test) for each in _with_referents(body, leaf.cell))
        elif leaf.beside is not None and leaf.name != exempt:
            yield changes_of(body, leaf.beside, test)
