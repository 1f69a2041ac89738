"""Find where a project names an address space other than 0, from its text alone."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from typing import NamedTuple

from ptrfix.cpp.names.enums import ENUMERATION
from ptrfix.cpp.text.files import SourceFile
from ptrfix.cpp.text.includes import Includes
from ptrfix.cpp.text.lexing import closing_bracket, comments, word_offsets
from ptrfix.tables import Table

_NUMBER = re.compile(rb"(0[xX][\da-fA-F]+|\d+)[uUlL]*")
_CONVERSION = re.compile(rb"static_cast<[^<>]*>|\(?\b(?:unsigned|u?int\w*)\b\)?|[(){}\s]")
_BRACKETED = re.compile(rb"\([^()]*\)|\{[^{}]*\}|\[[^][]*\]")
_Values = Callable[[str], list[bytes]]  # the expressions that define a name


class Signs(NamedTuple):
    arguments: Mapping[str, Sequence[int]]  # the positions at which each call takes a space
    texts: Sequence[re.Pattern[bytes]]  # of IR and data layouts, in strings


def read_signs(api_files: Iterable[Table]) -> Signs:
    arguments: dict[str, list[int]] = {}
    texts = []
    for table in (each.table("address-spaces") for each in api_files):
        table.allow("arguments", "texts")
        for position, names in table.word_lists("arguments").items():
            if not position.isdigit():
                raise table.error(f"arguments: '{position}' is not a position")
            for name in names:
                arguments.setdefault(name, []).append(int(position))
        try:
            texts += [re.compile(each.encode()) for each in table.words("texts")]
        except re.error as error:
            raise table.error(f"texts: {error}") from None
    return Signs(arguments, texts)


def other_spaces(
    files: Sequence[SourceFile], signs: Signs, includes_of: Callable[[SourceFile], Includes]
) -> Iterator[tuple[SourceFile, int]]:
    """Each file and offset. A space that is computed at run time is not seen."""
    in_project = cache(partial(_values_in, files))
    for file in files:
        values_of = cache(partial(_values_for, includes_of, in_project, file))
        named = (
            at
            for at, space in _arguments(file, signs)
            if _is_not_zero(space, values_of) and not _is_parameter(file, at, space)
        )
        yield from ((file, each) for each in sorted([*_in_strings(file, signs), *named]))


def _is_parameter(file: SourceFile, at: int, argument: bytes) -> bool:
    """Of the function around it, and so no constant, whatever else has that name."""
    head = file.masked[file.outline.declaration_at(at, 0).start : at].partition(b"{")[0]
    declared = rb"[(,][\w\s:]*\w[\s*&]+%s\s*[,)=]" % re.escape(argument.strip())
    return re.search(declared, head) is not None


def _values_for(
    includes_of: Callable[[SourceFile], Includes], in_project: _Values, file: SourceFile, name: str
) -> list[bytes]:
    """What the file's headers define the name as, wherever they lie, or else the project."""
    includes = includes_of(file)
    headers = [*includes.mentioning(name), *includes.library_headers(name)]
    return _values_in(headers, name) or in_project(name)


def _values_in(files: Sequence[SourceFile], name: str) -> list[bytes]:
    word = name.encode("latin-1")
    return [each for file in files if file.mentions(name) for each in _values(file.masked, word)]


def _in_strings(file: SourceFile, signs: Signs) -> Iterator[int]:
    for at in (match.start() for each in signs.texts for match in each.finditer(file.source)):
        if not any(each.holds(at) for each in comments(file.source)):
            yield at


def _arguments(file: SourceFile, signs: Signs) -> Iterator[tuple[int, bytes]]:
    for name, positions in signs.arguments.items():
        for at in word_offsets(file.masked, name.encode()) if file.mentions(name) else ():
            opening = re.compile(rb"\s*\(").match(file.masked, at + len(name))
            closing = closing_bracket(file.masked, opening.end() - 1) if opening else None
            if opening and closing:
                listed = _split(file.masked[opening.end() : closing])
                yield from ((at, listed[each]) for each in positions if each < len(listed))


def _split(listed: bytes) -> list[bytes]:
    flat, count = listed, 1
    while count:
        flat, count = _BRACKETED.subn(lambda match: b" " * len(match[0]), flat)
    return [listed[slice(*each.span())] for each in re.finditer(rb"[^,]+", flat)]


def _is_not_zero(expression: bytes, values_of: _Values) -> bool:
    """A name counts if any constant of that name does, since the text does not tell them apart."""
    pending, seen = [expression], set[str]()
    for each in pending:
        bare = _CONVERSION.sub(b"", each)
        if (number := _NUMBER.fullmatch(bare)) and number[1].strip(b"0xX"):
            return True
        name = bare.rpartition(b"::")[2].decode("latin-1")
        if name.isidentifier() and name not in seen:
            seen.add(name)
            pending += values_of(name)
    return False


def _values(code: bytes, name: bytes) -> Iterator[bytes]:
    constant = rb"\bconst(?:expr)?\b(?:[\w\s:]*|[^;]*,\s*)\b%s\s*[={(]" % name
    yield from re.findall(rb"(?:#\s*define\s+%s[ \t]|%s)([^;,\n]*)" % (name, constant), code)
    for enumeration in ENUMERATION.finditer(code):
        for index, enumerator in enumerate(_split(enumeration["body"])):
            declared, _, value = enumerator.partition(b"=")
            if declared.strip() == name:
                yield value or b"%d" % index
