"""Generates turnstone/v1, with its type stubs, from the public protos."""

import shutil
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
# A source distribution has its own copy.
PROTOS = HERE / "proto" if (HERE / "proto").is_dir() else HERE.parents[1] / "proto"

package = HERE / "turnstone/v1"
shutil.rmtree(package, ignore_errors=True)
outputs = ["--python_out=.", "--grpc_python_out=.", "--mypy_out=quiet:.", "--mypy_grpc_out=quiet:."]
protos = sorted(PROTOS.glob("turnstone/v1/*.proto"))
subprocess.run(
    [sys.executable, "-m", "grpc_tools.protoc", f"--proto_path={PROTOS}", *outputs, *protos], cwd=HERE, check=True
)
(package / "__init__.py").touch()
