"""The benchmarks' synthetic inputs. Each is made on first use and kept in the user's cache."""
import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
REFERENCE = ROOT / "tests/reference"
TIDEMARK = Path(os.environ.get("TIDEMARK", ROOT / "build/bin/tidemark"))
RECORDS = int(os.environ.get("TIDEMARK_BENCH_RECORDS", 5_400_000))
FOLDER = Path(os.environ.get("TIDEMARK_BENCH_DIR") or
              Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / f"tidemark-bench-{RECORDS}")

AS_JSON = "(FORMAT json, TIMESTAMPFORMAT '%Y-%m-%dT%H:%M:%S.000Z')"
QUERIES = {
    "shuffled.jsonl": "SELECT * FROM 'trips.parquet' ORDER BY hash(trip_id)",
    "disordered.jsonl": "SELECT * FROM 'trips.parquet' ORDER BY trip_id + hash(trip_id) % 3000",
    "million-keys.jsonl": "SELECT action_time, (hash(car, action_time) % 1000000)::VARCHAR AS monitor_id, speed "
                          "FROM 'cameras.jsonl'",
    "sparse.jsonl": "SELECT * FROM 'cameras.jsonl' WHERE hash(car) % 50 = 0",
    "tenfold.csv": "SELECT pickup_datetime + to_days(13 * n::INT) AS pickup_datetime, "
                   "dropoff_datetime + to_days(13 * n::INT) AS dropoff_datetime, COLUMNS('itude') "
                   "FROM 'trips.parquet', range(10) copies(n) ORDER BY n, trip_id",
    "onefold.csv": "SELECT COLUMNS('datetime'), COLUMNS('itude') FROM 'trips.parquet'",
    "exported.csv": "FROM 'trips.parquet'",
    "array.json": "FROM 'trips.parquet'",
    "nested.jsonl": "SELECT 1 AS version, t AS data FROM 'trips.parquet' t",
    "kcat.jsonl": """SELECT 'trips' AS topic, trip_id % 4 AS "partition", trip_id // 4 AS "offset",
                            epoch_ms(dropoff_datetime) AS ts, NULL AS key, to_json(t)::VARCHAR AS payload
                     FROM 'trips.parquet' t""",
    "trips.csv.zst": "FROM 'trips.parquet'",
    # Three key orders, spaces after colons and commas, and fields that are left out when they are zero.
    "irregular.jsonl": """
        SELECT '{' || array_to_string(list_filter(CASE trip_id % 3 WHEN 0 THEN pairs WHEN 1 THEN list_reverse(pairs)
                                                  ELSE list_sort(pairs) END,
                                                  lambda p: p NOT LIKE '%: 0.0'), ', ') || '}'
        FROM (SELECT trip_id, string_split(replace(trim(to_json(t)::VARCHAR, '{}'), '":', '": '), ',') AS pairs
              FROM (SELECT * REPLACE (strftime(pickup_datetime, '%Y-%m-%dT%H:%M:%SZ') AS pickup_datetime,
                                      strftime(dropoff_datetime, '%Y-%m-%dT%H:%M:%SZ') AS dropoff_datetime)
                    FROM 'trips.parquet') t)""",
}
FORMS = {
    "exported.csv": "(FORCE_QUOTE *, TIMESTAMPFORMAT '%m/%d/%Y %I:%M:%S %p')",
    "array.json": "(FORMAT json, ARRAY true)",
    "irregular.jsonl": "(FORMAT csv, HEADER false, QUOTE '', DELIMITER '\t')",
}


def call(*command, **options):
    subprocess.run([str(word) for word in command], check=True, cwd=FOLDER, **options)


def path(name):
    """The input of that name, made if it is not there."""
    FOLDER.mkdir(parents=True, exist_ok=True)
    if not (FOLDER / "trips.jsonl.lz4").exists():
        call(REFERENCE / "make-inputs", FOLDER, RECORDS)
    target = FOLDER / name
    if target.exists():
        return target
    if name in ("rides.csv", "fares.csv"):
        call(TIDEMARK, "generate", "rides", "--out", FOLDER, "--records", RECORDS // 2)
        return target
    draft = FOLDER / f"draft-{name}"
    if name.endswith(".gz"):
        with open(draft, "wb") as file:
            call("igzip", "-3", "-c", target.stem, stdout=file)
    else:
        form = FORMS.get(name, AS_JSON if name.endswith(".jsonl") else "")
        call(REFERENCE / "duckdb", "-c", f"COPY ({QUERIES[name]}) TO '{draft.name}' {form}")
    return draft.rename(target)
