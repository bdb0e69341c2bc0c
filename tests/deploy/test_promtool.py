"""Every alert rule, firing and not, by `promtool test rules`."""

import json
import re
from dataclasses import dataclass, field

import yaml

from manifests import EVERYTHING, chart
from programs import ROOT, run

ALERTS = ROOT / "deploy/monitoring/alerts.yaml"
MINUTES = 30


def calls(rpc, code, layer="gateway"):
    return f'turnstone_calls_total{{layer="{layer}", rpc="{rpc}", code="{code}"}}'


def moves_within(seconds):
    return f'turnstone_call_seconds_bucket{{layer="gateway", rpc="GameService/MakeMove", le="{seconds}"}}'


def steady(value):
    return f"{value}+0x{MINUTES}"


def each_minute(count):
    return f"100000+{count}x{MINUTES}"


PROBES = [calls(rpc, "ok") for rpc in ("Health/Check", "ServerReflection/ServerReflectionInfo", "RulesService/Ping")]
OFF_THE_PATH = {
    name: f'turnstone_service_up{{service="{name}"}}' for name in ("matchmaking", "ladder", "tournament", "bot", "event")
}
FAILED_TRIES = 'turnstone_pairings_total{result="failed"}'
# Each value is as near to its rule's threshold as a healthy site can be.
HEALTHY = {
    'turnstone_move_path_up{instance="a"}': steady(1),
    'turnstone_move_path_up{instance="b"}': steady(0),
    'turnstone_probe_up{instance="a"}': steady(1),
    'turnstone_probe_up{instance="b"}': steady(0),
    'turnstone_ready{instance="a"}': steady(1),
    'turnstone_ready{instance="b"}': steady(1),
    'turnstone_redis_up{instance="a"}': steady(1),
    'turnstone_redis_up{instance="b"}': steady(1),
    calls("GameService/MakeMove", "ok"): each_minute(50),
    calls("GameService/MakeMove", "invalid_argument"): each_minute(10),
    calls("GameService/MakeMove", "unavailable"): each_minute(1),
    calls("GameService/MakeMove", "internal", layer="service"): each_minute(50),
    **dict.fromkeys(PROBES, each_minute(6000)),
    moves_within(0.25): each_minute(995),
    moves_within(1): each_minute(1000),
    moves_within("+Inf"): each_minute(1000),
    'turnstone_outbox_lag_seconds{outbox="game_outbox"}': steady(60),
    'turnstone_outbox_set_aside{outbox="game_outbox"}': steady(0),
    "turnstone_queue_lag_seconds{}": steady(30),
    'turnstone_queue_depth{pool="a"}': steady(2),
    'turnstone_queue_depth{pool="b"}': steady(1),
    FAILED_TRIES: steady(7),
    "turnstone_shed_total{}": each_minute(59),
    **dict.fromkeys(OFF_THE_PATH.values(), steady(1)),
}


@dataclass
class Trouble:
    """How a site differs from a healthy one, with None for a series that is gone, and the minute of its only alert."""

    changes: dict
    alert: str = ""
    minute: int = MINUTES
    labels: dict = field(default_factory=dict)


