"""Changed lines, patch series, clang-format and the hooks."""

import os
import re
import shlex
import shutil
import sys

import pytest
from conftest import NEW, OLD, PTRFIX, ROOT, Tree, require

from ptrfix.workspace.settings.config import EXTENSIONS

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
    touched = tree.write("b.cpp", b"\n")
    tree.commit()
    tree.write("a.cpp", OLD)
    tree.git("add", ".")
    tree.write("a.cpp", OLD + b"\n")
    os.utime(touched, (1, 1))  # git would like to refresh its index
    tree.write(".gitattributes", "a.cpp filter=x=y.z diff=mark\nb.cpp filter=long")
    programs = ("core.fsmonitor", "diff.mark.textconv", "diff.external", "filter.long.process")
    for key in (*programs, "filter.x=y.z.clean"):
        tree.git("config", key, "touch ran; cat")
    tree.git("config", "filter.long.required", "true")
    tree.write(".git/hooks/post-index-change", "#!/bin/sh\ntouch ran").chmod(0o755)
    index = tree.read(".git/index")
    for scope in ([], ["--staged"], ["--changed-since", "HEAD"]):
        assert len(tree.findings(*scope)) == 1
    assert b"a.cpp: its git filter is not run" in tree.ptrfix("check", "--staged").stderr
    assert not (tree.path / "ran").exists()
    assert tree.read(".git/index") == index


def places(tree, *arguments, **options):
    return [(each["path"], each["line"]) for each in tree.findings(*arguments, **options)]


def sites(*names):
    return b"".join(OLD.replace(b"refer", each.encode()) for each in names)


@pytest.mark.parametrize(
    ("work_tree", "lines"),
    [
        ("old a new b c", [2, 4, 5]),
        ("old a b c new", [2, 3, 4]),
        ("new old a c", [3, 4]),
        ("old a changed c", [2, 4]),
        ("old", []),
    ],
)
def test_only_lines_that_are_staged_as_they_stand_count(tree, work_tree, lines):
    tree.write("a.cpp", sites("old"))
    tree.commit()
    tree.write("a.cpp", sites("old", "a", "b", "c"))
    tree.git("add", ".")
    tree.write("a.cpp", sites(*work_tree.split()))
    assert places(tree, "--staged") == [("a.cpp", line) for line in lines]
    assert (b"unstaged changes" in tree.ptrfix("check", "--staged").stderr) == (len(lines) < 3)


@pytest.mark.parametrize("scope", [["--staged"], ["--changed-since", "HEAD"]])
def test_no_name_content_or_setting_hides_a_change(tree, scope):
    names = ["a b/c.cpp", 'quote".cpp', "star*.cpp", "tab\t.cpp"]
    for name in names:
        tree.write(name, b"\n")
    tree.write(".gitattributes", "*.cpp binary")
    tree.commit()
    for name in names:
        tree.write(name, b"/*\n++ b/other.cpp\n*/\n\n" + OLD)
    tree.git("add", ".")
    for key in ("diff.noprefix", "diff.mnemonicPrefix", "diff.relative"):
        tree.git("config", key, "true")
    assert places(tree, *scope) == [(name, 5) for name in names]


@pytest.mark.parametrize("mark", ["--assume-unchanged", "--skip-worktree"])
@pytest.mark.parametrize("scope", [["--staged"], ["--changed-since", "HEAD"]])
def test_a_file_that_git_does_not_watch_is_skipped_aloud(tree, mark, scope):
    tree.commit()
    tree.write("a.cpp", OLD)
    tree.git("add", ".")
    tree.git("update-index", mark, "a.cpp")
    tree.write("a.cpp", OTHER + OLD)
    assert b"a.cpp: skipped" in tree.ptrfix("apply", *scope).stderr
    assert tree.read("a.cpp") == OTHER + OLD


def test_changes_keep_to_the_paths_extensions_and_exclusions(tree):
    tree.write("ptrfix.toml", 'exclude = ["vendor/"]')
    tree.commit()
    for name in ("a.cpp", "lib/b.cpp", "lib/c.txt", "lib/vendor/d.cpp"):
        tree.write(name, OLD)
    tree.git("add", ".")
    assert places(tree, "--staged") == [("a.cpp", 1), ("lib/b.cpp", 1)]
    assert places(tree, "--staged", cwd=tree.path / "lib") == [("b.cpp", 1)]
    assert places(tree, "--staged", "lib/c.txt", "lib/vendor/d.cpp") == [("lib/c.txt", 1)]


