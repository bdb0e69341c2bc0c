"""Runs a Deployment's pods as plain processes, each on a loopback address of its own."""

from pathlib import Path

from control_plane import Launch
from pods import Pod
from specs import Deployment, Manifests, Secrets, expand, write_volumes


def as_processes(program: Path, manifests: Manifests, secrets: Secrets) -> Launch:
    def launch(deployment: Deployment, number: int, folder: Path) -> Pod:
        address = f"127.0.1.{number}"
        variables = manifests.variables(deployment, secrets)
        moved = {"0.0.0.0:": f"{address}:"}
        moved |= {f"{path}/": f"{local}/" for path, local in write_volumes(deployment.pod, secrets, folder).items()}
        for name, value in variables.items():
            for start, local in moved.items():
                if value.startswith(start):
                    variables[name] = local + value.removeprefix(start)
        # All players come from one address.
        variables["TURNSTONE_NO_RATE_LIMITS"] = "true"
        arguments = [expand(argument, variables) for argument in deployment.container["args"]]
        return Pod(deployment, address, folder, [str(program), *arguments], variables)

    return launch
