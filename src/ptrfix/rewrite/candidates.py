"""Find the places worth parsing, from the bytes alone."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ahocorasick_rs import BytesAhoCorasick, MatchKind

from ptrfix.cpp.lexing import Span
from ptrfix.rules.schema import Rule

_WORD_BYTE = re.compile(rb"\w")


class Hit(NamedTuple):
    span: Span
    rules: tuple[Rule, ...]


class Finder:
    """Searches for the literals of many rules at once."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        by_literal: dict[str, tuple[Rule, ...]] = {}
        for rule in rules:
            for literal in rule.pattern.literals:
                by_literal[literal] = (*by_literal.get(literal, ()), rule)
        self.names = frozenset(
            name.encode() for rule in rules if not rule.pattern.regex for name in rule.pattern.names
        )
        self._named = [
            tuple(r for r in each if not r.pattern.regex) for each in by_literal.values()
        ]
        self._searched = [tuple(r for r in each if r.pattern.regex) for each in by_literal.values()]
        literals = [literal.encode() for literal in by_literal]
        self._automaton = BytesAhoCorasick(literals, MatchKind.Standard)

    def may_have_sites(self, source: bytes) -> bool:
        return any(True for _ in self.hits(source, source))

    def hits(self, source: bytes, masked: bytes) -> Iterator[Hit]:
        searched: dict[Rule, None] = {}
        for index, start, end in self._automaton.find_matches_as_indexes(source, overlapping=True):
            searched |= dict.fromkeys(self._searched[index])
            is_joined = _WORD_BYTE.match(masked, end) or (
                start and _WORD_BYTE.match(masked, start - 1)
            )
            if self._named[index] and not is_joined and masked[start] == source[start]:
                yield Hit(Span(start, end), self._named[index])
        for rule in searched:
            pattern = rule.pattern
            text = source if pattern.in_strings else masked
            for match in pattern.regex.finditer(text) if pattern.regex else ():
                start, end = match.span("name" if "name" in match.re.groupindex else 0)
                if start < end and (not pattern.in_strings or _is_in_string(masked, start)):
                    yield Hit(Span(start, end), (rule,))


def _is_in_string(masked: bytes, offset: int) -> bool:
    before = masked[masked.rfind(b"\n", 0, offset) + 1 : offset]
    return before.count(b'"') % 2 == 1
