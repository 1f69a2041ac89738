"""What the code around an expression does with its value."""

from tree_sitter import Node

from ptrfix.cpp.names import flow, scopes
from ptrfix.cpp.names.inference import callee, type_of
from ptrfix.cpp.names.views import View
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.parsing.declarations import function_declarator, trailing_type
from ptrfix.cpp.parsing.repair import follows_macro
from ptrfix.cpp.text.types import CppType
from ptrfix.cpp.uses import calls
from ptrfix.cpp.uses.destinations import chooses_by_pointer

_LOOSE_PARENTS = frozenset(
    {"argument_list", "initializer_list", "init_declarator", "return_statement"}
    | {"parenthesized_expression", "expression_statement", "condition_clause"}
)
_JUMPS = ("break_statement", "continue_statement", "return_statement", "goto_statement")


def is_converted(view: View, node: Node) -> bool:
    """Whether a pointer to a derived class could stand at `node` with the same effect."""
    node = syntax.with_parentheses(node)
    parent = node.parent
    if parent is None or chooses_by_pointer(view, node):
        return False
    match parent.type:
        case "init_declarator":
            return _has_written_type(parent)
        case "assignment_expression":
            return syntax.is_field(node, "right") and syntax.operator(parent) == "="
        case "return_statement":
            return _has_written_result(syntax.function_of(parent))
        case "expression_statement":
            return not (view.in_macro or syntax.gives_value(parent))
        case "initializer_list":
            return is_converted(view, parent) and not _is_array_ref_argument(parent)
        case "argument_list":
            return _is_passed_to_one_type(view, node, parent)
    return False


def is_taken_as_it_is(view: View, node: Node) -> bool:
    """Whether an object's own class counts, since nothing around it names one to convert to."""
    parent = syntax.with_parentheses(node).parent or node
    if parent.type == "init_declarator":
        return "auto" in syntax.text((parent.parent or parent).child_by_field_name("type") or node)
    if parent.type == "return_statement":
        return not _has_written_result(syntax.function_of(parent))
    if (call := syntax.call_taking(node)) and call.type == "call_expression":
        overloads = callee(view, call).declarations
        return any(e.generics or (e.described and _is_deduced(e.type, call)) for e in overloads)
    if parent.type in syntax.LISTS:
        return is_taken_as_it_is(view, parent)
    return parent.type in ("field_expression", "conditional_expression", "for_range_loop")


def _has_written_type(declarator: Node) -> bool:
    written = declarator.parent.child_by_field_name("type") if declarator.parent else None
    target = declarator.child_by_field_name("declarator")
    if written is None or target is None or "&" in syntax.text(target):
        return False
    # A bare template name would have its arguments deduced.
    is_plain = "*" in syntax.text(target) or "<" in syntax.text(written)
    return "auto" not in syntax.text(written) and (is_plain or syntax.text(written).endswith("Ref"))


def _has_written_result(function: Node | None) -> bool:
    if function is None:
        return False
    if trailing := trailing_type(function_declarator(function)):
        return trailing.name != "auto"
    written = function.child_by_field_name("type")
    return written is not None and "auto" not in syntax.text(written)


def _is_array_ref_argument(braces: Node) -> bool:
    """`f({x})` may pick another overload when the type of its only element changes."""
    return braces.named_child_count == 1 and syntax.call_taking(braces) is not None


def _is_passed_to_one_type(view: View, argument: Node, listed: Node) -> bool:
    call = listed.parent
    if call is None or call.type != "call_expression":
        return call is not None and call.type == "init_declarator" and _has_written_type(call)
    if syntax.callee_name(call) in view.symbols.library.lists["plain-constructors"]:
        return calls.is_described(view, calls.constructed_type(view, call))
    index = listed.named_children.index(argument)
    overloads = [
        each
        for each in callee(view, call).declarations
        if each.signature.accepts(listed.named_child_count)
    ]
    if overloads and all(each.described for each in overloads):
        # Templates such as `cast<T>` and `makeArrayRef` are sensitive to the static type.
        is_compared = syntax.callee_name(call) in view.symbols.library.lists["compares"]
        is_deduced = any(_is_deduced(each.type, call) for each in overloads)
        is_deduced |= is_compared and not syntax.receiver(call)
        return not (is_deduced or syntax.template_arguments(call) or narrows_result(view, call))
    parameters = {each.signature.parameters[index : index + 1] for each in overloads}
    is_template = any(each.generics for each in overloads)
    return len(parameters) == 1 and () not in parameters and not is_template


