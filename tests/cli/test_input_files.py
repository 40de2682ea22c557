"""Formats, compressions and the ways in which people save files."""
import bz2
import csv
import gzip
import io
import json
import lzma
import random
import subprocess
import tarfile
import zipfile
from datetime import datetime, timezone

import pytest
from conftest import tidemark

START = 1706695200  # 2024-01-31 10:00:00
ROWS = [(START + 7 * i, "京A" if i % 3 else "b, \"c\"", i + 0.5) for i in range(40)]
OPTIONS = ("--key", "key", "--agg", "count,sum:value", "--window", "tumbling:1h")
EXPECTED = {key: sum(value for _, each, value in ROWS if each == key) for _, key, _ in ROWS}


def as_csv(rows=ROWS, header=("time", "key", "value"), time="%Y-%m-%d %H:%M:%S", decimal=".", **dialect):
    text = io.StringIO()
    writer = csv.writer(text, **{"lineterminator": "\n", **dialect})
    writer.writerow(header)
    for seconds, key, value in rows:
        spelt = datetime.fromtimestamp(seconds, timezone.utc).strftime(time)
        writer.writerow((spelt, key, str(value).replace(".", decimal)))
    return text.getvalue()


def objects(rows=ROWS):
    return [dict(zip(("time", "key", "value"), row)) for row in rows]


def as_json_lines(rows=ROWS, **options):
    return "".join(json.dumps(each, **options) + "\n" for each in objects(rows))


def through(*command):
    return lambda data: subprocess.run(command, input=data, capture_output=True, check=True).stdout


def zipped(data):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as file:
        file.writestr("__MACOSX/._data", b"\0\5\x16\7")
        file.writestr("folder/data", data)
    return archive.getvalue()


def tarred(data):
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w:gz") as file:
        member = tarfile.TarInfo("./data")
        member.size = len(data)
        file.addfile(member, io.BytesIO(data))
    return archive.getvalue()


def write(folder, data, name="input"):
    (folder / name).write_bytes(data.encode() if isinstance(data, str) else data)
    return folder / name


def assert_whole(results):
    assert results.summary["read"] == results.summary["counted"] == len(ROWS)
    rows = results.rows("windows")
    assert {row["key"]: float(row["sum_value"]) for row in rows} == EXPECTED
    assert {int(row["start_time"]) for row in rows} == {START * 1000}


SAVED = {
    "semicolons and decimal commas": as_csv(delimiter=";", decimal=","),
    "quoted decimal commas": as_csv(decimal=","),
    "tabs": as_csv(delimiter="\t"),
    "all quoted, CRLF, BOM": "\ufeff" + as_csv(quoting=csv.QUOTE_ALL, lineterminator="\r\n"),
    "carriage returns": as_csv(lineterminator="\r"),
    "blank rows": as_csv().replace("\n", "\n\n,,\n  \n"),
    "title": "Report,,\nExported,2024-02-01,\n\n" + as_csv(),
    "sep line": "sep=|\n" + as_csv(delimiter="|"),
    "header in words": as_csv(header=("Time ", " KEY", "Value")),
    "joined files": as_csv(ROWS[:9]) + as_csv(ROWS[9:]),
    "day first": as_csv(time="%d/%m/%Y %H:%M:%S"),
    "month first": as_csv(time="%m/%d/%Y %I:%M:%S %p"),
    "compact times": as_csv(time="%Y%m%d%H%M%S"),
    "UTF-16": as_csv().encode("utf-16"),
    "JSON Lines": as_json_lines(ensure_ascii=False, separators=(",", ":")),
    "JSON Lines, sorted and escaped": "// export\n" + as_json_lines(sort_keys=True).replace("\n", "\r\n"),
    "JSON array": json.dumps(objects()),
    "indented JSON array": json.dumps(objects(), indent=2),
    "indented JSON objects": as_json_lines(indent=2),
}

PACKERS = {
    "gzip": gzip.compress,
    "bzip2": bz2.compress,
    "xz": lzma.compress,
    "zstd": through("zstd"),
    "lz4": through("lz4"),
    "lz4 with linked, checked blocks": through("lz4", "-B4", "-BD", "-BX"),
    "zip": zipped,
    "tar.gz": tarred,
}


@pytest.mark.parametrize("way", SAVED)
def test_a_file_as_people_save_it_gives_the_clean_result(run, tmp_path, way):
    assert_whole(run("events", write(tmp_path, SAVED[way]), *OPTIONS))


@pytest.mark.parametrize("packer", PACKERS)
def test_compression_is_known_by_content(run, tmp_path, packer):
    assert_whole(run("events", write(tmp_path, PACKERS[packer](as_csv().encode())), *OPTIONS))


@pytest.mark.parametrize("packer", ["gzip", "bzip2", "xz", "zstd", "lz4"])
def test_joined_compressed_files_are_read_to_the_end(run, tmp_path, packer):
    parts = [PACKERS[packer](as_json_lines(rows).encode()) for rows in (ROWS[:7], [], ROWS[7:])]
    assert_whole(run("events", write(tmp_path, b"".join(parts)), *OPTIONS))


