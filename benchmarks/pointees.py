"""Take the pointee types out of clang 14's CodeGen, and judge those that ptrfix puts back.

Usage: pointees.py LLVM_14_SOURCE_TREE WORK_DIR [--count-only] [--wrong-type] [--tests GLOB]

WORK_DIR/stripped keeps ptrfix's input and WORK_DIR/migrated its output. Unless it only counts,
it needs lld, llvm-14-dev and libclang-14-dev, and exits with 1 if a test's IR differs.
"""

import argparse
import json
import re
import shutil
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from common import CODEGEN, copy_codegen, run_ptrfix
from rebuild import build_compilers, emit_the_same, runnable_tests
from typed_calls import Call, calls, counterparts, without_types

RELEASE = "14"
TARGET = ["--llvm", "14-15", "--typed-pointers"]
TYPED, ASKS, LEFT = "got a type", "ask the pointer's type", "left"
ASKING = r"(?:get\w*PointerElementType|getType\(\)\)?\s*->\s*getElementType)\(\)"
ADDRESS_CHECK = re.compile(r"assert\((llvm::cast<llvm::PointerType>\(Pointer[^;]*?) &&[^;]*;")
# The pointer may have effects, so it is evaluated once. Clang takes arguments from left to right.
ASK_HELPER = """
inline llvm::Value *AskedPointer;
inline llvm::Type *askPointee(llvm::Value *Pointer) {
  return (AskedPointer = Pointer)->getType()->getScalarType()->getPointerElementType();
}
"""


@dataclass(frozen=True)
class Site:
    path: Path
    line: int
    original_type: str
    outcome: str
    message: str
    result: Call


def fresh_copy(tree, destination, contents=None):
    shutil.rmtree(destination, ignore_errors=True)
    folder = copy_codegen(tree, destination)
    if contents:
        shutil.copytree(contents, folder, dirs_exist_ok=True)
    return folder


def sources(folder):
    """Address.h defines the constructors, so it has no site."""
    paths = [*folder.glob("*.cpp"), *folder.glob("*.h")]
    return sorted(Path(path.name) for path in paths if path.name != "Address.h")


def strip(tree, destination):
    folder = fresh_copy(tree, destination)
    for path in sources(folder):
        (folder / path).write_text(without_types((folder / path).read_text()))
    return folder


def outcome(before, after, text):
    if len(after.arguments) == len(before.arguments):
        return LEFT
    spelling = after.arguments[after.type_index]
    # A local that was set by asking is no better than asking on the spot.
    function = text[text.rfind("\n}\n", 0, after.start) + 1 : after.start]
    answers = set(re.findall(rf"(\w+) =[^;]*{ASKING}", function))
    asks = re.search(ASKING, spelling) or answers & set(re.findall(r"\w+", spelling))
    return ASKS if asks else TYPED


def sites_of(path, folders, findings):
    original, stripped, migrated = ((folder / path).read_text() for folder in folders)
    before = calls(stripped)
    results = counterparts(before, calls(migrated))
    for typed, call in zip(calls(original), before, strict=True):
        if not (typed.is_typed or (call.name, len(call.arguments)) == ("Address", 2)):
            continue
        line = stripped.count("\n", 0, call.start) + 1
        if call not in results:
            sys.exit(f"{path}:{line}: cannot tell what this call became")
        margin = stripped.rfind("\n", 0, call.start)
        messages = [
            f"{finding['status']}: {finding['message']}"
            for finding in findings
            if (finding["path"], finding["line"]) == (str(path), line)
            and call.start <= margin + finding["column"] < call.head_end
        ]
        verdict = outcome(call, results[call], migrated)
        message = " ".join(messages) or "NOT REPORTED"
        original_type = typed.arguments[typed.type_index] if typed.is_typed else ""
        yield Site(path, line, original_type, verdict, message, results[call])


