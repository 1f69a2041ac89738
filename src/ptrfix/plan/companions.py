"""Give a pointer variable a second local, which holds its pointee."""

from collections.abc import Sequence

from tree_sitter import Node

from ptrfix.cpp.control.bodies import Body
from ptrfix.cpp.control.changes import life_of
from ptrfix.cpp.control.graph import Marks
from ptrfix.cpp.names import flow, scopes
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.text.lexing import has_word
from ptrfix.cpp.uses import calls
from ptrfix.cpp.uses.effects import is_pure
from ptrfix.infer.terms import Assign, Branch, Flow, Join, Value, with_root
from ptrfix.llvm.holders import in_member_initializer
from ptrfix.plan import statements
from ptrfix.plan.additions import Adder, declaring
from ptrfix.plan.code import Added, Code, Local
from ptrfix.plan.needs import Insertion, Need
from ptrfix.plan.placing import written_at
from ptrfix.plan.steadiness import is_steady_at, is_steady_between
from ptrfix.rules.qualifiers import in_local_style

_TRANSPARENT = ("parenthesized_expression", "unary_expression", "condition_clause")


def companion(adder: Adder, join: Join) -> Code | None:
    """A local that is given the type wherever the variable is given a value."""
    body, name = join.end.body, join.variable
    if name is None or join.end.frame is not None or statements.own_text(body, name) is None:
        return None
    if any(map(_is_given_unnamed, join.branches)):
        return None
    code = adder.beside(Value(body, name))
    needs: list[Need] = []
    is_declared = False
    remaining = list(join.branches)
    for statement, branches in _by_guarding_statement(body, name, join.branches).items():
        if made := _after_guard(adder, Value(body, statement), branches, code):
            needs += made
            remaining = [each for each in remaining if each not in branches]
    for branch in remaining:
        start = branch.route.start if isinstance(branch.route, Flow) else None
        is_declared |= start == name
        add = _declaration if start == name else _assignment
        if start is None or (made := add(adder, body, start, branch, code)) is None:
            return None
        needs += made
    if not is_declared:
        if (made := _declaration(adder, body, name, None, code)) is None:
            return None
        needs += [each._replace(is_default=True) for each in made]
    return code.needing(needs)


def _is_given_unnamed(branch: Branch) -> bool:
    """As an out-parameter, or as a part of a tuple."""
    start = branch.route.start if isinstance(branch.route, Flow) else None
    if start is None or start.child_count == 0:
        return bool(start and start.parent and start.parent.type.startswith("structured"))
    return "call_expression" in (start.type, start.children[0].type)


