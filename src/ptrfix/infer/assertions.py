"""What the assertions on the way to a read say about its pointee."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from ptrfix.cpp.control.bodies import Body
from ptrfix.cpp.control.changes import is_disturbed
from ptrfix.cpp.control.failing import unseen_call
from ptrfix.cpp.control.graph import Marks
from ptrfix.cpp.names.inference import type_of
from ptrfix.cpp.names.views import View
from ptrfix.cpp.parsing import syntax
from ptrfix.index.project import Index
from ptrfix.infer.assignments import any_change, is_plain_path, spelling_of, test_for
from ptrfix.infer.causes import unknown
from ptrfix.infer.terms import Applied, Branch, Flow, Join, Term, Value
from ptrfix.infer.variables import is_definition
from ptrfix.memo import remembered

_DEBUG_ONLY = re.compile(rb"#\s*(?:el)?if.*(?:DEBUG|ASSERT|CHECK)")


class _Claim(NamedTuple):
    assertion: Node
    equal: Node  # the type that the pointer's type, or else its pointee, is said to be
    is_of_pointee: bool

    def pointee(self, read: Value) -> Term:
        equal = read.at(self.equal)
        return equal if self.is_of_pointee else Applied("pointee_type", equal)


def pointee_by_assertion(project: Index | None, read: Value) -> Join | None:
    """By the paths that have compared the type of a variable or member since it last changed."""
    body, node, graph = read.body, read.node, read.body.graph
    if not _claims(body) or node not in graph.after or is_definition(read):
        return None
    claims = _claims(body).get(spelling_of(body, node))
    if not claims:
        return None
    steps, changes = sorted(claims), any_change(body, node, test_for(project))
    either = Marks(sorted({*steps, *changes.steps}), lambda e: e in claims or changes.test(e))
    latest = graph.nearest([graph.after[node]], either)
    branches = [
        Branch(claims[each].pointee(read), Flow(claims[each].assertion, steps, is_asserted=True))
        for each in latest
        if each in claims
    ]
    if branches and (body.unseen or _DEBUG_ONLY.search(body.unit.file.source, *body.span)):
        text = f"the assertion about `{syntax.brief(node)}` may name what a release build lacks"
        branches.append(Branch(unknown(read, text)._replace(actor=read)))
    elif branches and (len(branches) < len(latest) or is_disturbed(body, node, changes)):
        text = f"not every path asserts the type of `{syntax.brief(node)}`"
        branches.append(Branch(unknown(read, text)))
    return Join(read, tuple(branches)) if branches else None


@remembered
def _claims(body: Body) -> dict[str, dict[int, _Claim]]:
    """By the spelling of the pointer, and then by step."""
    view, graph = body.view, body.graph
    found: dict[str, dict[int, _Claim]] = {}
    for name in filter(view.words.has, view.symbols.library.lists["assertions"]):
        for at in view.words.offsets(name):
            call = view.node_at(at, at + len(name)).parent
            if call is None or call not in graph.after or not _is_assertion(view, call):
                continue
            for asked, equal in _equalities(call):
                for pointer, is_of_pointee in _asked_about(view, asked):
                    claims = found.setdefault(spelling_of(body, pointer), {})
                    claims[graph.after[call]] = _Claim(call, equal, is_of_pointee)
    return found


def _is_assertion(view: View, call: Node) -> bool:
    """The project's own macros are expanded by now, and its own function may do anything."""
    if call.has_error or unseen_call(view, call.parent or call) != call:
        return False
    writes = ("assignment_expression", "update_expression")
    return all(each.type not in writes for each in syntax.descendants(call))


def _equalities(assertion: Node) -> Iterator[tuple[Node, Node]]:
    """Each in both orders."""
    arguments = syntax.arguments(assertion)
    is_binary = syntax.callee_name(assertion).endswith("_EQ")
    pairs, tests = ([arguments[:2]], []) if is_binary else ([], arguments[:1])
    for test in map(syntax.unwrap, tests):
        if syntax.operator(test) in ("&&", "and"):
            tests += test.named_children
        elif syntax.operator(test) == "==":
            pairs.append(test.named_children)
    for left, right in (map(syntax.unwrap, each) for each in pairs if len(each) == 2):
        yield from ((left, right), (right, left))


def _asked_about(view: View, question: Node) -> Iterator[tuple[Node, bool]]:
    """The `p` of `p->getType()`, and whether the question goes on to the pointee."""
    library, written = view.symbols.library, syntax.compact(question)
    for forms, is_of_pointee in (
        (library.habits.type_of, False),
        (library.lists["pointee-of"], True),
    ):
        for form in forms:
            if match := re.fullmatch(re.escape(form).replace(r"\{\}", r"([\w.>-]+)"), written):
                parts = syntax.descendants(question)
                pointer = next((e for e in parts if syntax.compact(e) == match[1]), None)
                held = type_of(view, pointer) if pointer and is_plain_path(view, pointer) else None
                yield from [(pointer, is_of_pointee)] if pointer and held and held.pointers else []
