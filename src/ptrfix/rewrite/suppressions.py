"""Comments that tell ptrfix to leave code alone."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ptrfix.cpp.text import lexing
from ptrfix.cpp.text.lexing import Span, line_end, line_start
from ptrfix.errors import did_you_mean
from ptrfix.rewrite.candidates import SUPPRESSION_MARK
from ptrfix.scanning import contains

_COMMENT = re.compile(rb"(?://|/\*)\s*ptrfix:\s*([\w-]*)(?:\[([^\]\n]*)\])?")
_KEYWORDS = ("ignore", "ignore-next-line", "off", "on")


class Suppression(NamedTuple):
    comment: Span
    keyword: str
    selectors: tuple[str, ...]  # none means every rule
    covered: Span

    def covers(self, rule_id: str, offset: int) -> bool:
        family = rule_id.partition("/")[0]
        is_selected = not self.selectors or rule_id in self.selectors or family in self.selectors
        return is_selected and self.covered.holds(offset)

    def fault(self, rule_ids: frozenset[str]) -> str | None:
        if self.keyword not in _KEYWORDS:
            return f"unknown directive '{self.keyword}'{did_you_mean(self.keyword, _KEYWORDS)}"
        known = rule_ids | {each.partition("/")[0] for each in rule_ids}
        for selector in self.selectors:
            if selector not in known:
                return f"unknown rule '{selector}'{did_you_mean(selector, known)}"
        return None


def read_suppressions(source: bytes, masked: bytes) -> list[Suppression]:
    if not contains(source, SUPPRESSION_MARK):
        return []
    found = list(_comments(source))
    result = []
    for index, (span, keyword, selectors) in enumerate(found):
        if keyword == "on":
            continue
        if keyword == "off":
            ends = (
                s.start for s, word, of in found[index:] if word == "on" and of in ((), selectors)
            )
            covered = Span(span.end, next(ends, len(source)))
        elif keyword == "ignore-next-line":
            covered = _statement_from(masked, line_end(source, span.end))
        elif keyword == "ignore":
            covered = _statement_up_to(source, masked, span.start)
        else:
            covered = Span(0, 0)
        result.append(Suppression(span, keyword, selectors, covered))
    return result


def _comments(source: bytes) -> Iterator[tuple[Span, str, tuple[str, ...]]]:
    for span in lexing.comments(source):
        if match := _COMMENT.search(source, *span):
            selectors = (match[2] or b"").decode("latin-1").replace(",", " ").split()
            yield Span(match.start(), span.end), match[1].decode(), tuple(selectors)


def _statement_from(masked: bytes, start: int) -> Span:
    """The line at `start`, and the rest of a statement or directive that it leaves open."""
    end = line_end(masked, start)
    line = masked[start:end].strip()
    if line.startswith(b"#"):
        end = start + lexing.directives(masked[start:])[0].end
    elif line and (stop := re.compile(rb"[;{}]").search(masked, start)):
        end = line_end(masked, stop.start())
    return Span(start, end)


def _statement_up_to(source: bytes, masked: bytes, comment: int) -> Span:
    """The comment's line, and the earlier lines of a statement that ends on it."""
    start = line_start(source, comment)
    if masked[start:comment].rstrip().endswith(b";"):
        start = min(start, max(masked.rfind(each, 0, start) for each in (b";", b"{", b"}")) + 1)
    return Span(start, line_end(source, comment))
