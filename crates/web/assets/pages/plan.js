/** @import { Page } from "../router.js" */
import { call } from "../api/call.js";
import { createExplorer } from "../board/explorer.js";
import { PASS } from "../board/position.js";
import { colorOf, opposite, plyOf } from "../game/sides.js";
import { createStore } from "../store.js";
import { button, linkButton, row } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { empty, narrowPage, section } from "../ui/layout.js";
import { holdPageWhile } from "../ui/unsaved.js";

/**
 * Every path through a tree of conditional moves.
 * @param {Api.ConditionalMove[]} tree
 * @returns {string[][]}
 */
const linesOf = (tree) =>
  tree.flatMap(({ ifMove = "", thenMove = "", next }) =>
    (next?.length ? linesOf(next) : [[]]).map((rest) => [ifMove, thenMove, ...rest]),
  );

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

/** @param {string[]} line */
const lineText = (line) =>
  line.map((move, index) => (index % 2 ? `then ${move}.` : `If ${move === PASS ? "they pass" : move},`)).join(" ");

/** @type {Page} */
export async function plan({ key: gameId, signal }) {
  const [{ game }, notebook] = await Promise.all([
    call("Game/GetGame", { gameId }),
    call("Notebook/GetNotebook", { gameId }),
  ]);
  const back = linkButton(`/game/${gameId}`, "Back to the game");
  const viewer = colorOf(game);
  if (game.turn !== opposite(viewer))
    return narrowPage("Conditional moves", h("p", "You can plan replies only while your opponent is to move."), back);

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
