"""Say why a template could not be filled, in words that tell a person what to decide."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from tree_sitter import Node

from ptrfix.cpp import methods, scopes, syntax
from ptrfix.cpp.files import SourceFile
from ptrfix.cpp.views import View
from ptrfix.llvm.reach import Ambiguous, reach
from ptrfix.memo import remembered
from ptrfix.rules.evaluation import Environment, values
from ptrfix.rules.templates import Hole, Template

_MAX_CALLERS = 8


class Refusal(NamedTuple):
    reason: str
    final: bool = False  # no later rewrite may be tried


HIDDEN_MEMBER = Refusal("the project's class hides the member that the edit would call")


def missing_hole(templates: Iterable[Template], environment: Environment) -> Refusal:
    view, api = environment.view, environment.api
    holes = (part.term for template in templates for part in template if isinstance(part, Hole))
    term = next((each for each in holes if next(values(each, environment), None) is None), None)
    if term is None:
        return HIDDEN_MEMBER
    if term.name in api.roles and not term.arguments:
        role = api.roles[term.name]
        noun = role.class_name.rpartition("::")[2]
        reached = reach(view, api, role, environment.site)
        if isinstance(reached, Ambiguous):
            names = " or ".join(reached.candidates)
            return Refusal(f"nothing shows which {noun} emits this code: {names}", final=True)
        return Refusal(f"no {noun} is in reach")
    reason = f"nothing here proves the {term.name.replace('_', ' ')}"
    subject = environment.captures.get(list(term.walk())[-1].name)
    if subject is None or subject.node is None:
        return Refusal(reason)
    return Refusal(f"{reason} of `{syntax.brief(subject.node)}`{_wrapper_note(view, subject.node)}")


def _wrapper_note(view: View, subject: Node) -> str:
    """For a pointer that comes in as a parameter, point at the callers that know its type."""
    while subject.type == "call_expression":
        inner = syntax.receiver(subject) or next(iter(syntax.arguments(subject)), None)
        if inner is None or not re.search("Type|cast", syntax.callee_name(subject)):
            return ""
        subject = inner
    local = scopes.find_local(view, syntax.text(subject), subject)
    function = syntax.function_of(local.node) if local and local.node else None
    if not (
        local and scopes.is_parameter(local) and function and function.type != "lambda_expression"
    ):
        return ""
    method = methods.method_at(view, subject)
    name = method.name.rpartition("::")[2]
    is_member = method.this is not None and name not in view.symbols.library.distinctive
    lines = _calling_lines(view.symbols.includes.main, name, is_member)
    listed = ", ".join(map(str, lines[:_MAX_CALLERS])) + (" and more" * (len(lines) > _MAX_CALLERS))
    callers = f"its callers in this file, at line {listed}" if lines else "its callers"
    return f": `{name}` needs a type parameter beside `{local.name}`, supplied by {callers}"


@remembered
def _calling_lines(file: SourceFile, name: str, is_member: bool) -> list[int]:
    call = re.escape(name.encode("latin-1")) + rb"\s*\("
    calls = re.finditer((rb"(?<!\w)" if is_member else rb"(?<![\w.>])") + call, file.outline.code)
    offsets = [each.start() for each in calls if file.outline.block_at(each.start())[1]]
    return sorted({file.source.count(b"\n", 0, at) + 1 for at in offsets[: _MAX_CALLERS + 1]})
