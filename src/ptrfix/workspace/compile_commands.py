"""Read `compile_commands.json`."""

import json
import os
import shlex
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ptrfix.errors import PtrfixError
from ptrfix.workspace.discovery import project_root
from ptrfix.workspace.files import read_bytes, shown
from ptrfix.workspace.listing import holds

DATABASE_NAME = "compile_commands.json"
FOLDER_FLAGS = ("-I", "-iquote", "-isystem", "-idirafter")
_LAUNCHERS = frozenset({"ccache", "sccache", "distcc", "icecc"})
_MAX_RESPONSE_DEPTH = 8


class Command(NamedTuple):
    folder: Path
    source: str  # a real path
    written: str | Sequence[str]

    def arguments(self) -> list[str]:
        """The compiler and its arguments, with no launcher and no response file."""
        words = list(self._expanded(self.written, 0))
        while len(words) > 1 and Path(words[0]).name in _LAUNCHERS:
            words.pop(0)
        return words

    def include_folders(self) -> tuple[Path, ...]:
        words = self.arguments()
        return tuple(
            (self.folder / (word[len(flag) :] or following)).resolve()
            for word, following in zip(words, [*words[1:], ""], strict=True)
            for flag in FOLDER_FLAGS
            if word.startswith(flag)
        )

    def _expanded(self, written: str | Sequence[str], depth: int) -> Iterator[str]:
        try:
            words = shlex.split(written) if isinstance(written, str) else written
        except ValueError as error:
            raise PtrfixError(f"{shown(self.source)}: cannot read its command: {error}") from None
        for word in words:
            if word.startswith("@") and depth < _MAX_RESPONSE_DEPTH:
                yield from self._expanded(
                    os.fsdecode(read_bytes(self.folder / word[1:])), depth + 1
                )
            else:
                yield word


@cache
def read_database(build_dir: Path) -> dict[str, Command]:
    path = build_dir if build_dir.is_file() else build_dir / DATABASE_NAME
    commands: dict[str, Command] = {}
    try:
        for entry in json.loads(read_bytes(path)):
            folder = (path.parent / entry["directory"]).resolve()
            source = os.path.realpath(folder / entry["file"])
            written = (
                list(map(str, entry["arguments"])) if "arguments" in entry else entry["command"]
            )
            commands.setdefault(source, Command(folder, source, written or ["?"]))
    except KeyError as error:
        raise PtrfixError(f"{shown(path)}: an entry has no {error}") from None
    except (ValueError, TypeError, RecursionError) as error:
        raise PtrfixError(f"{shown(path)}: not a compilation database: {error}") from None
    return commands


def include_folders_for(path: str, build_dir: Path | None) -> tuple[Path, ...]:
    """The folders from the file's own command, or else from that of its nearest neighbour."""
    folder = os.path.dirname(path)
    database = build_dir or _nearest_database(folder)
    try:
        commands = read_database(database) if database else {}
        command = commands.get(path) or (_neighbour(folder, database) if commands else None)
        return command.include_folders() if command else ()
    except PtrfixError:
        return ()  # a stale database only costs knowledge, and `--verify` reports it


@cache
def _nearest_database(folder: str) -> Path | None:
    for name in (DATABASE_NAME, f"build/{DATABASE_NAME}"):
        # Unlike pathlib, os.path does not raise for a folder that may not be entered.
        if holds(folder, name.partition("/")[0]) and os.path.isfile(f"{folder}/{name}"):
            return Path(folder, name).parent
    parent = os.path.dirname(folder)
    return None if folder in (project_root(folder), parent) else _nearest_database(parent)


@cache
def _neighbour(folder: str, database: Path) -> Command:
    commands = read_database(database)
    return commands[max(commands, key=lambda each: len(os.path.commonpath([each, folder])))]
