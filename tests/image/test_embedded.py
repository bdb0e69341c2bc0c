"""The image alone, with its own command and settings, and a volume."""

import os
from contextlib import closing, contextmanager

import pytest
from callers import Site, wait_for
from containers import podman
from network import plug_in
from rated_game import play_rated_game, rating

from api import Client

IMAGE = os.environ.get("IMAGE_NAME", "")


@contextmanager
def container(network):
    name = podman("run", "--detach", "--pull=never", f"--network=ns:{network}", "--volume=turnstone:/data", IMAGE)
    try:
        wait_for("the server to listen", lambda: "listening on" in podman("logs", name))
        yield name
        podman("stop", name)  # SIGTERM, and SIGKILL after 10 seconds.
        assert podman("inspect", "--format={{.State.ExitCode}}", name) == "0"
    finally:
        podman("rm", "--force", "--time=0", name)


@pytest.mark.usefixtures("pod_network")
def test_a_site_in_one_container_keeps_its_records_in_the_volume(tmp_path):
    network = tmp_path / "network"
    url = f"http://{plug_in(2, network)}:8080"
    with container(network) as name:
        assert podman("exec", name, "id", "-u") == "65532"
        winner = play_rated_game(Site(lambda: url))
        won = rating(winner)
        with closing(Client(url)) as browser:
            browser.connection.request("GET", "/")
            assert b"<title>" in browser.connection.getresponse().read()
        podman("exec", name, "turnstone", "backup", "/data/backup.db")
        assert podman("exec", name, "head", "-c15", "/data/backup.db") == "SQLite format 3"

    with container(network):
        assert rating(winner) == won


def test_the_image_has_authorities_for_tls_and_its_licences():
    files = ["/etc/ssl/certs/ca-certificates.crt", "/usr/share/doc/turnstone/LICENSE-MIT"]
    text = podman("run", "--rm", "--pull=never", "--network=none", "--entrypoint=cat", IMAGE, *files)
    assert "BEGIN CERTIFICATE" in text
    assert "Permission is hereby granted" in text
