"""The long mode: python -m tests.differential. Exits with 1 if any program was migrated wrongly."""

import argparse
import re
import shlex
import sys
import tempfile
from collections import Counter
from pathlib import Path

from .generate import PROFILES, numbered
from .judge import at_once, in_steps, judge, toolchains, write_project
from .toolchain import NEW_RELEASE, OLD_RELEASE

REASONS_SHOWN = 12


def reason(finding):
    """The message without the names and numbers that differ from site to site."""
    message = re.sub(r"\d+", "N", re.sub(r"`[^`]*`", "X", finding["message"]))
    return f"{finding['status']}: {message.split('. ', 1)[-1]}"


def print_share(title, findings):
    fixed = sum(finding["status"] == "fixable" for finding in findings)
    print(f"  {len(findings)} {title}, {fixed} fixed ({fixed / max(len(findings), 1):.1%})")


def print_summary(profile, verdicts):
    judged = sum(verdict.is_judged for verdict in verdicts)
    wrong = sum(bool(verdict.fault) for verdict in verdicts)
    print(f"{profile}: {len(verdicts)} programs, {judged} judged, {wrong} wrong")
    sites = [finding for verdict in verdicts for finding in verdict.findings]
    print_share("sites", sites)
    pointees = ("pointee/", "c-api/untyped", "c-api/element-type")
    print_share("that need a pointee", [s for s in sites if s["rule"].startswith(pointees)])
    left = [site for site in sites if site["status"] != "fixable"]
    examples = {reason(site): f"{site['path']}:{site['line']}" for site in reversed(left)}
    for text, count in Counter(map(reason, left)).most_common(REASONS_SHOWN):
        print(f"  {count:6} {text} ({examples[text]})")


def parse_options():
    parser = argparse.ArgumentParser(prog="python -m tests.differential", description=__doc__)
    parser.add_argument("--programs", type=int, default=5000, help="how many (default: 5000)")
    parser.add_argument("--first", type=int, default=0, help="the first program's number, its seed")
    parser.add_argument("--profile", choices=PROFILES, help="skip the programs of the other one")
    parser.add_argument(
        "--llvm",
        type=int,
        choices=(OLD_RELEASE, NEW_RELEASE),
        default=NEW_RELEASE,
        help="the target; on the old release, programs with findings left are judged too",
    )
    parser.add_argument("--in-steps", action="store_true", help=in_steps.__doc__)
    parser.add_argument(
        "--command",
        type=shlex.split,
        default=[sys.executable, "-m", "ptrfix"],
        help="the ptrfix under test",
    )
    parser.add_argument(
        "--keep",
        type=Path,
        default=Path(tempfile.gettempdir(), "ptrfix-differential"),
        help="where wrong programs are kept (default: %(default)s)",
    )
    parser.add_argument("--write", type=Path, metavar="NEW_DIR", help="only write the programs")
    return parser.parse_args()


def main():
    options = parse_options()
    numbers = numbered(options.first, options.programs, options.profile)
    if options.write:
        write_project(options.write, numbers)
        return
    verdicts = []
    with tempfile.TemporaryDirectory() as work:
        releases = toolchains(Path(work), options.llvm)
        runs = in_steps if options.in_steps else at_once
        for verdict in judge(options.command, numbers, releases, options.keep, runs):
            verdicts.append(verdict)
            if verdict.fault:
                print(f"wrong: {verdict.name}: {verdict.fault}", flush=True)
    for profile in sorted({verdict.profile for verdict in verdicts}):
        print_summary(profile, [verdict for verdict in verdicts if verdict.profile == profile])
    if any(verdict.fault for verdict in verdicts):
        sys.exit(f"See: diff -ru {options.keep}/original {options.keep}/migrated")


main()
