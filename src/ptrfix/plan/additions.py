"""Make a type travel with its pointer: in a new local, or in a new parameter."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain

from tree_sitter import Node

from ptrfix.cpp import calls, flow, scopes, search, syntax
from ptrfix.cpp.bodies import Body
from ptrfix.cpp.cells import local_cell
from ptrfix.cpp.changes import life_of
from ptrfix.cpp.effects import is_pure
from ptrfix.cpp.graph import Marks
from ptrfix.cpp.inference import type_of_local
from ptrfix.cpp.types import parse_type
from ptrfix.index.functions import Function
from ptrfix.infer.summaries import parameter_position
from ptrfix.infer.terms import Branch, Call, Flow, Join, Term, Value, chain_of
from ptrfix.infer.variables import is_never_written
from ptrfix.plan import statements
from ptrfix.plan.code import Added, Code, Local
from ptrfix.plan.naming import name_for
from ptrfix.plan.needs import Insertion, Need
from ptrfix.plan.placing import Place, as_text, one_line, written_at
from ptrfix.rules.qualifiers import in_local_style

_JUMPS = re.compile(rb"\b(?:goto|case)\b")
_TRANSPARENT = ("parenthesized_expression", "unary_expression", "condition_clause")
_MAY_SKIP = ("conditional_expression", "lambda_expression", "comma_expression", "sizeof_expression")


def companion_name(term: Term, variable: Value) -> str:
    body, node = variable.body, variable.node
    identity = f"{body.path}:{body.offset_of(node)}:{chain_of(term)}"
    return name_for(body, node, syntax.text(node), identity)


@dataclass(frozen=True)
class Adder:
    """Adds what one term needs. `codes_of` gives None for a value that is never used."""

    term: Term
    type_name: str
    codes_of: Callable[[Term], Sequence[Code] | None]
    place_at: Callable[[Body, Node], Place]
    asking_names: frozenset[str]  # of the calls whose own fix may read a new local

    def companion(self, join: Join) -> Code | None:
        """A local that is given the type wherever the variable is given a value."""
        body, name = join.end.body, join.variable
        if name is None or join.end.frame is not None or statements.own_text(body, name) is None:
            return None
        code = self._beside(Value(body, name))
        needs: list[Need] = []
        is_declared = False
        remaining = list(join.branches)
        for statement, branches in _by_guarding_statement(body, name, join.branches).items():
            if made := self._after_guard(Value(body, statement), branches, code):
                needs += made
                remaining = [each for each in remaining if each not in branches]
        for branch in remaining:
            start = branch.route.start if isinstance(branch.route, Flow) else None
            is_declared |= start == name
            add = self._declaration if start == name else self._assignment
            if start is None or (made := add(body, start, branch, code)) is None:
                return None
            needs += made
        if not is_declared:
            if (made := self._declaration(body, name, None, code)) is None:
                return None
            needs += [each._replace(is_default=True) for each in made]
        return code.needing(needs)

    def parameter(self, join: Join) -> Code | None:
        """A parameter before the pointer's, and an argument for it in every call."""
        callers, position = join.callers, parameter_position(join.end)
        if callers is None or position is None or callers.doubt or callers.obstacle:
            return None
        function, index = position
        code = self._beside(join.end)
        slot = f"type {chain_of(self.term)}"
        signatures = (
            self._in_signature(each, index, slot, function, code) for each in callers.declarations
        )
        arguments = (
            self._in_call(each.route.call, index, slot, each)
            if isinstance(each.route, Call)
            else None
            for each in join.branches
        )
        needs: list[Need] = []
        for made in chain(signatures, arguments):
            if made is None:
                return None
            needs += made
        return code.needing(needs)

    def hoisted(self, code: Code) -> Code | None:
        """A local for a type whose expression cannot be repeated."""
        if code.origin is None or code.origin.frame is not None:
            return None
        body, node, _ = code.origin
        view, statement = body.view, syntax.statement_of(node)
        span, function = statements.own_text(body, node), syntax.function_of(node)
        if span is None or function is None or not syntax.holds(function.children[-1], statement):
            return None
        name = name_for(body, node, _sole_variable(body, statement), f"{body.path}:{span.start}")
        held = code.held
        is_described = held is not None and calls.is_described(view, held) and held.pointers == 1
        exact = (
            f"{held.name} *"
            if held and is_described and view.symbols.library.owns(held.name)
            else None
        )
        declared = in_local_style(view, exact or self.type_name, node)
        slot, text = f"hoisted {span.start}", one_line(body, span, keeps_comments=True)
        if "//" not in text and self._can_move(body, node, statement):
            written = "auto *" if held is None and declared.endswith("*") else declared
            needs = statements.before(
                body, statement, slot, f"{_declaring(written, name)} = {text};"
            )
            edits: tuple[Insertion, ...] = (Insertion(*span, name),)
        elif held is not None and statement.parent is not None and node.parent is not None:
            needs = statements.at_top(
                body, function, slot, f"{_declaring(declared, name)} = {_null(body)};"
            )
            edits = (
                Insertion(span.start, span.start, f"({name} = "),
                Insertion(span.end, span.end, ")"),
            )
            if not self._is_read_later(statement, node):
                return None
        else:
            return None
        if needs is None:
            return None
        needs.append(Need(body.path, span.start, "in place", edits))
        return Code((Added(name, body, None, statement),), held, is_indirect=True).needing(needs)

    def _is_read_later(self, statement: Node, node: Node) -> bool:
        """An assignment within a statement is not ordered before another operand's read."""
        outer = (each for each in syntax.ancestors(node) if syntax.holds(statement, each))
        taking = [each for each in outer if each.type in ("call_expression", "new_expression")]
        return not any(syntax.callee_name(each) in self.asking_names for each in taking) and all(
            self._is_plain_call(each) for each in taking
        )

    def _is_plain_call(self, call: Node) -> bool:
        return (
            call.type == "call_expression"
            and re.match(r"Create|LLVM|get", syntax.callee_name(call)) is not None
        )

    def _can_move(self, body: Body, node: Node, statement: Node) -> bool:
        """Whether the expression can be evaluated just before its statement."""
        view = body.view
        if not statements.is_in_block(statement) or (
            not calls.is_c(view) and view.words.has("goto")
        ):
            return False
        if statement.type not in (
            "expression_statement",
            "declaration",
            "return_statement",
            "if_statement",
        ):
            return False
        if not self.asking_names.isdisjoint(re.findall(r"\w+", syntax.text(node))):
            return False
        child = node
        for outer in syntax.ancestors(node):
            if outer.type in _MAY_SKIP or flow.is_debug_only(view, outer):
                return False
            is_lazy = (
                syntax.operator(outer) in ("&&", "||", "and", "or") or outer.type == "if_statement"
            )
            others = [each for each in outer.named_children if each != child]
            if is_lazy and child != outer.named_children[0]:
                return False
            if not is_lazy and not all(_is_inert(body, each) for each in others):
                return False
            if outer == statement:
                return len(statement.children_by_field_name("declarator")) < 2
            child = outer
        return False

    def _beside(self, variable: Value) -> Code:
        body, node = variable.body, variable.node
        local = scopes.local_named(body.view, node)
        cell = local_cell(local, type_of_local(body.view, local)) if local else None
        leaf = Added(companion_name(self.term, variable), body, cell)
        held = parse_type(self.type_name) if "*" in self.type_name else None
        return Code((leaf,), held and held._replace(resolved=True), is_indirect=True)

    def _value(
        self, branch: Branch, body: Body, at: Node, fits: Callable[[Code], bool] = bool
    ) -> tuple[str, list[Need]] | None:
        """Text for the branch's type that is safe to evaluate even if the pointer is null."""
        codes = self.codes_of(branch.term)
        if codes is None:
            return _null(body), []
        place = self.place_at(body, at)
        for code in (
            each for each in codes if not (each.is_once or each.must_wait_for_use) and fits(each)
        ):
            if code.asked is not None:
                code = Code((code.asked, " ? ", code, f" : {_null(body)}"), is_postfix=False)
            if (text := written_at(code, place)) is not None:
                return as_text(text, body), list(code.needs)
        return None

    def _declaration(
        self, body: Body, name: Node, branch: Branch | None, code: Code
    ) -> list[Need] | None:
        view, slot = body.view, code.key
        local, statement = scopes.local_named(view, name), syntax.statement_of(name)
        if local is None:
            return None
        declared = _declaring(in_local_style(view, self.type_name, name), code.key)
        if scopes.is_parameter(local):
            return self._at_entry(body, name, branch, code, declared)
        if statement.type != "declaration" or statement.parent is None:
            return None
        is_listed = statement.parent.type in ("compound_statement", "case_statement")
        outer = statement if is_listed else syntax.statement_of(statement)
        outer = syntax.statement_of(outer) if outer.type == "init_statement" else outer
        is_first = statement.child_by_field_name("declarator") == _declarator_of(name)
        if not is_listed and not (
            outer.type in ("for_statement", "if_statement")
            and is_first
            and statements.is_in_block(outer)
        ):
            return None
        at = statement.children[-1] if is_listed else outer.children[0]
        later = [
            each
            for each in statement.children_by_field_name("declarator")
            if each.start_byte > name.start_byte
        ]
        if local.value is not None and not all(is_pure(view, each) for each in later):
            return None
        value = self._value(branch, body, at) if branch else (_null(body), [])
        if value is None:
            return None
        # A jump may pass a declaration only if it has no initialiser.
        is_bare = local.value is None and (calls.is_c(view) is False and _JUMPS.search(view.code))
        text = f"{declared};" if is_bare else f"{declared} = {value[0]};"
        placed = (statements.after if is_listed else statements.before)(body, outer, slot, text)
        return placed and placed + value[1]

    def _after_guard(self, guard: Value, branches: list[Branch], code: Code) -> list[Need] | None:
        """One assignment after the `if`, in place of one within each part of its condition."""
        body, last = guard.body, guard.node.children[-1]
        merged = Branch(Join(guard, tuple(branches)))
        value = self._value(merged, body, last, lambda each: not _has_added(each))
        if value is None or written_at(code, self.place_at(body, last)) is None:
            return None
        placed = statements.after(body, guard.node, code.key, f"{code.key} = {value[0]};")
        return placed and placed + value[1]

    def _at_entry(
        self, body: Body, name: Node, branch: Branch | None, code: Code, declared: str
    ) -> list[Need] | None:
        function = syntax.function_of(name)
        block = function.child_by_field_name("body") if function else None
        codes = self.codes_of(branch.term) if branch else ()
        if function is None or block is None:
            return None
        # Where the type comes in as a parameter, that parameter is the companion.
        if passed := next((each for each in codes or () if each.key == code.key), None):
            span = body.written(block)
            return span and [*passed.needs, Need(body.path, span.start, code.key, ())]
        value = self._value(branch, body, block.children[0]) if branch else (_null(body), [])
        placed = value and statements.at_top(body, function, code.key, f"{declared} = {value[0]};")
        return placed and value and placed + value[1]

    def _assignment(
        self, body: Body, assignment: Node, branch: Branch, code: Code
    ) -> list[Need] | None:
        name, span = code.key, statements.own_text(body, assignment)
        own = next(each for each in code.leaves if isinstance(each, Added))
        codes = self.codes_of(branch.term)
        if unchanged := next((each for each in codes or () if each.key == name), None):
            return [*unchanged.needs, Need(body.path, body.offset_of(assignment), name, ())]
        if span is None or written_at(code, self.place_at(body, assignment)) is None:
            return None

        def is_ordered(each: Code) -> bool:
            """Another companion of the variable may have been updated already."""
            return all(
                leaf == own
                for leaf in each.leaves
                if isinstance(leaf, Added) and leaf.beside == own.beside
            )

        def is_early(each: Code) -> bool:
            named = (leaf for leaf in each.leaves if isinstance(leaf, Local | Added))
            return all(
                (leaf.cell != own.beside)
                if isinstance(leaf, Local)
                else leaf.statement is None and leaf.beside != own.beside
                for leaf in named
            )

        statement, parent = syntax.statement_of(assignment), assignment.parent or assignment
        if (
            self._opens(body, assignment, statement)
            and (early := self._value(branch, body, assignment, is_early))
            and (placed := statements.before(body, statement, name, f"{name} = {early[0]};"))
        ):
            return placed + early[1]
        if (value := self._value(branch, body, assignment, is_ordered)) is None:
            return None
        text, needs = value
        if parent.type == "expression_statement" and (
            placed := statements.after(body, parent, name, f"{name} = {text};")
        ):
            return placed + needs
        edits = [Insertion(span.end, span.end, f", {name} = {text}")]
        if _is_discarded(assignment):
            return [*needs, Need(body.path, span.start, name, tuple(edits))]
        target = syntax.compact(assignment.children[0])
        is_enclosed = parent.type == "parenthesized_expression"
        # The grammar cannot read `(a = b, c)`, so the assignment gets parentheses of its own.
        opening = (Insertion(span.start, span.start, "(" * (2 - is_enclosed)),)
        closing = (Insertion(span.end, span.end, f", {target}" + ")" * (not is_enclosed)),)
        return [
            *needs,
            Need(body.path, span.start, "", (*opening, Insertion(span.end, span.end, ")"))),
            Need(body.path, span.start, name, tuple(edits)),
            Need(body.path, span.start, "~value", closing),
        ]

    def _opens(self, body: Body, assignment: Node, statement: Node) -> bool:
        """Whether an `if` runs the assignment first, and no site in it reads the old companion."""
        child = assignment
        for outer in syntax.ancestors(assignment):
            if outer == statement:
                break
            if (
                outer.type not in (*_TRANSPARENT, "binary_expression")
                or outer.named_children[0] != child
            ):
                return False
            child = outer
        inside = [each for each in syntax.descendants(assignment) if each.type == "call_expression"]
        return statement.type == "if_statement" and all(
            calls.is_library_call(body.view, each)
            and syntax.callee_name(each) not in self.asking_names
            for each in inside
        )

    def _in_signature(
        self, declared: Function, index: int, slot: str, function: Function, code: Code
    ) -> list[Need] | None:
        body, parameter = declared.body, declared.parameters[index]
        span = statements.own_text(body, parameter)
        if span is None or (
            body.expansion
            and body.expansion.invocation_at(parameter.parent.start_byte if parameter.parent else 0)
        ):
            return None
        if not _knows_type(body, self.type_name):
            return None
        is_own = (body.path, body.offset_of(declared.node)) == (
            function.body.path,
            function.body.offset_of(function.node),
        )
        declarator = parameter.child_by_field_name("declarator")
        named = syntax.declared_name(declarator) if declarator else None
        name = code.key if is_own else ""
        if declared.node.type == "function_declarator" and named and named.type == "identifier":
            name = companion_name(self.term, Value(body, named))
        text = _declaring(in_local_style(body.view, self.type_name, parameter), name)
        text += f" = {_null(body)}" if parameter.child_by_field_name("default_value") else ""
        return [
            Need(
                body.path,
                span.start,
                slot,
                (Insertion(span.start, span.start, f"{text}, "),),
                not is_own,
            )
        ]

    def _in_call(self, call: Value, index: int, slot: str, branch: Branch) -> list[Need] | None:
        body, arguments = call.body, syntax.arguments(call.node)
        if index >= len(arguments):
            return [] if self.codes_of(branch.term) is None else None
        span, listed = (
            body.written(arguments[index]),
            statements.own_text(body, call.node.children[-1]),
        )
        value = self._value(branch, body, arguments[index])
        if span is None or listed is None or value is None or not listed.covers(span):
            return None
        text, needs = value
        at = _before_comments(body, span.start)
        return [*needs, Need(body.path, at, slot, (Insertion(at, at, f"{text}, "),))]


