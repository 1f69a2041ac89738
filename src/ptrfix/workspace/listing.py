"""The names in a folder, read once for both the search for sources and that for headers."""

import os
from functools import cache
from typing import NamedTuple


class Listing(NamedTuple):
    folders: list[str]
    files: list[str]  # all else, links to folders included
    links: set[str]


@cache
def list_folder(folder: str) -> Listing:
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
