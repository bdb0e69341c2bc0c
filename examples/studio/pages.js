/** @import { Reply } from "./http.js" */
/** @import { Match, Result, User } from "./store.js" */
import { randomUUID } from "node:crypto";
import { userById } from "./accounts.js";
import { TURNSTONE_URL } from "./settings.js";
import { data } from "./store.js";

/** @param {string} text */
const escaped = (text) => text.replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`);
/** @param {string | undefined} userId */
const nameOf = (userId) => `<bdi>${escaped(userById(userId)?.name ?? "")}</bdi>`;
/** @param {Match} match */
const titleOf = (match) => `${nameOf(match.black)} v ${nameOf(match.white)}`;

/**
 * @param {string} content
 * @returns {Reply}
 */
const page = (content) => ({
  headers: {
    "content-type": "text/html; charset=utf-8",
    "content-security-policy": `default-src 'self'; frame-src ${TURNSTONE_URL}; frame-ancestors 'none'`,
    "cache-control": "no-store",
  },
  body: `<!doctype html>
    <html lang="en">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>Studio</title>
    <link rel="stylesheet" href="/studio.css">
    <main>${content}</main>`,
});

/** @param {string} message */
export const errorPage = (message) => page(`<p role="alert">${escaped(message)}</p><a href="/">Back</a>`);

export const loginPage = () =>
  page(`<h1>Studio</h1>
    <form method="post" action="/login">
      <label>Name <input name="name" autocomplete="username" required maxlength="40"></label>
      <label>Password <input name="password" type="password" required minlength="8"></label>
      <button>Log in</button> <button formaction="/register">Register</button>
    </form>`);

/** @param {Result | undefined} result */
function resultText(result) {
  if (!result) return "no result yet";
  if (result.winner) return `${nameOf(result.winner)} won`;
  return result.aborted ? "aborted" : "drawn";
}

/** @param {User} user */
export function lobbyPage(user) {
  const wins = data.results.filter(({ winner }) => winner === user.id).length;
  const items = data.matches.toReversed().map((match) => {
    const result = data.results.find(({ matchId }) => matchId === match.id);
    return `<li><a href="/match?id=${match.id}">${titleOf(match)}</a>: ${resultText(result)}</li>`;
  });
  // The form carries the match's id, so that a double click starts one game.
  return page(`<h1>Hello, ${nameOf(user.id)}</h1>
    <p>Wins: ${wins}</p>
    <form method="post" action="/match">
      <input type="hidden" name="id" value="${randomUUID()}">
      <label>Opponent <input name="opponent" required></label>
      <button>Play</button>
    </form>
    <ul>${items.join("")}</ul>
    <form method="post" action="/logout"><button>Log out</button></form>`);
}

/**
 * @param {Match} match
 * @param {string} gameId
 */
export const matchPage = (match, gameId) =>
  page(`<h1>${titleOf(match)}</h1>
    <iframe title="The game" data-src="${TURNSTONE_URL}/embed/game/${gameId}"></iframe>
    <p role="status"></p>
    <a href="/">All matches</a>
    <script type="module" src="/board.js"></script>`);
