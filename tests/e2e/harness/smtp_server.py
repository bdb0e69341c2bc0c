"""Takes mail on a loopback port, and appends each to a file as a line of JSON: PORT FILE [CERTIFICATES].

It takes any login, even in clear, and offers STARTTLS if it has a folder with tls.crt and tls.key.
"""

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
        message = email.message_from_bytes(envelope.content, policy=email.policy.default)
        headers = {name: str(value).strip() for name, value in message.items()}
        mail = {"recipients": envelope.rcpt_tos, "headers": headers, "body": message.get_content()}
        mail["session"] = " ".join(["tls"] * bool(session.ssl) + ["login"] * bool(session.authenticated))
        with Path(sys.argv[2]).open("a") as file:
            print(json.dumps(mail), file=file)
        return "250 OK"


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
