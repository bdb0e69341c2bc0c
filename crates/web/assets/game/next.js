// The way from one game that waits on the player to the next.
/** @import { Match } from "./match.js" */
import { isMyTurn, runningGames } from "../activity.js";
import { pause } from "../api/wait.js";
import { navigate } from "../router.js";
import { createSavedStore } from "../store.js";
import { button, linkButton } from "../ui/controls.js";
import { checkbox } from "../ui/form.js";
import { untilHandsOff } from "../ui/stray-presses.js";
import { hasUnsavedWork } from "../ui/unsaved.js";

/** Long enough to see what the move did. */
const LINGER_MS = 600;

const goesOn = createSavedStore("auto-next", false);
/** @type {string[]} The turns that were put off, the latest last. */
let skipped = [];

/** @param {Api.Game} game */
const turnOf = ({ id, moves }) => `${id} ${moves?.length}`;

/**
 * The most urgent, but those that were skipped come last.
 * @param {Api.Game} game
 */
const nextAfter = (game) =>
  runningGames()
    .filter((other) => other.id !== game.id && isMyTurn(other))
    .sort((a, b) => skipped.indexOf(turnOf(a)) - skipped.indexOf(turnOf(b)))
    .at(0);

/** @param {Api.Game} game */
export function nextButton(game) {
  const next = nextAfter(game);
  if (!next || (!game.outcome && game.speed !== "SPEED_SLOW")) return undefined;
  if (!isMyTurn(game)) return linkButton(`/game/${next.id}`, "Next game", "primary");
  return button("Skip", () => {
    skipped = [...skipped.filter((turn) => turn !== turnOf(game)), turnOf(game)];
    return navigate(`/game/${next.id}`);
  });
}

/**
 * Leaves only once the server has the move. It stays for a result, for an answer that came at once, and for typed text.
 * @param {Match} match
 * @param {AbortSignal} signal
 */
function goOnAfterMoves({ state }, signal) {
  /** @type {unknown} */
  let handled;
  state.follow(async ({ game: answered, sentHere }) => {
    if (!sentHere || sentHere === handled || answered.moves?.[sentHere.ply] !== sentHere.move) return;
    handled = sentHere;
    if (!goesOn.get()) return;
    await pause(LINGER_MS, signal);
    // A second tap must not land on the next board.
    await untilHandsOff();
    const { game } = state.get();
    const next = nextAfter(game);
    if (next && !signal.aborted && !game.outcome && !isMyTurn(game) && !hasUnsavedWork()) navigate(`/game/${next.id}`);
  }, signal);
}

/**
 * The box that makes a slow game lead on by itself.
 * @param {Match} match
 * @param {AbortSignal} signal
 */
export function autoNextChoice(match, signal) {
  if (!match.myColor || match.state.get().game.speed !== "SPEED_SLOW") return undefined;
  const box = checkbox("After my move, go to the next game", false, goesOn.set);
  goesOn.follow((isOn) => {
    box.value = isOn;
  }, signal);
  match.state.follow(({ game }) => {
    box.element.hidden = Boolean(game.outcome);
  }, signal);
  goOnAfterMoves(match, signal);
  return box;
}
