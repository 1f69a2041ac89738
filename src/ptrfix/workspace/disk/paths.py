"""Reasoning about paths as text. Only this module knows how the system separates them."""

import re
import shlex
from collections.abc import Iterator
from os import path as native
from pathlib import PurePath


def relative(path: str | PurePath, base: str | PurePath) -> str:
    """With slashes, as patches and git write it. A path on another drive stays absolute."""
    try:
        return native.relpath(path, base).replace(native.sep, "/")
    except ValueError:
        return str(path).replace(native.sep, "/")


def shown(path: str | PurePath) -> str:
    """The path as messages and patches give it: relative to the working directory."""
    return relative(path, native.curdir)


def prefix_of(folder: str) -> str:
    """What the paths in `folder` start with."""
    return folder.rstrip(native.sep) + native.sep


def joined(folder: str, name: str) -> str:
    """`name` has slashes, as in git or in an `#include`."""
    return native.join(folder, name.replace("/", native.sep))


def name_within(path: str, folder: str) -> str | None:
    """What `joined` would need to give `path`. None if that is not below `folder`."""
    prefix = prefix_of(folder)
    if native.normcase(path[: len(prefix)]) != native.normcase(prefix):
        return None
    return path[len(prefix) :].replace(native.sep, "/")


def is_within(path: str, folder: str) -> bool:
    return name_within(prefix_of(path), folder) is not None


def ends_in(path: str, name: str) -> bool:
    return native.normcase(path).endswith(native.normcase(f"/{name}"))


def folders_up_from(folder: str) -> Iterator[str]:
    yield folder
    while (parent := native.dirname(folder)) != folder:
        yield (folder := parent)


def nearness(one: str, other: str) -> int:
    """Grows with the folders that two paths share."""
    try:
        return len(native.commonpath([one, other]))
    except ValueError:  # two drives
        return 0


def in_mirror(mirror: str, path: str) -> str:
    """The place of an absolute path in a copy of the file system that starts at `mirror`."""
    drive, rest = native.splitdrive(path)
    return native.join(mirror, drive.replace(":", "").lstrip(native.sep), rest.lstrip(native.sep))


def out_of_mirror(mirror: str, path: str) -> str:
    """Undoes `in_mirror`. Any other path stays as it is."""
    name = name_within(native.normpath(path), mirror)
    if name is None:
        return path
    return joined("/", name) if native.sep == "/" else joined("", name.replace("/", ":/", 1))


def split_command(command: str) -> list[str]:
    """Where a backslash separates folders, it escapes nothing but a quote."""
    if native.sep == "/":
        return shlex.split(command)
    return shlex.split(re.sub(r'\\(?!")', r"\\\\", command))