TROUBLES = [
    Trouble({}),
    Trouble({'turnstone_move_path_up{instance="a"}': steady(0)}, "MovesBlocked", 1),
    Trouble({f'turnstone_move_path_up{{instance="{name}"}}': None for name in "ab"}, "MovesBlocked", 1),
    Trouble({'turnstone_probe_up{instance="a"}': steady(0)}, "ProbeFailing", 5),
    # Every player's call fails, among a thousand times as many probes.
    Trouble({calls("GameService/MakeMove", code): None for code in ("ok", "invalid_argument")}, "CallsFailing", 6),
    Trouble({calls("RatingService/ListRatings", "internal"): each_minute(1)}, "CallsFailing", 6),
    Trouble({calls("RulesService/Ping", "unavailable"): each_minute(6000)}),
    # A site that nobody calls, but for one call that fails.
    Trouble(
        {calls("GameService/MakeMove", code): steady(0) for code in ("ok", "invalid_argument")}
        | {calls("GameService/MakeMove", "unavailable"): f"0 0 0 {steady(1)}"}
    ),
    Trouble({'turnstone_ready{instance="b"}': steady(0)}, "ReplicaUnready", 5, {"instance": "b"}),
    Trouble({moves_within(0.25): each_minute(985)}, "MovesSlow", 11),
    Trouble({'turnstone_outbox_lag_seconds{outbox="mail"}': steady(61)}, "OutboxBehind", 2, {"outbox": "mail"}),
    Trouble({"turnstone_queue_lag_seconds{}": steady(31)}, "QueueBehind", 2),
    Trouble({FAILED_TRIES: each_minute(1)}, "PairingFailing", 4),
    Trouble({FAILED_TRIES: each_minute(1), 'turnstone_queue_depth{pool="a"}': steady(1)}),
    Trouble({'turnstone_outbox_set_aside{outbox="mail"}': steady(1)}, "MessagesSetAside", 0, {"outbox": "mail"}),
    Trouble({'turnstone_redis_up{instance="b"}': steady(0)}, "RedisDown", 2),
    Trouble({"turnstone_shed_total{}": each_minute(61)}, "SheddingLoad", 9),
    *(Trouble({series: None}, "ServiceMissing", 2, {"service": name}) for name, series in OFF_THE_PATH.items()),
]


def series_of(changes, job):
    labelled = {name.replace("{", f'{{job="{job}", '): values for name, values in (HEALTHY | changes).items()}
    return [{"series": name, "values": values} for name, values in labelled.items() if values]


def check(folder, groups, job, own_labels, neighbours):
    """`neighbours` gives the series of other sites, from a trouble."""
    rules = {rule["alert"]: rule for group in groups for rule in group["rules"]}
    assert rules.keys() == {f"Turnstone{trouble.alert}" for trouble in TROUBLES if trouble.alert}

    tests = []
    for trouble in TROUBLES:
        expected = []
        if trouble.alert:
            name = f"Turnstone{trouble.alert}"
            labels = {"alertname": name, "severity": rules[name]["labels"]["severity"]} | trouble.labels | own_labels
            if "instance" in labels:
                labels["job"] = job
            text = ", ".join(f'{key}="{value}"' for key, value in labels.items())
            expected = [{"labels": f"{{{text}}}", "value": 1}]
        # Whether anything has fired so far, so that an early alert fails too.
        fired = 'max without (alertstate) (max_over_time(ALERTS{alertstate="firing"}[1h]))'
        checks = [(trouble.minute - 1, []), (trouble.minute, expected), (MINUTES, expected)]
        tests.append(
            {
                "name": f"{trouble.alert} {trouble.changes}",
                "interval": "1m",
                "input_series": series_of(trouble.changes, job) + neighbours(trouble),
                "promql_expr_test": [
                    {"expr": fired, "eval_time": f"{minute}m", "exp_samples": samples}
                    for minute, samples in checks
                    if minute >= 0
                ],
            }
        )
    (folder / "rules.yaml").write_text(json.dumps({"groups": groups}))
    (folder / "tests.yaml").write_text(json.dumps({"rule_files": ["rules.yaml"], "tests": tests}))
    run("promtool", "check", "rules", "rules.yaml", cwd=folder)
    run("promtool", "test", "rules", "tests.yaml", cwd=folder)


def test_each_alert_fires_for_its_trouble_alone_and_on_time(tmp_path):
    check(tmp_path, yaml.safe_load(ALERTS.read_text())["groups"], "turnstone", {}, lambda _: [])


def test_a_kubernetes_release_sees_only_its_own_troubles(tmp_path):
    site = chart(EVERYTHING)
    [relabeling] = site.named("ServiceMonitor", "club")["spec"]["endpoints"][0]["relabelings"]
    job = relabeling["replacement"]
    everything_wrong = {name: values for trouble in TROUBLES for name, values in trouble.changes.items()}

    def neighbours(trouble):
        return series_of({} if trouble.alert else everything_wrong, "games/school")

    groups = site.named("PrometheusRule", "club")["spec"]["groups"]
    assert not re.search(r"turnstone_[a-z_]+\b(?!\{job=)", json.dumps(groups))
    check(tmp_path, groups, job, {"job": job, "namespace": "games"}, neighbours)
