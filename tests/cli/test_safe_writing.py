"""Whatever stops a command that writes, the old files stay whole, nothing is left behind, and it says what happened."""
import json
import os
import resource
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest

from conftest import ROOT, TIDEMARK, tidemark
from made_up import steady, write
from services.scripted_kinesis import ScriptedKinesis

# Root may write anywhere, unless it gives up its capabilities.
UNPRIVILEGED = ["setpriv", "--bounding-set=-all", "--inh-caps=-all"] if os.geteuid() == 0 else []
CAMERAS = ROOT / "tests/fixtures/scenario-v2.tidemark.json"
TRIPS = ROOT / "tests/fixtures/scenario-v1-faults.tidemark.json"


def writer(command, out, old, new, long):
    """Arguments that write to the current folder: a little, something else, and enough to be interrupted."""
    return {size: [*map(str, command), *out, *more] for size, more in (("old", old), ("new", new), ("long", long))}


def results(form):
    return writer(["run", CAMERAS, "--format", form], ["--out", "."], [], ["--window", "sliding:5m/1s"],
                  ["--window", "sliding:5m/3ms"])


def generated(kind, out):
    return writer(["generate", kind], ["--out", out], ["--records", "10"], ["--records", "1000"],
                  ["--records", "1000000" if kind == "rides" else "5000000"])


LONG_WRITERS = {"csv": results("csv"), "jsonl": results("jsonl"), "geojson": results("geojson"),
                "taxi": generated("taxi", "trips.jsonl"), "rides": generated("rides", "."),
                "cameras": generated("cameras", "passages.jsonl")}
WRITERS = {**LONG_WRITERS, "dashboards": writer(["run", TRIPS], ["--dashboards", "taxi.ndjson"], [],
                                                ["--index-prefix", "other"], [])}


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def with_old_files(folder, name):
    folder.mkdir(exist_ok=True)
    tidemark(*WRITERS[name]["old"], cwd=folder)
    return contents(folder)


def failure_of(*command, **options):
    done = subprocess.run([*map(str, command)], capture_output=True, text=True, timeout=300, **options)
    assert done.returncode == 1, done.stderr
    return done.stderr.splitlines()[-1]


def no_file_beyond(size):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    return limit


@pytest.fixture
def small_disk(tmp_path):
    """A folder on a file system of its own, which only this test can see."""
    folder = tmp_path / "disk"
    folder.mkdir()
    script = 'mount -t tmpfs -o size=256k tmpfs "$0" && echo mounted && read -r _'
    with subprocess.Popen(["unshare", "--map-root-user", "--mount", "sh", "-c", script, folder],
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        if not holder.stdout.readline():
            pytest.skip("this system allows no private mounts")
        yield Path(f"/proc/{holder.pid}/root{folder}")


@pytest.mark.parametrize("name", WRITERS)
def test_a_full_disk_is_named(small_disk, name):
    before = with_old_files(small_disk, name)
    with pytest.raises(OSError, match="No space"):
        (small_disk / "ballast").write_bytes(bytes(300_000))
    message = failure_of(TIDEMARK, *WRITERS[name]["new"], cwd=small_disk)
    assert "No space left on device" in message and "unchanged" in message
    (small_disk / "ballast").unlink()
    assert contents(small_disk) == before


@pytest.mark.parametrize("name", WRITERS)
def test_running_out_of_room_in_the_middle_of_a_file(tmp_path, name):
    before = with_old_files(tmp_path / "out", name)
    message = failure_of(TIDEMARK, *WRITERS[name]["new"], cwd=tmp_path / "out", preexec_fn=no_file_beyond(3000))
    assert any(file in message for file in before) and "unchanged" in message
    assert contents(tmp_path / "out") == before


@pytest.mark.parametrize("name", WRITERS)
def test_a_read_only_folder_is_named(tmp_path, name):
    before = with_old_files(tmp_path / "out", name)
    (tmp_path / "out").chmod(0o555)
    message = failure_of(*UNPRIVILEGED, TIDEMARK, *WRITERS[name]["new"], cwd=tmp_path / "out")
    assert any(file in message for file in before) and "Permission denied" in message
    assert contents(tmp_path / "out") == before


def test_a_write_protected_file_is_kept(tmp_path):
    before = with_old_files(tmp_path / "out", "csv")
    (tmp_path / "out/summary.json").chmod(0o444)
    message = failure_of(*UNPRIVILEGED, TIDEMARK, *WRITERS["csv"]["new"], cwd=tmp_path / "out")
    assert "summary.json: Permission denied" in message
    assert contents(tmp_path / "out") == before


@pytest.mark.parametrize("command", [["run", CAMERAS], ["generate", "rides", "--records", 10]], ids=["run", "generate"])
def test_a_folder_that_cannot_be_made_is_named(tmp_path, command):
    (tmp_path / "locked").mkdir(0o555)
    message = failure_of(*UNPRIVILEGED, TIDEMARK, *command, "--out", tmp_path / "locked/new")
    assert "locked/new: Permission denied" in message


@pytest.mark.parametrize("name, last", [("csv", "summary.json"), ("rides", "fares.csv"),
                                        ("cameras", "passages-monitors.csv")])
def test_no_file_of_a_set_is_replaced_if_the_last_cannot_be(tmp_path, name, last):
    folder = tmp_path / "out"
    before = with_old_files(folder, name)
    (folder / last).rename(tmp_path / last)
    (folder / last).mkdir()
    assert last in failure_of(TIDEMARK, *WRITERS[name]["new"], cwd=folder)
    (folder / last).rmdir()
    (tmp_path / last).rename(folder / last)
    assert contents(folder) == before


def has_begun_a_file(process, folder):
    try:
        return any(os.readlink(link).startswith(f"{folder}/") and link.stat().st_size > 0
                   for link in Path(f"/proc/{process.pid}/fd").iterdir())
    except FileNotFoundError:
        return False


def interrupted(arguments, folder, stop, is_under_way):
    """The exit status and standard error of a command that gets a signal once it is under way."""
    with subprocess.Popen([TIDEMARK, *arguments], cwd=folder, stderr=subprocess.PIPE, text=True) as process:
        while not is_under_way(process):
            assert process.poll() is None, process.stderr.read()
            time.sleep(0.001)
        process.send_signal(stop)
        said = process.stderr.read()
    return process.returncode, said


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL], ids=["Ctrl-C", "kill -9"])
@pytest.mark.parametrize("name", LONG_WRITERS)
def test_a_signal_in_the_middle_of_a_file(tmp_path, name, stop):
    folder = tmp_path / "out"
    before = with_old_files(folder, name)
    status, said = interrupted(WRITERS[name]["long"], folder, stop, lambda process: has_begun_a_file(process, folder))
    if stop == signal.SIGINT:
        assert status == 1 and "Cancelled" in said and "unchanged" in said
    else:
        assert status == -signal.SIGKILL
    assert contents(folder) == before


