"""The files that can see a class whole, or a function that is static."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import PurePath
from typing import NamedTuple, TypeAlias

from ptrfix.cpp.text.files import SOURCE_FILE, SourceFile
from ptrfix.cpp.text.outline import ScopePath
from ptrfix.index.project import Index
from ptrfix.memo import lasting

# One by a macro, or of a file without an extension, which the project's listing lacks.
_COMPUTED_INCLUDE = re.compile(
    rb'#[ \t]*(?:include(?:[ \t]+[A-Za-z_]|_next|[ \t]*(?:"|<(?=[^>]*[A-Z/]))[^">.]*[">])|import)'
)
_MODULE = re.compile(rb"\bexport\s+module\b|(?m:^module\s+[\w.:]+;)")
_FORCED = re.compile(r"pch|stdafx|precomp|prefix|prelude", re.IGNORECASE)
_Edges: TypeAlias = Mapping[str, Sequence[str]]


class _Graph(NamedTuple):
    """By path. An `#include` is taken to mean every file of that name."""

    included: _Edges
    includers: _Edges
    computing: Sequence[str]  # they may include any file
    orphans: Sequence[str]  # headers that any file may include


@lasting
def files_seeing(project: Index, home: str, scope: ScopePath) -> set[str] | None:
    """Their paths. None if that may be all."""
    graph = _include_graph(project)
    name = next(filter(None, (each.partition("<")[0] for each in reversed(scope))), "")
    if home not in graph.included:
        return None
    naming = project.mentioning(name) if name else []
    homes = [home, *(each.path for each in naming if scope in each.outline.blocks)]
    including = _closure(homes, graph.includers)
    if any(_may_be_seen_anywhere(project, graph, each) for each in including):
        return None
    if all(SOURCE_FILE.search(each) and not graph.includers[each] for each in homes):
        return _closure(homes, graph.included)
    above = _closure([*homes, *graph.computing], graph.includers)
    # A file may rely on what its includer has included before it.
    return _closure([*above, *(each.path for each in naming), *graph.orphans], graph.included)


@lasting
def files_compiled_with(project: Index, path: str) -> set[str]:
    """The paths of all files that may be in one translation unit with it."""
    graph = _include_graph(project)
    if path not in graph.included:
        return {path}
    return _closure(_closure([path], graph.includers), graph.included)


def inclusions_of(project: Index, file: SourceFile) -> Iterator[tuple[SourceFile, int]]:
    """Each `#include` of a file of that name."""
    name = PurePath(file.path).name
    spelled = re.compile(rb'["</]%s[">]' % re.escape(os.fsencode(name)))
    for other in (each for each in project.files if each.mentions(name)):
        for each in other.directives:
            if each.keyword == "include" and spelled.search(other.source, each.start, each.end):
                yield other, each.start


def _may_be_seen_anywhere(project: Index, graph: _Graph, path: str) -> bool:
    """By a module's importers, or since the build may force a header on each source."""
    file, name = project.file_at(path), PurePath(path)
    is_module = file is not None and file.mentions("module ") and _MODULE.search(file.source)
    if is_module or path in graph.computing:
        return True
    if SOURCE_FILE.search(path):
        return False
    # A template such as `.h.in` may include it.
    is_exposed = project.exposure(name.stem, path) is not None
    return is_exposed or not graph.includers[path] or _FORCED.search(name.name) is not None


def _closure(starts: Iterable[str], edges: _Edges) -> set[str]:
    found = set(starts)
    pending = list(found)
    for path in pending:
        new = set(edges[path]) - found
        found |= new
        pending += new
    return found


@lasting
def _include_graph(project: Index) -> _Graph:
    by_name: dict[str, list[str]] = {}
    for file in project.files:
        by_name.setdefault(PurePath(file.path).name.lower(), []).append(file.path)
    included: dict[str, list[str]] = {}
    includers: dict[str, list[str]] = {each.path: [] for each in project.files}
    for file in project.files:
        names = {re.split(r'["</\\]', each)[-1].lower() for each in file.includes}
        included[file.path] = [each for name in names for each in by_name.get(name, ())]
        for each in included[file.path]:
            includers[each].append(file.path)
    computing = [each.path for each in project.files if _COMPUTED_INCLUDE.search(each.source)]
    orphans = [path for path, found in includers.items() if not (found or SOURCE_FILE.search(path))]
    return _Graph(included, includers, computing, orphans)
