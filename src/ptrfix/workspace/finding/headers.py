"""Find the file that an `#include` means, without a build."""

import contextlib
import os
import re
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache, partial
from pathlib import Path

from ptrfix.cpp.text.files import FindHeader, SourceFile
from ptrfix.cpp.text.macros import Macro
from ptrfix.errors import PtrfixError
from ptrfix.memo import Memo, remembered
from ptrfix.workspace.disk.folders import Folders
from ptrfix.workspace.disk.paths import ends_in, folders_up_from, joined, nearness, prefix_of
from ptrfix.workspace.disk.reading import read_bytes
from ptrfix.workspace.settings.config import HEADER_EXTENSIONS

_CACHED_HEADERS = 4000
# A namesake somewhere in the project is not what these mean, and a search would list the tree.
_SYSTEM_HEADER = re.compile(
    r"(?:std\w+|assert|complex|ctype|dirent|dlfcn|endian|errno|error|fcntl|features|fenv|float"
    r"|getopt|inttypes|io|limits|locale|malloc|math|memory|process|pthread|regex|sched|setjmp"
    r"|signal|strings?|threads|time|unistd|wchar|wctype|[Ww]indows)\.h"
)


class Headers:
    def __init__(self, folders: Folders, overlay: Mapping[str, bytes]) -> None:
        self.memo: Memo = {}
        self._folders = folders
        self._overlay = overlay
        self.read = lru_cache(maxsize=_CACHED_HEADERS)(self._read)

    def source_file(self, path: str, source: bytes) -> SourceFile:
        return SourceFile(path, source, macros_around=partial(self._macros_around, path))

    def _read(self, path: str) -> SourceFile | None:
        try:
            return self.source_file(path, self._overlay.get(path) or read_bytes(path))
        except PtrfixError:
            return None  # what it declares stays unknown

    def _macros_around(self, path: str, name: str) -> list[Macro]:
        return self._macros_under(self._folders.tree_around(os.path.dirname(path)), name)

    @remembered
    def _macros_under(self, top: str, name: str) -> list[Macro]:
        headers = (self.read(path) for each in self._by_name(top).values() for path in each)
        defines = re.compile(rb"define\s+%s\b" % name.encode())
        defining = (each for each in headers if each and defines.search(each.source))
        return [macro for each in defining for macro in each.macros.get(name, ())]

    @remembered
    def finder(
        self, folder: str, include_folders: tuple[Path, ...], library_prefixes: tuple[str, ...]
    ) -> FindHeader:
        """For the sources in `folder`: beside the includer, in `include_folders`, then nearby."""
        folders = [*map(str, include_folders), *self._nearby_folders(folder)]

        @cache
        def folders_with(first: str) -> list[str]:
            """The folders in which a path that starts with the folder `first` may be."""
            # A monorepo keeps `llvm/IR/Type.h` under `llvm/include`.
            nested = f"{first.removesuffix('-c')}/include"
            candidates = (place for each in folders for place in (each, joined(each, nested)))
            return [each for each in candidates if self._real_folder(joined(each, first))]

        @cache
        def search(spelling: str) -> str | None:
            name = spelling[1:]
            first, slash, _ = name.partition("/")
            for each in folders_with(first) if slash else folders:
                if path := self._existing(each, name):
                    return path
            if name.startswith(library_prefixes) or not name.endswith(HEADER_EXTENSIONS):
                return None
            if spelling[0] == "<" and _SYSTEM_HEADER.fullmatch(name):
                return None
            return self._by_suffix(folder, name)

        def find(spelling: str, includer: str) -> SourceFile | None:
            path = None
            if spelling[0] == '"' and not spelling.startswith(library_prefixes, 1):
                path = self._existing(os.path.dirname(includer), spelling[1:])
            path = path or search(spelling)
            return self.read(path) if path else None

        return find

    def _nearby_folders(self, folder: str) -> Iterator[str]:
        root = self._folders.project_root(folder)
        for each in folders_up_from(folder):
            if each == os.path.dirname(each):
                break
            yield each
            if self._real_folder(include := joined(each, "include")):
                yield include
            if each == root:
                break

    @remembered
    def _existing(self, base: str, name: str) -> str | None:
        """The real path of a file. Most share their folder with others, whose links are known."""
        folder, name = os.path.split(path := joined(base, name))
        if not ((real := self._real_folder(folder)) and os.path.isfile(path)):
            return None
        return os.path.realpath(path) if os.path.islink(path) else os.path.join(real, name)

    @remembered
    def _real_folder(self, path: str) -> str | None:
        return os.path.realpath(path) if os.path.isdir(path) else None

    def _by_suffix(self, folder: str, name: str) -> str | None:
        """The nearest header whose path ends in `name`, unless two are equally near."""
        listed = self._by_name(self._folders.tree_around(folder)).get(name.rpartition("/")[2], ())
        ranked = sorted((-nearness(each, folder), each) for each in listed if ends_in(each, name))
        is_tied = len(ranked) > 1 and ranked[0][0] == ranked[1][0]
        return self._existing(*os.path.split(ranked[0][1])) if ranked and not is_tied else None

    @remembered
    def _by_name(self, top: str) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        folders = [top]
        for folder in folders:
            with contextlib.suppress(OSError):
                listing, prefix = self._folders.listing(folder), prefix_of(folder)
                folders += [prefix + name for name in listing.folders if not name.startswith(".")]
                for name in listing.files:
                    if name.endswith(HEADER_EXTENSIONS):
                        found.setdefault(name, []).append(prefix + name)
        return found
