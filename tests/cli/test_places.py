"""Zones, monitors and GeoJSON, and the demos that use them."""
import gzip
import json
import zipfile

import pytest
from conftest import tidemark

ZONE_TRIPS = "tpep_pickup_datetime,tpep_dropoff_datetime,PULocationID,DOLocationID\n" + "".join(
    f"2024-01-01 00:10:00,2024-01-01 00:30:00,{zone},132\n" for zone in (56, 57, 161, 161))


def write(path, text):
    path.write_text(text, encoding="utf-8")
    return path


def features(results, output):
    collection = json.loads((results.folder / f"{output}.geojson").read_text())
    assert collection["type"] == "FeatureCollection"
    return collection["features"]


def area(ring):
    return sum(a[0] * b[1] - b[0] * a[1] for a, b in zip(ring, ring[1:])) / 2


def zone_geometries(run, tmp_path, *options):
    results = run("taxi", write(tmp_path / "trips.csv", ZONE_TRIPS), "--format", "geojson", *options)
    return {each["properties"]["location"]: each["geometry"] for each in features(results, "pickup_count")}


def passages_at(path, *monitors):
    return write(path, "".join(f'{{"action_time":1715840360,"monitor_id":"{id}","speed":50}}\n' for id in monitors))


def monitor_geometries(run, tmp_path, monitors_file, *ids):
    results = run("cameras", passages_at(tmp_path / "cars.jsonl", *ids), "--monitors", monitors_file,
                  "--format", "geojson")
    return {each["properties"]["monitor_id"]: each["geometry"] for each in features(results, "average_speed")}


@pytest.mark.parametrize("job, demo, records", [
    ("taxi", "taxi", 420_000), ("cameras", "cameras", 150_000), ("hourly-tips", "fares", 39_920),
    ("events", "events", 20_000)])
def test_a_demo_needs_no_options_and_loses_nothing(run, job, demo, records):
    assert run(job, f"demo:{demo}").summary["counted"] == records


def test_a_cell_is_the_box_of_its_geohash(run, tmp_path):
    trips = write(tmp_path / "trips.csv",
                  "pickup_datetime,dropoff_datetime,pickup_latitude,pickup_longitude,dropoff_latitude,dropoff_longitude"
                  "\n2010-01-01 00:10:00,2010-01-01 00:30:00,40.7505,-73.9915,40.76,-73.98\n")
    [cell] = features(run("taxi", trips, "--format", "geojson"), "pickup_count")
    side = 360 / 2 ** 18
    west, south = -73.9915 // side * side, 40.7505 // side * side
    assert cell["geometry"] == {"type": "Polygon", "coordinates": [
        [[west, south], [west + side, south], [west + side, south + side], [west, south + side], [west, south]]]}
    assert cell["properties"]["pickup_count"] == 1


def test_the_shapefile_gives_the_zones_that_the_city_publishes_in_degrees(run, tmp_path, samples):
    ours = zone_geometries(run, tmp_path, "--zones", samples / "taxi_zones_shapefile.zip")
    published = json.loads(gzip.decompress((samples / "taxi_zones.geojson.gz").read_bytes()))["features"]
    [[[midtown]]] = [each["geometry"]["coordinates"] for each in published if each["properties"]["locationid"] == "161"]
    [ring] = ours["161"]["coordinates"]
    assert area(ring) > 0 and len(ring) == len(midtown)
    assert all(min(abs(x - a) + abs(y - b) for a, b in midtown) < 3e-5 for x, y in ring)
    assert len(ours["56"]["coordinates"]) == 2 and ours["56"]["type"] == "MultiPolygon"
    assert ours["57"] is None


def test_zones_are_asked_for_once_and_then_remembered(run, tmp_path, samples):
    trips = write(tmp_path / "trips.csv", ZONE_TRIPS)
    refusal = tidemark("run", "taxi", trips, "--format", "geojson", "--out", tmp_path / "out", status=1).stderr
    assert "--zones" in refusal and "nyc.gov" in refusal
    given = zone_geometries(run, tmp_path, "--zones", samples / "taxi_zones.geojson.gz")
    bad = write(tmp_path / "bad.geojson", '{"type":"FeatureCollection","features":[')
    assert "bad.geojson" in tidemark("run", "taxi", trips, "--zones", bad, "--out", tmp_path / "out", status=1).stderr
    assert zone_geometries(run, tmp_path) == given and given["161"]


