"""Runs a pod's container as a local process, with its volumes in a folder and each address moved to loopback."""

import re
import subprocess
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

from specs import expand, with_env

import references
from players import status
from processes import running
from programs import eventually, ports_in_a_row, turnstone


@dataclass
class Surroundings:
    """What the operator and the image provide."""

    # The keys of each Secret and ConfigMap, by its name.
    objects: dict[str, dict[str, str]]
    public_authorities: str = ""


def volume_files(volume, objects):
    def pick(name, items):
        return {item["path"]: objects[name][item["key"]] for item in items}

    if "projected" in volume:
        secrets = [source["secret"] for source in volume["projected"]["sources"]]
        return {path: text for secret in secrets for path, text in pick(secret["name"], secret["items"]).items()}
    if "secret" in volume:
        return pick(volume["secret"]["secretName"], volume["secret"]["items"])
    return objects[volume["configMap"]["name"]] if "configMap" in volume else {}


def command(site, workload, surroundings, root, localise=lambda text: text):
    """Writes the pod's files under `root`, and returns its command."""
    objects = surroundings.objects | {item["metadata"]["name"]: item["data"] for item in site.of_kind("ConfigMap")}
    secrets = surroundings.objects
    container = references.container(workload)
    volumes = {volume["name"]: volume for volume in references.template(workload)["spec"]["volumes"]}
    folders = {"/etc/ssl/certs": {"ca-certificates.crt": surroundings.public_authorities}}
    for mount in container["volumeMounts"]:
        volume = volumes[mount["name"]]
        folders[mount["mountPath"]] = volume_files(volume, objects if "configMap" in volume else secrets)
    for path, files in folders.items():
        folder = root / path.lstrip("/")
        folder.mkdir(parents=True, exist_ok=True)
        for name, text in files.items():
            (folder / name).write_text(text)

    variables = {}
    for source in container.get("envFrom", []):
        variables |= objects[source["configMapRef"]["name"]]
    annotations = references.annotations(workload)
    variables = with_env(variables, container, annotations, lambda source: secrets[source["name"]][source["key"]])

    def moved(text):
        return localise(re.sub("|".join(folders), lambda match: f"{root}{match[0]}", text))

    words = [moved(expand(word, variables)) for word in container.get("command", []) + container.get("args", [])]
    program = [] if "command" in container else [turnstone()]
    return ["env", *(f"{name}={moved(value)}" for name, value in variables.items()), *program, *words]


@contextmanager
def running_site(site, surroundings, folder):
    """Starts a process for each Deployment, waits for its probes, and gives the URL of each service."""
    deployments = {item["metadata"]["name"]: item for item in site.of_kind("Deployment")}
    ports = {name: dict(zip((8080, 9090), ports_in_a_row(2), strict=True)) for name in deployments}
    with ExitStack() as stack:
        processes = {}
        for name, deployment in deployments.items():

            def localise(text, own=ports[name]):
                text = re.sub(r"0\.0\.0\.0:(\d+)", lambda match: f"127.0.0.1:{own[int(match[1])]}", text)
                text = re.sub(r"//([^/]+):8080", lambda match: f"//localhost:{ports[match[1]][8080]}", text)
                # The proxy in front, and a provider that nobody asks.
                return re.sub(r"https://[a-z]+\.example\.org", f"http://127.0.0.1:{own[8080]}", text)

            line = command(site, deployment, surroundings, folder / name, localise)
            processes[name] = stack.enter_context(running(line, stdout=subprocess.PIPE))
        # All at once, since each serves for another second.
        stack.callback(lambda: [process.terminate() for process in processes.values()])

        urls = {}
        for name, deployment in deployments.items():
            line = processes[name].stdout.readline()
            assert line.startswith("listening on "), f"{name} did not start"
            urls[references.part(deployment)] = line.split()[-1]
            for kind, path in ("readinessProbe", "/readyz"), ("livenessProbe", "/healthz"):
                probe = references.container(deployment)[kind]["httpGet"]
                assert probe["path"] == path
                url = f"http://127.0.0.1:{ports[name][probe['port']]}{path}"
                eventually(f"{name}'s {kind}", lambda url=url: status(url) == 200)
        yield urls