def _by_guarding_statement(
    body: Body, name: Node, branches: Sequence[Branch]
) -> dict[Node, list[Branch]]:
    """The assignments in `if (!(p = ...)) fail;`, where `p` is next read after that statement."""
    graph, life = body.graph, life_of(body, name)
    found: dict[Node, dict[int, Branch]] = {}
    for branch in branches:
        start = branch.route.start if isinstance(branch.route, Flow) else name
        statement = syntax.statement_of(start)
        is_guard = statement.type == "if_statement" and statements.is_in_block(statement)
        if start != name and is_guard and start in graph.after:
            found.setdefault(statement, {})[graph.after[start]] = branch
    return {
        statement: list(held.values())
        for statement, held in found.items()
        if set(graph.nearest([end := graph.after[statement]], Marks(life.steps))) == set(held)
        and not any(graph.leads(step, life.reads, sorted({end, *life.steps})) for step in held)
    }


def _is_discarded(node: Node) -> bool:
    parent = node.parent or node
    if parent.type == "comma_expression":
        return syntax.is_field(node, "left") or _is_discarded(parent)
    is_clause = syntax.is_field(node, "update") or syntax.is_field(node, "initializer")
    return is_clause or parent.type == "expression_statement"


def _has_added(code: Code) -> bool:
    return any(isinstance(each, Added) for each in code.leaves)


