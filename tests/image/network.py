"""A pod network on a bridge, and addresses on it that lead to the stores, as their Services would."""

import select
import socket
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from socketserver import BaseRequestHandler, ThreadingTCPServer
from threading import Thread

# From the range for documentation. The tests have a network of their own, so it leads nowhere else.
SUBNET = "192.0.2"
NODE = f"{SUBNET}.1"


def ip(commands: str, *launcher: str) -> None:
    subprocess.run([*launcher, "ip", "-batch", "-"], input=commands, text=True, check=True)


@contextmanager
def bridge() -> Iterator[None]:
    ip(f"link add pods address 02:00:00:00:00:01 up type bridge\naddress add {NODE}/24 dev pods")
    try:
        yield
    finally:
        ip("link delete pods")


def plug_in(number: int, file: Path) -> str:
    """Makes a pod's network namespace, keeps it at that file, and gives its address."""
    address = f"{SUBNET}.{number}"
    file.touch()
    subprocess.run(["unshare", f"--net={file}", "true"], check=True)
    ip(f"link add master pods up type veth peer name eth0 netns {file}")
    ip(f"link set lo up\nlink set eth0 up\naddress add {address}/24 dev eth0", "nsenter", f"--net={file}")
    return address


@contextmanager
def forwarding(port: int, loopback_port: int) -> Iterator[None]:
    """From that port of the node."""

    class Handler(BaseRequestHandler):
        def handle(self) -> None:
            with suppress(ConnectionError), socket.create_connection(("127.0.0.1", loopback_port)) as store:
                other = {self.request: store, store: self.request}
                for end in other:
                    end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                while True:
                    for end in select.select(list(other), [], [])[0]:
                        if not (data := end.recv(1 << 16)):
                            return
                        other[end].sendall(data)

    class Server(ThreadingTCPServer):
        allow_reuse_address = daemon_threads = True
        request_queue_size = 256

    with Server((NODE, port), Handler) as server:
        Thread(target=server.serve_forever, args=[0.05]).start()
        try:
            yield
        finally:
            server.shutdown()
