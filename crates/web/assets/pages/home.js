/** @import { Page } from "../router.js" */
/** @import { VariantInfo } from "../variants.js" */
import { me } from "../api/login.js";
import { boardPicture } from "../board/board.js";
import { playComputer } from "../game/start.js";
import { button, linkButton, row } from "../ui/controls.js";
import { h, link } from "../ui/dom.js";
import { lead } from "../ui/layout.js";
import { variants } from "../variants.js";

const GENTLE_LEVEL = 1;

/** @param {VariantInfo} info */
function showcase({ variant, code, name, summary, samplePosition, sampleMove }) {
  const play = button(
    "Play the computer",
    () => playComputer(GENTLE_LEVEL, { variant, color: "COLOR_BLACK" }),
    "primary",
  );
  return h(
    "section.showcase",
    { "aria-label": name },
    boardPicture({ variant, label: `A game of ${name}` }, { position: samplePosition, lastMove: sampleMove }),
    h("div", h("h2", name), h("p", summary)),
    row(play, linkButton(`/rules/${code}`, "Rules")),
  );
}

/**
 * @param {string} href
 * @param {string} title
 * @param {string} text
 */
const way = (href, title, text) => h("section", h("h2", link(href, title)), h("p.muted", text));

/** @type {Page} */
export const home = () =>
  h(
    "div.page.home",
    h("h1", "Simple rules, deep games"),
    me()
      ? lead(
          "Go to ",
          link("/games", "your games"),
          ", ",
          link("/play", "find an opponent"),
          ", or warm up against the computer.",
        )
      : lead("Board games for two, played live or a move a day. Pick one and start. There is no form to fill in."),
    h("div.showcases", variants.map(showcase)),
    h(
      "div.ways",
      way(
        "/play",
        "Find an opponent",
        "Auto-match pairs you with someone near your strength, for three minutes or for a week a move.",
      ),
      way(
        "/ladders",
        "Climb a ladder",
        "Join at the bottom, challenge those above you, and take their place when you win.",
      ),
      way(
        "/tournaments",
        "Enter a tournament",
        "Round robins, Swiss and knockouts. Join one of the site’s, or hold your own.",
      ),
    ),
  );
