"""What comes before a source file that another one includes, as in a unity build."""

import os
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property

from ptrfix.cpp.text.files import SOURCE_FILE, SourceFile
from ptrfix.memo import Memo, remembered
from ptrfix.workspace.disk.paths import ends_in
from ptrfix.workspace.finding.sources import Neighbourhood

_IMPLEMENTATIONS = (".inc", ".inl", ".ipp", ".tcc")
_LEADING_DOTS = re.compile(r"^(\.\.?/)+")


def may_be_fragment(path: str) -> bool:
    return path.endswith(_IMPLEMENTATIONS) or SOURCE_FILE.search(path) is not None


class Includers:
    def __init__(self, around: Neighbourhood, read: Callable[[str], SourceFile | None]) -> None:
        self.memo: Memo = {}
        self._around, self._read = around, read

    def text_before(self, path: str) -> list[SourceFile]:
        """Its includer up to the `#include`, then that one's, for as long as there is only one."""
        found: dict[str, SourceFile] = {}
        while (start := self._start_of_includer(path)) and start.path not in found:
            found[path := start.path] = start
        return list(found.values())

    @remembered
    def _start_of_includer(self, path: str) -> SourceFile | None:
        places = list(self._places_including(path))
        if len(places) != 1:
            return None
        file, offset = places[0]
        block, is_in_braces = file.outline.block_at(offset)
        if is_in_braces or block is not file.outline.root:
            return None
        return replace(file, source=file.source[:offset], memo={})

    def _places_including(self, path: str) -> Iterator[tuple[SourceFile, int]]:
        for includer, offset, name in self._includes_by_name.get(os.path.basename(path), ()):
            beside = os.path.normpath(os.path.join(os.path.dirname(includer), name))
            is_meant = (
                beside == path
                if os.path.isfile(beside)
                else ends_in(path, _LEADING_DOTS.sub("", name))
            )
            if is_meant and (file := self._read(includer)):
                yield file, offset

    @cached_property
    def _includes_by_name(self) -> dict[str, list[tuple[str, int, str]]]:
        found: dict[str, list[tuple[str, int, str]]] = {}
        for file in filter(None, map(self._read, self._around.files)):
            for offset, spelling in file.includes_by_offset.items():
                if may_be_fragment(name := spelling[1:]):
                    found.setdefault(os.path.basename(name), []).append((file.path, offset, name))
        return found
