"""`ptrfix apply`"""

import os
import shlex
from pathlib import Path
from typing import Any

import click

from ptrfix.cli import output
from ptrfix.cli.options import run_options
from ptrfix.cli.results import Results, collect_results
from ptrfix.errors import PtrfixError
from ptrfix.report import text
from ptrfix.workspace.disk.paths import shown
from ptrfix.workspace.running.tasks import Outcome
from ptrfix.workspace.signals import raise_if_stopped


@click.command()
@click.option("--dry-run", is_flag=True, help="Print the patch, and change nothing.")
@click.option(
    "--patch-dir",
    type=click.Path(file_okay=False, path_type=Path),
    help="Write a patch for each rule family here, and change nothing.",
)
@click.option("--clang-format", is_flag=True, help="Format the changed lines.")
@click.option(
    "--verify", is_flag=True, help="Withdraw the edits that the compiler rejects. Needs -p."
)
@run_options
def apply(**flags: Any) -> None:
    """Rewrite the files in place, or print the patch."""
    _check_prerequisites(flags)
    is_preview = flags["dry_run"] or flags["patch_dir"] is not None
    run = collect_results(flags | {"writes": not is_preview})
    changed = [each for each in run.outcomes if each.is_changed]
    if patch_dir := run.options.patch_dir:
        _write_series(run, patch_dir)
    if run.options.dry_run:
        for each in changed:
            output.report_patch(each.patch)
    if not is_preview:
        groups: dict[object, list[Outcome]] = {}
        for each in changed:
            groups.setdefault(each.group or each.path, []).append(each)
        changed = [each for group in groups.values() if _write(run, group) for each in group]

    left = [each for each in run.findings if each.is_left_to_a_person]
    if left:
        output.tell(text.describe_findings(left))
    for each in changed:
        if each.unverified:
            output.warn(f"{shown(each.path)}: not verified: {each.unverified}")
    if comments := text.describe_comments(f for each in changed for f in each.findings):
        output.tell(comments)
    fixed = sum(finding.applied for each in changed for finding in each.findings)
    done = f"{text.counted(fixed, 'site')} in {text.counted(len(changed), 'file')}"
    summary = f"{'would fix' if is_preview else 'fixed'} {done}" if changed else "no edits"
    summary += f"; left: {text.status_counts(left)}" if left else ""
    summary += f"; {text.counted(len(run.errors), 'error')}" if run.errors else ""
    output.tell(f"{run.target}: {summary}.")
    work_left = bool(left or (is_preview and changed))
    raise SystemExit(run.exit_code(work_left=work_left and not flags["exit_zero"]))


def _check_prerequisites(flags: dict[str, Any]) -> None:
    """Fail before any work is done. Each module is imported only if it is needed."""
    if flags["verify"] and flags["build_dir"] is None:
        raise click.UsageError("--verify needs -p BUILD_DIR, the folder with compile_commands.json")
    if flags["clang_format"]:
        from ptrfix.workspace.formatter import find_clang_format

        find_clang_format()
    if flags["patch_dir"]:
        from ptrfix.workspace.running.series import check_folder

        check_folder(flags["patch_dir"])


def _write(run: Results, group: list[Outcome]) -> bool:
    from ptrfix.workspace.disk.writing import Replacement, replace_files

    raise_if_stopped()
    try:
        replace_files([Replacement(each.path, each.before, each.after) for each in group])
    except PtrfixError as error:
        others = f"; all {len(group)} files of that change are as they were" * (len(group) > 1)
        output.complain(f"{error}{others}")
        run.errors.append(str(error))
        return False
    return True


def _write_series(run: Results, folder: Path) -> None:
    from ptrfix.workspace.running.series import plan_series, write_series

    for series in plan_series(folder, run.tasks, run.outcomes, run.workspace, output.warn):
        write_series(series, run.target, run.summaries)
        is_here = series.top == (run.workspace.folders.checkout_around(os.getcwd()) or os.getcwd())
        git = ["git", "am"] if is_here else ["git", "-C", shown(series.top), "am"]
        patches = shown(series.folder) if is_here else os.path.abspath(series.folder)
        command = text.printable(f"{shlex.join([*git, patches])}/*.patch")
        output.tell(f"Wrote a series of {len(series.steps)}. Apply it with: {command}")
