"""Lower a function to its control-flow graph. Only syntax matters here, never types."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from tree_sitter import Node

from ptrfix.cpp.control.graph import Graph, Guard
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.parsing.repair import follows_macro, lacks_semicolon
from ptrfix.cpp.text.lexing import MACRO_NAME

_AND, _OR, _NOT = ("&&", "and"), ("||", "or"), ("!", "not")
_ACTS = frozenset(
    {"call_expression", "assignment_expression", "update_expression", "new_expression"}
    | {"delete_expression", "co_await_expression", "co_yield_statement", "gnu_asm_expression"}
    | {"compound_literal_expression", "field_initializer", "declaration", "ERROR"}
    # These may be overloaded.
    | {"binary_expression", "unary_expression", "subscript_expression", "pointer_expression"}
)
_UNEVALUATED = frozenset({"sizeof_expression", "decltype", "alignof_expression"})
_SKIPPED = syntax.CLASSES | syntax.STRINGS | {"template_argument_list", "type_descriptor"}
_JUMPS = re.compile(rb"[{}]|\b(?:goto|break|continue|case|default|for|while|do|if|else|return)\b")
_LOOPS = ("for_statement", "for_range_loop", "while_statement", "do_statement")
_WITH_HEAD = frozenset({"if_statement", "switch_statement", *_LOOPS})
_IN_HEAD = ("condition_clause", "init_statement")
_UNSEEN_MACRO = re.compile(MACRO_NAME + rb"\s*[(;]")
HIDDEN_JUMPS = ("setjmp", "sigsetjmp", "_setjmp")


@dataclass(frozen=True)
class _Switch:
    subject: Node
    point: int
    defaults: list[Node] = field(default_factory=list)


@dataclass(frozen=True)
class _Targets:
    """Where the jumps of one function or lambda lead. Each list holds the points that jump."""

    exits: list[int]
    returns: list[Node]
    labels: dict[str, list[int]] = field(default_factory=dict)
    placed: set[str] = field(default_factory=set)
    macros: list[int] = field(default_factory=list)  # after each that may hide a `goto`
    breaks: list[list[int]] = field(default_factory=list)
    continues: list[list[int]] = field(default_factory=list)
    switches: list[_Switch] = field(default_factory=list)


def lower(
    function: Node, code: bytes, optional_macros: Collection[str], fatal: Collection[Node]
) -> Graph:
    """The arguments of `optional_macros`, such as `assert`, may or may not be evaluated.

    The `fatal` statements leave the function, as a `throw` does. `code` is the text before it was
    repaired for the parser.
    """
    lowering = _Lowering(code, optional_macros, fatal)
    lowering.function(function, _Targets(lowering.graph.exits, lowering.graph.returns))
    return lowering.graph


class _Lowering:
    def __init__(
        self, code: bytes, optional_macros: Collection[str], fatal: Collection[Node]
    ) -> None:
        self.graph = Graph()
        self._code, self._optional_macros, self._fatal = code, optional_macros, fatal
        self._targets = _Targets([], [])

    def function(self, function: Node, targets: _Targets) -> None:
        outer, self._targets = self._targets, targets
        for part in function.named_children:
            if part.type in ("field_initializer_list", "compound_statement", "try_statement"):
                self._visit(part)
            elif part.is_error:
                self.graph.tangles.append(part)
        targets.exits.append(self._here)
        for sources in targets.labels.values():
            sources += targets.macros
        if not targets.placed.issuperset(targets.labels):
            self.graph.tangles.append(function)
        self._targets = outer

    @property
    def _here(self) -> int:
        return len(self.graph.nodes) - 1

    def _step(self, node: Node | None = None) -> int:
        self.graph.nodes.append(node)
        return self._here

    def _join(self, sources: list[int]) -> list[int]:
        """Go on from `sources`. A later jump to this place adds itself to the list."""
        self.graph.joins.append(self._step())
        self.graph.sources[self._here] = sources
        return sources

    def _jump(self, target: list[int]) -> None:
        target.append(self._here)
        self._join([])

    def _all(self, nodes: Iterable[Node | None]) -> None:
        for node in filter(None, nodes):
            self._visit(node)

    def _visit(self, node: Node) -> None:
        kind, graph = node.type, self.graph
        is_statement = syntax.is_statement(node)
        graph.before[node] = self._step() if is_statement else self._here
        if is_statement and self._may_be_governed(node):
            graph.tangles.append(node)
        if node.child_count and kind not in _SKIPPED:
            self._parts(node, kind)
            graph.acts.extend(map(self._step, _declared_in_head(node)))  # destructors run
        graph.after[node] = self._step(node)
        if kind in _ACTS:
            graph.acts.append(self._here)

    def _parts(self, node: Node, kind: str) -> None:
        match kind:
            case "if_statement" | "conditional_expression":
                self._choice(node)
            case "binary_expression" if syntax.operator(node) in _AND + _OR:
                holds, fails = self._test(node)
                self._join(holds + fails)
            case "assignment_expression":
                self._all(reversed(node.named_children))
            case "for_statement" | "while_statement" | "do_statement":
                self._loop(node)
            case "for_range_loop":
                self._range_loop(node)
            case "switch_statement":
                self._switch(node)
            case "case_statement":
                self._case(node)
            case "try_statement":
                self._try(node)
            case "lambda_expression":
                self._lambda(node)
            case "compound_statement":
                self._statements(node.named_children)
                self.graph.acts.append(self._step(node))  # destructors run
            case "call_expression" if self._is_macro(node):
                self._optional(node.named_children)
            case _ if kind in _UNEVALUATED:
                self._optional(node.named_children)
            case "ERROR":
                self.graph.tangles.extend([node] if _JUMPS.search(node.text or b"") else [])
                self._optional(node.named_children)
            case _:
                self._simple(node, kind)

    def _simple(self, node: Node, kind: str) -> None:
        targets = self._targets
        if kind == "labeled_statement":
            label = syntax.text(node.children[0])
            targets.placed.add(label)
            targets.labels.setdefault(label, []).append(self._here)
            self._join(targets.labels[label])
        self._all(node.named_children)
        if kind in ("goto_statement", "break_statement", "continue_statement", "throw_statement"):
            self._leave_blocks(node)
        if kind == "goto_statement":
            self._jump(targets.labels.setdefault(syntax.text(node.children[1]), []))
        elif kind in ("return_statement", "co_return_statement", "throw_statement") or (
            kind == "expression_statement" and node in self._fatal
        ):
            targets.returns.extend(node.named_children if kind == "return_statement" else ())
            self._jump(targets.exits)
        elif kind in ("break_statement", "continue_statement"):
            if stack := targets.breaks if kind == "break_statement" else targets.continues:
                self._jump(stack[-1])
            else:
                self.graph.tangles.append(node)
        elif kind == "expression_statement" and _UNSEEN_MACRO.match(self._code, node.start_byte):
            targets.macros.append(self._here)
        elif kind == "call_expression" and syntax.callee_name(node) in HIDDEN_JUMPS:
            self.graph.tangles.append(node)

    def _may_be_governed(self, statement: Node) -> bool:
        """By a loop macro that is out of sight, and that is not followed by a block."""
        if statement.type == "expression_statement":
            head = statement.children[0]
            is_fused = head.has_error and head.type == "assignment_expression"
            is_fused = is_fused and head.children[0].type == "call_expression"
            is_listed = (statement.parent or statement).type == "compound_statement"
            if is_fused or (not is_listed and lacks_semicolon(self._code, head)):
                return True
        return follows_macro(self._code, statement)

    def _leave_blocks(self, jump: Node) -> None:
        """The destructors of the blocks that the jump may leave."""
        is_local = jump.type in ("break_statement", "continue_statement")
        for outer in syntax.ancestors(jump):
            if outer.type in syntax.FUNCTIONS or (is_local and outer.type in _LOOPS):
                break
            if outer.type == "compound_statement":
                self.graph.acts.append(self._step(outer))
            self.graph.acts.extend(map(self._step, _declared_in_head(outer)))

    def _is_macro(self, call: Node) -> bool:
        name = syntax.callee_name(call)
        return name in self._optional_macros or (name.isupper() and len(name) > 2)

    def _statements(self, statements: list[Node]) -> None:
        """A macro that is out of sight may make a loop or a choice of the block after it."""
        pending = statements[::-1]
        while pending:
            statement = pending.pop()
            is_before_block = bool(pending) and pending[-1].type == "compound_statement"
            call = statement.children[0] if statement.type == "expression_statement" else None
            is_open = call is not None and lacks_semicolon(self._code, call)
            if call and is_before_block and (is_open or syntax.callee_name(call).isupper()):
                self._macro_loop(statement, [pending.pop()])
            else:
                self._visit(statement)

    def _macro_loop(self, head: Node, body: list[Node]) -> None:
        """If the macro is no loop after all, a jump in its body leaves the one around it."""
        targets, again = self._targets, self._join([self._here])
        self._visit(head)
        done, breaks, continues = [self._here], list[int](), list[int]()
        targets.breaks.append(breaks)
        targets.continues.append(continues)
        for part in body:
            self._join([*done])
            self._visit(part)
            done.append(self._here)
        for stack in (targets.breaks, targets.continues):
            jumps = stack.pop()
            (stack[-1] if stack else []).extend(jumps)
        again += [*done[1:], *continues]
        self._join(done + breaks)

    def _optional(self, nodes: Iterable[Node]) -> None:
        """Code that runs any number of times."""
        again = self._join([self._here])
        head = self._here
        self._all(nodes)
        again.append(self._here)
        self._join([head])

    def _test(
        self, condition: Node | None, negation: Node | None = None
    ) -> tuple[list[int], list[int]]:
        """The points at which the condition holds, and those at which it fails."""
        if condition is None:
            return [self._here], []
        if condition.type == "condition_clause":
            *first, condition = condition.named_children or [condition.children[0]]
            self._all(first)
        node = syntax.unwrap(condition)
        operator = syntax.operator(node)
        if node.type == "unary_expression" and operator in _NOT:
            return self._test(node.named_children[0], node)[::-1]
        if node.type == "binary_expression" and operator in _AND + _OR:
            left, right = node.named_children[0], node.named_children[-1]
            holds, fails = self._test(left)
            self._join(holds if operator in _AND else fails)
            then_holds, then_fails = self._test(right)
            if operator in _AND:
                return then_holds, fails + then_fails
            return holds + then_holds, then_fails
        self._visit(condition)
        if negation or node.type in ("identifier", "field_expression"):
            self.graph.acts.append(self._step(negation or node))  # an object's own operator
        tested = self._here
        return [self._guard(tested, Guard(node, True))], [self._guard(tested, Guard(node, False))]

    def _guard(self, point: int, guard: Guard) -> int:
        self._join([point])
        self.graph.guards[self._here] = guard
        return self._here

    def _choice(self, node: Node) -> None:
        condition = node.child_by_field_name("condition")
        if condition is not None and syntax.compact(condition) == "(1)":
            # A loop macro, as it is repaired. The graph lacks what its arguments call.
            has_call = b"(" in self._code[node.start_byte : condition.end_byte].partition(b"(")[2]
            self.graph.tangles.extend([node] if has_call else [])
            self._macro_loop(condition, [each for each in node.named_children if each != condition])
            return
        self._all(each for each in node.children if each.is_error)
        ends = []
        for points, arm in zip(self._test(condition), ("consequence", "alternative"), strict=True):
            self._join(points)
            self._all([node.child_by_field_name(arm)])
            ends.append(self._here)
        self._join(ends)

    def _body(self, body: Node | None, breaks: list[int]) -> None:
        continues: list[int] = []
        self._targets.breaks.append(breaks)
        self._targets.continues.append(continues)
        self._all([body])
        self._targets.breaks.pop()
        self._targets.continues.pop()
        self._join([self._here, *continues])

    def _loop(self, node: Node) -> None:
        part = node.child_by_field_name
        self._all([part("initializer"), *(each for each in node.children if each.is_error)])
        again = self._join([self._here])
        done: list[int] = []
        condition = part("condition")
        constant = syntax.compact(condition).strip("()") if condition else "1"
        if node.type == "do_statement":
            self._body(part("body"), done)
        holds, fails = self._test(condition)
        done += [] if constant in ("1", "true") else fails
        if node.type != "do_statement":
            self._join(holds)
            self._body(part("body"), done)
            self._all([part("update")])
            holds = [self._here]
        again += [] if constant in ("0", "false") else holds
        self._join(done)

    def _range_loop(self, node: Node) -> None:
        part = node.child_by_field_name
        self._all([part("initializer"), part("right")])
        again = self._join([self._here])
        self.graph.acts.append(self._step(node))  # an iterator advances
        done = [self._here]
        self._all([part("declarator")])
        self._body(part("body"), done)
        again.append(self._here)
        self._join(done)

    def _switch(self, node: Node) -> None:
        condition = node.child_by_field_name("condition") or node.children[0]
        self._visit(condition)
        switch = _Switch(syntax.unwrap((condition.named_children or [condition])[-1]), self._here)
        done: list[int] = []
        self._targets.switches.append(switch)
        self._targets.breaks.append(done)
        self._join([])
        self._all([node.child_by_field_name("body")])
        self._targets.switches.pop()
        self._targets.breaks.pop()
        self._join([self._here, *done, *([] if switch.defaults else [switch.point])])

    def _case(self, node: Node) -> None:
        value = node.child_by_field_name("value")
        if self._targets.switches:
            switch, fallen = self._targets.switches[-1], self._here
            switch.defaults.extend([] if value else [node])
            chosen = self._guard(switch.point, Guard(switch.subject, value or node.children[0]))
            self._join([fallen, chosen])
        else:
            self.graph.tangles.append(node)
        self._all(each for each in node.named_children if each != value)

    def _try(self, node: Node) -> None:
        first = self._here
        self._all(each for each in node.named_children if each.type != "catch_clause")
        ends = [self._here]
        throwing = list(range(first, self._here + 1))
        for handler in (each for each in node.named_children if each.type == "catch_clause"):
            self._join(throwing)
            self._visit(handler)
            ends.append(self._here)
        self._join(ends)

    def _lambda(self, node: Node) -> None:
        """The body is a loop that hangs off the place where the lambda is made."""
        self._all([node.child_by_field_name("captures")])
        made = self._here
        again = self._join([made])
        self.graph.lambdas[self._step(node)] = node
        self.graph.acts.append(self._here)
        self.function(node, _Targets(again, []))
        self._join([made])


def _declared_in_head(statement: Node) -> list[Node]:
    """As in `if (Guard g{x}; ...)`, whose object ends with the statement."""
    if statement.type not in _WITH_HEAD:
        return []
    parts = [statement]
    for part in parts:
        parts += (each for each in part.named_children if each.type in _IN_HEAD)
    return [each for part in parts for each in part.named_children if each.type == "declaration"]
