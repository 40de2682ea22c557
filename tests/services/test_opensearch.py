"""Exports to a real OpenSearch server, directly and through proxies that misbehave."""
import base64
import hashlib
import hmac
import json
import re
import signal
import threading

import pytest

from conftest import tidemark
from services.export_rules import ExportRules
from services.proxies import certificate, http_proxy
from services.stores import SPEED_COLUMNS, OpenSearch, passages, write_lines


@pytest.fixture
def store(server, tmp_path):
    store = OpenSearch(server("opensearch"), tmp_path / "out")
    yield store
    store.clean()


@pytest.fixture
def cameras(tmp_path):
    return "cameras", passages(tmp_path / "a.jsonl")


@pytest.fixture
def taxi(tmp_path):
    tidemark("generate", "taxi", "--records", 2000, "--out", tmp_path / "trips.jsonl")
    return "taxi", tmp_path / "trips.jsonl", "--min-trips", 1


def types_of(store, output):
    (index,) = store.call("GET", f"{store.prefix}{output}/_mapping").values()
    return {name: field["type"] for name, field in index["mappings"]["properties"].items()}


def actions_of(request):
    lines = request.body.splitlines(keepends=True)
    return [lines[i] + lines[i + 1] for i in range(0, len(lines), 2)]


class TestRules(ExportRules):
    pass


def test_taxi_indices_have_the_fields_of_existing_dashboards(store, taxi, tmp_path):
    store.export(*taxi, "--dashboards", tmp_path / "objects.ndjson")
    place = {"location": "geo_point", "geohash": "keyword", "timestamp": "date"}
    assert types_of(store, "pickup_count").items() >= {**place, "pickup_count": "long"}.items()
    assert types_of(store, "trip_duration").items() >= {
        **place, "airport_code": "keyword", "sum_trip_duration": "long", "avg_trip_duration": "double"}.items()
    store.assert_matches("pickup_count", "location", "pickup_count", "timestamp")
    store.assert_matches("trip_duration", "location", "airport_code", "sum_trip_duration", "avg_trip_duration")
    assert store.held("pickup_count", "geohash") == store.written("pickup_count", "location")

    objects = [json.loads(line) for line in (tmp_path / "objects.ndjson").read_text().splitlines()]
    titles = {each["id"]: each["attributes"]["title"] for each in objects}
    charts = [each for each in objects if each["type"] == "visualization"]
    assert len(charts) == 5
    for chart in charts:
        fields = types_of(store, titles[chart["references"][0]["id"]].removeprefix(store.prefix))
        assert {each["params"]["field"] for each in json.loads(chart["attributes"]["visState"])["aggs"]} <= set(fields)


def test_zones_carry_their_id_and_their_centre_if_it_is_known(store, tmp_path):
    ring = [[-74, 40.7], [-73.9, 40.7], [-73.9, 40.8], [-74, 40.8], [-74, 40.7]]
    zones = write_lines(tmp_path / "zones.geojson", [{"type": "FeatureCollection", "features": [
        {"type": "Feature", "properties": {"LocationID": 7, "zone": "Square"},
         "geometry": {"type": "Polygon", "coordinates": [ring]}}]}])
    header = "tpep_pickup_datetime,tpep_dropoff_datetime,PULocationID,DOLocationID\n"
    (tmp_path / "trips.csv").write_text(header + "".join(
        f"2024-01-01 10:00:00,2024-01-01 10:30:00,{zone},132\n" for zone in (7, 8)))
    store.export("taxi", tmp_path / "trips.csv", "--zones", zones)
    assert {row["zone_id"]: row.get("location") for row in store.rows("pickup_count")} == {
        "7": pytest.approx({"lat": 40.75, "lon": -73.95}, abs=1e-4), "8": None}


