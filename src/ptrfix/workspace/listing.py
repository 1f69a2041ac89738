"""The names in a folder, read once for the searches for sources, settings and headers."""

import os
from typing import NamedTuple


class Listing(NamedTuple):
    folders: list[str]
    files: list[str]  # all else, links to folders included
    links: set[str]


# Each listing, with all its names between slashes. In lower case, since a file system may fold it.
_REMEMBERED: dict[str, tuple[Listing, str]] = {}


def list_folder(folder: str) -> Listing:
    return _REMEMBERED[folder][0] if folder in _REMEMBERED else _read_listing(folder)


def remember_folder(folder: str) -> Listing:
    listing = _read_listing(folder)
    _REMEMBERED[folder] = listing, "/".join(["", *listing.folders, *listing.files, ""]).lower()
    return listing


def holds(folder: str, name: str) -> bool:
    """Spares the system call if a remembered listing lacks the name."""
    is_possible = folder not in _REMEMBERED or f"/{name.lower()}/" in _REMEMBERED[folder][1]
    return is_possible and os.path.exists(os.path.join(folder, name))


def _read_listing(folder: str) -> Listing:
    found = Listing([], [], set())
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.is_dir(follow_symlinks=False):
                found.folders.append(entry.name)
            else:
                found.files.append(entry.name)
                if entry.is_symlink():
                    found.links.add(entry.name)
    return found
