import re

import pyspiel
import pytest
from turnstone.v1 import challenge_pb2, common_pb2, game_pb2

from bridge import BREAKTHROUGH, Seat, actions_by_move


def ranks_from_first_player(position):
    """Turnstone's position as OpenSpiel draws it. Both call the first player's pieces "b"."""
    return re.sub(r"\d", lambda run: "." * int(run[0]), position.split()[0]).split("/")[::-1]


@pytest.mark.parametrize("color", ["COLOR_BLACK", "COLOR_WHITE"])
def test_the_server_and_openspiel_agree_at_every_ply(color, server, ada, launch):
    launch("openspiel")
    game_id = ada.challenge(color=color).game_id
    seen = ada.play(game_id, server.crash_and_restart)
    end = seen[max(seen)]
    # When the bridge has Black it may move before anyone can look, so the start comes from another game.
    if 0 not in seen:
        other = ada.challenge(color="COLOR_BLACK").game_id
        seen[0] = ada.games.GetGame(game_pb2.GetGameRequest(game_id=other), **ada.options).game

    state = BREAKTHROUGH.new_initial_state()
    for ply in range(len(end.moves) + 1):
        game, actions = seen[ply], actions_by_move(state)
        assert sorted(game.legal_moves) == sorted(actions), f"ply {ply}"
        assert ranks_from_first_player(game.position) == [line[1:] for line in str(state).splitlines()[:8]]
        assert game.HasField("outcome") == state.is_terminal()
        if not state.is_terminal():
            state.apply_action(actions[end.moves[ply]])
    assert state.returns() == {common_pb2.COLOR_BLACK: [1, -1], common_pb2.COLOR_WHITE: [-1, 1]}[end.outcome.winner]


def test_declines_what_openspiel_cannot_play(ada, launch):
    launch("openspiel")
    declined = challenge_pb2.CHALLENGE_STATUS_DECLINED
    for variant in set(common_pb2.Variant.values()) - {common_pb2.VARIANT_UNSPECIFIED, common_pb2.VARIANT_BREAKTHROUGH}:
        assert ada.challenge(variant).status == declined
    assert ada.challenge(start_position="wwwwwwww/8/8/8/8/8/8/bbbbbbbb b").status == declined


def test_plays_a_bot_named_on_the_command_line(ada, launch, tmp_path, monkeypatch):
    (tmp_path / "mine.py").write_text(
        "import pyspiel\n"
        "def make(game, player):\n"
        "    return pyspiel.load_bot('fixed_action_preference', game, player, {'actions': ':'.join(map(str, range(768)))})\n"
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    launch("openspiel", "--bot", "mine:make")
    seen = ada.play(ada.challenge(color="COLOR_WHITE").game_id, lambda: None)
    assert seen[1].moves == ["a2a3"]


class OwnBoardBot(pyspiel.Bot):
    """Follows the game on a board of its own, as a bot that wraps another program does."""

    def __init__(self, game, _player):
        super().__init__()
        self.board = game.new_initial_state()

    def inform_action(self, _state, _player, action):
        self.board.apply_action(action)

    def step(self, state):
        assert self.board.history() == state.history()
        action = self.board.legal_actions()[0]
        self.board.apply_action(action)
        return action


def test_a_bot_with_its_own_board_stays_in_step():
    seat = Seat(OwnBoardBot, 1)
    reply = seat.reply_to(["e2e3"])
    seat.reply_to(["e2e3", reply, "e3e4"])
    seat.reply_to(["e2e3", reply, "e3e4"])  # The reply was lost.
    seat.reply_to(["d2d3"])  # Moves were taken back.
    Seat(OwnBoardBot, 1).reply_to(["e2e3", "h7h6", "e3e4"])  # The bridge started in mid-game.
