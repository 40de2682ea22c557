import json

import pytest

from conftest import ROOT, tidemark

EVENTS = """time,arrival,shard,key,value
2024-01-01 00:00:01,2024-01-01 00:00:01,0,a,2
2024-01-01 00:00:03,2024-01-01 00:00:03,1,b,5
never,2024-01-01 00:00:04,0,a,1
2024-01-01 00:00:04,2024-01-01 00:00:05,0,a,3
2024-01-01 00:00:12,2024-01-01 00:00:12,0,a,7
2024-01-01 00:00:13,2024-01-01 00:00:13,1,b,1
"""
MIDNIGHT = 1_704_067_200_000


@pytest.fixture
def inspect(tmp_path):
    (tmp_path / "events.csv").write_text(EVENTS)
    job = ["events", tmp_path / "events.csv", "--time", "time", "--arrival", "arrival", "--shard-field", "shard",
           "--key", "key", "--agg", "count,sum:value", "--window", "tumbling:10s", "--allowed-lateness", "5s"]
    return lambda *options, status=0: tidemark("inspect", *job, *options, status=status)


def test_state_at_a_time_has_offsets_windows_and_timers(inspect):
    state = json.loads(inspect("--at", "2024-01-01 00:00:06", "--json").stdout)
    assert (state["arrived"], state["watermark"]) == (3, MIDNIGHT + 2999)
    assert [(shard["offset"], shard["watermark"] - MIDNIGHT) for shard in state["shards"]] == [(2, 3999), (1, 2999)]
    assert [(row["key"], row["count"], row["sum_value"], row["fired"]) for row in state["windows"]] == [
        ("a", 2, 5, False), ("b", 1, 5, False)]
    assert [(timer["time"] - MIDNIGHT, timer["action"], timer["keys"]) for timer in state["timers"]] == [
        (9999, "fire", 2), (14999, "remove", 2)]


def test_default_moment_is_before_the_drain_and_the_end_is_empty(inspect):
    state = json.loads(inspect("--json").stdout)
    assert [row["fired"] for row in state["windows"]] == [True, True, False, False]
    assert state["peak_state"] == {"entries": 4, "time": MIDNIGHT + 13_000}
    end = json.loads(inspect("--at", "end", "--json").stdout)
    assert (end["watermark"], end["windows"], end["timers"]) == ("max", [], [])


def test_record_is_shown_as_written_with_the_state_just_after_it(inspect):
    state = json.loads(inspect("--record", "4", "--json").stdout)
    assert (state["record"]["text"], state["record"]["line"]) == (EVENTS.splitlines()[4], 5)
    assert (state["time"], state["arrived"]) == (MIDNIGHT + 5000, 3)
    rejected = inspect("--record", "3").stdout
    assert "never,2024-01-01 00:00:04" in rejected and "never arrives" in rejected


def test_limit_says_what_it_leaves_out(inspect):
    assert "and 3 more" in inspect("--limit", "1").stdout
    assert json.loads(inspect("--limit", "1", "--json").stdout)["complete"] is False


@pytest.mark.parametrize("option, value, status, cause", [
    ("--at", "noon", 2, "--at"), ("--record", "0", 2, "whole number"), ("--record", "7", 1, "no record 7")])
def test_bad_request_names_the_cause(inspect, option, value, status, cause):
    assert cause in inspect(option, value, status=status).stderr


def test_waiting_records_of_a_join_are_those_whose_partner_has_not_come(tmp_path):
    rides = [{"rideId": n, "isStart": True, "startTime": MIDNIGHT + n * 1000, "endTime": 0} for n in (1, 2)]
    fares = [{"rideId": n, "startTime": MIDNIGHT + n * 1000, "tip": 1, "driverId": 7} for n in (2, 3)]
    for name, records in (("rides", rides), ("fares", fares)):
        (tmp_path / f"{name}.jsonl").write_text("\n".join(map(json.dumps, records)))
    state = json.loads(tidemark("inspect", "rides-and-fares", *sorted(tmp_path.glob("*.jsonl")), "--json").stdout)
    assert [(row["ride_id"], row["kind"]) for row in state["waiting"]] == [("1", "START"), ("3", "fare")]


def test_scenario_of_version_1_is_inspected_at_its_saved_cursor():
    state = json.loads(tidemark("inspect", ROOT / "tests/fixtures/scenario-v1.tidemark.json", "--json").stdout)
    assert (state["time"], state["arrived"]) == (1704106840000, 2)
    assert {(row["key"], row["sum_value"]) for row in state["windows"]} == {("north|a", 1.5), ("south|b", 2.5)}
