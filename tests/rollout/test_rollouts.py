"""Replaces every pod of a site while a crowd plays on it."""

import time
from contextlib import contextmanager
from dataclasses import replace

from audit import audit
from callers import Site, wait_for
from crowd import Crowd

DNS_CACHE_SECONDS = 30


@contextmanager
def busy_site(plane, release, timings=None):
    plane.apply_services(release.manifests)
    plane.start(release.deployments(timings), release.launch)
    # Callers look names up every 2 seconds, and no test is about a site's first moments.
    time.sleep(5)
    with Crowd(Site(plane.gateway_url, plane.is_stopping_a_pod)) as crowd:
        crowd.play_some_games()
        yield crowd


def finish(plane, crowd, deployments):
    """Plays on until the old pods are gone and forgotten, and then checks everything."""
    plane.wait_for_stops()
    last_change, _ = plane.resolver.history[-1]
    crowd.wait_for("DNS to catch up", lambda: time.monotonic() > last_change + plane.resolver.lag)
    crowd.play_some_games()
    crowd.leave()
    audit(crowd.players)

    running = [pod for pod in plane.pods if pod.process.poll() is None]
    assert sorted(id(pod.deployment) for pod in running) == sorted(id(d) for d in deployments for _ in range(d.replicas))
    assert [pod.name for pod in running if not pod.passes("readinessProbe")] == []
    assert plane.faults() == []
    assert crowd.site.reopened_streams, "No pod was stopped under a player"
    moves = sum(len(moves) for player in crowd.players for moves in player.moves.values())
    streams = len(crowd.site.reopened_streams)
    print(f"\n{len(plane.stops)} pods stopped, {crowd.games_ended()} games, {moves} moves, {streams} streams reopened")


def test_an_upgrade_of_one_replica_at_a_time_shows_a_player_no_error(plane, released, today):
    with busy_site(plane, released) as crowd:
        plane.apply_services(today.manifests)
        # DNS is fresh here, so the shorter waits are enough.
        deployments = today.deployments(released.timings())
        for replica in range(max(deployment.replicas for deployment in deployments)):
            for deployment in deployments:
                if replica < deployment.replicas:
                    plane.replace_one(deployment, today.launch)
                    crowd.check()
            # After the first round, either release of each service calls either release of every other.
            plane.wait_for_stops()
            crowd.play_some_games()
        finish(plane, crowd, deployments)


def roll_out_behind_stale_dns(plane, release, timings=None):
    plane.resolver.lag_by(DNS_CACHE_SECONDS)
    plane.apply_services(release.manifests)
    deployments = release.deployments(timings)
    plane.roll_out(deployments, release.launch)
    return deployments


def test_an_upgrade_behind_stale_dns_shows_a_player_no_error(plane, released, today):
    """The pods that stop have the released timings, so today's `minReadySeconds` alone must be enough."""
    with busy_site(plane, released) as crowd:
        finish(plane, crowd, roll_out_behind_stale_dns(plane, today))


def test_a_restart_behind_stale_dns_shows_a_player_no_error(plane, today):
    with busy_site(plane, today) as crowd:
        finish(plane, crowd, roll_out_behind_stale_dns(plane, today))


def test_the_sleep_before_sigterm_is_enough_by_itself(plane, today):
    """An eviction does not wait for `minReadySeconds`."""
    with busy_site(plane, today) as crowd:
        finish(plane, crowd, roll_out_behind_stale_dns(plane, today, replace(today.timings(), min_ready=0)))


def test_a_restart_fails_calls_with_the_released_timings(plane, released, today):
    """The control, which shows that the three tests above can fail."""
    with busy_site(plane, today, released.timings()) as crowd:
        roll_out_behind_stale_dns(plane, today, released.timings())
        plane.wait_for_stops()
        wait_for("a call to fail", lambda: [error for _, error in crowd.errors if "answered 503" in error], 10)

        last_stop = {}
        for pod in plane.pods:
            if pod.signalled_at:
                last_stop[pod.deployment.name] = max(pod.signalled_at, last_stop.get(pod.deployment.name, 0))
        first_at, first = min(crowd.errors)
        assert first_at > min(last_stop.values()), f"This came while each service still had an old pod: {first}"
        print(f"\n{len(crowd.errors)} players met an error, the first of them {first}")
