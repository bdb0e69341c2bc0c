"""A cluster under the auto-match load of `turnstone bench`, which is paused between samples."""

import signal
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from cluster import Cluster, running_cluster
from command_line import check
from cpu_quota import Quota, quota
from databases import Postgres
from processes import cpu_seconds, running
from stores import postgres, postgres_and_redis

LIMIT_IN_CORES = 0.1
WARM_UP_SECONDS = 0.3
# About as long as a ticket takes through one limited replica.
WARM_UP_SECONDS_IF_LIMITED = 1.5
# A ticket costs more the more running games its player has. So that a quick server is not given costlier tickets
# than a slow one, a load whose accounts average this many is replaced.
GAMES_EACH = 100
SEATED = "SELECT COUNT(*), COUNT(DISTINCT game_id) FROM tickets WHERE status = 'matched'"


@dataclass(frozen=True)
class Site:
    cluster: Cluster
    quotas: list[Quota]
    tickets: Postgres
    games: Postgres

    def paired(self) -> int:
        return sum(replica.paired for replica in self.cluster.counters())

    def allow(self, cores: float) -> None:
        for each in self.quotas:
            each.allow(cores)

    def check_stored(self) -> None:
        """The rates come from the replicas' own counters, so each match that they counted must be a stored game."""
        self.allow(1)
        deadline = time.monotonic() + 20
        while True:
            paired, (seated, matches) = self.paired(), self.tickets.numbers(SEATED)
            (games,) = self.games.numbers("SELECT COUNT(*) FROM games WHERE origin = 'ORIGIN_AUTO_MATCH'")
            if seated == 2 * paired and paired == matches == games:
                return
            complaint = f"{paired} matches were counted, {seated} tickets sit in {matches}, and {games} games are stored"
            check(time.monotonic() < deadline, complaint)
            time.sleep(0.2)


@contextmanager
def running_site(
    turnstone: Path, replicas: int, is_limited: bool = False, is_split: bool = False, settings: Sequence[str] = ()
) -> Iterator[Site]:
    """If it is split, matchmaking and game each have a PostgreSQL server, and the other services share a third."""
    with ExitStack() as stack:
        stores = stack.enter_context(postgres_and_redis(f"max_connections={100 + 10 * replicas}", *settings))
        assert isinstance(stores.database, Postgres)
        servers = {name: stack.enter_context(postgres(*settings)) for name in ("matchmaking", "game") if is_split}
        databases = {name: server.database for name, server in servers.items()}
        quotas = [stack.enter_context(quota()) for _ in range(replicas) if is_limited]
        services = ["player", "game", "ladder", *["matchmaking"] * replicas, "tournament", "bot"]
        cluster = stack.enter_context(running_cluster(turnstone, stores, services, databases, quotas))
        cluster.pids.update({f"PostgreSQL of {name}": [server.pid] for name, server in servers.items()})
        yield Site(cluster, quotas, databases.get("matchmaking", stores.database), databases.get("game", stores.database))


@dataclass(frozen=True)
class Sample:
    seconds: float
    # For each replica.
    paired: list[int]
    conflicts: int
    cpu_seconds: dict[str, float]

    def per_second(self) -> float:
        return sum(self.paired) / self.seconds

    def micros(self, prefix: str = "") -> float:
        """The CPU for a match, of the parts whose names start so."""
        return 1e6 * sum(cpu for part, cpu in self.cpu_seconds.items() if part.startswith(prefix)) / sum(self.paired)


class Load(ExitStack):
    """Its accounts are made once, since hashing their passwords takes longer than a sample."""

    def __init__(self, turnstone: Path, site: Site, pools: int, players: int) -> None:
        super().__init__()
        self.site, self.players = site, players
        self.command = [str(turnstone), "bench", f"--server={site.cluster.url}", "--only=match", "--seconds=3600"]
        self.command += [f"--pools={pools}"] * (pools != 1) + [f"--players={players}"] * (players != 64)
        self.samples: list[Sample] = []

    def launch(self) -> None:
        self.close()
        self.site.allow(1)
        self.paired_before = self.site.paired()
        # The pipe also keeps its progress bar off the terminal.
        self.bench = self.enter_context(running(self.command, signal.SIGKILL, stderr=subprocess.PIPE))

    def pause_if_under_way(self) -> bool:
        self.check_alive()
        # More than the tickets of an earlier load can account for.
        is_under_way = self.site.paired() >= self.paired_before + 2 * self.players
        if is_under_way:
            self.bench.send_signal(signal.SIGSTOP)
        return is_under_way

    def check_alive(self) -> None:
        if self.bench.poll() is not None:
            check(False, f"turnstone bench ended: {self.bench.communicate()[1]}")

    def resume(self) -> None:
        """After a long pause the load first repeats the calls that it gave up on, which pair nobody."""
        goal, deadline = self.site.paired() + self.players // 2, time.monotonic() + 30
        self.bench.send_signal(signal.SIGCONT)
        while self.site.paired() < goal:
            self.check_alive()
            check(time.monotonic() < deadline, "the load did not resume")
            time.sleep(0.05)

    def is_spent(self) -> bool:
        return 2 * (self.site.paired() - self.paired_before) > GAMES_EACH * self.players

    def sample(self, seconds: float) -> Sample:
        if self.is_spent():
            start([self])
        cluster = self.site.cluster
        parts = cluster.pids | {"turnstone bench": [self.bench.pid]}
        self.resume()
        self.site.allow(LIMIT_IN_CORES)
        time.sleep(WARM_UP_SECONDS_IF_LIMITED if self.site.quotas else WARM_UP_SECONDS)
        before, cpu_before, started = cluster.counters(), cpu_seconds(parts), time.monotonic()
        time.sleep(seconds)
        after, cpu_after, ended = cluster.counters(), cpu_seconds(parts), time.monotonic()
        self.check_alive()
        self.bench.send_signal(signal.SIGSTOP)
        # What is in flight then ends at once, and not in the next sample's time.
        self.site.allow(1)
        paired = [last.paired - first.paired for first, last in zip(before, after, strict=True)]
        check(sum(paired), "nobody was paired in a whole sample")
        conflicts = sum(each.conflicts for each in after) - sum(each.conflicts for each in before)
        used = {part: cpu_after[part] - cpu_before[part] for part in parts}
        self.samples.append(Sample(ended - started, paired, conflicts, used))
        return self.samples[-1]

    def total(self) -> Sample:
        return Sample(
            sum(sample.seconds for sample in self.samples),
            [sum(counts) for counts in zip(*(sample.paired for sample in self.samples), strict=True)],
            sum(sample.conflicts for sample in self.samples),
            {part: sum(sample.cpu_seconds[part] for sample in self.samples) for part in self.samples[0].cpu_seconds},
        )


def start(loads: Sequence[Load]) -> None:
    """All at once, since a load that stays paused for a minute runs out of time on its calls."""
    for load in loads:
        load.launch()
    deadline = time.monotonic() + 300
    while loads := [load for load in loads if not load.pause_if_under_way()]:
        check(time.monotonic() < deadline, "the load made too few matches")
        time.sleep(0.1)
