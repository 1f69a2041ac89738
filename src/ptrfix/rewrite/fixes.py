"""Build the edits for one rewrite at one site, or say why there are none."""

import re
from collections.abc import Collection, Iterator
from itertools import product
from typing import NamedTuple

from tree_sitter import Node

from ptrfix.cpp.names import flow
from ptrfix.cpp.names.inference import called_class, type_of
from ptrfix.cpp.names.inheritance import hides_library_member
from ptrfix.cpp.names.methods import method_at
from ptrfix.cpp.names.scopes import find_local, is_usable_name
from ptrfix.cpp.names.views import View, spelled
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.parsing.repair import follows_macro
from ptrfix.cpp.text.lexing import Span, has_word
from ptrfix.cpp.uses import positions
from ptrfix.cpp.uses.aliasing import may_alias
from ptrfix.cpp.uses.effects import is_pure, is_repeatable
from ptrfix.plan.needs import Need, merged
from ptrfix.plan.spelling import Effort
from ptrfix.rewrite.dropping import is_droppable, refuse_to_drop
from ptrfix.rewrite.edits import Edit, Patch
from ptrfix.rewrite.filling import Question, failed_condition, fill
from ptrfix.rewrite.layout import delete_statement, lay_out, rehoused
from ptrfix.rewrite.parentheses import needs_parentheses, stands_apart, would_come_apart
from ptrfix.rewrite.refusals import HIDDEN_MEMBER, Refusal, missing_hole
from ptrfix.rewrite.static_types import gives_another_class, may_replace_site
from ptrfix.rules.qualifiers import in_local_style
from ptrfix.rules.schema import Rewrite
from ptrfix.rules.snippets import Piece, Snippet, spelling
from ptrfix.rules.templates import Template
from ptrfix.rules.zero_space import may_omit_space

_CALL = re.compile(r"(\.|->|::|)\b(\w+)\s*\(")


class Fix(NamedTuple):
    """Edits that are made together or not at all."""

    edits: tuple[Edit, ...]
    replacement: str
    positional: bool = False  # it is right only while the code around the site stays
    needs: tuple[Need, ...] = ()
    unwraps: bool = False  # it removes a cast, and leaves the operand
    erases: bool = False  # it is right only for opaque pointers, so it may drop a pointee
    effort: Effort = Effort.LOCAL  # that it took to find the pointee


def build_fixes(
    rewrite: Rewrite, question: Question, effort: Effort, pinned: Collection[str]
) -> Iterator[Fix | Refusal]:
    """Each way to carry out `rewrite`. A fix leaves in place the names that are `pinned`."""
    if rewrite.omits_space and not may_omit_space(question.view, question.captures["space"]):
        return
    if failed := failed_condition(rewrite.conditions, question):
        yield Refusal(failed.reason)
        return
    if rewrite.needs and not is_usable_name(question.view, rewrite.needs, question.site):
        yield Refusal(f"`{rewrite.needs}` is not in reach")
        return
    targets = list(_targets(rewrite, question))
    options = [list(fill(template, question, effort)) for _, template in targets]
    if not all(options):
        yield missing_hole([template for _, template in targets], question, effort)
    for snippets in product(*options):
        fix = _build(rewrite, [region for region, _ in targets], snippets, question)
        if isinstance(fix, Fix):
            fix = fix._replace(erases=rewrite.opaque)
            for name in pinned:
                if _drops(question.view, fix, name):
                    fix = Refusal(f"the edit would leave `{name}` unused")
                    break
        yield fix


def _targets(rewrite: Rewrite, question: Question) -> Iterator[tuple[Span, Template]]:
    if rewrite.to is not None:
        yield syntax.span(question.site), rewrite.to
    if rewrite.name is not None:
        yield syntax.span(question.match.name), rewrite.name
    if rewrite.arguments is not None and (listed := question.match.listed):
        yield Span(listed.start_byte + 1, listed.end_byte - 1), rewrite.arguments


