"""The other names under which code out of sight may get at a member or a function."""

import re
from collections.abc import Iterable, Iterator

from ptrfix.cpp.text.files import SourceFile
from ptrfix.cpp.text.lexing import closing_bracket, has_word
from ptrfix.index.project import Index
from ptrfix.memo import lasting

_TYPEDEF_NAME = re.compile(rb"[\s*]*(\w+)\s*[;,]")


def exposure_of(project: Index, scope: str, name: str, homes: Iterable[str]) -> str | None:
    """`scope` is its class or namespace, and `homes` are the paths that declare it."""
    own = project.first_exposure("::".join(filter(None, (scope, name))), homes)
    if own or not project.has_public_list:
        return own
    holders = [*_other_names(project, scope.rpartition("::")[2]), *_importers(project, name)]
    found = (project.exposure(f"{holder}::{name}", path) for holder, path in holders)
    return next(filter(None, found), None)


@lasting
def _other_names(project: Index, original: str) -> list[tuple[str, str]]:
    """Of the classes that derive from a class, and of the aliases of them all, each with a path."""
    found, words = [], [original] if original.isidentifier() else []
    for word in words:
        for file in project.mentioning(word):
            for qualified in (*_derived_in(file, word), *_aliases_in(file, word)):
                found.append((qualified, file.path))
                words += {qualified.rpartition("::")[2]}.difference(words)
    return found


def _derived_in(file: SourceFile, base: str) -> Iterator[str]:
    for path, blocks in file.outline.blocks.items():
        if any(has_word(each.bases.encode(), base) for each in blocks):
            yield "::".join(path)


def _aliases_in(file: SourceFile, original: str) -> Iterator[str]:
    code, named = file.outline.code, rb"(?:struct\s+|class\s+)?[\w:]*\b%s\b" % original.encode()
    for alias in re.finditer(rb"\busing\s+(\w+)\s*=\s*%s" % named, code):
        yield _qualified(file, alias.start(), alias[1].decode())
    for head in re.finditer(rb"\btypedef\s+%s\s*" % named, code):
        has_body = code.startswith(b"{", head.end())
        end = (closing_bracket(code, head.end()) or 0) + 1 if has_body else head.end()
        if name := _TYPEDEF_NAME.match(code, end):
            yield _qualified(file, head.start(), name[1].decode())


@lasting
def _importers(project: Index, name: str) -> list[tuple[str, str]]:
    """The namespaces and classes with a `using` of the name, each with a path."""
    using = re.compile(rb"\busing\s+[\w:]*::%s\s*;" % re.escape(name.encode()))
    return [
        ("::".join(file.outline.block_at(each.start())[0].path), file.path)
        for file in project.mentioning(name)
        for each in using.finditer(file.masked)
    ]


def _qualified(file: SourceFile, offset: int, name: str) -> str:
    return "::".join((*file.outline.block_at(offset)[0].path, name))
