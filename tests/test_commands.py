import json
import os
import pty
import subprocess

import jsonschema
import pytest
from conftest import MANUAL, NEW, OLD, PTRFIX

from ptrfix import __version__

# The parts of SARIF 2.1.0 that code scanning insists on.
SARIF_RESULT = {
    "required": ["ruleId", "level", "message", "locations"],
    "properties": {
        "level": {"enum": ["none", "note", "warning", "error"]},
        "message": {"required": ["text"]},
        "locations": {"items": {"required": ["physicalLocation"]}},
        "fixes": {"items": {"required": ["artifactChanges"]}},
    },
}


@pytest.mark.parametrize(
    ("source", "arguments", "code"),
    [
        (NEW, ["apply", "--dry-run"], 0),
        (OLD, ["apply", "--dry-run"], 1),
        (OLD, ["apply", "--dry-run", "--exit-zero"], 0),
        (OLD, ["apply"], 0),
        (OLD, ["check"], 1),
        (OLD, ["check", "--ignore", "pointer-type"], 0),
        (OLD, ["check", "--select", "cast,hazard"], 0),
        (OLD, ["check", "--llvm", "16", "--typed-pointers", "--show-kept"], 0),
        (MANUAL, ["apply"], 1),
        (OLD, ["check", "--exit-zero", "missing.cpp"], 2),
        (OLD, ["check", "--llvm", "19-14"], 2),
        (OLD, ["check", "--llvm", "99"], 2),
        (OLD, ["check", "--select", "pointer"], 2),
        (OLD, ["check", "--staged"], 2),
        (OLD, ["apply", "--verify"], 2),
    ],
)
def test_exit_code(tree, source, arguments, code):
    tree.write("a.cpp", source)
    assert tree.ptrfix(*arguments).returncode == code


def test_a_dry_run_prints_only_the_patch_and_writes_nothing(tree):
    tree.write("lib/a.cpp", OLD + MANUAL)
    finished = tree.ptrfix("apply", "--dry-run")
    assert finished.stdout == b"--- a/lib/a.cpp\n+++ b/lib/a.cpp\n@@ -1,2 +1,2 @@\n-%s+%s %s" % (
        OLD,
        NEW,
        MANUAL,
    )
    assert b"lib/a.cpp:2:45: manual" in finished.stderr
    assert b"LLVM 22: would fix 1 site in 1 file; left: 1 manual." in finished.stderr
    assert tree.read("lib/a.cpp") == OLD + MANUAL


@pytest.mark.parametrize(
    ("arguments", "count"), [([], 1), (["--llvm", "19"], 1), (["--select", "cast"], 0)]
)
def test_an_unused_suppression_is_reported_unless_its_rules_were_left_out(tree, arguments, count):
    tree.write("a.cpp", "int x; // ptrfix: ignore\n")
    assert len(tree.findings(*arguments)) == count


def test_a_suppression_above_a_macro_covers_all_of_its_lines(tree):
    macro = "#define NAME(C) \\\n  llvm::Type::getInt8PtrTy(C)\n"
    both = macro.replace("NAME", "ONE") + macro.replace("NAME", "TWO")
    tree.write("a.cpp", f"// ptrfix: ignore-next-line\n{both}")
    assert [each["line"] for each in tree.findings()] == [5]


def test_json_points_at_the_name_in_characters(tree):
    tree.write("a.cpp", "struct S { void f(llvm::Type *T) {\n/* é */ use(T->getPointerTo()); } };")
    assert tree.findings() == [
        {
            "rule": "pointer-type/get-pointer-to",
            "path": "a.cpp",
            "line": 2,
            "column": 16,
            "function": "S::f",
            "status": "fixable",
            "message": "Type::getPointerTo names a pointee, which opaque pointers ignore.",
            "replacement": "llvm::PointerType::getUnqual(T->getContext())",
            "cause": None,
        }
    ]


def test_text_marks_the_site_and_escapes_control_characters(tree):
    tree.write("a.cpp", MANUAL.replace(b"\n", b" // \x1b[2J\n"))
    place, source, marker, _ = tree.ptrfix("check").stdout.decode().splitlines()[-4:]
    assert place == "a.cpp:1:45: manual [pointee/pointer-element-type] in peel"
    assert source.endswith(r"// \x1b[2J")
    assert source[marker.index("^") :][: marker.count("^")] == "getPointerElementType"


def test_statistics_count_by_rule_and_folder(tree):
    tree.write("lib/a.cpp", OLD + MANUAL)
    tree.write("b.cpp", OLD)
    rows = [
        line.split() for line in tree.ptrfix("check", "--statistics").stdout.decode().split("\n")
    ]
    assert ["pointer-type/get-pointer-to", "2", "0", "2"] in rows
    assert ["lib", "1", "1", "2"] in rows


