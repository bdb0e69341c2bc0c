"""What Kubernetes does with Deployments and Services: it starts pods, lists the ready ones, and replaces them."""

import itertools
import random
import time
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from threading import Lock
from typing import Self

from pods import Pod
from resolver import Resolver
from specs import Deployment, Manifests, Object

# Takes the Deployment, a number that no other pod has, and an empty folder.
Launch = Callable[[Deployment, int, Path], Pod]


class ControlPlane:
    def __init__(self, resolver: Resolver, folder: Path) -> None:
        self.resolver, self.folder = resolver, folder
        # Those that have stopped stay here, for their logs.
        self.pods: list[Pod] = []
        self.services: dict[str, Object] = {}
        # Of the Services that are not headless, and that something here answers for.
        self.cluster_ips: dict[str, str] = {}
        self.numbers = itertools.count(2)
        self.lock = Lock()
        self.threads = ThreadPoolExecutor(64)
        self.stops: list[Future[None]] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        # Again afterwards, since a rollout that is under way may start one more.
        for pod in self.pods:
            pod.kill()
        self.threads.shutdown()
        for pod in self.pods:
            pod.kill()

    def apply_services(self, manifests: Manifests) -> None:
        self.services |= {name: service["spec"] for name, service in manifests.of_kind("Service").items()}
        self.publish()

    def behind(self, service: str) -> list[Pod]:
        selector = self.services[service]["selector"].items()
        return [pod for pod in self.pods if pod.is_listed and selector <= pod.deployment.labels.items()]

    def publish(self) -> None:
        with self.lock:
            headless = [name for name, spec in self.services.items() if spec.get("clusterIP") == "None"]
            records = {name: [pod.address for pod in self.behind(name)] for name in headless}
            self.resolver.publish(records | {name: [address] for name, address in self.cluster_ips.items()})

    def gateway_url(self) -> str:
        """Of any pod that the site's Service has in rotation."""
        pod = random.choice(self.behind("turnstone"))
        [port] = self.services["turnstone"]["ports"]
        return f"http://{pod.address}:{pod.port(port['targetPort'])}"

    def at_once(self, work: Callable[[Deployment], None], deployments: Iterable[Deployment]) -> None:
        list(self.threads.map(work, deployments))

    def start(self, deployments: list[Deployment], launch: Launch) -> None:
        self.at_once(lambda each: self.add(each, launch), [each for each in deployments for _ in range(each.replicas)])

    def add(self, deployment: Deployment, launch: Launch) -> None:
        number = next(self.numbers)
        folder = self.folder / f"{deployment.name}-{number}"
        folder.mkdir()
        pod = launch(deployment, number, folder)
        self.pods.append(pod)
        pod.wait_until_ready()
        pod.is_listed = True
        self.publish()

    def delete(self, pod: Pod) -> None:
        pod.is_listed = False
        self.publish()
        self.stops.append(self.threads.submit(pod.stop))

    def outdated(self, deployment: Deployment) -> list[Pod]:
        listed = [pod for pod in self.pods if pod.is_listed and pod.deployment.name == deployment.name]
        return [pod for pod in listed if pod.deployment is not deployment]

    def replace_one(self, deployment: Deployment, launch: Launch) -> None:
        """A pod that is stopping counts for nothing, so the next step does not wait for it."""
        self.add(deployment, launch)
        time.sleep(deployment.timings.min_ready)
        for pod in self.outdated(deployment)[:1]:
            self.delete(pod)

    def roll_out(self, deployments: list[Deployment], launch: Launch) -> None:
        """All side by side, as after `kubectl apply`."""

        def roll(deployment: Deployment) -> None:
            for _ in range(deployment.replicas):
                self.replace_one(deployment, launch)

        self.at_once(roll, deployments)

    def wait_for_stops(self) -> None:
        for stop in self.stops:
            stop.result()

    def is_stopping_a_pod(self) -> bool:
        """From its SIGTERM until a caller has had time to notice that it is gone."""
        now = time.monotonic()
        return any(pod.signalled_at and now < (pod.exited_at or now) + 2 for pod in self.pods)

    def faults(self) -> list[str]:
        return [f"{pod.name}: {line}" for pod in self.pods for line in pod.faults()]
