"""Everything that decides how a file is rewritten, other than the file and its headers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ptrfix.cpp.lexing import Span
from ptrfix.llvm.api import Api
from ptrfix.llvm.releases import Target
from ptrfix.rules.schema import Derivation, Rule


@dataclass(frozen=True, eq=False)
class Settings:
    rules: Sequence[Rule]
    known_rule_ids: frozenset[str]
    selected_rule_ids: frozenset[str]  # also those that cannot apply to the target
    api: Api
    derivations: Mapping[str, Sequence[Derivation]]
    target: Target
    version_macros: Mapping[str, str] = field(default_factory=dict)
    unsafe: bool = False
    report_kept: bool = True


class Overrides(NamedTuple):
    """Decisions about single sites of one file, by the offset of their name."""

    withdrawn: Mapping[int, str] = {}  # with the reason
    tried: frozenset[int] = frozenset()  # unsafe fixes to apply
    only: Sequence[Span] | None = None  # leave out every site that touches none of these
