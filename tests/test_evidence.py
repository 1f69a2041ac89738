"""The stored format. `tests/evidence` was recorded with format 1, and must stay readable."""

import json
import shutil

import pytest
from conftest import ROOT

LIKELY = "`type` was equal in all runs, over 2 distinct types."


@pytest.fixture
def sample(tree):
    shutil.copytree(ROOT / "tests/evidence", tree.path, dirs_exist_ok=True)
    return tree


def records(tree):
    return sorted((tree.path / "records").iterdir())


def check(tree, **options):
    finished = tree.ptrfix("check", "--evidence", "records", "--output-format", "json", **options)
    findings = json.loads(finished.stdout)["findings"] if finished.stdout else []
    return findings, finished.stderr.decode()


def test_another_checkout_can_use_it(sample):
    for path in [sample.path / "sample.c", *records(sample)]:
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    sample.write("records/.DS_Store", "")
    sample.write("records/0123.json.7.0x10.tmp", '{"ptrfix-ev')
    ((finding,), said) = check(sample)
    assert (finding["status"], finding["replacement"]) == (
        "unsafe",
        'LLVMBuildLoad2(b, type, slot, "")',
    )
    assert LIKELY in finding["message"]
    assert "warning" not in said


def test_evidence_for_other_content_is_named_and_not_used(sample):
    sample.write("sample.c", sample.read("sample.c") + b"/* more */\n")
    sample.write("records/gone.json", records(sample)[0].read_text().replace("sample.c", "gone.c"))
    ((finding,), said) = check(sample)
    assert finding["status"] == "manual"
    assert "The file has changed since it was probed" in finding["message"]
    assert "sample.c: it has changed since it was probed, so its evidence is not used" in said
    assert "gone.c: there is no such file" in said


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda text: text[:60], "truncated"),
        (lambda text: "", "truncated"),
        (lambda text: "all tests passed\n", "not evidence"),
        (lambda text: "ok\n", "not evidence from a probe; move it"),
        (lambda text: "[1]", "not evidence"),
        (lambda text: text.replace('evidence":1', 'evidence":2'), "format 2"),
        (lambda text: text.replace('"line":6', '"line":"6"'), "'line' is missing or wrong"),
    ],
    ids=["cut", "empty", "text", "short", "json", "newer", "field"],
)
def test_a_bad_record_is_an_error_and_nothing_is_edited(sample, spoil, cause):
    record, before = records(sample)[0], sample.read("sample.c")
    record.write_text(spoil(record.read_text()))
    finished = sample.ptrfix("apply", "--evidence", "records", "--unsafe")
    assert finished.returncode == 2
    assert f"records/{record.name}: " in finished.stderr.decode()
    assert cause in finished.stderr.decode()
    assert sample.read("sample.c") == before


def test_no_text_of_a_record_becomes_code(sample):
    for path in records(sample):
        path.write_text(
            json.dumps(json.loads(path.read_text()) | {"type": "run()", "equal": "run()"})
        )
    before = sample.read("sample.c")
    finished = sample.ptrfix("apply", "--evidence", "records", "--unsafe")
    assert b"No candidate was equal in all runs" in finished.stderr
    assert sample.read("sample.c") == before


def test_a_folder_without_records_is_pointed_out(sample):
    for path in records(sample):
        path.unlink()
    ((finding,), said) = check(sample)
    assert "never ran" in finding["message"]
    assert "records: holds no evidence" in said
