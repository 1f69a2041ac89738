"""What the entries of `public` and `[pointees]` name in a project."""

import re
from collections.abc import Callable, Iterator
from fnmatch import fnmatchcase
from itertools import combinations

from ptrfix.cpp.text.files import SourceFile
from ptrfix.cpp.text.lexing import has_word
from ptrfix.workspace.disk.paths import relative, shown
from ptrfix.workspace.finding.sources import Neighbourhood
from ptrfix.workspace.settings.config import Config

_WILDCARD = re.compile(r"[*?]|\[.*?\]")


def is_listed_as_public(config: Config, qualified: str, path: str) -> bool:
    names = {*_names_of(config, path), *_stretches(qualified, "::")}
    return any(_covers(each, names) for each in config.public)


def idle_entries(
    config: Config, whole: Neighbourhood, read: Callable[[str], SourceFile | None]
) -> Iterator[str]:
    """A warning for each that names nothing, which is most likely misspelt."""

    def texts() -> Iterator[bytes]:
        return (each.source for each in filter(None, map(read, whole.files)))

    def is_written(pattern: str) -> bool:
        return any(_may_hold(each, pattern) for each in texts())

    for entry in config.public:
        is_path = any(_covers(entry, _names_of(config, each)) for each in whole.files)
        if not is_path and ("/" in entry or not all(map(is_written, entry.split("::")))):
            yield f"{shown(str(config.path))}: public: '{entry}' matches no source, header or name"
    for key in config.pointees:
        words = (each for each in re.findall(r"\w+", key) if not is_written(each))
        if missing := next(words, None):
            yield f"{shown(str(config.path))}: pointees: '{key}': the project has no `{missing}`"
        elif _is_only_called(name := key.rpartition("::")[2], texts()):
            yield f"{shown(str(config.path))}: pointees: '{key}': write `{name}()` for a result"


def _is_only_called(name: str, texts: Iterator[bytes]) -> bool:
    other_use = re.compile(rb"%s\b(?!\s*\()" % re.escape(name.encode()))
    return name.isidentifier() and not any(map(other_use.search, texts))


def _may_hold(text: bytes, pattern: str) -> bool:
    literal = max(_WILDCARD.split(pattern), key=len)
    return has_word(text, pattern) if literal == pattern != "" else literal.encode() in text


def _covers(entry: str, names: set[str]) -> bool:
    patterns = {entry, entry.replace("**/", "")}  # `**/` may stand for no folder at all
    return any(each == "." or any(fnmatchcase(one, each) for one in names) for each in patterns)


def _names_of(config: Config, path: str) -> set[str]:
    return _stretches(relative(path, config.path.parent), "/") if config.path else set()


def _stretches(name: str, separator: str) -> set[str]:
    """Each run of its parts. An entry that covers too much only loses fixes."""
    parts = name.split(separator)
    bounds = combinations(range(len(parts) + 1), 2)
    return {separator.join(parts[first:last]) for first, last in bounds}
