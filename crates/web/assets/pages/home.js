/** @import { Page } from "../router.js" */
import { me } from "../api/login.js";
import { boardPicture } from "../board/board.js";
import { playComputer } from "../game/start.js";
import { button, linkButton, row } from "../ui/controls.js";
import { h, link } from "../ui/dom.js";
import { lead } from "../ui/layout.js";
import { variantInfo } from "../variants.js";

const GENTLE_LEVEL = 1;

const SHOWCASE = [
  {
    code: "KB",
    pitch: "Step forward, capture on the diagonal, and get one piece to the far side. It takes a minute to learn.",
    view: { position: "ww1ww1ww/1ww2ww1/2w1w3/3w1w2/2b1b3/1b1b1b2/b1b2bb1/bb1bb1bb w", lastMove: "e3e4" },
  },
  {
    code: "HS",
    pitch: "From Japan. Slide like a rook, sandwich pieces to capture them, and line up five.",
    view: { position: "wwww1wwww/ww1w1w1ww/9/2w1w1w2/4w4/2bb1b3/4b4/bb2b1bbb/bbbb1bbbb w", lastMove: "f2f4" },
  },
  {
    code: "HT",
    pitch: "The same moves, but five along a rank does not count. The fight crosses the whole board.",
    view: { position: "ww1www1ww/w1w1w1w1w/3w1b3/2w1b1w2/3b1w3/2b1w4/6b2/bb4bbb/bb1bbbbbb w", lastMove: "f2f7" },
  },
];

/** @param {(typeof SHOWCASE)[number]} entry */
function showcase({ code, pitch, view }) {
  const { variant, name } = variantInfo(code);
  const play = button(
    "Play the computer",
    () => playComputer(GENTLE_LEVEL, { variant, color: "COLOR_BLACK" }),
    "primary",
  );
  return h(
    "section.showcase",
    { "aria-label": name },
    boardPicture({ variant, label: `A game of ${name}` }, view),
    h("div", h("h2", name), h("p", pitch)),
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
      : lead(
          "Three board games for two, played live or a move a day. Pick one and start. There is no form to fill in.",
        ),
    h("div.columns", SHOWCASE.map(showcase)),
    h(
      "div.columns.ways",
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
