"""What to make of an old name that no rule's query matches."""

from collections.abc import Sequence

from ptrfix.cpp import repair, syntax
from ptrfix.cpp.lexing import Span
from ptrfix.cpp.views import View
from ptrfix.rules.schema import Rule

_DECLARATORS = ("declarator", "using_declaration", "field_declaration", "enumerator")


def likeliest_rule(view: View, rules: Sequence[Rule], name: Span) -> Rule:
    """The rule for the class that qualifies the name, or else the first."""
    spelled = syntax.compact(syntax.with_qualifiers(view.node_at(*name))).rpartition("::")[0]
    qualifier = "::" + spelled.rpartition("::")[2]
    for rule in rules:
        if any(each.endswith(qualifier) for each in rule.pattern.types.get("receiver", ())):
            return rule
    return rules[0]


def is_declared(view: View, name: Span) -> bool:
    node = syntax.with_qualifiers(view.node_at(*name))
    is_member_access = view.code[: name.start].rstrip().endswith((b".", b"->"))
    if is_member_access or syntax.is_field(node, "value") or syntax.is_field(node, "default_value"):
        return False
    return node.parent is not None and node.parent.type.endswith(_DECLARATORS)


def why_it_may_be_used(view: View, name: Span) -> str | None:
    """For a name that is not being declared."""
    node = syntax.with_qualifiers(view.node_at(*name))
    # The repair blanks the arguments of a macro if they are not C++.
    is_blanked = syntax.span(view.node_at(*name)) != name
    is_called = view.code[name.end :].lstrip().startswith(b"(")
    if is_blanked or repair.is_damaged(node) or (is_called and not view.in_macro):
        return "the code here cannot be parsed"
    takes_address = node.parent is not None and node.parent.type == "pointer_expression"
    if takes_address or view.in_macro or node.type == "qualified_identifier":
        return "the name is used, but not in a call"
    return None