@pytest.mark.parametrize("form, name", [("csv", "windows.csv"), ("jsonl", "windows.jsonl"), ("csv", "late.csv"),
                                        ("csv", "rejected.csv"), ("csv", "summary.json")])
@pytest.mark.parametrize("given", ["itself", "its folder", "a link"])
def test_a_result_never_replaces_an_input(tmp_path, form, name, given):
    folder = tmp_path / "out"
    folder.mkdir()
    data = write(folder, steady(5), name)
    (tmp_path / "link").symlink_to(data)
    before = contents(folder)
    source = {"itself": data, "its folder": folder, "a link": tmp_path / "link"}[given]
    message = failure_of(TIDEMARK, "run", "events", source, "--time", "time", "--format", form, "--out", folder)
    assert f"{name} is an input" in message
    assert contents(folder) == before


@pytest.mark.parametrize("output", [("--out", "."), ("--dashboards", "summary.json"),
                                    ("--dashboards", "scenario-data/zones.geojson"),
                                    ("--dashboards", "scenario-data/trips/part-1.csv")], ids=" ".join)
def test_no_output_replaces_the_scenario_or_what_it_reads(tmp_path, output):
    folder = tmp_path / "work"
    shutil.copytree(TRIPS.parent / "scenario-data", folder / "scenario-data")
    shutil.copy(TRIPS, folder / "summary.json")
    before = {path: path.read_bytes() for path in folder.rglob("*.*")}
    assert "is an input" in failure_of(TIDEMARK, "run", "summary.json", *output, cwd=folder)
    assert {path: path.read_bytes() for path in folder.rglob("*.*")} == before


class Stream:
    """A scripted stream of 600 records, the first ten of which are already in the capture."""

    def __init__(self, kinesis, folder):
        self.kinesis, self.folder, self.capture = kinesis, folder, folder / "capture.jsonl"
        self.arguments = ["run", "events", "kinesis://trips", "--time", "time", "--until", "end", "--capture",
                          self.capture, "--out", folder / "out"]
        kinesis.page_size = 1000
        kinesis.add_shard(0)
        kinesis.put(0, steady()[:10])
        tidemark(*self.arguments)
        self.recorded, self.results = self.capture.read_bytes(), contents(folder / "out")
        kinesis.put(0, steady()[10:])

    def assert_nothing_is_lost(self):
        assert self.capture.read_bytes().startswith(self.recorded)
        assert contents(self.folder / "out") == self.results
        tidemark(*self.arguments)
        assert json.loads((self.folder / "out/summary.json").read_text())["counted"] == 600


@pytest.fixture
def stream(tmp_path, monkeypatch):
    kinesis = ScriptedKinesis()
    for name in [name for name in os.environ if name.startswith("AWS_")]:
        monkeypatch.delenv(name)
    for name, value in {**kinesis.env, "no_proxy": "127.0.0.1", "AWS_CONFIG_FILE": os.devnull,
                        "AWS_SHARED_CREDENTIALS_FILE": os.devnull}.items():
        monkeypatch.setenv(name, value)
    yield Stream(kinesis, tmp_path)
    kinesis.close()


def test_a_capture_that_ran_out_of_room_resumes(stream):
    message = failure_of(TIDEMARK, *stream.arguments, preexec_fn=no_file_beyond(len(stream.recorded) + 3000))
    assert "capture.jsonl: File too large" in message and "resume" in message
    stream.assert_nothing_is_lost()


def test_a_read_only_capture_is_named(stream):
    stream.capture.chmod(0o400)
    assert "capture.jsonl: Permission denied" in failure_of(*UNPRIVILEGED, TIDEMARK, *stream.arguments)
    stream.capture.chmod(0o600)
    stream.assert_nothing_is_lost()


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL], ids=["Ctrl-C", "kill -9"])
def test_an_interrupted_capture_resumes(stream, stop):
    stream.kinesis.page_size = 1
    status, said = interrupted(stream.arguments, stream.folder, stop,
                               lambda _: stream.capture.stat().st_size > len(stream.recorded) + 200)
    assert status == -signal.SIGKILL or (status == 1 and "--capture to resume" in said)
    stream.kinesis.page_size = 1000
    stream.assert_nothing_is_lost()


def test_a_capture_is_never_recorded_over_other_data(stream):
    write(stream.folder, steady(5), stream.capture.name)
    before = stream.capture.read_bytes()
    assert "capture.jsonl" in failure_of(TIDEMARK, *stream.arguments)
    assert stream.capture.read_bytes() == before
