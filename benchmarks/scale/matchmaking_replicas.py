#!/usr/bin/env python3
"""Measures what auto-match gains from more matchmaking replicas, and the CPU that a match takes. Needs Linux.

`limited` holds each of 1, 2 and 4 replicas to a tenth of a core, for one pool and for thirty. It makes cgroups, which
usually takes root. `unlimited` compares three replicas with one, and with --released. `split` gives matchmaking and game a
PostgreSQL server each. All of a table's clusters run at once, and take turns under load. A ratio is the median of each
round's own, with their range.
"""

import argparse
import os
from collections.abc import Callable, Mapping
from contextlib import ExitStack

import command_line
from command_line import at_least, check, in_turns, print_table, program, progress, ratio, some_of
from databases import Postgres
from match_load import LIMIT_IN_CORES, Load, Sample, Site, running_site, start

PARTS = ("limited", "unlimited", "split")
# A limited replica answers only ten times a second, so it takes more tickets to keep four of them busy.
PLAYERS, PLAYERS_IF_LIMITED = 64, 700
STATEMENT_SETTINGS = ("shared_preload_libraries=pg_stat_statements", "pg_stat_statements.track_planning=on")
STATEMENTS = r"""SELECT calls, rows, 1000 * total_plan_time, 1000 * total_exec_time, wal_bytes,
    regexp_replace(query, '\s+', ' ', 'g')
    FROM pg_stat_statements ORDER BY total_plan_time + total_exec_time DESC LIMIT 25"""


def load_on(stack: ExitStack, arguments: argparse.Namespace, site: Site, pools: int) -> Load:
    players = arguments.players or (PLAYERS_IF_LIMITED if site.quotas else PLAYERS)
    return stack.enter_context(Load(arguments.turnstone, site, pools, players))


def measure(loads: Mapping[str, Load], arguments: argparse.Namespace) -> None:
    start(list(loads.values()))
    for load in in_turns(list(loads.values()), arguments.rounds):
        load.sample(arguments.seconds)
    for load in loads.values():
        load.close()
    for load in loads.values():
        load.site.check_stored()


def print_loads(title: str, loads: Mapping[str, Load]) -> None:
    totals = [load.total() for load in loads.values()]

    def row(name: str, cell: Callable[[Sample], str]) -> list[str]:
        return [name, *map(cell, totals)]

    def micros(part: str) -> list[str]:
        return row(
            f"  {part}",
            lambda each: f"{1e6 * each.cpu_seconds[part] / sum(each.paired):,.0f}" if part in each.cpu_seconds else "-",
        )

    def quota_used(each: Sample) -> str:
        return f"{each.cpu_seconds['matchmaking'] / each.seconds / len(each.paired) / LIMIT_IN_CORES:.0%}"

    is_limited = any(load.site.quotas for load in loads.values())
    print()
    print_table(
        [
            [title, *loads],
            row("Matches a second", lambda each: f"{each.per_second():,.0f}"),
            row("Shares of them, %", lambda each: " ".join(f"{100 * n / sum(each.paired):.0f}" for n in each.paired)),
            row("Conflicts", lambda each: f"{each.conflicts / (each.conflicts + sum(each.paired)):.1%}"),
            *([row("Quota used", quota_used)] if is_limited else []),
            row(f"Cores busy, of {os.cpu_count()}", lambda each: f"{sum(each.cpu_seconds.values()) / each.seconds:.2f}"),
            row("CPU µs a match", lambda each: f"{each.micros():,.0f}"),
            *map(micros, sorted({part for each in totals for part in each.cpu_seconds})),
        ]
    )


def compare(load: Load, baseline: Load, figure: Callable[[Sample], float]) -> str:
    return ratio([*map(figure, load.samples)], [*map(figure, baseline.samples)])


def postgres_micros(sample: Sample) -> float:
    return sample.micros("PostgreSQL")


def limited(arguments: argparse.Namespace, pools: int) -> list[list[str]]:
    with ExitStack() as stack:
        progress("Starting clusters with 1, 2 and 4 limited replicas")
        sites = {
            count: stack.enter_context(running_site(arguments.turnstone, count, is_limited=True)) for count in (1, 2, 4)
        }
        loads = {f"{count}, {pools}": load_on(stack, arguments, site, pools) for count, site in sites.items()}
        measure(loads, arguments)
    print_loads("Limited replicas, pools", loads)
    return [
        [
            f"Matches a second, limited, {pools} pool{'s' * (pools > 1)}: {count} replicas against 1",
            compare(loads[f"{count}, {pools}"], loads[f"1, {pools}"], Sample.per_second),
        ]
        for count in (2, 4)
    ]


