"""The Deployments' arguments, variables, files and probes start local processes, through which games are played."""

import pytest

from local_pods import Surroundings, running_site
from manifests import EVERYTHING, MANIFESTS, chart, kustomize
from players import play_every_variant
from programs import make_certificates

SECRETS = {"cluster-secret": "a-secret-for-tests", "smtp-url": "smtp://127.0.0.1:1", "oidc-client-secret": "unused"}


@pytest.mark.parametrize("overlay", ["trial", "managed"])
def test_an_overlay_plays(stores, tmp_path, overlay):
    database = stores.new_database().replace("verify-full", "require")
    secret = SECRETS | {"database-url": database, "redis-url": stores.redis_url}
    with running_site(kustomize(MANIFESTS / "overlays" / overlay), Surroundings({"turnstone": secret}), tmp_path) as urls:
        play_every_variant(urls["gateway"])


def test_the_chart_plays_over_tls_with_a_database_for_each_of_two_services(stores, tmp_path):
    """PostgreSQL's authority stands for a public one, which the pods' own must not displace."""
    shared, games, tickets = (stores.new_database() for _ in range(3))
    certificates = make_certificates(tmp_path / "pods")
    objects = {
        "site": SECRETS | {"database-url": shared, "matchmaking-database-url": tickets},
        "games": {"url": games},
        "cache": {"url": stores.redis_url},
        "pods-tls": certificates,
        "authorities": {},
    }
    with running_site(chart(EVERYTHING), Surroundings(objects, stores.authority), tmp_path) as urls:
        assert all(url.startswith("https://") for url in urls.values())
        play_every_variant(urls["gateway"], certificates["ca.crt"])

    outboxes = "SELECT tablename FROM pg_tables WHERE tablename IN ('player_outbox', 'game_outbox', 'matchmaking_outbox')"
    found = [stores.query(url, outboxes) for url in (shared, games, tickets)]
    assert found == [["player_outbox"], ["game_outbox"], ["matchmaking_outbox"]]


def test_the_chart_plays_with_a_private_authority_and_tls_only_behind_the_gateway(stores, tmp_path):
    values = {"tls": {"enabled": True, "secret": "pods-tls"}, "authoritiesConfigMap": "authorities"}
    objects = {
        "club": SECRETS | {"database-url": stores.new_database(), "redis-url": stores.redis_url},
        "pods-tls": make_certificates(tmp_path / "pods"),
        "authorities": {"database.pem": stores.authority},
    }
    with running_site(chart(values), Surroundings(objects), tmp_path) as urls:
        assert [name for name, url in urls.items() if url.startswith("http://")] == ["gateway"]
        assert not (tmp_path / "club-gateway/etc/turnstone/tls/tls.key").exists()
        play_every_variant(urls["gateway"])
