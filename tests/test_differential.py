"""Generated IR builders do the same on LLVM 22, once migrated, as they did on LLVM 13."""

import sys

import pytest
from conftest import PTRFIX, require
from differential.generate import PROFILES, generate, numbered
from differential.judge import in_steps, judge, toolchains
from differential.toolchain import NEW_RELEASE, OLD_RELEASE

PROGRAMS = range(70)
NAIVE_MIGRATION = """
import pathlib, re, sys
for path in pathlib.Path().glob("*/*.[ch]") if sys.argv[1] == "apply" else ():
    text = re.sub(r"(LLVMBuildLoad)\\(([^,]*),", r"\\g<1>2(\\2, LLVMInt8Type(),", path.read_text())
    path.write_text(text)
print('{"findings": []}')
"""


@pytest.fixture(scope="module")
def releases(tmp_path_factory):
    for program in ("clang++-22", f"llvm-config-{OLD_RELEASE}", f"llvm-config-{NEW_RELEASE}"):
        require(program)
    return toolchains(tmp_path_factory.mktemp("toolchains"))


@pytest.mark.parametrize("target", [OLD_RELEASE, NEW_RELEASE])
def test_no_program_is_migrated_wrongly(releases, target, tmp_path):
    old, new = releases
    verdicts = list(judge(PTRFIX, PROGRAMS, (old, old if target == old.release else new), tmp_path))

    faults = {verdict.name: verdict.fault for verdict in verdicts if verdict.fault}
    assert faults == {}, f"both texts are in {tmp_path}"
    # Declining everything is no way to pass.
    for profile in PROFILES:
        assert sum(each.is_judged for each in verdicts if each.profile == profile) >= 15


def test_no_program_is_migrated_wrongly_in_steps(releases, tmp_path):
    verdicts = list(judge(PTRFIX, numbered(0, 20, "project"), releases, tmp_path, in_steps))

    assert [each.fault for each in verdicts if each.fault] == [], f"both texts are in {tmp_path}"
    assert sum(each.is_judged for each in verdicts) >= 10


def test_a_guessed_type_and_a_missed_site_are_both_caught(releases, tmp_path):
    command = [sys.executable, "-c", NAIVE_MIGRATION]
    verdicts = list(judge(command, range(40), releases, keep=tmp_path))

    faults = [verdict.fault for verdict in verdicts if verdict.fault]
    assert any("= load i8 from" in fault for fault in faults)
    assert any(fault.startswith("does not build") for fault in faults)
    assert len(list(tmp_path.glob("migrated/p*"))) == len(faults)


def test_a_number_always_gives_the_same_program():
    assert generate(7) == generate(7) != generate(9)
