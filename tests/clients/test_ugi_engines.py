"""The UGI engines in Python: the example, and the one that scripts/strength makes of OpenSpiel's bot."""

import json
import random
import shlex
import subprocess
import sys

import pytest

from harness import ROOT, TIMEOUT, environment, program
from mcts import Mcts

TO_TWO_KINGS = """c3d4 b6c5 d4b6 a7c5 g3h4 f6e5 h4g5 h6f4 e3g5 c5b4 a3c5 d6b4 h2g3 c7b6 b2c3
e5f4 c3a5c7 f4h2 f2e3 d8b6 g5h6 g7f6 g1f2 h2g1 c1b2 f8g7 h6f8 f6e5 f8d6f4"""


@pytest.mark.parametrize(
    ("engine", "variant"),
    [
        ("examples/ugi/breakthrough.py", "breakthrough"),
        ("scripts/strength/mcts.py", "breakthrough"),
        ("scripts/strength/mcts.py", "checkers"),
    ],
)
def test_an_engine_plays_a_match(engine, variant):
    turnstone = program("TURNSTONE")
    command = [turnstone, "match", variant, "--games", "2", "--millis", "3", "--margin", "20000", "--json"]
    command += ["--engine", shlex.join([str(turnstone), "ugi", "--level", "1"])]
    # -E ignores PYTHONUNBUFFERED, which would hide a missing flush.
    command += ["--engine", shlex.join([sys.executable, "-E", str(ROOT / engine)])]
    result = json.loads(subprocess.check_output(command, env=environment(), timeout=TIMEOUT))
    assert (result["games"], result["forfeits"]) == (2, [0, 0])


def test_openspiel_plays_on_past_its_own_draw():
    random.seed(1)
    engine = Mcts()
    engine.start("checkers")
    for move in TO_TWO_KINGS.split():
        engine.play(move)
    board = str(engine.state)
    for move in ["g1h2", "f4g5", "h2g1", "g5f4"] * 20:
        engine.play(move)
    assert str(engine.state) == board
    engine.play(engine.choose(3))
