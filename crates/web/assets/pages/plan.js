/** @import { Page } from "../router.js" */
import { myGames } from "../activity.js";
import { call } from "../api/call.js";
import { createExplorer } from "../board/explorer.js";
import { PASS } from "../board/position.js";
import { linesOf, lineText, stageOf } from "../game/plans.js";
import { colorOf, opposite, plyOf } from "../game/sides.js";
import { refresh } from "../router.js";
import { createStore } from "../store.js";
import { button, linkButton, row } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { empty, narrowPage, section } from "../ui/layout.js";
import { toast } from "../ui/notices.js";
import { holdPageWhile } from "../ui/unsaved.js";

/**
 * Adds a line to a tree. Its replies replace any others to the same moves.
 * @param {Api.ConditionalMove[]} tree
 * @param {string[]} line
 * @returns {Api.ConditionalMove[]}
 */
function withLine(tree, [ifMove, thenMove, ...rest]) {
  if (!thenMove) return tree;
  const known = tree.find((node) => node.ifMove === ifMove && node.thenMove === thenMove);
  return [
    ...tree.filter((node) => node.ifMove !== ifMove),
    { ifMove, thenMove, next: withLine(known?.next ?? [], rest) },
  ];
}

/** @param {Api.Game} game */
const obstacleText = (game) =>
  game.outcome ? "This game has ended." : "It is your move. You can plan replies while your opponent is to move.";

/**
 * Draws the page anew when the game goes on, since its board and its lines are then out of date.
 * @param {Api.Game} shown
 * @param {AbortSignal} signal
 */
function keepUpWith(shown, signal) {
  myGames.follow((games) => {
    const latest = games?.find(({ id }) => id === shown.id);
    if (signal.aborted || !latest || (latest.version ?? 0) <= (shown.version ?? 0)) return;
    if (stageOf(latest) === stageOf(shown)) return;
    toast("The game has moved on.");
    refresh();
  }, signal);
}

/** @type {Page} */
export async function plan({ key: gameId, signal }) {
  const [{ game }, notebook] = await Promise.all([
    call("Game/GetGame", { gameId }),
    call("Notebook/GetNotebook", { gameId }),
  ]);
  const back = linkButton(`/game/${gameId}`, "Back to the game");
  const viewer = colorOf(game);
  keepUpWith(game, signal);
  if (game.turn !== opposite(viewer)) return narrowPage("Conditional moves", h("p", obstacleText(game)), back);

  const explorer = await createExplorer({
    variant: game.variant,
    startPosition: game.position,
    viewer,
    label: "Board",
  });
  const tree = createStore(notebook.conditionalMoves ?? []);
  holdPageWhile(() => explorer.line.get().moves.length, signal);
  const [saved, buttons] = [h("div"), row()];

  /** @param {(latest: Api.ConditionalMove[]) => Api.ConditionalMove[]} change */
  async function save(change) {
    // Another tab may have saved lines since.
    const { conditionalMoves: latest = [] } = await call("Notebook/GetNotebook", { gameId });
    const reply = await call("Notebook/SetConditionalMoves", {
      gameId,
      conditionalMoves: change(latest),
      ply: plyOf(game),
      takebackCount: game.takebackCount ?? 0,
    });
    tree.set(reply.conditionalMoves ?? []);
    await explorer.go([]);
  }

  explorer.line.follow(({ moves, ply }) => {
    // A pass that the reply forces needs no answer of its own.
    const endsWithReply = ply > 1 && (ply % 2 === 0 || moves[ply - 1] === PASS);
    fill(
      buttons,
      endsWithReply &&
        button("Save this line", () => save((latest) => withLine(latest, moves.slice(0, ply))), "primary"),
      back,
    );
  });
  tree.follow((nodes) => {
    const lines = linesOf(nodes);
    /** @param {string[]} line */
    const remove = (line) =>
      save((latest) =>
        linesOf(latest)
          .filter((other) => `${other}` !== `${line}`)
          .reduce(withLine, []),
      );
    const items = lines.map((line) =>
      h(
        "li",
        h("div", lineText(line)),
        button("Remove", () => remove(line)),
      ),
    );
    fill(saved, lines.length ? h("ul.items", items) : empty("None yet."));
  });

  return h(
    "div.table",
    h("div.stage", explorer.board),
    h(
      "div.panel",
      h(
        "div.panel-head",
        h("h1", "Conditional moves"),
        h("p.muted", "Play your opponent’s move, then your reply. If they choose it, your reply is made at once."),
      ),
      h("div.actions", explorer.status, buttons),
      explorer.createMoveList(signal),
      section("Saved lines", saved),
    ),
  );
}