def test_an_unpacked_shapefile_is_read_unless_a_part_is_missing_or_cut(run, tmp_path, samples):
    zipfile.ZipFile(samples / "taxi_zones_shapefile.zip").extractall(tmp_path / "zones")
    shapes = tmp_path / "zones/taxi_zones.shp"
    assert zone_geometries(run, tmp_path, "--zones", shapes)["161"]
    command = ("run", "taxi", tmp_path / "trips.csv", "--zones", shapes, "--out", tmp_path / "out")
    shapes.write_bytes(shapes.read_bytes()[:100_000])
    assert "cut or damaged" in tidemark(*command, status=1).stderr
    shapes.with_suffix(".prj").unlink()
    assert ".prj" in tidemark(*command, status=1).stderr


def test_a_map_of_something_else_is_refused_as_zones(tmp_path, samples):
    assert "LocationID" in tidemark("run", "taxi", "demo:taxi", "--zones", samples / "nyc_boroughs_nybb_16a.zip",
                                    "--out", tmp_path / "out", status=1).stderr


@pytest.mark.parametrize("text", [
    "monitor_id,latitude,longitude\n0001,34.75,113.6\n0002,,\n",
    "\ufeffMonitor ID;Name;Lat;Lng\r\n0001;东风路;34,75;113,6\r\n\r\n0002;;;\r\n",
    '{"monitor_id":"0001","lat":34.75,"lon":113.6}\n{"monitor_id":"0002"}\n'])
def test_monitors_are_read_as_people_save_them(run, tmp_path, text):
    assert monitor_geometries(run, tmp_path, write(tmp_path / "monitors", text), "0001", "0002") == {
        "0001": {"type": "Point", "coordinates": [113.6, 34.75]}, "0002": None}


def test_links_of_the_dot_feed_stay_in_new_york_although_their_points_are_cut_off(run, tmp_path, samples):
    feed = samples / "nycdot_link_speeds_2021-06-14.tsv"
    links = [each["geometry"] for each in
             features(run("cameras", feed, "--monitors", feed, "--format", "geojson"), "average_speed")]
    assert all(links)
    points = [point for link in links if link["type"] == "LineString" for point in link["coordinates"]]
    assert len(points) > 1000 and all(-74.3 < x < -73.6 and 40.4 < y < 41 for x, y in points)


def test_monitors_without_positions_are_accepted_but_make_no_map(run, tmp_path, samples):
    arguments = ("cameras", samples / "checkpoint_course_lines.jsonl",
                 "--monitors", samples / "checkpoint_monitor_info.csv")
    assert run(*arguments).summary["counted"] == 3
    assert "positions" in tidemark("run", *arguments, "--format", "geojson", "--out", tmp_path, status=1).stderr


@pytest.mark.parametrize("text, cause", [
    ("a,b\n1,2\n", "no monitor_id"), ("monitor_id,speed_limit\n7,fast\n", '"fast"'),
    ("monitor_id,lat,lon\n7,113.6,34.75\n", "no place on Earth")])
def test_a_bad_monitors_file_is_named_with_its_fault(tmp_path, text, cause):
    assert cause in tidemark("run", "cameras", "demo:cameras", "--monitors", write(tmp_path / "m.csv", text),
                             "--out", tmp_path / "out", status=1).stderr


def test_a_ride_is_a_line_and_tips_have_no_geojson(run, tmp_path):
    rides = write(tmp_path / "rides.csv", "1,START,2013-01-01 00:00:00,1970-01-01 00:00:00,-74,40.75,-73.75,41,1,7,8\n")
    [ride] = features(run("ride-cleansing", rides, "--format", "geojson"), "rides")
    assert ride["geometry"] == {"type": "LineString", "coordinates": [[-74, 40.75], [-73.75, 41]]}
    assert "no places" in tidemark("run", "hourly-tips", "demo:fares", "--format", "geojson", "--out", tmp_path / "out",
                                   status=2).stderr
