"""Each lesson's moral, and the moments that its text points to. Expected values are worked out in the comments."""
import hashlib
import json
from datetime import datetime, timezone

from conftest import ROOT, tidemark

LESSONS = ROOT / "data/lessons"
NOON = 1_704_110_400_000


def lesson(number):
    return next(LESSONS.glob(f"{number:02}-*.tidemark.json"))


def cured(number):
    """The lesson with the options that its cure button applies."""
    guide = json.loads(next(LESSONS.glob(f"{number:02}-*.guide.json")).read_text(encoding="utf-8"))
    options = guide["cure"]["options"].items()
    return [lesson(number), *(word for name, value in options for word in (f"--{name}", value))]


def state(seconds, *scenario):
    return json.loads(tidemark("inspect", *scenario, "--at", NOON + round(seconds * 1000), "--json").stdout)


def fires_at(seconds, end, *scenario):
    """Whether the watermark reaches the window that ends `end` seconds past noon at this arrival time and no sooner."""
    last = NOON + end * 1000 - 1
    return (state(seconds - 0.001, *scenario)["watermark"] or 0) < last <= state(seconds, *scenario)["watermark"]


def counts(results):
    return [((int(row["start_time"]) - NOON) / 1000, row["key"], int(row["count"])) for row in results.rows("windows")]


def figures(results, *names):
    return tuple(results.summary[name] for name in names)


def test_first_window_waits_for_the_watermark_and_so_counts_its_straggler(run):
    # Event times 1, 4, 7 and 9, then 10, 12 and 15. The watermark 12 s - 2 s - 1 ms comes with the arrival at 13 s.
    assert counts(run(lesson(1))) == [(0, "a", 4), (10, "a", 3)]
    assert fires_at(13, 10, lesson(1))


def test_two_keys_leave_two_shards_empty_and_nothing_fires(run):
    def shard(key):
        return int(hashlib.md5(key.encode()).hexdigest(), 16) >> 126

    assert (shard("CMT"), shard("VTS")) == (0, 3)
    broken = run(lesson(2))
    assert [each["records"] for each in broken.summary["shards"]] == [16, 0, 0, 16]
    assert figures(broken, "fired", "fired_at_end") == (4, 4)

    # Trip N happens at N s, and a window fires once every shard has had a trip from its end or later.
    for end, expected in ((10, 19), (20, 31)):
        assert max(min(n for n in range(end, 33) if shard(str(n)) == each) for each in range(4)) == expected
        assert fires_at(expected, end, *cured(2))
    assert counts(run(*cured(2))) == counts(broken)


def test_idleness_frees_the_watermark_from_a_silent_shard(run):
    # Five windows of key a, and b's row in the first.
    assert figures(run(lesson(3)), "fired", "fired_at_end") == (6, 6)
    assert figures(run(*cured(3)), "fired", "fired_at_end", "late") == (6, 1, 0)
    # The timer starts at the tick of 1.2 s, and the first tick more than 10 s later is that of 11.4 s.
    assert fires_at(11.4, 10, *cured(3))


def test_idleness_loses_the_records_of_a_shard_that_was_only_cut_off(run):
    # Readings from 6, 9, 12 and 15 s come at 23 s, when shard 0 has passed 20 s.
    assert figures(run(lesson(4)), "read", "late") == (24, 4)
    assert [state(at, lesson(4))["shards"][1]["status"] for at in (8.2, 8.4)] == ["active", "idle"]
    assert run(*cured(4)).summary["late"] == 0
    assert fires_at(10, 10, lesson(4)) and fires_at(23.4, 10, *cured(4))


def test_allowed_lateness_saves_only_what_comes_before_the_window_is_removed(run):
    # The stragglers meet watermarks of 10.999 s and 15.999 s; the window goes at 9.999 s, or at 14.999 s.
    broken, mended = run(lesson(5)), run(*cured(5))
    assert (counts(broken)[0], broken.summary["late"]) == ((0, "a", 3), 2)
    assert (counts(mended)[0], mended.summary["late"]) == ((0, "a", 4), 1)


def test_record_that_fires_a_sliding_window_is_not_in_it(run):
    (row,) = run(lesson(6)).rows("average_speed")
    assert (int(row["end_time"]), int(row["car_count"])) == (1715840370000, 3)
    assert float(row["avg_speed"]) == (50 + 55 + 60) / 3
    assert len(json.loads(tidemark("inspect", lesson(6), "--at", "end", "--json").stdout)["windows"]) == 2


def test_straggler_merges_two_sessions(run):
    def sessions(seconds):
        return [(row["start"] - NOON, row["end"] - NOON, row["count"]) for row in state(seconds, lesson(7))["windows"]]

    assert sessions(20) == [(1000, 14000, 2), (20000, 30000, 1)]
    assert sessions(22) == [(1000, 30000, 4)]
    assert counts(run(lesson(7))) == [(1, "ana", 4), (24, "ben", 1), (46, "ben", 1)]
    assert [row[1] for row in counts(run(lesson(7), "--out-of-orderness", "0"))].count("ana") == 2


def test_seconds_read_as_milliseconds_fall_into_one_window_of_1970(run):
    (row,) = run(lesson(8)).rows("windows")
    assert (int(row["start_time"]), int(row["count"])) == (1704110400 // 10000 * 10000, 9)
    assert datetime.fromtimestamp(int(row["start_time"]) / 1000, timezone.utc).date().isoformat() == "1970-01-20"
    assert figures(run(*cured(8)), "fired", "fired_at_end") == (5, 1)


def test_one_fast_clock_makes_every_later_record_late(run):
    # Device a sends at 1, 4, ..., 28 s: seven of its ten records come after the bad one, at 8 s.
    assert figures(run(lesson(9)), "late", "counted") == (7, 4)
    assert figures(run(*cured(9)), "late", "counted") == (0, 11)
    assert fires_at(13, 10, *cured(9))


def test_watermarks_made_after_the_source_drop_the_slower_shard(run):
    # Shard 1's record of time t meets the watermark of t + 9 s less 1 ms, and t is odd, so its window has always
    # ended by then. Only the first, which comes before any of shard 0's, is counted.
    assert figures(run(lesson(10)), "read", "late") == (16, 7)
    assert run(*cured(10)).summary["late"] == 0
    assert fires_at(25, 10, *cured(10))


def test_alignment_keeps_a_backlog_out_of_the_state(run):
    # After ten records from each shard, the quiet one has opened ten windows and the busy one two, and the first
    # window, with both keys, has fired: 10 + 2 - 2.
    assert len(state(9.9, lesson(11))["windows"]) == 10
    # A shard is paused once it is over a minute ahead, so the quiet one holds three windows at most, the busy one two.
    assert state(9.9, *cured(11))["peak_state"]["entries"] <= 5
    broken, mended = run(lesson(11)), run(*cured(11))
    assert counts(mended) == counts(broken)
    assert mended.summary["late"] == broken.summary["late"] == 0


def test_timer_alerts_when_the_watermark_passes_it_not_the_clock(run):
    results = run(lesson(12))
    assert [row["ride_id"] for row in results.rows("long_rides")] == ["2"]
    assert [row["ride_id"] for row in results.rows("open_rides")] == ["5"]

    def timers(minutes_before_noon):
        return [(timer["ride_id"], timer["time"]) for timer in state(-60 * minutes_before_noon, lesson(12))["timers"]]

    assert timers(109) == [("2", NOON - 110 * 60_000)]  # At 10:11 the timer of 10:10 is still there.
    assert timers(105) == [("4", NOON + 15 * 60_000)]  # The START of 10:15 has fired it, and set its own.
