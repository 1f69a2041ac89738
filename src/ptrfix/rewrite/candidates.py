"""Find the places worth parsing, from the bytes alone."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ahocorasick_rs import BytesAhoCorasick, Implementation, MatchKind

from ptrfix.cpp.lexing import Span, is_whole_word, line_start
from ptrfix.rules.schema import Pattern, Rule

SUPPRESSION_MARK = b"ptrfix:"


class Hit(NamedTuple):
    span: Span
    rules: tuple[Rule, ...]

    def is_plausible_in(self, declaration: bytes) -> bool:
        wanted = [rule.pattern.within for rule in self.rules]
        return not all(wanted) or any(word in declaration for words in wanted for word in words)


class Finder:
    """Searches for the literals of many rules at once."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        literals = list(dict.fromkeys(each for rule in rules for each in rule.pattern.literals))
        owners = [[rule for rule in rules if each in rule.pattern.literals] for each in literals]
        self._named = [tuple(r for r in each if not r.pattern.regexes) for each in owners]
        self._searched = [[r for r in each if r.pattern.regexes] for each in owners]
        self.names = frozenset(
            n.encode() for n, by in zip(literals, self._named, strict=True) if by
        )
        self._automaton = BytesAhoCorasick(
            [each.encode() for each in literals], MatchKind.Standard, Implementation.DFA
        )

    def search(self, source: bytes) -> "Search":
        """What to look for in the file `source`, and in each of its declarations."""
        found = self._automaton.find_matches_as_indexes(source, overlapping=True)
        present = sorted({index for index, _, _ in found})
        wanted = dict.fromkeys(rule for index in present for rule in self._searched[index])
        regex_rules = tuple(rule for rule in wanted if _may_match(rule.pattern, source))
        return Search(self, regex_rules, any(self._named[index] for index in present))

    def named_hits(self, masked: bytes) -> Iterator[Hit]:
        for index, start, end in self._automaton.find_matches_as_indexes(masked, overlapping=True):
            if self._named[index] and is_whole_word(masked, start, end):
                yield Hit(Span(start, end), self._named[index])


class Search(NamedTuple):
    finder: Finder
    regex_rules: tuple[Rule, ...]
    has_names: bool

    @property
    def is_empty(self) -> bool:
        return not (self.has_names or self.regex_rules)

    def hits(self, source: bytes, masked: bytes) -> Iterator[Hit]:
        yield from self.finder.named_hits(masked)
        for rule in self.regex_rules:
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
    return not pattern.within or any(word in source for word in pattern.within)


def _is_in_string(masked: bytes, offset: int) -> bool:
    return masked.count(b'"', line_start(masked, offset), offset) % 2 == 1
