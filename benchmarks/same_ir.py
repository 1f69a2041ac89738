"""Migrate clang's CodeGen, rebuild it, and compare the IR that it emits for clang's own tests.

Usage: same_ir.py LLVM_SOURCE_TREE RELEASE WORK_DIR [--drop-address-spaces]

Needs llvm-RELEASE-dev and libclang-RELEASE-dev. WORK_DIR keeps the objects between runs.
Exits with 1 if a changed file does not build, or if the new compiler emits different IR.
"""

import argparse
import hashlib
import os
import re
import shlex
import shutil
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from common import CODEGEN, copy_codegen, llvm_config, run_ptrfix

COMPILER = os.environ.get("CXX", "clang++-22")
RUN_LINE = re.compile(r"RUN:\s*%clang_cc1 ((?:.*\\\n.*RUN:)*.*)")
SUBSTITUTIONS = {"%itanium_abi_triple": "x86_64-linux-gnu", "%ms_abi_triple": "x86_64-windows-msvc"}
STRUCT_SUFFIX = re.compile(
    rb'(%"?(?:struct|class|union)\.[^"\n]*?|%[A-Za-z_]\w*)((?:\.\d+)+)(?=\W)'
)
RETRIES = 6


def in_parallel(function, items):
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(function, items))


def build_object(release, cache, source, headers=b""):
    """The object file and the compiler's warnings, or no object and its errors."""
    digest = hashlib.sha256(source.read_bytes() + headers).hexdigest()[:16]
    target = cache / f"{source.stem}-{digest}.o"
    log = target.with_suffix(".log")
    if not target.exists():
        flags = [
            "-std=c++17",
            "-O0",
            "-DNDEBUG",
            "-Wunused",
            "-Wno-deprecated",
            "-c",
            f"-I{source.parent.parent}",
        ]
        flags += ["-isystem", *llvm_config(release, "--includedir")]
        built = subprocess.run([COMPILER, *flags, source, "-o", target], capture_output=True)
        log.write_bytes(built.stderr)
    return target if target.exists() else None, log.read_text()


def link(release, objects, target):
    """Objects that come first shadow their namesakes in the static libraries."""
    libraries = Path(*llvm_config(release, "--libdir"))
    inputs = [*objects, *sorted(libraries.glob("libclang[A-Z]*.a")), *libraries.glob("libPolly*.a")]
    shared = llvm_config(release, "--link-shared", "--ldflags", "--libs")
    flags = [
        "-fuse-ld=lld",
        "-Wl,--allow-multiple-definition",
        "-Wl,--unresolved-symbols=ignore-all",
    ]
    subprocess.run([COMPILER, *flags, *inputs, *shared, "-o", target], check=True)
    return target


def test_arguments(test):
    """The first self-contained `-emit-llvm` run line of a test."""
    for line in RUN_LINE.findall(test.read_text(errors="replace")):
        line = re.split(r"\||2?>|&&", re.sub(r"\\\n.*RUN:", " ", line))[0]
        for name, value in {**SUBSTITUTIONS, "%s": str(test), "%S": str(test.parent)}.items():
            line = line.replace(name, value)
        line = re.sub(r"(?<!\S)-o\s*\S+", "", line.replace("<", " "))
        if "%" not in line and "-no-opaque-pointers" not in line and "-emit-llvm" in line.split():
            return [word for word in shlex.split(line) if not word.startswith("-verify")]
    return None


def emitted(compiler, tree, arguments):
    command = [compiler, *arguments, "-isystem", tree / "clang/lib/Headers", "-o", "-"]
    try:
        finished = subprocess.run(
            command, capture_output=True, stdin=subprocess.DEVNULL, timeout=120, cwd=compiler.parent
        )
    except subprocess.TimeoutExpired:
        return None
    return STRUCT_SUFFIX.sub(rb"\1", finished.stdout) if finished.returncode == 0 else None


def compare(old, new, tree, arguments):
    expected = emitted(old, tree, arguments)
    if expected is None:
        return "fails on the old compiler"
    actual = emitted(new, tree, arguments)
    if actual == expected:
        return "same"
    is_stable = all(emitted(old, tree, arguments) == expected for _ in range(RETRIES))
    return "DIFFERENT" if is_stable else "unstable on the old compiler"


def migrate(tree, release, work, drop_address_spaces):
    shutil.rmtree(work / "migrated", ignore_errors=True)
    folder = copy_codegen(tree, work / "migrated")
    run_ptrfix("apply", "--llvm", release, cwd=folder)
    changed = [
        path
        for path in sorted(folder.rglob("*.*"))
        if path.read_bytes() != (tree / CODEGEN / path.relative_to(folder)).read_bytes()
    ]
    if drop_address_spaces:
        victim = next(path for path in changed if path.name == "CodeGenModule.cpp")
        victim.write_text(re.sub(r"DL\.getAllocaAddrSpace\(\)", "0", victim.read_text()))
    return changed


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("tree", type=lambda text: Path(text).resolve())
    parser.add_argument("release")
    parser.add_argument("work", type=lambda text: Path(text).resolve())
    parser.add_argument("--drop-address-spaces", action="store_true", help="show that it can fail")
    parser.add_argument("--tests", default="*", help="a glob for the names of the tests to run")
    options = parser.parse_args()
    tree, release, work = options.tree, options.release, options.work
    (work / "objects").mkdir(parents=True, exist_ok=True)

    changed = migrate(tree, release, work, options.drop_address_spaces)
    headers = b"".join(path.read_bytes() for path in changed if path.suffix == ".h")
    sources = [path for path in changed if path.suffix == ".cpp"]
    build = partial(build_object, release, work / "objects")
    built = in_parallel(partial(build, headers=headers), sources)
    for target, log in built:
        print(log if target is None or "warning:" in log else "", end="")
    if any(target is None for target, _ in built):
        sys.exit("A changed file does not build.")
    print(f"{len(changed)} changed files build.", flush=True)

    driver, _ = build(Path(__file__).with_name("emit_ir.cpp"))
    old = link(release, [driver], work / "old")
    new = link(release, [driver, *(target for target, _ in built)], work / "new")
    folders = [*(tree / "clang/test").glob("CodeGen*"), tree / "clang/test/OpenMP"]
    tests = sorted(path for each in folders for path in each.rglob(options.tests) if path.is_file())
    runnable = {test: words for test in tests if (words := test_arguments(test))}
    results = in_parallel(partial(compare, old, new, tree), runnable.values())
    for test, result in zip(runnable, results, strict=True):
        if result == "DIFFERENT":
            print(f"different: {test.relative_to(tree)}")
    for result, count in sorted(Counter(results).items()):
        print(f"{count:6} {result}")
    sys.exit("DIFFERENT" in results or "same" not in results)


if __name__ == "__main__":
    main()
