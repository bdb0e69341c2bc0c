import { expect } from "./fixtures.js";
import { PASSWORD } from "./server.js";

/** Short games that Black wins. */
export const WINS = {
  HS: "a2a3 a8a7 b2b3 b8b7 c2c3 c8c7 d2d3 d8d7 e2e3".split(" "),
  HT: "a2a3 i8i7 b2b4 h8h7 c2c5 g8g7 d2d6 i7i6 e2e7".split(" "),
  KB: "a2a3 h7h6 a3a4 h6h5 a4a5 h5h4 a5a6 g7g6 a6b7 g6g5 b7a8".split(" "),
};

export const square = (page, name) => page.locator(`[data-square="${name}"]`);
export const button = (scope, name) => scope.getByRole("button", { name, exact: true });
export const link = (scope, name) => scope.getByRole("link", { name, exact: true });
export const field = (scope, label) => scope.getByLabel(label, { exact: true });
export const status = (page) => page.locator(".actions .status");
export const moves = (page) => page.locator("button.move");

export async function middleOf(locator) {
  const { x, y, width, height } = await locator.boundingBox();
  return [x + width / 2, y + height / 2];
}

export const centreOf = (page, name) => middleOf(square(page, name));

/** Waits until the piece may move, then clicks both squares. */
export async function move(page, text) {
  await expect(square(page, text.slice(0, 2))).toHaveClass(/movable/);
  for (const name of [text.slice(0, 2), text.slice(2)]) await page.mouse.click(...(await centreOf(page, name)));
}

/** Puts a finger down, draws it through the other points and lifts it, which Playwright itself cannot. */
export async function touch(page, ...points) {
  const session = await page.context().newCDPSession(page);
  for (const [index, [x, y]] of points.entries())
    await session.send("Input.dispatchTouchEvent", {
      type: index ? "touchMove" : "touchStart",
      touchPoints: [{ x, y }],
    });
  await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
}

export const swipe = async (page, from, to) => touch(page, await centreOf(page, from), await centreOf(page, to));

export async function register(page, name, verb = "Register") {
  await field(page, "Name").fill(name);
  await field(page, "Password").fill(PASSWORD);
  await button(page, verb).click();
  await expect(link(page.getByRole("banner"), name)).toBeVisible();
}

export async function confirm(page, verb) {
  await button(page, verb).click();
  await button(page.getByRole("dialog"), verb).click();
}

/** Holds a tournament through the API, and gives its id. */
export async function hold(organiser, terms) {
  const settings = {
    name: "The corner cup",
    format: "TOURNAMENT_FORMAT_KNOCKOUT",
    variant: "VARIANT_BREAKTHROUGH",
    maxPlayers: 3,
    ...terms,
  };
  return (await organiser.call("Tournament/CreateTournament", { settings })).tournament.id;
}

export const LIVE = { timeControl: { perMove: "600s" } };

/** Starts a game through the API, plays these moves, and gives its id. */
export async function startGame(black, white, terms = {}, played = []) {
  const request = { opponentId: white.id, variant: "VARIANT_BREAKTHROUGH", color: "COLOR_BLACK", ...terms };
  const { challenge } = await black.call("Challenge/CreateChallenge", request);
  const { gameId } = (await white.call("Challenge/AcceptChallenge", { challengeId: challenge.id })).challenge;
  for (const [ply, text] of played.entries())
    await (ply % 2 ? white : black).call("Game/MakeMove", { gameId, move: text });
  return gameId;
}
