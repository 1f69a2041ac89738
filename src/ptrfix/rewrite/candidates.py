"""Find the places worth parsing, from the bytes alone."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from ahocorasick_rs import BytesAhoCorasick, Implementation, MatchKind

from ptrfix.cpp.lexing import Span, is_whole_word, line_start
from ptrfix.rules.schema import Pattern, Rule
from ptrfix.scanning import contains

SUPPRESSION_MARK = b"ptrfix:"


class Hit(NamedTuple):
    span: Span
    rules: tuple[Rule, ...]

    def is_plausible_in(self, declaration: bytes) -> bool:
        return any(_is_within(rule.pattern, declaration) for rule in self.rules)


class Finder:
    """Searches for the literals of many rules at once."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        owners: dict[str, list[Rule]] = {}
        for rule in rules:
            for literal in dict.fromkeys(rule.pattern.literals):
                owners.setdefault(literal, []).append(rule)
        self._named = [tuple(r for r in each if not r.pattern.regexes) for each in owners.values()]
        self._searched = [[r for r in each if r.pattern.regexes] for each in owners.values()]
        literals = [each.encode() for each in owners]
        self.names = frozenset(n for n, by in zip(literals, self._named, strict=True) if by)
        self._automaton = BytesAhoCorasick(literals, MatchKind.Standard, Implementation.DFA)

    def search(self, source: bytes) -> "Search":
        """What to look for in the file `source`, and in each of its declarations."""
        found = self._automaton.find_matches_as_indexes(source, overlapping=True)
        present = sorted({index for index, _, _ in found})
        wanted = dict.fromkeys(rule for index in present for rule in self._searched[index])
        regex_rules = tuple(rule for rule in wanted if _may_match(rule.pattern, source))
        return Search(self, regex_rules, self._whole_names(source, found))

    def named_hits(self, source: bytes) -> list[Hit]:
        found = self._automaton.find_matches_as_indexes(source, overlapping=True)
        return self._whole_names(source, found)

    def _whole_names(self, source: bytes, found: list[tuple[int, int, int]]) -> list[Hit]:
        return [
            Hit(Span(start, end), self._named[index])
            for index, start, end in found
            if self._named[index] and is_whole_word(source, start, end)
        ]


class Search(NamedTuple):
    finder: Finder
    regex_rules: tuple[Rule, ...]
    named: list[Hit]  # in the file, its comments and strings included
    applies: Callable[[Rule], bool] = bool  # only asked once a rule has a hit

    @property
    def is_empty(self) -> bool:
        return not (self.named or self.regex_rules)

    def hits_in_file(self, source: bytes, masked: bytes) -> list[Hit]:
        named = [hit for hit in self.named if masked[hit.span.start] == source[hit.span.start]]
        return self._applicable([*named, *_regex_hits(self.regex_rules, source, masked)])

    def hits_in_declaration(self, source: bytes, masked: bytes) -> list[Hit]:
        named = [hit for hit in self.finder.named_hits(masked) if hit.is_plausible_in(masked)]
        rules = [rule for rule in self.regex_rules if _is_within(rule.pattern, masked)]
        return self._applicable([*named, *_regex_hits(rules, source, masked)])

    def _applicable(self, hits: Iterable[Hit]) -> list[Hit]:
        narrowed = (Hit(span, tuple(filter(self.applies, rules))) for span, rules in hits)
        return [hit for hit in narrowed if hit.rules]


def _regex_hits(rules: Sequence[Rule], source: bytes, masked: bytes) -> Iterator[Hit]:
    for rule in rules:
        in_strings = rule.pattern.in_strings
        for regex in rule.pattern.regexes:
            for match in regex.finditer(source if in_strings else masked):
                start, end = match.span("name" if "name" in regex.groupindex else 0)
                if start < end and (not in_strings or _is_in_string(masked, start)):
                    yield Hit(Span(start, end), (rule,))


def _may_match(pattern: Pattern, source: bytes) -> bool:
    """A test of the raw bytes, which spares many files from being masked."""
    if pattern.in_strings:
        return any(regex.search(source) for regex in pattern.regexes)
    return _is_within(pattern, source)


def _is_within(pattern: Pattern, code: bytes) -> bool:
    return not pattern.within or any(contains(code, word) for word in pattern.within)


def _is_in_string(masked: bytes, offset: int) -> bool:
    return masked.count(b'"', line_start(masked, offset), offset) % 2 == 1
