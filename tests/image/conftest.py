import os

import pytest
from network import bridge


@pytest.fixture(scope="session", autouse=True)
def _run_by_the_script():
    if not {"OUTER_MOUNTS", "CONTAINERS_STORAGE_CONF", "IMAGE_NAME"} <= os.environ.keys():
        pytest.exit("Start these tests with tests/image/run, which gives them a network and a Podman of their own.", 2)


@pytest.fixture
def pod_network():
    with bridge():
        yield
