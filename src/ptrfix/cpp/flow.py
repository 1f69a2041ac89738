"""Where locals are read and written, and what is known to have run before a node."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from ptrfix.cpp import syntax
from ptrfix.cpp.declarations import Declaration
from ptrfix.cpp.inference import callee, type_of, viable_overloads
from ptrfix.cpp.scopes import enclosing_scopes, find_local, is_parameter
from ptrfix.cpp.views import View
from ptrfix.memo import remembered

_BRANCHING = (
    syntax.LOOPS
    | syntax.FUNCTIONS
    | {"if_statement", "switch_statement", "case_statement", "conditional_expression"}
    | {"try_statement", "sizeof_expression", "decltype"}
)
_ANYTHING = re.compile(b"")
_ASSIGNMENT = re.compile(rb"\s*=(?!=)")
_NO_ARROW = re.compile(rb"(?!\s*->)")
_NEVER_NULL = frozenset({"make_unique", "make_shared"})


def mentions(
    view: View,
    name: str,
    start: int = 0,
    end: int | None = None,
    following: re.Pattern[bytes] = _ANYTHING,
) -> Iterator[Node]:
    """Each token that spells `name`, other than as a member of something else."""
    for offset in view.words.offsets(name, start, end):
        if following.match(view.code, offset + len(name)):
            node = view.node_at(offset, offset + len(name))
            if node.type != "field_identifier":
                yield node


@remembered
def uses(view: View, declared_name: Node) -> list[Node]:
    """Each mention of a local after its declaration."""
    return _uses_followed_by(view, declared_name, _ANYTHING)


def _uses_followed_by(view: View, declared_name: Node, following: re.Pattern[bytes]) -> list[Node]:
    name = syntax.text(declared_name)
    scopes = enclosing_scopes(view, declared_name)
    end = scopes[0].end_byte if scopes else None
    return [
        node
        for node in mentions(view, name, declared_name.end_byte, end, following)
        if (local := find_local(view, name, node)) is None or local.node == declared_name
    ]


def assigned_value(node: Node) -> Node | None:
    """The `v` of `node = v`."""
    parent = node.parent
    if parent and parent.type == "assignment_expression" and syntax.is_field(node, "left"):
        return parent.child_by_field_name("right") if syntax.operator(parent) == "=" else None
    return None


def may_write(view: View, use: Node) -> bool:
    """Whether this mention may change the variable, or let other code change it."""
    use = syntax.with_parentheses(use)
    parent = use.parent
    if parent is None:
        return False
    match parent.type:
        case "assignment_expression":
            return syntax.is_field(use, "left")
        case "update_expression":
            return True
        case "pointer_expression":
            return syntax.operator(parent) == "&"
        case "init_declarator" | "for_range_loop":
            target = parent.child_by_field_name("declarator")
            return target is not None and target.type == "reference_declarator"
        case "subscript_expression" | "conditional_expression":
            return may_write(view, parent)
        case "field_expression" if syntax.operator(parent) == ".":
            if not syntax.is_field(parent, "function"):
                return may_write(view, parent)
            held = type_of(view, use)
            name = syntax.text(syntax.last_name(parent))
            library = view.symbols.library
            return name not in library.pure and not (held and held.const)
        case "argument_list":
            return _may_bind_reference(view, use, parent)
    return False


def _may_bind_reference(view: View, argument: Node, listed: Node) -> bool:
    call = listed.parent
    if call is None or call.type != "call_expression":
        return False
    name = syntax.callee_name(call)
    if name in ("swap", "tie", "exchange", "move", "ref") or name.isupper():
        return name not in view.symbols.library.debug_macros
    if local := find_local(view, name, call):
        declarator = local.value.child_by_field_name("declarator") if local.value else None
        return declarator is None or "&" in syntax.text(declarator)
    overloads = viable_overloads(view, callee(view, call), listed.named_children)
    if not overloads:
        return True
    index = listed.named_children.index(argument)
    return any(
        parameter is None or (parameter.reference and (parameter.pointers or not parameter.const))
        for each in overloads
        if not each.described
        for parameter in each.signature.parameters[index : index + 1]
    )


@remembered
def writes(view: View, declared_name: Node) -> list[Node]:
    return [
        use for use in _uses_followed_by(view, declared_name, _NO_ARROW) if may_write(view, use)
    ]


def always_precedes(view: View, earlier: Node, later: Node) -> bool:
    """Whether every path to `later` has evaluated `earlier`."""
    if earlier.end_byte > later.start_byte or _has_goto(view):
        return False
    child = earlier
    for ancestor in syntax.ancestors(earlier):
        is_first = child == ancestor.named_children[0]
        if syntax.span(ancestor).covers(syntax.span(later)):
            return ancestor.type not in _BRANCHING or is_first or ancestor.type == "case_statement"
        if ancestor.type in _BRANCHING and not (is_first and ancestor.type == "if_statement"):
            return False
        if syntax.operator(ancestor) in ("&&", "||") and not is_first:
            return False
        if is_debug_only(view, ancestor):
            return False
        child = ancestor
    return False


@remembered
def _function_around(view: View, node: Node) -> Node | None:
    return next(
        (each for each in enclosing_scopes(view, node) if each.type in syntax.FUNCTIONS), None
    )


@remembered
def _has_goto(view: View) -> bool:
    return view.words.has("goto")


def is_debug_only(view: View, node: Node) -> bool:
    return syntax.callee_name(node) in view.symbols.library.debug_macros


def may_run_between(view: View, node: Node, start: Node, end: Node) -> bool:
    """Whether `node` may run after `start` and before `end`, loops and lambdas included."""
    if _function_around(view, node) != _function_around(view, end) or _has_goto(view):
        return True
    parent = node.parent
    # An assignment takes effect after its right side.
    at = parent.end_byte if parent and parent.type == "assignment_expression" else node.end_byte
    if at <= start.end_byte:
        return False
    limit = end.start_byte
    for scope in enclosing_scopes(view, end):
        if syntax.holds(scope, start):
            break
        if scope.type in syntax.LOOPS:
            limit = scope.end_byte
        elif scope.type == "lambda_expression":
            return True
    return at <= limit


def is_named_by_macro(view: View, name: str) -> bool:
    return name in _names_in_used_macros(view)


@remembered
def _names_in_used_macros(view: View) -> set[str]:
    """The names that the file's own macros bring into this declaration unseen."""
    return {
        word
        for name, definitions in view.symbols.includes.main.macros.items()
        if view.words.has(name)
        for macro in definitions
        for word in re.findall(r"\w+", macro.body)
        if word not in (macro.parameters or ())
    }


