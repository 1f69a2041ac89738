"""Load rule folders: the built-in one, then the project's."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from ptrfix.errors import PtrfixError, did_you_mean
from ptrfix.llvm.compat import Helper
from ptrfix.llvm.releases import Target
from ptrfix.memo import Memo, remembered
from ptrfix.rules.loader import Vocabulary, read_derivations, read_rule, read_vocabulary
from ptrfix.rules.schema import Derivation, Rule
from ptrfix.tables import Table
from ptrfix.workspace.disk.paths import shown
from ptrfix.workspace.disk.reading import read_bytes, read_table

if TYPE_CHECKING:
    from ptrfix.llvm.api import Api

_PACKAGE = Path(__file__).resolve().parents[2]
# A wheel carries the rules inside the package. A checkout has them at its top.
BUILTIN = (
    _PACKAGE / "builtin" if (_PACKAGE / "builtin").is_dir() else _PACKAGE.parent.parent / "rules"
)


@dataclass(frozen=True, eq=False)
class Catalog:
    rules: Sequence[Rule]
    api_files: Sequence[Table]
    vocabulary: Vocabulary
    memo: Memo = field(default_factory=dict)

    @remembered
    def api_for(self, target: Target) -> "Api":
        # Imported here, so that a run without candidates never loads the parser.
        from ptrfix.llvm.api import build_api

        return build_api(self.api_files, max(target.releases))

    @remembered
    def derivations_for(self, target: Target) -> dict[str, list[Derivation]]:
        return read_derivations(self.api_files, self.vocabulary, target)

    @property
    def helpers(self) -> list[Helper]:
        return [rule.helper for rule in self.rules if rule.helper]

    def matching(self, selectors: Iterable[str], origin: str) -> set[str]:
        """The ids of the rules that `selectors` name, by id or by family."""
        known = {name for rule in self.rules for name in (rule.id, rule.family)}
        wanted = set(selectors)
        for selector in sorted(wanted - known):
            raise PtrfixError(f"{origin}: unknown rule '{selector}'{did_you_mean(selector, known)}")
        return {rule.id for rule in self.rules if rule.id in wanted or rule.family in wanted}


def load_catalog(extra_folders: tuple[Path, ...] = ()) -> Catalog:
    if not BUILTIN.is_dir():
        raise PtrfixError(f"{shown(BUILTIN)}: the built-in rules are missing; install ptrfix again")
    folders = (BUILTIN, *extra_folders)
    queries = {
        path.stem: read_bytes(path).decode(errors="replace")
        for folder in folders
        for path in sorted(folder.glob("queries/*.scm"))
    }
    api_files = [read_table(path) for f in folders for path in sorted(f.glob("api/*.toml"))]
    vocabulary = read_vocabulary(queries, api_files)
    rules: dict[str, Rule] = {}
    for folder in folders:
        for path in sorted([*folder.glob("*/*.toml"), *folder.glob("*.toml")]):
            if path.parent.name == "api" or path.name == "ptrfix.toml":
                continue
            rule_id = f"{path.parent.name}/{path.stem}"
            if rule_id in rules:
                raise PtrfixError(f"{shown(path)}: there is already a rule '{rule_id}'")
            rules[rule_id] = read_rule(rule_id, read_table(path), vocabulary)
    return Catalog(sorted(rules.values(), key=lambda rule: rule.id), api_files, vocabulary)
