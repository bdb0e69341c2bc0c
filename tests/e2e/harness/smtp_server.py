"""Takes mail on a loopback port, and appends each to a file as a line of JSON: PORT FILE."""

import email
import email.policy
import json
import signal
import sys
from pathlib import Path

from aiosmtpd.controller import Controller


class Recorder:
    async def handle_DATA(self, server, session, envelope):
        message = email.message_from_bytes(envelope.content, policy=email.policy.default)
        headers = {name: str(value).strip() for name, value in message.items()}
        mail = {"recipients": envelope.rcpt_tos, "headers": headers, "body": message.get_content()}
        with Path(sys.argv[2]).open("a") as file:
            print(json.dumps(mail), file=file)
        return "250 OK"


Controller(Recorder(), hostname="127.0.0.1", port=int(sys.argv[1]), server_hostname="test").start()
signal.pause()
