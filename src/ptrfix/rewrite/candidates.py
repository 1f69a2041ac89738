"""Find the places worth parsing, from the bytes alone."""

from collections.abc import Callable, Container, Iterator, Sequence
from typing import NamedTuple

from ptrfix.cpp.text.lexing import Span, is_whole_word, line_start, mask
from ptrfix.rewrite.pasting import PASTE, may_paste
from ptrfix.rules.schema import Pattern, Rule
from ptrfix.scanning import Scanner, contains, matches

SUPPRESSION_MARK = b"ptrfix:"
PROBE_MARK = b"/*ptrfix{"


class Hit(NamedTuple):
    span: Span
    rules: tuple[Rule, ...]


class Excerpt(NamedTuple):
    """A declaration with its hits, whose offsets count from its start."""

    source: bytes
    masked: bytes
    hits: list[Hit]


class Finder:
    """Searches for the literals of many rules at once."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        self._named: dict[bytes, tuple[Rule, ...]] = {}
        self._searched: dict[bytes, tuple[Rule, ...]] = {}
        for rule in rules:
            owners = self._searched if rule.pattern.regexes else self._named
            for literal in dict.fromkeys(map(str.encode, rule.pattern.literals)):
                owners[literal] = (*owners.get(literal, ()), rule)
        self.names = frozenset(self._named)
        # Without its arguments a pasted name says something only if every form of it is old.
        self.pastable = {
            name: rule
            for name, owners in self._named.items()
            for rule in owners
            if (rule.deprecated or rule.removed) and _is_old_in_any_form(rule.pattern)
        }
        literals = dict.fromkeys([*self._named, *self._searched, PASTE])
        self._scanner = Scanner([*literals], wanted_everywhere=self.names)

    def search(self, source: bytes) -> "Search":
        """What to look for in the file `source`, and in each of its declarations."""
        found = self._scanner.scan(source)
        if not found:
            return Search(self, (), [])
        wanted = {rule for literal, _ in found for rule in self._searched.get(literal, ())}
        regex_rules = tuple(rule for rule in wanted if _may_match(rule.pattern, source))
        pastes = any(literal == PASTE for literal, _ in found) and may_paste(source, self.pastable)
        return Search(self, regex_rules, self._whole_names(source, found), pastes)

    def _whole_names(self, source: bytes, found: list[tuple[bytes, int]]) -> list[Hit]:
        return [
            Hit(Span(end - len(name), end), self._named[name])
            for name, end in found
            if name in self._named and is_whole_word(source, end - len(name), end)
        ]


class Search(NamedTuple):
    finder: Finder
    regex_rules: tuple[Rule, ...]
    named: list[Hit]  # in the file, its comments and strings included
    pastes: bool = False  # a macro may put an old name together
    applies: Callable[[Rule], bool] = bool  # only asked once a rule has a hit

    @property
    def is_empty(self) -> bool:
        return not (self.named or self.regex_rules or self.pastes)

    def narrowed(self, rule_ids: Container[str]) -> "Search":
        """Only for the places at which one of these rules may speak."""
        named = [hit for hit in self.named if any(rule.id in rule_ids for rule in hit.rules)]
        regex_rules = tuple(rule for rule in self.regex_rules if rule.id in rule_ids)
        return Search(self.finder, regex_rules, named)

    def hits_in_file(self, source: bytes, masked: bytes) -> list[Hit]:
        named = [hit for hit in self.named if masked[hit.span.start] == source[hit.span.start]]
        return self._applicable([*named, *_regex_hits(self.regex_rules, source, masked)])

    def excerpt_of(self, source: bytes) -> Excerpt:
        """Search a declaration that has been edited."""
        masked = mask(source)
        # A type that came from another file may bring a site that this one did not have.
        own = self.finder.search(masked)
        every = dict.fromkeys((*self.regex_rules, *own.regex_rules))
        rules = [rule for rule in every if _is_within(rule.pattern, masked)]
        hits = [*own.named, *_regex_hits(rules, source, masked)]
        return Excerpt(source, masked, _plausible(self._applicable(hits), masked))

    def _applicable(self, hits: list[Hit]) -> list[Hit]:
        narrowed = {rules: tuple(filter(self.applies, rules)) for rules in {h.rules for h in hits}}
        return [Hit(span, narrowed[rules]) for span, rules in hits if narrowed[rules]]


def cut_excerpt(source: bytes, masked: bytes, declaration: Span, held: list[Hit]) -> Excerpt:
    """A declaration of a file, given the file's hits that it holds."""
    start, end = declaration
    code = masked[start:end]
    hits = [
        Hit(Span(span.start - start, span.end - start), rules)
        for span, rules in _plausible(held, code)
    ]
    return Excerpt(source[start:end], code, hits)


def _plausible(hits: list[Hit], declaration: bytes) -> list[Hit]:
    """In the order of the rules' ids, which decides who reports a site that two of them find."""
    present = {rule for hit in hits for rule in hit.rules}
    worthwhile = {rule for rule in present if _is_within(rule.pattern, declaration)}
    kept = [hit for hit in hits if not worthwhile.isdisjoint(hit.rules)]
    # `Box` and `ns::Box` are one hit, the longer.
    longest = {(hit.span.end, hit.rules): hit for hit in sorted(kept, key=lambda e: -e.span.start)}
    return sorted(longest.values(), key=lambda hit: (hit.rules[0].id, hit.span))


def _regex_hits(rules: Sequence[Rule], source: bytes, masked: bytes) -> Iterator[Hit]:
    for rule in rules:
        in_strings = rule.pattern.in_strings
        for regex in rule.pattern.regexes:
            name = regex.groupindex.get("name", 0)
            for match in matches(regex, source if in_strings else masked):
                start, end = match.span(name)
                if start < end and (not in_strings or _is_in_string(masked, start)):
                    yield Hit(Span(start, end), (rule,))


def _is_old_in_any_form(pattern: Pattern) -> bool:
    return pattern.current_arity is None and not (pattern.near or pattern.by_pointer)


def _may_match(pattern: Pattern, source: bytes) -> bool:
    """A test of the raw bytes, which spares many files from being masked."""
    if pattern.in_strings:
        return any(any(matches(regex, source)) for regex in pattern.regexes)
    return _is_within(pattern, source)


def _is_within(pattern: Pattern, code: bytes) -> bool:
    return not pattern.within or any(contains(code, word) for word in pattern.within)


def _is_in_string(masked: bytes, offset: int) -> bool:
    return masked.count(b'"', line_start(masked, offset), offset) % 2 == 1