def test_a_wrong_mapping_stops_the_export_before_anything_is_written(store, taxi):
    store.call("POST", f"{store.prefix}trip_duration/_doc", {"location": "dr5ru7", "timestamp": 5})
    message = store.export(*taxi, "--replace", status=1)
    assert "location is text, not geo_point" in message and "timestamp is long, not date" in message
    assert f"curl -X DELETE {store.url}/{store.prefix}trip_duration" in message and "Nothing was written" in message
    assert store.call("GET", f"{store.prefix}pickup_count") is None and len(store.rows("trip_duration")) == 1


def test_throttling_size_limits_and_lost_answers_leave_one_copy(store, cameras):
    faults = ["busy", "too large", "half refused", "answer lost", "answer lost", "gateway"]
    accepted, resent = [], []

    def answer(request):
        if "_bulk" not in request.path:
            return request.forward()
        actions = actions_of(request)
        resent.extend(set(actions) & set(accepted))
        fault = faults.pop(0) if faults else None
        if fault == "half refused":
            accepted.extend(actions[::2])
            taken = iter(json.loads(request.forward(b"".join(accepted))[1])["items"])
            items = [{"index": {"status": 429}} if i % 2 else next(taken) for i in range(len(actions))]
            return 200, json.dumps({"errors": True, "items": items}).encode()
        if fault == "answer lost":
            request.forward()
            return None
        return ({"busy": 429, "too large": 413, "gateway": 503}[fault], b"") if fault else request.forward()

    with http_proxy(store.url, answer) as port:
        store.export(*cameras, url=f"http://127.0.0.1:{port}")
    assert faults == [] and resent == []
    store.assert_matches("average_speed", *SPEED_COLUMNS)


@pytest.mark.parametrize("status", [400, 429])
def test_a_failure_says_what_was_written_and_the_next_export_completes_it(store, taxi, status):
    def answer(request):
        if "trip_duration/_bulk" not in request.path:
            return request.forward()
        item = {"index": {"status": status, "error": {"reason": "not today"}}}
        return 200, json.dumps({"errors": True, "items": [item] * len(actions_of(request))}).encode()

    with http_proxy(store.url, answer) as port:
        message = store.export(*taxi, "--retry-for", "200ms", status=1, url=f"http://127.0.0.1:{port}")
    pickups, trips = len(store.rows("pickup_count")), len(store.written("trip_duration", "location"))
    assert "not today" in message and f"Written: {pickups:,} of {pickups:,} rows to" in message
    assert f"and 0 of {trips} rows to index {store.prefix}trip_duration" in message
    store.export(*taxi)
    store.assert_matches("pickup_count", "location", "timestamp")
    store.assert_matches("trip_duration", "location", "timestamp")


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_an_export_that_is_stopped_takes_nothing_from_the_earlier_one(store, cameras, stop):
    store.export(*cameras)
    earlier = store.held("average_speed", *SPEED_COLUMNS)
    reached, stopped = threading.Event(), threading.Event()

    def answer(request):
        reply = request.forward()
        if "_bulk" not in request.path:
            return reply
        reached.set()
        stopped.wait()

    with http_proxy(store.url, answer) as port:
        with store.launch(*cameras, "--window", "tumbling:1m", url=f"http://127.0.0.1:{port}") as process:
            assert reached.wait(200)
            process.send_signal(stop)
            message = process.communicate()[1]
        stopped.set()
    assert stop == signal.SIGKILL or (process.returncode == 1 and "a request that it did not confirm" in message)
    assert store.held("average_speed", *SPEED_COLUMNS) == sorted(
        earlier + store.written("average_speed", *SPEED_COLUMNS))
    store.export(*cameras, "--window", "tumbling:1m")
    store.assert_matches("average_speed", *SPEED_COLUMNS)