def _build(
    rewrite: Rewrite, regions: list[Span], snippets: tuple[Snippet, ...], question: Question
) -> Fix | Refusal:
    view, site = question.view, question.site
    if rewrite.to is not None and site.type.endswith("declarator"):
        return Refusal("this declares a variable, so only its type or arguments can be replaced")
    if rewrite.to == ():
        return _delete(view, site, site)
    needs = merged(need for each in snippets for need in each.needs)
    if needs is None:
        return Refusal("the edits that the types need contradict each other")
    if refusal := _refuse_misfit(question, rewrite, snippets[0]):
        return refusal
    operand = snippets[0].node if rewrite.to is not None else None
    if operand is not None:
        if _is_assigned_to(view, site, view.spelled(operand)):
            deletion = _delete(view, syntax.with_parentheses(site).parent or site, site)
            return deletion._replace(unwraps=True) if isinstance(deletion, Fix) else deletion
        is_derived = snippets[0].is_derived and may_replace_site(view, site, snippets[0])
        if not is_derived and (refusal := _refuse_operand(view, site, operand)):
            return refusal
        if would_come_apart(view, site, operand):
            snippets = (Snippet(("(", operand, ")")),)
    elif rewrite.to is not None and snippets[0].is_derived:
        if not may_replace_site(view, site, snippets[0]):
            return Refusal("the type's expression has another static type, which matters here")
        if snippets[0].prefix and not stands_apart(view, site):
            snippets = (Snippet(("(", *snippets[0].pieces, ")")),)
    elif rewrite.to is not None and needs_parentheses(view, site, snippets[0]):
        snippets = (Snippet(("(", *snippets[0].pieces, ")")),)

    layouts = [
        lay_out(view, region, [_styled(question, piece) for piece in snippet.pieces])
        for region, snippet in zip(regions, snippets, strict=True)
    ]
    kept = [span for layout in layouts for span in layout.kept]
    copied = [span for layout in layouts for span in layout.copied]
    operands = (
        each
        for each in _operands(question, regions)
        if is_pure(view, each, ignoring=kept) or not is_droppable(question, each)
    )
    if refusal := refuse_to_drop(view, operands, kept):
        return refusal
    for span in copied:
        node = view.node_at(*span)
        if not (
            is_repeatable(view, node)
            or (question.is_asking and question.analyst.only_computes(view, node))
        ):
            reason = f"`{syntax.brief(node)}` may have side effects, so it cannot be repeated"
            return Refusal(reason, lacks_pointee=question.is_asking)
    edits = tuple(edit for layout in layouts for edit in layout.edits)
    replacement = _replacement(view, site, edits)
    compared = spelled(replacement)
    if _is_assigned_to(view, site, compared):
        return Refusal(f"`{replacement}` would be assigned to itself")
    if comparison := _comparison_with(view, site, compared):
        assertion = positions.assertion_of(view, comparison)
        if assertion and syntax.operator(comparison) == "==" and not needs:
            return _delete(view, assertion, assertion)
        return Refusal(f"`{replacement}` would be compared with itself, so the test can go")
    if _calls_itself(view, site, replacement, is_same_receiver=rewrite.to is None):
        return Refusal("the function would call itself")
    edits += tuple(rehoused(view, site, [text for each in layouts for text in each.remarks]))
    changes_type = any(each.term.name == "converted" for each in rewrite.conditions)
    # The class of an object may follow from that of an operand, which is itself a site.
    held = type_of(view, site) if rewrite.to is not None else None
    changes_type |= held is not None and not (held.pointers or held.is_builtin)
    return Fix(
        edits,
        replacement,
        operand is not None or changes_type,
        tuple(needs),
        operand is not None and not snippets[0].is_derived,
    )


def _refuse_misfit(question: Question, rewrite: Rewrite, first: Snippet) -> Refusal | None:
    """`first` is the site's replacement, or else its new name or arguments."""
    view, site = question.view, question.site
    holder = called_class(view, site) if site.type == "call_expression" else None
    user = method_at(view, site).scope.path
    if rewrite.name and hides_library_member(view.symbols, holder, spelling(view, first), user):
        return HIDDEN_MEMBER
    if rewrite.compat and holder:
        # A helper is given the object, and so does not see a base that the call names.
        given = holder if syntax.receiver(site) else method_at(view, site).this
        used = [each for each in question.helpers if each.name in spelling(view, first)]
        names = (name for each in used for dot, name in _CALL.findall(each.code) if dot == ".")
        if any(hides_library_member(view.symbols, given, each) for each in names):
            return Refusal("a helper cannot call a method of a base that is hidden or not public")
    if rewrite.to is None:
        return None
    is_bare = first.node is not None or first.is_derived
    if is_bare and syntax.is_discarded(syntax.with_parentheses(site)):
        return Refusal("the result is not used")
    if gives_another_class(view, site, first) and positions.is_taken_as_it_is(view, site):
        return Refusal("the result would be of another class, which matters here")
    return None


