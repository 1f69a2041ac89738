import re
import shutil
import subprocess
from functools import cache

import pytest
from conftest import OLD, ROOT, llvm_config, require

from ptrfix.cli.test import case_options
from ptrfix.workspace.running import golden

CASES = golden.find_cases(ROOT / "golden")
every_case = pytest.mark.parametrize("case", CASES, ids=lambda c: f"{c.parent.name}/{c.name}")
MESSAGE = re.compile(r"(input\.\w+):(\d+):\d+: (?:error|warning): (.*)")
BUILDER = '#include "llvm/IR/IRBuilder.h"'
STARTS_WITH_BUILDER = re.compile(rf"(?:\s|//.*\n)*{BUILDER}")


def compiler_for(release):
    warnings = ["-Wall", "-Wextra", "-ferror-limit=0"]
    return [require("clang-22"), *warnings, "-isystem", *llvm_config(release, "--includedir")]


@pytest.fixture(scope="module")
def precompiled_builder(tmp_path_factory):
    """Reading this header is most of the time that a case takes to compile."""

    @cache
    def build(release):
        header = tmp_path_factory.mktemp("precompiled") / "builder.hpp"
        header.write_text(BUILDER)
        options = ["-std=c++17", "-fpch-instantiate-templates", "-o", f"{header}.pch"]
        subprocess.run([*compiler_for(release), *options, header], check=True)
        return f"{header}.pch"

    return build


@every_case
def test_case_gives_its_patch_and_findings(case):
    assert golden.run_case(case, case_options(case / "options")) == []


@every_case
def test_result_compiles_cleanly_apart_from_reported_sites(case, tree, precompiled_builder):
    shutil.copytree(case, tree.path / "case")
    shutil.copytree(ROOT / "golden/address/include", tree.path / "include")
    flags, folder = (case / "options").read_text().split(), tree.path / "case"
    tree.ptrfix("apply", *flags, cwd=folder)
    reported = {each["line"] for each in tree.findings(*flags, cwd=folder)}
    releases = case_options(case / "options").llvm
    (source,) = folder.glob("input.*")
    for release in {min(releases), max(releases)}:
        compiler = [*compiler_for(release), "-fsyntax-only", "-I../include"]
        compiler += ["-std=c++17"] if source.suffix == ".cpp" else []
        if STARTS_WITH_BUILDER.match(source.read_text()):
            compiler += ["-include-pch", precompiled_builder(release)]
        output = tree.run(*compiler, source.name, cwd=folder).stderr.decode()
        assert "fatal error" not in output
        assert [each for each in MESSAGE.findall(output) if int(each[1]) not in reported] == []


def test_update_records_a_case_and_a_wrong_expectation_fails(tree):
    tree.write("golden/mine/input.cpp", OLD)
    assert b"--update" in tree.ptrfix("test").stdout
    assert tree.ptrfix("test", "--update").returncode == 0
    assert tree.ptrfix("test").returncode == 0

    tree.write("golden/mine/options", "--llvm 14")
    failed = tree.ptrfix("test")
    assert failed.returncode == 1
    assert b"expected.diff differs" in failed.stdout


def test_messages_are_pinned_unless_the_findings_are_in_format_1(tree):
    tree.write("golden/mine/input.cpp", OLD)
    tree.ptrfix("test", "--update")
    site = b"input.cpp:1:46 fixable pointer-type/get-pointer-to"
    assert tree.read("golden/mine/expected.findings").startswith(site + b": Type::getPointerTo ")
    for listing, code in [
        (site + b": Other words.\n", 1),
        (site + b"\n", 0),
        (site.replace(b"fixable", b"manual") + b"\n", 1),
    ]:
        tree.write("golden/mine/expected.findings", listing)
        assert tree.ptrfix("test").returncode == code


def test_a_folder_without_cases_is_an_error(tree):
    assert tree.ptrfix("test", ".").returncode == 2


def test_a_case_sees_no_caller_in_another_case(tree):
    head = '#include "llvm/IR/IRBuilder.h"\nvoid read(llvm::IRBuilder<> &B, llvm::Value *P)'
    call = "void use(llvm::IRBuilder<> &B) { read(B, B.CreateAlloca(B.getInt8Ty())); }\n"
    tree.write("golden/one/input.cpp", head + " { B.CreateLoad(P); }\n")
    tree.write("golden/other/input.cpp", head + ";\n" + call)
    tree.ptrfix("test", "--update")
    assert b"has no callers" in tree.read("golden/one/expected.findings")


def test_a_case_runs_though_the_project_excludes_it(tree):
    tree.write("ptrfix.toml", 'exclude = ["golden/"]')
    tree.write("golden/mine/input.cpp", OLD)
    assert tree.ptrfix("test", "--update").returncode == 0
    assert b"getUnqual" in tree.read("golden/mine/expected.diff")
