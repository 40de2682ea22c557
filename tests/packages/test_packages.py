"""Makes the .deb and the archive, unpacks each outside the checkout, and uses it as its user would."""
import contextlib
import json
import os
import re
import subprocess
import time
from pathlib import Path
from xml.etree import ElementTree

import pytest

from conftest import TIDEMARK, read_rows, reference, require

BUILD = Path(TIDEMARK).parents[1]
SCENARIO_TYPE = "application/x-tidemark-scenario+json"
# The C library, and what Xlib loads for the desktop's own cursors if it is there.
OF_THE_MACHINE = re.compile(r"(ld-linux.*|lib(c|m|dl|rt|pthread|resolv|util|nss_\w+|Xcursor|Xfixes|Xrender))\.so")
SIX_O_CLOCK = 1_704_088_800_000  # 2024-01-01 06:00:00 UTC
HOUR = 3_600_000


def output(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=600, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


class Installation:
    """An unpacked package. `prefix` holds its bin and share."""

    def __init__(self, file, prefix):
        self.file, self.prefix, self.share = file, prefix, prefix / "share"
        self.is_archive = file.suffix != ".deb"

    def environment(self, home):
        """A new user's, in which the loader notes every library that it starts."""
        return {"HOME": str(home), "XDG_RUNTIME_DIR": str(home), "PATH": f"{self.prefix}/bin:/usr/bin:/bin",
                "LANG": "C.UTF-8", "LD_DEBUG": "libs", "LD_DEBUG_OUTPUT": str(home / "loader")}

    def libraries_used(self, home):
        """Their names. Only the .deb may use the distribution's, and neither the checkout's or the cache's."""
        notes = "".join(file.read_text() for file in home.glob("loader.*"))
        paths = {Path(path).resolve() for path in re.findall(r"calling init: (/.*)", notes)}
        foreign = [path for path in paths if not (path.is_relative_to(self.prefix) or OF_THE_MACHINE.match(path.name))]
        assert [path for path in foreign if self.is_archive or not path.is_relative_to("/usr/lib")] == []
        return {path.name.split(".")[0] for path in paths}


@pytest.fixture(scope="module")
def packages(tmp_path_factory):
    """Both are made at once, since each spends its time compressing."""
    folders = {kind: tmp_path_factory.mktemp(kind) for kind in ("DEB", "TGZ")}
    makers = [subprocess.Popen(["cpack", "-G", kind, "-B", folder], cwd=BUILD) for kind, folder in folders.items()]
    assert [maker.wait() for maker in makers] == [0, 0]
    return {kind: next(folder.glob("tidemark*")) for kind, folder in folders.items()}


@pytest.fixture(scope="module", params=["DEB", "TGZ"])
def installed(request, packages, tmp_path_factory):
    file, folder = packages[request.param], tmp_path_factory.mktemp("place") / "with a space"
    folder.mkdir()
    output(*(["dpkg-deb", "-x", file, folder] if request.param == "DEB" else ["tar", "-xf", file, "-C", folder]))
    (prefix,) = folder.iterdir()
    return Installation(file, prefix)


@pytest.fixture(scope="module")
def trips(tmp_path_factory):
    """From 06:00, one a minute for two hours, each taking ten minutes to JFK. Zones 1, 2 and 3 take turns."""
    def at(minute):
        return time.strftime("%Y-%m-%d %H:%M:%S", time.gmtime(SIX_O_CLOCK // 1000 + 60 * minute))

    file = tmp_path_factory.mktemp("trips") / "trips.jsonl"
    file.write_text("".join(json.dumps({"tpep_pickup_datetime": at(n - 10), "tpep_dropoff_datetime": at(n),
                                        "PULocationID": 1 + n % 3, "DOLocationID": 132}) + "\n" for n in range(120)))
    return file


def run_taxi_job(installed, data, home):
    output("tidemark", "run", "taxi", data, "--out", "out", cwd=home, env=installed.environment(home))
    windows = [(zone, str(SIX_O_CLOCK + hours * HOUR)) for hours in (1, 2) for zone in "123"]
    for name, column, value in (("pickup_count", "pickup_count", "20"), ("trip_duration", "sum_trip_duration", "200")):
        rows = read_rows(home / f"out/{name}.csv")
        assert [((row["location"], row["timestamp"]), row[column]) for row in rows] == [(w, value) for w in windows]
    return installed.libraries_used(home)


def test_the_taxi_job_reads_lz4(installed, trips, tmp_path):
    output("lz4", trips, tmp_path / "trips.lz4")
    assert "liblz4" in run_taxi_job(installed, "trips.lz4", tmp_path)


def test_the_taxi_job_reads_parquet(installed, trips, tmp_path):
    require((BUILD / "bin/tidemark-parquet").exists(), "a build with libparquet")
    reference("duckdb", "-c", f"COPY (FROM read_json('{trips}')) TO '{tmp_path}/trips.parquet'")
    assert "libparquet" in run_taxi_job(installed, "trips.parquet", tmp_path)


@contextlib.contextmanager
def in_background(*command, **options):
    with subprocess.Popen(command, text=True, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


def test_the_demo_opens_in_a_window(installed, tmp_path):
    with in_background("Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", "1366x768x24",
                       stdout=subprocess.PIPE) as server:
        display = {"DISPLAY": ":" + server.stdout.readline().strip()}
        with in_background("tidemark", cwd=tmp_path, env={**installed.environment(tmp_path), **display},
                           stderr=subprocess.PIPE) as app:
            search = ["xdotool", "search", "--onlyvisible", "--name", "taxi.*Tidemark"]
            deadline = time.monotonic() + 200
            while subprocess.run(search, env={**os.environ, **display}, capture_output=True).returncode != 0:
                assert app.poll() is None, app.stderr.read()
                assert time.monotonic() < deadline
                time.sleep(0.1)
            assert app.poll() is None, app.stderr.read()
    assert {"libqxcb", "libqsvgicon"} <= installed.libraries_used(tmp_path)


def test_the_desktop_entry_is_valid_and_names_the_program_and_its_icon(installed):
    entry = installed.share / "applications/tidemark.desktop"
    assert output("desktop-file-validate", entry) == ""
    values = dict(line.split("=", 1) for line in entry.read_text().splitlines()[1:])
    assert os.access(installed.prefix / "bin" / values["Exec"].split()[0], os.X_OK)
    icon = ElementTree.parse(installed.share / f"icons/hicolor/scalable/apps/{values['Icon']}.svg")
    assert icon.getroot().tag == "{http://www.w3.org/2000/svg}svg"


def test_the_appstream_data_is_valid_and_leads_to_the_desktop_entry(installed):
    (file,) = (installed.share / "metainfo").iterdir()
    output("appstreamcli", "validate", "--no-net", file)
    component = ElementTree.parse(file)
    assert (installed.share / "applications" / component.findtext("launchable")).exists()


def test_a_desktop_opens_scenarios_and_no_other_json_with_tidemark(installed, tmp_path):
    output("update-mime-database", installed.share / "mime")
    output("update-desktop-database", installed.share / "applications")
    desktop = {**installed.environment(tmp_path), "XDG_DATA_DIRS": f"{installed.share}:/usr/share"}
    for name, kind in (("mine.tidemark.json", SCENARIO_TYPE), ("other.json", "application/json")):
        (tmp_path / name).write_text("{}")
        assert kind in output("gio", "info", "-a", "standard::content-type", tmp_path / name, env=desktop).split()
    assert "tidemark.desktop" in output("gio", "mime", SCENARIO_TYPE, env=desktop)


def test_man_finds_the_manual_page_and_sets_it_without_a_warning(installed, tmp_path):
    done = subprocess.run(["man", "--warnings", "tidemark"], capture_output=True, text=True, check=True,
                          env={**installed.environment(tmp_path), "MANPATH": str(installed.share / "man")})
    assert "--idleness" in done.stdout and done.stderr == ""


@pytest.mark.parametrize("typed, offered", [("expl", "explain"), ("run ta", "taxi"), ("run taxi --idl", "--idleness")])
def test_bash_completes_commands_jobs_and_options(installed, tmp_path, typed, offered):
    script = """source /usr/share/bash-completion/bash_completion; __load_completion tidemark
        COMP_LINE=$1 COMP_POINT=${#1} COMP_WORDS=($1); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
        "$(complete -p tidemark | sed 's/.*-F \\([^ ]*\\).*/\\1/')" tidemark "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
        echo "${COMPREPLY[@]}" """
    shell = {**installed.environment(tmp_path), "XDG_DATA_DIRS": str(installed.share)}
    assert output("bash", "-c", script, "bash", f"tidemark {typed}", cwd=tmp_path, env=shell).split() == [offered]


def test_what_is_bundled_comes_with_its_licence(installed):
    documents = installed.share / "doc/tidemark"
    assert "GPL-3.0" in (documents / "copyright").read_text()
    assert "MIT" in (documents / "third-party/nlohmann-json3-dev").read_text()
    if (installed.prefix / "bin/tidemark-parquet").exists():
        (arrow,) = documents.glob("third-party/arrow/libarrow-*")
        assert "Apache License" in (arrow / "LICENSE.txt").read_text()
        assert all(spdx.read_text().strip() for spdx in documents.glob("third-party/arrow/*/SPDX"))
    if installed.is_archive:
        assert "GPL-3" in (documents / "third-party/libqt6charts6").read_text()
        assert (documents / "third-party/common-licenses/GPL-3").exists()


def test_only_the_archive_carries_the_plugin_that_logs_in_to_mysql(installed):
    assert (installed.prefix / "lib/tidemark/mariadb-plugins/caching_sha2_password.so").exists() == installed.is_archive


def test_the_deb_asks_for_qts_plugins_and_a_font_with_chinese_plates(packages):
    assert "qt6-qpa-plugins" in output("dpkg-deb", "-f", packages["DEB"], "Depends")
    fonts = output("dpkg-deb", "-f", packages["DEB"], "Recommends").replace(",", " ").split()
    files = set(output("dpkg-query", "-L", *fonts).splitlines())
    assert files & set(output("fc-list", "--format", "%{file}\n", f":charset={ord('豫'):x}").splitlines())
