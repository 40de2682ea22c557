"""Exports to real MySQL and MariaDB servers."""
import threading

import pytest

from services.export_rules import ExportRules
from services.proxies import certificate, tcp_proxy
from services.stores import SPEED_COLUMNS, Mysql, passages

USERS_TABLE = ("CREATE TABLE {} (id int auto_increment primary key, start_time bigint, end_time bigint, "
               "monitor_id varchar(255), avg_speed double, car_count int)")


@pytest.fixture(params=["mysql", "mariadb"])
def store(request, server, tmp_path):
    return Mysql(server(request.param), tmp_path / "out")


@pytest.fixture
def cameras(tmp_path):
    return "cameras", passages(tmp_path / "a.jsonl")


def through(store, port):
    return store.url.replace(store.env["TIDEMARK_MYSQL_PORT"], str(port))


class TestRules(ExportRules):
    pass


def test_t_average_speed_is_made_and_left_as_users_have_it(store, cameras):
    store.export(*cameras)
    store.sql(USERS_TABLE.format(store.prefix + "theirs"))
    assert store.sql(f"DESCRIBE {store.table('average_speed')}") == store.sql(f"DESCRIBE {store.prefix}theirs")

    store.sql(f"DROP TABLE {store.table('average_speed')}; {USERS_TABLE.format(store.table('average_speed'))}")
    store.export(*cameras)
    rows = store.rows("average_speed")
    store.export(*cameras)
    assert store.rows("average_speed") == rows
    store.assert_matches("average_speed", *SPEED_COLUMNS)
    assert store.sql(f"DESCRIBE {store.table('average_speed')}") == store.sql(f"DESCRIBE {store.prefix}theirs")


def test_a_row_that_takes_our_id_after_a_truncate_is_not_ours(store, cameras):
    store.export(*cameras)
    store.sql(f"TRUNCATE {store.table('average_speed')}")
    store.add_speed({"start_time": 0, "end_time": 1, "monitor_id": "mine", "avg_speed": 1.5, "car_count": 1})
    store.export(*cameras)
    rows = store.rows("average_speed")
    assert (rows[0]["id"], rows[0]["monitor_id"]) == ("1", "mine")
    assert len(rows) == 1 + len(store.written("average_speed", "end_time"))


def test_a_table_that_cannot_hold_the_results_comes_with_its_cure(store, cameras):
    store.sql(f"CREATE TABLE {store.table('average_speed')} (start_time bigint, end_time int, monitor_id int, "
              "avg_speed float) ENGINE = MyISAM")
    message = store.export(*cameras, status=1)
    assert "Nothing was written" in message
    store.sql(message[message.index("ALTER TABLE"):message.rindex(";")])
    store.export(*cameras)
    store.assert_matches("average_speed", *SPEED_COLUMNS)


def test_a_refused_row_undoes_the_whole_export(store, cameras):
    store.export(*cameras)
    rows = store.rows("average_speed")
    with open(cameras[1], "a") as file:
        file.write('{"action_time": 1715841000, "monitor_id": "%s", "speed": 1}\n' % ("x" * 300))
    message = store.export(*cameras, "--replace", status=1)
    assert "monitor_id" in message and "Nothing was written" in message
    assert store.rows("average_speed") == rows


@pytest.mark.parametrize("moment", [b"INSERT INTO `", b"INSERT INTO tidemark_exports", b"COMMIT"])
def test_a_lost_connection_leaves_one_copy(store, cameras, moment):
    cuts = []

    def passes(data):
        if data[5:].startswith(moment) and not cuts:
            cuts.append(data)
            return False
        return True

    with tcp_proxy(int(store.env["TIDEMARK_MYSQL_PORT"]), passes) as port:
        store.export(*cameras, url=through(store, port))
    assert cuts
    store.assert_matches("average_speed", *SPEED_COLUMNS)


def test_an_export_killed_before_its_commit_leaves_the_earlier_one_whole(store, cameras):
    store.export(*cameras)
    rows = store.rows("average_speed")
    reached, killed = threading.Event(), threading.Event()

    def passes(data):
        if data[5:].startswith(b"DELETE FROM `"):
            reached.set()
            killed.wait()
        return True

    with tcp_proxy(int(store.env["TIDEMARK_MYSQL_PORT"]), passes) as port:
        with store.launch(*cameras, "--window", "tumbling:1m", url=through(store, port)) as process:
            assert reached.wait(200)
            process.kill()
        killed.set()
    assert store.rows("average_speed") == rows
    store.export(*cameras, "--window", "tumbling:1m")
    store.assert_matches("average_speed", *SPEED_COLUMNS)


def test_exports_at_the_same_time_leave_one_copy(store, cameras):
    processes = [store.launch(*cameras) for _ in range(3)]
    assert [process.communicate()[1] for process in processes if process.wait() != 0] == []
    store.assert_matches("average_speed", *SPEED_COLUMNS)


def test_a_wrong_password_is_named_but_never_shown(store, cameras):
    for message in (store.export(*cameras, status=1, TIDEMARK_MYSQL_PASSWORD="hunter2"),
                    store.export(*cameras, status=1, url=store.url.replace("@", ":hunter2@"))):
        assert "TIDEMARK_MYSQL_PASSWORD" in message and "hunter2" not in message


def test_a_server_that_the_ca_file_does_not_vouch_for_gets_nothing(store, cameras, tmp_path):
    assert "Cannot connect securely" in store.export(*cameras, "--ca-file", certificate(tmp_path)[0], status=1)
    assert store.rows("average_speed") == []
