"""What Helm and Kustomize make of the values, without a server."""

import itertools
import json
import re
import shutil

import pytest
import yaml

import references
from api_server import CUSTOM_KINDS
from manifests import CHART, EVERYTHING, TRIAL, chart, kustomization, kustomize, template_command
from programs import ROOT, refusal, run, turnstone


def test_the_rendered_files_are_current_and_stale_ones_are_noticed(tmp_path):
    run(ROOT / "scripts/render-manifests", "--check")

    for folder in ("deploy", "scripts"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    values = tmp_path / "deploy/helm/turnstone/values.yaml"
    values.write_text(values.read_text().replace("dnsCacheSeconds: 30", "dnsCacheSeconds: 31"))
    assert "base/deployments.yaml is stale" in refusal(tmp_path / "scripts/render-manifests", "--check")


def test_helm_finds_no_fault_in_the_chart():
    run("helm", "lint", "--strict", "--kube-version=1.30.0", CHART, "--values", ROOT / "tests/deploy/everything.yaml")


@pytest.mark.parametrize(
    ("values", "complaint"),
    [
        ({"replicaCount": 3}, "replicaCount"),
        ({"services": {"games": {"replicas": 3}}}, "games"),
        ({"services": {"game": {"replicas": "three"}}}, "replicas"),
        ({"services": {"game": {"resources": {"limits": {"memory": "1GB"}}}}}, "memory"),
        ({"services": {"gateway": {"databaseUrl": {"key": "url"}}}}, "databaseUrl"),
        ({"services": {"game": {"autoscaling": {"enabled": True}}}}, "services.game.autoscaling needs maxReplicas"),
        ({"services": {"matchmaking": {"autoscaling": {"minReplicas": 9}}}}, "minReplicas above maxReplicas"),
        ({"services": {"matchmaking": {"resources": {"requests": None}}}}, "needs resources.requests.cpu"),
        ({"settings": {"TURNSTONE_LOG_LEVL": "debug"}}, "TURNSTONE_LOG_LEVL"),
        ({"settings": {"TURNSTONE_DATABASE_URL": "postgres://db"}}, "TURNSTONE_DATABASE_URL"),
        ({"services": {"matchmaking": {"replicas": 9}}}, "minReplicas above maxReplicas"),
        ({"image": {"repository": "images.example.org:5000/turnstone:0.1.0"}}, "repository"),
        ({"dnsCacheSeconds": -1}, "dnsCacheSeconds"),
        ({"host": "https://games.example.org"}, "host"),
        ({"ingress": {"enabled": True}}, "need host"),
        ({"host": "games.example.org", "httpRoute": {"enabled": True}}, "needs parentRefs"),
        ({"tls": {"enabled": True}}, "tls needs secret"),
        ({"tls": {"gateway": True}}, "needs tls.enabled"),
        ({"prometheusRule": {"enabled": True}}, "needs serviceMonitor"),
        ({"secrets": {"smtpUrl": {"enabled": True}}}, "for the links in mail"),
        ({"pods": {"labels": {"app.kubernetes.io/name": "ours"}}}, "pods.labels cannot set"),
        ({"backup": {"keep": 0}}, "keep"),
        ({"fullnameOverride": "1st.club"}, "cannot start the names of Services"),
    ],
)
def test_a_wrong_value_is_refused_by_name(values, complaint):
    assert complaint in refusal(*template_command("club"), input=json.dumps(values))


def documented_yaml():
    blocks = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs/kubernetes.md").read_text(), re.DOTALL)
    return [block for block in map(yaml.safe_load, blocks) if isinstance(block, dict)]


def test_the_documented_values_are_accepted():
    known = yaml.safe_load((CHART / "values.yaml").read_text())
    examples = [values for values in documented_yaml() if values.keys() & known.keys()]
    assert len(examples) >= 4
    for values in examples:
        chart(values)


def test_the_schema_has_each_of_the_programs_settings_that_the_chart_does_not_own():
    variables = set(re.findall(r"env: (TURNSTONE_\w+)", run(turnstone(), "serve", "--help")))
    owned = r"TURNSTONE_((METRICS_)?LISTEN|DATA_DIR|SERVICES|PEER|TLS_\w+|(DATABASE|REDIS|SMTP)_URL\w*|\w+_SECRET\w*)"
    schema = json.loads((CHART / "values.schema.json").read_text())
    allowed = {name for name in schema["definitions"]["settings"]["properties"] if name.startswith("TURNSTONE_")}
    assert allowed == {name for name in variables if not re.fullmatch(owned, name)}


@pytest.mark.parametrize(("values", "cached"), [({}, 30), ({"dnsCacheSeconds": 0}, 0), ({"dnsCacheSeconds": 300}, 300)])
def test_pods_outlast_the_dns_cache(values, cached):
    looks_up_every, exits_within, progress_deadline = 2, 10, 600
    for deployment in chart(values).of_kind("Deployment"):
        sleep = references.container(deployment)["lifecycle"]["preStop"]["sleep"]["seconds"]
        assert sleep > cached + looks_up_every
        assert cached + looks_up_every < deployment["spec"]["minReadySeconds"] < progress_deadline
        assert references.template(deployment)["spec"]["terminationGracePeriodSeconds"] > sleep + exits_within


def test_values_reach_the_objects():
    site = chart(EVERYTHING)
    deployments = {item["metadata"]["name"].removeprefix("club-"): item for item in site.of_kind("Deployment")}
    replicas = {name: item["spec"].get("replicas") for name, item in deployments.items()}
    assert replicas == dict.fromkeys(deployments, 2) | {"game": 4, "gateway": None, "matchmaking": None}
    assert site.named("HorizontalPodAutoscaler", "club-gateway")["spec"]["maxReplicas"] == 6
    settings = site.named("ConfigMap", "club")["data"]
    assert settings["TURNSTONE_PUBLIC_URL"] == "https://games.example.org"
    assert settings["OTEL_BSP_MAX_QUEUE_SIZE"] == "1000000"

    def secrets(name):
        sources = references.template(deployments[name])["spec"]["volumes"][0]["projected"]["sources"]
        return {f"{source['secret']['name']}/{source['secret']['items'][0]['key']}" for source in sources}

    shared = {"site/cluster-secret", "cache/url"}
    assert secrets("gateway") == secrets("bot") == shared
    assert secrets("game") == shared | {"games/url"}
    assert secrets("matchmaking") == shared | {"site/matchmaking-database-url"}
    assert secrets("player") == shared | {"site/database-url", "site/smtp-url", "site/oidc-client-secret"}
    for deployment in deployments.values():
        own = references.container(deployment)
        assert own["image"] == f"images.example.org/turnstone@{EVERYTHING['image']['digest']}"
        assert all("value" in variable for variable in own["env"])

    [monitor] = site.of_kind("ServiceMonitor")
    for name in deployments:
        service = site.named("Service", f"club-{name}")
        assert monitor["spec"]["selector"]["matchLabels"].items() <= service["metadata"]["labels"].items()
        assert monitor["spec"]["endpoints"][0]["port"] in [port["name"] for port in service["spec"]["ports"]]


def test_a_changed_setting_replaces_the_pods():
    before, after = (chart({"settings": {"TURNSTONE_LOG_LEVEL": level}}) for level in ("info", "debug"))
    for old, new in zip(before.of_kind("Deployment"), after.of_kind("Deployment"), strict=True):
        assert references.template(old) != references.template(new)


def test_the_custom_resources_fit_their_schemas():
    command = "node", ROOT / "tests/deploy/check-custom-resources.js"
    objects = chart(EVERYTHING).of_kind(*CUSTOM_KINDS)
    assert len(objects) == 3
    run(*command, input=json.dumps(objects))
    assert "honourLabels" in refusal(*command, input=json.dumps(objects).replace("honorLabels", "honourLabels"))


def further_site(folder, overlay, **changes):
    """As the docs make one."""
    [recipe] = [block for block in documented_yaml() if "namePrefix" in block]
    kustomization(folder, **recipe | {"resources": [f"ours/overlays/{overlay}"]} | changes)
    (folder / "club-secrets.env").write_text("cluster-secret=unused")
    objects = kustomize(folder)
    assert not objects.of_kind("Namespace"), "Removing this site would remove the others"
    [secret] = objects.of_kind("Secret")
    for workload in objects.of_kind("Deployment", "CronJob"):
        sources = references.template(workload)["spec"]["volumes"][0]["projected"]["sources"]
        assert {source["secret"]["name"] for source in sources} == {secret["metadata"]["name"]}
    objects.remove(secret)
    return objects


def test_kustomizations_with_and_without_a_prefix_share_a_namespace_with_a_release(tmp_path):
    backup = {"components": ["ours/components/backup"]}
    sites = [
        further_site(tmp_path / "club", "trial"),
        further_site(tmp_path / "office", "trial", namePrefix="office-", **backup),
        further_site(tmp_path / "school", "gateway-api", namePrefix="school-", **backup),
        further_site(tmp_path / "plain", "trial", namePrefix="", **backup),
        chart(TRIAL, "league"),
    ]
    assert references.peers(sites[0].named("Deployment", "club-event")) == {"player": "club-player"}
    for own, other in itertools.permutations(sites, 2):
        references.check(own, other)


def test_a_prefix_leaves_a_variable_that_only_looks_like_a_services_name(tmp_path):
    variable = {"name": "TURNSTONE_OIDC_CLIENT_ID", "value": "turnstone"}
    addition = [{"op": "add", "path": "/spec/template/spec/containers/0/env/-", "value": variable}]
    patch = {"target": {"kind": "Deployment", "name": "player"}, "patch": json.dumps(addition)}
    site = kustomize(kustomization(tmp_path / "site", namePrefix="club-", resources=["ours/base"], patches=[patch]))
    assert variable in references.container(site.named("Deployment", "club-player"))["env"]
