"""The steps of one function that assign a member under one spelling, or may change it."""

from functools import partial

from tree_sitter import Node

from ptrfix.cpp.control.bodies import Body
from ptrfix.cpp.control.changes import MayWrite, changes_of, may_write_anything
from ptrfix.cpp.control.graph import Marks
from ptrfix.cpp.names import flow, scopes
from ptrfix.cpp.names.inference import type_of
from ptrfix.cpp.names.views import View
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.uses import calls
from ptrfix.cpp.uses.accesses import Use, access_of
from ptrfix.cpp.uses.cells import Cell, Storage, cell_of
from ptrfix.index.project import Index
from ptrfix.index.reaching import may_write
from ptrfix.memo import remembered


@remembered
def writing_test(project: Index) -> MayWrite:
    return partial(may_write, project)


def test_for(project: Index | None) -> MayWrite:
    return writing_test(project) if project else may_write_anything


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
        node = parent if node.type == "field_identifier" or syntax.is_dereference(parent) else node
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
