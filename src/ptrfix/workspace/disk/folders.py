"""The names in each folder, read once for the searches for sources, settings and headers."""

import os
import re
from typing import NamedTuple

from ptrfix.memo import Memo, remembered
from ptrfix.workspace.disk.paths import folders_up_from, is_within, relative

CONFIG_NAME = "ptrfix.toml"
_SUBMODULE = re.compile(r'(?m)^\s*path\s*=\s*"?(.*?)"?\s*$')


class Listing(NamedTuple):
    folders: list[str]
    files: list[str]  # all else, links to folders included
    links: set[str]


class Folders:
    def __init__(self) -> None:
        self.memo: Memo = {}
        # The names of each listing between slashes. In lower case, since a file system may fold it.
        self._names: dict[str, str] = {}

    @remembered
    def listing(self, folder: str) -> Listing:
        found = Listing([], [], set())
        with os.scandir(folder) as entries:
            for entry in entries:
                if entry.is_dir(follow_symlinks=False):
                    found.folders.append(entry.name)
                else:
                    found.files.append(entry.name)
                    if entry.is_symlink():
                        found.links.add(entry.name)
        self._names[folder] = "/".join(["", *found.folders, *found.files, ""]).lower()
        return found

    def holds(self, folder: str, name: str) -> bool:
        """Spares the system call if a remembered listing lacks the name."""
        is_possible = folder not in self._names or f"/{name.lower()}/" in self._names[folder]
        return is_possible and os.path.exists(os.path.join(folder, name))

    @remembered
    def checkout_around(self, folder: str) -> str | None:
        """The top of the innermost git checkout."""
        return next((each for each in folders_up_from(folder) if self.holds(each, ".git")), None)

    @remembered
    def project_root(self, folder: str) -> str | None:
        """The top of the git checkout, or else the outermost folder with a configuration."""
        downwards = reversed(list(folders_up_from(folder)))
        configured = (each for each in downwards if os.path.isfile(os.path.join(each, CONFIG_NAME)))
        return self.checkout_around(folder) or next(configured, None)

    def tree_around(self, folder: str) -> str:
        """The project, or else the working directory if it holds `folder`, or else `folder`."""
        here = os.getcwd()
        return self.project_root(folder) or (here if is_within(folder, here) else folder)

    @remembered
    def program_around(self, folder: str) -> str:
        """Like `tree_around`, but a submodule is part of the checkout that uses it."""
        top = self.tree_around(folder)
        outer = self.checkout_around(os.path.dirname(top))
        is_part = outer not in (None, top) and top in self._submodules(outer)
        return self.program_around(outer) if outer and is_part else top

    def _submodules(self, top: str) -> list[str]:
        listed = _SUBMODULE.findall(_text_of(os.path.join(top, ".gitmodules")))
        return [os.path.normpath(os.path.join(top, each)) for each in listed]

    def is_inner_worktree(self, top: str) -> bool:
        """Whether the checkout at `top` holds another branch of the one around it."""
        outer = self.checkout_around(os.path.dirname(top))
        return outer is not None and _repository_of(top) == _repository_of(outer)

    def name_in_checkout(self, path: str) -> str:
        """From the top of the current checkout if that holds the file, or else of its own."""
        top = self.checkout_around(os.getcwd())
        if not top or not is_within(path, top):
            top = self.checkout_around(os.path.dirname(path))
        return relative(path, top or os.curdir)


def _repository_of(top: str) -> str:
    """The folder that all of its worktrees share."""
    link = _text_of(os.path.join(top, ".git")).removeprefix("gitdir:").strip()
    own = os.path.join(top, link or ".git")
    return os.path.realpath(os.path.join(own, _text_of(os.path.join(own, "commondir")).strip()))


def _text_of(path: str) -> str:
    """Of a small file of git's, which need not be there."""
    try:
        with open(path, "rb") as file:
            return os.fsdecode(file.read())
    except OSError:
        return ""
