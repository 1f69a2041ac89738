"""`ptrfix check`"""

import os
from typing import Any

import click

from ptrfix.cli import output
from ptrfix.cli.options import run_options
from ptrfix.cli.results import Results, collect_results
from ptrfix.report import text
from ptrfix.rewrite.findings import Status


@click.command()
@click.option(
    "--output-format",
    type=click.Choice(["text", "json", "sarif", "github"]),
    default="text",
    show_default=True,
    help="How to write the report.",
)
@click.option(
    "--show-kept", "report_kept", is_flag=True, help="Also list the sites that stay as they are."
)
@click.option("--statistics", is_flag=True, help="Count the sites by rule, status and folder.")
@run_options
def check(output_format: str, statistics: bool, **flags: Any) -> None:
    """List the sites, and what would happen to each."""
    run = collect_results(flags | {"lays_out": False})
    findings = run.findings
    if output_format != "text":
        output.report(_for_programs(run, output_format))
        if statistics and findings:
            output.tell(text.statistics(findings))
    elif statistics:
        output.report(text.statistics(findings) if findings else "")
    else:
        output.report(text.describe_findings(findings))
    errors = text.counted(len(run.errors), "error") if run.errors else ""
    counts = ", ".join(filter(None, (text.status_counts(findings), errors))) or "nothing to do"
    output.tell(f"{run.target}, {text.counted(len(run.tasks), 'file')}: {counts}.")
    work_left = any(each.status is not Status.KEPT for each in findings)
    raise SystemExit(run.exit_code(work_left=work_left and not flags["exit_zero"]))


def _for_programs(run: Results, output_format: str) -> str:
    from ptrfix.report import machine

    if output_format == "json":
        return machine.as_json(run.findings)
    # The service that shows these does not know the folder that ptrfix ran in.
    name_of = run.workspace.folders.name_in_checkout
    findings = [
        each.with_paths(lambda path: name_of(os.path.abspath(path))) for each in run.findings
    ]
    if output_format == "sarif":
        return machine.as_sarif(findings, run.summaries)
    return machine.as_github(findings)
