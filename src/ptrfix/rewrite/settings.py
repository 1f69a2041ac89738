"""Everything that decides how a file is rewritten, other than the file and its headers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ptrfix.cpp.text.lexing import Span
from ptrfix.llvm.api import Api
from ptrfix.llvm.compat import Helper
from ptrfix.llvm.releases import Target
from ptrfix.rewrite.links import Link
from ptrfix.rules.schema import Facts, Rule


@dataclass(frozen=True, eq=False)
class Settings:
    rules: Sequence[Rule]
    known_rule_ids: frozenset[str]
    selected_rule_ids: frozenset[str]  # also those that cannot apply to the target
    api: Api
    facts: Facts
    target: Target
    version_macros: Mapping[str, str] = field(default_factory=dict)
    unsafe: bool = False
    report_kept: bool = True
    helpers: Sequence[Helper] = ()
    compat_header: str | None = None  # its real path


class Overrides(NamedTuple):
    """Decisions about single sites of one file, by the offset of their name."""

    withdrawn: Mapping[int, str] = {}  # with the reason
    tried: frozenset[int] = frozenset()  # unsafe fixes to apply
    only: Sequence[Span] | None = None  # leave out every site that touches none of these
    links: Sequence[Link] = ()  # of the sites in other files
    stands_alone: bool = False  # make no fix that needs an edit in another file
    holding_back: frozenset[int] = frozenset()  # comments that have refused another file's need
