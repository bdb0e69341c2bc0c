"""A real kube-apiserver. It has no nodes, so no pod runs."""

import json
import signal
import subprocess
from contextlib import ExitStack, contextmanager

from manifests import CHART, Objects
from processes import running
from programs import attempt, eventually, make_certificates, ports_in_a_row, run

# The server stores these as they come. check-custom-resources.js has their schemas.
CUSTOM_KINDS = {
    "HTTPRoute": "gateway.networking.k8s.io",
    "ServiceMonitor": "monitoring.coreos.com",
    "PrometheusRule": "monitoring.coreos.com",
}


class ApiServer:
    def __init__(self, folder):
        settings = f"HOME={folder}", f"KUBECONFIG={folder}/kubeconfig"
        self.kubectl = "env", *settings, "kubectl"
        self.helm = "env", *settings, "helm"
        # A Pod Security warning is an error. kubectl would parse the server's schema for each object that it patches.
        options = "--validate=strict", "--warnings-as-errors", "--openapi-patch=false", "--output=json"
        self.apply = *self.kubectl, "apply", *options

    def applied(self, *arguments, **options):
        return Objects(json.loads(run(*self.apply, *arguments, **options))["items"])

    def release_command(self, name):
        """It reads the values from stdin."""
        return *self.helm, "upgrade", "--install", name, CHART, "--namespace=games", "--values=-"


def definition(kind, group):
    plural = f"{kind.lower()}s"
    schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{plural}.{group}", "annotations": {"api-approved.kubernetes.io": "unapproved, a test"}},
        "spec": {
            "group": group,
            "scope": "Namespaced",
            "names": {"kind": kind, "plural": plural},
            "versions": [{"name": "v1", "served": True, "storage": True, "schema": schema}],
        },
    }


@contextmanager
def api_server(folder):
    port, etcd_port, peer_port = ports_in_a_row(3)
    make_certificates(folder)
    (folder / "tokens").write_text("test,admin,1,system:masters\n")
    cluster = {"server": f"https://127.0.0.1:{port}", "certificate-authority": "ca.crt"}
    settings = {
        "clusters": [{"name": "test", "cluster": cluster}],
        "users": [{"name": "test", "user": {"token": "test"}}],
        "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
        "current-context": "test",
    }
    (folder / "kubeconfig").touch(0o600)
    (folder / "kubeconfig").write_text(json.dumps(settings))
    etcd = f"http://127.0.0.1:{etcd_port}"
    commands = [
        f"etcd --data-dir=etcd --unsafe-no-fsync --listen-client-urls={etcd} --advertise-client-urls={etcd} "
        f"--listen-peer-urls=http://127.0.0.1:{peer_port}",
        f"kube-apiserver --etcd-servers={etcd} --bind-address=127.0.0.1 --advertise-address=127.0.0.1 "
        f"--secure-port={port} --tls-cert-file=tls.crt --tls-private-key-file=tls.key --token-auth-file=tokens "
        "--service-account-key-file=tls.crt --service-account-signing-key-file=tls.key --service-account-issuer=test "
        "--endpoint-reconciler-type=none --disable-admission-plugins=ServiceAccount",
    ]
    with ExitStack() as stack:
        for command in commands:
            stack.enter_context(running(command.split(), signal.SIGKILL, cwd=folder, stderr=subprocess.DEVNULL))
        server = ApiServer(folder)
        eventually("the API server", lambda: attempt(*server.kubectl, "get", "--raw=/readyz").returncode == 0)
        items = [definition(kind, group) for kind, group in CUSTOM_KINDS.items()]
        server.applied("-f", "-", input=json.dumps({"apiVersion": "v1", "kind": "List", "items": items}))
        run(*server.kubectl, "wait", "crd", "--all", "--for=condition=Established")
        yield server
