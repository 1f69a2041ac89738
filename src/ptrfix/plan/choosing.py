"""Which codes will do, and which are kept where there are many."""

from collections.abc import Iterable, Sequence

from ptrfix.cpp.control.changes import life_of, step_of
from ptrfix.cpp.control.graph import Marks
from ptrfix.cpp.control.nullness import is_known_non_null
from ptrfix.cpp.names import scopes
from ptrfix.cpp.names.inference import behind_arrow, called_class, is_value_or_type, type_of
from ptrfix.cpp.names.views import View
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.text.types import CppType
from ptrfix.cpp.uses import calls
from ptrfix.cpp.uses.accesses import Use
from ptrfix.cpp.uses.cells import EXISTENCE, STATE
from ptrfix.infer.terms import Value
from ptrfix.plan.code import Added, Code, Dot, Local

_MAX_CODES = 6


def has_macro_operand(call: Value) -> bool:
    expansion = call.body.expansion
    operands = syntax.arguments(call.node) if call.node.type == "call_expression" else []
    made = [expansion.invocation_at(each.start_byte) for each in operands] if expansion else []
    return any(each and not each.expanded.holds(call.node.start_byte) for each in made)


def points_at_const(code: Code) -> bool:
    """No builder takes a `const Type *`."""
    return code.held is not None and code.held.const and code.held.pointers > 0


def is_no_type(code: Code) -> bool:
    """A number, bare braces, a reference, or an object whose `operator->` need not convert."""
    held = code.held
    if code.key.startswith("{") or (held and held.is_builtin and held.name != "void"):
        return True
    is_object = code.view is not None and is_value_or_type(code.view, held)
    return is_object or bool(code.is_indirect and held and held.resolved and not held.pointers)


def is_of_base_class(code: Code, classes: Sequence[str]) -> bool:
    """The value is of one of the classes, but a parameter that passes it on may not show that."""
    if code.view is None or code.held is None or code.view.symbols.is_a(code.held, classes):
        return False
    wanted = (CppType(each, resolved=True) for each in classes)
    return any(code.view.symbols.is_a(each, [code.held.name]) for each in wanted)


def may_crash(code: Code, at: Value) -> bool:
    """Whether it may fail on a path to `at` on which the original did not evaluate it."""
    only = code.parts[0] if len(code.parts) == 1 else None
    if isinstance(only, Local) and only.cell.declared:
        local = scopes.local_named(only.body.view, only.cell.declared)
        if local is None:
            return True
        return not (local.value or scopes.is_parameter(local) or _is_assigned_by(only, at))
    if only is not None:
        return False
    if code.asked:  # it is tested for null wherever it is saved
        return may_crash(code.asked, at)
    asks = "[" in code.key or not code.cells.isdisjoint((STATE, EXISTENCE))
    if asks or code.may_fail or any(isinstance(each, Added) for each in code.leaves):
        return True
    locals_ = (each for each in code.leaves if isinstance(each, Local))
    return _relies_on_stored(at.body.view, code) or not all(_is_sound(e, at) for e in locals_)


def _is_assigned_by(local: Local, at: Value) -> bool:
    """On every path."""
    body, name = local.body, local.cell.declared
    step = step_of(body, at.node) if at.body is body and at.frame == local.frame else None
    if name is None or step is None:
        return False
    life = life_of(body, name)
    last = (life.writes.get(each) for each in body.graph.nearest([step], Marks(life.steps)))
    return all(each is not None and each.use is Use.ASSIGN for each in last)


def _is_sound(local: Local, at: Value) -> bool:
    """Whether it is an object, or surely points at one. A number may be out of range."""
    view, held = local.body.view, local.cell.held
    if held is None or calls.is_steady(view, held) or calls.is_project_class(view, held):
        return held is not None
    is_own = calls.is_project_class(view, held._replace(pointers=0)) and local.body is at.body
    return is_own and is_known_non_null(view, local.cell.name, at.node)


def _relies_on_stored(view: View, code: Code) -> bool:
    """Whether it uses a member or global that may be null, or goes through a call's result."""
    bases = [each.base for each in code.parts if isinstance(each, Dot)]
    for child in code.children:
        is_followed = child in bases and len(child.parts) > 1 and not child.operand_of("&")
        if (is_followed or child.own_cells) and not _is_object(view, child.held):
            return True
    return any(_relies_on_stored(view, each) for each in code.children)


