"""The definitions that reach a read of a local."""

from collections.abc import Iterator

from tree_sitter import Node

from ptrfix.cpp.control.bodies import Body
from ptrfix.cpp.control.changes import (
    changes_of,
    is_disturbed,
    life_of,
    may_write_anything,
    step_of,
)
from ptrfix.cpp.control.graph import ENTRY, Marks
from ptrfix.cpp.names import flow, scopes
from ptrfix.cpp.names.inference import class_of, is_value_or_type, type_of, type_of_local
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.parsing.declarations import Declaration, Kind
from ptrfix.cpp.uses import calls
from ptrfix.cpp.uses.accesses import Use, access_of, is_array, is_only_read, only_reads_elements
from ptrfix.cpp.uses.cells import Storage, cell_of, local_cell, table_of
from ptrfix.cpp.uses.effects import has_own_effect
from ptrfix.index.lending import life_in
from ptrfix.index.project import Index
from ptrfix.infer import outputs
from ptrfix.infer.cases import may_run
from ptrfix.infer.causes import unknown
from ptrfix.infer.terms import (
    NOTHING,
    Applied,
    Assign,
    Branch,
    Flow,
    Join,
    Lasting,
    Term,
    Value,
    Whenever,
)
from ptrfix.infer.tuples import part_bound, part_tied
from ptrfix.memo import remembered

_COMPUTED = ("call_expression", "binary_expression")


def is_alias(body: Body, local: Declaration) -> bool:
    held = type_of_local(body.view, local)
    is_view = calls.is_view(body.view, held)
    is_reference = (local.type and local.type.reference) or (held and held.reference)
    return bool(is_reference) or (is_view and not scopes.is_parameter(local))


def is_binding(local: Declaration) -> bool:
    """As the `a` of `auto [a, b]` is."""
    holder = local.node.parent if local.node else None
    return holder is not None and holder.type == "structured_binding_declarator"


def is_never_written(body: Body, name: Node) -> bool:
    return not body.may_change_unseen(syntax.text(name)) and is_only_read(body.view, name)


def kept_value(body: Body, name: Node) -> Node | None:
    """The initializer of the local that the name reads, if nothing writes that again."""
    local = scopes.find_local(body.view, syntax.text(name), name) if not name.child_count else None
    if local is None or local.node is None or local.static:
        return None
    if scopes.lambdas_between(body.view, local.node, name):
        return None
    first = flow.initializer(local)
    return first if first and is_never_written(body, local.node) else None


def in_own_frame(value: Value, local: Declaration) -> Value:
    """A local that a lambda captures belongs to the function around it."""
    frame = value.frame
    while frame and local.node and not syntax.holds(frame.function.node, local.node):
        frame = frame.call.frame
    return value._replace(frame=frame)


def read_of_local(project: Index | None, value: Value, local: Declaration) -> Term:
    body, name = value.body, local.node
    if name is None or local.kind is not Kind.VARIABLE:
        return unknown(value, f"`{local.name}` is no variable")
    declared = in_own_frame(value, local).at(name)
    # A lambda may run after the loop, when the element has changed.
    is_item = range_read_by(body, local) and not scopes.lambdas_between(body.view, name, value.node)
    if is_alias(body, local) and not (
        is_item or _is_bound_for_good(body, local) or _holds_result(body, local)
    ):
        if table := _stored_table_behind(body, local):
            return Join(value, (Branch(Applied("item", declared.at(table)), Lasting()),))
        return unknown(declared, f"`{local.name}` is a reference, so other code may change it")
    if local.static:
        return _read_of_static(value, local, name)
    held = type_of_local(body.view, local)
    if is_never_written(body, name) or is_value_or_type(body.view, held):
        return Join(value, (Branch(declared, Flow(name, ())),), name)
    if value.node not in body.graph.after:
        return unknown(value, "the code around it cannot be analysed")
    latest = _latest_writes(project, value, local, name)
    is_lost = not isinstance(latest, Join) or latest.is_open
    # A lambda may run at any time, so any assignment may be the last that it makes or sees.
    if is_lost and body.graph.lambdas and (targets := _targets_of(body, local)):
        return Join(value, tuple(Branch(declared.at(each), Whenever(name)) for each in targets))
    return latest


