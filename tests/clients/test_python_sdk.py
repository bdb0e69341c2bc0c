"""The Python SDK, as installed from its wheel, against the real server and a scripted one."""

import math
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Event, Timer

import grpc
import pytest
import turnstone
from google.rpc import error_details_pb2, status_pb2
from grpc import StatusCode
from turnstone import Client, TurnstoneError
from turnstone.v1 import common_pb2, errors_pb2, event_pb2, game_pb2, player_pb2, record_pb2
from turnstone.v1.event_pb2_grpc import EventServiceStub
from turnstone.v1.game_pb2_grpc import GameServiceStub
from turnstone.v1.player_pb2_grpc import PlayerServiceStub
from turnstone.v1.record_pb2_grpc import RecordServiceStub

from harness import ROOT, TIMEOUT, Server, start_game


def failure_of(call, *arguments, **options):
    with pytest.raises(TurnstoneError) as failure:
        call(*arguments, **options)
    return failure.value


def test_it_comes_from_the_wheel_with_its_types():
    package = Path(turnstone.__file__).parent
    assert package == ROOT / "tests/clients/installed/turnstone"
    assert all((package / name).is_file() for name in ["py.typed", "v1/game_pb2.pyi", "v1/game_pb2_grpc.pyi"])


def test_plays_and_reads_the_feed_through_a_crash(tmp_path):
    with Server(tmp_path, key="players,games,events") as server, Client(server.url, server.key) as studio:
        game_id, tokens = start_game(studio)
        blacks, whites = (studio.with_token(token).service(GameServiceStub) for token in tokens)
        states = blacks.WatchGame(game_pb2.WatchGameRequest(game_id=game_id), timeout=TIMEOUT)
        request = event_pb2.WatchEventsRequest(types=["game.started", "game.ended"])
        pages = studio.service(EventServiceStub).WatchEvents(request, timeout=TIMEOUT)
        events = (event.type for page in pages for event in page.events)
        assert (next(states).game.id, next(events)) == (game_id, "game.started")

        def move(side, move, **more):
            side.MakeMove(game_pb2.MakeMoveRequest(game_id=game_id, move=move, **more))

        illegal = failure_of(move, blacks, "e2e4", ply=0)
        assert (illegal.code, illegal.reason) == (StatusCode.INVALID_ARGUMENT, errors_pb2.ERROR_REASON_ILLEGAL_MOVE)
        assert "one square forward" in illegal.message
        unknown = failure_of(next, blacks.WatchGame(game_pb2.WatchGameRequest(game_id="unknown")))
        assert unknown.reason == errors_pb2.ERROR_REASON_GAME_NOT_FOUND

        server.kill()
        with ThreadPoolExecutor(1) as pool:
            moved = pool.submit(move, blacks, "e2e3", ply=0)
            without_ply = failure_of(move, blacks, "d2d3")
            assert (without_ply.code, without_ply.reason) == (StatusCode.UNAVAILABLE, None)
            server.start()
            moved.result()
        move(whites, "e7e6", ply=1)
        whites.Resign(game_pb2.ResignRequest(game_id=game_id))
        *_, last = states
        assert (last.game.moves, last.game.outcome.reason) == (["e2e3", "e7e6"], common_pb2.END_REASON_RESIGNATION)
        assert next(events) == "game.ended"


def refusal(code, reason, wait=None):
    status = status_pb2.Status(code=code.value[0], message="No.")
    status.details.add().Pack(error_details_pb2.ErrorInfo(domain="turnstone", reason=reason))
    if wait:
        retry = error_details_pb2.RetryInfo()
        retry.retry_delay.FromMilliseconds(int(wait * 1000))
        status.details.add().Pack(retry)

    def refuse(call):
        call.set_trailing_metadata([("grpc-status-details-bin", status.SerializeToString())])
        call.abort(code, status.message)

    return refuse


def silence(call):
    ended = Event()
    if call.add_callback(ended.set):
        ended.wait(TIMEOUT)


def limit(wait):
    return refusal(StatusCode.RESOURCE_EXHAUSTED, "RATE_LIMITED", wait)


def state(version):
    return game_pb2.WatchGameResponse(game={"version": version})


OUTAGE = refusal(StatusCode.UNAVAILABLE, "SERVICE_UNAVAILABLE")
EMPTY, GET = game_pb2.GetGameResponse(), game_pb2.GetGameRequest()


class Scripted(grpc.GenericRpcHandler):
    """Each attempt gets the next of the scripts: replies, and then perhaps a refusal or silence."""

    def __init__(self):
        self.requests, self.call_ended = [], Event()
        self.server = grpc.server(ThreadPoolExecutor(4), [self])
        self.url = f"http://127.0.0.1:{self.server.add_insecure_port('127.0.0.1:0')}"

    def __call__(self, stub, *scripts, **options):
        self.scripts, self.client = scripts, Client(self.url, **options)
        return self.client.service(stub)

    def service(self, _details):
        return grpc.unary_stream_rpc_method_handler(self.answer)

    def answer(self, request, call):
        self.requests.append(request)
        call.add_callback(self.call_ended.set)
        for step in self.scripts[min(len(self.requests), len(self.scripts)) - 1]:
            if callable(step):
                step(call)
            else:
                yield step.SerializeToString()


@pytest.fixture
def scripted():
    scripted = Scripted()
    scripted.server.start()
    yield scripted
    scripted.server.stop(None)


