"""Small synthetic event files for the tests of findings, explain, tune and compare."""
import json

from conftest import tidemark

NOON = 1704110400000  # Mon 1 Jan 2024 12:00:00 UTC
RECORDED = ["--time", "time", "--arrival", "arrival", "--shard-field", "shard"]


def at(seconds):
    return NOON + round(seconds * 1000)


def event(time, arrival=None, shard=0, key="a", value=1):
    """Times are seconds after noon."""
    return {"time": at(time), "arrival": at(time if arrival is None else arrival), "shard": shard, "key": key,
            "value": value}


def steady(seconds=600, shards=2):
    """A record each second, the shards taking turns."""
    return [event(second, shard=second % shards) for second in range(seconds)]


def write(folder, events, name="events.jsonl"):
    path = folder / name
    path.write_text("".join((each if isinstance(each, str) else json.dumps(each)) + "\n" for each in events))
    return path


def by_arrival(events):
    return sorted(events, key=lambda each: each["arrival"])


def answer(*arguments):
    return json.loads(tidemark(*arguments, "--json").stdout)
