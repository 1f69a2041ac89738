"""Carry code along one route of a join, if it means the same at the other end."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

from tree_sitter import Node

from ptrfix.cpp import calls, flow, scopes, syntax
from ptrfix.cpp.accesses import Use
from ptrfix.cpp.bodies import Body
from ptrfix.cpp.cells import EXISTENCE, STATE, Cell, Storage, cell_of, local_cell
from ptrfix.cpp.changes import changes_of, is_disturbed, life_of, step_of
from ptrfix.cpp.effects import has_own_effect
from ptrfix.cpp.graph import ENTRY, Marks
from ptrfix.cpp.inference import type_of_local
from ptrfix.cpp.lexing import has_word
from ptrfix.cpp.running import runs_project_code
from ptrfix.cpp.views import View
from ptrfix.index.project import Index
from ptrfix.index.writers import Write
from ptrfix.infer.assignments import test_for
from ptrfix.infer.summaries import parameter_position
from ptrfix.infer.terms import (
    Across,
    Ahead,
    Argument,
    Assign,
    Branch,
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
    chain_of,
)
from ptrfix.infer.variables import is_alias, is_never_written
from ptrfix.plan.choosing import may_crash
from ptrfix.plan.code import Added, Code, Local
from ptrfix.plan.copying import CodesOf, copies_of
from ptrfix.plan.pairing import holds_type
from ptrfix.plan.rebasing import Rebasing, equations
from ptrfix.plan.settling import Settling
from ptrfix.plan.siblings import kept_in_members
from ptrfix.plan.twins import read_through, twins_of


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

    def carried(self, codes: Sequence[Code], branch: Branch) -> Iterator[Code]:
        """Equal codes at the other end, and any member that holds a stored pointer's pointee."""
        term, route = branch
        yield from filter(None, (self._carried(each, route) for each in codes))
        asked = [name for name, _ in chain_of(term)] if codes else []
        if isinstance(route, Store) and asked == ["pointee"]:
            yield from self._through_twins(codes, route.write)
        elif isinstance(route, Store) and asked and self._is_itself(codes, route.write):
            yield from copies_of(self._end, self._codes_of)

    def _carried(self, code: Code, route: Route) -> Code | None:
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
                codes = chain([code], kept_in_members(self._project, self._codes_of, code, write))
                return next(filter(None, (self._stored(each, write) for each in codes)), None)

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
        view = frame.function.body.view
        may_be_struct = code.may_lack_part or "(" not in code.key
        if may_be_struct and any(map(view.words.has, view.symbols.library.habits.completers)):
            return None  # another argument might ask it for a part before it has a body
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
            is_list = inside.held is not None and inside.held.pointers > 1
            if is_list and has_word(parameter.text or b"", "const"):
                continue  # LLVM's C API takes no constant list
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
        # A helper that is lent the member may also change which object its spelling means.
        if _calls_virtual(code) or write.access.use is Use.ESCAPE:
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
                if not (outside.is_once or self._has_moved_on(outside, write)):
                    known |= equations(outside, reader)
        moved = Rebasing(known, lambda _: False, write.body.view, self._end.body.view).of(code)
        if moved is None or cell is None or self._project is None:
            return None
        if not Settling(self._project, self._codes_of, write, cell).holds_for(code, known):
            return None
        return moved if is_steady_at(self._project, moved, self._end) else None

    def _is_itself(self, codes: Sequence[Code], write: Write) -> bool:
        """Whether the answer is the very type that is stored, as in a list's node."""
        view, target = write.body.view, write.target
        stored = cell_of(self._end.body.view, self._end.node)
        if not (stored and target and write.access.use is Use.ASSIGN):
            return False
        reading = {each.key for each in codes if stored in each.own_cells}
        own = copies_of(Value(write.body, target), self._codes_of) if reading else ()
        return holds_type(view.symbols, stored.held) and any(e.key in reading for e in own)

    def _through_twins(self, codes: Sequence[Code], write: Write) -> Iterator[Code]:
        project, end = self._project, self._end
        stored = cell_of(end.body.view, end.node)
        if project is None or stored is None or stored.storage is not Storage.MEMBER:
            return
        for twin in twins_of(project, write, stored):
            given = {each.key for each in self._codes_of(Value(write.body, twin.value))}
            equal = (e for e in codes if e.key in given and not (e.is_once or e.needs))
            if not any(is_steady_between(each, write.body, *twin.stretch) for each in equal):
                continue
            reader = next((e for e in self._codes_of(Receiver(end)) if not e.is_once), None)
            if reader is None or (read := read_through(reader, twin, end.body.view)) is None:
                continue
            settling = Settling(project, self._codes_of, write, stored, twin.cell)
            if settling.holds_for(read, [reader.key]) and is_steady_at(project, read, end):
                yield read

    def _has_moved_on(self, receiver: Code, write: Write) -> bool:
        """A store through a reference goes to the object that its code meant at the binding."""
        body, target, access, _ = write
        if target is None or syntax.holds(access.actor, target):
            return False
        start, end = step_of(body, target), step_of(body, access.actor)
        marks = _changes(self._project, receiver, body)
        return not (start and end) or any(body.graph.passes(start, end, e, ()) for e in marks)


def _calls_virtual(code: Code) -> bool:
    """A store may run while its object is constructed, when such a call reaches no overrider."""
    names = [each.name for each in code.helpers]
    return len(set(names)) < len(names) or any(map(_calls_virtual, code.children))


def _is_fixed_object(local: Local) -> bool:
    """A builder or a context stays the same one, whatever is done with it."""
    held = local.cell.held
    return held is not None and not held.pointers and calls.is_steady(local.body.view, held)


def _with_referents(body: Body, cell: Cell) -> list[Cell]:
    """A const reference or a string's view lets no local escape, but changes with its referent."""
    view, found = body.view, [cell]
    for each in found:
        local = scopes.local_named(view, each.declared) if each.declared else None
        is_text = _is_text(view, each)
        if local is None or local.node is None or not (is_text or is_alias(body, local)):
            continue
        assigned = map(flow.assigned_value, flow.uses(view, local.node)) if is_text else ()
        values = filter(None, (local.value, *assigned))
        for part in (each for one in values for each in syntax.descendants(one)):
            if other := part.type == "identifier" and scopes.find_local(
                view, syntax.text(part), part
            ):
                found += {local_cell(other, type_of_local(view, other))}.difference(found)
            elif is_text and (shared := cell_of(view, part)) and _is_text(view, shared):
                found += {shared}.difference(found)
    return found


def _is_text(view: View, cell: Cell) -> bool:
    return cell.held is not None and cell.held.name in view.symbols.library.lists["text"]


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