def _latest_writes(project: Index | None, value: Value, local: Declaration, name: Node) -> Term:
    body, graph, declared = value.body, value.body.graph, in_own_frame(value, local).at(name)
    life, held = life_in(project, body, name), type_of_local(body.view, local)
    is_lent = life.escaped is not None and held and held.pointers == 1 and not body.unseen
    loans = outputs.loans_of(project, body, name) if project and is_lent else None
    cell = local_cell(local, held)
    is_known = loans or (life.escaped is None and not body.may_change_unseen(local.name))
    marks = Marks(life.steps) if is_known else changes_of(body, cell, may_write_anything)
    if is_disturbed(body, value.node, marks):
        return unknown(value, f"`{local.name}` is changed in the same expression that reads it")
    skipping = {step for step, loan in (loans or {}).items() if outputs.may_skip(loan)}
    stops = [each for each in life.steps if each not in skipping] if skipping else life.steps
    branches = []
    pending, seen = [graph.after[value.node]], set[int]()
    for point in pending:
        for step in sorted(set(graph.nearest([point], marks)) - seen):
            seen.add(step)
            if (
                (frame := declared.frame)
                and frame.function.body is body
                and not may_run(frame, step)
            ):
                continue
            access = life.writes.get(step)
            if access is not None and access.use is Use.ASSIGN:
                target = syntax.unwrap(access.actor.children[0])
                branches.append(Branch(declared.at(target), Flow(access.actor, stops)))
            elif step == life.declaration or (step == ENTRY and life.declaration is None):
                branches.append(Branch(declared, Flow(name, stops)))
            elif access is not None and (tied := part_tied(declared.at(access.actor), local.name)):
                branches.append(Branch(tied, Flow(access.actor, stops, True)))
            elif loans and (loan := loans.get(step)) and access and access.use is Use.ESCAPE:
                stored = outputs.stored_by(declared, loan)
                branches.append(Branch(stored, Flow(loan.call, stops)))
                pending += [step - 1] if step in skipping else []
            elif step != ENTRY:
                actor = declared.at(graph.nodes[step] or name)
                text = f"`{local.name}` may be changed by `{syntax.brief(actor.node)}`"
                branches.append(Branch(unknown(actor, text)._replace(actor=actor)))
                if access is None or access.use is not Use.CHANGE:
                    pending.append(step - 1)  # it may also have been left as it was
    return Join(value, tuple(branches), name)


def _read_of_static(value: Value, local: Declaration, name: Node) -> Term:
    """Any of its assignments may have been the last, and in any call."""
    if (targets := _targets_of(value.body, local)) is None:
        text = f"an earlier call may have set `{local.name}`"
        return unknown(in_own_frame(value, local).at(name), text)
    return Join(value, tuple(Branch(Value(value.body, each), Lasting()) for each in targets))


@remembered
def _targets_of(body: Body, local: Declaration) -> list[Node] | None:
    """The declared name of a pointer and each that is assigned, if nothing else may change it."""
    view, held = body.view, type_of_local(body.view, local)
    if local.node is None or body.unseen or not (held and held.pointers):
        return None
    accesses = (access_of(view, each) for each in flow.uses(view, local.node))
    writes = [each for each in accesses if each.use is not Use.READ]
    if any(each.use is not Use.ASSIGN for each in writes):
        return None
    return [local.node, *(syntax.unwrap(each.actor.children[0]) for each in writes)]


def _is_bound_for_good(body: Body, local: Declaration) -> bool:
    """A reference to an object of a class stands for that object, whatever happens to it."""
    held = type_of_local(body.view, local)
    symbols = body.view.symbols
    if held is None or held.pointers or held.is_builtin or not held.resolved:
        return False
    is_unassignable = calls.is_steady(body.view, held) or is_value_or_type(body.view, held)
    return is_unassignable or held.name not in symbols.library.bases


def _holds_result(body: Body, local: Declaration) -> bool:
    """Whether the reference is bound to a pointer that is computed afresh, and only read."""
    view, bound = body.view, flow.initializer(local)
    given = type_of(view, bound) if bound and bound.type in _COMPUTED else None
    if bound is None or given is None or given.reference or given.pointers != 1:
        return False
    is_getter = calls.is_library_call(view, bound) and not has_own_effect(view, bound)
    return not is_getter and local.node is not None and is_never_written(body, local.node)


