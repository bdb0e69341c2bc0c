"""Renders manifests, and reads from them what a kubelet would: a container's variables, arguments and files."""

import re
import subprocess
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import yaml  # type: ignore[import-untyped]

ROOT = Path(__file__).resolve().parents[2]
NAMESPACE = "turnstone"
Object = dict[str, Any]
# The keys of each Secret, by its name.
Secrets = Mapping[str, Mapping[str, str]]


def only(spec: Object, known: str) -> Object:
    """A field that these tests passed over would be one that they claim to have run, and have not."""
    unknown = spec.keys() - set(known.split())
    assert not unknown, f"The tests do not handle {sorted(unknown)} in {spec}"
    return spec


@dataclass(frozen=True)
class Timings:
    min_ready: int
    pre_stop: int
    grace: int


@dataclass(frozen=True)
class Deployment:
    name: str
    replicas: int
    timings: Timings
    labels: dict[str, str]
    annotations: dict[str, str]
    pod: Object

    @property
    def container(self) -> Object:
        container: Object = self.pod["containers"][0]
        return container

    @property
    def service(self) -> str:
        [option] = [word for word in self.container["args"] if word.startswith("--services=")]
        return str(option.removeprefix("--services="))


@dataclass(frozen=True)
class Manifests:
    objects: list[Object]

    @classmethod
    def printed_by(cls, *command: str | Path) -> Self:
        return cls([found for found in yaml.safe_load_all(subprocess.check_output(command)) if found])

    @classmethod
    def trial(cls, checkout: Path = ROOT) -> Self:
        return cls.printed_by("kubectl", "kustomize", checkout / "deploy/kubernetes/overlays/trial")

    def of_kind(self, kind: str) -> dict[str, Object]:
        return {found["metadata"]["name"]: found for found in self.objects if found["kind"] == kind}

    def deployments(self) -> list[Deployment]:
        scalers = [scaler["spec"] for scaler in self.of_kind("HorizontalPodAutoscaler").values()]
        fewest = {scaler["scaleTargetRef"]["name"]: scaler["minReplicas"] for scaler in scalers}
        deployments = []
        for name, found in self.of_kind("Deployment").items():
            spec = only(found["spec"], "replicas minReadySeconds strategy selector template")
            assert spec["strategy"] == {"rollingUpdate": {"maxUnavailable": 0, "maxSurge": 1}}
            pod = spec["template"]["spec"]
            [container] = pod["containers"]
            sleep = only(container["lifecycle"], "preStop")["preStop"]["sleep"]["seconds"]
            timings = Timings(spec["minReadySeconds"], sleep, pod["terminationGracePeriodSeconds"])
            metadata = spec["template"]["metadata"]
            replicas = fewest.get(name) or spec["replicas"]
            deployments.append(Deployment(name, replicas, timings, metadata["labels"], metadata["annotations"], pod))
        return deployments

    def variables(self, deployment: Deployment, secrets: Secrets) -> dict[str, str]:
        container = deployment.container
        variables: dict[str, str] = {}
        for source in container.get("envFrom", []):
            name = only(only(source, "configMapRef")["configMapRef"], "name")["name"]
            variables |= self.of_kind("ConfigMap")[name]["data"]

        def secret(source: Object) -> str | None:
            keys = secrets[source["name"]]
            return keys.get(source["key"]) if source.get("optional") else keys[source["key"]]

        return with_env(variables, container, deployment.annotations, secret)


def with_env(
    inherited: Mapping[str, str], container: Object, annotations: Mapping[str, str], secret: Callable[[Object], str | None]
) -> dict[str, str]:
    """Adds the container's `env`. `secret` reads a `secretKeyRef`, or gives None to leave its variable out."""
    fields = {f"metadata.annotations['{key}']": value for key, value in annotations.items()}
    variables = dict(inherited)
    for entry in container.get("env", []):
        if "value" in entry:
            variables[entry["name"]] = expand(entry["value"], variables)
        elif field := entry["valueFrom"].get("fieldRef"):
            variables[entry["name"]] = fields[only(field, "apiVersion fieldPath")["fieldPath"]]
        elif (value := secret(only(entry["valueFrom"], "secretKeyRef")["secretKeyRef"])) is not None:
            variables[entry["name"]] = value
    return variables


def expand(text: str, variables: Mapping[str, str]) -> str:
    """`$(NAME)` is that variable if there is one, and `$$` is a dollar sign."""
    return re.sub(r"\$\$|\$\((\w+)\)", lambda found: variables.get(found[1], found[0]) if found[1] else "$", text)


def write_volumes(pod: Object, secrets: Secrets, folder: Path) -> dict[str, Path]:
    """Gives the folder that belongs at each of the container's mount paths."""
    volumes = {volume["name"]: only(volume, "name secret projected") for volume in pod.get("volumes", [])}
    folders = {}
    for mount in pod["containers"][0].get("volumeMounts", []):
        volume = volumes[only(mount, "name mountPath readOnly")["name"]]
        if "secret" in volume:
            spec = only(volume["secret"], "secretName items defaultMode")
            sources = [(spec["secretName"], spec["items"])]
        else:
            spec = only(volume["projected"], "sources defaultMode")
            projections = [only(only(source, "secret")["secret"], "name items") for source in spec["sources"]]
            sources = [(projection["name"], projection["items"]) for projection in projections]
        target = folders[mount["mountPath"]] = folder / volume["name"]
        target.mkdir()
        target.chmod(0o755)
        for name, items in sources:
            for item in items:
                file = target / only(item, "key path")["path"]
                file.write_text(secrets[name][item["key"]])
                file.chmod(spec.get("defaultMode", 0o644))
    return folders
