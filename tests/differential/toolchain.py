"""Builds many programs against one release of LLVM in a single compilation, and runs them."""

import re
import subprocess
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from .program import CPP_INCLUDES, TAG

OLD_RELEASE, NEW_RELEASE = 13, 22
HERE = Path(__file__).resolve().parent
CPP = ["clang++-22", "-std=c++17"]
C = ["clang-22", "-std=c11"]
DIAGNOSTICS = ["-Wall", "-Wextra", "-ferror-limit=0", "-fno-caret-diagnostics"]
# A message, with the notes that follow it.
MESSAGE = re.compile(r"^.*?\b(error|warning): (.*)(?:\n.*: note: .*|\nIn file included .*)*", re.M)


@dataclass(frozen=True)
class Outcome:
    """What a program did, or else why it does not build."""

    trace: str = ""
    error: str = ""
    warnings: tuple[str, ...] = ()


def run(*command):
    return subprocess.run(list(map(str, command)), capture_output=True, text=True, errors="replace")


class Toolchain:
    def __init__(self, release, folder):
        self.release = release
        self.folder = folder
        folder.mkdir()
        config = f"llvm-config-{release}"
        self.flags = [*DIAGNOSTICS, "-isystem", run(config, "--includedir").stdout.strip()]
        if release == OLD_RELEASE:
            self.flags.append("-Wno-deprecated-declarations")
        self.libraries = run(config, "--link-shared", "--ldflags", "--libs").stdout.split()
        header, precompiled = folder / "common.h", folder / "common.pch"
        header.write_text(f'{CPP_INCLUDES}#include "{HERE}/support.h"\n#include <llvm-c/Core.h>\n')
        self.cpp = [*CPP, *self.flags, "-include-pch", precompiled]
        precompile = ["-xc++-header", "-fpch-instantiate-templates", header, "-o", precompiled]
        for command in (
            [*CPP, *self.flags, *precompile],
            [*self.cpp, "-c", HERE / "driver.cpp", "-o", folder / "driver.o"],
        ):
            if (built := run(*command)).returncode:
                raise RuntimeError(built.stderr)

    def build(self, programs):
        """The errors and the warnings of each program that has any."""

        def includes(program, pattern):
            return "".join(f'#include "{path}"\n' for path in sorted(program.glob(pattern)))

        # The namespace keeps one program's `using namespace llvm` from the next.
        units = {
            "all.cpp": [f"namespace {p.name} {{\n{includes(p, '*.cpp')}}}\n" for p in programs],
            "all.c": [includes(program, "*.c") for program in programs],
        }
        log = ""
        for (name, parts), compiler in zip(units.items(), (self.cpp, C + self.flags), strict=True):
            (self.folder / name).write_text("".join(parts))
            (self.folder / f"{name}.o").unlink(missing_ok=True)
            log += run(*compiler, "-c", self.folder / name, "-o", self.folder / f"{name}.o").stderr
        found = {"error": defaultdict(list), "warning": defaultdict(list)}
        for message in MESSAGE.finditer(log):
            if tag := TAG.search(message[0]):
                found[message[1]][tag[0]].append(message[2])
        return found["error"] or self.link(log), found["warning"]

    def link(self, log):
        objects = [self.folder / f"{name}.o" for name in ("driver", "all.cpp", "all.c")]
        linked = run(*CPP, "-rdynamic", *objects, *self.libraries, "-o", self.folder / "all")
        missing = re.findall(r"undefined reference to .*", linked.stderr)
        errors = {tag[0]: [line] for line in missing if (tag := TAG.search(line))}
        if linked.returncode and not errors:
            raise RuntimeError(log + linked.stderr)
        return errors

    def outcomes(self, programs):
        """By name, for the programs in these folders."""
        results = {}
        while True:
            live = [program for program in programs if program.name not in results]
            errors, warnings = self.build(live)
            if not errors:
                break
            results |= {name: Outcome(error=messages[0]) for name, messages in errors.items()}
        names = [program.name for program in live]
        traces = run(self.folder / "all", *names).stdout.splitlines()
        for name, trace in zip(names, traces, strict=True):
            results[name] = Outcome(trace, warnings=tuple(warnings[name]))
        return results
