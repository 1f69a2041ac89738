"""A function that gives a member by reference, so that its callers read and write that member."""

from ptrfix.cpp.control.bodies import Body
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.uses.accesses import Access, Use, access_as_element, access_of
from ptrfix.cpp.uses.cells import Storage, cell_of
from ptrfix.index.callers import callers_of
from ptrfix.index.functions import Function
from ptrfix.index.project import Index, Mention
from ptrfix.index.writers import Write


def gives_reference(function: Function) -> bool:
    return not function.is_lambda and "&" in syntax.text(function.node).partition("(")[0]


def member_given_by(function: Function) -> Mention | None:
    """The member or global that the function's only `return` names."""
    body, graph = function.body, function.body.graph
    if body.unseen or graph.tangles or function.node.has_error or len(graph.returns) != 1:
        return None
    node = syntax.unwrap(graph.returns[0])
    cell = cell_of(body.view, node) if node.type in (*syntax.NAMES, "field_expression") else None
    is_shared = cell is not None and cell.storage in (Storage.MEMBER, Storage.GLOBAL)
    return Mention(body, node) if is_shared else None


def writes_through_accessor(project: Index, write: Write) -> list[tuple[Body, Access]] | None:
    """If the write only returns a table or an element by reference: what each caller does to it."""
    body, actor = write.body, write.access.actor
    if actor.type != "return_statement" or syntax.function_of(actor) != body.function:
        return None
    function, given = Function(body, body.function or actor), syntax.unwrap(actor.children[1])
    is_element = given.type == "subscript_expression" and given.children[0] == write.target
    if not (gives_reference(function) and (is_element or given == write.target)):
        return None
    if (callers := callers_of(project, function)).doubt:
        return None
    accesses = ((each.body, _of_result(each, is_element)) for each in callers.calls)
    return [(caller, access) for caller, access in accesses if access.use is not Use.READ]


def _of_result(call: Mention, is_element: bool) -> Access:
    view = call.body.view
    return access_as_element(view, call.node) if is_element else access_of(view, call.node, True)
