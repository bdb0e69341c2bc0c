"""A real Prometheus scrapes scripts/local-cluster, loads the alert rules and answers the dashboard's queries."""

import json
import os
import re
import signal
import socket
import subprocess
from contextlib import contextmanager
from urllib.error import HTTPError
from urllib.parse import urlencode

import pytest

from players import PLAIN, Player, status
from processes import running
from programs import ROOT, TIMEOUT, eventually, ports_in_a_row, refusal, turnstone

ALERTS = ROOT / "deploy/monitoring/alerts.yaml"
DASHBOARD = (ROOT / "deploy/monitoring/dashboard.json").read_text()
REPLICAS = ["player", "game", "ladder", "matchmaking", "matchmaking", "tournament", "bot", "event"]


def local_cluster(port, metrics):
    settings = f"TURNSTONE={turnstone()}", f"TURNSTONE_METRICS_LISTEN={metrics}"
    probe = f"TURNSTONE_PROBE_URL=http://127.0.0.1:{port}"
    return ["env", *settings, probe, ROOT / "scripts/local-cluster", str(port), *REPLICAS]


@contextmanager
def prometheus(folder, targets):
    """Gives a function that waits until a query has an answer."""
    [port] = ports_in_a_row(1)
    settings = {
        "global": {"scrape_interval": "1s", "evaluation_interval": "1s"},
        "rule_files": [str(ALERTS)],
        "scrape_configs": [{"job_name": "turnstone", "static_configs": [{"targets": targets}]}],
    }
    (folder / "prometheus.yml").write_text(json.dumps(settings))
    command = ["prometheus", "--config.file=prometheus.yml", "--storage.tsdb.path=data"]

    def answer(query):
        try:
            with PLAIN.open(f"http://127.0.0.1:{port}/api/v1/query?{urlencode({'query': query})}", timeout=TIMEOUT) as reply:
                return json.load(reply)["data"]["result"]
        except HTTPError as error:
            pytest.fail(f"{query}: {error.read()}")

    with running([*command, f"--web.listen-address=127.0.0.1:{port}"], cwd=folder, stderr=subprocess.DEVNULL):
        eventually("Prometheus", lambda: status(f"http://127.0.0.1:{port}/-/ready") == 200)
        yield lambda query: eventually(query, lambda: answer(query))


def check_descriptions(targets):
    """Each metric has help text, and the docs' table has just these metrics, with their types."""
    table = re.findall(r"^\| `(turnstone_\w+)` \| (\w+) \|", (ROOT / "docs/operations.md").read_text(), re.MULTILINE)
    documented = {(name, kind.lower()) for name, kind in table}

    def scrape():
        pages = [PLAIN.open(f"http://{target}/metrics", timeout=TIMEOUT).read().decode() for target in targets]
        return "".join(pages)

    def described(text):
        return set(re.findall(r"^# HELP (\w+) .+\n# TYPE \1 (\w+)", text, re.MULTILINE))

    eventually(f"help text for each of {documented}", lambda: documented <= described(scrape()))
    assert set(re.findall(r"^# TYPE (\w+) (\w+)", scrape(), re.MULTILINE)) == documented


def test_prometheus_has_every_metric_that_the_alerts_and_the_dashboard_use(tmp_path):
    ports, metrics_ports = ports_in_a_row(11), ports_in_a_row(1 + len(REPLICAS))
    targets = [f"127.0.0.1:{port}" for port in metrics_ports]
    with (
        prometheus(tmp_path, targets) as expect,
        running(local_cluster(ports[0], targets[0]), stdout=subprocess.PIPE) as script,
    ):
        pids = {}
        while not (line := script.stdout.readline()).startswith("listening on "):
            assert line, "The script has ended"
            pids |= {name: int(pid) for name, pid in re.findall(r"^(\w+) .*, process (\d+)", line)}
        for unused in "fair_play_reports_total", "pushes_total", "webhook_attempts_total":
            expect(f"sum(turnstone_{unused}) == 0")
        expect(f"count(turnstone_open_streams) == {len(targets)}")
        ada, bob = (Player(line.split()[-1], name) for name in ("ada", "bob"))

        stream = ada.watch("GameService/WatchMyGames")
        next(stream)
        for _ in range(4):
            game_id, black, white = ada.meet(bob)
            black.call("GameService/MakeMove", gameId=game_id, move="a2a3", ply=0)
        white.call("GameService/MakeMove", gameId=game_id, move="a7a6", ply=1)
        white.call("GameService/Resign", gameId=game_id)
        ada.queue()
        with pytest.raises(HTTPError, match="404"):
            ada.call("GameService/GetGame", gameId="unknown")

        for target, service in zip(targets, ["gateway", *REPLICAS], strict=True):
            expect(f'turnstone_service_up{{instance="{target}", service="{service}"}}')
        check_descriptions(targets)
        for metric in sorted(set(re.findall(r"turnstone_[a-z_]+", ALERTS.read_text() + DASHBOARD))):
            expect(metric)
        for panel in json.loads(DASHBOARD)["panels"]:
            for target in panel["targets"]:
                expect(target["expr"].replace("$job", "turnstone"))
        expect('max(turnstone_queue_depth{pool="KB:259200:rated"}) == 1')
        expect('sum(turnstone_pairings_total{result="paired"}) == 4')
        for layer in "gateway", "service":
            expect(f'sum(turnstone_calls_total{{layer="{layer}", rpc="MatchmakingService/CreateTicket", code="ok"}}) == 9')
        expect("sum(turnstone_games_ended_total) == 1")
        # Among so few calls, one that is slow or repeated on a busy machine is enough for the two that are left out.
        expect('absent(ALERTS{alertname!~"TurnstoneMovesSlow|TurnstoneCallsFailing"})')

        # The gateway's own probes are there, under a name that TurnstoneCallsFailing leaves out.
        [probes] = set(re.findall(r'rpc!~"(.*?)"', ALERTS.read_text()))
        expect(f'turnstone_calls_total{{layer="gateway", rpc=~"{probes}"}}')
        others = expect(f'count by (rpc) (turnstone_calls_total{{layer="gateway", rpc!~"{probes}"}})')
        called = {series["metric"]["rpc"].partition("/")[0] for series in others}
        assert called == {"PlayerService", "GameService", "MatchmakingService"}

        with socket.create_connection(("127.0.0.1", ports[10])) as redis:
            redis.sendall(b"SHUTDOWN NOSAVE\r\n")
            assert redis.recv(1) == b""
        for service in "player", "ladder":
            os.kill(pids[service], signal.SIGKILL)
        for alert in "RedisDown", "MovesBlocked", "ServiceMissing":
            expect(f'ALERTS{{alertname="Turnstone{alert}"}}')


def test_the_local_cluster_refuses_metrics_ports_that_cannot_work():
    port = ports_in_a_row(20)[5]
    assert "must look like" in refusal(*local_cluster(port, "9090"))
    assert f"Port {port} is in use. Give TURNSTONE_METRICS_LISTEN" in refusal(*local_cluster(port, f"127.0.0.1:{port - 2}"))
