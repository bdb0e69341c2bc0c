"""An SMTP server for the site to send to, and the codes in what it receives."""

import json
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import NamedTemporaryFile

from processes import running
from recorder import wait_for
from stores import is_listening


@dataclass(frozen=True)
class Mailbox:
    path: Path

    def code(self, address: str, page: str, seconds: float = 20) -> str:
        """Waits for a mail to this address with a link to this page."""

        def look() -> str | None:
            mails = map(json.loads, self.path.read_text().split("\n")[:-1])
            bodies = "".join(mail["body"] for mail in mails if address in mail["recipients"])
            return link[1] if (link := re.search(rf"{page}\?code=([\w-]+)", bodies)) else None

        return wait_for(f"a link to {page}", look, seconds)


@contextmanager
def mail_server(port: int) -> Iterator[Mailbox]:
    script = Path(__file__).parents[1] / "e2e/harness/smtp_server.py"
    with NamedTemporaryFile() as file, running([sys.executable, script, str(port), file.name]):
        wait_for("the mail server", lambda: is_listening(port))
        yield Mailbox(Path(file.name))
