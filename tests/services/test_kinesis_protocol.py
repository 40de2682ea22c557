"""Reading and writing Kinesis, against a scripted server."""
import hashlib
import json
import os
import pty
import re

import pytest

from conftest import read_rows, tidemark
from services.scripted_kinesis import SECRET_KEY, TOKEN, HangUp, Refusal, ScriptedKinesis, shard_id
from services.streams import (JOB, T0, Running, assert_past_never_changes, capture_lines, captured, captured_numbers,
                              clock_marks, events, minute_counts, window_counts, write_events)

URL = "kinesis://trips"
THROTTLED = Refusal("ProvisionedThroughputExceededException")


@pytest.fixture
def kinesis(monkeypatch):
    scripted = ScriptedKinesis()
    for name, value in scripted.env.items():
        monkeypatch.setenv(name, value)
    scripted.add_shard(0)
    yield scripted
    scripted.close()


@pytest.fixture
def capture(tmp_path):
    return tmp_path / "capture.jsonl"


@pytest.fixture
def read(run, capture):
    return lambda *options, url=URL: run("events", url, *JOB, "--until", "end", "--capture", capture, *options)


def script(kinesis, operation, outcomes):
    """The next calls of an operation meet these outcomes in turn. None is the usual reply."""
    def before(name, request):
        outcome = outcomes.pop(0) if name == operation and outcomes else None
        if isinstance(outcome, Exception):
            raise outcome
        return outcome and outcome(request)
    kinesis.before = before


def stored_numbers(kinesis):
    return [json.loads(data)["n"] for _, data in kinesis.stored]


def test_every_page_of_shards_is_read_empty_ones_included(kinesis, read):
    for number in range(1, 5):
        kinesis.add_shard(number)
    kinesis.put(4, events(0, 5))
    assert [shard["records"] for shard in read().summary["shards"]] == [0, 0, 0, 0, 5]
    assert len(kinesis.requests("ListShards")) == 3


def test_an_arn_in_china_is_sent_and_signed_for_its_own_region(kinesis, read):
    arn = "arn:aws-cn:kinesis:cn-north-1:123456789012:stream/trips"
    kinesis.put(0, events(0, 2))
    assert read(url=arn).summary["counted"] == 2
    assert kinesis.scopes == {"cn-north-1/kinesis/aws4_request"}
    assert {request["StreamARN"] for _, request in kinesis.calls} == {arn}


def test_a_wrong_key_is_reported_without_any_secret(kinesis, capture, tmp_path, monkeypatch):
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "mistyped-secret")
    done = tidemark("run", "events", URL, "--capture", capture, "--out", tmp_path / "out", status=1)
    assert "InvalidSignatureException" in done.stderr
    assert TOKEN not in done.stderr and "mistyped-secret" not in done.stderr
    assert not capture.exists()


def test_throttling_lost_connections_empty_replies_and_expired_iterators_lose_nothing(kinesis, read, capture):
    def empty(request):
        return {"Records": [], "MillisBehindLatest": 5000, "NextShardIterator": request["ShardIterator"]}

    kinesis.put(0, events(0, 10))
    expired = Refusal("ExpiredIteratorException")
    outcomes = [expired, empty, None, THROTTLED, None, expired, empty, HangUp(), None, Refusal("Internal", status=500)]
    script(kinesis, "GetRecords", outcomes)
    read()
    assert not outcomes
    assert captured_numbers(capture) == list(range(10))
    assert SECRET_KEY not in capture.read_text() and TOKEN not in capture.read_text()


@pytest.mark.parametrize("listed", [True, False], ids=["listed", "known only from ChildShards"])
def test_parents_are_finished_before_their_children_start(kinesis, read, capture, listed):
    kinesis.add_shard(0, closed=True)
    kinesis.add_shard(1, parents=[0], closed=True, listed=listed)
    kinesis.add_shard(2, parents=[0], closed=True, listed=listed)
    kinesis.add_shard(3, parents=[1, 2], listed=listed)
    for shard, first, count in [(0, 0, 5), (1, 60, 1), (2, 61, 8), (3, 180, 2)]:
        kinesis.put(shard, events(first, count))
    results = read()
    lines = capture_lines(capture)[1:]
    where = {number: [index for index, line in enumerate(lines) if line["shard"] == shard_id(number)]
             for number in range(4)}
    assert max(where[0]) < min(where[1] + where[2]) and max(where[1] + where[2]) < min(where[3])
    assert lines[min(where[3])] == {"shard": shard_id(3), "event": "start", "at": T0 + 68_001}
    # Finished shards hold nothing back, so only the last minute's two keys are left for the drain.
    assert (results.summary["counted"], results.summary["fired_at_end"]) == (16, 2)


