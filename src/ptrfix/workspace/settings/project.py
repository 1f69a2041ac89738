"""The rules and facts in force under one configuration."""

import os
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from ptrfix.errors import PtrfixError
from ptrfix.llvm.compat import is_compat_header
from ptrfix.llvm.releases import Target
from ptrfix.rewrite.candidates import Finder
from ptrfix.rules.house_style import in_house_style
from ptrfix.rules.schema import Facts, Rule
from ptrfix.workspace.disk.paths import shown
from ptrfix.workspace.disk.reading import read_bytes
from ptrfix.workspace.settings.catalog import Catalog
from ptrfix.workspace.settings.config import Config, Options

if TYPE_CHECKING:
    from ptrfix.probe.schema import Probing
    from ptrfix.rewrite.settings import Settings


@dataclass(frozen=True, eq=False)
class Project:
    config: Config
    options: Options
    catalog: Catalog
    target: Target
    selected_ids: frozenset[str]
    rules: list[Rule]
    finder: Finder
    compat_header: str | None

    @cached_property
    def settings(self) -> "Settings":
        # Imported here, so that a run without candidates never loads the parser.
        from ptrfix.rewrite.settings import Settings

        catalog = self.catalog
        api, derivations = catalog.api_for(self.target), catalog.derivations_for(self.target)
        return Settings(
            rules=self.rules,
            known_rule_ids=frozenset(rule.id for rule in catalog.rules),
            selected_rule_ids=self.selected_ids,
            api=api,
            facts=Facts(
                derivations, self.config.pointees, api.library.habits.carried, catalog.rules
            ),
            target=self.target,
            version_macros=self.config.version_macros,
            unsafe=self.options.unsafe,
            report_kept=self.options.report_kept,
            helpers=catalog.helpers,
            compat_header=self.compat_header,
        )

    @cached_property
    def probing(self) -> "Probing":
        from ptrfix.probe.schema import read_probing

        return read_probing(self.catalog.api_files)


def open_project(config: Config, options: Options, catalog: Catalog) -> Project:
    target = config.target_with(options)
    origin = shown(config.path) if config.path else ""
    selected = catalog.matching(config.select, f"{origin}: select")
    ignored = catalog.matching(config.ignore, f"{origin}: ignore")
    if options.select:
        selected = catalog.matching(options.select, "--select")
        # What the command line selects, it selects despite the file.
        ignored -= catalog.matching(set(options.select) & set(config.ignore), "--select")
        ignored -= set(options.select)
    ignored |= catalog.matching(options.ignore, "--ignore")
    rules = [
        in_house_style(rule, config.pointer_style) if config.pointer_style else rule
        for rule in catalog.rules
        if (rule.id in selected or not selected)
        and rule.id not in ignored
        and (options.families is None or rule.family in options.families)
    ]
    selected_ids = frozenset(rule.id for rule in rules)
    if any(each.opaque for rule in rules for each in rule.rewrites):
        # A site that is not selected still needs its clues, so it has to be found.
        others = (rule for rule in catalog.rules if rule.id not in selected_ids)
        rules += (rule for rule in others if any(each.arguments for each in rule.holes))
        rules.sort(key=lambda rule: rule.id)
    rules = [rule for rule in rules if options.report_kept or rule.matters_for(target)]
    named = options.compat_header or config.compat_header
    header = _checked_header(named) if named else None
    return Project(config, options, catalog, target, selected_ids, rules, Finder(rules), header)


def _checked_header(path: Path) -> str:
    if re.search(r'["\x00-\x1f]', str(path)):
        raise PtrfixError(f"compat-header: an #include cannot spell {str(path)!r}")
    real = os.path.realpath(path)
    if os.path.lexists(real) and not is_compat_header(read_bytes(real)):
        raise PtrfixError(f"{shown(real)}: ptrfix did not write this; name another compat header")
    return real
