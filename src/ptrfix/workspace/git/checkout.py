"""Ask git about one checkout, without letting the checkout run a program."""

import os
from collections.abc import Mapping
from pathlib import Path

from ptrfix.workspace.disk.folders import Folders
from ptrfix.workspace.disk.paths import joined
from ptrfix.workspace.programs import output_of, run_program

_SETTINGS = {
    "core.fsmonitor": "false",
    "core.hooksPath": os.devnull,
    "core.quotePath": "false",
    "diff.autoRefreshIndex": "false",
}
# A hook gets these for its own checkout, and they are wrong for any other.
_OF_THE_HOOK = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR")
_RESHAPE_A_DIFF = ("GIT_DIFF_OPTS", "GIT_GLOB_PATHSPECS", "GIT_ICASE_PATHSPECS")


class Checkout:
    def __init__(self, top: str, *, is_current: bool) -> None:
        """`is_current`: this is the innermost checkout around the working directory."""
        self.top = top
        unwanted = _RESHAPE_A_DIFF + (() if is_current else _OF_THE_HOOK)
        self._environment = {k: v for k, v in os.environ.items() if k not in unwanted}
        self._environment["GIT_CEILING_DIRECTORIES"] = os.path.dirname(top)
        self._configure(_SETTINGS)

    def output(self, *arguments: str, stdin: bytes = b"") -> bytes:
        return output_of(["git", *arguments], Path(self.top), stdin, self._environment)

    def answer(self, *arguments: str) -> str:
        """Empty if git has none."""
        finished = run_program(["git", *arguments], Path(self.top), b"", self._environment)
        return os.fsdecode(finished.stdout).strip() if finished.returncode == 0 else ""

    def fields(self, *arguments: str, stdin: bytes = b"") -> list[str]:
        """The output of a command that is given `-z`."""
        return os.fsdecode(self.output(*arguments, stdin=stdin)).split("\0")[:-1]

    def path_of(self, name: str) -> str:
        return joined(self.top, name.removesuffix("/"))

    def ignored(self) -> frozenset[str]:
        """The ignored files and folders. Nothing that is tracked is among them."""
        names = self.fields(
            "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"
        )
        return frozenset(map(self.path_of, names))

    def _configure(self, settings: Mapping[str, str]) -> None:
        """Unlike `-c`, the environment can carry a key that holds `=`."""
        count = int(self._environment.get("GIT_CONFIG_COUNT") or 0)
        for index, (key, value) in enumerate(settings.items(), count):
            self._environment[f"GIT_CONFIG_KEY_{index}"] = key
            self._environment[f"GIT_CONFIG_VALUE_{index}"] = value
        self._environment["GIT_CONFIG_COUNT"] = str(count + len(settings))


def open_checkout(top: str, folders: Folders) -> Checkout:
    return Checkout(top, is_current=top == folders.checkout_around(os.getcwd()))
