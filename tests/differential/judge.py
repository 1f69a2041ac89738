"""Migrates batches of programs, and compares what each does before and after."""

import json
import shutil
import subprocess
import tempfile
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

from .generate import generate, profile_of
from .program import TAG
from .toolchain import HERE, NEW_RELEASE, OLD_RELEASE, Toolchain

BATCH_SIZE = 250
POINTEE_RULES = ("pointee", "c-api/untyped-access", "c-api/element-type")


@dataclass(frozen=True)
class Verdict:
    """On the new release, a program is judged only if no finding is left in it."""

    name: str
    profile: str
    findings: tuple[dict, ...]
    is_judged: bool
    fault: str | None


def write_project(folder, programs):
    """Returns the profile of each program, by name."""
    folder.mkdir()
    shutil.copy(HERE / "support.h", folder)
    (folder / "ptrfix.toml").touch()
    profiles = {}
    for number in programs:
        name, files = generate(number)
        profiles[name] = profile_of(number)
        (folder / name).mkdir()
        for path, text in files.items():
            (folder / name / path).write_text(text)
    return profiles


def run_ptrfix(command, folder, release, *arguments):
    words = [*command, *arguments, "--llvm", str(release)]
    finished = subprocess.run(words, cwd=folder, capture_output=True, text=True)
    if finished.returncode not in (0, 1) or "Traceback" in finished.stderr:
        raise RuntimeError(f"`{' '.join(words)}` failed:\n{finished.stderr}")
    return finished


def fault(before, after):
    if after.error:
        return f"does not build: {after.error}"
    if after.trace.endswith("crash"):
        return "crashes"
    for old, new in zip_longest(before.trace.split("; "), after.trace.split("; ")):
        if old != new:
            return f"`{old}` became `{new}`"
    added = Counter(after.warnings) - Counter(before.warnings)
    return next((f"new warning: {each}" for each in added), None)


def findings_by_program(command, folder, release):
    report = run_ptrfix(command, folder, release, "check", "--output-format", "json")
    findings = defaultdict(list)
    for finding in json.loads(report.stdout)["findings"]:
        findings[TAG.search(finding["path"])[0]].append(finding)
    return findings


def at_once(folder):
    """The arguments of each `apply`."""
    return [[]]


def in_steps(folder):
    """Some files, then some rules, then all twice. A run must not mislead the later ones."""
    some_files = [str(path.relative_to(folder)) for path in sorted(folder.glob("*/*"))[::2]]
    return [some_files, ["--ignore", ",".join(POINTEE_RULES)], [], []]


def judge_batch(command, runs, programs, old, new, folder):
    original, migrated = folder / "original", folder / "migrated"
    profiles = write_project(original, programs)
    before = old.outcomes([original / name for name in profiles])
    for name, outcome in before.items():
        if not outcome.trace.endswith("end"):
            raise RuntimeError(f"{name} is not valid as generated: {outcome.error or 'it crashes'}")

    shutil.copytree(original, migrated)
    findings = findings_by_program(command, migrated, new.release)
    for arguments in runs(migrated):
        run_ptrfix(command, migrated, new.release, "apply", *arguments)
    left = findings_by_program(command, migrated, new.release)
    # On the old release the sites that are left still work, so every program can be judged.
    after = new.outcomes([migrated / name for name in profiles if new is old or name not in left])
    for name, profile in profiles.items():
        found = fault(before[name], after[name]) if name in after else None
        yield Verdict(name, profile, tuple(findings[name]), name in after, found)


def toolchains(folder, target=NEW_RELEASE):
    built = {each: Toolchain(each, folder / f"llvm-{each}") for each in {OLD_RELEASE, target}}
    return built[OLD_RELEASE], built[target]


def judge(command, programs, releases, keep, runs=at_once):
    """A verdict on each program number. Both texts of a wrong program are copied to `keep`."""
    for start in range(0, len(programs), BATCH_SIZE):
        with tempfile.TemporaryDirectory() as folder:
            batch = programs[start : start + BATCH_SIZE]
            for verdict in judge_batch(command, runs, batch, *releases, Path(folder)):
                if verdict.fault:
                    keep_program(verdict.name, Path(folder), keep)
                yield verdict


def keep_program(name, folder, keep):
    for side in ("original", "migrated"):
        shutil.rmtree(keep / side / name, ignore_errors=True)
        shutil.copytree(folder / side / name, keep / side / name)
        shutil.copy(HERE / "support.h", keep / side)
