"""Connect the probes and their evidence to the files on disk."""

import os
from collections.abc import Iterator, Mapping, Sequence

from ptrfix.cpp.text.files import SourceFile
from ptrfix.errors import PtrfixError
from ptrfix.plan.needs import Need, merged
from ptrfix.probe.instrument import Runtime, fitting, instrumented
from ptrfix.probe.planting import Planted, Planter
from ptrfix.probe.records import FileKey, digest_of
from ptrfix.probe.sites import Prober
from ptrfix.probe.verdicts import Testimony
from ptrfix.rewrite.candidates import PROBE_MARK
from ptrfix.scanning import contains
from ptrfix.workspace.disk.paths import joined, relative, shown
from ptrfix.workspace.disk.reading import read_bytes
from ptrfix.workspace.running.context import Workspace
from ptrfix.workspace.running.tasks import Task
from ptrfix.workspace.settings.catalog import BUILTIN


def planter_for(file: SourceFile, workspace: Workspace) -> Planter:
    key = _key(file.path, file.source, workspace)
    return Planter(_prober(file, workspace), key, workspace.options.probes_all)


def testimony_for(file: SourceFile, workspace: Workspace) -> Testimony:
    key = _key(file.path, file.source, workspace)
    versions = workspace.evidence.get(key.path)
    return Testimony(_prober(file, workspace), versions.get(key.digest) if versions else {})


def unused_evidence(tasks: Sequence[Task], workspace: Workspace) -> Iterator[str]:
    """A warning for each file whose evidence is for other content, or that is not there."""
    evidence = workspace.evidence
    if not evidence:
        yield f"{shown(workspace.options.evidence[0])}: holds no evidence, so no probe has run"
    paths: dict[str, list[str]] = {}
    for task in tasks:
        paths.setdefault(_name(task.path, workspace), []).append(task.path)
    folders = {os.path.dirname(each.path) for each in tasks} | {os.getcwd()}
    tops = set(map(workspace.folders.tree_around, folders))
    for name, versions in sorted(evidence.items()):
        if name not in paths:
            if not any(os.path.lexists(joined(top, name)) for top in tops):
                yield f"{name}: there is no such file in the project, so its evidence is not used"
            continue
        try:
            current = {digest_of(read_bytes(each)) for each in paths[name]}
        except PtrfixError:
            continue  # the run reports that
        if not current.issuperset(versions):
            which = "its" if current.isdisjoint(versions) else "the older"
            cause = "it has changed since it was probed"
            yield f"{shown(paths[name][0])}: {cause}, so {which} evidence is not used"


def probed_texts(planted: Mapping[str, Planted], workspace: Workspace) -> dict[str, bytes]:
    """A proof may need a new parameter, and so edits in files without a probe."""
    needs: dict[str, list[Need]] = {}
    every = (need for each in planted.values() for probe in each.probes for need in probe.needs)
    for need in merged(every) or ():
        needs.setdefault(need.path, []).append(need)
    runtime = Runtime(
        *(read_bytes(BUILTIN / "probe" / each) for each in ("runtime.h", "runtime.hpp"))
    )
    texts = {}
    for path in sorted({*needs, *(path for path, each in planted.items() if each.probes)}):
        own = needs.get(path, [])
        probes = fitting(planted.get(path, Planted()).probes, own)
        texts[path] = instrumented(workspace.overlay[path], probes, own, runtime)
    return texts


def probed_around(paths: Sequence[str], workspace: Workspace) -> set[str]:
    """The files with probes in the projects of these."""
    projects = {workspace.sources.neighbourhood(os.path.dirname(each)) for each in paths}
    files = filter(None, (workspace.headers.read(each) for one in projects for each in one.files))
    return {each.path for each in files if contains(each.source, PROBE_MARK)}


def _prober(file: SourceFile, workspace: Workspace) -> Prober:
    folder = os.path.dirname(file.path)
    return Prober(file, workspace.index_for(folder), workspace.project_for(folder).probing)


def _key(path: str, source: bytes, workspace: Workspace) -> FileKey:
    return FileKey(_name(path, workspace), digest_of(source))


def _name(path: str, workspace: Workspace) -> str:
    return relative(path, workspace.folders.tree_around(os.path.dirname(path)))
