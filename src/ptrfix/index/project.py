"""The files that are taken for the whole program, and where a word stands in them."""

import re
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, islice
from typing import NamedTuple, TypeAlias

from tree_sitter import Node

from ptrfix.cpp.control.bodies import Body, Unit, declaration_around
from ptrfix.cpp.control.configurations import bodies_with, expanded_code
from ptrfix.cpp.text.files import SourceFile
from ptrfix.cpp.text.headings import heading_of
from ptrfix.cpp.text.lexing import DEFINED_NAME, Span, TooDeepError, has_word, word_offsets
from ptrfix.index.macros import Macros, pieces_of
from ptrfix.memo import Memo, lasting, remembered
from ptrfix.scanning import contains, matches

Matters: TypeAlias = Callable[[SourceFile, int, int], bool]  # given the bounds of a word
_CLOSES_OPERAND = re.compile(rb"[\s}]*\}\s*[,)]")
FRAGMENTS = (".def", ".inc", ".inl")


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
    # Why code out of sight may use a name, given its qualified form and its file's path.
    exposure: Callable[[str, str], str | None]
    has_public_list: bool = False
    memo: Memo = field(default_factory=dict)
    lasting_memo: Memo = field(default_factory=dict)
    _parsed: dict[Place, int] = field(default_factory=dict)  # each with its length

    @property
    def parsed_bytes(self) -> int:
        """How much code it keeps the trees of."""
        return sum(self._parsed.values())

    def forget_trees(self) -> None:
        self.memo.clear()
        self._parsed.clear()

    @cached_property
    def files(self) -> Sequence[SourceFile]:
        return self.read_files()

    @cached_property
    def macros(self) -> Macros:
        return Macros(self.files)

    @cached_property
    def file_at(self) -> Callable[[str], SourceFile | None]:
        return {each.path: each for each in self.files}.get

    def first_exposure(self, qualified: str, paths: Iterable[str]) -> str | None:
        return next(filter(None, (self.exposure(qualified, each) for each in sorted(paths))), None)

    @remembered
    def unit(self, file: SourceFile) -> Unit:
        return self.make_unit(file)

    @lasting
    def mentioning(self, word: str) -> list[SourceFile]:
        wanted = word.encode("latin-1", "replace")
        return [
            each
            for each in self.files
            if contains(each.source, wanted) and has_word(each.source, word)
        ]

    def bodies(self, place: Place, wants: Callable[[bytes], object]) -> list[Body] | None:
        """Those that show all the wanted code. None if the declaration cannot be analysed."""
        self._parsed[place] = place.span.end - place.span.start
        try:
            return None if place.is_blind else bodies_with(self.unit(place.file), place.span, wants)
        except (TooDeepError, RecursionError):
            return None

    @lasting
    def expanded(self, place: Place) -> bytes:
        """Its code once the macros are expanded, with every branch of an `#if` in it."""
        try:
            return expanded_code(self.unit(place.file), place.span)
        except (TooDeepError, RecursionError):
            return b""


def places_using(
    project: Index,
    word: str,
    matters: Matters | None = None,
    within: Container[str] | None = None,
) -> Iterator[Place]:
    """The declarations that hold `word` once their macros are expanded.

    `matters` may pass over a use outside macros, before anything is parsed.
    `within` limits the search to the files at some paths.
    """
    seen: set[Place] = set()
    names = [word]
    written = _places_reaching(project, word, names, matters, within)
    for place in chain(written, _places_pasting(project, names, within)):
        if place not in seen:
            seen.add(place)
            yield place


def _places_pasting(
    project: Index, words: Sequence[str], within: Container[str] | None
) -> Iterator[Place]:
    macros, pieces = project.macros, pieces_of(words)
    places = (each for macro in macros.pasting(words) for each in _places_with(project, macro))
    for place in dict.fromkeys(places):
        is_wanted = within is None or place.file.path in within
        if is_wanted and macros.can_supply(words_in(project, place), pieces):
            yield place


@lasting
def _places_with(project: Index, macro: str) -> list[Place]:
    """A macro such as `a ## b` may make any word, so its uses are asked for again and again."""
    return list(dict.fromkeys(_places_reaching(project, "", [macro], None, None)))


