"""Show GCC edited files, through a copy of their folders. It has no flag to swap a file."""

import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from ptrfix.workspace.compiler.database import FOLDER_FLAGS, Command
from ptrfix.workspace.disk.paths import in_mirror


def mirrored_arguments(
    arguments: Sequence[str], command: Command, contents: Mapping[str, bytes], mirror: str
) -> Iterator[str]:
    """Build the mirror, and point the arguments into it."""
    folders = {folder for file in (*contents, command.source) for folder in Path(file).parents}
    _build(mirror, folders, contents)

    def redirected(name: str) -> str:
        real = Path(os.path.realpath(command.folder / name))
        is_mirrored = real.exists() and (real in folders or real.parent in folders)
        return in_mirror(mirror, str(real)) if is_mirrored else name

    words = iter(arguments)
    for word in words:
        if flag := next(filter(word.startswith, (*FOLDER_FLAGS, "-include", "-imacros")), None):
            yield from (flag, redirected(word[len(flag) :] or next(words, "")))
        elif os.path.realpath(command.folder / word) == command.source:
            yield redirected(word)
        else:
            yield word


def _build(mirror: str, folders: set[Path], contents: Mapping[str, bytes]) -> None:
    """All else in the folders is a link to the original."""
    for folder in sorted(folders):
        os.makedirs(in_mirror(mirror, str(folder)), exist_ok=True)
        for entry in folder.iterdir() if os.access(folder, os.R_OK) else ():
            if entry not in folders and str(entry) not in contents:
                os.symlink(entry, in_mirror(mirror, str(entry)))
    for path, content in contents.items():
        Path(in_mirror(mirror, path)).write_bytes(content)