@pytest.mark.parametrize("damage", ["cut", "cut by a byte", "flipped"])
@pytest.mark.parametrize("packer", [name for name in PACKERS if name != "zip"])
def test_a_damaged_compressed_file_is_an_error_that_says_how_far_it_was_read(tmp_path, packer, damage):
    data = bytearray(PACKERS[packer](as_json_lines([(START + i * i, "a", i) for i in range(3000)]).encode()))
    if damage == "flipped":
        data[len(data) * 3 // 4] ^= 0x10
    else:
        del data[len(data) * 3 // 4 if damage == "cut" else -1:]
    done = tidemark("run", "events", write(tmp_path, data), "--out", tmp_path / "out", status=1)
    assert "cut short or corrupt" in done.stderr and "read up to byte" in done.stderr
    assert not (tmp_path / "out/windows.csv").exists()


def test_every_member_of_a_gzip_file_is_read_and_verified(run, tmp_path):
    text = ("time,key\n" + "".join(f"{second},k{second * 7919 % 1000}\n" for second in range(600_000))).encode()
    draw = random.Random(1)
    cuts = [0, 0, *sorted(draw.sample(range(len(text)), 300) + [2 << 20, 4 << 20]), len(text), len(text)]
    members = [gzip.compress(text[begin:end], draw.choice((0, 1, 6))) for begin, end in zip(cuts, cuts[1:])]
    assert run("events", write(tmp_path, b"".join(members), "whole")).summary["counted"] == 600_000
    for index in (0, 150, cuts.index(2 << 20) - 1, len(members) - 1):
        for byte, cause in ((-8, "checksum is wrong"), (-4, "more or less")):
            spoilt = bytearray(members[index])
            spoilt[byte] ^= 1
            path = write(tmp_path, b"".join([*members[:index], spoilt, *members[index + 1:]]), "spoilt")
            assert cause in tidemark("run", "events", path, "--out", tmp_path / "out", status=1).stderr


def test_a_folder_is_read_in_the_order_of_its_names_without_markers(run, tmp_path):
    folder = tmp_path / "parts"
    folder.mkdir()
    write(folder, as_csv(ROWS[:10]), "part-2")
    write(folder, gzip.compress(as_json_lines(ROWS[10:]).encode()), "part-10")
    write(folder, "done", "_SUCCESS")
    write(folder, "{}", "saved.tidemark.json")
    write(folder, b"crc\0\0\0\0", ".part-2.crc")
    results = run("events", folder, *OPTIONS, "--order", "file")
    assert_whole(results)
    assert results.summary["out_of_order"] == 0


def test_standard_input_is_read(run):
    assert_whole(run("events", "-", *OPTIONS, input=as_csv()))


def test_another_encoding_must_be_named(run, tmp_path):
    path = write(tmp_path, as_csv().encode("gb18030"))
    assert "--encoding" in run("events", path, *OPTIONS).rows("rejected")[0]["reason"]
    assert_whole(run("events", path, *OPTIONS, "--encoding", "GB18030"))


@pytest.mark.parametrize("text, option, value, start, total", [
    ("time,value\n01/02/2024 00:00,1\n", "--date-order", "dmy", 1706745600, 1),
    ("time,value\n01/02/2024 00:00,1\n13/01/2030,0\n01/13/2030,0\n", "--date-order", "mdy", 1704153600, 1),
    ('time,value\n60,"1,234"\n', "--decimal", "comma", 60, 1.234),
    ('time,value\n60,"1,234"\n', "--decimal", "point", 60, 1234),
    ("time,value\n45322.5,1\n", "--time-format", "spreadsheet", 1706702400, 1),
    ("sent,seen,value\n2024-01-31,2024-02-01,1\n", "--time", "seen", 1706745600, 1),
])
def test_ambiguity_names_the_option_that_settles_it(run, tmp_path, text, option, value, start, total):
    path = write(tmp_path, text)
    assert option in tidemark("run", "events", path, "--agg", "sum:value", "--out", tmp_path / "o", status=1).stderr
    row = run("events", path, "--agg", "sum:value", option, value).rows("windows")[0]
    assert (int(row["start_time"]), float(row["sum_value"])) == (start * 1000, total)


def test_a_date_far_down_the_file_settles_the_order(run, tmp_path):
    path = write(tmp_path, "time\n" + "01/02/2024 00:00\n" * 70_000 + "13/02/2024 00:00\n")
    assert run("events", path).rows("windows")[0]["start_time"] == "1706745600000"


def test_bad_rows_are_rejected_with_their_place_and_the_run_goes_on(run, tmp_path):
    lines = ["time,value", "60,1", "2024-01-31 24:00:00,1", "", "61,one", "62", "63,1,1", '64,"1', "65,1"]
    results = run("events", write(tmp_path, "\n".join(lines)), "--agg", "sum:value")
    assert results.summary["counted"] == 2
    assert [(int(row["line"]), row["text"]) for row in results.rows("rejected")] == [
        (number, lines[number - 1]) for number in (3, 5, 6, 7, 8)]


def test_bad_json_lines_are_rejected_even_at_the_top(run, tmp_path):
    lines = ['{"time":', '{"time":60}', '{"time":61} x', '{"time":62}{"time":63}', "[1]", "{}", '{"time":64}']
    results = run("events", write(tmp_path, "\n".join(lines)))
    assert [int(row["line"]) for row in results.rows("rejected")] == [1, 3, 4, 5, 6]
    assert results.summary["counted"] == 2


def test_an_array_that_is_cut_short_is_not_taken_as_whole(run, tmp_path):
    assert "cut short" in run("events", write(tmp_path, '[{"time":1},{"time":2},')).rows("rejected")[0]["reason"]


@pytest.mark.parametrize("data, cause", [
    (b"", "holds no records"),
    (b"time,value\n", "holds no records"),
    (b"time\nsoon\n7 past\n", "--time-format"),
    (bytes(range(256)), "neither text nor Parquet"),
    (b"a,b,c\n1,2,3\n", 'input:1: no event time among the columns "a", "b", "c". Name it with --time'),
])
def test_a_file_without_readable_records_is_an_error_that_names_the_cause(tmp_path, data, cause):
    assert cause in tidemark("run", "events", write(tmp_path, data), "--out", tmp_path / "o", status=1).stderr
