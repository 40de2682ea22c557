"""Real files open without options. The numbers of rows are those in the samples' README."""
import csv
import zipfile
from collections import Counter
from pathlib import Path

import pytest
from conftest import TIDEMARK, require, tidemark

ROWS = {
    "taxi": {
        "aws_trips_2010_rebuilt.jsonl": 1176, "aws_trips_2010_rebuilt.lz4": 1176, "foil_2013_trip_data.csv": 10000,
        "kaggle_fare_prediction_rows.csv": 5, "kaggle_trip_duration_sample.csv": 5000,
        "opendata_yellow_2017_sample.csv": 22699, "seaborn_taxis.csv": 6433, "tlc_fhv_2015-01_head.csv": 33,
        "tlc_fhv_2018-01_head.csv": 12, "tlc_fhvhv_2019-02_head.csv": 14, "tlc_green_2014-12_head.csv": 97,
        "tlc_green_2015-01_head.csv": 99, "tlc_green_2017-01_head.csv": 98, "tlc_yellow_2009-01_head.csv": 98,
        "tlc_yellow_2010-02_head.csv": 98, "tlc_yellow_2014-01_head.csv": 98, "tlc_yellow_2015-01_head.csv": 1999,
        "tlc_yellow_2016-01_head.csv": 1999, "tlc_yellow_2016-07_head.csv": 99, "tlc_yellow_2019-01_sample.csv": 10000,
        "tlc_green_2024-01.parquet": 56551, "tlc_green_2020-09_string_times.parquet": 87987,
        "tlc_yellow_2025-02_sample.parquet": 5000, "flink_rides_as_json.jsonl": 1254},
    "hourly-tips": {
        "flink_fares_as_json.jsonl": 627, "flink_nycTaxiFares_mini.gz": 4, "foil_2013_trip_fare.csv": 10000},
    "cameras": {
        "checkpoint_course_lines.csv": 8, "checkpoint_course_lines.jsonl": 3,
        "nycdot_link_speeds_2021-06-14.tsv": 153},
    "events": {"mndot_speed_sensor_6005.csv": 2500, "out_of_order_umts_d1.csv": 9600},
}


def require_parquet():
    require(Path(TIDEMARK).with_name("tidemark-parquet").exists(), "a build with libparquet")


@pytest.mark.parametrize("job, name", [(job, name) for job in ROWS for name in ROWS[job]])
def test_every_row_is_read(run, samples, job, name):
    if name.endswith(".parquet"):
        require_parquet()
    summary = run(job, samples / name).summary
    assert (summary["read"], summary["rejected"], summary["late"]) == (ROWS[job][name], 0, 0)


def test_only_the_impossible_camera_times_are_rejected(run, samples):
    rejects = run("cameras", samples / "checkpoint_flow_action.tsv").rows("rejected")
    assert len(rejects) == 108
    assert all("action_time" in row["reason"] for row in rejects)


def test_the_umts_recording_has_its_published_disorder(run, samples):
    results = run("events", samples / "out_of_order_umts_d1.csv", "--arrival", "S.Message.received.time")
    assert results.summary["out_of_order"] == 1544


@pytest.mark.parametrize("name, field, unknown", [
    ("opendata_yellow_2017_sample.csv", "PULocationID", ("264", "265")), ("seaborn_taxis.csv", "pickup_zone", ("",))])
def test_trips_are_counted_by_their_pickup_zone(run, samples, name, field, unknown):
    with open(samples / name, newline="") as file:
        expected = Counter(row[field] for row in csv.DictReader(file) if row[field] not in unknown)
    counted = Counter()
    for row in run("taxi", samples / name).rows("pickup_count"):
        counted[row["location"]] += int(row["pickup_count"])
    assert counted == expected


def test_a_file_without_dropoff_times_says_so(run, samples):
    assert "no dropoff time" in run("taxi", samples / "kaggle_fare_prediction_rows.csv").stderr


def test_coordinates_and_zones_are_not_counted_together(samples, tmp_path):
    files = samples / "tlc_yellow_2016-01_head.csv", samples / "tlc_yellow_2016-07_head.csv"
    assert "zone ids" in tidemark("run", "taxi", *files, "--out", tmp_path, status=1).stderr


def test_parquet_nulls_are_missing_values(run, samples):
    require_parquet()
    results = run("events", samples / "tlc_green_2024-01.parquet", "--time", "lpep_pickup_datetime",
                  "--where", "passenger_count >= 0")
    assert results.summary["filtered"] == 3415


def test_parquet_files_are_read_one_after_another_and_from_an_archive(run, samples, tmp_path):
    require_parquet()
    names = ["tlc_green_2024-01.parquet", "tlc_yellow_2025-02_sample.parquet"]
    with zipfile.ZipFile(tmp_path / "trips.zip", "w") as archive:
        for name in names:
            archive.write(samples / name, name)
    summary = run("taxi", *(samples / name for name in names), tmp_path / "trips.zip").summary
    assert (summary["read"], summary["rejected"]) == (2 * sum(ROWS["taxi"][name] for name in names), 0)


def test_a_cut_parquet_file_is_an_error(samples, tmp_path):
    require_parquet()
    (tmp_path / "cut").write_bytes((samples / "tlc_green_2024-01.parquet").read_bytes()[:500_000])
    assert "cut short" in tidemark("run", "taxi", tmp_path / "cut", "--out", tmp_path / "o", status=1).stderr
