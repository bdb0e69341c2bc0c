import pytest

from harness import Opponent, Server, first_line, start_client


@pytest.fixture
def server(tmp_path):
    with Server(tmp_path / "data") as server:
        yield server


@pytest.fixture
def ada(server):
    opponent = Opponent(server.url, "ada")
    yield opponent
    opponent.channel.close()


@pytest.fixture
def launch(server):
    """Starts an example as bob, and waits for it to sign in."""
    processes = []

    def launch(name, *arguments, expect="Signed in as bob", **settings):
        processes.append(start_client(name, server.url, *arguments, **settings))
        assert first_line(processes[-1]) == expect
        return processes[-1]

    yield launch
    for process in processes:
        process.kill()
        process.communicate()