def _places_reaching(
    project: Index,
    word: str,
    names: list[str],
    matters: Matters | None,
    within: Container[str] | None,
) -> Iterator[Place]:
    """The declarations that hold one of the names. Each macro that leads to one joins `names`."""
    for each in names:
        for file, offset in _occurrences(project, each, within):
            if directive := file.directive_at(offset):
                if macro := DEFINED_NAME.match(file.masked, directive.start):
                    names += {macro[1].decode()}.difference(names)
            elif (
                matters is None
                or each != word
                or matters(file, offset, offset + len(word))
                or _is_macro_argument(project, file, offset)
            ):
                is_blind = each != word and _may_be_defined_unseen(project, file, each)
                yield Place(file, declaration_around(file, offset), is_blind)


def places_matching(project: Index, pattern: re.Pattern[bytes]) -> Iterator[Place]:
    """The declarations that hold a match, or use a macro that does."""
    for file in project.files:
        for at in (each.start() for each in matches(pattern, file.source)):
            if (directive := file.directive_at(at)) is None:
                yield Place(file, declaration_around(file, at))
            elif macro := DEFINED_NAME.match(file.masked, directive.start):
                yield from places_using(project, macro[1].decode())


def bodies_matching(project: Index, place: Place, pattern: re.Pattern[bytes]) -> list[Body] | None:
    """A declaration is parsed only if its text has a match, or its macros bring one."""
    is_wanted = pattern.search(place.file.masked, *place.span) or (
        uses_macros(project, place) and pattern.search(project.expanded(place))
    )
    return project.bodies(place, pattern.search) if is_wanted else []


def uses_macros(project: Index, place: Place) -> bool:
    return not words_in(project, place).isdisjoint(project.macros.names)


def may_be_made_by_macro(project: Index, place: Place, word: str) -> bool:
    """Whether a macro in its heading may put the word in a declaration that the text lacks."""
    heading, macros = heading_of(place.file, place.span), project.macros
    words = set(re.findall(rb"\w+", heading))
    if macros.names.isdisjoint(words):
        return False
    # Otherwise it is a function with an attribute, whose body alone has the word.
    called = re.findall(rb"(\w+)\s*\(", heading)
    is_plain = called and macros.names.isdisjoint(called) and heading.rstrip().endswith(b")")
    return not is_plain or has_word(heading, word) or macros.may_bring(words, word)


@remembered
def words_in(_: Index, place: Place) -> set[bytes]:
    return set(re.findall(rb"\w+", place.file.masked[slice(*place.span)]))


def at_most(places: Iterable[Place], limit: int) -> list[Place] | None:
    found = list(islice(places, limit + 1))
    return found if len(found) <= limit else None


def mentions_in(project: Index, places: Iterable[Place], word: str) -> list[Mention] | None:
    """Each token that spells `word`, in each configuration. None if one place is unreadable."""
    found = []
    for place in places:
        if (bodies := project.bodies(place, lambda code: has_word(code, word))) is None:
            return None
        for body in bodies:
            if word in body.aliased:
                return None
            nodes = (body.view.node_at(at, at + len(word)) for at in body.view.words.offsets(word))
            found += [Mention(body.around(node), node) for node in nodes]
    return found


def _may_be_defined_unseen(project: Index, file: SourceFile, macro: str) -> bool:
    """By the file's includer, or in a header that the build forces on it."""
    is_possible = file.path.endswith(FRAGMENTS) or project.macros.may_reach(macro, file)
    return is_possible and not project.unit(file).symbols.includes.macros(macro)


def _occurrences(
    project: Index, word: str, within: Container[str] | None
) -> Iterator[tuple[SourceFile, int]]:
    for file in (e for e in project.mentioning(word) if within is None or e.path in within):
        for offset in word_offsets(file.masked, word.encode("latin-1", "replace")):
            yield file, offset


def _is_macro_argument(project: Index, file: SourceFile, offset: int) -> bool:
    """Whether a macro may do anything to the word, since it stands earlier in the statement."""
    called = re.findall(rb"(\w+)\s*\(", statement_before(file, offset))
    return not project.macros.names.isdisjoint(called)


def statement_before(file: SourceFile, offset: int) -> bytes:
    """Or more. A `;` may stand inside the parentheses of a call."""
    window = file.masked[max(0, offset - 2000) : offset]
    last = window.rpartition(b";")[2]
    return window if _CLOSES_OPERAND.match(last) else last
