/** @import { Page } from "../router.js" */
import { every } from "../api/wait.js";
import { listLiveGames } from "../game/live-games.js";
import { createMiniBoards } from "../game/mini-board.js";
import { mayStartGames } from "../site.js";
import { linkButton, row } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { page, tabs } from "../ui/layout.js";
import { offeredVariants, variantInfo, withGame } from "../variants.js";

const MOST_GAMES = 24;
/** It polls, since a stream for each board would use up the browser's connections. */
const REFRESH_MS = 3000;

/** @type {Page} */
export async function watchPage({ query, signal }) {
  const variant = query.get("variant") ? variantInfo(query.get("variant")).variant : undefined;
  const boards = createMiniBoards();
  const nothing = h(
    "div.vacancy",
    icon("watch"),
    h("h2", "No live game just now"),
    h("p.muted", "The next one will appear here as it starts."),
    row(
      mayStartGames() && linkButton(variant ? withGame("/play", variant) : "/play", "Start one", "primary"),
      linkButton("/puzzles", "Solve a puzzle"),
    ),
  );

  async function update() {
    const games = await listLiveGames(MOST_GAMES, variant);
    boards.show(games);
    nothing.hidden = games.length > 0;
  }

  await update();
  every(REFRESH_MS, signal, () => document.hidden || update().catch(() => {}));
  /** @type {[string, string][]} */
  const filters = offeredVariants(variant).map((info) => [withGame("/watch", info.variant), info.name]);
  return page(
    "Watch",
    tabs("Games to watch", [["/watch", "All"], ...filters], variant ? withGame("/watch", variant) : "/watch"),
    boards,
    nothing,
  );
}