def test_sarif_fixes_give_the_rewritten_text(tree):
    tree.write("a b.cpp", OLD)
    report = json.loads(tree.ptrfix("check", "--output-format", "sarif").stdout)
    (result,) = report["runs"][0]["results"]
    jsonschema.validate(result, SARIF_RESULT)
    (change,) = result["fixes"][0]["artifactChanges"]
    text = OLD.decode()
    for each in reversed(change["replacements"]):
        start, end = (each["deletedRegion"][key] - 1 for key in ("startColumn", "endColumn"))
        text = text[:start] + each["insertedContent"]["text"] + text[end:]
    assert (report["version"], change["artifactLocation"]["uri"]) == ("2.1.0", "a%20b.cpp")
    assert text == NEW.decode()


def test_a_file_name_cannot_forge_a_github_annotation(tree):
    tree.write("a,b\n::error::.cpp", OLD)
    (line,) = tree.ptrfix("check", "--output-format", "github").stdout.splitlines()
    assert line.startswith(b"::warning file=a%2Cb%0A%3A%3Aerror%3A%3A.cpp,line=1,col=46,")


def on_a_terminal(tree, *arguments, **variables):
    reader, writer = pty.openpty()
    environment = {**os.environ, "TERM": "xterm", "NO_COLOR": "", **variables}
    command = [*PTRFIX, *arguments]
    with subprocess.Popen(command, cwd=tree.path, stdout=writer, stderr=writer, env=environment):
        os.close(writer)
        shown = b""
        while b"would fix" not in shown:
            shown += os.read(reader, 4096)
    os.close(reader)
    return shown


def test_a_terminal_gets_colour_and_progress(tree):
    for number in range(30):
        tree.write(f"{number}.cpp", OLD)
    shown = on_a_terminal(tree, "apply", "--dry-run")
    assert b"\x1b[32m+" in shown
    assert b"30/30" in shown
    assert b"\x1b[32m" not in on_a_terminal(tree, "apply", "--dry-run", NO_COLOR="1")


def test_version_and_completion(tree):
    assert tree.ptrfix("--version").stdout.decode() == f"ptrfix {__version__}\n"
    asking = {
        "_PTRFIX_COMPLETE": "bash_complete",
        "COMP_WORDS": "ptrfix check --select haz",
        "COMP_CWORD": "3",
    }
    assert b"hazard/intrinsic-name" in tree.ptrfix(env=os.environ | asking).stdout


@pytest.mark.parametrize("no_colour", ["", "1"])
def test_the_source_cannot_steer_a_terminal(tree, no_colour):
    tree.write("a.cpp", OLD.rstrip() + " // \x1b]0;hi\x07 \x9b2J \u202e\n".encode())
    shown = on_a_terminal(tree, "apply", "--dry-run", NO_COLOR=no_colour)
    assert rb"// \x1b]0;hi\x07 \x9b2J \u202e" in shown
    assert b"\x1b]" not in shown


@pytest.mark.parametrize(("folder", "path"), [("lib", "."), ("..", "tree")])
def test_services_get_paths_from_the_top_of_the_checkout(tree, folder, path):
    tree.write("lib/a.cpp", OLD)
    tree.commit()

    def report(kind):
        return tree.ptrfix("check", "--output-format", kind, path, cwd=tree.path / folder).stdout

    assert b" file=lib/a.cpp," in report("github")
    assert report("sarif").count(b'"uri": "lib/a.cpp"') == 2


def test_sarif_doubles_braces_in_messages_only(tree):
    tree.write("a.cpp", OLD.replace(b"To()", b"To(unsigned{1})"))
    report = json.loads(tree.ptrfix("check", "--output-format", "sarif").stdout)
    (fix,) = report["runs"][0]["results"][0]["fixes"]
    assert "unsigned{{1}}" in fix["description"]["text"]
    assert "{{" not in json.dumps(fix["artifactChanges"])


@pytest.mark.parametrize("unbuffered", ["", "1"])
@pytest.mark.parametrize(
    "script",
    [
        '"$@" check >&-',
        '"$@" check > /dev/full',
        '"$@" check > /dev/full 2>&1',
        '"$@" --help > /dev/full',
        'ulimit -f 1; "$@" apply --dry-run --exit-zero > cut',
    ],
)
def test_output_that_is_not_all_written_is_an_error(tree, script, unbuffered):
    tree.write("a.cpp", OLD * 40)
    environment = os.environ | {"PYTHONUNBUFFERED": unbuffered}
    finished = tree.run("sh", "-c", script, "sh", *PTRFIX, env=environment)
    assert finished.returncode == 2
    assert b"Traceback" not in finished.stderr


def test_a_closed_standard_error_costs_no_report(tree):
    tree.write("a.cpp", OLD)
    finished = tree.run("sh", "-c", '"$@" check 2>&-', "sh", *PTRFIX)
    assert (finished.returncode, finished.stdout[:8]) == (1, b"a.cpp:1:")
