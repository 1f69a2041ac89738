"""One text for a macro's body that is right in every use, if need be by a new parameter."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from ptrfix.cpp.names import scopes
from ptrfix.cpp.parsing.expansion import Use
from ptrfix.cpp.text.files import Definition, SourceFile
from ptrfix.cpp.text.lexing import Span
from ptrfix.index.project import Index
from ptrfix.infer.terms import Cause, Value
from ptrfix.plan.macro_uses import (
    are_all_uses,
    arguments_at,
    arguments_of,
    mentions_of,
    place_of,
    uses_behind,
)
from ptrfix.plan.needs import COMMA_IF_FOLLOWED, OF_MACRO, PLACEHOLDER, Insertion, Need, placeholder
from ptrfix.plan.placing import Text, as_text, one_line

_WORD = re.compile(r"\w+")
_VARIABLE = re.compile(r"(?<![\w.>:])[A-Za-z_]\w*")
_PARENTHESISED = re.compile(r"\([^()]*\)")
# The inner macros that wait for a parameter, each with the offset of its use and its own arguments.
Purpose = tuple[tuple[str, int, list[str]], ...]


class Option(NamedTuple):
    text: str
    needs: Sequence[Need]


class Copy(NamedTuple):
    """The site in one use of its macro."""

    site: Value  # one of its tokens that the macro's body has
    texts: Sequence[tuple[Text, Sequence[Need]]]  # each that is right there, in the function
    depth: int = 0  # of the macro that is looked at: 0 for the site's, 1 for its user's

    @property
    def uses(self) -> list[Use]:
        return uses_behind(self.site.body, self.site.node)[self.depth :]

    @property
    def outer(self) -> "Copy":
        return self._replace(depth=self.depth + 1)


def common_texts(project: Index, macro: Definition, copies: Sequence[Copy]) -> Iterator[Option]:
    """What expands, at each use of the macro, to a text that is right there."""
    are_all = copies and are_all_uses(project, macro, [each.uses for each in copies])
    return _agreed(copies) if are_all else iter(())


def argument_in_body(
    project: Index, macro: Definition, copies: Sequence[Copy], purpose: Purpose = ()
) -> Option | Cause:
    found = _first_argument(common_texts(project, macro, copies))
    return found or new_parameter(project, macro, copies, purpose)


def new_parameter(
    project: Index, macro: Definition, copies: Sequence[Copy], purpose: Purpose = ()
) -> Option | Cause:
    """A first parameter, and an argument for it in every use."""
    if obstacle := _obstacle(project, macro, purpose):
        return _cause(macro, obstacle, macro.file, macro.head.start)
    by_place: dict[tuple[str, int], list[Copy]] = {}
    for copy in copies:
        by_place.setdefault(place_of(copy.uses[0]), []).append(copy.outer)
    texts = [as_text(each.texts[0][0], each.site.body) for each in copies]
    arguments: dict[tuple[str, int], Option] = {}
    for file, offset in mentions_of(project, macro):
        if (listed := arguments_at(file, offset)) is None:
            return _cause(macro, "is named here without arguments", file, offset)
        user, here = file.macro_at(offset), by_place.pop((file.path, offset), [])
        if user is not None:
            argument = argument_in_body(
                project, user, here, (*purpose, (macro.name, offset, texts))
            )
        else:
            lack = _cause(macro, "has a use here that cannot supply one", file, offset)
            argument = _first_argument(_agreed(here) if here else ()) or lack
        if isinstance(argument, Cause):
            return argument
        arguments[file.path, listed.opening] = argument
    if by_place:
        return _cause(macro, "has a use whose name is pasted", macro.file, macro.head.start)
    # Sites whose arguments are the same in every use share the parameter.
    slot = repr([(at, each.text) for at, each in arguments.items()] or purpose)
    name = placeholder("elem_type", slot, OF_MACRO)
    arguments[macro.file.path, macro.head.start + len(macro.name) + 1] = Option(name, ())
    needs = [need for each in arguments.values() for need in each.needs]
    comma = ", " if macro.parameters else COMMA_IF_FOLLOWED
    for (path, at), each in arguments.items():
        needs.append(Need(path, at, slot, (Insertion(at, at, each.text + comma),)))
    return Option(name, needs)


def _agreed(copies: Sequence[Copy]) -> Iterator[Option]:
    first, *others = (
        {option.text: option.needs for option in _options(each) if _is_hygienic(each, option.text)}
        for each in copies
    )
    for text in first:
        if all(text in each for each in others):
            yield Option(text, [need for each in (first, *others) for need in each[text]])


def _obstacle(project: Index, macro: Definition, purpose: Purpose) -> str | None:
    files = project.mentioning(macro.name)
    namesakes = (each for one in files for each in one.definitions.get(macro.name.encode(), ()))
    if sum(each.body is not None for each in namesakes) > 1:
        return "is defined more than once"
    if macro.parameters is None:
        return "takes no arguments"
    is_cycle = any(name == macro.name for name, *_ in purpose)
    return "uses itself" if is_cycle else project.exposure(macro.name, macro.file.path)


def _cause(macro: Definition, obstacle: str, file: SourceFile, offset: int) -> Cause:
    return Cause(f"the macro `{macro.name}` needs a type parameter, but {obstacle}", file, offset)


def _first_argument(options: Iterable[Option]) -> Option | None:
    return next((each for each in options if "," not in _outside_parentheses(each.text)), None)


def _options(copy: Copy) -> Iterator[Option]:
    """Each text as it must be spelled at the copy's depth."""
    uses, body = copy.uses, copy.site.body
    plain = [Option(as_text(text, body), needs) for text, needs in copy.texts]
    if not uses:
        yield from plain
        return
    own, outer = _parameters(uses[0]), _parameters(uses[1]) if len(uses) > 1 else []
    given = arguments_of(uses[0])
    passed = {one_line(uses[0].name.file or body.unit.file, at): given[at] for at in given}
    if len(uses) > 1:
        around = list(_options(copy.outer))
    else:
        # The text alone would not show that a number came from an argument.
        marks = {span: f"_argument{span.start}" for span in given}
        passed |= {marks[span]: name for span, name in given.items()}
        around = [
            Option(as_text([marks.get(e, e) if isinstance(e, Span) else e for e in text], body), n)
            for text, n in copy.texts
        ]
    for text, needs in around:
        if text in passed:
            yield Option(passed[text], needs)
        elif _names_none(
            _VARIABLE.sub(lambda e: "" if e[0] in passed else e[0], text), own + outer
        ):
            is_literal = '"' in text or "'" in text
            yield from [] if is_literal else [Option(_with_parameters(passed, text), needs)]
    yield from (each for each in plain if _names_none(each.text, own))


