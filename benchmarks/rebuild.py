"""Build clang with a changed CodeGen, and compare the IR that it emits for clang's own tests.

The work folder keeps each object file, and a digest of each output of the old compiler.
"""

import hashlib
import os
import re
import shlex
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from common import CODEGEN, llvm_config

COMPILER = os.environ.get("CXX", "clang++-22")
RUN_LINE = re.compile(r"RUN:\s*%clang_cc1 ((?:.*\\\n.*RUN:)*.*)")
SUBSTITUTIONS = {"%itanium_abi_triple": "x86_64-linux-gnu", "%ms_abi_triple": "x86_64-windows-msvc"}
STRUCT_SUFFIX = re.compile(
    rb'(%"?(?:struct|class|union)\.[^"\n]*?|%[A-Za-z_]\w*)((?:\.\d+)+)(?=\W)'
)
RETRIES = 30  # some tests give one of two outputs, the first more often
INCLUDE = re.compile(r'^#include "(.*)"', re.MULTILINE)
FLAGS = ["-std=c++17", "-O0", "-DNDEBUG", "-Wunused", "-Wno-deprecated"]
COMMON_HEADER = "CodeGenModule.h"


def in_parallel(function, items):
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(function, items))


def digest(*parts):
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:20]


def with_headers(source):
    """The file, and the headers beside or above it that it includes, however indirectly."""
    found = [source]
    for path in found:
        for name in INCLUDE.findall(path.read_text()):
            places = (path.parent / name, source.parent.parent / name)
            header = next((place.resolve() for place in places if place.is_file()), path)
            if header not in found:
                found.append(header)
    return found


def changed_files(tree, folder):
    return [
        path
        for path in sorted(folder.rglob("*.*"))
        if path.read_bytes() != (tree / CODEGEN / path.relative_to(folder)).read_bytes()
    ]


def compile_once(release, cache, source, flags, suffix=".o"):
    """The output and the compiler's warnings, or None and its errors."""
    texts = [path.read_bytes() for path in with_headers(source)]
    target = cache / f"{source.stem}-{digest(release, FLAGS, flags, texts)}{suffix}"
    log = target.with_suffix(".log")
    if not (target.exists() and log.exists()):
        includes = [f"-I{source.parent.parent}", "-isystem", *llvm_config(release, "--includedir")]
        command = [COMPILER, *FLAGS, *flags, *includes, "-c", source, "-o", target]
        log.write_bytes(subprocess.run(command, capture_output=True).stderr)
    return target if target.exists() else None, log.read_text()


def precompile(release, cache, folder):
    """The installed headers that most of CodeGen includes, which take half of a file's time."""
    texts = [path.read_text() for path in with_headers(folder / COMMON_HEADER)]
    names = {name for text in texts for name in INCLUDE.findall(text)}
    names = sorted(name for name in names if name.startswith(("llvm/", "clang/")))
    header = cache / f"installed-{digest(names)}.h"
    if not header.exists():
        header.write_text("".join(f"#include <{name}>\n" for name in names))
    flags = ["-xc++-header", "-fpch-instantiate-templates"]
    target, log = compile_once(release, cache, header, flags, ".pch")
    return target or sys.exit(log)


def build_compilers(tree, release, folder, work, show_warnings=False):
    """The installed clang, and the same with each source that a change in `folder` reaches."""
    cache = work / "objects"
    cache.mkdir(parents=True, exist_ok=True)
    changed = set(changed_files(tree, folder))
    sources = [path for path in sorted(folder.rglob("*.cpp")) if changed & {*with_headers(path)}]
    precompiled = ["-include-pch", precompile(release, cache, folder)]

    def build(source):
        flags = precompiled if folder / COMMON_HEADER in with_headers(source) else []
        return compile_once(release, cache, source, flags)

    built = in_parallel(build, [Path(__file__).resolve().with_name("emit_ir.cpp"), *sources])
    for target, log in built:
        print(log if target is None or show_warnings else "", end="")
    objects = [target for target, _ in built]
    if None in objects:
        sys.exit("A changed file does not build.")
    print(f"{len(changed)} changed files build.", flush=True)
    old = work / f"old-{objects[0].stem}"
    if not old.exists():
        link(release, objects[:1], old)
    return old, link(release, objects, work / "new")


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


def runnable_tests(tree, pattern="*"):
    """The compiler's arguments for each test, in the order of the paths."""
    folders = [*(tree / "clang/test").glob("CodeGen*"), tree / "clang/test/OpenMP"]
    tests = sorted(path for each in folders for path in each.rglob(pattern) if path.is_file())
    return {test: words for test in tests if (words := test_arguments(test))}


def emitted(compiler, tree, arguments):
    """A digest of the IR, or nothing if the compiler fails."""
    command = [compiler, *arguments, "-isystem", tree / "clang/lib/Headers", "-o", "-"]
    try:
        finished = subprocess.run(
            command, capture_output=True, stdin=subprocess.DEVNULL, timeout=120, cwd=compiler.parent
        )
    except subprocess.TimeoutExpired:
        return ""
    return digest(STRUCT_SUFFIX.sub(rb"\1", finished.stdout)) if finished.returncode == 0 else ""


def compare(old, new, tree, test, arguments):
    record = old.parent / "outputs" / digest(old.name, test.read_bytes(), arguments)
    if not record.exists():
        record.parent.mkdir(exist_ok=True)
        record.write_text(emitted(old, tree, arguments))
    expected = record.read_text()
    if not expected:
        return "fails on the old compiler"
    if emitted(new, tree, arguments) == expected:
        return "same"
    is_stable = all(emitted(old, tree, arguments) == expected for _ in range(RETRIES))
    return "DIFFERENT" if is_stable else "unstable on the old compiler"


def emit_the_same(old, new, tree, tests):
    """Prints the tests that differ, and a count of each outcome."""
    verdict = partial(compare, old, new, tree)
    results = in_parallel(lambda test: verdict(test, tests[test]), tests)
    for test, result in zip(tests, results, strict=True):
        if result == "DIFFERENT":
            print(f"different: {test.relative_to(tree)}")
    for result, count in sorted(Counter(results).items()):
        print(f"{count:6} {result}")
    return "same" in results and "DIFFERENT" not in results
