"""The files that count as the whole program for the sources of one folder."""

import os
import re
from collections.abc import Callable, Sequence
from functools import cached_property

from ptrfix.cpp.text.files import SourceFile
from ptrfix.cpp.text.lexing import word_offsets
from ptrfix.workspace.disk.paths import relative
from ptrfix.workspace.finding.entries import is_listed_as_public
from ptrfix.workspace.finding.sources import Neighbourhood
from ptrfix.workspace.settings.config import Config, Configs

_USE = re.compile(rb"\s*[(\[=.,);]")


class Program:
    def __init__(
        self,
        around: Neighbourhood,
        config: Config,
        configs: Configs,
        read: Callable[[str], SourceFile | None],
    ) -> None:
        self._around, self._config, self._configs, self._read = around, config, configs, read
        self._paths = frozenset(around.files)

    @cached_property
    def _loaded(self) -> list[SourceFile | None]:
        return list(map(self._read, self._around.files))

    def files(self) -> Sequence[SourceFile]:
        return list(filter(None, self._loaded))

    @cached_property
    def _unread_texts(self) -> dict[str, bytes]:
        """A UTF-16 file or a grammar is not analysed, and may use any name that it holds."""
        wide = [each for each in self.files() if b"\0" in each.source[:64]]
        foreign = filter(None, map(self._read, self._around.foreign))
        return {each.path: each.source.replace(b"\0", b"") for each in (*wide, *foreign)}

    @property
    def lists_public(self) -> bool:
        folders = set(map(os.path.dirname, self._around.files))
        return any(each.public for each in (self._config, *map(self._configs.for_folder, folders)))

    def exposure(self, qualified: str, path: str) -> str | None:
        """Why code out of sight may use the name, which the file at `path` declares."""
        top = self._around.top
        configs = (self._config, self._configs.for_folder(os.path.dirname(path)))
        if any(is_listed_as_public(each, qualified, path) for each in configs if each.public):
            return "is public"
        if path not in self._paths:
            return "is declared outside the files that count as the program"
        if not self._around.is_whole and "include" in relative(path, top).split("/"):
            return "is public, like all under `include/` in a project this large"
        if self._around.has_gaps:
            return "may be used in a folder that cannot be listed"
        if None in self._loaded:
            unreadable = self._around.files[self._loaded.index(None)]
            return f"may be used in {relative(unreadable, top)}, a file that cannot be read"
        name = qualified.rpartition("::")[2]
        for other, text in self._unread_texts.items():
            if _is_used(name, text):
                return f"may be used in {relative(other, top)}, a file that is not analysed"
        return None


def _is_used(name: str, text: bytes) -> bool:
    """Whether the name is called, assigned to, indexed or passed on."""
    word = name.encode("latin-1", "replace")
    return any(_USE.match(text, at + len(word)) for at in word_offsets(text, word))
