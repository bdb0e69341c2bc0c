/** @import { Level } from "../game/levels.js" */
/** @import { Page } from "../router.js" */
import { me } from "../api/login.js";
import { levelPips, loadLevels, nextLevel, tallyOf } from "../game/levels.js";
import { playComputer } from "../game/start.js";
import { avatar } from "../ui/avatar.js";
import { fill, h, listen } from "../ui/dom.js";
import { colorChoice } from "../ui/fields.js";
import { form } from "../ui/form.js";
import { icon } from "../ui/icons.js";
import { facts, lead, section } from "../ui/layout.js";
import { offeredVariants } from "../variants.js";
import { gameChoice, playPage } from "./play.js";

/**
 * @param {Level} level
 * @param {Api.Variant} variant
 * @param {boolean} isNext
 */
function levelOption(level, variant, isNext) {
  const { wins, losses, draws } = tallyOf(level, variant);
  const tally = facts(wins > 0 && `Won ${wins}`, losses > 0 && `Lost ${losses}`, draws > 0 && `Drawn ${draws}`);
  return h(
    "label.level",
    h("input", { type: "radio", name: "level", value: level.level, checked: isNext }),
    avatar(level.player),
    h("span", h("b", `${level.level} · ${level.levelName}`), h("small", tally)),
    wins > 0 ? h("span.chip.good", icon("check"), "Beaten") : isNext && h("span.chip", "Next"),
  );
}

/** @param {Level[]} levels */
const record = (levels) =>
  section(
    "Levels you have beaten",
    h(
      "ul.items",
      offeredVariants().map(({ variant, name }) => h("li", h("span", name), levelPips(levels, variant))),
    ),
  );

/** @type {Page} */
export async function computer({ query, signal }) {
  const variant = gameChoice(query);
  const levels = await loadLevels();
  const startPosition = query.get("position") ?? undefined;
  // A position belongs to its game.
  variant.control.disabled = Boolean(startPosition);
  const strength = h("fieldset.levels");
  const color = colorChoice();

  function drawLevels() {
    const next = nextLevel(levels, variant.value);
    const options = levels.map((level) => levelOption(level, variant.value, level.level === next));
    fill(strength, h("legend", "Strength"), options);
  }
  function start() {
    const level = Number(strength.querySelector(":checked")?.getAttribute("value"));
    return playComputer(level, { variant: variant.value, color: color.value, startPosition });
  }

  listen(variant.control, "change", drawLevels);
  drawLevels();
  return playPage(
    signal,
    lead(
      "Beat each level in turn. Games are unrated and unhurried, and the computer lets you take moves back.",
      startPosition && " The game starts from your position.",
    ),
    h("div.halves", form([variant, strength, color], "Start the game", start), me() && record(levels)),
  );
}
