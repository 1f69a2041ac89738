"""What the code around an expression does with its value."""

import re
from collections.abc import Callable

from tree_sitter import Node

from ptrfix.cpp import flow, scopes, syntax
from ptrfix.cpp.inference import accessed_class, callee, member_of, type_of
from ptrfix.cpp.views import View

_DOWNCAST = re.compile(r"[\w:]*(?:cast|isa)<(?:llvm::)?(?:Instruction|\w*CastInst|ConstantExpr)>")
_ACTS_ON_INSTRUCTION = frozenset({"setName", "takeName", "eraseFromParent", "getOperand"})
_POINTEE_QUESTION = re.compile(
    r"(?:Ty|Type)\(\)\)?->get(?:\w*PointerElement|Contained)Type|PointerType>.*getElementType"
)
_MAKES_VALUE = re.compile(r"\b(?:Create\w+|LLVMBuild\w+|new\s+[\w:]+|get\w*Cast)(?=\s*\()")
_PLAIN_COPY = re.compile(r"[{\s]*(?:\w+\s*=\s*)?(\w+)[;}\s]*")
_TEXT_TYPES = frozenset({"char", "std::string", "llvm::StringRef", "llvm::Twine"})
_LOOSE_PARENTS = frozenset(
    {"argument_list", "initializer_list", "init_declarator", "return_statement"}
    | {"parenthesized_expression", "expression_statement", "condition_clause"}
)


def is_converted(view: View, node: Node) -> bool:
    """Whether a pointer to a derived class could stand at `node` with the same effect."""
    node = syntax.with_parentheses(node)
    parent = node.parent
    if parent is None:
        return False
    match parent.type:
        case "init_declarator":
            return _has_written_type(parent)
        case "assignment_expression":
            return syntax.is_field(node, "right")
        case "return_statement":
            return _has_written_result(syntax.function_of(parent))
        case "initializer_list":
            return is_converted(view, parent) and not _is_array_ref_argument(parent)
        case "argument_list":
            return _is_passed_to_one_type(view, node, parent)
    return False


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
    written = function.child_by_field_name("type")
    declarator = function.child_by_field_name("declarator")
    if declarator and any(each.type == "trailing_return_type" for each in declarator.children):
        return True
    return written is not None and "auto" not in syntax.text(written)


def _is_array_ref_argument(braces: Node) -> bool:
    """`f({x})` may pick another overload when the type of its only element changes."""
    return braces.named_child_count == 1 and syntax.call_taking(braces) is not None


def _is_passed_to_one_type(view: View, argument: Node, listed: Node) -> bool:
    call = listed.parent
    if call is None or call.type != "call_expression":
        return call is not None and call.type == "init_declarator" and _has_written_type(call)
    index = listed.named_children.index(argument)
    overloads = [
        each
        for each in callee(view, call).declarations
        if each.signature.accepts(listed.named_child_count)
    ]
    if overloads and all(each.described for each in overloads):
        # Templates such as `cast<T>` are sensitive to the static type.
        return not any(each.type is None or "$" in each.type.name for each in overloads) and (
            not syntax.template_arguments(call)
        )
    parameters = {each.signature.parameters[index : index + 1] for each in overloads}
    is_template = any(each.generics for each in overloads)
    return len(parameters) == 1 and () not in parameters and not is_template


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
    block = statement.parent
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


def is_compared(view: View, node: Node) -> bool:
    """Whether the value, or a local that holds it, is an operand of a comparison that matters."""
    # A pointer type that is only wrapped in another one is part of what is compared.
    for call in syntax.ancestors(node):
        is_next_link = call.type == "call_expression" and syntax.receiver(call) == node
        if is_next_link and has_same_static_type(view, call, node):
            node = call
    for value in _occurrences(view, node):
        comparison = value.parent
        if comparison is None or syntax.operator(comparison) not in ("==", "!="):
            continue
        if all(each.type != "null" for each in comparison.children) and not is_harmless(
            view, comparison
        ):
            return True
    return False


def is_harmless(view: View, comparison: Node) -> bool:
    """Whether a comparison is only asserted, or only decides whether to cast."""
    is_equality = syntax.operator(comparison) == "=="
    if is_equality and any(flow.is_debug_only(view, a) for a in syntax.ancestors(comparison)):
        return True
    choice = syntax.with_parentheses(comparison).parent
    if choice is not None and choice.type == "condition_clause":
        choice = choice.parent
    if choice is None or choice.type not in ("if_statement", "conditional_expression"):
        return False
    unequal = choice.child_by_field_name("alternative" if is_equality else "consequence")
    unequal = unequal or choice.next_named_sibling
    code = syntax.text(unequal) if unequal else ""
    if made := _MAKES_VALUE.findall(code):
        return all("Cast" in name for name in made)
    # What remains of such a branch once its cast is gone.
    copied = _PLAIN_COPY.fullmatch(code)
    return copied is not None and f"{copied[1]}->getType()" in syntax.compact(comparison)


