// Ending and annulling games.
import { call } from "../api/call.js";
import { pause } from "../api/wait.js";
import { BLACK, WHITE } from "../game/sides.js";
import { ifStillHere, refresh } from "../router.js";
import { confirmed } from "../ui/controls.js";
import { timestampOf } from "../ui/fields.js";
import { choice, optionalField, sideBySide } from "../ui/form.js";
import { fullName, nameText, plural } from "../ui/format.js";
import { act } from "./action.js";

/** Ratings follow an annulment by a moment. */
const SETTLING_MS = 700;
const refreshSoon = () => pause(SETTLING_MS).then(ifStillHere(refresh));

/** @param {Api.Game} game */
export function endGame({ id: gameId, black, white, origin }) {
  /** @type {[Api.AdjudicateGameRequest | undefined, string][]} */
  const results = [
    // None is chosen at first, since a result cannot be taken back.
    [undefined, "Choose…"],
    [{ winner: BLACK }, `Black wins: ${nameText(black)}`],
    [{ winner: WHITE }, `White wins: ${nameText(white)}`],
    [{}, "Draw"],
  ];
  if (origin !== "ORIGIN_LADDER" && origin !== "ORIGIN_TOURNAMENT")
    results.push([{ abort: true }, "Call it off, without a result"]);
  const result = choice("Result", results);
  return act(
    {
      title: "End this game",
      effect: [fullName(black), " has Black, and ", fullName(white), " has White. This cannot be undone."],
      fields: result,
      verb: "End the game",
      done: "The game is ended.",
    },
    (reason) => {
      if (!result.value) throw new Error("Choose a result.");
      return call("Game/AdjudicateGame", { gameId, reason, ...result.value });
    },
  );
}

/** @param {Api.Game} game */
export const annulGame = ({ id: gameId, black, white }) =>
  act(
    {
      title: "Annul this game",
      effect: [
        "It is taken off the ratings and statistics of ",
        fullName(black),
        " and ",
        fullName(white),
        ", who are told. Its result stays. This cannot be undone.",
      ],
      verb: "Annul",
      done: "The game is annulled.",
    },
    (reason) => call("Result/AnnulGame", { gameId, reason }),
    refreshSoon,
  );

/** @param {Api.Player} player */
export function annulPeriod(player) {
  const from = optionalField("From", { type: "datetime-local", hint: "Empty means their first game." });
  const until = optionalField("Until", { type: "datetime-local", hint: "Empty means now." });
  return act(
    {
      title: ["Annul rated games of ", fullName(player)],
      effect: "Every rated game that ended in the period is undone. Opponents get their points back, and are told.",
      fields: sideBySide(from, until),
      verb: "Count the games",
      look: "primary",
      done: "The games are being annulled, the latest first.",
    },
    async (reason) => {
      const period = { playerId: player.id, startTime: timestampOf(from.value), endTime: timestampOf(until.value) };
      const { gameCount } = await call("Result/AnnulPlayerGames", { ...period, validateOnly: true });
      if (!gameCount) throw new Error("No rated game is left to annul in that period.");
      const question = [`Annul ${plural(gameCount, "rated game")} of `, fullName(player), "? This cannot be undone."];
      if (!(await confirmed(question, `Annul ${plural(gameCount, "game")}`))) return undefined;
      return call("Result/AnnulPlayerGames", { ...period, reason });
    },
    refreshSoon,
  );
}
