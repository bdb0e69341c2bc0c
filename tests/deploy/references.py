"""Checks the references between objects, which the API server does not follow."""

import re

from specs import expand, with_env

from manifests import SERVICES

WORKLOADS = "Deployment", "StatefulSet", "CronJob"


def template(workload):
    spec = workload["spec"]
    return (spec["jobTemplate"]["spec"] if workload["kind"] == "CronJob" else spec)["template"]


def labels(workload):
    return template(workload)["metadata"]["labels"]


def part(workload):
    """Such as `game` or `postgres`."""
    return workload["metadata"]["name"].rpartition("-")[2]


def container(workload):
    [only] = template(workload)["spec"]["containers"]
    return only


def annotations(workload):
    return template(workload)["metadata"].get("annotations", {})


def peers(deployment):
    """The host of each service that it calls."""
    own = container(deployment)
    arguments = expand(" ".join(own["args"]), with_env({}, own, annotations(deployment), lambda _: None))
    return dict(re.findall(r"--peer=(\w+)=https?://(\S+):8080", arguments))


def selects(selector, workload):
    own = labels(workload)
    expressions = selector.get("matchExpressions", [])
    assert all(expression["operator"] == "In" for expression in expressions)
    return selector.get("matchLabels", {}).items() <= own.items() and all(
        own.get(expression["key"]) in expression["values"] for expression in expressions
    )


def allows(objects, direction, own, other, port):
    """Whether the policies of `own` let through a connection from or to `other`, which is in the same namespace."""
    policies = [policy["spec"] for policy in objects.of_kind("NetworkPolicy")]
    policies = [spec for spec in policies if direction in spec["policyTypes"] and selects(spec["podSelector"], own)]
    side = {"Ingress": "from", "Egress": "to"}[direction]
    return not policies or any(
        port in [entry["port"] for entry in rule["ports"]]
        and (side not in rule or any(selects(peer["podSelector"], other) for peer in rule[side] if "podSelector" in peer))
        for spec in policies
        for rule in spec.get(direction.lower(), [])
    )


def check(site, neighbours=()):
    """`neighbours` are the objects of another site in the same namespace."""
    everything = type(site)([*site, *neighbours])
    assert not site.of_kind("Secret")
    for item in site:
        everything.named(item["kind"], item["metadata"]["name"])
    assert {part(deployment) for deployment in site.of_kind("Deployment")} == SERVICES
    check_selectors(site, everything)
    check_fronts(site)
    check_network(site, everything)
    for autoscaler in site.of_kind("HorizontalPodAutoscaler"):
        target = site.named("Deployment", autoscaler["spec"]["scaleTargetRef"]["name"])
        assert target["metadata"]["name"] == autoscaler["metadata"]["name"]


def check_selectors(site, everything):
    def selected(selector):
        return [workload for workload in everything.of_kind(*WORKLOADS) if selects(selector, workload)]

    for workload in site.of_kind("Deployment", "StatefulSet"):
        name = workload["metadata"]["name"]
        service = site.named("Service", name)["spec"]
        selectors = [workload["spec"]["selector"], {"matchLabels": service["selector"]}]
        selectors.append(site.named("NetworkPolicy", name)["spec"]["podSelector"])
        if workload["kind"] == "Deployment":
            assert service["clusterIP"] == "None"
            selectors.append(site.named("PodDisruptionBudget", name)["spec"]["selector"])
            for role, host in peers(workload).items():
                assert part(site.named("Deployment", host)) == role
        for selector in selectors:
            assert selected(selector) == [workload], name
    [gateways] = selected({"matchLabels": front(site)["spec"]["selector"]})
    assert gateways in site
    assert part(gateways) == "gateway"


def front(site):
    [service] = [service for service in site.of_kind("Service") if "appProtocol" in service["spec"]["ports"][0]]
    return service


def check_fronts(site):
    name, [port] = front(site)["metadata"]["name"], front(site)["spec"]["ports"]
    for ingress in site.of_kind("Ingress"):
        backend = ingress["spec"]["rules"][0]["http"]["paths"][0]["backend"]["service"]
        assert backend == {"name": name, "port": {"name": port["name"]}}
    for route in site.of_kind("HTTPRoute"):
        assert route["spec"]["rules"][0]["backendRefs"] == [{"name": name, "port": port["port"]}]


def check_network(site, everything):
    """A pod reaches what it calls, and nothing else. The gateways are public, so they are left out."""
    for callee in site.of_kind("Deployment", "StatefulSet"):
        name = callee["metadata"]["name"]
        if part(callee) == "gateway":
            continue
        port = site.named("Service", name)["spec"]["ports"][0]["port"]
        for caller in everything.of_kind(*WORKLOADS):
            if caller["kind"] == "Deployment":
                is_wanted = part(callee) not in SERVICES or name in peers(caller).values()
            else:
                is_wanted = caller["kind"] == "CronJob" and part(callee) == "postgres"
            leaves = allows(everything, "Egress", caller, callee, port)
            arrives = allows(everything, "Ingress", callee, caller, port)
            assert (leaves and arrives) == (is_wanted and caller in site), f"{caller['metadata']['name']} to {name}"
