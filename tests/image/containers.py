"""Runs a pod's spec in Podman. Each field is applied, or is named here as one that does not reach a container."""

import os
import subprocess
from pathlib import Path

from callers import wait_for
from control_plane import Launch
from network import NODE, plug_in
from pods import Pod
from resolver import SEARCH
from specs import Deployment, Manifests, Object, Secrets, expand, only, write_volumes

UNITS = {"Mi": 1 << 20, "Gi": 1 << 30}
FOR_THE_SCHEDULER = "topologySpreadConstraints"
# `Pod` acts on these.
FOR_THE_KUBELET = "name ports readinessProbe livenessProbe lifecycle"


def podman(*arguments: str | Path) -> str:
    return subprocess.check_output(["podman", *arguments], text=True, timeout=120).strip()


def memory_limit(container: Object) -> int:
    limit = only(only(container["resources"], "requests limits")["limits"], "memory")["memory"]
    return int(limit[:-2]) * UNITS[limit[-2:]]


class Container(Pod):
    """Its process is `podman run`, which may go on for long after the container has exited."""

    def pid(self) -> int:
        return int(podman("inspect", "--format={{.State.Pid}}", self.name))

    def exit_status(self) -> int:
        wait_for("Podman to notice", lambda: podman("inspect", "--format={{.State.Running}}", self.name) == "false")
        return int(podman("inspect", "--format={{.State.ExitCode}}", self.name))

    def kill(self) -> None:
        super().kill()
        podman("rm", "--force", "--ignore", "--time=0", self.name)


def confinement(pod: Object) -> list[str]:
    """As options of `podman run`."""
    known = "containers volumes securityContext automountServiceAccountToken enableServiceLinks"
    only(pod, f"{known} terminationGracePeriodSeconds {FOR_THE_SCHEDULER}")
    [container] = pod["containers"]
    known = "image imagePullPolicy args env envFrom resources securityContext volumeMounts"
    only(container, f"{known} {FOR_THE_KUBELET}")
    # There is no API server here to give a token or the Services' variables.
    assert pod["automountServiceAccountToken"] is pod["enableServiceLinks"] is False

    user = only(pod["securityContext"], "runAsNonRoot runAsUser runAsGroup fsGroup fsGroupChangePolicy seccompProfile")
    assert user["runAsUser"] or not user["runAsNonRoot"]
    assert user["seccompProfile"] == {"type": "RuntimeDefault"}
    options = [f"--user={user['runAsUser']}:{user['runAsGroup']}"]
    options += [f"--group-add={user['fsGroup']}"] if "fsGroup" in user else []

    rights = only(container["securityContext"], "allowPrivilegeEscalation readOnlyRootFilesystem capabilities")
    options += [] if rights["allowPrivilegeEscalation"] else ["--security-opt=no-new-privileges"]
    # Unlike Kubernetes, Podman would add a /tmp that can be written, and an entry in /etc/passwd.
    options += ["--read-only", "--read-only-tmpfs=false"] if rights["readOnlyRootFilesystem"] else []
    options += ["--passwd=false"]
    options += [f"--cap-drop={name}" for name in only(rights["capabilities"], "drop")["drop"]]
    return [*options, f"--memory={memory_limit(container)}", f"--memory-swap={memory_limit(container)}"]


def as_containers(manifests: Manifests, secrets: Secrets) -> Launch:
    def launch(deployment: Deployment, number: int, folder: Path) -> Pod:
        options = confinement(deployment.pod)
        address = plug_in(number, folder / "network")
        (folder / "resolv.conf").write_text(f"nameserver {NODE}\n{SEARCH}")
        (folder / "resolv.conf").chmod(0o644)
        mounts = write_volumes(deployment.pod, secrets, folder)
        if group := deployment.pod["securityContext"].get("fsGroup"):
            for file in (file for volume in mounts.values() for file in volume.iterdir()):
                os.chown(file, 0, group)
                file.chmod(file.stat().st_mode | 0o440)
        mounts["/etc/resolv.conf"] = folder / "resolv.conf"
        options += [f"--volume={local}:{path}:ro" for path, local in mounts.items()]
        variables = manifests.variables(deployment, secrets)
        options += [f"--env={name}={value}" for name, value in variables.items()]
        options += [f"--name={folder.name}", f"--network=ns:{folder / 'network'}", "--no-hosts", "--http-proxy=false"]
        arguments = [expand(argument, variables) for argument in deployment.container["args"]]
        command = ["podman", "run", "--pull=never", *options, deployment.container["image"], *arguments]
        return Container(deployment, address, folder, command, {})

    return launch
