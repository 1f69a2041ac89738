"""Add the `#include`s that edited code needs."""

import codecs
import re
from collections.abc import Iterator, Sequence

from ptrfix.cpp.completeness import has_header, needs_header
from ptrfix.cpp.files import SourceFile
from ptrfix.cpp.lexing import line_end, line_start, mask
from ptrfix.cpp.symbols import Symbols
from ptrfix.rewrite.edits import Edit

_SPELLING = re.compile(rb'#\s*include\s*(["<])([^">\n]+)')


def missing_includes(symbols: Symbols, edits: Sequence[Edit]) -> Iterator[Edit]:
    """`edits` are those of the whole file."""
    for header in symbols.library.headers if edits else ():
        if has_header(symbols, header):
            continue
        if needing := [each.start for each in edits if needs_header(mask(each.text), header)]:
            yield _include(symbols.includes.main, header.name.encode(), needing)


def _include(file: SourceFile, name: bytes, needing: list[int]) -> Edit:
    """Beside the includes from the same library, in their order and spelled like them."""
    source, first = file.source, min(needing)
    in_force = set.intersection(*(set(file.branches.at(at).lineage()) for at in needing))
    present = [
        (match[2], match[1], each)
        for each in file.directives
        if each.end <= first
        and (match := _SPELLING.search(source, each.start, each.end))
        and file.branches.at(each.start) in in_force
        and _is_outside_braces(file, each.start)
    ]
    kin = [each for each in present if each[0].partition(b"/")[0] == name.partition(b"/")[0]]
    if later := [directive for spelled, _, directive in kin if spelled > name]:
        at = max(line_start(source, later[0].start), _start_of_text(source))
    elif present:
        at = line_end(source, (kin or present)[-1][2].end - 1)
    else:
        at = _start_of_text(source)
    spelling = b"<%s>" % name if kin and kin[0][1] == b"<" else b'"%s"' % name
    line_break = b"\r\n" if source[: line_end(source, at)].endswith(b"\r\n") else b"\n"
    return Edit(at, at, b"#include " + spelling + line_break)


def _is_outside_braces(file: SourceFile, offset: int) -> bool:
    code = file.outline.code
    return code.count(b"{", 0, offset) == code.count(b"}", 0, offset)


def _start_of_text(source: bytes) -> int:
    return len(source) - len(source.removeprefix(codecs.BOM_UTF8))
