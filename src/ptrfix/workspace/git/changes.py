"""Ask git which lines changed."""

import codecs
import os
import sys
from pathlib import Path

from unidiff.patch import PatchedFile, PatchSet

from ptrfix.errors import PtrfixError
from ptrfix.report.diff import split_lines
from ptrfix.workspace.programs import output_of, run_program

# A checkout's configuration must not get to run programs.
_GIT = ("git", "-c", "core.fsmonitor=false", "-c", "core.quotepath=off")
_DIFF = (
    *("diff", "--unified=0", "--no-color", "--no-ext-diff", "--no-textconv", "--no-relative"),
    *("--inter-hunk-context=0", "--ignore-submodules", "--find-renames", "--diff-filter=d"),
    *("--src-prefix=a/", "--dst-prefix=b/"),
)
_EVERY_LINE = range(1, sys.maxsize)


def parse_patch(patch: bytes) -> PatchSet:
    return PatchSet([os.fsdecode(line) for line in split_lines(patch)])


def checkout_root() -> Path | None:
    finished = run_program([*_GIT, "rev-parse", "--show-toplevel"])
    return Path(os.fsdecode(finished.stdout.rstrip(b"\n"))) if finished.returncode == 0 else None


def author() -> str:
    identity = run_program([*_GIT, "var", "GIT_AUTHOR_IDENT"]).stdout.decode(errors="replace")
    return identity.rpartition(">")[0] + ">" if identity else "ptrfix <ptrfix@localhost>"


def lines_changed_since(reference: str) -> dict[str, list[range]]:
    """By real path: what the working tree has that it did not when it left `reference`."""
    root = _required_root()
    commit = [*_GIT, "rev-parse", "--verify", "--end-of-options", reference + "^{commit}"]
    found = run_program(commit).stdout.decode().strip()
    if not found:
        raise PtrfixError(f"--changed-since: git knows no commit '{reference}'")
    base = run_program([*_GIT, "merge-base", found, "HEAD"]).stdout.decode().strip() or found
    changed = {path: _added_lines(file) for path, file in _diff(root, base).items()}
    untracked = output_of([*_GIT, "ls-files", "-z", "--others", "--exclude-standard"], root)
    names = filter(None, map(os.fsdecode, untracked.split(b"\0")))
    return changed | {str(root / name): [_EVERY_LINE] for name in names}


def staged_lines() -> dict[str, list[range]]:
    """By real path: the staged lines, numbered as in the working tree."""
    root = _required_root()
    unstaged = _diff(root)

    def moved(path: str, line: int) -> int:
        hunks = unstaged.get(path, ())
        above = (h for h in hunks if h.source_start + max(h.source_length, 1) <= line)
        return line + sum(hunk.target_length - hunk.source_length for hunk in above)

    return {
        path: [range(moved(path, r.start), moved(path, r.stop - 1) + 1) for r in _added_lines(file)]
        for path, file in _diff(root, "--cached").items()
    }


def _required_root() -> Path:
    root = checkout_root()
    if root is None:
        raise PtrfixError("--changed-since and --staged need a git checkout")
    return root


def _diff(root: Path, *arguments: str) -> dict[str, PatchedFile]:
    filters = run_program([*_GIT, "config", "--name-only", "--get-regexp", r"^filter\."], root)
    disabled = [f"{name}=" for name in filters.stdout.decode(errors="replace").split()]
    overrides = [part for setting in disabled for part in ("-c", setting)]
    patch = output_of([*_GIT, *overrides, *_DIFF, *arguments, "--"], root)
    return {str(root / _unquoted(file.target_file)[2:]): file for file in parse_patch(patch)}


def _unquoted(name: str) -> str:
    if not name.startswith('"'):
        return name
    return os.fsdecode(codecs.decode(os.fsencode(name[1:-1]), "unicode_escape").encode("latin-1"))


def _added_lines(file: PatchedFile) -> list[range]:
    return [
        range(h.target_start, h.target_start + h.target_length) for h in file if h.target_length
    ]
