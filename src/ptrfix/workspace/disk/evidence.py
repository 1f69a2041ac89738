"""Read the folders that probed builds have written."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NoReturn

from ptrfix.probe.records import Evidence, by_site, parse_record
from ptrfix.workspace.disk.paths import shown
from ptrfix.workspace.disk.reading import failure, read_bytes

_DRAFT = ".tmp"  # of a process that was killed while it wrote


def read_evidence(folders: Sequence[Path]) -> Evidence:
    """One bad record spoils all, since it may be the one that rules a candidate out."""
    paths = (path for folder in folders for path in _records_in(folder))
    return by_site(parse_record(shown(path), read_bytes(path)) for path in paths)


def _records_in(top: Path) -> Iterator[str]:
    def fail(error: OSError) -> NoReturn:
        raise failure(error.filename, "read", error)

    for folder, inner, names in os.walk(top, onerror=fail):
        inner[:] = sorted(each for each in inner if not each.startswith("."))
        for name in sorted(names):
            if not name.startswith(".") and not name.endswith(_DRAFT):
                yield os.path.join(folder, name)
