"""Captures as files, and the streams' options, with no server."""
import pytest

from conftest import ROOT, tidemark

FIXTURE = ROOT / "tests/fixtures/capture-v1.jsonl"


@pytest.mark.parametrize("torn", ["", '{"shard":"shardId-000000000001","offset":"106","ts":17000001'])
def test_a_version_1_capture_opens_whether_or_not_its_last_line_is_torn(run, tmp_path, torn):
    capture = tmp_path / "capture.jsonl"
    capture.write_text(FIXTURE.read_text() + torn)
    results = run("events", capture, "--time", "time", "--key", "user")
    assert [(row["end_time"], row["key"], row["count"]) for row in results.rows("windows")] == [
        ("1700000100000", "a", "2"), ("1700000100000", "b", "1"), ("1700000160000", "a", "1"),
        ("1700000160000", "b", "1")]
    assert [shard["records"] for shard in results.summary["shards"]] == [2, 3, 1]
    # The finished shard lets the first minute fire, and so the last record is late.
    assert [results.summary[name] for name in ("read", "late", "fired_at_end")] == [6, 1, 2]


def test_capture_without_a_stream_is_wrong_usage(tmp_path):
    done = tidemark("run", "events", FIXTURE, "--capture", tmp_path / "c", "--out", tmp_path / "out", status=2)
    assert "make it the input" in done.stderr


def test_replay_takes_only_a_stream_as_its_target():
    assert "is not a stream" in tidemark("replay", FIXTURE, "--to", "trips", status=2).stderr
