"""Add the `#include`s that edited code needs, and remove that of an unused compat header."""

import codecs
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import PurePath
from typing import NamedTuple

from ptrfix.cpp.completeness import has_header, needs_header
from ptrfix.cpp.files import SourceFile
from ptrfix.cpp.includes import Includes
from ptrfix.cpp.lexing import Directive, line_end, line_start, mask
from ptrfix.cpp.symbols import Symbols
from ptrfix.llvm.compat import called_in, is_compat_header
from ptrfix.rewrite.edits import Edit, Patch
from ptrfix.rewrite.settings import Settings

_SPELLING = re.compile(rb'#\s*include\s*(["<])([^">\n]+)')
_FRAGMENTS = (".inc", ".inl", ".ipp", ".tpp", ".tcc", ".txx", ".def")


class _Include(NamedTuple):
    name: bytes
    bracket: bytes
    directive: Directive


def include_edits(symbols: Symbols, settings: Settings, edits: Sequence[Edit]) -> Iterator[Edit]:
    """`edits` are those of the whole file."""
    file = symbols.includes.main
    for header in symbols.library.headers if edits else ():
        if has_header(symbols, header):
            continue
        if needing := [each.start for each in edits if needs_header(mask(each.text), header)]:
            yield _library_include(file, header.name.encode(), needing)
    if edits:
        yield from _compat_edits(symbols, settings, edits)


def takes_includes(file: SourceFile) -> bool:
    """Text without includes of its own may be included in the middle of a function."""
    return not file.path.lower().endswith(_FRAGMENTS) or bool(_in_force(file, [len(file.source)]))


def compat_header_of(includes: Includes, settings: Settings) -> str | None:
    """The one that the file includes, or else the configured one."""
    return next((path for _, path in _compat_includes(includes, settings)), settings.compat_header)


def _compat_edits(symbols: Symbols, settings: Settings, edits: Sequence[Edit]) -> Iterator[Edit]:
    includes, helpers = symbols.includes, settings.helpers
    file = includes.main
    calling = [each.start for each in edits if called_in(mask(each.text), helpers)]
    if not (calling or called_in(file.masked, helpers)):
        return
    present = [each for each, _ in _compat_includes(includes, settings)]
    path = compat_header_of(includes, settings)
    if calling and path and set(present).isdisjoint(_in_force(file, calling)):
        name = PurePath(os.path.relpath(path, PurePath(file.path).parent)).as_posix()
        yield _own_include(file, os.fsencode(name), calling, symbols.library.include_prefixes)
    elif not called_in(mask(Patch(edits).apply(file.source)), helpers):
        for start, end, _, _ in (each.directive for each in present):
            if not any(each.start <= start < each.end for each in edits):
                yield Edit(_line_start(file.source, start), line_end(file.source, end - 1))


def _compat_includes(includes: Includes, settings: Settings) -> Iterator[tuple[_Include, str]]:
    """Each with the header's path. The configured header need not exist yet."""
    file = includes.main
    for each in _includes(file):
        name = os.fsdecode(each.name)
        header = includes.find(each.bracket.decode() + name, file.path)
        beside = os.path.normpath(PurePath(file.path).parent / name)
        if header and is_compat_header(header.source):
            yield each, header.path
        elif beside == settings.compat_header:
            yield each, beside


def _library_include(file: SourceFile, name: bytes, needing: list[int]) -> Edit:
    """Beside the includes from the same library, and spelled like them."""
    present = _in_force(file, needing)
    kin = [each for each in present if each.name.partition(b"/")[0] == name.partition(b"/")[0]]
    spelling = b"<%s>" % name if kin and kin[0].bracket == b"<" else b'"%s"' % name
    return _inserted(file, spelling, [each for each in kin if each.name > name], kin or present)


def _own_include(
    file: SourceFile, name: bytes, needing: list[int], library_prefixes: tuple[str, ...]
) -> Edit:
    """Among the project's includes, whose first may be precompiled, or before the library's."""
    present = _in_force(file, needing)
    library = [each for each in present if os.fsdecode(each.name).startswith(library_prefixes)]
    kin = [each for each in present if each.bracket == b'"' and each not in library]
    later = [each for each in kin[1:] if each.name > name] if kin else library
    return _inserted(file, b'"%s"' % name, later, kin or present)


def _inserted(
    file: SourceFile, spelling: bytes, later: list[_Include], earlier: list[_Include]
) -> Edit:
    """Before the first of `later`, or else after the last of `earlier`."""
    source = file.source
    if later:
        at = _line_start(source, later[0].directive.start)
    elif earlier:
        at = line_end(source, earlier[-1].directive.end - 1)
    else:
        at = _after_preamble(file)
    line_break = b"\r\n" if source[: line_end(source, at)].endswith(b"\r\n") else b"\n"
    return Edit(at, at, b"#include " + spelling + line_break)


def _includes(file: SourceFile) -> Iterator[_Include]:
    for each in file.directives:
        if match := _SPELLING.search(file.source, each.start, each.end):
            yield _Include(match[2], match[1], each)


def _in_force(file: SourceFile, offsets: list[int]) -> list[_Include]:
    """The includes at file scope that every build has read by each of `offsets`."""
    branches = set.intersection(*(set(file.branches.at(at).lineage()) for at in offsets))
    first, code = min(offsets), file.outline.code
    return [
        each
        for each in _includes(file)
        if each.directive.end <= first
        and file.branches.at(at := each.directive.start) in {*branches, file.include_guard}
        and code.count(b"{", 0, at) == code.count(b"}", 0, at)
    ]


def _after_preamble(file: SourceFile) -> int:
    """Past the include guard, or else past the comment that opens the file."""
    source = file.source
    first_code = len(file.masked) - len(file.masked.lstrip())
    opening = [each for each in file.directives if each.keyword != "pragma"][:2]
    if file.include_guard and file.masked[first_code] == ord("#"):
        return line_end(source, opening[1].end - 1)
    if (first := file.directive_at(first_code)) and first.argument == "once":
        return line_end(source, first.end - 1)
    # A comment that no blank line follows belongs to the code below it.
    gap = re.match(rb"(?s).*\n\r?\n", source[:first_code])
    is_outside_comments = gap and not mask(source[: gap.end()] + b"x").endswith(b" ")
    return gap.end() if gap and is_outside_comments else _line_start(source, 0)


def _line_start(source: bytes, offset: int) -> int:
    return line_start(source, offset) or len(codecs.BOM_UTF8) * source.startswith(codecs.BOM_UTF8)
