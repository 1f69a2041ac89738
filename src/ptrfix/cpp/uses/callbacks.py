"""How a function pointer, or a wrapper such as `std::function`, takes an argument."""

from tree_sitter import Node

from ptrfix.cpp.names.methods import method_at
from ptrfix.cpp.names.scopes import find_local
from ptrfix.cpp.names.symbols import Scope
from ptrfix.cpp.names.views import View
from ptrfix.cpp.parsing.declarations import Declaration, Kind


def takes_copy(view: View, callback: Declaration, call: Node, index: int) -> bool:
    """Whether it is a variable whose type says so. An alias could hide a reference."""
    typed = _spelling_out(view, callback, call) if callback.kind is Kind.VARIABLE else None
    if typed is None or typed.called is None or typed.called.variadic:
        return False
    wrapper = typed.type and typed.type.name.rpartition("::")[2]
    if wrapper and wrapper not in view.symbols.library.lists["callbacks"]:
        return False
    taken = next(iter(typed.called.parameters[index:]), None)
    return taken is not None and not taken.reference and (taken.pointers > 0 or taken.is_builtin)


def _spelling_out(view: View, callback: Declaration, call: Node) -> Declaration | None:
    """The variable itself, or the alias that names its type."""
    if callback.called is not None or callback.type is None:
        return callback
    name, scope = callback.type.name, method_at(view, call).scope
    if find_local(view, name, call) or name in scope.generics:
        return None
    is_local = find_local(view, callback.name, call) == callback
    where = scope if is_local else Scope(callback.scope)
    meant = view.symbols.lookup(name, where, types_only=True).declarations
    return meant[0] if len(meant) == 1 else None