def _before_comments(body: Body, offset: int) -> int:
    """A comment such as `/*Ptr=*/` stays with its argument."""
    file = body.unit.file
    start = len(file.masked[:offset].rstrip())
    gap = file.source[start:offset]
    return (
        start + gap.index(b"/*")
        if b"/*" in gap and b"\n" not in gap[gap.index(b"/*") :]
        else offset
    )


def _knows_type(body: Body, type_name: str) -> bool:
    """Whether the class is declared in the file: a header may declare only those that it names."""
    includes, prefixes = body.view.symbols.includes, body.view.symbols.library.include_prefixes
    *scope, name = type_name.rstrip("* ").split("::")
    return any(
        any(each.scope == tuple(scope) for each in search.declarations(file, name))
        or any(
            each.startswith(prefixes, 1) and ("IR/" in each or "-c/" in each)
            for each in file.includes
        )
        for file in includes.project
    ) or includes.main.mentions(type_name.rstrip("* "))


def _is_inert(body: Body, node: Node) -> bool:
    """Whether an operand neither has effects nor could see those of a call that is moved."""
    return node.type.endswith(
        ("declarator", "identifier", "type", "specifier", "qualifier")
    ) or is_pure(body.view, node)


def _sole_variable(body: Body, statement: Node) -> str:
    declarator = (
        statement.child_by_field_name("declarator") if statement.type == "declaration" else None
    )
    name = syntax.declared_name(declarator) if declarator else None
    return (
        syntax.text(name)
        if name and name.type == "identifier" and is_never_written(body, name)
        else ""
    )


def _declarator_of(name: Node) -> Node:
    while name.parent is not None and name.parent.type.endswith("declarator"):
        name = name.parent
    return name


def _declaring(type_name: str, name: str) -> str:
    return (type_name + name if type_name.endswith("*") else f"{type_name} {name}").rstrip()


def _null(body: Body) -> str:
    if not calls.is_c(body.view) and not (
        body.path.endswith(".h") and body.unit.file.mentions('extern "C"')
    ):
        return "nullptr"
    return "NULL" if body.view.symbols.includes.mention("NULL") else "0"
