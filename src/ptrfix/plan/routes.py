"""Carry code along one route of a join, if it means the same at the other end."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from tree_sitter import Node

from ptrfix.cpp.control.changes import is_disturbed, life_of, step_of
from ptrfix.cpp.control.graph import ENTRY, Marks
from ptrfix.cpp.control.running import runs_project_code
from ptrfix.cpp.names import scopes
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.text.lexing import has_word
from ptrfix.cpp.uses import calls
from ptrfix.cpp.uses.cells import EXISTENCE, STATE
from ptrfix.cpp.uses.effects import has_own_effect
from ptrfix.index.project import Index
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
)
from ptrfix.infer.variables import is_never_written
from ptrfix.plan.choosing import may_crash
from ptrfix.plan.code import Added, Code, Local
from ptrfix.plan.copying import CodesOf, copies_of
from ptrfix.plan.rebasing import Rebasing, equations
from ptrfix.plan.steadiness import changes_to, is_steady_at
from ptrfix.plan.stored import Reading


class Carrier:
    """`companion` names the local that keeps this join's value."""

    def __init__(
        self, project: Index | None, codes_of: CodesOf, join: Join, companion: str
    ) -> None:
        self._project, self._codes_of = project, codes_of
        self._end, self._companion = join.end, companion

    def carried(self, codes: Sequence[Code], branch: Branch) -> Iterator[Code]:
        """The codes at the other end that have the value of the branch's."""
        term, route = branch
        if isinstance(route, Store):
            return Reading(self._project, self._codes_of, self._end).carried(
                codes, term, route.write
            )
        if isinstance(route, Call):
            return (inner for each in codes for inner in self._received(each, route.call))
        return filter(None, (self._carried(each, route) for each in codes))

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
        return None

    def _assigned(self, code: Code, route: Assign) -> Code | None:
        """Another site may have the target's companion updated here, unless it stays as it is."""
        body = self._end.body
        step = step_of(body, route.assignment)
        exempt = self._companion if code.key == self._companion else route.updated
        marks = list(changes_to(self._project, code, body, exempt))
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
        marks = list(changes_to(self._project, code, body))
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
        marks = changes_to(self._project, code, body)
        return not any(each.has_any(first, len(body.graph.nodes)) for each in marks)

    def _is_ready(self, code: Code, call: Node) -> bool:
        """Whether the code has the same value, and is as safe, before it is due."""
        body, graph = self._end.body, self._end.body.graph
        first, last = graph.after[self._end.node] + 1, graph.after[call]
        if any(each.has_any(first, last) for each in changes_to(self._project, code, body)):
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

    def _received(self, code: Code, call: Value) -> Iterator[Code]:
        """In terms of the parameters, where the caller passes what the code reads."""
        position = parameter_position(self._end)
        if position is None or code.is_once:
            return
        if code.cells and calls.runs_default(call.body.view, call.node):
            return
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

        rebasing = Rebasing(known, keeps, call.body.view, self._end.body.view)
        yield from filter(None, [rebasing.of_whole(code), rebasing.name_of_constant(code)])