def _declaration(
    adder: Adder, body: Body, name: Node, branch: Branch | None, code: Code
) -> list[Need] | None:
    view, slot = body.view, code.key
    local, statement = scopes.local_named(view, name), syntax.statement_of(name)
    if local is None or statement == name:
        return None
    # After a `longjmp`, a volatile pointer has its last value, and its companion might not.
    if has_word(view.code[statement.start_byte : name.start_byte], "volatile"):
        return None
    # A later variable or parameter may hide the name of the type.
    holder = syntax.function_of(name) if scopes.is_parameter(local) else statement
    spelled = in_local_style(view, adder.type_name, (holder or statement).children[-1])
    declared = declaring(spelled, code.key, body)
    if scopes.is_parameter(local):
        return _at_entry(adder, body, name, branch, code, declared)
    if statement.type != "declaration" or statement.parent is None:
        return None
    if _declarator_of(name).parent != statement:
        return None  # it is a lambda's capture
    is_listed = statement.parent.type in ("compound_statement", "case_statement")
    outer = statement if is_listed else syntax.statement_of(statement)
    outer = syntax.statement_of(outer) if outer.type == "init_statement" else outer
    is_first = statement.child_by_field_name("declarator") == _declarator_of(name)
    if not is_listed and not (
        outer.type in ("for_statement", "if_statement")
        and is_first
        and statements.is_in_block(outer)
        and (calls.is_c(view) or not flow.has_labels(view))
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
    if any(has_word(each.text or b"", local.name) for each in later):
        return None

    def is_ready(each: Code) -> bool:
        return is_listed or is_steady_between(each, body, outer, _declarator_of(name))

    value = adder.value_of(branch, body, at, is_ready) if branch else (adder.null_in(body), [])
    if value is None:
        return None
    # A jump may pass a declaration only if it has no initialiser.
    is_bare = (
        local.value is None
        and not calls.is_c(view)
        and (flow.has_labels(view) or view.words.has("case"))
    )
    text = f"{declared};" if is_bare else f"{declared} = {value[0]};"
    placed = (statements.after if is_listed else statements.before)(body, outer, slot, text)
    return placed and placed + value[1]


def _after_guard(
    adder: Adder, guard: Value, branches: list[Branch], code: Code
) -> list[Need] | None:
    """One assignment after the `if`, in place of one within each part of its condition."""
    body, last = guard.body, guard.node.children[-1]
    merged = Branch(Join(guard, tuple(branches)))
    value = adder.value_of(merged, body, last, lambda each: not _has_added(each))
    if value is None or written_at(code, adder.place_at(body, last)) is None:
        return None
    placed = statements.after(body, guard.node, code.key, f"{code.key} = {value[0]};")
    return placed and placed + value[1]


def _at_entry(
    adder: Adder, body: Body, name: Node, branch: Branch | None, code: Code, declared: str
) -> list[Need] | None:
    function = syntax.function_of(name)
    block = function.child_by_field_name("body") if function else None
    codes = adder.codes_of(branch.term) if branch else ()
    if function is None or block is None:
        return None
    # Where the type comes in as a parameter, that parameter is the companion.
    if passed := next((each for each in codes or () if each.key == code.key), None):
        return list(passed.needs)
    value = adder.value_of(branch, body, block.children[0]) if branch else (adder.null_in(body), [])
    placed = value and statements.at_top(body, function, code.key, f"{declared} = {value[0]};")
    return placed and value and placed + value[1]


def _assignment(
    adder: Adder, body: Body, assignment: Node, branch: Branch, code: Code
) -> list[Need] | None:
    name, span = code.key, statements.own_text(body, assignment)
    own = next(each for each in code.leaves if isinstance(each, Added))
    codes = adder.codes_of(branch.term)
    if unchanged := next((each for each in codes or () if each.key == name), None):
        return [*unchanged.needs, Need(body.path, body.offset_of(assignment), name, ())]
    if span is None or in_member_initializer(assignment):
        return None
    if written_at(code, adder.place_at(body, assignment)) is None:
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
        assigned = Value(body, assignment.children[-1])
        return is_steady_at(adder.project, each, assigned) and all(
            (leaf.cell != own.beside)
            if isinstance(leaf, Local)
            else leaf.statement is None and leaf.beside != own.beside
            for leaf in named
        )

    statement, parent = syntax.statement_of(assignment), assignment.parent or assignment
    if (
        _opens(adder, body, assignment, statement)
        and statements.is_unconditional(body, statement, assignment)
        and (early := adder.value_of(branch, body, assignment, is_early))
        and (placed := statements.before(body, statement, name, f"{name} = {early[0]};"))
    ):
        return placed + early[1]
    # The companion's assignment follows the pointer's, so it sees what that has assigned.
    at = parent.children[-1] if parent.type == "expression_statement" else assignment
    value = adder.value_of(branch, body, at, is_ordered) or adder.value_of(
        _from_old_value(Value(body, assignment), branch, name), body, at, is_ordered
    )
    if value is None:
        return None
    text, needs = value
    if parent.type == "expression_statement" and (
        placed := statements.after(body, parent, name, f"{name} = {text};")
    ):
        return placed + needs
    edits = [Insertion(span.end, span.end, f", {name} = {text}")]
    # A bare comma would split the argument of a macro.
    is_argument = body.expansion and body.expansion.invocation_at(assignment.start_byte)
    if syntax.is_discarded(assignment):
        return None if is_argument else [*needs, Need(body.path, span.start, name, tuple(edits))]
    if _is_discarded_arm(assignment):
        return None  # both arms need one type, and the bare pointer would draw a warning
    result = "" if _ends_statement(assignment) else f", {syntax.compact(assignment.children[0])}"
    is_enclosed = parent.type == "parenthesized_expression" and not is_argument
    # The grammar cannot read `(a = b, c)`, so the assignment gets parentheses of its own.
    opening = (Insertion(span.start, span.start, "(" * (2 - is_enclosed)),)
    closing = (Insertion(span.end, span.end, result + ")" * (not is_enclosed)),)
    return [
        *needs,
        Need(body.path, span.start, "~opening", opening),
        Need(body.path, span.start, "", (Insertion(span.end, span.end, ")"),)),
        Need(body.path, span.start, name, tuple(edits)),
        Need(body.path, span.start, "~value", closing),
    ]


def _ends_statement(assignment: Node) -> bool:
    """As in `c && (p = q);`, where a bare `p` would draw a warning."""
    operand = syntax.with_parentheses(assignment)
    whole = operand.parent or operand
    is_last = syntax.operator(whole) in ("&&", "||") and whole.children[-1] == operand
    return is_last and syntax.is_discarded(whole)


def _is_discarded_arm(node: Node) -> bool:
    arm = syntax.with_parentheses(node)
    choice = arm.parent or arm
    if choice.type != "conditional_expression" or syntax.is_field(arm, "condition"):
        return False
    return syntax.is_discarded(syntax.with_parentheses(choice)) or _is_discarded_arm(choice)


def _from_old_value(assignment: Value, branch: Branch, name: str) -> Branch:
    """After `p = f(p)`, the update alone can still read what the companion held."""
    assigned = with_root(branch.term, assignment.at(assignment.node.children[-1]))
    return Branch(Join(assignment, (Branch(assigned, Assign(assignment.node, name)),)))


def _opens(adder: Adder, body: Body, assignment: Node, statement: Node) -> bool:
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
        and syntax.callee_name(each) not in adder.asking_names
        for each in inside
    )


