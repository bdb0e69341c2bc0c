import { expect } from "./fixtures.js";
import { PASSWORD } from "./server.js";

/** Short games that Black wins. */
export const WINS = {
  HS: "a2a3 a8a7 b2b3 b8b7 c2c3 c8c7 d2d3 d8d7 e2e3".split(" "),
  HT: "a2a3 i8i7 b2b4 h8h7 c2c5 g8g7 d2d6 i7i6 e2e7".split(" "),
  KB: "a2a3 h7h6 a3a4 h6h5 a4a5 h5h4 a5a6 g7g6 a6b7 g6g5 b7a8".split(" "),
};

/** A game of Reversi after whose last move Black must pass. */
export const FORCES_A_PASS = "d3 c3 b3 b2 f5 a3 a1 c1".split(" ");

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

/** Waits until the move may be made, then clicks each of its squares. */
export async function move(page, text) {
  const names = text.match(/[a-z]\d+/g);
  await expect(square(page, names[0])).toHaveClass(names.length > 1 ? /\bmovable/ : /reachable/);
  for (const name of names) await page.mouse.click(...(await centreOf(page, name)));
}

export async function press(page, keys) {
  for (const key of keys.split(" ")) await page.keyboard.press(key);
}

/** Keeps all that a screen reader is told from now on, since each line leaves the page after a while. */
export async function listenIn(page) {
  await page.evaluate(() => {
    window.spoken = [];
    const note = (changes) =>
      window.spoken.push(...changes.flatMap(({ addedNodes }) => [...addedNodes].map((line) => line.textContent)));
    new MutationObserver(note).observe(document.getElementById("announcer"), { childList: true });
  });
  return (line) => expect.poll(() => page.evaluate(() => window.spoken)).toContain(line);
}

/** Notes each animation that a script starts on a board from now on, as its properties and its number of stops. */
export async function watchAnimations(page) {
  await page.evaluate(() => {
    window.animated = [];
    const { animate } = Element.prototype;
    SVGElement.prototype.animate = function (...settings) {
      const animation = animate.apply(this, settings);
      const frames = animation.effect.getKeyframes();
      window.animated.push(`${["transform", "scale", "opacity"].filter((name) => name in frames[0])} ${frames.length}`);
      return animation;
    };
  });
  return () => page.evaluate(() => window.animated);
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

/** A rated game that Black wins by resignation, with too few moves to be honest. */
export async function throwGame(black, white) {
  const gameId = await startGame(black, white, { rated: true }, WINS.KB.slice(0, 5));
  await white.call("Game/Resign", { gameId });
  return gameId;
}

export const inDays = (days) => new Date(Date.now() + days * 86_400_000).toISOString();

export const PHONE = { hasTouch: true, isMobile: true, viewport: { width: 360, height: 640 } };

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
