"""A site in a macro's body is as many sites as the macro has uses, with one text for them all."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from tree_sitter import Node

from ptrfix.cpp import lexing, scopes
from ptrfix.cpp.bodies import Body
from ptrfix.cpp.expansion import Definition, definitions_in
from ptrfix.cpp.files import SourceFile
from ptrfix.cpp.lexing import Span
from ptrfix.index.project import Index, places_using
from ptrfix.infer.terms import Value
from ptrfix.plan.needs import PLACEHOLDER, Insertion, Need, placeholder
from ptrfix.plan.placing import one_line

_WORD = re.compile(r"\w+")
_VARIABLE = re.compile(r"(?<![\w.>:])[A-Za-z_]\w*")
_PARENTHESISED = re.compile(r"\([^()]*\)")
# For one use: each text that is right there, with the edits that it needs.
Options = Mapping[str, Sequence[Need]]


class Macro(NamedTuple):
    name: str
    definition: Definition

    @property
    def parameters(self) -> list[str]:
        return [each.decode() for each in self.definition.parameters or ()]


class _Invocation(NamedTuple):
    path: str
    opening: int  # just after its parenthesis
    arguments: list[str]


def macro_at(file: SourceFile, offset: int) -> Macro | None:
    found = (
        Macro(name.decode(), each)
        for name, definitions in definitions_in(file).items()
        for each in definitions
        if each.body and each.body.holds(offset)
    )
    return next(found, None)


def copies_of_token(project: Index, macro: Macro, offset: int) -> list[tuple[Body, Node]] | None:
    """Where the token at `offset` of the macro's body ends up. None if some use is not seen."""
    file = macro.definition.file
    token = _WORD.match(file.masked[offset : offset + 100].decode("latin-1"))
    if token is None or project.exposure(macro.name, file.path):
        return None
    found = []
    for place in places_using(project, macro.name):
        bodies = project.bodies(place, lambda code: lexing.has_word(code, token[0]))
        if bodies is None:
            return None
        found += [(body, node) for body in bodies for node in body.nodes_at(file.path, offset)]
    return found


def common_texts(
    macro: Macro, sites: Sequence[Value], options: Sequence[Options]
) -> Iterator[tuple[str, list[Need]]]:
    """What expands, at each use, to a text that is right there."""
    first, *others = (
        {
            text: needs
            for text, needs in _in_parameters(macro, *use)
            if _is_hygienic(macro, use[0], text)
        }
        for use in zip(sites, options, strict=True)
    )
    for text in first:
        if all(text in each for each in others):
            yield text, [need for each in (first, *others) for need in each[text]]


def new_parameter(
    project: Index, macro: Macro, sites: Sequence[Value], options: Sequence[Options]
) -> tuple[str, list[Need]] | None:
    """A first parameter, and an argument for it in every use."""
    word, definition = macro.name.encode(), macro.definition
    rivals = sum(len(definitions_in(each).get(word, ())) for each in project.mentioning(macro.name))
    uses: dict[tuple[str, int], list[Options]] = {}
    for site, each in zip(sites, options, strict=True):
        if (invocation := _invocation(macro, site)) is None:
            return None
        uses.setdefault(invocation[:2], []).append(each)
    mentions = sum(
        len(list(lexing.word_offsets(each.masked, word))) for each in project.mentioning(macro.name)
    )
    if rivals > 1 or mentions != len(uses) + 1:
        return None
    chosen = {at: _argument(each) for at, each in uses.items()}
    if None in chosen.values():
        return None
    # Sites whose arguments are the same in every use share the parameter.
    slot = repr(sorted((at, text) for at, text in chosen.items()))
    name, comma = placeholder("elem_type", slot), ", " * bool(macro.parameters)
    at = definition.head.start + len(word) + 1
    needs = [Need(definition.file.path, at, slot, (Insertion(at, at, name + comma),))]
    for (path, at), text in chosen.items():
        needs += [need for each in uses[path, at] for need in each[text or ""]]
        needs.append(Need(path, at, slot, (Insertion(at, at, f"{text}{comma}"),)))
    return name, needs


def _argument(configurations: Sequence[Options]) -> str | None:
    fitting = (text for text in configurations[0] if all(text in each for each in configurations))
    return next((each for each in fitting if "," not in _outside_parentheses(each)), None)


def _in_parameters(
    macro: Macro, site: Value, options: Options
) -> Iterator[tuple[str, Sequence[Need]]]:
    """Each text as the macro's body must spell it."""
    invocation = _invocation(macro, site)
    is_plain = invocation is not None and not macro.definition.is_variadic
    passed = dict(zip(invocation.arguments, macro.parameters, strict=False)) if invocation else {}
    for text, needs in options.items():
        if is_plain and text in passed:
            yield passed[text], needs
        elif is_plain:
            # Only an argument that is one word can be told in a longer text.
            rest = _VARIABLE.sub(lambda word: "" if word[0] in passed else word[0], text)
            if set(_WORD.findall(rest)).isdisjoint(macro.parameters) and '"' not in text:
                yield _VARIABLE.sub(partial(_as_parameter, passed), text), needs
        if set(_WORD.findall(text)).isdisjoint(macro.parameters):
            yield text, needs


def _as_parameter(passed: Mapping[str, str], word: re.Match[str]) -> str:
    """Beside an operator it gets parentheses, since a later use may pass an operation."""
    if word[0] not in passed:
        return word[0]
    before, after = word.string[: word.start()], word.string[word.end() :]
    is_operand = after.startswith(" ") or (before.endswith(" ") and not before.endswith(", "))
    return f"({passed[word[0]]})" if is_operand else passed[word[0]]


def _is_hygienic(macro: Macro, site: Value, text: str) -> bool:
    """The function that uses the macro knows nothing of the locals that its body comes to name."""
    file, start, _, _, _, body = macro.definition
    named = _WORD.findall(file.masked[start : body.end if body else start].decode("latin-1"))
    others = set(_WORD.findall(text)).difference(named)
    is_local = any(scopes.find_local(site.body.view, each, site.node) for each in others)
    return not (is_local or PLACEHOLDER.search(text))


def _invocation(macro: Macro, site: Value) -> _Invocation | None:
    """None unless the use is written in a function, outside any other macro."""
    body, masked = site.body, site.body.unit.file.masked
    found = body.expansion.invocation_at(site.node.start_byte) if body.expansion else None
    head = re.compile(rb"%s\s*\(" % macro.name.encode())
    opening = head.match(masked, found.written.start) if found else None
    if found is None or opening is None or macro.definition.parameters is None:
        return None
    bounds, depth = [opening.end() - 1], 0
    for mark in re.compile(rb"[(),]").finditer(masked, opening.end(), found.written.end):
        if depth == 0 and mark[0] != b"(":
            bounds.append(mark.start())
        depth += (mark[0] == b"(") - (mark[0] == b")")
    arguments = [one_line(body, Span(start + 1, end)).strip() for start, end in pairwise(bounds)]
    return _Invocation(body.path, opening.end(), arguments)


def _outside_parentheses(text: str) -> str:
    while (shorter := _PARENTHESISED.sub("", text)) != text:
        text = shorter
    return text
