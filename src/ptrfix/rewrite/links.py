"""What sites ask of code away from them: edits that their fixes need, and clues that must stay."""

from collections.abc import Iterable, Mapping
from pathlib import PurePath
from typing import NamedTuple

from ptrfix.plan.needs import Need
from ptrfix.rewrite.edits import Edit


class Link(NamedTuple):
    """The demands of one site."""

    path: str
    offset: int
    line: int
    rule: str
    needs: tuple[Need, ...] = ()  # if its fix is made
    clues: frozenset[tuple[str, int]] = frozenset()  # if it is left to a person
    is_survey: bool = False  # the site is outside the run

    @property
    def paths(self) -> set[str]:
        return {each.path for each in self.needs} | {path for path, _ in self.clues}


def waiting_in(path: str, links: Iterable[Link]) -> dict[int, str]:
    """The offsets of the file's clues, each with the reason why it stays."""
    found: dict[int, str] = {}
    for link in sorted(links, key=lambda each: (each.path != path, each.path, each.offset)):
        where = (
            f"line {link.line}" if link.path == path else f"{PurePath(link.path).name}:{link.line}"
        )
        for offset in (offset for holder, offset in link.clues if holder == path):
            found.setdefault(
                offset, f"it is a clue to the pointee at {where}, and waits for that site"
            )
    return found


def clashing(links: Iterable[Link]) -> list[Link]:
    """The links whose needs do not go together with those of earlier ones."""
    slots: dict[tuple[str, int, str], Need] = {}
    replaced: dict[str, set[Edit]] = {}
    every: dict[str, set[Edit]] = {}
    losers = []
    for link in sorted(links, key=lambda each: (each.path, each.offset)):
        firm = [each for each in link.needs if not each.is_default]
        if any(slots.get(each[:3], each) != each for each in firm) or any(
            edit != other and edit.collides_with(other)
            for path, edit in _edits(link)
            for other in (every if edit.start < edit.end else replaced).get(path, ())
        ):
            losers.append(link)
            continue
        slots |= {each[:3]: each for each in firm}
        for path, edit in _edits(link):
            every.setdefault(path, set()).add(edit)
            replaced.setdefault(path, set()).update([edit] * (edit.start < edit.end))
    return losers


def _edits(link: Link) -> list[tuple[str, Edit]]:
    return [(need.path, Edit(each.start, each.end)) for need in link.needs for each in need.edits]


def groups_of(links: Iterable[Link]) -> Mapping[str, frozenset[str]]:
    """For each file that a fix ties to others, all the files that change together."""
    groups: dict[str, frozenset[str]] = {}
    for link in links:
        paths = {link.path, *(each.path for each in link.needs)}
        if len(paths) > 1:
            group = frozenset(paths).union(*(groups.get(each, ()) for each in paths))
            groups |= dict.fromkeys(group, group)
    return groups
