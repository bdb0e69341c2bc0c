"""/openapi.json, by a validator and by requests that Schemathesis makes up from it."""

import json
import subprocess
from pathlib import Path

import pytest
from openapi_spec_validator import OpenAPIV31SpecValidator
from turnstone.v1 import options_pb2

from curl import fetch
from harness import PASSWORD, TIMEOUT, Server, environment, public_protos

UNARY = {
    f"/{service.full_name}/{method.name}": method
    for file in public_protos()
    for service in file.services_by_name.values()
    for method in service.methods
    if not method.server_streaming
}
# The server would look up a made-up URL of the first three. The others would end the caller's token.
LEFT_OUT = {"CreateWebhook", "UpdateWebhook", "SubscribeToPush"}
LEFT_OUT |= {"Logout", "EndLogin", "CloseAccount", "ChangePassword", "RevokeKey"}
CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"


def test_it_is_valid_and_has_each_unary_rpc(server):
    description = json.loads(fetch("1.1", f"{server.url}/openapi.json").body)
    OpenAPIV31SpecValidator(description).validate()
    assert set(description["paths"]) == set(UNARY)


def may_call(caller, method):
    options = method.GetOptions().Extensions
    if caller == "key":
        return options[options_pb2.key_scope]
    return options[options_pb2.access] not in (options_pb2.ACCESS_ADMIN, options_pb2.ACCESS_KEY)


def furnish(server, caller):
    """Makes a game, a challenge, a tournament and a ladder. Returns the caller's token, and real values for fields."""
    values = {"variant": "VARIANT_BREAKTHROUGH", "pageToken": "", "requestId": ""}
    variant = {"variant": values["variant"]}
    if caller == "key":
        ada, bob = (call(server, server.key, "PlayerService/IssuePlayerToken", externalId=name) for name in ("ada", "bob"))
    else:
        ada, bob = (
            call(server, server.key, "PlayerService/Register", name=name, password=PASSWORD) for name in ("ada", "bob")
        )
    token = server.key if caller == "key" else ada["token"]
    values |= dict.fromkeys(["playerId", "opponentId", "whiteId"], bob["player"]["id"]) | {"blackId": ada["player"]["id"]}
    values["challengeId"] = call(server, ada["token"], "ChallengeService/CreateChallenge", **variant)["challenge"]["id"]
    accepted = call(server, bob["token"], "ChallengeService/AcceptChallenge", challengeId=values["challengeId"])
    values["gameId"] = accepted["challenge"]["gameId"]
    settings = {"name": "Open", "format": "TOURNAMENT_FORMAT_SWISS", "maxPlayers": 4, **variant}
    values["tournamentId"] = call(server, token, "TournamentService/CreateTournament", settings=settings)["tournament"]["id"]
    values["ladderId"] = call(server, server.key, "LadderService/CreateLadder", name="Club", **variant)["ladder"]["id"]
    return token, values


def call(server, token, rpc, **request):
    headers = ("content-type: application/json", f"authorization: Bearer {token}")
    reply = fetch("1.1", f"{server.url}/turnstone.v1.{rpc}", *headers, body=json.dumps(request).encode())
    assert reply.status == 200, reply.body
    return json.loads(reply.body)


@pytest.mark.parametrize("caller", ["player", "key"])
def test_made_up_requests_get_the_replies_that_it_describes(caller, tmp_path):
    methods = {path: each for path, each in UNARY.items() if may_call(caller, each) and each.name not in LEFT_OUT}
    with Server(tmp_path / "data", key="players,games,competitions,events,moderation") as server:
        token, values = furnish(server, caller)
        by_path = {
            path: {name: value for name, value in values.items() if name in method.input_type.fields_by_camelcase_name}
            for path, method in methods.items()
        }
        hook = str(Path(__file__).with_name("real_values.py"))
        settings = environment(SCHEMATHESIS_HOOKS=hook, REAL_VALUES=json.dumps(by_path), no_proxy="*")
        command = ["schemathesis", "run", f"{server.url}/openapi.json", "--header", f"authorization: Bearer {token}"]
        command += ["--include-path-regex", f"^({'|'.join(methods)})$", "--checks", CHECKS, "--phases", "fuzzing"]
        command += ["--seed", "1", "--max-examples", "3", "--generation-database", "none", "--max-redirects", "0"]
        run = subprocess.run(command, cwd=tmp_path, env=settings, stdout=subprocess.PIPE, text=True, timeout=5 * TIMEOUT)
        print(run.stdout)
        assert run.returncode == 0
        assert f"Tested: {len(methods)}\n" in run.stdout
        # A dead token would have turned every reply into the same error.
        call(server, token, "GameService/GetGame", gameId=values["gameId"])
