"""A migrated IR generator builds the same module on LLVM 22 as it did on its old release."""

import re
import shutil
from pathlib import Path

import pytest
from conftest import ROOT, llvm_config, require

NO_OP_CAST = re.compile(r"  (%\w+) = bitcast ptr (%\w+) to ptr\n")


def module_from(tree, name, release, *flags):
    is_cpp = name.endswith(".cpp")
    compiler = [require("clang++-22"), "-std=c++17"] if is_cpp else [require("clang-22")]
    libraries = llvm_config(release, "--link-shared", "--ldflags", "--libs")
    headers = ["-isystem", *llvm_config(release, "--includedir")]
    built = tree.run(*compiler, *flags, *headers, name, *libraries, "-o", "generator")
    assert built.returncode == 0, built.stderr.decode()
    return tree.run("./generator", check=True).stdout


def as_read_by_the_new_release(tree, module):
    tools = Path(*llvm_config(22, "--bindir"))

    def reprinted(text):
        bitcode = tree.run(tools / "llvm-as", input=text, check=True).stdout
        return tree.run(tools / "llvm-dis", input=bitcode, check=True).stdout

    text = reprinted(module).decode()
    while cast := NO_OP_CAST.search(text):
        text = re.sub(re.escape(cast[1]) + r"\b", cast[2], text.replace(cast[0], ""))
    # Newer builders mark a struct GEP as not wrapping.
    return reprinted(text.replace(" nuw ", " ").encode()).decode()


@pytest.mark.parametrize(("name", "release"), [("generator.cpp", 13), ("generator.c", 14)])
def test_the_module_is_the_same_after_migration(tree, name, release):
    shutil.copy(ROOT / "tests/programs" / name, tree.path)
    before = module_from(tree, name, release, "-w")
    assert tree.ptrfix("apply", "--llvm", "22").returncode == 0
    after = module_from(tree, name, 22, "-Wall", "-Wextra", "-Werror")

    assert b"i8*" in before
    assert as_read_by_the_new_release(tree, after) == as_read_by_the_new_release(tree, before)
