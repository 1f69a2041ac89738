"""Find the file that an `#include` means, without a build."""

import contextlib
import os
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path

from ptrfix.cpp.files import FindHeader, SourceFile
from ptrfix.errors import PtrfixError
from ptrfix.workspace.discovery import folders_up_from, project_root, tree_around
from ptrfix.workspace.files import read_bytes
from ptrfix.workspace.listing import list_folder

_HEADER_EXTENSIONS = (".h", ".hh", ".hpp", ".hxx")
_CACHED_HEADERS = 2000


@cache
def header_finder(
    folder: str, include_folders: tuple[Path, ...], library_prefixes: tuple[str, ...]
) -> FindHeader:
    """For the sources in `folder`: beside the includer, then in `include_folders`, then nearby."""
    folders = [*map(str, include_folders), *_nearby_folders(folder)]

    @cache
    def folders_with(first: str) -> list[str]:
        """The folders in which a path that starts with the folder `first` may be."""
        # A monorepo keeps `llvm/IR/Type.h` under `llvm/include`.
        prefixes = ("", f"/{first.removesuffix('-c')}/include")
        candidates = (each + prefix for each in folders for prefix in prefixes)
        return [each for each in candidates if _real_folder(f"{each}/{first}")]

    @cache
    def search(spelling: str) -> str | None:
        name = spelling[1:]
        first, slash, _ = name.partition("/")
        for each in folders_with(first) if slash else folders:
            if path := _existing(f"{each}/{name}"):
                return path
        if name.startswith(library_prefixes) or not name.endswith(_HEADER_EXTENSIONS):
            return None
        if spelling[0] == "<" and not slash:
            return None
        return _by_suffix(folder, name)

    def find(spelling: str, includer: str) -> SourceFile | None:
        path = None
        if spelling[0] == '"' and not spelling.startswith(library_prefixes, 1):
            path = _existing(f"{includer.rpartition(os.sep)[0]}/{spelling[1:]}")
        path = path or search(spelling)
        return _read_header(path) if path else None

    return find


def _nearby_folders(folder: str) -> Iterator[str]:
    root = project_root(folder)
    for each in folders_up_from(folder):
        if each == os.path.dirname(each):
            break
        yield each
        if _real_folder(f"{each}/include"):
            yield f"{each}/include"
        if each == root:
            break


@cache
def _existing(path: str) -> str | None:
    """The real path of a file. Most share their folder with others, whose links are known."""
    folder, _, name = path.rpartition("/")
    if not ((real := _real_folder(folder)) and os.path.isfile(path)):
        return None
    return os.path.realpath(path) if os.path.islink(path) else os.path.join(real, name)


@cache
def _real_folder(path: str) -> str | None:
    return os.path.realpath(path) if os.path.isdir(path) else None


def _by_suffix(folder: str, name: str) -> str | None:
    """The nearest header whose path ends in `name`, unless two are equally near."""
    listed = _headers_by_name(tree_around(folder)).get(name.rpartition("/")[2], ())
    ranked = sorted(
        (-len(os.path.commonpath([each, folder])), each)
        for each in listed
        if each.endswith("/" + name)
    )
    is_tied = len(ranked) > 1 and ranked[0][0] == ranked[1][0]
    return _existing(ranked[0][1]) if ranked and not is_tied else None


@cache
def _headers_by_name(top: str) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    folders = [top]
    for folder in folders:
        with contextlib.suppress(OSError):
            listing, prefix = list_folder(folder), folder.rstrip(os.sep) + os.sep
            folders += [prefix + name for name in listing.folders if not name.startswith(".")]
            for name in listing.files:
                if name.endswith(_HEADER_EXTENSIONS):
                    found.setdefault(name, []).append(prefix + name)
    return found


@lru_cache(maxsize=_CACHED_HEADERS)
def _read_header(path: str) -> SourceFile | None:
    try:
        return SourceFile(path, read_bytes(path))
    except PtrfixError:
        return None  # what it declares stays unknown
