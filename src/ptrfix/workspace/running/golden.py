"""Golden cases: a folder of inputs, with the patch and the findings that they must give."""

import os
import re
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from unidiff.errors import UnidiffParseError
from unidiff.patch import PatchSet

from ptrfix.cpp.text.lexing import remarks
from ptrfix.llvm.compat import is_compat_header
from ptrfix.report.diff import split_lines, unified_diff
from ptrfix.report.text import printable
from ptrfix.workspace.disk.paths import relative
from ptrfix.workspace.disk.reading import failure, read_bytes
from ptrfix.workspace.programs import run_program
from ptrfix.workspace.running.all_files import process_files
from ptrfix.workspace.running.context import Workspace
from ptrfix.workspace.running.tasks import Outcome, Task
from ptrfix.workspace.settings.config import Options

OPTIONS_FILE = "options"
_EXPECTED_DIFF = "expected.diff"
_EXPECTED_FINDINGS = "expected.findings"
_MESSAGE_START = re.compile(rb":\d+:\d+ \w+ \S+: ")
_SOURCES = (".c", ".cc", ".cpp", ".cxx")
_MARKS = (OPTIONS_FILE, _EXPECTED_DIFF, _EXPECTED_FINDINGS)


def find_cases(top: Path) -> list[Path]:
    """The outermost folders with options, expectations or a source. Headers alone make no case."""
    if any(each.name in _MARKS or each.suffix.lower() in _SOURCES for each in top.iterdir()):
        return [top]
    folders = sorted(each for each in top.iterdir() if each.is_dir() and not each.is_symlink())
    return [case for folder in folders for case in find_cases(folder)]


def run_case(case: Path, options: Options, *, update: bool = False) -> list[str]:
    """What is wrong with the case. With `update`, its expectations are rewritten first."""
    case = case.resolve()
    workspace = Workspace(options._replace(report_kept=True, jobs=1, top=str(case)))
    found = workspace.sources.discover([case])
    outcomes = process_files([Task(path) for path in found.files], workspace)
    if errors := [*found.errors, *(each.error for each in outcomes if each.error)]:
        return errors
    if not outcomes:
        return ["the case has no source file"]
    patch = b"".join(unified_diff(_name(case, each), each.before, each.after) for each in outcomes)
    faults = _compare(case / _EXPECTED_DIFF, patch, update)
    pinned = case / _EXPECTED_FINDINGS
    listing = _listing(case, outcomes, with_messages=update or not _lacks_messages(pinned))
    faults += _compare(pinned, listing, update)
    changed = [each for each in outcomes if each.is_changed]
    return [
        *faults,
        *_patch_faults(case, patch, changed),
        *_result_faults(case, outcomes, workspace),
    ]


def _name(case: Path, outcome: Outcome) -> str:
    return relative(outcome.path, case)


def _listing(case: Path, outcomes: Sequence[Outcome], *, with_messages: bool) -> bytes:
    lines = (
        f"{_name(case, outcome)}:{each.line}:{each.column} {each.status} {each.rule}"
        + (f": {printable(each.message)}\n" if with_messages else "\n")
        for outcome in outcomes
        for each in outcome.findings
    )
    return os.fsencode("".join(lines))


def _lacks_messages(listing: Path) -> bool:
    """In format 1, each line ends with the rule."""
    lines = read_bytes(listing).splitlines() if listing.exists() else []
    return bool(lines) and not any(map(_MESSAGE_START.search, lines))


def _compare(path: Path, actual: bytes, update: bool) -> list[str]:
    if update:
        try:
            path.write_bytes(actual)
        except OSError as error:
            raise failure(path, "write", error) from None
    if not path.exists():
        # A case may pin the patch alone.
        is_optional = path.name == _EXPECTED_FINDINGS
        return [] if is_optional else [f"{path.name} is missing; create it with --update"]
    difference = unified_diff(path.name, read_bytes(path), actual).decode(errors="replace")
    return [f"{path.name} differs from the result:\n{difference}"] if difference else []


def _patch_faults(case: Path, patch: bytes, changed: Sequence[Outcome]) -> Iterator[str]:
    try:
        parsed = PatchSet([os.fsdecode(line) for line in split_lines(patch)])
    except UnidiffParseError as error:
        yield f"the patch is malformed: {error}"
        return
    if len(parsed) != len(changed):
        yield "the patch does not list each changed file once"
    if not changed or shutil.which("git") is None:
        return
    with tempfile.TemporaryDirectory(prefix="ptrfix-") as temporary:
        copies = {Path(temporary, _name(case, each)): each for each in changed}
        for copy, outcome in copies.items():
            copy.parent.mkdir(parents=True, exist_ok=True)
            if outcome.before:
                copy.write_bytes(outcome.before)
        command = ["git", "-c", "core.autocrlf=false", "apply", "--whitespace=nowarn"]
        run_program(command, Path(temporary), patch)
        patched = (each.read_bytes() if each.exists() else b"" for each in copies)
        if list(patched) != [each.after for each in changed]:
            yield "`git apply` does not give what `ptrfix apply` writes"


def _result_faults(case: Path, outcomes: Sequence[Outcome], workspace: Workspace) -> Iterator[str]:
    changed = [each for each in outcomes if each.is_changed]
    migrated = workspace.with_options(workspace.options, {o.path: o.after for o in changed})
    sources = [each for each in outcomes if not is_compat_header(each.before or each.after)]
    for again in process_files([Task(each.path) for each in sources], migrated):
        if again.error or again.is_changed:
            yield again.error or f"{_name(case, again)}: a second run changes it again"
    for each in sources:
        if sorted(remarks(each.before)) != sorted(remarks(each.after)):
            yield f"{_name(case, each)}: a comment was lost or repeated"