def test_reading_from_a_time_seeks_and_leaves_out_shards_that_had_closed(kinesis, read, capture):
    kinesis.add_shard(0, closed=True)
    kinesis.add_shard(1, parents=[0])
    kinesis.put(0, events(0, 3))
    kinesis.put(1, events(3, 9))
    results = read("--from", T0 + 6000, "--until", T0 + 10_000)
    assert captured_numbers(capture) == [6, 7, 8, 9]
    assert len(results.summary["shards"]) == 1
    assert {request["ShardIteratorType"] for request in kinesis.requests("GetShardIterator")} == {"AT_TIMESTAMP"}


def test_the_clock_waits_for_a_shard_that_cannot_be_read(kinesis, capture, tmp_path):
    def throttle_second_page(operation, request):
        if request.get("ShardIterator") == f"{shard_id(1)}/3":
            raise THROTTLED

    kinesis.add_shard(1)
    kinesis.put(0, events(100, 3))
    kinesis.put(1, events(0, 6))
    kinesis.before = throttle_second_page
    with Running("run", "events", URL, *JOB, "--capture", capture, "--out", tmp_path / "out") as running:
        running.wait_until(lambda: len(kinesis.requests("GetRecords")) > 8 and clock_marks(capture))
        assert clock_marks(capture) == [T0 + 1999]
        kinesis.before = lambda operation, request: None
        running.wait_until(lambda: clock_marks(capture)[-1] > T0 + 102_000)
        running.interrupt()
    assert not any("stamped" in line for line in captured(capture))
    assert_past_never_changes(capture)
    assert window_counts(read_rows(tmp_path / "out/windows.csv")) == minute_counts(events(100, 3) + events(0, 6))


def test_aggregated_records_are_unpacked(kinesis, read):
    def field(number, data):
        return bytes([number << 3 | 2, len(data)]) + data

    records = events(0, 3)
    body = field(1, b"k") + b"".join(field(3, b"\x08\x00" + field(3, json.dumps(each).encode())) for each in records)
    kinesis.put_bytes(0, b"\xf3\x89\x9a\xc2" + body + hashlib.md5(body).digest(), T0)
    kinesis.put(0, events(3, 1))
    assert window_counts(read().rows("windows")) == minute_counts(events(0, 4))


def test_a_scenario_contacts_nothing_until_the_person_agrees(kinesis, run, tmp_path):
    kinesis.put(0, events(0, 2))
    scenario = tmp_path / "shared.tidemark.json"
    scenario.write_text(json.dumps({"format": "tidemark-scenario", "version": 1, "job": "events", "inputs": [URL],
                                    "options": {"time": "time", "until": "end"}}))

    def answer(text):
        keyboard, terminal = pty.openpty()
        os.write(keyboard, text)
        with Running("run", scenario, "--out", tmp_path / "out", stdin=terminal, stderr=terminal) as running:
            status = running.process.wait(120)
        os.close(keyboard)
        os.close(terminal)
        return status

    assert "--connect" in tidemark("run", scenario, "--out", tmp_path / "out", status=1).stderr
    assert "--connect" in tidemark("tune", scenario, "--max-loss", "1%", status=1).stderr
    assert "--connect" in tidemark("compare", scenario, scenario, status=1).stderr
    assert answer(b"\n") == 1
    assert kinesis.calls == []
    assert answer(b"y\n") == 0
    assert run(scenario, "--connect").summary["counted"] == 2


def test_only_the_entries_that_failed_are_sent_again(kinesis, tmp_path):
    unlucky = set(range(0, 1200, 9))
    failures = len(unlucky)

    def fails_once(data):
        number = json.loads(data)["n"]
        return number in unlucky and not unlucky.remove(number)

    kinesis.fails = fails_once
    done = tidemark("replay", write_events(tmp_path / "in.jsonl", events(0, 1200)), "--time", "time", "--to", URL)
    assert sorted(stored_numbers(kinesis)) == list(range(1200))
    assert sum(len(request["Records"]) for request in kinesis.requests("PutRecords")) == 1200 + failures
    assert "Sent 1,200 records" in done.stdout and f"Tried again: {failures}." in done.stdout


