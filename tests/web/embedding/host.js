import { once } from "node:events";
import { createServer } from "node:http";
import { expect } from "../support/fixtures.js";
import { square } from "../support/play.js";

const PAGE = `<!doctype html><html lang="en"><title>Host</title><link rel="icon" href="data:,">
  <script>window.messages = []; addEventListener("message", ({ data }) => messages.push(data));</script>`;

/** Another product's site, whose one page keeps the messages that it gets. */
export async function startHost() {
  const listener = createServer((_, response) => response.writeHead(200, { "content-type": "text/html" }).end(PAGE));
  await once(listener.listen(0, "127.0.0.1"), "listening");
  const { port } = listener.address();
  return {
    /** To a browser, the server is then a third party. */
    crossSite: `http://localhost:${port}`,
    /** Here a frame has the same storage as the server's own tabs. */
    sameSite: `http://127.0.0.1:${port}`,
    close: () => listener.close().closeAllConnections(),
  };
}

/** Adds a frame to the host's page, and gives the host's means of talking to it. */
export async function addFrame(page, src) {
  const element = await page.evaluateHandle(async (src) => {
    const frame = Object.assign(document.createElement("iframe"), { src, title: "Game", width: 480, height: 640 });
    await new Promise((resolve) => document.body.appendChild(frame).addEventListener("load", resolve));
    return frame;
  }, src);
  const heard = (type) =>
    page.evaluate((type) => window.messages.filter((message) => message.type === `turnstone.${type}`), type);
  const send = (token) =>
    element.evaluate(
      (frame, token) => frame.contentWindow.postMessage({ type: "turnstone.token", token }, new URL(frame.src).origin),
      token,
    );
  return {
    element,
    frame: await element.contentFrame(),
    heard,
    send,
    /** Sends a token, and gives the frame's answer. */
    async offer(token) {
      const earlier = await page.evaluate(() => window.messages.length);
      await send(token);
      const answer = await page.waitForFunction(
        (earlier) => window.messages.slice(earlier).find(({ type }) => /accepted|refused/.test(type)),
        earlier,
      );
      return answer.jsonValue();
    },
  };
}

/** Waits until the piece may move, then clicks each square. */
export async function moveIn(frame, text) {
  await expect(square(frame, text.slice(0, 2))).toHaveClass(/movable/);
  for (const name of text.match(/[a-z]\d+/g)) await square(frame, name).click();
}
