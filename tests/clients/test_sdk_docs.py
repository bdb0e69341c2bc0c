"""The SDKs' examples in docs/clients.md, as they are printed but for the port."""

import re

import pytest

from harness import ROOT, node

pytestmark = pytest.mark.usefixtures("ada")


def example(heading, language, server):
    page = (ROOT / "docs/clients.md").read_text()
    return re.search(rf"(?s)### {heading}\n.*?```{language}\n(.*?)```", page)[1].replace("http://127.0.0.1:8080", server.url)


def test_python(server, capsys):
    exec(example("Python SDK", "python", server), {})
    assert capsys.readouterr().out == "True There is no such game.\n"


def test_typescript(server):
    script = example("TypeScript SDK", "ts", server)
    assert node("sdk", "--input-type=module", "--eval", script, NO_COLOR="1") == "true There is no such game.\n"