def test_a_lost_answer_is_retried_and_the_doubt_is_named(kinesis, tmp_path):
    script(kinesis, "PutRecords", [THROTTLED, HangUp()])
    done = tidemark("replay", write_events(tmp_path / "in.jsonl", events(0, 4)), "--time", "time", "--to", URL)
    assert stored_numbers(kinesis) == [0, 1, 2, 3]
    assert done.stderr.count("may get them twice") == 1


def test_large_records_are_batched_within_the_limits_and_unfit_ones_are_named(kinesis, tmp_path):
    records = [{**record, "padding": "x" * 900_000} for record in events(0, 8)]
    records[1]["padding"] *= 2
    records[2]["user"] = "é" * 257
    records[3]["user"] = "é" * 256
    done = tidemark("replay", write_events(tmp_path / "in.jsonl", records), "--time", "time", "--partition-key", "user",
                    "--to", URL, status=1)
    assert stored_numbers(kinesis) == [0, 3, 4, 5, 6, 7]
    assert re.search("Record 2 is not sent.*1 MiB", done.stderr)
    assert re.search("Record 3 is not sent.*257 characters", done.stderr)
    assert "Sent 6 records" in done.stderr and "does not take them: 2." in done.stderr


def test_a_refusal_ends_the_replay_and_accounts_for_every_record(kinesis, tmp_path):
    script(kinesis, "PutRecords", [None, Refusal("AccessDeniedException")])
    done = tidemark("replay", write_events(tmp_path / "in.jsonl", events(0, 2000)), "--time", "time", "--to", URL,
                    status=1)
    counts = re.search(r"AccessDenied.*Sent (\S+) records?.*not stored: (\S+)\..*Not reached: (\S+)\.", done.stderr)
    sent, unconfirmed, unreached = (int(count.replace(",", "")) for count in counts.groups())
    assert sent == len(kinesis.stored) and sent + unconfirmed + unreached == 2000


def test_ctrl_c_flushes_what_is_under_way_and_says_how_to_go_on(kinesis, tmp_path):
    source = write_events(tmp_path / "in.jsonl", events(0, 5, step=0) + events(5, 3, step=100_000))
    kinesis.fails = lambda data: len(kinesis.requests("PutRecords")) < 5
    with Running("replay", source, "--time", "time", "--to", URL, "--speedup", "1") as running:
        running.wait_until(lambda: kinesis.requests("PutRecords"))
        said = running.interrupt()
    assert stored_numbers(kinesis) == [0, 1, 2, 3, 4]
    assert "Not reached: 3." in said
    tidemark("replay", source, "--time", "time", "--to", URL, "--from", re.search(r"--from (\d+)", said)[1])
    assert stored_numbers(kinesis) == list(range(8))


def test_a_history_is_sent_in_time_order_unless_file_order_is_asked_for(kinesis, tmp_path):
    source = write_events(tmp_path / "in.jsonl", events(0, 4)[::-1])
    assert "--order file" in tidemark("replay", source, "--time", "time", "--to", URL).stderr
    tidemark("replay", source, "--time", "time", "--to", URL, "--order", "file")
    assert stored_numbers(kinesis) == [0, 1, 2, 3, 3, 2, 1, 0]
    assert {data.decode() for _, data in kinesis.stored} == set(source.read_text().splitlines())


def test_rows_from_standard_input_become_json_and_the_bounds_choose_among_them(kinesis):
    rows = "time,user,n\n" + "".join(f"{each['time']},0042,{each['n']}\n" for each in events(0, 4))
    tidemark("replay", "-", "--to", URL, "--from", T0 + 1000, "--until", T0 + 2000, input=rows)
    assert "Nothing was sent" in tidemark("replay", "-", "--to", URL, "--from", T0 + 9000, input=rows, status=1).stderr
    assert [json.loads(data) for _, data in kinesis.stored] == [{"time": T0 + 1000, "user": "0042", "n": 1}]
