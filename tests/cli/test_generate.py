"""`tidemark generate` writes the layouts that users have, with the traits that the demos promise."""
import csv
import json
from collections import Counter, defaultdict
from datetime import datetime, timedelta
from statistics import mean

import pytest
from conftest import read_rows, tidemark


def generated(path, kind, records, *options):
    tidemark("generate", kind, "--out", path, "--records", records, *options)
    return path


def json_lines(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def time_of(trip, end):
    return datetime.fromisoformat(trip[f"{end}_datetime"].removesuffix("Z"))


@pytest.fixture(scope="module")
def trips(tmp_path_factory):
    return json_lines(generated(tmp_path_factory.mktemp("taxi") / "trips.jsonl", "taxi", 30_000))


@pytest.mark.parametrize("kind", ["taxi", "cameras"])
def test_the_seed_alone_decides_the_bytes(tmp_path, kind):
    first, again, other = (generated(tmp_path / name, kind, 5000, "--seed", seed).read_bytes()
                           for name, seed in (("a", 7), ("b", 7), ("c", 8)))
    assert first == again != other
    assert first.count(b"\n") == 5000


def test_trips_have_the_fields_of_the_workshop(trips, samples):
    assert list(trips[0]) == list(json_lines(samples / "aws_trips_2010_rebuilt.jsonl")[0])


def test_trips_fill_a_week_with_two_vendors_and_a_little_disorder(trips):
    times = [time_of(trip, "dropoff") for trip in trips]
    assert timedelta(days=6, hours=23) < max(times) - min(times) < timedelta(days=7)
    assert {trip["vendor_id"] for trip in trips} == {"CMT", "VTS"}
    assert [trip["trip_id"] for trip in trips] == list(range(30_000))
    assert 0.01 < mean(later < earlier for earlier, later in zip(times, times[1:])) < 0.2


def test_evenings_are_busier_than_dawn(trips):
    hours = Counter(time_of(trip, "dropoff").hour for trip in trips)
    assert hours[19] > 4 * hours[5]


def test_jfk_takes_longer_in_the_rush_hour(trips):
    minutes = defaultdict(list)
    for trip in trips:
        end = time_of(trip, "dropoff")
        if trip["dropoff_latitude"] < 40.654 and trip["dropoff_longitude"] > -73.8 and end.weekday() < 5:
            minutes[end.hour].append((end - time_of(trip, "pickup")) / timedelta(minutes=1))
    assert mean(minutes[17]) > 1.5 * mean(minutes[5])


def test_rides_are_in_flinks_layout_and_some_are_long_or_never_end(tmp_path):
    folder = generated(tmp_path / "new" / "folder", "rides", 10_000)
    events = list(csv.reader((folder / "rides.csv").read_text().splitlines()))
    assert {len(event) for event in events} == {11}
    assert [event[2] for event in events] == sorted(event[2] for event in events)
    starts, ends = ({event[0]: event for event in events if event[1] == kind} for kind in ("START", "END"))
    assert len(starts) == 10_000 and {start[3] for start in starts.values()} == {"1970-01-01 00:00:00"}
    assert all(end[3] == starts[ride][2] and end[4:] == starts[ride][4:] for ride, end in ends.items())
    assert any(datetime.fromisoformat(end[2]) - datetime.fromisoformat(end[3]) > timedelta(hours=2)
               for end in ends.values())
    assert any(ride not in ends for ride in list(starts)[:7000])

    fares = list(csv.reader((folder / "fares.csv").read_text().splitlines()))
    assert 9900 < len(fares) < 10_000 and {len(fare) for fare in fares} == {8}
    assert all(fare[1:4] == [*starts[fare[0]][9:], starts[fare[0]][2]] for fare in fares)


def test_cameras_come_with_their_monitors_and_have_jams_that_clear(tmp_path):
    passages = json_lines(generated(tmp_path / "cars.jsonl", "cameras", 30_000))
    monitors = {row["monitor_id"]: row for row in read_rows(tmp_path / "cars-monitors.csv")}
    assert {passage["monitor_id"] for passage in passages} == set(monitors) and "0001" in monitors
    assert any(passage["car"].startswith("豫A") for passage in passages)
    shares = defaultdict(list)
    for passage in passages:
        limit = float(monitors[passage["monitor_id"]]["speed_limit"])
        shares[passage["monitor_id"], passage["action_time"] // 600].append(passage["speed"] / limit)
    jammed = {cell for cell, values in shares.items() if mean(values) < 0.4}
    assert 0.02 < len(jammed) / len(shares) < 0.3
    assert any((monitor, slot + 1) in shares.keys() - jammed for monitor, slot in jammed)


@pytest.mark.parametrize("arguments, cause", [
    (["buses"], "taxi, rides and cameras"), (["taxi", "--records", "1e6"], "--records"),
    (["taxi", "--records", "0"], "--records"), (["taxi", "--seed", "x"], "--seed")])
def test_wrong_usage_is_named_and_writes_nothing(tmp_path, arguments, cause):
    assert cause in tidemark("generate", *arguments, "--out", tmp_path / "out", status=2).stderr
    assert not (tmp_path / "out").exists()
