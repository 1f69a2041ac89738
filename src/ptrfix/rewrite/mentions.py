"""What to make of an old name that no rule's query matches."""

import re
from collections.abc import Sequence

from tree_sitter import Node

from ptrfix.cpp.names.views import View
from ptrfix.cpp.parsing import repair, syntax
from ptrfix.cpp.text.lexing import Span
from ptrfix.rules.schema import Rule

_DECLARATORS = ("declarator", "using_declaration", "field_declaration", "enumerator")
_NAMING = ("qualified_identifier", "template_function", "template_method", "dependent_name")
_QUALIFIER = re.compile(rb"\b(\w+)\s*::\s*$")
_QUALIFIER_REACH = 80
_OTHER_CALL = "the rule's query does not match a call of this form"


def likeliest_rule(code: bytes, rules: Sequence[Rule], name: Span) -> Rule:
    """The rule for the class that qualifies the name, or else one that any project may need."""
    spelled = _QUALIFIER.search(code, max(0, name.start - _QUALIFIER_REACH), name.start)
    qualifier = f"::{spelled[1].decode('latin-1')}" if spelled else None

    def remoteness(rule: Rule) -> tuple[bool, bool]:
        classes = rule.pattern.types.get("receiver", ())
        is_named = qualifier and any(each.endswith(qualifier) for each in classes)
        return not is_named, bool(rule.pattern.requires)

    return min(rules, key=remoteness)


def is_declared(view: View, name: Span) -> bool:
    node = syntax.with_qualifiers(view.node_at(*name))
    is_member_access = view.code[: name.start].rstrip().endswith((b".", b"->"))
    if is_member_access or syntax.is_field(node, "value") or syntax.is_field(node, "default_value"):
        return False
    if view.root.has_error and view.code[: name.start].rstrip().endswith((b"return", b"=")):
        return False  # a broken tree may make a declaration of anything
    is_in_declarator = node.parent is not None and node.parent.type.endswith(_DECLARATORS)
    return is_in_declarator or syntax.is_declarator(node)


def why_it_may_be_used(view: View, name: Span) -> str | None:
    """For a name that is not being declared."""
    node = _whole_name(view.node_at(*name))
    # The repair blanks the arguments of a macro if they are not C++.
    is_blanked = repair.is_blanked(view.code, view.root, name.start)
    is_called = view.code[name.end :].lstrip().startswith(b"(")
    is_damaged = is_blanked or repair.is_damaged(node)
    is_made = node.parent is not None and node.parent.type == "new_expression"
    if is_made or (not is_damaged and _is_callee(node)):
        return _OTHER_CALL
    if is_damaged or (is_called and not view.in_macro):
        return "the code here cannot be parsed"
    takes_address = node.parent is not None and node.parent.type == "pointer_expression"
    # Without a declarator, what the grammar takes for a parameter may be an argument.
    is_type = (
        syntax.is_field(node, "type")
        and node.parent is not None
        and (node.parent.type != "parameter_declaration" or node.next_named_sibling is not None)
    )
    if takes_address or view.in_macro or (node.type == "qualified_identifier" and not is_type):
        return "the name is used, but not in a call"
    return None


def why_it_is_no_site(view: View, name: Span) -> str:
    is_called = _is_callee(_whole_name(view.node_at(*name)))
    return _OTHER_CALL if is_called else "this is not a call"


def _whole_name(name: Node) -> Node:
    """With its qualifiers and a function's template arguments."""
    while name.parent is not None and name.parent.type in _NAMING:
        name = name.parent
    return name


def _is_callee(name: Node) -> bool:
    whole = name.parent if name.parent and syntax.is_field(name, "field") else name
    return syntax.is_field(whole, "function")
