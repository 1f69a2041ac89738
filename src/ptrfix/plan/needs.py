"""Edits away from a site that its fix depends on. They can be sent between processes."""

import re
import zlib
from collections.abc import Iterable
from itertools import zip_longest
from typing import NamedTuple

# A new name stands between these marks until the declaration that gets it chooses a free one.
PLACEHOLDER = re.compile("\x01(\\w+)\x02(\\w+)\x03")
OF_MACRO = "m"  # marks a macro's parameter, which is declared without a type
COMMA_IF_FOLLOWED = "\x04"  # ends an item for a list that was empty


class Insertion(NamedTuple):
    start: int  # in the file as it was read
    end: int
    text: str


class Need(NamedTuple):
    path: str
    anchor: int  # an offset in the declaration that is edited
    # Two needs with one slot are rivals. Slots also order the insertions at one offset: a `~` puts
    # an opening bracket after a new argument, and a closing one after a new statement.
    slot: str
    edits: tuple[Insertion, ...]
    is_default: bool = False  # gives way to a rival


def placeholder(stem: str, identity: str, kind: str = "") -> str:
    return f"\x01{stem}\x02{kind}{zlib.crc32(identity.encode(errors='replace'))}\x03"


def insertions_of(needs: Iterable[Need]) -> list[Insertion]:
    """In the order of the text. At one offset, what they put around nodes must nest."""

    def rank(pair: tuple[Need, Insertion]) -> tuple[int, bool, int, str]:
        need, edit = pair
        is_opening = edit.start <= need.anchor
        return edit.start, is_opening, need.anchor if is_opening else -need.anchor, need.slot

    pairs = ((need, edit) for need in needs for edit in need.edits)
    edits = [edit for _, edit in sorted(pairs, key=rank)]
    commas = (", " * bool(b and a.start == b.start) for a, b in zip_longest(edits, edits[1:]))
    return [
        edit._replace(text=edit.text.replace(COMMA_IF_FOLLOWED, comma))
        for edit, comma in zip(edits, commas, strict=True)
    ]


def merged(needs: Iterable[Need]) -> list[Need] | None:
    """One for each slot. None if two rivals differ."""
    chosen: dict[tuple[str, int, str], Need] = {}
    for need in sorted(set(needs), key=lambda each: (each.is_default, each)):
        first = chosen.setdefault(need[:3], need)
        if first.edits != need.edits and not need.is_default:
            return None
    return sorted(chosen.values())
