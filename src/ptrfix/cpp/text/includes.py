"""The headers that one file includes, directly or not."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import chain
from pathlib import PurePath

from ptrfix.cpp.text.files import Definition, FindHeader, SourceFile
from ptrfix.cpp.text.macros import Macro
from ptrfix.memo import Memo, remembered


class Includes:
    """The project's headers are all followed. A library's are read only as far as is useful."""

    def __init__(
        self,
        main: SourceFile,
        find: FindHeader,
        library_prefixes: tuple[str, ...],
        text_before: Callable[[], Sequence[SourceFile]] = list,
    ) -> None:
        self.main = main
        self.find = find
        self._library_prefixes = library_prefixes
        self._text_before = text_before
        self.memo: Memo = {}

    @cached_property
    def roots(self) -> list[SourceFile]:
        """The file itself, and the start of its includers if it has the library only from those."""
        spellings = (each for file in self._own for each in file.includes)
        is_whole = any(map(self._library_path, spellings))
        return [self.main, *([] if is_whole else self._text_before())]

    @cached_property
    def project(self) -> list[SourceFile]:
        """The roots, then the file's own header and those that belong to no described library."""
        return self._with_headers(self.roots) if self.roots[1:] else self._own

    @cached_property
    def _own(self) -> list[SourceFile]:
        return self._with_headers([self.main])

    def _with_headers(self, roots: Sequence[SourceFile]) -> list[SourceFile]:
        files, seen = list(roots), {each.path for each in roots}
        own_header = f"/{PurePath(self.main.path).stem}.h"
        for file in files:
            for spelling in file.includes:
                is_own = spelling.endswith(own_header) or self._is_namesake(spelling, file)
                if (self._is_library(spelling) and not is_own) or self._copy(spelling, file):
                    continue
                header = self.find(spelling, file.path)
                if header is not None and header.path not in seen:
                    seen.add(header.path)
                    files.append(header)
        return files

    @remembered
    def mentioning(self, word: str) -> list[SourceFile]:
        """The project's files whose text holds `word`."""
        return [file for file in self.project if file.mentions(word)]

    def mention(self, word: str) -> bool:
        return self.main.mentions(word) or bool(self.mentioning(word))

    def library_headers(self, wanted: str) -> Iterator[SourceFile]:
        """Those that the project includes, and those one step on that are named after `wanted`."""
        suffix = f"/{wanted}.h"
        yield from self._library_by_name.get(suffix, ())
        yield from (header for header in self._library if header.mentions(wanted))
        for header in self._library:
            for spelling in header.includes if header.mentions(suffix) else ():
                if spelling.endswith(suffix) and (named := self.find(spelling, header.path)):
                    yield named

    def macros(self, name: str) -> list[Macro]:
        """Every definition of `name` in the project's files."""
        return [macro for file in self.mentioning(name) for macro in file.macros.get(name, ())]

    def definitions(self, name: str) -> list[Definition]:
        """Without its `#undef`s."""
        found = (file.definitions.get(name.encode(), ()) for file in self.mentioning(name))
        return [each for listed in found for each in listed if each.body]

    @cached_property
    def _library(self) -> list[SourceFile]:
        spellings = dict.fromkeys(each for file in self.project for each in file.includes)
        found = (self.find(each, self.main.path) for each in spellings if self._is_library(each))
        copies = (self._copy(each, file) for file in self.project for each in file.includes)
        return [header for header in dict.fromkeys(chain(found, copies)) if header is not None]

    @cached_property
    def _library_by_name(self) -> dict[str, list[SourceFile]]:
        found: dict[str, list[SourceFile]] = {}
        for header in self._library:
            found.setdefault(f"/{PurePath(header.path).name}", []).append(header)
        return found

    def _is_namesake(self, spelling: str, includer: SourceFile) -> bool:
        """Whether it lies in a folder of the project's own that is named like the library's."""
        is_short = spelling.count("/") == 1 and self._is_library(spelling)
        header = self.find(spelling, includer.path) if is_short else None
        folder, _, name = spelling[1:].partition("/")
        guard = f"#ifndef {folder.upper().replace('-', '_')}_"
        is_named_so = name[:1].isupper() or "-" in folder
        return header is not None and not (is_named_so and header.mentions(guard))

    def _copy(self, spelling: str, includer: SourceFile) -> SourceFile | None:
        """A library's header that is named by its place in the project, and known by its guard."""
        inner = None if self._is_library(spelling) else self._library_path(spelling)
        header = self.find(spelling, includer.path) if inner else None
        guard = re.sub(r"\W", "_", inner or "").upper()
        return header if header and header.mentions(f"#ifndef {guard}") else None

    def _library_path(self, spelling: str) -> str | None:
        """From the library's own folder on."""
        path = f"/{spelling[1:]}"
        start = max((path.rfind(f"/{each}") for each in self._library_prefixes), default=-1)
        return path[start + 1 :] if start >= 0 else None

    def _is_library(self, spelling: str) -> bool:
        return spelling.startswith(self._library_prefixes, 1)