def _by_guarding_statement(
    body: Body, name: Node, branches: Sequence[Branch]
) -> dict[Node, list[Branch]]:
    """The assignments in `if (!(p = ...)) fail;`, where `p` is next read after that statement."""
    graph, life = body.graph, life_of(body, name)
    found: dict[Node, dict[int, Branch]] = {}
    for branch in branches:
        start = branch.route.start if isinstance(branch.route, Flow) else name
        statement = syntax.statement_of(start)
        is_guard = _is_plain_if(statement) and statements.is_unconditional(body, statement, start)
        if start != name and is_guard and start in graph.after:
            found.setdefault(statement, {})[graph.after[start]] = branch
    return {
        statement: list(held.values())
        for statement, held in found.items()
        if set(graph.nearest([end := graph.after[statement]], Marks(life.steps))) == set(held)
        and not any(graph.leads(step, life.reads, sorted({end, *life.steps})) for step in held)
    }


def _is_plain_if(statement: Node) -> bool:
    """The names in it mean the same just after it."""
    condition = statement.child_by_field_name("condition")
    if statement.type != "if_statement" or condition is None:
        return False
    declares = any(e.type in ("init_statement", "declaration") for e in condition.named_children)
    return not declares and statements.is_in_block(statement)


def _has_added(code: Code) -> bool:
    return any(isinstance(each, Added) for each in code.leaves)


def _declarator_of(name: Node) -> Node:
    while name.parent is not None and name.parent.type.endswith("declarator"):
        name = name.parent
    return name
