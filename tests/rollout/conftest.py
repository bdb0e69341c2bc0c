import os
import secrets
import subprocess
from dataclasses import dataclass, replace
from pathlib import Path

import pytest
from control_plane import ControlPlane, Launch
from process_pods import as_processes
from resolver import SEARCH, resolving
from specs import ROOT, Deployment, Manifests

from stores import postgres_and_redis


@dataclass(frozen=True)
class Release:
    manifests: Manifests
    launch: Launch

    def deployments(self, timings=None) -> list[Deployment]:
        """Two replicas at least, so that each service has one of either release for a while."""
        found = self.manifests.deployments()
        return [replace(each, replicas=max(2, each.replicas), timings=timings or each.timings) for each in found]

    def timings(self):
        [shared] = {each.timings for each in self.manifests.deployments()}
        return shared


@pytest.fixture(scope="session", autouse=True)
def _private_network(tmp_path_factory):
    is_private = os.environ.get("OUTER_MOUNTS", mounts := str(Path("/proc/self/ns/mnt").readlink())) != mounts
    if not is_private:
        pytest.exit("Start these tests with tests/rollout/run, which gives them a network and mounts of their own.", 2)
    folder = tmp_path_factory.mktemp("etc")
    for name, text in {"resolv.conf": f"nameserver 127.0.0.1\n{SEARCH}", "nsswitch.conf": "hosts: dns\n"}.items():
        (folder / name).write_text(text)
        subprocess.run(["mount", "--no-mtab", "--bind", folder / name, Path("/etc", name)], check=True)


@pytest.fixture
def site_secrets():
    with postgres_and_redis("max_connections=200") as stores:
        urls = dict(option.removeprefix("--").split("=", 1) for option in stores.options)
        yield {"turnstone": urls | {"cluster-secret": secrets.token_hex(32)}}


@pytest.fixture
def plane(site_secrets, tmp_path):
    with resolving("127.0.0.1") as resolver, ControlPlane(resolver, tmp_path) as plane:
        yield plane


def release(variable, checkout, site_secrets):
    manifests = Manifests.trial(checkout)
    return Release(manifests, as_processes(Path(os.environ[variable]), manifests, site_secrets))


@pytest.fixture
def released(site_secrets):
    return release("TURNSTONE_RELEASED", Path(os.environ["RELEASED_CHECKOUT"]), site_secrets)


@pytest.fixture
def today(site_secrets):
    return release("TURNSTONE", ROOT, site_secrets)
