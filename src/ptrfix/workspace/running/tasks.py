"""What goes into the processing of one file, and what comes out."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ptrfix.rewrite.findings import Exit, Finding

if TYPE_CHECKING:
    from ptrfix.probe.planting import Planted
    from ptrfix.rewrite.links import Link
    from ptrfix.rewrite.settled import Settled


class Task(NamedTuple):
    path: str
    lines: Sequence[range] | None = None  # leave out the sites on other lines
    links: Sequence["Link"] = ()  # what the sites of other files demand of this one
    withdrawn: Mapping[int, str] = {}  # its sites whose needs other files cannot meet, and why
    holding_back: frozenset[int] = frozenset()  # its comments that have refused such a need
    survey: frozenset[Exit] | None = None  # only clues are wanted: of the sites behind these
    earlier: Sequence["Settled"] = ()  # what its runs so far have worked out


class CompatUse(NamedTuple):
    """What a file needs of a compat header once it is rewritten."""

    header: str
    called: frozenset[str] = frozenset()
    is_changed: bool = True  # by this run


class Outcome(NamedTuple):
    path: str
    # One is empty for a file that is made or removed.
    before: bytes = b""  # both are empty if nothing changes, or if only the patch is wanted
    after: bytes = b""
    findings: Sequence[Finding] = ()
    error: str | None = None
    unverified: str | None = None  # why `--verify` could not check the edits
    patch: bytes = b""  # for `--dry-run`, made here so that the workers share that work too
    links: Sequence["Link"] = ()  # what its sites demand of other files
    declined: Mapping[tuple[str, int], str] = {}  # the sites whose demands it cannot meet
    holding_back: frozenset[int] = frozenset()  # the comments that refuse some of those
    earlier: Sequence["Settled"] = ()  # for its next run
    group: frozenset[str] = frozenset()  # the files that change together with it, or not at all
    compat: CompatUse | None = None
    planted: "Planted | None" = None  # for `ptrfix probe`

    @property
    def is_changed(self) -> bool:
        return self.before != self.after or bool(self.patch)

    @property
    def is_empty(self) -> bool:
        told = (self.findings, self.error, self.links, self.declined, self.compat)
        return not (self.is_changed or any(told))
