"""Statements that end the program, by a function or macro whose definition is out of sight."""

from tree_sitter import Node

from ptrfix.cpp.names.inference import callee
from ptrfix.cpp.names.methods import method_at
from ptrfix.cpp.names.scopes import find_local
from ptrfix.cpp.names.views import View
from ptrfix.cpp.parsing import search, syntax
from ptrfix.memo import remembered


@remembered
def fatal_statements(view: View) -> frozenset[Node]:
    names = {each.partition("(")[0] for each in view.symbols.library.lists["no-return"]}
    offsets = (at for name in filter(view.words.has, names) for at in view.words.offsets(name))
    statements = (syntax.statement_of(view.node_at(at, at + 1)) for at in offsets)
    return frozenset(each for each in statements if _is_fatal(view, each))


def _is_fatal(view: View, statement: Node) -> bool:
    if (call := unseen_call(view, statement)) is None:
        return False
    listed, name = view.symbols.library.lists["no-return"], syntax.callee_name(call)
    this = method_at(view, call).this
    # A base that is out of sight may have a method with an everyday name, such as `exit`.
    is_everyday = name.isalpha() and name.islower()
    may_be_method = is_everyday and this and view.symbols.has_unseen_base(this)
    is_global = syntax.compact(call.children[0]).removesuffix(name) in ("", "::", "std::", "llvm::")
    is_listed = name in listed or syntax.compact(call) in listed
    # An argument may lead to a namesake in another namespace.
    namesakes = (search.declarations(each, name) for each in view.symbols.includes.mentioning(name))
    return is_listed and is_global and not may_be_method and not any(namesakes)


def unseen_call(view: View, statement: Node) -> Node | None:
    """A statement's call of a function or macro out of sight, less what is streamed to it."""
    if statement.type != "expression_statement" or statement.named_child_count != 1:
        return None
    call = statement.children[0]
    while syntax.operator(call) == "<<":
        call = call.children[0]
    if call.type != "call_expression" or syntax.receiver(call):
        return None
    is_seen = callee(view, call).declarations or find_local(view, syntax.callee_name(call), call)
    return None if is_seen else call
