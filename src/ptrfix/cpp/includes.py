"""The headers that one file includes, directly or not."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import PurePath

from ptrfix.cpp.files import FindHeader, SourceFile
from ptrfix.cpp.macros import Macro


class Includes:
    """The project's headers are all read. A library's are read nearest first, on demand."""

    def __init__(self, main: SourceFile, find: FindHeader, library_prefixes: tuple[str, ...]):
        self.main = main
        self._find = find
        self._library_prefixes = library_prefixes
        self._seen = {main.path}
        self._library: list[SourceFile] = []
        self._pending: list[tuple[str, str]] = []  # library includes, with their includers
        self._opened = 0

    @cached_property
    def project(self) -> list[SourceFile]:
        """The file itself, then the headers that belong to no described library."""
        files = [self.main]
        own_header = PurePath(self.main.path).stem + "."
        for file in files:
            for spelling in file.includes:
                is_own = spelling.rpartition("/")[2].startswith(own_header)
                if spelling.startswith(self._library_prefixes, 1) and not is_own:
                    self._pending.append((spelling, file.path))
                elif header := self._open(spelling, file.path):
                    files.append(header)
        return files

    def library_headers(self, wanted: str) -> Iterator[SourceFile]:
        """Each library header in turn, starting with those that are named after `wanted`."""
        suffix = f"/{wanted}.h"
        for spelling, includer in self._direct_library_includes:
            if spelling.endswith(suffix) and (header := self._find(spelling, includer)):
                yield header
        index = 0
        while index < len(self._library) or self._open_next():
            yield self._library[index]
            index += 1

    def macros(self, name: str) -> list[Macro]:
        """Every definition of `name` in the project's files."""
        word = name.encode()
        return [
            macro
            for file in self.project
            if word in file.source
            for macro in file.macros.get(name, ())
        ]

    def mention(self, word: str) -> bool:
        return any(word.encode() in file.source for file in self.project)

    @cached_property
    def _direct_library_includes(self) -> list[tuple[str, str]]:
        return list(self._pending) if self.project else []

    def _open_next(self) -> bool:
        while self._opened < len(self._pending):
            header = self._open(*self._pending[self._opened])
            self._opened += 1
            if header is not None:
                self._library.append(header)
                self._pending += [(spelling, header.path) for spelling in header.includes]
                return True
        return False

    def _open(self, spelling: str, includer: str) -> SourceFile | None:
        header = self._find(spelling, includer)
        if header is None or header.path in self._seen:
            return None
        self._seen.add(header.path)
        return header
