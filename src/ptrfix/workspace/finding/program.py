"""The files that count as the whole program for the sources of one folder."""

from collections.abc import Callable, Sequence
from fnmatch import fnmatchcase
from functools import cached_property

from ptrfix.cpp.files import SourceFile
from ptrfix.workspace.disk.paths import relative
from ptrfix.workspace.finding.sources import Neighbourhood
from ptrfix.workspace.settings.config import Config


class Program:
    def __init__(
        self, around: Neighbourhood, config: Config, read: Callable[[str], SourceFile | None]
    ) -> None:
        self._around, self._config, self._read = around, config, read
        self._paths = frozenset(around.files)

    @cached_property
    def _loaded(self) -> list[SourceFile | None]:
        return list(map(self._read, self._around.files))

    def files(self) -> Sequence[SourceFile]:
        return list(filter(None, self._loaded))

    @cached_property
    def _wide_texts(self) -> list[bytes]:
        """A UTF-16 file is not analysed, and may use any name that it holds."""
        return [
            each.source.replace(b"\0", b"") for each in self.files() if b"\0" in each.source[:64]
        ]

    def is_public(self, qualified: str, path: str) -> bool:
        """Whether code out of sight may use the name, which the file at `path` declares."""
        if path not in self._paths or self._around.has_gaps or None in self._loaded:
            return True
        if not self._around.is_whole and "include" in relative(path, self._around.top).split("/"):
            return True
        name = qualified.rpartition("::")[2]
        if any(name.encode() in each for each in self._wide_texts):
            return True
        base = self._config.path.parent if self._config.path else self._around.top
        shown = relative(path, base)
        parts = qualified.split("::")
        names = {
            "::".join(parts[first:last]) for last in range(len(parts) + 1) for first in range(last)
        }
        return any(
            fnmatchcase(shown, each)
            or shown.startswith(each.rstrip("/") + "/")
            or any(fnmatchcase(one, each) for one in names)
            for each in self._config.public
        )
