"""Make the `pointer-type` rules spell a pointer type as the project does."""

import re
from dataclasses import replace

from ptrfix.errors import PtrfixError
from ptrfix.rules.schema import Condition, Rewrite, Rule
from ptrfix.rules.templates import Term, parse_template, terms_of

_HOLES = ("builder", "context", "space")
_BY_BUILDER = "{builder}.getPtrTy({space})"
_IN_DEFAULT_SPACE = Condition(Term("zero", (Term("space"),)), False, "the address space is not 0")


def check_style(style: str) -> str:
    for term in terms_of(parse_template(style)):
        if term.name not in _HOLES:
            raise PtrfixError(f"unknown hole '{term.name}'; use {', '.join(_HOLES)}")
    if not style.strip():
        raise PtrfixError("give 'builder', 'context' or an expression")
    return style


def in_house_style(rule: Rule, style: str) -> Rule:
    """`style` is `builder`, `context`, or a template that is tried before the rule's own."""
    arguments = [each.rstrip("?") for each in rule.pattern.arguments or ()]
    if rule.family not in ("pointer-type", "compat") or "space" not in arguments:
        return rule
    if style == "context":
        plain = (each for each in rule.rewrites if not (_uses_builder(each) or each.omits_space))
        return replace(rule, rewrites=tuple(plain))
    # Nothing says that the project's own function has a default for the space.
    text = _BY_BUILDER if style == "builder" else style.replace("{space}", "{space|0}")
    template = parse_template(text)
    has_space = any(term.name == "space" for term in terms_of(template))
    leading = re.match(r"[\w:]+", text)
    preferred = Rewrite(
        template,
        opaque=True,
        conditions=rule.rewrites[0].conditions + (() if has_space else (_IN_DEFAULT_SPACE,)),
        needs=leading[0] if leading else None,
    )
    return replace(rule, rewrites=(preferred, *rule.rewrites))


def _uses_builder(rewrite: Rewrite) -> bool:
    parts = (*(rewrite.to or ()), *(rewrite.name or ()))
    return any(isinstance(part, str) and "getPtrTy" in part for part in parts)
