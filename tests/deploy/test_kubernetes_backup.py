"""The CronJob's container, as a local process on a real PostgreSQL."""

import os
import signal
import subprocess

import pytest

from local_pods import Surroundings, command
from manifests import chart
from processes import running
from programs import eventually, refusal, run

OLD = ["2020-01-01T000000Z", "2020-01-02T000000Z", "2020-01-03T000000Z"]


@pytest.fixture(scope="module")
def site():
    own = {"databaseUrl": {"key": "other-url"}}
    return chart({"backup": {"enabled": True, "keep": 2}, "services": {"game": own, "ladder": own}})


@pytest.fixture(scope="module")
def urls(stores):
    urls = {"database-url": stores.new_database(), "other-url": stores.new_database()}
    for key, url in urls.items():
        stores.query(url, f"CREATE TABLE notes AS SELECT '{key}' AS note")
    return urls


class Backup:
    def __init__(self, site, urls, authority, root):
        self.site, self.root, self.folder = site, root, root / "backups/club"
        self.urls, self.authority = dict(urls), authority
        for name in [*OLD, "by-hand"]:
            (self.folder / name).mkdir(parents=True)

    def command(self):
        surroundings = Surroundings({"club": self.urls}, self.authority)
        return command(self.site, self.site.named("CronJob", "club-backup"), surroundings, self.root)

    def names(self):
        return sorted(path.name for path in self.folder.iterdir())


@pytest.fixture
def backup(site, urls, stores, tmp_path):
    return Backup(site, urls, stores.authority, tmp_path)


def test_each_database_is_dumped_once_and_restores_and_the_oldest_backups_go(backup, stores):
    run(*backup.command())
    kept, new, other = backup.names()
    assert (kept, other) == (OLD[-1], "by-hand")
    dumps = sorted((backup.folder / new).iterdir())
    assert [dump.name for dump in dumps] == ["game.dump", "turnstone.dump"]
    restored = stores.new_database()
    for dump, note in zip(dumps, ["other-url", "database-url"], strict=True):
        assert dump.stat().st_mode & 0o077 == 0
        run("pg_restore", "--clean", "--if-exists", "--single-transaction", "--dbname", stores.as_admin(restored), dump)
        assert stores.query(restored, "SELECT note FROM notes") == [note]


def test_a_failure_at_the_second_database_leaves_nothing_and_deletes_nothing(backup):
    backup.urls["database-url"] = backup.urls["database-url"].replace("/site_", "/missing_")
    assert "does not exist" in refusal(*backup.command())
    assert backup.names() == [*OLD, "by-hand"]


def test_an_unknown_authority_is_refused(backup):
    backup.authority = ""
    assert "certificate" in refusal(*backup.command())


def test_a_killed_run_leaves_no_backup_and_the_next_clears_up(backup, stores):
    url = stores.as_admin(backup.urls["database-url"])
    with running(["psql", "-qAt", url], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        print("BEGIN; LOCK notes; SELECT 'locked';", file=holder.stdin, flush=True)
        assert holder.stdout.readline() == "locked\n"
        with running(backup.command()) as job:
            waiting = "SELECT pid FROM pg_locks WHERE NOT granted"
            eventually("the second dump to wait", lambda: run("psql", "-At", url, "-c", waiting).strip())
            os.killpg(job.pid, signal.SIGKILL)
    partial, *rest = backup.names()
    assert partial.startswith(".partial-")
    assert rest == [*OLD, "by-hand"]

    run(*backup.command())
    assert partial not in backup.names()