def _is_deduced(result: CppType | None, call: Node) -> bool:
    """In a method's result, the arguments of a template are those of its class."""
    inner = () if result is None or syntax.receiver(call) else filter(None, result.arguments)
    return result is None or any("$" in each.name for each in (result, *inner))


def narrows_result(view: View, call: Node) -> bool:
    """Whether another overload would give a more derived result, where that may matter."""
    called = syntax.compact(call.children[0])
    if not view.symbols.library.pattern("narrows-result").fullmatch(called):
        return False
    user = syntax.with_parentheses(call).parent or call
    is_listed = user.type == "initializer_list" and syntax.call_taking(user) is not None
    return not (is_listed or syntax.call_taking(call) or is_converted(view, call))


def has_same_static_type(view: View, replaced: Node, replacement: Node) -> bool:
    old, new = type_of(view, replaced), type_of(view, replacement)
    return old is not None and new is not None and old[:4] == new[:4]


def binds_loosely(node: Node) -> bool:
    """Whether any expression may stand at `node` without parentheses."""
    parent = node.parent
    return parent is not None and (
        parent.type in _LOOSE_PARENTS
        or (parent.type == "assignment_expression" and syntax.is_field(node, "right"))
    )


def whole_statement(view: View, node: Node) -> Node | None:
    """The statement that only evaluates or asserts `node`, unless a branch consists of it."""
    node = assertion_of(view, node) or node
    statement = node.parent
    if statement is None or statement.type != "expression_statement" or view.in_macro:
        return None
    block = None if follows_macro(view.code, statement) else statement.parent
    if block is not None and block.type == "case_statement":
        # C wants a statement after a label, so one that no edit deletes must be left.
        has_declaration = any(each.type == "declaration" for each in block.named_children)
        return statement if block.children[-1].type in _JUMPS and not has_declaration else None
    if block is None or block.type != "compound_statement":
        return None
    is_body = block.parent is not None and block.parent.type in syntax.FUNCTIONS
    return statement if is_body or block.named_child_count > 1 else None


def assertion_of(view: View, node: Node) -> Node | None:
    """The `assert` whose whole condition is `node`, its message aside."""
    node = syntax.with_parentheses(node)
    parent = node.parent
    if parent and syntax.operator(parent) == "&&" and parent.children[-1].type in syntax.STRINGS:
        node = parent
    call = syntax.call_taking(node)
    return call if call is not None and syntax.callee_name(call) == "assert" else None


def occurrences(view: View, node: Node) -> list[Node]:
    """The expression, and the uses of a local that it initializes."""
    values = [node]
    parent = syntax.with_parentheses(node).parent
    is_wrapped = parent is not None and parent.type in syntax.LISTS
    parent = parent.parent if parent and is_wrapped and parent.named_child_count == 1 else parent
    # The grammar may take `T *x(value);` for a product with a call.
    is_misread = (
        parent and syntax.callee_name(parent) and scopes.local_named(view, parent.children[0])
    )
    if parent is not None and (is_misread or parent.type in ("init_declarator", "declaration")):
        declarator = parent.child_by_field_name("declarator") or parent
        name = next((n for n in syntax.descendants(declarator) if n.type == "identifier"), None)
        values += flow.uses(view, name) if name and scopes.enclosing_scopes(view, name) else []
    return [syntax.with_parentheses(each) for each in values]
