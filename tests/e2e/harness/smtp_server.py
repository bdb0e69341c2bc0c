"""Takes mail on a loopback port, and appends each to a file as a line of JSON: PORT FILE [CERTIFICATES].

It takes any login, even in clear, and offers STARTTLS if it has a folder with tls.crt and tls.key.
A file `reply` beside FILE holds its answer to each mail. It keeps one that it takes slowly at once, as servers do.
"""

import asyncio
import email
import email.policy
import json
import signal
import ssl
import sys
from pathlib import Path

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult


class Recorder:
    async def handle_DATA(self, server, session, envelope):
        file = Path(sys.argv[2]).with_name("reply")
        reply = file.read_text() if file.exists() else "250 OK"
        if not reply.startswith("250"):
            return reply
        message = email.message_from_bytes(envelope.content, policy=email.policy.default)
        headers = {name: str(value).strip() for name, value in message.items()}
        mail = {"recipients": envelope.rcpt_tos, "headers": headers}
        for key, kind in [("body", "plain"), ("html", "html")]:
            part = message.get_body([kind])
            mail[key] = part and part.get_content()
        mail["session"] = " ".join(["tls"] * bool(session.ssl) + ["login"] * bool(session.authenticated))
        mail["greeting"] = session.host_name
        with Path(sys.argv[2]).open("a") as file:
            print(json.dumps(mail), file=file)
        if "slowly" in reply:
            await asyncio.sleep(18)
        return reply


tls = None
for folder in map(Path, sys.argv[3:]):
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    tls.load_cert_chain(folder / "tls.crt", folder / "tls.key")
Controller(
    Recorder(),
    hostname="127.0.0.1",
    port=int(sys.argv[1]),
    server_hostname="test",
    tls_context=tls,
    auth_require_tls=False,
    authenticator=lambda *_: AuthResult(success=True),
).start()
signal.pause()
