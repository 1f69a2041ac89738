"""The project's templates, in which a class can be used under another name."""

import re
from collections.abc import Iterable, Iterator

from tree_sitter import Node

from ptrfix.cpp.names import scopes
from ptrfix.cpp.names.inference import callee, type_of
from ptrfix.cpp.names.methods import method_at
from ptrfix.cpp.names.views import View
from ptrfix.cpp.parsing import syntax
from ptrfix.cpp.parsing.declarations import Kind
from ptrfix.cpp.text.files import SourceFile
from ptrfix.cpp.text.headings import declared_names, heading_of
from ptrfix.cpp.text.lexing import word_offsets
from ptrfix.cpp.text.types import CppType
from ptrfix.cpp.uses import calls
from ptrfix.index.carriers import Carriers
from ptrfix.index.project import Index, Place, mentions_in, uses_macros, words_in
from ptrfix.memo import lasting

_ENDS_STATEMENT = re.compile(rb"[;}]")
_CLASS_BEFORE_MEMBER = re.compile(
    rb"(\w+)\s*<(?:[^<>]|<[^<>]*>)*>\s*::\s*(?:[\w:~]+\s*[(=;]|operator\b)"
)


def templates_given(project: Index, carriers: Carriers) -> Iterator[Place]:
    """Each template that may be given the class, or a type that such a template was given."""
    templates, names = _templates(project), frozenset(carriers.names)
    pending = list(carriers.places) if templates else []
    given: set[bytes] = set()
    for place in pending:
        for name in sorted(_templates_named(project, place) - given):
            if _may_give(project, place, name.decode(), names):
                given.add(name)
                yield from templates[name]
                pending += (part for each in templates[name] for part in parts_of(each))


def parts_of(place: Place) -> Iterator[Place]:
    """The declaration, or the members of a class."""
    file, span, _ = place
    ends = (each.start() for each in _ENDS_STATEMENT.finditer(file.outline.code, *span))
    spans = {file.outline.declaration_at(at): None for at in ends}
    return (Place(file, each) for each in spans if each != span or len(spans) == 1)


@lasting
def _templates_named(project: Index, place: Place) -> set[bytes]:
    words = words_in(project, place)
    if uses_macros(project, place):
        words = set(re.findall(rb"\w+", project.expanded(place)))
    return _templates(project).keys() & words


@lasting
def _may_give(project: Index, place: Place, template: str, names: frozenset[str]) -> bool:
    mentions = mentions_in(project, [place], template)
    return mentions is None or any(_is_given(body.view, node, names) for body, node in mentions)


def _is_given(view: View, name: Node, names: frozenset[str]) -> bool:
    """By the template arguments after the name, or by those that are deduced."""
    listed, scope = name.next_named_sibling, method_at(view, name).scope
    is_explicit = listed is not None and listed.type == "template_argument_list"
    if listed is not None and is_explicit and _may_name(view, listed, names):
        return True
    call = next((each for each in syntax.ancestors(name) if each.type == "call_expression"), None)
    if call is None or syntax.last_name(call.children[0]) != name:
        # A class deduces its arguments from its initialiser, and a function from where it goes.
        is_variable = name.type == "field_identifier" or scopes.local_named(view, name)
        found = view.symbols.lookup(syntax.compact(syntax.with_qualifiers(name)), scope)
        is_other = is_explicit or is_variable or syntax.is_declarator(name)
        return not is_other and bool(found.declarations)
    overloads = callee(view, call).declarations
    is_plain = all(e.described or (e.kind is Kind.FUNCTION and not e.generics) for e in overloads)
    return not (overloads and is_plain) and any(
        _may_name(view, each, names) or _may_involve(view, type_of(view, each), names)
        for each in syntax.arguments(call)
    )


def _may_name(view: View, node: Node, names: frozenset[str]) -> bool:
    generics = (*method_at(view, node).scope.generics, "decltype")
    return any(
        each in names or each in generics or scopes.find_local_type(view, each, node)
        for each in re.findall(r"\w+", syntax.text(node))
    )


def _may_involve(view: View, given: CppType | None, names: frozenset[str]) -> bool:
    if given is None:
        return True
    lineage = view.symbols.lineage(given._replace(pointers=0))
    is_named = any(each.name.rpartition("::")[2] in names for each in (given, *lineage))
    held = () if calls.is_steady(view, given) else given.arguments
    return is_named or any(_may_involve(view, each, names) for each in held)


@lasting
def _templates(project: Index) -> dict[bytes, list[Place]]:
    """By name. A member that is defined outside its class stands under the class's name."""
    found: dict[bytes, list[Place]] = {}
    for place in (each for file in project.files for each in _templates_in(file)):
        heading = heading_of(place.file, place.span)
        names = _CLASS_BEFORE_MEMBER.findall(heading)
        if heading.count(b"template") != len(names) or not names:
            names += map(str.encode, declared_names(heading))
        for name in names:
            found.setdefault(name, []).append(place)
    return found


def _templates_in(file: SourceFile) -> Iterable[Place]:
    """A parameter of type `auto` makes one too."""
    words = (each for each in ("template", "auto") if file.mentions(each))
    hits = (at for each in words for at in word_offsets(file.outline.code, each.encode()))
    starts = (at for at in hits if not file.outline.block_at(at)[1])
    return dict.fromkeys(Place(file, file.outline.declaration_at(at)) for at in starts)
