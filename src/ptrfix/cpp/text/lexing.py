"""Hide comments, literals and directives, keeping every byte offset."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from ptrfix.scanning import contains, find_first_of, offsets

NAME = re.compile(rb"[A-Za-z_]\w*")
MACRO_NAME = rb"(?:[A-Z][A-Z\d_]{2,}+|[A-Z][a-z]++_[A-Z\d_]{3,}+)\b"
JUMP = re.compile(rb"\b(?:goto|break|continue)\b")
DEFINED_NAME = re.compile(rb"#\s*define\s+(\w+)")
_BOM = b"\xef\xbb\xbf"
_SLASH, _APOSTROPHE = b"/'"
# No group here is possessive: Python before 3.11.5, such as Debian 12's, matches those wrongly.
# A plain group takes memory each time it repeats, so long runs are matched in batches.
_REST_OF_LINE = rb"[^\n]*+(?:(?:(?<=\\)|(?<=\\\r))\n[^\n]*+)*"
_BLOCK_COMMENT = rb"/\*[^*]*+.*?(?:\*/|\Z)"
_LITERAL = (
    rb'"(?<=R")(?P<tag>[^\s()\\"]{0,16})\(.*?\)(?P=tag)"'
    rb'|"[^"\\\n]*+(?>(?:\\(?:\r\n|.)[^"\\\n]*+){1,1000})*"'
    rb"|'(?:\\.[^'\n]{0,8}|[^'\\\n])'"
)
_COMMENT_OR_LITERAL = rb"//%s|%s|%s" % (_REST_OF_LINE, _BLOCK_COMMENT, _LITERAL)
# Taking a run of line comments as one token makes masking a header faster.
_MASKED = re.compile(
    rb"//(?:[^\n]*+\n[ \t]*+//){0,1000}%s|%s|%s" % (_REST_OF_LINE, _BLOCK_COMMENT, _LITERAL),
    re.DOTALL,
)
_DIRECTIVE = re.compile(rb"#[ \t]*(\w*)(%s)" % _REST_OF_LINE)
_BRACKET = re.compile(rb"[][(){}]")
_NOT_BRACKETS = bytes(each for each in range(256) if each not in b"([{}])")
_BRACKETS_AS_STEPS = bytes.maketrans(b"([{}])", b"\x01\x01\x01\xff\xff\xff")
_WORD_BYTES = frozenset(b"_0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ")
_ONLY_WORDS = bytes(each if each in _WORD_BYTES else ord(" ") for each in range(256))
_QUALIFIER_BYTES = bytes(_WORD_BYTES) + b":"
_BEFORE_OPERAND = (b".", b"->", b"=", b"(", b",", b"!", b"?", b" return")
_LINE_REACH = 300

USING_NAMESPACE = re.compile(rb"using\s+namespace\s+([\w:]+)")
# `/*isVarArg=*/false`, or the same without `=` before a literal.
ARGUMENT_LABEL = re.compile(rb"/\*(?: ?\w+ ?= ?\*/|\w+\*/(?= ?(?:true|false|nullptr|\d)))")
MAX_NESTING = 200


class TooDeepError(Exception):
    """Code is nested far beyond what people write."""

    def __str__(self) -> str:
        return f"nested more than {MAX_NESTING} levels deep"


class Span(NamedTuple):
    start: int
    end: int

    def covers(self, other: "Span") -> bool:
        return self.start <= other.start and other.end <= self.end

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end

    def holds(self, offset: int) -> bool:
        return self.start <= offset < self.end


class Directive(NamedTuple):
    start: int
    end: int
    keyword: str
    argument: str


def mask(source: bytes) -> bytes:
    """`source` with spaces for its comments and for the contents of its literals."""
    result = bytearray(source)
    if source.startswith(_BOM):
        result[: len(_BOM)] = b"   "
    at = 0
    while (at := find_first_of(source, b"/\"'", at)) >= 0:
        if token := _MASKED.match(source, at):
            end = token.end()
            result[at:end] = b" " * (end - at) if source[at] == _SLASH else _emptied(token)
            at = end
        else:
            at += 1
    return bytes(result)


def _emptied(literal: re.Match[bytes]) -> bytes:
    text = literal[0]
    if text[0] == _APOSTROPHE:
        return b"'".ljust(len(text) - 1, b"c") + b"'"
    if literal.lastgroup == "tag":
        return b'"('.ljust(len(text) - 2) + b')"'
    return b'"'.ljust(len(text) - 1) + b'"'


def comments(source: bytes) -> Iterator[Span]:
    for match in re.finditer(_COMMENT_OR_LITERAL, source, re.DOTALL):
        if match[0].startswith(b"/"):
            yield Span(match.start(), match.start() + len(match[0].rstrip(b"\r")))


def needs_its_lines(source: bytes) -> bool:
    tokens = (each[0] for each in re.finditer(_COMMENT_OR_LITERAL, source, re.DOTALL))
    is_broken = any(e.startswith(b"//") or (e[0] != _SLASH and b"\n" in e) for e in tokens)
    return is_broken or re.search(rb"(?<!\\)(?<!\\\r)\n[ \t]*#", source) is not None


def remarks(source: bytes) -> list[bytes]:
    """The comments that do more than label an argument."""
    spans = (each for each in comments(source) if not ARGUMENT_LABEL.match(source, each.start))
    return [source[slice(*each)] for each in spans]


def directives(masked: bytes) -> list[Directive]:
    return [
        Directive(*match.span(), match[1].decode(), joined_lines(match[2]))
        for match in _DIRECTIVE.finditer(masked)
        if not masked[line_start(masked, match.start()) : match.start()].strip()
    ]


def directives_in(listed: Sequence[Directive], span: Span) -> Sequence[Directive]:
    first, last = (bisect_left(listed, at, key=lambda each: each.start) for at in span)
    return listed[first:last]


def joined_lines(text: bytes) -> str:
    return text.replace(b"\\", b" ").decode("latin-1").strip()


def blank(text: bytes, spans: Iterable[tuple[int, int]]) -> bytes:
    """`text` with spaces in `spans`, which are in order and do not overlap."""
    parts: list[bytes] = []
    position = 0
    for start, end in spans:
        parts += (text[position:start], b" " * (end - start))
        position = end
    return b"".join([*parts, text[position:]])


def word_offsets(text: bytes, word: bytes, start: int = 0, end: int | None = None) -> Iterator[int]:
    """Where `word` stands as a whole identifier."""
    for at in offsets(text, word, start, end):
        if is_whole_word(text, at, at + len(word)):
            yield at


class Words:
    """A text that is searched for many whole words."""

    def __init__(self, text: bytes) -> None:
        self._text = text
        self._spaced = b" %s " % text.translate(_ONLY_WORDS)

    def has(self, word: str) -> bool:
        return contains(self._spaced, _spaced(word)[0]) and bool(self.offsets(word))

    def offsets(self, word: str, start: int = 0, end: int | None = None) -> list[int]:
        spaced, encoded = _spaced(word)
        found = offsets(self._spaced, spaced, start, None if end is None else end + 2)
        return [at for at in found if self._text.startswith(encoded, at)]


@lru_cache(maxsize=8192)
def _spaced(word: str) -> tuple[bytes, bytes]:
    """The word as `Words` searches for it, and as it is."""
    encoded = word.encode("latin-1", "replace")
    return b" %s " % encoded.translate(_ONLY_WORDS) if word else b"", encoded


def is_whole_word(text: bytes, start: int, end: int) -> bool:
    """An end that is punctuation, as in `==`, joins no word."""
    joins_left = start > 0 and text[start - 1] in _WORD_BYTES and text[start] in _WORD_BYTES
    joins_right = end < len(text) and text[end] in _WORD_BYTES and text[end - 1] in _WORD_BYTES
    return not (joins_left or joins_right)


def has_word(text: bytes, word: str) -> bool:
    return next(word_offsets(text, word.encode()), None) is not None


def is_plainly_called(source: bytes, start: int, end: int) -> bool:
    """Whether a name, with any qualifiers, is called within an expression. It needs no mask."""
    earliest = max(0, start - _LINE_REACH)
    before = source[earliest:start].rstrip(_QUALIFIER_BYTES).rstrip()
    _, line_break, line = before.rpartition(b"\n")
    if (earliest and not line_break) or b"//" in line or b"#" in line:
        return False
    return line.endswith(_BEFORE_OPERAND) and source.startswith((b"(", b"<"), end)


def is_plainly_comment(source: bytes, offset: int) -> bool:
    """Whether a `//` comment holds the offset, with nothing before it that could hide the `//`."""
    _, line_break, line = source[max(0, offset - _LINE_REACH) : offset].rpartition(b"\n")
    return bool(line_break) and b"//" in line and b'"' not in line and b"*/" not in line


def closing_bracket(masked: bytes, opening: int) -> int | None:
    depth = 0
    for match in _BRACKET.finditer(masked, opening):
        depth += 1 if match[0] in b"([{" else -1
        if depth == 0:
            return match.start()
    return None


def check_nesting(masked: bytes) -> None:
    steps = masked.translate(_BRACKETS_AS_STEPS, _NOT_BRACKETS)
    if len(steps) > MAX_NESTING and max(accumulate(memoryview(steps).cast("b"))) > MAX_NESTING:
        raise TooDeepError


def line_start(text: bytes, offset: int) -> int:
    return text.rfind(b"\n", 0, offset) + 1


def line_end(text: bytes, offset: int) -> int:
    """The offset just past the line break."""
    return text.find(b"\n", offset) + 1 or len(text)
