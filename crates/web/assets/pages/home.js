/** @import { Level } from "../game/levels.js" */
/** @import { Page } from "../router.js" */
/** @import { Content } from "../ui/dom.js" */
/** @import { IconName } from "../ui/icons.js" */
/** @import { VariantInfo } from "../variants.js" */

import { isPending, myChallenges } from "../activity.js";
import { isMe, isRegistered, me } from "../api/login.js";
import { boardPicture } from "../board/board.js";
import { levelPips, loadLevels, nextLevel } from "../game/levels.js";
import { createChallenge, playComputer } from "../game/start.js";
import { accountButtons, registrationText } from "../gate.js";
import { dailyPuzzle, liveGame, nextEvent, openChallenges } from "../lobby/panels.js";
import { challengesToMe, myTurns } from "../lobby/waiting.js";
import { navigate } from "../router.js";
import { isShutOut, mayRegister, mayStartGames, settings, site, siteName } from "../site.js";
import { createStore } from "../store.js";
import { button, linkButton, row } from "../ui/controls.js";
import { h, link, patch } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { lead } from "../ui/layout.js";
import { offeredVariants } from "../variants.js";

/**
 * @param {VariantInfo} info
 * @param {ReturnType<typeof createStore<Level[]>>} levels
 */
function showcase({ variant, code, name, goal, samplePosition, sampleMove }, levels) {
  const play = () => playComputer(nextLevel(levels.get(), variant), { variant, color: "COLOR_BLACK" });
  const progress = h("span.progress");
  levels.follow((all) =>
    patch(progress, all.length > 0 && [levelPips(all, variant), `Level ${nextLevel(all, variant)}`]),
  );
  return h(
    "section.card.showcase",
    { "aria-label": name },
    boardPicture({ variant, label: `A game of ${name}` }, { position: samplePosition, lastMove: sampleMove }),
    h("h2", name),
    h("p", goal),
    row(link(`/rules/${code}`, "Rules"), progress),
    mayStartGames() && button("Play the computer", play, "primary"),
  );
}

/**
 * @param {IconName} sign
 * @param {string} href
 * @param {string} title
 * @param {string} text
 */
const way = (sign, href, title, text) => h("a.way", { href }, icon(sign), h("b", title), h("small", text));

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

/**
 * @param {Content} title
 * @param {Content[]} content
 */
const hero = (title, ...content) =>
  h("div.hero", h("h1", title), settings().welcome && h("p.welcome", { dir: "auto" }, settings().welcome), ...content);

/** Goes straight to a link on the usual terms. One that is still waiting for its friend will do. */
function playFriend() {
  const [{ variant }] = offeredVariants();
  const waiting = myChallenges.get()?.find((challenge) => {
    const isUsual = challenge.variant === variant && challenge.speed === "SPEED_SLOW" && !challenge.rated;
    return isUsual && challenge.unlisted && isPending(challenge) && isMe(challenge.challenger);
  });
  return waiting ? navigate(`/challenge/${waiting.id}`) : createChallenge({ variant, unlisted: true });
}

function invitation() {
  if (!mayStartGames())
    return [lead("Board games for two, played live or a move a day. Log in to play."), accountButtons()];
  return [
    !me() && lead("Board games for two, live or a move a day. Start at once, with no form to fill in."),
    row(
      linkButton("/play", [icon("play"), "Find an opponent"], "primary"),
      button(h("span.with-icon", icon("link"), "Play a friend"), playFriend),
    ),
  ];
}

/** @param {AbortSignal} signal */
const privateHome = (signal) =>
  h(
    "div.home",
    hero(
      h("bdi", siteName()),
      lead("This site is private. Log in to see it. ", !mayRegister() && registrationText()),
      accountButtons(),
    ),
    operatorNote(signal),
  );

/** @param {AbortSignal} signal */
function lobby(signal) {
  const levels = createStore(/** @type {Level[]} */ ([]));
  if (me() && mayStartGames()) loadLevels().then(levels.set, () => {});
  return h(
    "div.home",
    h(
      "div.lobby",
      h(
        "div.lobby-main",
        hero("Simple rules, deep games", invitation()),
        myTurns(signal),
        challengesToMe(signal),
        h(
          "div.showcases",
          offeredVariants().map((info) => showcase(info, levels)),
          h(
            "div.ways",
            mayStartGames() && way("computer", "/play/computer", "Beat the computer", "One level after another."),
            way("ladder", "/ladders", "Climb a ladder", "Challenge those above you."),
            way("trophy", "/tournaments", "Enter a tournament", "Or hold your own."),
          ),
        ),
      ),
      h("div.lobby-side", openChallenges(signal), dailyPuzzle(), liveGame(signal), nextEvent()),
    ),
    operatorNote(signal),
  );
}

/** @type {Page} */
export const home = ({ signal }) => (isShutOut() ? privateHome(signal) : lobby(signal));
