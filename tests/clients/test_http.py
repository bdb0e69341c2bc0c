"""What HTTP itself asks of the server, in both versions."""

import pytest

from curl import each_version, fetch

JSON = "content-type: application/json"


def lasting(headers):
    return {name: value for name, value in headers.items() if name not in ("date", "connection")}


@each_version
@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("/games", 200),
        ("/assets/main.js", 200),
        ("/news.atom", 200),
        ("/game.pgn?game_id=unknown", 404),
        ("/turnstone.v1.RulesService/ListVariants?encoding=json&message=%7B%7D", 200),
        ("/turnstone.v1.RulesService/Ping", 415),
        ("/turnstone.v1.PlayerService/Logout", 405),
    ],
)
def test_head_has_the_headers_of_get_and_no_body(server, version, path, status):
    got, head = fetch(version, server.url + path), fetch(version, server.url + path, head=True)
    assert got.body
    assert (got.status, head.status, head.body) == (status, status, b"")
    assert lasting(head.headers) == lasting(got.headers)


@each_version
def test_every_401_names_its_scheme(server, version):
    api, dead = f"{server.url}/turnstone.v1.PlayerService", "authorization: Bearer dead"
    replies = {
        "no token": fetch(version, f"{api}/Logout", JSON, body=b"{}"),
        "binary": fetch(version, f"{api}/Logout", "content-type: application/proto", body=b""),
        "dead token": fetch(version, f"{api}/Logout", JSON, dead, body=b"{}"),
        "failed login": fetch(version, f"{api}/Login", JSON, body=b'{"name": "nobody", "password": "a wrong guess"}'),
        "plain URL": fetch(version, f"{server.url}/news.atom", dead),
        "plain URL in a browser": fetch(version, f"{server.url}/news.atom", dead, "accept: text/html"),
    }
    seen = {case: (reply.status, reply.headers.get("www-authenticate", "").split(" ")[0]) for case, reply in replies.items()}
    assert seen == dict.fromkeys(replies, (401, "Bearer"))


@each_version
def test_only_the_web_clients_own_pages_are_found(server, ada, version):
    pages = dict.fromkeys(["/", "/games", f"/game/{ada.id}", f"/game/{ada.id}/plan", "/play?variant=KB"], 200)
    unknown = dict.fromkeys(["/no/such/page.png", "/no/such/page", "/games/more", "/rules/a.png", "/assets/no-such.js"], 404)
    assert {path: fetch(version, server.url + path).status for path in pages | unknown} == pages | unknown
