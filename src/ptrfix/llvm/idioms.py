"""Ways of using a type or a value that opaque pointers bear on."""

import re

from tree_sitter import Node

from ptrfix.cpp.names import flow
from ptrfix.cpp.names.inference import called_class, type_of
from ptrfix.cpp.names.scopes import find_local
from ptrfix.cpp.names.views import View
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.text.lexing import word_offsets
from ptrfix.cpp.uses.calls import is_library_call
from ptrfix.cpp.uses.effects import has_own_effect, is_pure
from ptrfix.cpp.uses.positions import has_same_static_type, occurrences

_PLAIN_COPY = re.compile(r"[{\s]*(?:\w+\s*=\s*)?(\w+)[;}\s]*")


def is_compared(view: View, node: Node) -> bool:
    """Whether the value, or a local that holds it, is an operand of a comparison that matters."""
    # A pointer type that is only wrapped in another one is part of what is compared.
    for call in syntax.ancestors(node):
        is_next_link = call.type == "call_expression" and syntax.receiver(call) == node
        if is_next_link and has_same_static_type(view, call, node):
            node = call
    for value in _handed_on(view, node):
        if _is_key(view, value):
            return True
        comparison = value.parent
        if comparison is None or syntax.operator(comparison) not in ("==", "!="):
            continue
        if all(each.type != "null" for each in comparison.children) and not is_harmless(
            view, comparison
        ):
            return True
    return False


def _handed_on(view: View, node: Node) -> list[Node]:
    """Where the value stands in its function, through locals, `?:` and casts."""
    found = occurrences(view, node)
    seen = set(found)
    for value in found:
        call, user = syntax.call_taking(value), value.parent or value
        is_arm = user.type == "conditional_expression" and not syntax.is_field(value, "condition")
        is_cast = call is not None and syntax.callee_name(call).endswith("cast")
        is_passed_on = is_arm or user.type == "cast_expression" or _is_assigned(value)
        outer = user if is_passed_on else call if is_cast else None
        later = (*occurrences(view, outer or value), *_uses_after_assignment(view, value))
        fresh = [each for each in later if each not in seen]
        seen.update(fresh)
        found += fresh
    return found


def _is_assigned(value: Node) -> bool:
    return value.parent is not None and flow.assigned_value(value.parent.children[0]) == value


def _uses_after_assignment(view: View, value: Node) -> list[Node]:
    target = (value.parent or value).children[0] if _is_assigned(value) else None
    local = find_local(view, syntax.text(target), target) if target else None
    uses = flow.uses(view, local.node) if local and local.node else []
    return [syntax.with_parentheses(each) for each in uses if each.start_byte > value.end_byte]


def _is_key(view: View, value: Node) -> bool:
    """A map or a set compares its keys."""
    listed, call = value.parent or value, syntax.call_taking(value)
    if call and syntax.callee_name(call) == "make_pair":
        return listed.named_children[0] == value and _is_key(view, call)
    if listed.type == "initializer_list":
        if (table := listed.parent) and table.type == "initializer_list" and _fills_map(table):
            return listed.named_children[0] == value
        taker = syntax.call_taking(listed)
        is_value = listed.named_children[0] != value and taker and syntax.receiver(taker)
        return not is_value and _is_key(view, listed)
    if call is None or syntax.callee_name(call) not in view.symbols.library.lists["takes-key"]:
        return listed.type == "subscript_argument_list"
    return listed.named_children[0] == value or not syntax.receiver(call)


