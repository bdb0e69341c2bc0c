"""The chart and the Kustomize paths, judged by a real kube-apiserver."""

import json

import pytest

import references
from api_server import api_server
from manifests import EVERYTHING, MANIFESTS, TRIAL, kustomization, parse
from programs import ROOT, attempt, refusal, run


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with api_server(tmp_path_factory.mktemp("api-server")) as server:
        namespace = (MANIFESTS / "base/namespace.yaml").read_text()
        server.applied("-f", "-", input=f"{namespace}---\n{namespace.replace('name: turnstone', 'name: games')}")
        yield server


def test_pods_that_break_pod_security_are_refused(server, tmp_path):
    patch = {"target": {"kind": "Deployment"}, "patch": '[{"op": "remove", "path": "/spec/template/spec/securityContext"}]'}
    folder = kustomization(tmp_path / "unsafe", resources=["ours/base"], patches=[patch])
    assert "PodSecurity" in refusal(*server.apply, "--dry-run=server", "-k", folder)

    values = {"pods": {"volumes": [{"name": "node", "hostPath": {"path": "/srv"}}]}}
    assert "PodSecurity" in attempt(*server.release_command("unsafe"), input=json.dumps(values)).stderr


def test_the_gateway_api_overlay_is_accepted_with_the_components(server, tmp_path):
    components = ["ours/components/queue-wait", "ours/components/backup"]
    folder = kustomization(
        tmp_path / "site", namespace="turnstone", resources=["ours/overlays/gateway-api"], components=components
    )
    site = server.applied("--dry-run=server", "-k", folder)
    references.check(site)
    assert [len(site.of_kind(kind)) for kind in ("HTTPRoute", "Ingress", "CronJob")] == [1, 0, 1]
    autoscaler = site.named("HorizontalPodAutoscaler", "matchmaking")["spec"]
    assert [metric["type"] for metric in autoscaler["metrics"]] == ["Resource", "Pods"]


# The trial has every workload, so only it goes back.
@pytest.mark.parametrize(("overlay", "goes_back"), [("trial", True), ("managed", False)])
def test_an_overlay_upgrades_the_released_one_in_place(server, tmp_path, overlay, goes_back):
    # The archive is `git archive COMMIT:deploy/kubernetes`.
    run("tar", "-xzf", ROOT / "tests/deploy/released/format-1.tar.gz", cwd=tmp_path)

    def identities(objects):
        """A ConfigMap's name holds a hash of its content."""
        return {item["metadata"]["uid"] for item in objects if item["kind"] != "ConfigMap"}

    released = server.applied("-k", tmp_path / "overlays" / overlay)
    rollout = *server.kubectl, "--namespace=turnstone", "rollout"
    run(*rollout, "pause", "deployment/gateway")
    upgraded = server.applied("-k", MANIFESTS / "overlays" / overlay)
    # The docs hold a service back in this way.
    assert upgraded.named("Deployment", "gateway")["spec"]["paused"]
    run(*rollout, "resume", "deployment/gateway")
    assert identities(released) < identities(upgraded)
    references.check(upgraded)
    assert len(upgraded.named("HorizontalPodAutoscaler", "matchmaking")["spec"]["metrics"]) == 1
    for deployment in upgraded.of_kind("Deployment"):
        # The program refuses a secret that it gets in both ways.
        names = {variable["name"] for variable in references.container(deployment)["env"]}
        assert not names & {f"{name}_FILE" for name in names}
    for ingress in released.of_kind("Ingress"):
        now = upgraded.named("Ingress", ingress["metadata"]["name"])
        assert now["spec"] == ingress["spec"]
        assert now["metadata"]["annotations"].keys() == ingress["metadata"]["annotations"].keys()

    if goes_back:
        restored = server.applied("-k", tmp_path / "overlays" / overlay)
        for workload in released.of_kind("Deployment", "StatefulSet"):
            assert restored.named(workload["kind"], workload["metadata"]["name"])["spec"] == workload["spec"]


def test_a_released_overlay_with_a_prefix_is_upgraded_by_force(server, tmp_path):
    run("tar", "-xzf", ROOT / "tests/deploy/released/format-1.tar.gz", cwd=tmp_path)
    before, after = (
        kustomization(tmp_path / name, namePrefix="club-", resources=[overlay])
        for name, overlay in [("before", "../overlays/trial"), ("after", "ours/overlays/trial")]
    )
    server.applied("-k", before)
    assert "immutable" in refusal(*server.apply, "-k", after)
    references.check(server.applied("--force", "-k", after))


def test_two_releases_share_a_namespace_and_one_is_upgraded_and_removed(server):
    def release(name, values):
        result = attempt(*server.release_command(name), input=json.dumps(values))
        assert (result.returncode, result.stderr) == (0, "")  # Pod Security only warns of a workload.
        return parse(run(*server.helm, "get", "manifest", name, "--namespace=games")), result.stdout

    def left_of(name):
        kinds = "deployment,statefulset,cronjob,service,configmap,networkpolicy,persistentvolumeclaim"
        selector = f"app.kubernetes.io/instance={name}"
        return run(*server.kubectl, "get", kinds, "--namespace=games", "-l", selector, "--output=name").split()

    club, _ = release("club", TRIAL)
    school, _ = release("school", {})
    references.check(club, school)

    school, notes = release("school", EVERYTHING)
    references.check(school, club)
    references.check(club, school)
    hosts = references.peers(school.named("Deployment", "school-gateway")).values()
    assert notes.partition("must name these hosts:")[2].split() == sorted(hosts)

    before = left_of("school")
    run(*server.helm, "uninstall", "club", "--namespace=games")
    assert left_of("club") == ["persistentvolumeclaim/club-backup"]
    assert left_of("school") == before
