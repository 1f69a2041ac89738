"""Rules explained, for `ptrfix rules` and for the rule reference."""

import textwrap
from collections.abc import Sequence
from itertools import groupby

from ptrfix.rules.schema import Rule


def rule_list(rules: Sequence[Rule]) -> str:
    width = max((len(rule.id) for rule in rules), default=0)
    return "".join(f"{rule.id:{width}}  {rule.summary}\n" for rule in rules)


def rule_page(rule: Rule) -> str:
    """Markdown that also reads well as plain text."""
    facts = [
        f"Deprecated in LLVM {rule.deprecated}." if rule.deprecated else "",
        f"Gone in LLVM {rule.removed}." if rule.removed else "",
        "It still compiles." if rule.changes_meaning else "",
    ]
    lead = "Where there is no fix:" if rule.rewrites else "This is reported, never edited."
    paragraphs = [" ".join(filter(None, [rule.summary, *facts]))]
    paragraphs += [f"{lead} {rule.advice}"] if rule.advice else []
    blocks = [textwrap.fill(each, 100, break_on_hyphens=False) for each in paragraphs]
    for label, code in (
        ("Before" if rule.after else "Example", rule.before),
        ("After", rule.after),
    ):
        blocks += [f"{label}:\n\n{textwrap.indent(code, '    ')}"] if code else []
    return f"### {rule.id}\n\n" + "\n\n".join(blocks) + "\n"


def rule_reference(rules: Sequence[Rule]) -> str:
    sections = [
        f"## {family}\n\n" + "\n".join(map(rule_page, members))
        for family, members in groupby(rules, key=lambda rule: rule.family)
    ]
    note = (
        "Generated from `rules/` by `ptrfix rules --reference > docs/rules.md`.\n"
        "The examples leave out their `#include`s and `using namespace` lines.\n"
    )
    return "\n".join(["# Rules\n", note, *sections])