def unlimited(arguments: argparse.Namespace) -> list[list[str]]:
    turnstone = arguments.turnstone
    sites = {"1": running_site(turnstone, 1)}
    if "unlimited" in arguments.only:
        sites["3"] = running_site(turnstone, 3)
        if arguments.released:
            sites = {"1, released": running_site(arguments.released, 1)} | sites
    if "split" in arguments.only:
        sites["1, split"] = running_site(turnstone, 1, is_split=True)
    with ExitStack() as stack:
        progress("Starting clusters without limits")
        pools = arguments.pools or 1
        loads = {name: load_on(stack, arguments, stack.enter_context(site), pools) for name, site in sites.items()}
        measure(loads, arguments)
    print_loads("Replicas", loads)
    comparisons: list[tuple[str, str, str, Callable[[Sample], float]]] = [
        ("Matches a second: 3 replicas against 1", "3", "1", Sample.per_second),
        ("Matches a second: 1 replica against 1 released", "1", "1, released", Sample.per_second),
        ("PostgreSQL's CPU a match: 3 replicas against 1", "3", "1", postgres_micros),
        ("PostgreSQL's CPU a match: 1 replica against 1 released", "1", "1, released", postgres_micros),
        ("PostgreSQL's CPU a match: 3 replicas against 1 released", "3", "1, released", postgres_micros),
        ("PostgreSQL's CPU a match: the busiest of three servers against one", "1, split", "1", busiest_postgres_micros),
    ]
    return [
        [title, compare(loads[name], loads[baseline], figure)]
        for title, name, baseline, figure in comparisons
        if name in loads and baseline in loads
    ]


def busiest_postgres_micros(sample: Sample) -> float:
    return 1e6 * max(cpu for part, cpu in sample.cpu_seconds.items() if part.startswith("PostgreSQL")) / sum(sample.paired)


def print_statements(database: Postgres, matches: int) -> None:
    print("\nFor a match: calls    rows  plan µs   run µs  WAL bytes")
    for line in database.psql(STATEMENTS).splitlines():
        *figures, query = line.split("|", 5)
        calls, rows, plan, run, wal = (float(figure) / matches for figure in figures)
        print(f"{calls:18.3f} {rows:7.2f} {plan:8.1f} {run:8.1f} {wal:10.0f}  {query[:150]}")


def hold(arguments: argparse.Namespace) -> None:
    check(len(arguments.only) == 1, "--hold and --statements take one part in --only")
    [part] = arguments.only
    settings = STATEMENT_SETTINGS if arguments.statements else ()
    with ExitStack() as stack:
        site = running_site(arguments.turnstone, arguments.replicas, part == "limited", part == "split", settings)
        load = load_on(stack, arguments, stack.enter_context(site), arguments.pools or 1)
        start([load])
        databases = list(dict.fromkeys([load.site.tickets, load.site.games])) if arguments.statements else []
        load.site.check_stored()
        for database in databases:
            database.psql("CREATE EXTENSION pg_stat_statements; SELECT pg_stat_statements_reset()")
        before = load.site.paired()
        for name, pids in load.site.cluster.pids.items():
            print(f"{name}: {','.join(map(str, pids))}", flush=True)
        load.sample(arguments.hold or 5)
        load.close()
        load.site.check_stored()
        print_loads("Replicas", {str(arguments.replicas): load})
        for database in databases:
            print_statements(database, load.site.paired() - before)


def main() -> None:
    parser = command_line.parser(__doc__)
    parser.add_argument("--released", type=program, metavar="BIN", help="an earlier program, to compare with")
    parser.add_argument("--only", type=some_of(*PARTS), metavar="PARTS", help=f"some of {','.join(PARTS)}")
    parser.add_argument("--rounds", type=at_least(1), default=3, help="default: %(default)s")
    parser.add_argument("--seconds", type=at_least(1), default=2, help="of each sample (default: %(default)s)")
    parser.add_argument("--pools", type=at_least(1), help="default: 1, and if limited also 30")
    parser.add_argument(
        "--players", type=at_least(2), help=f"tickets in flight (default: {PLAYERS}, or {PLAYERS_IF_LIMITED} if limited)"
    )
    one = parser.add_argument_group("to profile one cluster, of the kind in --only (default: unlimited)")
    one.add_argument("--hold", type=at_least(1), metavar="SECONDS", help="print its process ids, and keep it under load")
    one.add_argument("--statements", action="store_true", help="print pg_stat_statements for a match")
    one.add_argument("--replicas", type=at_least(1), default=1, help="default: %(default)s")
    arguments = parser.parse_args()
    if arguments.hold or arguments.statements:
        arguments.only = arguments.only or ["unlimited"]
        return hold(arguments)
    arguments.only = arguments.only or PARTS
    pool_counts = [arguments.pools] if arguments.pools else [1, 30]
    ratios = [row for pools in pool_counts if "limited" in arguments.only for row in limited(arguments, pools)]
    ratios += unlimited(arguments) if {"unlimited", "split"} & set(arguments.only) else []
    print()
    print_table(ratios)


if __name__ == "__main__":
    command_line.run(main)
