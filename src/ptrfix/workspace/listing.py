"""The names in a folder, read once for the searches for sources, settings and headers."""

import os
from typing import NamedTuple


class Listing(NamedTuple):
    folders: list[str]
    files: list[str]  # all else, links to folders included
    links: set[str]


_LISTED: dict[str, Listing] = {}


def list_folder(folder: str) -> Listing:
    if folder not in _LISTED:
        _LISTED[folder] = _read_listing(folder)
    return _LISTED[folder]


def holds(folder: str, name: str) -> bool:
    """Asks the system only about a folder that has not been listed, or about a link."""
    listing = _LISTED.get(folder)
    if listing is None or name in listing.links:
        return os.path.exists(os.path.join(folder, name))
    return name in listing.files or name in listing.folders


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