def initializer(local: Declaration) -> Node | None:
    """The expression that a plain local is copied from."""
    value = local.value
    if value is None or local.node is None or is_parameter(local):
        return None
    if value.parent is not None and value.parent.type == "for_range_loop":
        return None
    if local.node.parent is not None and local.node.parent.type == "structured_binding_declarator":
        return None
    if value.type in ("argument_list", "initializer_list"):
        is_scalar = local.type is not None and (local.type.pointers or local.type.name == "auto")
        return value.named_children[0] if is_scalar and value.named_child_count == 1 else None
    return None if value.type == "parameter_list" else value


def is_known_non_null(view: View, name: str, at: Node) -> bool:
    """Whether the pointer `name` was made or dereferenced on every path to `at`."""
    local = find_local(view, name, at)
    function = syntax.function_of(at)
    if function is None:
        return False
    named = list(mentions(view, name, function.start_byte, function.end_byte))
    named = [each for each in named if find_local(view, name, each) == local]
    changes = [each for each in named if may_write(view, each)]
    proofs = [each.parent for each in named if each.parent and _is_dereference(each.parent)]
    proofs += [value for each in changes if (value := assigned_value(each)) and _is_made(value)]
    if local and (value := initializer(local)) and _is_made(value):
        proofs.append(value)
    return any(
        always_precedes(view, proof, at)
        and view.is_compiled_with(proof, at)
        and not any(may_run_between(view, change, proof, at) for change in changes)
        for proof in reversed(proofs)
    )


def _is_dereference(node: Node) -> bool:
    return (node.type, syntax.operator(node)) in (
        ("field_expression", "->"),
        ("pointer_expression", "*"),
    )


def _is_made(value: Node) -> bool:
    takes_address = value.type == "pointer_expression" and syntax.operator(value) == "&"
    return (
        takes_address or value.type == "new_expression" or syntax.callee_name(value) in _NEVER_NULL
    )
