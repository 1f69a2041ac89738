"""Add the `#include`s that edited code needs, and remove that of an unused compat header."""

import codecs
import os
import re
from bisect import bisect
from collections.abc import Iterator, Sequence
from itertools import chain, repeat
from pathlib import PurePath
from typing import NamedTuple, TypeAlias

from ptrfix.cpp.names.completeness import has_header, needs_header
from ptrfix.cpp.names.symbols import Symbols
from ptrfix.cpp.text.branches import Branch
from ptrfix.cpp.text.files import SOURCE_FILE, SourceFile
from ptrfix.cpp.text.includes import Includes
from ptrfix.cpp.text.lexing import DEFINED_NAME, Directive, has_word, line_end, line_start, mask
from ptrfix.llvm.compat import called_in, is_compat_header
from ptrfix.rewrite.edits import Edit, Patch
from ptrfix.rewrite.settings import Settings

_SPELLING = re.compile(rb'#\s*include\s*(["<])([^">\n]+)')
_CONDITIONAL = re.compile(rb"(?m)^[ \t]*#[ \t]*(?:if|el|endif)\w*")
_GOES_ON = re.compile(rb"\s*[;,)]")
_Test: TypeAlias = tuple[str, ...]  # the conditions that a branch skips, then its own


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
        if needing := [at for at, code in _stretches(file, edits) if needs_header(code, header)]:
            yield _library_include(file, header.name.encode(), needing)
    if edits:
        yield from _compat_edits(symbols, settings, edits)


def needs_include(symbols: Symbols, settings: Settings, code: bytes) -> bool:
    """Whether new code may not build by itself. A compat header may lack the helper."""
    missing = (each for each in symbols.library.headers if needs_header(code, each))
    return bool(called_in(code, settings.helpers)) or not all(
        has_header(symbols, each) for each in missing
    )


def takes_includes(file: SourceFile) -> bool:
    """Text without includes or a guard of its own may be included in the middle of a function."""
    is_guarded = file.include_guard or any(each.argument == "once" for each in file.directives)
    is_whole = SOURCE_FILE.search(file.path) or is_guarded
    return bool(is_whole or _in_force(file, [len(file.source)]))


def compat_header_of(includes: Includes, settings: Settings) -> str | None:
    """The one that the file includes, or else the configured one."""
    return next((path for _, path in _compat_includes(includes, settings)), settings.compat_header)


def _compat_edits(symbols: Symbols, settings: Settings, edits: Sequence[Edit]) -> Iterator[Edit]:
    includes, helpers = symbols.includes, settings.helpers
    file = includes.main
    calling = [at for at, code in _stretches(file, edits) if called_in(code, helpers)]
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


def _stretches(file: SourceFile, edits: Sequence[Edit]) -> Iterator[tuple[int, bytes]]:
    """The new code between conditional directives, each part with an offset in its branch."""
    for edit in edits:
        starts = file.branches.starts
        inner = starts[bisect(starts, edit.start) : bisect(starts, edit.end)]
        parts = _CONDITIONAL.split(mask(edit.text))
        yield from zip(chain([edit.start], inner, repeat(edit.start)), parts, strict=False)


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
    if not kin:
        return _after_all(file, b'"%s"' % name, present, needing)
    kin = _run_of(file, kin, kin[-1])
    spelling = b"<%s>" % name if kin[0].bracket == b"<" else b'"%s"' % name
    return _inserted(file, spelling, _among(file, [e for e in kin if e.name > name], kin))


def _own_include(
    file: SourceFile, name: bytes, needing: list[int], library_prefixes: tuple[str, ...]
) -> Edit:
    """Beside the library's includes: among the project's, whose first may be precompiled."""
    present = _in_force(file, needing)
    library = [each for each in present if os.fsdecode(each.name).startswith(library_prefixes)]
    if not library:
        return _after_all(file, b'"%s"' % name, present, needing)
    run = _run_of(file, present, library[-1])
    kin = [each for each in run if each.bracket == b'"' and each not in library]
    later = [e for e in kin[1:] if e.name > name] if kin else [e for e in run if e in library]
    return _inserted(file, b'"%s"' % name, _among(file, later, kin))


