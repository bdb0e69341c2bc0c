"""Renders the chart and the Kustomize paths."""

import json

import yaml

from programs import ROOT, run

CHART = ROOT / "deploy/helm/turnstone"
MANIFESTS = ROOT / "deploy/kubernetes"
SERVICES = {"gateway", "player", "game", "ladder", "matchmaking", "tournament", "bot", "event"}
TRIAL = {"trial": {"postgres": {"enabled": True}, "redis": {"enabled": True}}, "backup": {"enabled": True}}
EVERYTHING = yaml.safe_load((ROOT / "tests/deploy/everything.yaml").read_text())


class Objects(list):
    def of_kind(self, *kinds):
        return [item for item in self if item["kind"] in kinds]

    def named(self, kind, name):
        found = [item for item in self.of_kind(kind) if item["metadata"]["name"] == name]
        assert len(found) == 1, f"{len(found)} of {kind} {name}"
        return found[0]


def parse(text):
    return Objects(filter(None, yaml.load_all(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))))


def template_command(release):
    """It reads the values from stdin."""
    return "helm", "template", release, CHART, "--namespace=games", "--kube-version=1.30.0", "--values=-"


def chart(values, release="club"):
    return parse(run(*template_command(release), input=json.dumps(values)))


def kustomization(folder, **content):
    """Makes one in a new folder, in which `ours` is deploy/kubernetes."""
    folder.mkdir()
    (folder / "ours").symlink_to(MANIFESTS)
    (folder / "kustomization.yaml").write_text(json.dumps(content))
    return folder


def kustomize(folder):
    return parse(run("kubectl", "kustomize", folder))
