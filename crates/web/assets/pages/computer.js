/** @import { Page } from "../router.js" */
import { call } from "../api/call.js";
import { playComputer } from "../game/start.js";
import { colorChoice } from "../ui/fields.js";
import { choice, form } from "../ui/form.js";
import { lead } from "../ui/layout.js";
import { gameChoice, playPage } from "./play.js";

/** @type {Page} */
export async function computer({ query, signal }) {
  const { bots = [] } = await call("Bot/ListBots", {});
  const variant = gameChoice(query);
  const startPosition = query.get("position") ?? undefined;
  // A position belongs to its game.
  variant.control.disabled = Boolean(startPosition);
  const level = choice(
    "Strength",
    bots.map(({ level = 1, levelName }) => [level, `${level} · ${levelName}`]),
    { value: 2 },
  );
  const color = colorChoice();
  const start = () =>
    playComputer(level.value, {
      variant: variant.value,
      color: color.value,
      startPosition,
    });
  return playPage(
    signal,
    lead(
      "Unrated, with up to an hour a move. The computer lets you take moves back.",
      startPosition && " The game starts from your position.",
    ),
    form([variant, level, color], "Start the game", start),
  );
}
