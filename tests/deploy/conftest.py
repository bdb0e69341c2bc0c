import itertools
import os
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

import pytest

pytest.register_assert_rewrite("local_pods", "players", "references")

from programs import make_certificates, run  # noqa: E402
from stores import postgres_and_redis  # noqa: E402

PASSWORD = r"p@ss/w%rd\n $(x)"
NUMBERS = itertools.count()


@dataclass
class Stores:
    admin_url: str
    redis_url: str
    # Who signed PostgreSQL's certificate.
    authority: str

    def new_database(self):
        """Its URL has a password, and asks for verified TLS."""
        name = f"site_{next(NUMBERS)}"
        run("psql", self.admin_url, "-c", f"CREATE DATABASE {name} OWNER site")
        address = self.admin_url.split("@")[1].split("/")[0].replace("127.0.0.1", "localhost")
        return f"postgres://site:{quote(PASSWORD, safe='')}@{address}/{name}?sslmode=verify-full"

    def as_admin(self, url):
        return f"{self.admin_url.rpartition('/')[0]}/{url.rpartition('/')[2].partition('?')[0]}"

    def query(self, url, statement):
        return run("psql", self.as_admin(url), "-qAt", "-c", "SET ROLE site", "-c", statement).split()


@pytest.fixture(scope="session")
def stores():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        authority = make_certificates(folder)["ca.crt"]
        (folder / "hba").write_text("host all turnstone 127.0.0.1/32 trust\nhostssl all site 127.0.0.1/32 scram-sha-256\n")
        if os.geteuid() == 0:
            for path in (folder, *folder.iterdir()):
                shutil.chown(path, "nobody")
        settings = "fsync=off", "ssl=on", f"ssl_cert_file={name}/tls.crt", f"ssl_key_file={name}/tls.key"
        with postgres_and_redis(*settings, f"hba_file={name}/hba") as started:
            urls = [option.partition("=")[2] for option in started.options]
            run("psql", urls[0], "-c", f"CREATE ROLE site LOGIN PASSWORD '{PASSWORD}'")
            yield Stores(*urls, authority)
