"""Times an export beside the server taking the same rows as ready-made batches.

    cd tests && python3 -m services.time_exports opensearch|mysql|mariadb [PASSAGES]

The export's time is the whole process: reading, simulating, checking and writing.
"""
import json
import statistics
import sys
import tempfile
import time
import urllib.request
from pathlib import Path

from conftest import read_rows, tidemark
from services.conftest import Server
from services.stores import SPEED_COLUMNS, Mysql, OpenSearch, passages

WARM_UP_ROUNDS = 1  # A new server is slow for whichever side comes first.
ROUNDS = 5


def timed(work):
    began = time.monotonic()
    work()
    return time.monotonic() - began


def ready_for_opensearch(store, rows):
    """The documents that the export wrote, in requests of about 5 MB, until they can be searched."""
    (hit,) = store.call("GET", f"{store.prefix}average_speed/_search?size=1")["hits"]["hits"]
    lines = [json.dumps({"index": {"_id": f"{row['end_time']}-{row['monitor_id']}"}}) + "\n" + json.dumps(
        hit["_source"] | {name: row[name] if name == "monitor_id" else json.loads(row[name]) for name in SPEED_COLUMNS},
        separators=(",", ":")) + "\n" for row in rows]
    bodies = ["".join(lines[i:i + 20_000]).encode() for i in range(0, len(lines), 20_000)]
    (model,) = store.call("GET", f"{store.prefix}average_speed/_mapping").values()

    def send():
        store.call("PUT", f"{store.prefix}ready", model)
        for body in bodies:
            request = urllib.request.Request(f"{store.url}/{store.prefix}ready/_bulk?filter_path=errors", body,
                                             {"Content-Type": "application/x-ndjson"})
            assert json.load(urllib.request.urlopen(request)) == {"errors": False}
        store.call("POST", f"{store.prefix}ready/_refresh")
    return send


def ready_for_mysql(store, rows):
    """INSERTs of 10,000 rows in one transaction, through the server's own client."""
    values = ["({start_time},{end_time},'{monitor_id}',{avg_speed},{car_count})".format(**row) for row in rows]
    script = f"CREATE TABLE {store.prefix}ready LIKE {store.table('average_speed')};\nBEGIN;\n" + "".join(
        f"INSERT INTO {store.prefix}ready ({','.join(SPEED_COLUMNS)}) VALUES {','.join(values[i:i + 10_000])};\n"
        for i in range(0, len(values), 10_000)) + "COMMIT;\n"
    return lambda: store.sql(script)


def main(name, count="60000"):
    server = Server(name, {})
    server.start()
    kind, ready = (OpenSearch, ready_for_opensearch) if name == "opensearch" else (Mysql, ready_for_mysql)
    try:
        with tempfile.TemporaryDirectory() as temporary:
            folder = Path(temporary)
            job = ["run", "cameras", passages(folder / "passages.jsonl", count=int(count), monitors=200)]
            tidemark(*job, "--out", folder)
            rows = read_rows(folder / "average_speed.csv")
            ratios = []
            for _ in range(WARM_UP_ROUNDS + ROUNDS):
                store = kind(server, folder)
                ours = timed(lambda: tidemark(*job, "--export", store.url, "--index-prefix", store.prefix,
                                              env=store.env))
                theirs = timed(ready(store, rows))
                store.clean()
                ratios.append(ours / theirs)
                print(f"{len(rows):,} rows: export {ours:.2f} s, ready-made batches {theirs:.2f} s", flush=True)
            print(f"median ratio {statistics.median(ratios[WARM_UP_ROUNDS:]):.2f}")
    finally:
        server.stop()


if __name__ == "__main__":
    main(*sys.argv[1:])