def _is_object(view: View, held: CppType | None) -> bool:
    """Or a pointer to a builder or the like."""
    is_steady = calls.is_steady(view, behind_arrow(view, held) or held)
    return is_steady or (calls.is_project_class(view, held) and not behind_arrow(view, held))


def repeats_work(code: Code) -> bool:
    """Whether it calls a helper that is more than a getter. A reader would rather see a local."""
    return any((each.node.text or b"").count(b";") > 1 for each in code.helpers)


def may_replace(value: Value, code: Code) -> bool:
    """Whether the code converts to the value's type with no change."""
    view = value.body.view
    old, new = type_of(view, value.node), code.held
    if old is None:
        return True
    if new is None:
        return not old.is_builtin or old.pointers > 0 or _is_plain_index(value, old)
    if old.pointers != new.pointers:
        return False
    if old.is_builtin:
        is_small = code.key.isdigit() and int(code.key) < 128
        fits = is_small and _takes_any_integer(value, old, code.key)
        return old.name == new.name or fits or _is_plain_index(value, old, new)
    if new.const and not old.const and calls.has_no_const_getters(view, old):
        return False
    return bool(view.symbols.is_a(new, [old.name])) or old.name == new.name


def _is_plain_index(value: Value, *types: CppType) -> bool:
    """A parameter that goes to the library as it is. What is valid there fits any wide integer."""
    view, node = value.body.view, value.node
    if not all(each.is_integer and not each.is_narrow for each in types):
        return False
    if local := scopes.local_named(view, node) if node.child_count == 0 else None:
        return scopes.is_parameter(local)
    call = syntax.call_taking(node) if node.type == "identifier" else None
    if call is None or call.type != "call_expression" or not calls.is_library_call(view, call):
        return False
    library, name, holder = view.symbols.library, syntax.callee_name(call), called_class(view, call)
    is_of_ir = calls.is_steady(view, holder) or view.symbols.is_a(holder, library.habits.types)
    is_own = is_of_ir or name.startswith(library.habits.function_prefixes)
    return is_own and name not in library.lists["number-or-value"]


def _takes_any_integer(value: Value, held: CppType, digits: str) -> bool:
    """Whether an `int` literal does the same. In arithmetic, or among overloads, it may not."""
    view, user = value.body.view, syntax.with_parentheses(value.node).parent
    if held.name in ("bool", "float", "double") or user is None:
        return False
    if user.type in ("binary_expression", "unary_expression", "conditional_expression"):
        return syntax.operator(user) in ("==", "!=")
    call = syntax.call_taking(value.node)
    if call is None or call.type != "call_expression":
        return True
    if digits == "0" and syntax.callee_name(call) in view.symbols.library.lists["number-or-value"]:
        return False
    own = [each for each in calls.overloads_of(view, call) if not each.described]
    return len({each.signature.parameters for each in own}) < 2 and not any(e.generics for e in own)


def without_detours(codes: Sequence[Code]) -> list[Code]:
    """A detour builds a type from the answer only to take that out again."""
    answers = {each.key for each in codes if not (each.is_once or each.may_lack_part)}

    def holds_answer(code: Code) -> bool:
        return any(each.key in answers or holds_answer(each) for each in code.children)

    return [each for each in codes if not (each.selects_part and holds_answer(each))]


def best_of(codes: Iterable[Code]) -> list[Code]:
    """The first few, the plainest of the rest, and those that travel furthest."""
    distinct: dict[tuple[str, bool], Code] = {}
    for each in sorted(codes, key=lambda each: len(each.needs)):
        distinct.setdefault((each.key, each.is_once), each)
    found = list(distinct.values())
    spare = found[_MAX_CODES:]
    unbound = [each for each in spare if not any(isinstance(leaf, Local) for leaf in each.leaves)]
    kept = {
        *unbound[:1],
        *sorted(spare, key=lambda each: len(each.parts) + len(each.leaves))[:1],
        *[each for each in spare if each.is_closed][:2],
        *[each for each in spare if each.needs][-2:],
    }
    return found[:_MAX_CODES] + [each for each in spare if each in kept]
