// A product with users of its own, whose games Turnstone hosts. docs/integrating.md walks through it.
/** @import { IncomingHttpHeaders, IncomingMessage } from "node:http" */
/** @import { Reply } from "./http.js" */
/** @import { User } from "./store.js" */
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { endSession, logIn, register, startSession, userByName, userOf } from "./accounts.js";
import { Refusal, readBody, redirect } from "./http.js";
import { errorPage, lobbyPage, loginPage, matchPage } from "./pages.js";
import { recordResult, verifiedEvent } from "./results.js";
import { PORT, STUDIO_URL } from "./settings.js";
import { change, data } from "./store.js";
import { gameOf, registerWebhook, signIn } from "./turnstone.js";

/** @typedef {{ headers: IncomingHttpHeaders, body: string, fields: Record<string, string>, user?: User }} Visit */
/** @typedef {(visit: Visit) => Reply | Promise<Reply>} Route */

const webhookSecret = await registerWebhook(`${STUDIO_URL}/hook`).catch((error) => {
  console.error(error.message);
  process.exit(1);
});

/** @param {User | undefined} user */
function required(user) {
  if (!user) throw new Refusal(401, "Log in first.");
  return user;
}

/**
 * @param {typeof logIn} admit
 * @returns {Route}
 */
const entrance =
  (admit) =>
  async ({ fields: { name = "", password = "" } }) =>
    redirect("/", startSession(await admit(name.trim(), password)));

/**
 * @param {string} name
 * @param {string} type
 * @returns {Route}
 */
const file = (name, type) => () => ({
  headers: { "content-type": type },
  body: readFileSync(new URL(`public/${name}`, import.meta.url), "utf8"),
});

/** @type {Record<string, Route | undefined>} */
const routes = {
  "GET /": ({ user }) => (user ? lobbyPage(user) : loginPage()),
  "GET /board.js": file("board.js", "text/javascript"),
  "GET /studio.css": file("studio.css", "text/css"),
  "GET /favicon.ico": () => ({ status: 204 }),
  "POST /register": entrance(register),
  "POST /login": entrance(logIn),
  "POST /logout": ({ headers }) => redirect("/", endSession(headers.cookie)),

  // The match is stored before its game starts, so that no result can come for a match that a crash has lost.
  "POST /match"({ user, fields: { id = "", opponent = "" } }) {
    const [black, white] = [required(user), userByName(opponent.trim())];
    if (!white || white.id === black.id) throw new Refusal(400, "Name another user of the studio.");
    if (!/^[\da-f-]{36}$/.test(id)) throw new Refusal(400, "The match's id must be a UUID.");
    if (!data.matches.some((match) => match.id === id))
      change(({ matches }) => matches.push({ id, black: black.id, white: white.id }));
    return redirect(`/match?id=${id}`);
  },

  async "GET /match"({ user, fields }) {
    required(user);
    const match = data.matches.find(({ id }) => id === fields.id);
    if (!match) throw new Refusal(404, "There is no such match.");
    return matchPage(match, await gameOf(match));
  },

  async "POST /token"({ user }) {
    const { token } = await signIn(required(user));
    return { headers: { "content-type": "application/json" }, body: JSON.stringify({ token }) };
  },

  // Only a 2xx stops Turnstone from sending the event again, so it comes after the result is on disk.
  async "POST /hook"({ headers, body }) {
    await recordResult(verifiedEvent(webhookSecret, body, headers));
    return { status: 204 };
  },
};

/** @param {IncomingMessage} request */
async function answer(request) {
  const { method, headers } = request;
  const { pathname, search } = new URL(request.url ?? "/", STUDIO_URL);
  const route = routes[`${method} ${pathname}`];
  if (!route) throw new Refusal(404, "There is no such page.");
  // No other site's form may act in a user's name.
  if (headers.origin && headers.origin !== STUDIO_URL) throw new Refusal(403, `Use the studio at ${STUDIO_URL}.`);
  const body = await readBody(request);
  const fields = Object.fromEntries(new URLSearchParams(method === "GET" ? search : body));
  return route({ headers, body, fields, user: userOf(headers.cookie) });
}

/** @param {unknown} error */
function explain(error) {
  if (error instanceof Refusal) return { ...errorPage(error.message), status: error.status };
  console.error(error);
  return { ...errorPage("Something went wrong."), status: 500 };
}

createServer(async (request, response) => {
  const { status = 200, headers, body } = await answer(request).catch(explain);
  response.writeHead(status, headers).end(body);
}).listen(PORT, "127.0.0.1", () => console.log(`The studio is at ${STUDIO_URL}`));