def test_a_password_goes_only_to_a_server_whose_certificate_holds(store, cameras, tmp_path):
    authority, tls = certificate(tmp_path)
    logins = []

    def answer(request):
        logins.append(base64.b64decode(request.headers["Authorization"].removeprefix("Basic ")))
        return request.forward() if logins[-1] == b"ann:p@ss/word" else (401, b"No entry for " + logins[-1])

    password = {"TIDEMARK_OPENSEARCH_PASSWORD": "p@ss/word"}
    with http_proxy(store.url, answer, tls) as port:
        url = f"https://ann@localhost:{port}"
        assert "not trusted" in store.export(*cameras, status=1, url=url, **password)
        assert "not trusted" in store.export(*cameras, "--ca-file", authority, status=1, **password,
                                             url=url.replace("localhost", "127.0.0.1"))
        assert logins == []
        message = store.export(*cameras, "--ca-file", authority, status=1, url=url.replace("@", ":hunter2@"))
        assert "refused access" in message and "hunter2" not in message
        store.export(*cameras, "--ca-file", authority, url=url, **password)
        store.export(*cameras, "--ca-file", authority, url=url.replace("@", ":p%40ss%2Fword@"))
    store.assert_matches("average_speed", *SPEED_COLUMNS)


def test_a_redirect_is_not_followed(store, cameras):
    with http_proxy(store.url, lambda request: (307, b"")) as port:
        assert "redirect" in store.export(*cameras, status=1, url=f"http://ann:secret@127.0.0.1:{port}")
    assert store.rows("average_speed") == []


def is_signed(request, secret):
    """Signature Version 4, as AWS documents it."""
    scope, names, signature = re.fullmatch(r"AWS4-HMAC-SHA256 Credential=KEY/(\d+/eu-west-3/es/aws4_request), "
                                           r"SignedHeaders=(\S+), Signature=(\w+)",
                                           request.headers["Authorization"]).groups()
    path, _, query = request.path.partition("?")
    assert re.fullmatch(r"([\w.]+=[\w.%]+&?)*", query)
    canonical = "\n".join([request.command, path, "&".join(sorted(query.split("&"))),
                           *(f"{name}:{request.headers[name]}" for name in names.split(";")), "", names,
                           hashlib.sha256(request.body).hexdigest()])
    digest = b"AWS4" + secret
    for part in [*scope.split("/"), "\n".join(["AWS4-HMAC-SHA256", request.headers["X-Amz-Date"], scope,
                                               hashlib.sha256(canonical.encode()).hexdigest()])]:
        digest = hmac.digest(digest, part.encode(), "sha256")
    return digest.hex() == signature and request.headers["X-Amz-Security-Token"] == "TOKEN"


def test_every_request_is_signed_with_the_profiles_keys(store, cameras, tmp_path):
    (tmp_path / "AWS_CONFIG_FILE").write_text("[default]\nregion = us-east-1\n[profile work]\nregion = eu-west-3\n")
    (tmp_path / "AWS_SHARED_CREDENTIALS_FILE").write_text(
        "[work]\r\naws_access_key_id = KEY\r\naws_secret_access_key = s/3+t\r\naws_session_token = TOKEN\r\n")
    refusal = 403, json.dumps({"message": "The signature does not match.\n\nx-amz-security-token:TOKEN"}).encode()
    with http_proxy(store.url, lambda request: request.forward() if is_signed(request, b"s/3+t") else refusal) as port:
        url = f"http://127.0.0.1:{port}"
        assert "No AWS keys" in store.export(*cameras, "--aws-sign", status=1, url=url)
        message = store.export(*cameras, "--aws-sign", status=1, url=url, AWS_REGION="eu-west-3",
                               AWS_ACCESS_KEY_ID="KEY", AWS_SECRET_ACCESS_KEY="wrong", AWS_SESSION_TOKEN="TOKEN")
        assert "does not match" in message and "TOKEN" not in message
        store.export(*cameras, "--aws-sign", url=url, AWS_PROFILE="work")
        store.export(*cameras, "--aws-sign", "--window", "tumbling:1m", url=url, AWS_PROFILE="work")
    store.assert_matches("average_speed", *SPEED_COLUMNS)