def _parameters(use: Use) -> list[str]:
    return list(use.macro.macro.parameters or ())


def _names_none(text: str, names: Sequence[str]) -> bool:
    return set(_WORD.findall(text)).isdisjoint(names)


def _with_parameters(passed: Mapping[str, str], text: str) -> str:
    return _VARIABLE.sub(partial(_as_parameter, passed), text)


def _as_parameter(passed: Mapping[str, str], word: re.Match[str]) -> str:
    """Beside an operator it gets parentheses, since a later use may pass an operation."""
    if word[0] not in passed:
        return word[0]
    before, after = word.string[: word.start()], word.string[word.end() :]
    is_operand = after.startswith(" ") or (before.endswith(" ") and not before.endswith(", "))
    return f"({passed[word[0]]})" if is_operand else passed[word[0]]


def _is_hygienic(copy: Copy, text: str) -> bool:
    """The function that uses a macro knows nothing of the locals that its body comes to name."""
    site = copy.site
    if not copy.uses:
        return True
    others = set(_WORD.findall(text))
    for use in uses_behind(site.body, site.node)[: copy.depth + 1]:
        _, parameters, body = use.macro.macro
        others -= set(_WORD.findall(body)).difference(parameters or ())
    others -= set(_parameters(copy.uses[0]))
    is_local = any(scopes.find_local(site.body.view, each, site.node) for each in others)
    return not (is_local or PLACEHOLDER.search(text))


def _outside_parentheses(text: str) -> str:
    while (shorter := _PARENTHESISED.sub("", text)) != text:
        text = shorter
    return text
