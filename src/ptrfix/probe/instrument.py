"""Put the probes into the text of a file. Every line keeps its number."""

import codecs
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ptrfix.cpp.text import lexing
from ptrfix.plan.needs import PLACEHOLDER, Need, insertions_of
from ptrfix.probe.marks import marked, marked_lines
from ptrfix.probe.planting import Probe
from ptrfix.rewrite.edits import Edit, Patch

_LINE_BREAK = re.compile(rb"\\?\r?\n")
# The order of the edits at one offset.
_CLOSING, _ADDITION, _OPENING, _REPLACEMENT = range(4)


class Runtime(NamedTuple):
    """The code that probes call."""

    c: bytes
    cpp: bytes


def fitting(probes: Sequence[Probe], needs: Sequence[Need]) -> list[Probe]:
    """Without the probes inside an expression that a proof moves into a new local."""
    moved = [each for need in needs for each in need.edits if each.start < each.end]
    return [
        probe
        for probe in probes
        if not any(each.start < at < each.end for each in moved for at in probe.around)
    ]


def instrumented(
    source: bytes, probes: Sequence[Probe], needs: Sequence[Need], runtime: Runtime
) -> bytes:
    ordered = sorted(_changes(probes, needs), key=lambda each: each[0])
    masked = lexing.mask(source)
    edits = [_marked_edit(source, masked, *change) for _, change in ordered]
    parts = [runtime.c]
    if not all(each.is_c for each in probes):
        ways = "".join(sorted({way for each in probes for way in each.ways}))
        parts += [runtime.cpp, b'#ifdef __cplusplus\nextern "C++" {\n%s}\n#endif\n' % ways.encode()]
    start = len(source) - len(source.removeprefix(codecs.BOM_UTF8))
    line_break = b"\r\n" if source[: lexing.line_end(source, 0)].endswith(b"\r\n") else b"\n"
    top = marked_lines(b"".join(parts).replace(b"\r\n", b"\n"), line_break)
    return Patch([Edit(start, start, top), *edits]).apply(source)


def _changes(
    probes: Sequence[Probe], needs: Sequence[Need]
) -> Iterator[tuple[tuple[int, int], tuple[int, int, str]]]:
    for probe in probes:
        start, end = probe.around
        yield (_OPENING, -end), (start, start, probe.opening)
        yield (_CLOSING, -start), (end, end, probe.closing)
        if probe.operator:
            yield (_REPLACEMENT, 0), (*probe.operator, ",")
    for each in insertions_of(needs):
        yield (_REPLACEMENT if each.start < each.end else _ADDITION, 0), each


def _marked_edit(source: bytes, masked: bytes, start: int, end: int, text: str) -> Edit:
    if start == end and text.startswith(("\n", "\r\n")):
        start = end = len(masked[:start].rstrip())  # or a `//` comment would swallow it
    new = PLACEHOLDER.sub(r"ptrfix_\1_\2", text).encode(errors="surrogateescape")
    old = source[start:end]
    new = _LINE_BREAK.sub(b" ", lexing.blank(new, lexing.comments(new)))
    return Edit(start, end, marked(new + b"".join(_LINE_BREAK.findall(old)), old))
