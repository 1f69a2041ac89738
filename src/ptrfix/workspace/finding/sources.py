"""Which files a run covers."""

import os
import re
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ptrfix.errors import PtrfixError
from ptrfix.workspace.disk.folders import CONFIG_NAME, Folders
from ptrfix.workspace.disk.paths import shown
from ptrfix.workspace.disk.reading import failure, read_bytes
from ptrfix.workspace.settings.config import Config, Configs

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

_NOT_LITERAL = re.compile(r"\[.*\]|\\.|[*?!/\s]")


class Discovery(NamedTuple):
    files: list[str]  # real paths, sorted
    errors: list[str]
    notes: list[str]


class _Patterns(NamedTuple):
    base: str
    spec: "GitIgnoreSpec"
    # Any path that a pattern matches holds one of these texts, which are far quicker to try.
    literals: re.Pattern[str]

    def may_match(self, path: str) -> bool:
        return path.startswith(self.base) and bool(self.literals.search(path, len(self.base)))

    def verdict(self, path: str, is_folder: bool) -> bool | None:
        if not self.may_match(path):
            return None
        return self.spec.check_file(path[len(self.base) :] + "/" * is_folder).include


def discover(paths: Sequence[Path], folders: Folders, configs: Configs) -> Discovery:
    """Folders are searched by extension and `.gitignore`. `exclude` holds for named files too."""
    found = Discovery([], [], [])
    for path in paths or [Path()]:
        real = Path(os.path.realpath(path))
        try:
            real.stat()
        except OSError as error:
            found.errors.append(str(failure(path, "read", error)))
            continue
        if real.is_dir():
            found.files.extend(_walk(real, folders, configs, found))
        elif path.is_symlink() and not real.is_relative_to(
            folders.tree_around(os.path.realpath(path.parent))
        ):
            found.errors.append(f"{shown(path)}: the link leads out of the tree; name its target")
        elif not _is_excluded(configs.for_folder(str(real.parent)), str(real), False):
            found.files.append(str(real))
    return found._replace(files=sorted(set(found.files)))


def _walk(top: Path, folders: Folders, configs: Configs, found: Discovery) -> Iterator[str]:
    root = Path(folders.tree_around(str(top)))
    above = [each for each in reversed(top.parents) if each.is_relative_to(root)]
    inherited = _read_patterns(root, root / ".git/info/exclude")
    inherited += [p for each in above for p in _read_patterns(each, each / ".gitignore")]
    if _is_ignored(inherited, str(top), True):
        inherited = []  # the folder was asked for by name
    pending = [(str(top), inherited)]
    for folder, patterns in pending:
        try:
            listing = folders.listing(folder)
        except OSError as error:
            found.errors.append(str(failure(folder, "list", error)))
            continue
        config = configs.for_folder(folder)
        if folders.holds(folder, ".gitignore"):
            patterns = patterns + _read_patterns(Path(folder), Path(folder, ".gitignore"))
        prefix = folder.rstrip(os.sep) + os.sep
        sources = [name for name in listing.files if name.lower().endswith(config.extensions)]
        every_name = prefix + os.sep.join(listing.folders + sources)
        relevant = [each for each in patterns if each.may_match(every_name)]
        for name in listing.folders:
            if name != ".git" and not _is_left_out(relevant, config, prefix + name, True):
                pending.append((prefix + name, patterns))
        for name in sources:
            if _is_left_out(relevant, config, path := prefix + name, False):
                continue
            if name not in listing.links:
                yield path
            elif not (real := Path(os.path.realpath(path))).is_relative_to(root):
                found.notes.append(f"{shown(path)}: skipped: the link leads out of the tree")
            elif not real.is_dir() and not _is_excluded(config, str(real), False):
                yield str(real)


def _is_left_out(patterns: list[_Patterns], config: Config, path: str, is_folder: bool) -> bool:
    return _is_ignored(patterns, path, is_folder) or _is_excluded(config, path, is_folder)


def _is_ignored(patterns: list[_Patterns], path: str, is_folder: bool) -> bool:
    for each in reversed(patterns):
        if (verdict := each.verdict(path, is_folder)) is not None:
            return verdict
    return False


def _is_excluded(config: Config, path: str, is_folder: bool) -> bool:
    return bool(config.exclude and _exclusions(config).verdict(path, is_folder))


@cache
def _exclusions(config: Config) -> _Patterns:
    path = config.path or Path(CONFIG_NAME)
    try:
        return _compile(path.parent, config.exclude)
    except ValueError as error:
        raise PtrfixError(f"{shown(path)}: exclude: {error}") from None


def _read_patterns(folder: Path, path: Path) -> list[_Patterns]:
    if not path.is_file():
        return []
    lines = os.fsdecode(read_bytes(path)).splitlines()
    return [_compile(folder, [line for line in lines if _is_valid_pattern(line)])]


def _is_valid_pattern(line: str) -> bool:
    """git passes over a malformed line, and so does ptrfix."""
    try:
        _spec([line])
    except ValueError:
        return False
    return True


def _compile(folder: Path, lines: Sequence[str]) -> _Patterns:
    rules = (line for line in lines if line.strip() and not line.startswith("#"))
    literals = "|".join(re.escape(max(_NOT_LITERAL.split(each), key=len)) for each in rules)
    base = str(folder).rstrip(os.sep) + os.sep
    return _Patterns(base, _spec(lines), re.compile(literals))


def _spec(lines: Sequence[str]) -> "GitIgnoreSpec":
    from pathspec import GitIgnoreSpec

    # The other backends take longer to start than they save.
    return GitIgnoreSpec.from_lines(lines, backend="simple")
