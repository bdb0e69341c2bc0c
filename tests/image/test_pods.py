"""The image in the manifests' pods. PostgreSQL and Redis are this machine's programs, under their Services' names."""

import secrets
import subprocess
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from callers import Site, wait_for
from containers import as_containers, memory_limit, podman
from control_plane import ControlPlane
from network import NODE, forwarding
from rated_game import play_rated_game
from resolver import resolving
from specs import NAMESPACE, ROOT, Manifests

from stores import postgres_and_redis

pytestmark = pytest.mark.usefixtures("pod_network")


@contextmanager
def running_site(manifests, folder, prefix="", **more_secrets):
    """`prefix` starts the names of the stores' Services."""
    postgres, redis = f"{prefix}postgres", f"{prefix}redis"
    keys = {
        "cluster-secret": secrets.token_hex(32),
        "database-url": f"postgres://turnstone@{postgres}/postgres",
        "redis-url": f"redis://{redis}",
    }
    with ExitStack() as stack:
        stores = stack.enter_context(postgres_and_redis("max_connections=200"))
        urls = dict(option.split("=", 1) for option in stores.options)
        for name, url in {postgres: urls["--database-url"], redis: urls["--redis-url"]}.items():
            [port] = manifests.of_kind("Service")[name]["spec"]["ports"]
            stack.enter_context(forwarding(port["port"], urlsplit(url).port))
        plane = stack.enter_context(ControlPlane(stack.enter_context(resolving(NODE)), folder))
        plane.cluster_ips = {postgres: NODE, redis: NODE}
        plane.apply_services(manifests)
        plane.start(manifests.deployments(), as_containers(manifests, {"turnstone": keys} | more_secrets))
        # The docs have people wait until the Deployments are available.
        time.sleep(max(deployment.timings.min_ready for deployment in manifests.deployments()))
        yield plane

        for pod in plane.pods:
            plane.delete(pod)
        plane.wait_for_stops()
        assert plane.faults() == []
        slowest = max(pod.exited_at - pod.signalled_at for pod in plane.pods)
        print(f"\n{len(plane.pods)} containers exited with 0, the last {slowest:.1f} s after SIGTERM")


def assert_confined(pod):
    """As the kernel has it, and not as Podman was asked."""
    process = Path("/proc", str(pod.pid()))
    status = {name.rstrip(":"): values for name, *values in map(str.split, (process / "status").read_text().splitlines())}
    assert status["Name"] == ["turnstone"]
    assert status["NSpid"][-1] == "1"
    assert status["Uid"] == status["Gid"] == ["65532"] * 4
    assert int(status["CapBnd"][0], 16) == 0
    assert (status["NoNewPrivs"], status["Seccomp"]) == (["1"], ["2"])

    script = "cat /sys/fs/cgroup/memory.max /sys/fs/cgroup/memory/memory.limit_in_bytes 2>/dev/null; touch /data/x /tmp/x"
    limit, *refusals = podman("exec", pod.name, "sh", "-c", f"({script}) 2>&1 || true").splitlines()
    assert int(limit) == memory_limit(pod.deployment.container)
    assert ["Read-only file system" in refusal for refusal in refusals] == [True, True]

    # The secrets are files, so nothing that shows a process's variables shows them.
    assert b"_FILE=" in (variables := (process / "environ").read_bytes())
    assert b"://" not in variables
    assert b"TURNSTONE_CLUSTER_SECRET=" not in variables


def is_admin(player):
    try:
        player.call("AdminService/ListReports")
    except SystemExit as refusal:
        if "answered 403" in str(refusal):
            return False
        raise
    return True


def test_the_trial_overlay_plays_a_rated_game_and_stops_in_time(tmp_path):
    with running_site(Manifests.trial(), tmp_path) as plane:
        winner = play_rated_game(Site(plane.gateway_url))
        for pod in plane.pods:
            assert_confined(pod)

        assert not is_admin(winner)
        podman("exec", plane.behind("player")[0].name, "turnstone", "admin", "grant", winner.name)
        wait_for("the new admin's rights", lambda: is_admin(winner))


def certificate(folder, hosts):
    """The keys of a TLS Secret, from an authority of its own."""

    def make(name, *options):
        command = ["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes"]
        command += ["-subj", f"/CN={name}", "-keyout", f"{name}.key", "-out", f"{name}.crt", *options]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)

    make("ca")
    names = "subjectAltName=" + ",".join(f"DNS:{host}" for host in hosts)
    make("tls", "-CA", "ca.crt", "-CAkey", "ca.key", "-addext", names, "-addext", "basicConstraints=CA:FALSE")
    return {name: (folder / name).read_text() for name in ("ca.crt", "tls.crt", "tls.key")}


def test_the_chart_with_tls_between_pods_does_too(tmp_path):
    values = "trial.postgres.enabled=true,trial.redis.enabled=true,tls.enabled=true,tls.secret=between-pods"
    chart = ROOT / "deploy/helm/turnstone"
    manifests = Manifests.printed_by("helm", "template", "turnstone", chart, f"--namespace={NAMESPACE}", f"--set={values}")
    keys = certificate(tmp_path, manifests.of_kind("Deployment"))
    with running_site(manifests, tmp_path, "turnstone-", **{"between-pods": keys}) as plane:
        play_rated_game(Site(plane.gateway_url))
        for pod in plane.pods:
            scheme = "http" if pod.deployment.service == "gateway" else "https"
            assert f"listening on {scheme}://" in pod.log.read_text()