def _fills_map(braces: Node) -> bool:
    written = syntax.statement_of(braces).child_by_field_name("type")
    return written is not None and "map<" in syntax.compact(written).lower()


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
    arms = [choice.child_by_field_name(each) for each in ("consequence", "alternative")]
    equal, unequal = arms if is_equality else arms[::-1]
    # The branch for equal types is now taken more often, so it may only hand a value on.
    if equal and not all(
        each.type != "call_expression" or is_pure(view, each) for each in syntax.descendants(equal)
    ):
        return False
    following = choice.next_named_sibling
    unequal = unequal or (following if following and following.type == "return_statement" else None)
    code = syntax.text(unequal) if unequal else ""
    library = view.symbols.library
    if unequal and (made := library.pattern("makes-value", r"\b{}(?=\s*\()").findall(code)):
        is_cast = library.pattern("makes-cast").fullmatch
        return all(map(is_cast, made)) and _only_casts(view, unequal)
    # What remains of such a branch once its cast is gone.
    copied = _PLAIN_COPY.fullmatch(code)
    asked = (f"{copied[1]}->{each}()" for each in library.lists["type-getter"]) if copied else ()
    return any(each in syntax.compact(comparison) for each in asked)


def _only_casts(view: View, arm: Node) -> bool:
    """Whether nothing but a cast is lost if the arm no longer runs."""
    is_cast = view.symbols.library.pattern("makes-cast").fullmatch
    if is_cast(syntax.callee_name(arm)):
        made = type_of(view, arm)  # an object, such as an `Address`, gets its element type by it
        return made is None or not made.resolved or made.pointers > 0
    if arm.type in ("new_expression", "declaration"):
        return True
    if arm.type == "assignment_expression":
        value = arm.children[-1]
        return bool(is_cast(syntax.compact(value))) and _only_casts(view, value)
    is_foreign = arm.type == "call_expression" and not is_library_call(view, arm)
    if is_foreign and has_own_effect(view, arm):
        return flow.is_debug_only(view, arm)
    is_change = arm.type == "update_expression"
    return not is_change and all(_only_casts(view, each) for each in arm.named_children)


def is_inspected(view: View, node: Node) -> bool:
    """Whether the value is taken for a fresh instruction: renamed, erased or downcast."""
    library = view.symbols.library
    downcast, acting = library.pattern("instruction-downcast"), library.lists["acts-on-instruction"]
    for value in occurrences(view, node):
        call, access = syntax.call_taking(value), value.parent
        if call and downcast.fullmatch(syntax.compact(call.children[0])):
            return True
        if call and not syntax.receiver(call) and syntax.callee_name(call) in acting:
            return True
        is_receiver = access is not None and access.type == "field_expression"
        if access and is_receiver and syntax.text(syntax.last_name(access)) in acting:
            return True
    return False


def reads_pointee(view: View, node: Node) -> bool:
    """Whether the value's type is asked for its pointee."""
    statements = {syntax.statement_of(each) for each in occurrences(view, node)}
    heads = (each.child_by_field_name("condition") or each for each in statements)
    question = view.symbols.library.pattern("pointee-question")
    return any(question.search(syntax.compact(each)) for each in heads)


def is_label(view: View, node: Node) -> bool:
    """Whether an argument is a value's name, as opposed to an LLVM object."""
    found = type_of(view, node)
    is_text = found is not None and found.name in view.symbols.library.lists["text"]
    return is_text or any(each.type in syntax.STRINGS for each in (node, *node.named_children))


def folds_only_constants(view: View, call: Node) -> bool:
    """Whether the builder is known to emit an instruction unless every operand is a constant."""
    lists, held = view.symbols.library.lists, called_class(view, call)
    lineage = view.symbols.lineage(held) if held else []
    builders = [each for each in lineage if each.name in lists["folding-builder"]]
    folders = (folder for each in builders for folder in each.arguments[:1] if folder)
    return bool(builders) and all(
        each.name.rpartition("::")[2] in lists["plain-folders"] for each in folders
    )


def retypes_address(view: View, call: Node) -> bool:
    """Whether the project's definition of the method makes an `Address` with no element type."""
    holder = called_class(view, call)
    if (defined := view.symbols.definition(holder.name) if holder else None) is None:
        return False
    code, remakes = defined[0].masked, view.symbols.library.pattern("remakes-address")
    starts = word_offsets(code, syntax.callee_name(call).encode())
    return any(remakes.match(code[at : code.find(b"}", at)].decode("latin-1")) for at in starts)