def _run_of(file: SourceFile, includes: list[_Include], member: _Include) -> list[_Include]:
    """Those that no other directive parts from `member`.

    An `#if`, `#undef` or `#pragma` may be what makes the library's headers usable.
    """
    others = [each.start for each in file.directives if each.keyword != "include"]
    run = bisect(others, member.directive.start)
    return [each for each in includes if bisect(others, each.directive.start) == run]


def _among(file: SourceFile, later: list[_Include], earlier: list[_Include]) -> int:
    """Before the first of `later`, or else after the last of `earlier`."""
    if later:
        return _line_start(file.source, later[0].directive.start)
    return line_end(file.source, earlier[-1].directive.end - 1)


def _after_all(
    file: SourceFile, spelling: bytes, present: list[_Include], needing: list[int]
) -> Edit:
    """Any of the includes may bring the library, and any `#if` may be for builds that have it."""
    at = _among(file, [], present) if present else _after_preamble(file)
    lacking = _holding_at(file, needing) - _conditions(file, file.branches.at(at))
    defined = b" ".join(DEFINED_NAME.findall(file.masked, at))
    tests = map(_test_of, reversed(list(file.branches.at(needing[0]).lineage())))
    openings = [_opening(e) for e in tests if e in lacking and _can_repeat(e, defined)]
    lines = [*chain.from_iterable(openings), b"#include " + spelling, *[b"#endif"] * len(openings)]
    return _lines_at(file, lines, at)


def _can_repeat(test: _Test, defined_later: bytes) -> bool:
    """The text of a literal is masked in a condition."""
    text = " ".join(test)
    has_late_macro = any(has_word(defined_later, each) for each in re.findall(r"\w+", text))
    return not (has_late_macro or '"' in text or "'" in text)


def _opening(test: _Test) -> list[bytes]:
    first, *others = (each.encode("latin-1") for each in test)
    return [b"#if " + first, *(b"#else" if each == b"1" else b"#elif " + each for each in others)]


def _inserted(file: SourceFile, spelling: bytes, at: int) -> Edit:
    return _lines_at(file, [b"#include " + spelling], at)


def _lines_at(file: SourceFile, lines: list[bytes], at: int) -> Edit:
    line_break = b"\r\n" if file.source[: line_end(file.source, at)].endswith(b"\r\n") else b"\n"
    return Edit(at, at, b"".join(each + line_break for each in lines))


def _includes(file: SourceFile) -> Iterator[_Include]:
    for each in file.directives:
        if match := _SPELLING.search(file.source, each.start, each.end):
            yield _Include(match[2], match[1], each)


def _in_force(file: SourceFile, offsets: list[int]) -> list[_Include]:
    """The includes at file scope that every build has read by each of `offsets`."""
    holding, first = _holding_at(file, offsets), min(offsets)
    return [
        each
        for each in _includes(file)
        if each.directive.end <= first
        and _conditions(file, file.branches.at(each.directive.start)) <= holding
        and _is_between_declarations(file, each.directive.start)
    ]


def _holding_at(file: SourceFile, offsets: list[int]) -> set[_Test]:
    return set.intersection(*(_conditions(file, file.branches.at(at)) for at in offsets))


def _conditions(file: SourceFile, branch: Branch) -> set[_Test]:
    """A file often has one `#if` around its includes, and the same again around its code."""
    return {_test_of(each) for each in branch.lineage() if each is not file.include_guard}


def _test_of(branch: Branch) -> _Test:
    return tuple(" ".join(each.split()) for each in (*branch.skipped, branch.condition))


def _is_between_declarations(file: SourceFile, offset: int) -> bool:
    code = file.outline.code
    is_enclosed = code.count(b"{", 0, offset) != code.count(b"}", 0, offset)
    return not (is_enclosed or _GOES_ON.match(code, offset))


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
