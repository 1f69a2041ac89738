"""Ask git about one checkout, without letting the checkout run a program."""

import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from ptrfix.workspace.disk.folders import Folders
from ptrfix.workspace.disk.paths import is_within, joined
from ptrfix.workspace.programs import output_of, run_program

_SETTINGS = {
    "core.fsmonitor": "false",
    "core.hooksPath": os.devnull,
    "core.quotePath": "false",
    "core.safecrlf": "false",
    "diff.autoRefreshIndex": "false",
}
# A hook gets these for its own checkout, and they are wrong for any other.
_OF_THE_HOOK = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR")
_RESHAPE_AN_ANSWER = ("GIT_DIFF_OPTS", "GIT_GLOB_PATHSPECS", "GIT_ICASE_PATHSPECS")
_NAMES_PER_COMMAND = 100  # Windows limits a command line to 32 KB


class Checkout:
    def __init__(self, top: str, *, is_current: bool) -> None:
        """`is_current`: this is the innermost checkout around the working directory."""
        self.top = top
        unwanted = _RESHAPE_AN_ANSWER + (() if is_current else _OF_THE_HOOK)
        self._environment = {k: v for k, v in os.environ.items() if k not in unwanted}
        self._environment["GIT_CEILING_DIRECTORIES"] = os.path.dirname(top)
        self._environment["GIT_LITERAL_PATHSPECS"] = "1"
        self._configure(_SETTINGS)
        keys = self.answer("config", "-z", "--name-only", "--get-regexp", r"^filter\.")
        self._filters = dict.fromkeys(keys.split("\0")[:-1], "")
        self._configure(self._filters)

    def output(self, *arguments: str) -> bytes:
        return output_of(["git", *arguments], Path(self.top), b"", self._environment)

    def output_about(self, names: Iterable[str], *arguments: str) -> bytes:
        """The output of a command that takes files, for any number of them."""
        listed, step = list(names), _NAMES_PER_COMMAND
        batches = (listed[start : start + step] for start in range(0, len(listed), step))
        return b"".join(self.output(*arguments, "--", *batch) for batch in batches)

    def answer(self, *arguments: str) -> str:
        """Empty if git has none."""
        finished = run_program(["git", *arguments], Path(self.top), b"", self._environment)
        return os.fsdecode(finished.stdout).strip() if finished.returncode == 0 else ""

    def fields(self, *arguments: str) -> list[str]:
        """The output of a command that is given `-z`."""
        return _fields(self.output(*arguments))

    def path_of(self, name: str) -> str:
        return joined(self.top, name.removesuffix("/"))

    def ignored(self) -> frozenset[str]:
        """The ignored files and folders. Nothing that is tracked is among them."""
        names = self.fields(
            "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"
        )
        return frozenset(map(self.path_of, names))

    def submodules(self) -> Iterator["Checkout"]:
        """Those that are checked out."""
        if not os.path.isfile(self.path_of(".gitmodules")):
            return
        entries = self.answer("config", "-z", "--file=.gitmodules", "--get-regexp", r"\.path$")
        for entry in entries.split("\0")[:-1]:
            top = os.path.realpath(self.path_of(entry.partition("\n")[2]))
            if top != self.top and is_within(top, self.top) and os.path.exists(joined(top, ".git")):
                yield Checkout(top, is_current=False)

    def filtered(self, names: Iterable[str]) -> list[str]:
        """The files that git would pass through a filter, were those not switched off."""
        drivers = {key.removeprefix("filter.").rpartition(".")[0] for key in self._filters}
        found = _fields(self.output_about(names if drivers else (), "check-attr", "-z", "filter"))
        return [name for name, each in zip(found[::3], found[2::3], strict=True) if each in drivers]

    def unwatched(self, names: Iterable[str]) -> list[str]:
        """The files for which git takes the index's word: `assume-unchanged` or `skip-worktree`."""
        entries = _fields(self.output_about(names, "ls-files", "-z", "-v"))
        return [each[2:] for each in entries if each[0] == "S" or each[0].islower()]

    def stored_line_ends(self, names: Iterable[str]) -> dict[str, str]:
        """For each of the files that is tracked: `lf`, `crlf`, `mixed` or `none`, in the index."""
        entries = _fields(self.output_about(names, "ls-files", "-z", "--eol"))
        return {each.partition("\t")[2]: each.split()[0].removeprefix("i/") for each in entries}

    def author(self) -> str:
        """The name and address, or nothing if git knows none."""
        return "".join(self.answer("var", "GIT_AUTHOR_IDENT").rpartition(">")[:2])

    def _configure(self, settings: Mapping[str, str]) -> None:
        """Unlike `-c`, the environment can carry a key that holds `=`."""
        count = int(self._environment.get("GIT_CONFIG_COUNT") or 0)
        for index, (key, value) in enumerate(settings.items(), count):
            self._environment[f"GIT_CONFIG_KEY_{index}"] = key
            self._environment[f"GIT_CONFIG_VALUE_{index}"] = value
        self._environment["GIT_CONFIG_COUNT"] = str(count + len(settings))


def open_checkout(top: str, folders: Folders) -> Checkout:
    return Checkout(top, is_current=top == folders.checkout_around(os.getcwd()))


def current_checkout() -> Checkout:
    top = os.fsdecode(output_of(["git", "rev-parse", "--show-toplevel"]).removesuffix(b"\n"))
    return Checkout(os.path.realpath(top), is_current=True)


def _fields(output: bytes) -> list[str]:
    return os.fsdecode(output).split("\0")[:-1]