def is_inspected(view: View, node: Node) -> bool:
    """Whether the value is taken for a fresh instruction: renamed, erased or downcast."""
    for value in _occurrences(view, node):
        call, access = syntax.call_taking(value), value.parent
        if call and _DOWNCAST.fullmatch(syntax.compact(call.children[0])):
            return True
        is_receiver = access is not None and access.type == "field_expression"
        if access and is_receiver and syntax.text(syntax.last_name(access)) in _ACTS_ON_INSTRUCTION:
            return True
    return False


def reads_pointee(view: View, node: Node) -> bool:
    """Whether the value's type is asked for its pointee."""
    statements = {syntax.statement_of(each) for each in _occurrences(view, node)}
    heads = (each.child_by_field_name("condition") or each for each in statements)
    return any(_POINTEE_QUESTION.search(syntax.compact(each)) for each in heads)


def is_tested_as_sequence(_: View, node: Node) -> bool:
    """Whether an `if` or `case` around the type lets only an array or vector kind through."""
    asks_kind = f"LLVMGetTypeKind({syntax.compact(node)})"
    for outer in syntax.ancestors(node):
        if outer.type == "if_statement":
            condition, taken = outer.named_children[:2]
            kinds = syntax.compact(condition) if taken.end_byte > node.start_byte else ""
        elif outer.type == "case_statement" and outer.parent and outer.parent.parent:
            # A label may be reached by falling through from the one above.
            above = outer.prev_named_sibling
            falls = above is not None and not re.search(r"\b(break|return)\b", syntax.text(above))
            labels = (outer, above) if above and falls else (outer,)
            heads = [outer.parent.parent.named_children[0], *(n.children[1] for n in labels)]
            kinds = "".join(map(syntax.compact, heads))
        else:
            continue
        is_sequence = re.search("(Array|Vector)TypeKind", kinds)
        if asks_kind in kinds and is_sequence and not re.search("Pointer|!", kinds):
            return True
    return False


def is_label(view: View, node: Node) -> bool:
    """Whether an argument is a value's name, as opposed to an LLVM object."""
    found = type_of(view, node)
    is_text = found is not None and found.name in _TEXT_TYPES
    return is_text or any(each.type in syntax.STRINGS for each in (node, *node.named_children))


def is_declared_pointer(view: View, node: Node) -> bool:
    """Whether the expression is a raw pointer, even one to an unknown class."""
    local = scopes.find_local(view, syntax.text(node), node)
    declared = type_of(view, node) or (local.type if local else None)
    return declared is not None and declared.pointers > 0


def is_described(view: View, node: Node) -> bool:
    """Whether the expression names a member that the API facts list."""
    name = syntax.text(syntax.last_name(node))
    if node.type == "field_expression":
        found = member_of(view, accessed_class(view, node), name)
    elif view.in_macro or scopes.find_local(view, name, node):
        return False
    else:
        found = view.symbols.lookup(name, scopes.method_at(view, node).scope)
    return any(each.described for each in found.declarations)


def _occurrences(view: View, node: Node) -> list[Node]:
    """The expression, and the uses of a local that it initializes."""
    values = [node]
    parent = syntax.with_parentheses(node).parent
    if parent is not None and parent.type in ("init_declarator", "declaration"):
        declarator = parent.child_by_field_name("declarator") or parent
        name = next((n for n in syntax.descendants(declarator) if n.type == "identifier"), None)
        values += flow.uses(view, name) if name and scopes.enclosing_scopes(view, name) else []
    return [syntax.with_parentheses(each) for each in values]


TESTS: dict[str, Callable[[View, Node], bool]] = {
    "asserted": lambda view, node: assertion_of(view, node) is not None,
    "braced": lambda _, node: node.type == "initializer_list",
    "compared": is_compared,
    "converted": is_converted,
    "described": is_described,
    "harmless": is_harmless,
    "inspected": is_inspected,
    "label": is_label,
    "pointer": is_declared_pointer,
    "reads_pointee": reads_pointee,
    "tested_as_sequence": is_tested_as_sequence,
}