def findings_in(folder, *flags):
    shown = ["--show-kept", "--output-format", "json"]
    return json.loads(run_ptrfix("check", *TARGET, *flags, *shown, cwd=folder))["findings"]


def migrate(tree, stripped, destination, findings, *flags):
    """The migrated copy, and what became of each site."""
    folder = fresh_copy(tree, destination, stripped)
    run_ptrfix("apply", *TARGET, *flags, cwd=folder)
    folders = (tree / CODEGEN, stripped, folder)
    return folder, [site for path in sources(folder) for site in sites_of(path, folders, findings)]


def print_counts(sites, list_sites):
    for site in sites if list_sites else ():
        if site.outcome != TYPED:
            where = f"{site.path}:{site.line}: {site.result.name}"
            print(f"{where} [{site.outcome}; was {site.original_type or 'untyped'}] {site.message}")
    groups = {
        "type taken out": [site for site in sites if site.original_type],
        "untyped in clang 14": [site for site in sites if not site.original_type],
        "all": sites,
    }
    print(f"{'':20}{'sites':>6}" + "".join(f"{name:>24}" for name in (TYPED, ASKS, LEFT)))
    for title, group in groups.items():
        counts = Counter(site.outcome for site in group)
        cells = (
            f"{counts[name]} ({counts[name] / len(group):.0%})" for name in (TYPED, ASKS, LEFT)
        )
        print(f"{title:20}{len(group):6}" + "".join(f"{cell:>24}" for cell in cells), flush=True)


def make_buildable(folder, sites):
    """Lets each GEP that is left ask its pointer, as Address(Pointer, Alignment) does itself."""
    left = [site for site in sites if site.outcome == LEFT and site.result.name != "Address"]
    for path in {site.path for site in left}:
        spans = [site.result.spans[0] for site in left if site.path == path]
        insertions = [(start, "askPointee(") for start, _ in spans]
        insertions += [(end, "), AskedPointer") for _, end in spans]
        text = (folder / path).read_text()
        for offset, insertion in sorted(insertions, reverse=True):
            text = text[:offset] + insertion + text[offset:]
        (folder / path).write_text(text)
    # The build has no assertions. With this one, even a wrong type that is never used shows.
    header = folder / "Address.h"
    text, count = ADDRESS_CHECK.subn(r"if (!\1) abort();", header.read_text())
    if count != 1:
        sys.exit(f"{header} is not that of clang {RELEASE}")
    header.write_text(text.replace("namespace clang {", ASK_HELPER + "namespace clang {", 1))


def plant_wrong_type(folder):
    """Makes subscripts step over bytes."""
    victim = folder / "CGExprScalar.cpp"
    text = victim.read_text()
    start = text.index("CodeGenFunction::EmitCheckedInBoundsGEP(")
    call = next(call for call in calls(text) if call.start > start)
    (begin, _), (_, end) = call.spans[:2]
    victim.write_text(f"{text[:begin]}Int8Ty, Ptr{text[end:]}")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("tree", type=lambda text: Path(text).resolve())
    parser.add_argument("work", type=lambda text: Path(text).resolve())
    parser.add_argument("--count-only", action="store_true", help="list what is left; no build")
    parser.add_argument("--wrong-type", action="store_true", help="show that it can fail")
    parser.add_argument("--tests", default="*", help="a glob for the names of the tests to run")
    options = parser.parse_args()
    tree, work = options.tree, options.work

    stripped = strip(tree, work / "stripped")
    migrated, sites = migrate(tree, stripped, work / "migrated", findings_in(stripped))
    print_counts(sites, list_sites=options.count_only)
    if options.count_only:
        return
    folder = fresh_copy(tree, work / "built", migrated)
    make_buildable(folder, sites)
    if options.wrong_type:
        plant_wrong_type(folder)
    old, new = build_compilers(tree, RELEASE, folder, work)
    sys.exit(not emit_the_same(old, new, tree, runnable_tests(tree, options.tests)))


if __name__ == "__main__":
    main()
