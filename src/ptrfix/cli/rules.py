"""`ptrfix rules`"""

from pathlib import Path

import click

from ptrfix.cli import output
from ptrfix.cli.options import complete_rule, config_option
from ptrfix.report.text import printable_lines
from ptrfix.workspace.disk.folders import Folders
from ptrfix.workspace.settings.catalog import load_catalog
from ptrfix.workspace.settings.config import Configs


@click.command()
@click.argument("selector", metavar="[ID]", required=False, shell_complete=complete_rule)
@click.option("--reference", is_flag=True, help="Explain every rule, as one Markdown page.")
@config_option
def rules(selector: str | None, reference: bool, config: Path | None) -> None:
    """List the rules, or explain one rule or family with examples."""
    from ptrfix.report import rule_pages

    catalog = load_catalog(Configs(Folders(), config).for_folder(str(Path.cwd())).rule_folders)
    if selector is not None:
        chosen = catalog.matching([selector], "rules")
        page = "\n".join(rule_pages.rule_page(r) for r in catalog.rules if r.id in chosen)
    elif reference:
        page = rule_pages.rule_reference(catalog.rules)
    else:
        page = rule_pages.rule_list(catalog.rules)
    output.report(printable_lines(page))  # a project's own rules may hold anything