def _stored_table_behind(body: Body, local: Declaration) -> Node | None:
    """The member or global that holds the element which the reference is bound to."""
    element = flow.initializer(local)
    is_element = element and element.type in ("subscript_expression", "call_expression")
    table = table_of(body.view, element) if element and is_element else None
    cell = cell_of(body.view, table) if table else None
    return table if cell and cell.storage in (Storage.MEMBER, Storage.GLOBAL) else None


def reference_in(address: Value) -> Declaration | None:
    """The `x` of `&x`, if it is a local reference."""
    view, node = address.body.view, address.node
    if not syntax.takes_address(node):
        return None
    name = node.children[-1]
    local = scopes.find_local(view, syntax.text(name), name)
    return local if local and local.type and local.type.reference else None


def address_of_referent(value: Value) -> Join | None:
    """After `T &x = *p`, `&x` is what `p` was."""
    local = reference_in(value)
    if local is None or local.node is None or local.static:
        return None
    bound = syntax.unwrap(flow.initializer(local) or local.node)
    if not syntax.is_dereference(bound):
        return None
    pointer = in_own_frame(value, local).at(syntax.unwrap(bound.children[-1]))
    return Join(value, (Branch(pointer, Flow(local.node, (), True)),))


def range_read_by(body: Body, local: Declaration) -> Node | None:
    """The range of the loop that has this variable, if the loop leaves its elements alone."""
    loop = local.value.parent if local.value else None
    is_loop = loop is not None and loop.type == "for_range_loop"
    return local.value if loop and is_loop and only_reads_elements(body.view, loop) else None


def definition_of(value: Value) -> Iterator[Term]:
    """The forms of a name that is being assigned or declared, other than as a parameter."""
    node = syntax.with_parentheses(value.node)
    if (assigned := flow.assigned_value(node)) is not None:
        yield Join(value, (Branch(value.at(assigned), Assign(node.parent or node)),))
        return
    view = value.body.view
    local = scopes.local_named(view, value.node)
    if local is None or is_array(view, value.node):
        return
    if (initial := flow.initializer(local)) is not None:
        yield Join(value, (Branch(value.at(initial)),))
    elif bound := part_bound(value, local):
        yield Join(value, (Branch(bound),))
    elif local.value is None or syntax.compact(local.value) in ("{}", "()"):
        held = type_of_local(view, local)
        yield from (
            [NOTHING] if held and (held.pointers or (held.is_builtin and not local.value)) else []
        )
    elif local.value.parent is not None and local.value.parent.type == "for_range_loop":
        # A map's items are its values, and not the entries that a loop gets.
        is_keyed = calls.is_map(view, class_of(view, local.value))
        is_last = value.node.next_named_sibling is None
        is_item = (is_keyed and is_last) if is_binding(local) else not is_keyed
        element: Term = Applied("item", value.at(local.value))
        if changed := _changed_while_read(value.body, local.value):
            element = unknown(value, f"`{changed}` may be changed while the loop goes through it")
        yield from [Join(value, (Branch(element, Flow(local.value, ())),))] if is_item else []


def _changed_while_read(body: Body, ranged: Node) -> str | None:
    """A local table that the range is made from, and that its loop may write."""
    view, loop = body.view, ranged.parent or ranged
    first, last = step_of(body, ranged) or ENTRY, step_of(body, loop) or len(body.graph.nodes)
    for node in (each for each in syntax.descendants(ranged) if each.type == "identifier"):
        local = scopes.find_local(view, syntax.text(node), node)
        is_table = is_array(view, node) or calls.is_container(view, type_of(view, node))
        if local and local.node and is_table:
            life = life_of(body, local.node, True)
            if life.has_escaped_by(last) or Marks(life.steps).has_any(first + 1, last):
                return local.name
    return None


def is_definition(value: Value) -> bool:
    node = value.node
    if flow.assigned_value(syntax.with_parentheses(node)) is not None:
        return True
    return node.child_count == 0 and scopes.local_named(value.body.view, node) is not None
