"""Changed lines, patch series, clang-format and the hooks."""

import os
import shutil
import sys

import pytest
from conftest import NEW, OLD, ROOT, require

OTHER = OLD.replace(b"refer", b"other")


def test_changed_since_covers_new_lines_and_new_files(tree):
    tree.write("café.cpp", OLD)
    tree.write("same.cpp", OLD)
    tree.commit()
    tree.write("café.cpp", OLD + OTHER)
    tree.write("new.cpp", OLD)
    found = tree.findings("--changed-since", "HEAD")
    assert [(each["path"], each["line"]) for each in found] == [("café.cpp", 2), ("new.cpp", 1)]
    assert b"no commit 'nope'" in tree.ptrfix("check", "--changed-since", "nope").stderr


def test_staged_lines_are_followed_through_unstaged_edits(tree):
    tree.write("a b.cpp", OLD + b"\n")
    tree.commit()
    tree.write("a b.cpp", OLD + b"\n" + OTHER)
    tree.git("add", ".")
    tree.write("a b.cpp", b"// one\n// two\n" + OLD + b"\n" + OTHER)
    tree.ptrfix("apply", "--staged")
    assert tree.read("a b.cpp").endswith(OLD + b"\n" + NEW.replace(b"refer", b"other"))


def test_the_checkout_cannot_make_ptrfix_run_a_program(tree):
    tree.write("a.cpp", b"\n")
    tree.commit()
    tree.write(".gitattributes", "*.cpp filter=mark diff=mark")
    for key in ("core.fsmonitor", "filter.mark.clean", "diff.mark.textconv", "diff.external"):
        tree.git("config", key, "touch ran; cat")
    tree.write("a.cpp", OLD)
    assert len(tree.findings("--changed-since", "HEAD")) == 1
    assert not (tree.path / "ran").exists()


def test_a_series_goes_through_git_am_and_equals_one_run(tree):
    for case in ("cast/bit-casts", "pointee/definitions"):
        tree.write(f"lib/{case}.cpp", (ROOT / "golden" / case / "input.cpp").read_bytes())
    tree.write("lib/dos.cpp", OLD.replace(b"\n", b"\r\n"))
    tree.commit()
    tree.ptrfix("apply", "--patch-dir", "../../series", cwd=tree.path / "lib")
    assert tree.git("status", "--porcelain") == b""
    patches = sorted((tree.path.parent / "series").iterdir())
    assert [each.stem for each in patches] == ["0001-pointee", "0002-cast", "0003-pointer-type"]
    assert tree.ptrfix("apply", "--patch-dir", "../series").returncode == 2

    tree.ptrfix("apply")
    at_once = tree.git("diff")
    tree.git("checkout", ".")
    tree.git("am", *patches)
    assert tree.git("diff", "HEAD~3") == at_once
    assert b"A bitcast between pointers does nothing." in tree.git("log", "-1", "HEAD~1")


def test_a_dry_run_may_write_the_series_too(tree):
    tree.write("a.cpp", OLD)
    patch = tree.ptrfix("apply", "--dry-run", "--patch-dir", "series").stdout
    assert patch == tree.ptrfix("apply", "--dry-run").stdout != b""
    assert patch.partition(b"@@")[2] in tree.read("series/0001-pointer-type.patch")


def test_clang_format_touches_only_changed_lines_in_a_dry_run_too(tree, monkeypatch):
    monkeypatch.setenv("CLANG_FORMAT", require("clang-format-22"))
    tree.write(".clang-format", "BasedOnStyle: LLVM\nIndentWidth: 3")
    tree.write("a.cpp", b"int   ugly ;\n\n" + OLD)
    patch = tree.ptrfix("apply", "--dry-run", "--clang-format").stdout
    assert b"\n+   return llvm::PointerType::get(" in patch
    assert b"\n int   ugly ;" in patch


def test_a_missing_clang_format_stops_the_run(tree, monkeypatch):
    monkeypatch.setenv("CLANG_FORMAT", "no-such-formatter")
    tree.write("a.cpp", OLD)
    assert b"no-such-formatter was not found" in tree.ptrfix("apply", "--clang-format").stderr
    assert tree.read("a.cpp") == OLD


@pytest.mark.parametrize(("hook", "result"), [("ptrfix", OLD), ("ptrfix-apply", NEW)])
def test_hook_installs_from_git_and_blocks_an_old_call(tree, tmp_path, hook, result):
    """pre-commit builds a wheel from the clone, so this covers packaging as well."""
    origin = type(tree)(tmp_path / "origin")
    for name in ("src", "rules"):
        shutil.copytree(
            ROOT / name, origin.path / name, ignore=shutil.ignore_patterns("__pycache__")
        )
    for name in ("pyproject.toml", "README.md", ".pre-commit-hooks.yaml"):
        shutil.copy(ROOT / name, origin.path)
    origin.commit()
    tree.write("a.cpp", OLD)
    tree.commit()
    finished = tree.run(
        *(sys.executable, "-m", "pre_commit", "try-repo", origin.path, hook, "--all-files"),
        env=os.environ | {"PRE_COMMIT_HOME": str(tmp_path / "cache")},
    )
    assert finished.returncode == 1
    assert (b"+" + NEW if hook == "ptrfix" else b"files were modified") in finished.stdout
    assert tree.read("a.cpp") == result
