"""Say why a template could not be filled, in words that tell a person what to decide."""

from collections.abc import Sequence
from typing import NamedTuple

from ptrfix.cpp.parsing import syntax
from ptrfix.llvm.reach import Ambiguous, reach
from ptrfix.plan.spelling import Effort
from ptrfix.rewrite.filling import Question, leaves_gap, values
from ptrfix.rules.templates import Hole, Template


class Refusal(NamedTuple):
    reason: str
    final: bool = False  # no later rewrite may be tried
    lacks_pointee: bool = False


HIDDEN_MEMBER = Refusal("the project's class hides the member that the edit would call")


def missing_hole(templates: Sequence[Template], question: Question, effort: Effort) -> Refusal:
    view, api = question.view, question.api
    if any(leaves_gap(each, question) for each in templates):
        return Refusal("the call leaves out an argument that the rewrite needs")
    holes = (part.term for template in templates for part in template if isinstance(part, Hole))
    term = next(
        (each for each in holes if next(values(each, question, effort), None) is None), None
    )
    if term is None:
        return HIDDEN_MEMBER
    if term.name in api.roles and not term.arguments:
        role = api.roles[term.name]
        noun = role.class_name.rpartition("::")[2]
        reached = reach(view, api, role, question.site)
        if isinstance(reached, Ambiguous):
            names = " or ".join(reached.candidates)
            return Refusal(f"nothing shows which {noun} emits this code: {names}", final=True)
        return Refusal(f"no {noun} is in reach")
    reason = f"nothing here proves the {term.name.removesuffix('_of').replace('_', ' ')}"
    subject = question.captures.get(list(term.walk())[-1].name)
    if subject is None or subject.node is None:
        return Refusal(reason, lacks_pointee=question.asks(term))
    return Refusal(f"{reason} of `{syntax.brief(subject.node)}`", lacks_pointee=question.asks(term))
