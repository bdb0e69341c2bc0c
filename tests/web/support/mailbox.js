import { once } from "node:events";
import { createServer } from "node:net";
import { createInterface } from "node:readline";

/** An SMTP server on loopback that keeps what it is sent. */
export async function startMailbox() {
  const mails = [];
  const listener = createServer((socket) => {
    let mail;
    const answer = (line) => socket.write(`${line}\r\n`);
    answer("220 ready");
    const lines = createInterface({ input: socket, crlfDelay: Number.POSITIVE_INFINITY });
    // The server under test is killed with its connection open.
    lines.on("error", () => {});
    lines.on("line", (line) => {
      if (mail === undefined) {
        if (line === "DATA") mail = "";
        answer(line === "DATA" ? "354 go on" : "250 ok");
      } else if (line === ".") {
        // Undoes as much of quoted-printable as a link needs.
        mails.push(mail.replaceAll("=\n", "").replaceAll("=3D", "="));
        mail = undefined;
        answer("250 kept");
      } else mail += `${line}\n`;
    });
  });
  await once(listener.listen(0, "127.0.0.1"), "listening");
  return {
    url: `smtp://127.0.0.1:${listener.address().port}`,
    /** The path of the link in each mail to that address. */
    linksTo: (address) =>
      mails.filter((mail) => mail.includes(address)).map((mail) => mail.match(/\/[\w-]+\?code=\S+/)[0]),
    close: () => listener.close(),
  };
}
