from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest
from turnstone.v1 import challenge_pb2, common_pb2, game_pb2

from harness import EXAMPLES, TIMEOUT, Opponent, start_client, wait_for

each_client = pytest.mark.parametrize("client", ["python", "typescript", "rust", "openspiel"])


@each_client
def test_accepts_challenges_and_plays_through_a_crash(client, server, ada, launch):
    process = launch(client)
    ada.play(ada.challenge(color=common_pb2.COLOR_BLACK).game_id, server.crash_and_restart)
    assert ada.challenge().status == challenge_pb2.CHALLENGE_STATUS_ACCEPTED
    assert process.poll() is None


@each_client
def test_queues_for_one_game_through_two_crashes_and_exits(client, server, ada, launch):
    process = launch(client, "--queue")
    wait_for("the client's ticket", ada.waiting_tickets)
    server.crash_and_restart()
    ada.play(ada.queue(), server.crash_and_restart)
    assert process.wait(TIMEOUT) == 0
    assert "Game over" in process.stdout.read()
    assert ada.waiting_tickets() == 0


@each_client
def test_logs_in_again_and_picks_its_game_up(client, ada, launch):
    first = launch(client)

    def restart_client():
        first.kill()
        launch(client)

    ada.play(ada.challenge(color=common_pb2.COLOR_WHITE).game_id, restart_client)


# The bridge declines these games.
@pytest.mark.parametrize("client", ["python", "typescript", "rust"])
def test_plays_a_chain_of_jumps_and_moves_again_after_a_pass(client, ada, launch):
    def forced_win(variant, position):
        challenge = ada.challenge(variant, color=common_pb2.COLOR_BLACK, start_position=position)
        request = game_pb2.GetGameRequest(game_id=challenge.game_id)
        wait_for("the client's win", lambda: ada.games.GetGame(request, **ada.options).game.outcome.winner)
        return ada.games.GetGame(request, **ada.options).game.moves

    launch(client)
    assert forced_win(common_pb2.VARIANT_CHECKERS, "8/8/5w2/4b3/8/2b5/8/8 w") == ["f6d4b2"]
    assert sorted(forced_win(common_pb2.VARIANT_REVERSI, "wb6/8/8/3ww3/3ww3/8/8/wb6 w")) == ["c1", "c8", "pass"]


@each_client
def test_gives_up_on_a_wrong_password(client, server, launch, capfd):
    Opponent(server.url, "bob").channel.close()
    assert launch(client, password="not the password", expect="").wait(TIMEOUT) == 1
    assert "password" in capfd.readouterr().err


# The TypeScript one speaks Connect, which this stranger does not.
@pytest.mark.parametrize("client", ["python", "rust", "openspiel"])
def test_gives_up_on_a_server_that_is_not_turnstone(client):
    refuse = grpc.unary_unary_rpc_method_handler(lambda _, call: call.abort(grpc.StatusCode.UNIMPLEMENTED, "Who?"))
    handler = grpc.method_handlers_generic_handler("turnstone.v1.PlayerService", {"Register": refuse})
    stranger = grpc.server(ThreadPoolExecutor(1), [handler])
    port = stranger.add_insecure_port("127.0.0.1:0")
    stranger.start()
    process = start_client(client, f"http://127.0.0.1:{port}")
    try:
        assert process.wait(TIMEOUT) == 1
    finally:
        process.kill()
        process.communicate()
        stranger.stop(None)


@pytest.mark.parametrize(("folder", "files"), [("python", "*.py"), ("typescript", "*.ts")])
def test_is_under_100_lines_in_all(folder, files):
    assert 0 < sum(len(path.read_text().splitlines()) for path in (EXAMPLES / folder).glob(files)) < 100
