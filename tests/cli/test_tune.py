"""`tidemark tune`, checked by arithmetic and against `tidemark run`."""
import pytest

from conftest import tidemark
from made_up import RECORDED, answer, by_arrival, event, steady, write

# Three of the first minute's records come when the newest is 5, 20 and 90 seconds past that minute.
STRAGGLERS = by_arrival(steady(997, 1) + [event(30, 65.5), event(31, 80.5), event(32, 150.5)])


@pytest.fixture
def stragglers(tmp_path):
    return ["events", write(tmp_path, STRAGGLERS), *RECORDED]


@pytest.mark.parametrize("limit, least", [("0", 90001), ("0.1%", 20001), ("0.002", 5001), ("0.3%", 0)])
def test_the_least_value_is_a_millisecond_past_the_straggler_that_must_be_kept(stragglers, limit, least):
    assert answer("tune", *stragglers, "--max-loss", limit)["out_of_orderness_ms"] == least


def test_each_point_gives_loss_delay_and_state(stragglers):
    curve = {point["out_of_orderness_ms"]: point for point in answer("tune", *stragglers)["curve"]}
    assert [curve[ms]["loss"] for ms in (0, 5001, 20001, 90001)] == [0.003, 0.002, 0.001, 0]
    assert (curve[90001]["median_delay_ms"], curve[90001]["peak_state"]) == (91000, 3)


@pytest.mark.parametrize("job", [["taxi", "demo:taxi", "--delay", "gaussian:5m"],
                                 ["events", "demo:events", "--delay", "lognormal:5s", "--key", "device",
                                  "--window", "session:5s"]])
def test_a_run_meets_the_target_with_the_answer_and_misses_it_with_a_millisecond_less(run, job):
    def loss(ms):
        summary = run(*job, "--out-of-orderness", f"{ms}ms").summary
        return summary["late"] / (summary["late"] + summary["counted"])
    least = answer("tune", *job, "--max-loss", "0.1%")["out_of_orderness_ms"]
    assert loss(least) <= 0.001 < loss(least - 1)


def test_the_settings_come_as_java_and_as_sql_which_subtracts_no_millisecond(stragglers):
    tuning = answer("tune", *stragglers, "--idleness", "1m", "--allowed-lateness", "10s")
    for line in ("forBoundedOutOfOrderness(Duration.ofMillis(10001))", "withIdleness(Duration.ofMinutes(1))",
                 "allowedLateness(Duration.ofSeconds(10))"):
        assert line in tuning["java"]
    assert "INTERVAL '20.002' SECOND" in tuning["sql"] and "no allowed lateness" in tuning["sql"]


def test_the_advised_idleness_outlasts_a_pause_that_ends_in_a_backlog(run, tmp_path):
    events = by_arrival(event(n, 400 if n % 2 and 100 < n < 400 else n, n % 2) for n in range(600))
    job = ["events", write(tmp_path, events), *RECORDED]
    tuning = answer("tune", *job)
    assert tuning["longest_gap_ms"] == 301_000 < tuning["idleness_ms"]
    assert run(*job, "--idleness", f"{tuning['idleness_ms']}ms").summary["late"] == 0


def test_a_stalled_watermark_is_not_passed_off_as_no_loss(stragglers):
    assert "never moved" in tidemark("tune", *stragglers, "--shards", 2).stdout


def test_an_order_that_we_sorted_ourselves_is_declined(tmp_path):
    done = tidemark("tune", "events", write(tmp_path, STRAGGLERS), "--time", "time", status=2)
    assert "--order file" in done.stderr and "--arrival" in done.stderr and not done.stdout


@pytest.mark.parametrize("limit", ["much", "-1%", "101%", "5", "nan"])
def test_a_limit_that_is_no_share_is_refused(stragglers, limit):
    assert "0.1%" in tidemark("tune", *stragglers, f"--max-loss={limit}", status=2).stderr
