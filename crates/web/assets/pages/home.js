/** @import { Page } from "../router.js" */
/** @import { VariantInfo } from "../variants.js" */

import { isRegistered, me } from "../api/login.js";
import { boardPicture } from "../board/board.js";
import { playComputer } from "../game/start.js";
import { accountButtons, registrationText } from "../gate.js";
import { isShutOut, mayRegister, mayStartGames, settings, site, siteName } from "../site.js";
import { button, linkButton, row } from "../ui/controls.js";
import { h, link, patch } from "../ui/dom.js";
import { lead } from "../ui/layout.js";
import { offeredVariants } from "../variants.js";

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
    row(mayStartGames() && play, linkButton(`/rules/${code}`, "Rules")),
  );
}

/**
 * @param {string} href
 * @param {string} title
 * @param {string} text
 */
const way = (href, title, text) => h("section", h("h2", link(href, title)), h("p.muted", text));

/**
 * Every visitor sees it, so it is small and comes last.
 * @param {AbortSignal} signal
 */
function operatorNote(signal) {
  const element = h("div.operator-note");
  const note = () =>
    h(
      "small",
      "This site has no admin yet. If you run it, ",
      isRegistered() ? "" : [link("/register", "register"), ", then "],
      "run ",
      h("code", `turnstone admin grant ${isRegistered() ? me()?.name : "NAME"}`),
      " on the server, with its ",
      h("code", "--data-dir"),
      " or ",
      h("code", "--database-url"),
      ".",
    );
  site.follow((latest) => patch(element, latest?.needsAdmin && note()), signal);
  return element;
}

function invitation() {
  if (!mayStartGames())
    return [lead("Board games for two, played live or a move a day. Log in to play."), accountButtons()];
  if (!me())
    return lead("Board games for two, played live or a move a day. Pick one and start. There is no form to fill in.");
  return lead(
    "Go to ",
    link("/games", "your games"),
    ", ",
    link("/play", "find an opponent"),
    ", or warm up against the computer.",
  );
}

const welcome = () => settings().welcome && h("p.welcome", { dir: "auto" }, settings().welcome);

/** @param {AbortSignal} signal */
const privateHome = (signal) =>
  h(
    "div.page.home",
    h("h1", h("bdi", siteName())),
    welcome(),
    lead("This site is private. Log in to see it. ", !mayRegister() && registrationText()),
    accountButtons(),
    operatorNote(signal),
  );

/** @type {Page} */
export const home = ({ signal }) => (isShutOut() ? privateHome(signal) : publicHome(signal));

/** @param {AbortSignal} signal */
const publicHome = (signal) =>
  h(
    "div.page.home",
    h("h1", "Simple rules, deep games"),
    welcome(),
    invitation(),
    h("div.showcases", offeredVariants().map(showcase)),
    h(
      "div.ways",
      way(
        "/play",
        "Find an opponent",
        "Auto-match pairs you with someone near your strength, for a live game or a slow one.",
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
    operatorNote(signal),
  );