def test_a_retry_has_the_same_request_id_and_the_next_call_another(scripted):
    games, request = scripted(GameServiceStub, [OUTAGE], [EMPTY]), game_pb2.ResignRequest()
    games.Resign(request)
    games.Resign(request)
    first, retry, following = (request.FromString(each).request_id for each in scripted.requests)
    assert "" != first == retry != following != ""


def test_each_request_of_a_batch_gets_an_id_unless_it_has_one(scripted):
    request = game_pb2.BatchCreateGamesRequest(requests=[{}, {"request_id": "mine"}, {}])
    scripted(GameServiceStub, [OUTAGE], [EMPTY]).BatchCreateGames(request)
    first, retry = ([part.request_id for part in request.FromString(each).requests] for each in scripted.requests)
    assert (len(set(first) - {""}), first[1], retry) == (3, "mine", first)


def test_a_write_that_is_not_safe_to_repeat_is_sent_once(scripted):
    players = scripted(PlayerServiceStub, [OUTAGE], [EMPTY])
    assert failure_of(players.ChangePassword, player_pb2.ChangePasswordRequest()).will_pass
    assert len(scripted.requests) == 1


def test_a_rate_limit_is_waited_out_unless_that_would_outlast_the_patience(scripted):
    start = time.monotonic()
    failure = failure_of(scripted(GameServiceStub, [limit(0.3)], [limit(90)], [EMPTY]).GetGame, GET)
    assert (failure.reason, failure.retry_after) == (errors_pb2.ERROR_REASON_RATE_LIMITED, 90)
    assert time.monotonic() - start >= 0.3


@pytest.mark.parametrize(("sent", "seen"), [("SERVER_FAULT", "SERVER_FAULT"), ("FROM_THE_FUTURE", "UNSPECIFIED")])
def test_a_fault_or_a_reason_that_is_new_is_not_retried(scripted, sent, seen):
    failure = failure_of(scripted(GameServiceStub, [refusal(StatusCode.INTERNAL, sent)], [EMPTY]).GetGame, GET)
    assert (errors_pb2.ErrorReason.Name(failure.reason), str(failure)) == (f"ERROR_REASON_{seen}", "No.")


def test_retries_end_with_the_patience_the_deadline_or_the_client(scripted):
    assert failure_of(scripted(GameServiceStub, [OUTAGE], patience=0.1).GetGame, GET).code == StatusCode.UNAVAILABLE
    games = scripted(GameServiceStub, [silence], patience=math.inf)
    assert failure_of(games.GetGame, GET, timeout=0.1).code == StatusCode.DEADLINE_EXCEEDED
    games = scripted(GameServiceStub, [lambda _: Timer(0.1, scripted.client.close).start(), limit(3600)], patience=math.inf)
    assert failure_of(games.GetGame, GET).code == StatusCode.CANCELLED


def test_a_call_that_gets_no_answer_is_retried(scripted, monkeypatch):
    monkeypatch.setattr("turnstone.interceptor.LONGEST_ATTEMPT", 0.3)
    assert scripted(GameServiceStub, [silence], [EMPTY]).GetGame(GET) == EMPTY


def test_what_cannot_be_sent_fails_at_once(scripted):
    with pytest.raises(TypeError, match="MakeMove takes a MakeMoveRequest, not a GetGameRequest"):
        scripted(GameServiceStub).MakeMove(GET)
    with pytest.raises(ValueError, match="looks like https"):
        Client("grpc://127.0.0.1")
    with pytest.raises(ValueError, match="token is malformed"):
        scripted.client.with_token("secret\n")


def test_a_stream_hides_heartbeats_and_goes_on_after_a_break_and_after_silence(scripted):
    heartbeat = game_pb2.WatchGameResponse(heartbeat={})
    scripts = [state(1), heartbeat, OUTAGE], [heartbeat, state(2), silence], [state(3)]
    games = scripted(GameServiceStub, *scripts, silence=1)
    assert list(games.WatchGame(game_pb2.WatchGameRequest())) == [state(1), state(2), state(3)]


def test_cancelling_or_dropping_a_stream_ends_its_call(scripted):
    games = scripted(GameServiceStub, [state(1), silence])
    next(games.WatchGame(game_pb2.WatchGameRequest()))
    assert scripted.call_ended.wait(TIMEOUT / 2)
    states = games.WatchGame(game_pb2.WatchGameRequest())
    next(states)
    Timer(0.05, states.cancel).start()
    assert (failure_of(next, states).code, len(scripted.requests)) == (StatusCode.CANCELLED, 2)


def test_the_feed_goes_on_from_its_cursor_and_shows_an_empty_page_only_if_that_has_moved(scripted):
    page, request = event_pb2.WatchEventsResponse, event_pb2.WatchEventsRequest(cursor="0")
    scripts = [page(cursor="1", events=[{}]), page(cursor="1"), page(cursor="2"), OUTAGE], [page(cursor="2")]
    assert [each.cursor for each in scripted(EventServiceStub, *scripts).WatchEvents(request)] == ["1", "2"]
    assert [request.FromString(each).cursor for each in scripted.requests] == ["0", "2"]


def test_an_export_is_retried_only_until_its_first_reply(scripted):
    game = record_pb2.ExportGamesResponse(game_id="1")
    games = scripted(RecordServiceStub, [OUTAGE], [game, OUTAGE], [game]).ExportGames(record_pb2.ExportGamesRequest())
    assert next(games) == game
    assert failure_of(next, games).code == StatusCode.UNAVAILABLE
