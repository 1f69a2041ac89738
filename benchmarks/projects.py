"""Count how many pointee and C API sites of an earlier report are fixable now.

Usage: projects.py FOLDER...

FOLDER.old.json is the earlier report: `ptrfix check --output-format json`, run in FOLDER.
"""

import json
import sys
from pathlib import Path

from common import run_ptrfix


def places(report, keep):
    findings = filter(keep, json.loads(report)["findings"])
    return {(finding["path"], finding["line"], finding["column"]) for finding in findings}


def is_site(finding):
    return finding["rule"].startswith(("pointee/", "c-api/")) and finding["status"] != "kept"


def is_fixable(finding):
    return is_site(finding) and finding["status"] == "fixable"


def counts(folder):
    baseline = Path(f"{folder}.old.json").read_text()
    report = run_ptrfix("check", "--llvm", "22", "--output-format", "json", cwd=folder)
    sites = places(baseline, is_site)
    return len(sites), len(places(baseline, is_fixable)), len(sites & places(report, is_fixable))


def main(folders):
    rows = {folder.name: counts(folder) for folder in folders}
    rows["all"] = [sum(column) for column in zip(*rows.values(), strict=True)]
    print(f"{'':24}{'sites':>8}{'before':>8}{'now':>8}")
    for name, (sites, before, now) in rows.items():
        print(f"{name:24}{sites:8}{before:8}{now:8}{now / max(sites, 1):8.0%}")


if __name__ == "__main__":
    main([Path(name).resolve() for name in sys.argv[1:]] or sys.exit(__doc__))
