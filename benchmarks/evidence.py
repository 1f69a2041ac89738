"""Type the sites of `pointees.py` with evidence from half of clang's tests, and judge on the rest.

Usage: evidence.py LLVM_14_SOURCE_TREE WORK_DIR [--seed N] [--reuse] [--count-only]

It builds clang with `probe --all`, and WORK_DIR/evidence keeps what each half of the tests saw.
It exits with 1 if a probe changes a test's IR, a run contradicts a proof, or more than two sites
got a type that the other half refutes.
"""

import argparse
import json
import os
import random
import shutil
import sys
from pathlib import Path
from unittest import mock

from common import run_ptrfix
from pointees import (
    RELEASE,
    TARGET,
    TYPED,
    findings_in,
    fresh_copy,
    make_buildable,
    migrate,
    print_counts,
    strip,
)
from rebuild import build_compilers, emit_the_same, runnable_tests

MOST_WRONG_SITES = 2
# Its unsafe fix takes an Address for an LValue in CGObjCGNU.cpp, and has no pointee in it.
UNRELATED_GUESS = "address/lvalue-pointer"
HALVES = ("given", "held-out")
# Release 14 has dropped the overloads that the stripped calls need.
UNTYPED_GEPS = "".join(
    f"""
  llvm::Value *{name}(llvm::Value *P, {index} I, const llvm::Twine &Name = "") {{
    return {name}(P->getType()->getScalarType()->getPointerElementType(), P, I, Name);
  }}"""
    for name in ("CreateGEP", "CreateInBoundsGEP")
    for index in ("llvm::Value *", "llvm::ArrayRef<llvm::Value *>")
)


def halves(tree, seed):
    tests = list(runnable_tests(tree).items())
    random.Random(seed).shuffle(tests)
    return {name: dict(sorted(tests[first::2])) for first, name in enumerate(HALVES)}


def allow_untyped_geps(folder):
    header = folder / "CGBuilder.h"
    using = "using CGBuilderBaseTy::CreateGEP;"
    added = f"{using} using CGBuilderBaseTy::CreateInBoundsGEP;{UNTYPED_GEPS}"
    header.write_text(header.read_text().replace(using, added))


def record(tree, stripped, work, tests):
    """Whether the probed compiler emits what the plain one does, while it records."""
    folder = fresh_copy(tree, work / "probed", stripped)
    run_ptrfix("probe", "--all", *TARGET, cwd=folder)
    allow_untyped_geps(folder)
    old, probed = build_compilers(tree, RELEASE, folder, work)
    shutil.rmtree(work / "evidence", ignore_errors=True)
    is_harmless = True
    for name, half in tests.items():
        print(f"With probes, on the {name} half:")
        with mock.patch.dict(os.environ, PTRFIX_EVIDENCE=str(work / "evidence" / name)):
            is_harmless &= emit_the_same(old, probed, tree, half)
    return is_harmless


def place(finding):
    return f"{finding['path']}:{finding['line']}:{finding['column']}"


def review(given, whole):
    """The proofs that any run contradicts, and the likely types that the other half refutes."""
    later = {place(each): each for each in whole}
    contradicted = [each for each in whole if "contradicts the proof" in each["message"]]
    refuted = [
        each
        for each in given
        if each["status"] == "unsafe" and each["replacement"] != later[place(each)]["replacement"]
    ]
    for title, findings in (("contradicted", contradicted), ("refuted", refuted)):
        for each in findings:
            print(f"{title}: {place(each)}: {each['message']}")
        print(f"{len(findings)} {title}.")
    return contradicted, refuted


def count_unrun(evidence, sites):
    records = (json.loads(path.read_text()) for path in evidence.iterdir())
    ran = {(each["path"], each["line"]) for each in records}
    unrun = [each for each in sites if (str(each.path), each.line) not in ran]
    untyped = sum(each.outcome != TYPED for each in unrun)
    print(f"{len(unrun)} sites never ran under a probe, and {untyped} of them have no proof.")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("tree", type=lambda text: Path(text).resolve())
    parser.add_argument("work", type=lambda text: Path(text).resolve())
    parser.add_argument("--seed", type=int, default=2, help="of the split into halves")
    parser.add_argument("--reuse", action="store_true", help="keep the evidence of the last run")
    parser.add_argument("--count-only", action="store_true", help="do not build the result")
    options = parser.parse_args()
    tree, work = options.tree, options.work
    stripped, tests = strip(tree, work / "stripped"), halves(tree, options.seed)
    given = work / "evidence" / HALVES[0]

    is_harmless = options.reuse or record(tree, stripped, work, tests)
    findings = findings_in(stripped, "--evidence", given)
    flags = ["--evidence", given, "--unsafe", "--ignore", UNRELATED_GUESS]
    migrated, sites = migrate(tree, stripped, work / "migrated", findings, *flags)
    print_counts(sites, list_sites=options.count_only)
    count_unrun(given, sites)
    contradicted, refuted = review(findings, findings_in(stripped, "--evidence", work / "evidence"))
    if not options.count_only:
        folder = fresh_copy(tree, work / "built", migrated)
        make_buildable(folder, sites)
        old, new = build_compilers(tree, RELEASE, folder, work)
        print("Migrated, on the held-out half:")
        emit_the_same(old, new, tree, tests[HALVES[1]])
    sys.exit(not is_harmless or bool(contradicted) or len(refuted) > MOST_WRONG_SITES)


if __name__ == "__main__":
    main()
