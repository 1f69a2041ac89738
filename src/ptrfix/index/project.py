"""The files that are taken for the whole program, and where a word stands in them."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from tree_sitter import Node

from ptrfix.cpp.bodies import Body, Unit, declaration_around
from ptrfix.cpp.configurations import bodies_with
from ptrfix.cpp.files import SourceFile
from ptrfix.cpp.lexing import Span, TooDeepError, has_word, word_offsets
from ptrfix.memo import Memo, remembered

_FRAGMENTS = (".def", ".inc", ".inl")
_MACRO_NAME = re.compile(rb"#\s*define\s+(\w+)")
_PASTED = re.compile(rb"\w+(?:[\s\\]*##[\s\\]*\w+)+")
_PARAMETERS = re.compile(rb"#\s*define\s+\w+\(([^)]*)\)")


class Place(NamedTuple):
    """A declaration of a file."""

    file: SourceFile
    span: Span
    is_blind: bool = False  # it uses a macro that is defined where its file is included


class Mention(NamedTuple):
    body: Body
    node: Node


@dataclass(frozen=True, eq=False)
class Index:
    read_files: Callable[[], Sequence[SourceFile]]  # sorted by path
    make_unit: Callable[[SourceFile], Unit]
    # Whether code out of sight may use a name, given its qualified form and its file's path.
    is_public: Callable[[str, str], bool]
    memo: Memo = field(default_factory=dict)

    @cached_property
    def files(self) -> Sequence[SourceFile]:
        return self.read_files()

    @remembered
    def unit(self, file: SourceFile) -> Unit:
        return self.make_unit(file)

    @remembered
    def mentioning(self, word: str) -> list[SourceFile]:
        return [each for each in self.files if has_word(each.source, word)]

    def bodies(self, place: Place, wants: Callable[[bytes], object]) -> list[Body] | None:
        """Those that show all the wanted code. None if the declaration cannot be analysed."""
        try:
            return None if place.is_blind else bodies_with(self.unit(place.file), place.span, wants)
        except (TooDeepError, RecursionError):
            return None


def places_using(
    project: Index, word: str, matters: Callable[[bytes, int, int], bool] | None = None
) -> list[Place]:
    """The declarations that hold `word` once their macros are expanded.

    `matters` may pass over a use outside macros, given the masked text and the word's bounds.
    """
    found: dict[Place, None] = {}
    words = [word, *_macros_pasting(project, word)]
    for each in words:
        for file, offset in _occurrences(project, each):
            directive = file.directive_at(offset)
            if directive is None:
                is_plain = (
                    each == word and matters and not _is_macro_argument(project, file, offset)
                )
                if not (is_plain and matters) or matters(file.masked, offset, offset + len(word)):
                    is_blind = each != word and not _is_defined_for(project, file, each)
                    found[Place(file, declaration_around(file, offset), is_blind)] = None
            elif macro := _MACRO_NAME.match(file.masked, directive.start):
                words += {macro[1].decode()}.difference(words)
    return list(found)


def mentions_in(project: Index, places: Sequence[Place], word: str) -> list[Mention] | None:
    """Each token that spells `word`, in each configuration. None if one place is unreadable."""
    found = []
    for place in places:
        if (bodies := project.bodies(place, lambda code: has_word(code, word))) is None:
            return None
        for body in bodies:
            nodes = (body.view.node_at(at, at + len(word)) for at in body.view.words.offsets(word))
            found += [Mention(body.around(node), node) for node in nodes]
    return found


def _is_defined_for(project: Index, file: SourceFile, macro: str) -> bool:
    return not file.path.endswith(_FRAGMENTS) or bool(
        project.unit(file).symbols.includes.macros(macro)
    )


def _occurrences(project: Index, word: str) -> Iterator[tuple[SourceFile, int]]:
    for file in project.mentioning(word):
        for offset in word_offsets(file.masked, word.encode("latin-1", "replace")):
            yield file, offset


def _is_macro_argument(project: Index, file: SourceFile, offset: int) -> bool:
    """Whether a macro may do anything to the word, since it stands earlier in the statement."""
    start = max(file.masked.rfind(each, max(0, offset - 2000), offset) for each in (b";", b"{"))
    called = re.findall(rb"(\w+)\s*\(", file.masked[start + 1 : offset])
    return not _macro_names(project).isdisjoint(called)


@remembered
def _macro_names(project: Index) -> set[bytes]:
    return {name for file in project.files for name in _MACRO_NAME.findall(file.source)}


def _macros_pasting(project: Index, word: str) -> list[str]:
    return [name for name, made in _pastings(project) if made.fullmatch(word)]


@remembered
def _pastings(project: Index) -> list[tuple[str, re.Pattern[str]]]:
    """Each macro that pastes words together, with the words that it can make."""
    found = []
    for file in (each for each in project.files if each.mentions("##")):
        for directive in file.directives:
            text = file.masked[directive.start : directive.end]
            if b"##" not in text or not (macro := _MACRO_NAME.match(text)):
                continue
            listed = _PARAMETERS.match(text)
            parameters = {b"__VA_ARGS__", *re.findall(rb"\w+", listed[1] if listed else b"")}
            for chain in _PASTED.findall(text):
                parts = re.findall(rb"\w+", chain)
                made = b"".join(rb"\w*" if each in parameters else each for each in parts)
                found.append((macro[1].decode(), re.compile(made.decode())))
    return found
