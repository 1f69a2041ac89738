"""Which lines are staged, or have changed since a commit, in a checkout and its submodules."""

import os
import sys
from collections.abc import Callable, Iterable
from typing import TypeAlias

from ptrfix.errors import PtrfixError
from ptrfix.workspace.disk.paths import name_within, shown
from ptrfix.workspace.git.checkout import Checkout
from ptrfix.workspace.git.hunks import DIFF, followed_through, parse_hunks

# By real path, and numbered as in the work tree.
ChangedLines: TypeAlias = dict[str, list[range]]
# Given the file or folder that the warning is about, and its text.
Warn: TypeAlias = Callable[[str, str], None]

_EVERY_LINE = range(1, sys.maxsize)


def staged_lines(checkout: Checkout, warn: Warn) -> ChangedLines:
    staged = _added_lines(checkout, warn, "--cached")
    unstaged = parse_hunks(checkout.output_about(staged, *DIFF))
    _warn_of_filters(checkout, unstaged, warn)
    found: ChangedLines = {}
    for name, lines in staged.items():
        path, hunks = checkout.path_of(name), unstaged.get(name, ())
        found[path] = [each for span in lines for each in followed_through(span, hunks)]
        if sum(map(len, found[path])) < sum(map(len, lines)):
            warn(path, "skipped the staged lines that have unstaged changes")
        if not os.path.lexists(path):
            warn(path, "skipped: it is staged, but missing from the work tree")
    for submodule in checkout.submodules():
        found |= staged_lines(submodule, warn)
    return found


def lines_changed_since(checkout: Checkout, reference: str, warn: Warn) -> ChangedLines:
    """What the work tree has that it did not when it left `reference`."""
    return _lines_unlike(checkout, _merge_base(checkout, reference), warn)


def _merge_base(checkout: Checkout, reference: str) -> str:
    commit = _commit(checkout, reference)
    is_shallow = checkout.answer("rev-parse", "--is-shallow-repository") == "true"
    advice = "; the clone is shallow, so fetch more history" * is_shallow
    if not commit:
        raise PtrfixError(f"--changed-since: git knows no commit '{reference}'{advice}")
    base = checkout.answer("merge-base", commit, "HEAD")
    # A later base may lie behind the point where either side's history is cut off.
    is_doubtful = (
        is_shallow
        and base not in ("", commit, _commit(checkout, "HEAD"))
        and checkout.answer("rev-list", "--max-parents=0", commit, "HEAD", f"^{base}")
    )
    if not base or is_doubtful:
        raise PtrfixError(f"--changed-since: found no merge base with '{reference}'{advice}")
    return base


def _commit(checkout: Checkout, reference: str) -> str:
    return checkout.answer("rev-parse", "--verify", "--end-of-options", reference + "^{commit}")


def _lines_unlike(checkout: Checkout, base: str, warn: Warn) -> ChangedLines:
    added = _added_lines(checkout, warn, base)
    _warn_of_filters(checkout, added, warn)
    found = {checkout.path_of(name): lines for name, lines in added.items()}
    for name in checkout.fields("ls-files", "-z", "--others", "--exclude-standard"):
        if name.endswith("/"):
            warn(checkout.path_of(name), "skipped: a checkout of its own, and not a submodule")
        else:
            found[checkout.path_of(name)] = [_EVERY_LINE]
    for submodule in checkout.submodules():
        place = f"{base}:{name_within(submodule.top, checkout.top)}"
        recorded = checkout.answer("rev-parse", "--verify", place)
        if recorded and _commit(submodule, recorded):
            found |= _lines_unlike(submodule, recorded, warn)
        else:
            cause = f"lacks the commit that {shown(checkout.top)} had" if recorded else "is new"
            warn(submodule.top, f"skipped: the submodule {cause}")
    return found


def _added_lines(checkout: Checkout, warn: Warn, since: str) -> dict[str, list[range]]:
    hunks = parse_hunks(checkout.output(*DIFF, since, "--"))
    for name in checkout.unwatched(hunks):
        hunks.pop(name, None)
        warn(checkout.path_of(name), "skipped: git is told not to look at it in the work tree")
    return {name: [each.new for each in held if each.new] for name, held in hunks.items()}


def _warn_of_filters(checkout: Checkout, names: Iterable[str], warn: Warn) -> None:
    for name in checkout.filtered(names):
        warn(checkout.path_of(name), "its git filter is not run, so more lines may seem changed")