def _calls_itself(view: View, site: Node, replacement: str, *, is_same_receiver: bool) -> bool:
    method = method_at(view, site)
    name = method.name.rpartition("::")[2]
    calls = _calls_of(name, replacement)
    if not calls or len(calls) <= len(_calls_of(name, syntax.text(site))):
        return False
    own_class = "::".join(method.scope.path)
    if "" in calls:
        return True
    if is_same_receiver:
        return view.symbols.is_a(called_class(view, site), [own_class]) is not False
    return own_class in view.symbols.library.bases


def _calls_of(name: str, code: str) -> list[str]:
    """The operator before each call of `name`."""
    return [operator for operator, called in _CALL.findall(code) if called == name]


def _styled(question: Question, piece: Piece) -> Piece:
    if not isinstance(piece, str):
        return piece
    return question.declaration.names.filled(in_local_style(question.view, piece, question.site))


def _operands(question: Question, regions: list[Span]) -> Iterator[Node]:
    """The receiver and the arguments, as far as they lie in the regions."""
    site, listed = question.site, question.match.listed
    if listed is None:
        operands = site.named_children
    else:
        receiver = syntax.receiver(site) if site.type == "call_expression" else None
        operands = [*filter(None, [receiver]), *listed.named_children]
    return (each for each in operands if any(r.covers(syntax.span(each)) for r in regions))


def _is_assigned_to(view: View, site: Node, variable: str) -> bool:
    value = syntax.with_parentheses(site)
    target = value.parent.children[0] if value.parent else site
    if flow.assigned_value(target) != value:
        return False
    names = view.spelled(target), variable
    bare = {each.removeprefix("this->") for each in names}
    return names[0] == names[1] or (len(bare) == 1 and not find_local(view, min(bare), site))


def _comparison_with(view: View, site: Node, replacement: str) -> Node | None:
    """The `==` or `!=` of which the site is one side, if the other is its replacement."""
    side = syntax.with_parentheses(site)
    if side.parent is None or syntax.operator(side.parent) not in ("==", "!="):
        return None
    others = (view.spelled(each) for each in side.parent.named_children if each != side)
    return side.parent if replacement in others else None


def _refuse_operand(view: View, site: Node, operand: Node) -> Refusal | None:
    if may_alias(view, site, operand):
        return Refusal(f"a reference would be bound to `{syntax.brief(operand)}` and not to a copy")
    if positions.has_same_static_type(view, site, operand):
        return None
    declared = type_of(view, operand)
    if declared is None or not declared.pointers:
        return Refusal(f"`{syntax.brief(operand)}` is not known to be a plain pointer")
    if not positions.is_converted(view, site):
        return Refusal(f"`{syntax.brief(operand)}` has another static type, which matters here")
    return None


def _delete(view: View, node: Node, call: Node) -> Fix | Refusal:
    """Delete the statement that consists of `node`, given that `call` itself does nothing."""
    statement = positions.whole_statement(view, node) or _guard_of(view, node)
    if statement is None:
        return Refusal("the statement cannot be deleted on its own")
    operands = filter(None, (syntax.receiver(call), *syntax.arguments(call)))
    if refusal := refuse_to_drop(view, operands):
        return refusal
    return Fix((delete_statement(view, syntax.span(statement)),), "", positional=True)


def _guard_of(view: View, node: Node) -> Node | None:
    """The `if` that does nothing but decide whether to evaluate `node`."""
    branch = node.parent
    if branch is None or branch.type != "expression_statement" or view.in_macro:
        return None
    if branch.parent and branch.parent.type == "compound_statement":
        branch = branch.parent
    choice = branch.parent
    if choice is None or choice.type != "if_statement" or choice.child_by_field_name("alternative"):
        return None
    test = choice.named_children[0]
    is_plain = test.named_child_count == 1 and test.named_children[0].type != "declaration"
    if not (is_plain and is_pure(view, test)) or view.directives_in(syntax.span(choice)):
        return None
    is_listed = choice.parent is not None and choice.parent.type == "compound_statement"
    return choice if is_listed and not follows_macro(view.code, choice) else None


def _drops(view: View, fix: Fix, name: str) -> bool:
    removed = any(has_word(view.code[edit.start : edit.end], name) for edit in fix.edits)
    return removed and not any(has_word(edit.text, name) for edit in fix.edits)


def _replacement(view: View, site: Node, edits: tuple[Edit, ...]) -> str:
    start = min([site.start_byte, *(edit.start for edit in edits)])  # as for `T` in `T x(a)`
    local = Patch(Edit(edit.start - start, edit.end - start, edit.text) for edit in edits)
    return local.apply(view.source[start : site.end_byte]).decode(errors="replace")
