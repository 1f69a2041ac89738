"""The reasoning about paths, with Windows' rules as well as this system's."""

import ntpath

import pytest

from ptrfix.workspace.disk import paths
from ptrfix.workspace.finding.patterns import compile_patterns


@pytest.fixture
def windows(monkeypatch):
    monkeypatch.setattr(paths, "native", ntpath)


def test_patches_and_reports_get_slashes(windows):
    assert paths.relative(r"C:\src\lib\a.cpp", r"c:\src") == "lib/a.cpp"
    assert paths.relative(r"D:\a.cpp", r"C:\src") == "D:/a.cpp"


def test_names_from_git_and_includes_become_native(windows):
    assert paths.joined(r"C:\src", "lib/a.h") == r"C:\src\lib\a.h"
    assert paths.name_within(r"c:\SRC\lib\a.h", r"C:\src") == "lib/a.h"
    assert paths.ends_in(r"C:\src\Lib\a.h", "lib/a.h")
    assert not paths.ends_in(r"C:\src\mylib\a.h", "lib/a.h")


def test_folders_end_at_a_separator_and_at_the_drive(windows):
    assert paths.is_within(r"C:\src", "C:\\")
    assert not paths.is_within(r"C:\src2\a.h", r"C:\src")
    assert list(paths.folders_up_from(r"C:\a\b")) == [r"C:\a\b", r"C:\a", "C:\\"]
    assert paths.nearness(r"C:\a\b.h", r"D:\a") == 0 < paths.nearness(r"C:\a\b.h", r"C:\a")


def test_patterns_match_windows_paths(windows):
    patterns = compile_patterns(r"C:\src", ["/third/party/", "*.gen.cpp", "!keep.gen.cpp"])
    assert patterns.verdict(r"C:\src\third\party", True)
    assert patterns.verdict(r"C:\src\lib\a.gen.cpp", False)
    assert patterns.verdict(r"C:\src\lib\keep.gen.cpp", False) is False
    assert patterns.verdict(r"C:\other\a.gen.cpp", False) is None


def test_a_windows_command_keeps_its_backslashes(windows):
    command = r'C:\bin\cc.exe -I"C:\My Code\inc" -DNAME=\"x\" ..\a.cpp'
    expected = [r"C:\bin\cc.exe", r"-IC:\My Code\inc", '-DNAME="x"', r"..\a.cpp"]
    assert paths.split_command(command) == expected


def test_a_drive_has_a_place_in_the_mirror(windows):
    assert paths.in_mirror(r"C:\tmp", r"D:\src\a.h") == r"C:\tmp\D\src\a.h"
    assert paths.out_of_mirror(r"C:\tmp", "C:/tmp/D/src/a.h") == r"D:\src\a.h"
    assert paths.out_of_mirror(r"C:\tmp", r"D:\b.h") == r"D:\b.h"