def test_a_hook_reads_the_index_of_its_commit(tree):
    tree.write("a.cpp", b"\n")
    tree.commit()
    hook = f"#!/bin/sh\nexec {shlex.join(PTRFIX)} check --staged"
    tree.write(".git/hooks/pre-commit", hook).chmod(0o755)
    tree.write("a.cpp", OLD)
    assert b"a.cpp:1:" in tree.run("git", "commit", "--all", "--message", "Add").stderr


def test_a_shallow_clone_needs_the_merge_base(tree):
    tree.write("old.cpp", OLD)
    tree.commit()
    tree.git("branch", "topic")
    tree.git("checkout", "-b", "trunk")
    tree.write("old.cpp", NEW)
    tree.commit()
    tree.git("checkout", "topic")
    tree.write("new.cpp", OLD)
    tree.commit()
    tree.git("clone", "--depth=1", "--no-single-branch", tree.path.as_uri(), "../clone")
    clone = Tree(tree.path.parent / "clone")
    finished = clone.ptrfix("apply", "--changed-since", "origin/trunk")
    assert (finished.returncode, clone.git("diff")) == (2, b"")
    assert b"the clone is shallow" in finished.stderr
    clone.git("fetch", "--deepen=1")
    assert places(clone, "--changed-since", "origin/trunk") == [("new.cpp", 1)]


@pytest.fixture
def submodule(tree):
    origin = Tree(tree.path.parent / "origin")
    origin.write("b.cpp", OLD)
    origin.commit()
    tree.write("a.cpp", OLD)
    tree.commit()
    tree.git("-c", "protocol.file.allow=always", "submodule", "add", origin.path, "third/dep")
    tree.commit()
    return Tree(tree.path / "third/dep")


def test_changes_in_a_submodule_count_from_its_recorded_commit(tree, submodule):
    submodule.write("b.cpp", sites("refer", "committed"))
    submodule.commit()
    submodule.write("b.cpp", sites("refer", "committed", "staged"))
    submodule.git("add", ".")
    for path in (".", "third/dep"):
        assert [line for _, line in places(tree, "--changed-since", "HEAD", path)] == [2, 3]
        assert places(tree, "--staged", path) == [("third/dep/b.cpp", 3)]
    before_it = tree.ptrfix("check", "--changed-since", "HEAD~")
    assert b"third/dep: skipped: the submodule is new" in before_it.stderr


def test_a_nested_checkout_is_skipped_aloud_unless_it_is_named(tree):
    tree.commit()
    inner = Tree(tree.path / "inner")
    inner.write("a.cpp", b"\n")
    inner.commit()
    inner.write("a.cpp", OLD)
    assert b"inner: skipped" in tree.ptrfix("check", "--changed-since", "HEAD").stderr
    assert places(tree, "--changed-since", "HEAD", "inner") == [("inner/a.cpp", 1)]


def test_a_submodule_gets_a_series_of_its_own(tree, submodule):
    said = tree.ptrfix("apply", "--patch-dir", "../the series").stderr.decode()
    commands = re.findall("Apply it with: (.*)", said)
    tree.run("sh", "-c", " && ".join(commands), check=True)
    assert (tree.git("show", "HEAD:a.cpp"), submodule.git("show", "HEAD:b.cpp")) == (NEW, NEW)


@pytest.mark.parametrize("attributes", ["", "*.cpp text eol=crlf"])
def test_a_series_has_the_line_ends_of_the_index(tree, attributes):
    tree.write(".gitattributes", attributes)
    path = tree.write("a.cpp", b"// top\n" + OLD)
    tree.commit()
    tree.git("config", "core.autocrlf", str(not attributes))
    path.unlink()
    tree.git("checkout", ".")
    tree.ptrfix("apply", "--patch-dir", "../series")
    tree.git("am", "../series/0001-pointer-type.patch")
    assert tree.git("show", "HEAD:a.cpp") == b"// top\n" + NEW
    assert path.read_bytes() == (b"// top\n" + NEW).replace(b"\n", b"\r\n")


def test_a_series_names_the_files_that_git_am_would_miss(tree):
    tree.commit()
    tree.write("new.cpp", OLD)
    assert b"new.cpp: not tracked" in tree.ptrfix("apply", "--patch-dir", "../series").stderr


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
    assert b"\n+   return llvm::PointerType::getUnqual(" in patch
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


def test_the_hooks_take_what_a_search_takes():
    manifest = (ROOT / ".pre-commit-hooks.yaml").read_text()
    listed = re.findall(r"files: '\(\?i\)\\\.\((.*)\)\$'", manifest)
    assert [each.replace("\\", "").split("|") for each in listed] == [
        [each[1:] for each in EXTENSIONS]
    ] * 2
