"""`ptrfix probe`"""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import click

from ptrfix.cli import output
from ptrfix.cli.options import probe_options, to_options
from ptrfix.cli.results import collect_results
from ptrfix.errors import PtrfixError
from ptrfix.report.text import counted
from ptrfix.workspace.disk.paths import shown
from ptrfix.workspace.disk.reading import read_bytes, read_source
from ptrfix.workspace.running.context import Workspace

_NEXT = "Now build on the old LLVM, and run the tests with PTRFIX_EVIDENCE=/path/to/a/folder."


class _Files(NamedTuple):
    on_disk: dict[str, bytes]
    unprobed: dict[str, bytes]
    errors: list[str]


@click.command()
@click.option("--dry-run", "prints", is_flag=True, help="Print the patch, and change nothing.")
@click.option(
    "--all", "probes_all", is_flag=True, help="Also check proofs, and comparisons of pointer types."
)
@click.option("--undo", is_flag=True, help="Take the probes out again.")
@probe_options
def probe(prints: bool, undo: bool, **flags: Any) -> None:
    """Make the old build record the pointees that have no proof.

    Run its tests with PTRFIX_EVIDENCE=DIR, undo the probes, and pass --evidence DIR to apply.
    """
    if undo and flags["probes_all"]:
        raise click.UsageError("--undo and --all exclude each other")
    files = _read(flags, read_bytes if undo else read_source)
    for error in files.errors:
        output.complain(error)
    is_whole = not files.errors
    if undo:
        changed = _change(files, files.unprobed, prints=prints)
        verb = "Would take" if prints else "Took"
        output.tell(
            f"{verb} the probes out of {counted(changed, 'file')}."
            if changed
            else "No probes found."
        )
    else:
        is_whole &= _plant(files, flags, prints=prints)
    if not prints:
        _warn_of_rest(files, flags)
    raise SystemExit(output.EXIT_CLEAN if is_whole else output.EXIT_ERROR)


def _read(flags: dict[str, Any], read: Callable[[str], bytes]) -> _Files:
    from ptrfix.probe.marks import unmarked

    found = Workspace(to_options(flags)).sources.discover(flags["paths"] or [Path()])
    files = _Files({}, {}, list(found.errors))
    for path in found.files:
        try:
            files.on_disk[path] = read(path)
            files.unprobed[path] = unmarked(files.on_disk[path], shown(path))
        except PtrfixError as error:
            files.errors.append(str(error))
    return files


def _warn_of_rest(files: _Files, flags: dict[str, Any]) -> None:
    """The old probes may have shared a new parameter with files that still have theirs."""
    from ptrfix.workspace.running.probing import probed_around

    undone = [path for path, text in files.unprobed.items() if text != files.on_disk[path]]
    rest = probed_around(undone, Workspace(to_options(flags))) - set(files.unprobed)
    for path in sorted(rest):
        output.warn(f"{shown(path)}: it keeps its probes, and may not build until they are undone")


def _plant(files: _Files, flags: dict[str, Any], *, prints: bool) -> bool:
    """Earlier probes give way to the new ones. False if a file had an error."""
    from ptrfix.workspace.running.probing import probed_texts

    run = collect_results(flags | {"plants_probes": True}, files.unprobed, told=files.errors)
    planted = {each.path: each.planted for each in run.outcomes if each.planted}
    texts = probed_texts(planted, run.workspace)
    _change(files, files.unprobed | texts, prints=prints)
    for path, each in planted.items():
        for line, reason in each.passed_over:
            output.warn(f"{shown(path)}:{line}: not probed: {reason}")
    count = sum(len(each.probes) for each in planted.values())
    done = f"{counted(count, 'site')} in {counted(len(texts), 'file')}"
    summary = f"would probe {done}." if prints else f"probed {done}. {_NEXT}"
    output.tell(f"{run.target}: {summary if count else 'nothing to probe.'}")
    return not run.errors


def _change(files: _Files, texts: Mapping[str, bytes], *, prints: bool) -> int:
    """All files or none, since a tree with half of a new parameter does not build."""
    from ptrfix.report.diff import unified_diff
    from ptrfix.workspace.disk.writing import Replacement, replace_files

    pairs = (Replacement(path, files.on_disk[path], text) for path, text in texts.items())
    changes = [each for each in pairs if each.before != each.after]
    if prints:
        for each in changes:
            output.report_patch(unified_diff(shown(each.path), each.before, each.after))
    else:
        replace_files(changes)
    return len(changes)
