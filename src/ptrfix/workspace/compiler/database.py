"""Read `compile_commands.json`."""

import json
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, TypeAlias

from ptrfix.errors import PtrfixError
from ptrfix.memo import Memo, remembered
from ptrfix.workspace.disk.folders import Folders
from ptrfix.workspace.disk.paths import nearness, shown, split_command
from ptrfix.workspace.disk.reading import read_bytes

DATABASE_NAME = "compile_commands.json"
FOLDER_FLAGS = ("-I", "-iquote", "-isystem", "-idirafter")
_CL_FOLDER_FLAGS = ("/I", "/imsvc", "-imsvc", "/external:I", "-external:I")
_LAUNCHERS = frozenset({"ccache", "sccache", "distcc", "icecc"})
_MAX_RESPONSE_DEPTH = 8


class Command(NamedTuple):
    folder: Path
    source: str  # a real path
    written: str | Sequence[str]

    def arguments(self) -> list[str]:
        """The compiler and its arguments, with no launcher and no response file."""
        words = list(self._expanded(self.written, 0))
        while len(words) > 1 and Path(words[0]).stem in _LAUNCHERS:
            words.pop(0)
        return words

    def include_folders(self) -> tuple[Path, ...]:
        words = self.arguments()
        return tuple(
            (self.folder / (word[len(flag) :] or following)).resolve()
            for word, following in zip(words, [*words[1:], ""], strict=True)
            for flag in (*FOLDER_FLAGS, *_CL_FOLDER_FLAGS)
            if word.startswith(flag)
        )

    def _expanded(self, written: str | Sequence[str], depth: int) -> Iterator[str]:
        try:
            words = split_command(written) if isinstance(written, str) else written
        except ValueError as error:
            raise PtrfixError(f"{shown(self.source)}: cannot read its command: {error}") from None
        for word in words:
            if word.startswith("@") and depth < _MAX_RESPONSE_DEPTH:
                yield from self._expanded(
                    os.fsdecode(read_bytes(self.folder / word[1:])), depth + 1
                )
            else:
                yield word


# By the real path of a source, the command of each configuration that builds it.
Commands: TypeAlias = dict[str, list[Command]]


def read_database(build_dir: Path) -> Commands:
    path = build_dir if build_dir.is_file() else build_dir / DATABASE_NAME
    commands: Commands = {}
    try:
        for entry in json.loads(read_bytes(path)):
            folder = (path.parent / entry["directory"]).resolve()
            source = os.path.realpath(folder / entry["file"])
            written = (
                list(map(str, entry["arguments"])) if "arguments" in entry else entry["command"]
            )
            if not isinstance(written, str | list):
                raise TypeError("a command is not a string")
            commands.setdefault(source, []).append(Command(folder, source, written or ["?"]))
    except KeyError as error:
        raise PtrfixError(f"{shown(path)}: an entry has no {error}") from None
    except (ValueError, TypeError, RecursionError) as error:
        raise PtrfixError(f"{shown(path)}: not a compilation database: {error}") from None
    return commands


class Databases:
    """The database that `-p` names, or else the one nearest to each source."""

    def __init__(self, folders: Folders, build_dir: Path | None) -> None:
        self.memo: Memo = {}
        self._folders = folders
        self._build_dir = build_dir

    @remembered
    def commands(self, build_dir: Path) -> Commands:
        return read_database(build_dir)

    def include_folders_for(self, path: str) -> tuple[Path, ...]:
        """The folders from the file's own command, or else from that of its nearest neighbour."""
        folder = os.path.dirname(path)
        database = self._build_dir or self._nearest(folder)
        try:
            if not database or not (commands := self.commands(database)):
                return ()
            source = path if path in commands else self._neighbour(folder, database)
            return commands[source][0].include_folders()
        except PtrfixError:
            return ()  # a stale database only costs knowledge

    @remembered
    def _nearest(self, folder: str) -> Path | None:
        for parts in ((DATABASE_NAME,), ("build", DATABASE_NAME)):
            # Unlike pathlib, os.path does not raise for a folder that may not be entered.
            if self._folders.holds(folder, parts[0]) and os.path.isfile(Path(folder, *parts)):
                return Path(folder, *parts).parent
        parent = os.path.dirname(folder)
        is_top = folder in (self._folders.project_root(folder), parent)
        return None if is_top else self._nearest(parent)

    @remembered
    def _neighbour(self, folder: str, database: Path) -> str:
        return max(self.commands(database), key=lambda each: nearness(each, folder))
