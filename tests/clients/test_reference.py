import re
import shutil
import subprocess

import pytest

from harness import ROOT

NEW_PROTO = """
syntax = "proto3";
package turnstone.v1;
import "turnstone/v1/options.proto";
service ZooService {
  // Feeds one | or all.
  rpc Feed(FeedRequest) returns (Pen) { option (access) = ACCESS_ADMIN; }
}
message FeedRequest { map<string, Pen.Diet> diets = 1; }
message Pen {
  enum Diet { DIET_UNSPECIFIED = 0; }
  // Hay | straw.
  repeated Diet diets = 1;
}
"""


@pytest.fixture
def copy(tmp_path):
    for folder in ["proto", "scripts", "docs"]:
        shutil.copytree(ROOT / folder, tmp_path / folder)
    shutil.copy(ROOT / "buf.yaml", tmp_path)
    return tmp_path


def test_a_new_proto_makes_the_page_stale_until_it_is_written_again(copy):
    def script(*arguments):
        return subprocess.run([copy / "scripts/api-reference", *arguments], check=False).returncode

    assert script("--check") == 0
    (copy / "proto/turnstone/v1/zoo.proto").write_text(NEW_PROTO)
    assert [script("--check"), script(), script("--check")] == [1, 0, 0]
    page = (copy / "docs/reference.md").read_text()
    assert "Feeds one | or all.\n\n- Who may call it: [admin](#access)\n- Safe to retry: no" in page
    assert "map from string to [Pen.Diet](#pendiet)" in page
    assert r"| `diets` | repeated [Pen.Diet](#pendiet) | Hay \| straw. |" in page


def test_the_page_names_everything_public_and_its_links_lead_somewhere():
    page = (ROOT / "docs/reference.md").read_text()
    protos = "".join(path.read_text() for path in (ROOT / "proto/turnstone/v1").glob("*.proto"))
    names = re.findall(r"(?m)^ *(?:service|rpc|message|enum) (\w+)", protos)
    names += re.findall(r"ERROR_REASON_(\w+) = [1-9]", protos)
    assert set(names) - set(re.findall(r"\w+", page)) == set()
    anchors = {heading.lower().replace(".", "") for heading in re.findall(r"(?m)^#+ (.*)", page)}
    assert set(re.findall(r"\]\(#(\w+)\)", page)) - anchors == set()
