/** @import { Page } from "../../router.js" */
import { boardPicture } from "../../board/board.js";
import { BOARD_THEMES, looksOf, PIECE_SETS } from "../../board/looks.js";
import { changePreferences, colorScheme, loadPreferences, preferences } from "../../preferences.js";
import { h, patch } from "../../ui/dom.js";
import { checkbox, choice } from "../../ui/form.js";
import { savedAtOnce } from "../../ui/saving.js";
import { variantInfo } from "../../variants.js";
import { settingsPage } from "./frame.js";

/** @type {Page} */
export async function boardSettings({ signal }) {
  const read = () => loadPreferences().then((stored) => ({ ...stored, ...looksOf(stored) }));
  const shown = await read();
  const { boardTheme, pieceSet, showCoordinates, confirmMoves } = savedAtOnce(
    {
      boardTheme: choice("Board", Object.entries(BOARD_THEMES), { value: shown.boardTheme }),
      pieceSet: choice(
        "Pieces",
        Object.entries(PIECE_SETS).map(([key, { name }]) => [key, name]),
        { value: shown.pieceSet },
      ),
      showCoordinates: checkbox("Show coordinates", shown.showCoordinates),
      confirmMoves: checkbox("Confirm each move before it is sent", shown.confirmMoves),
    },
    read,
    changePreferences,
  );
  const preview = h("div.preview");
  const { variant, samplePosition: position, sampleMove: lastMove } = variantInfo();
  const draw = () => boardPicture({ variant, label: "Preview", withCoordinates: true }, { position, lastMove });
  preferences.follow(() => patch(preview, draw()), signal);
  const controls = h(
    "div.form",
    boardTheme,
    pieceSet,
    choice(
      "Light or dark",
      [
        ["system", "As this device"],
        ["light", "Light"],
        ["dark", "Dark"],
      ],
      { value: colorScheme.get(), onChange: colorScheme.set },
    ),
    showCoordinates,
    confirmMoves,
    h("p.muted", "Changes are saved at once. Some games keep their own colour of board, or their round pieces."),
  );
  return settingsPage(h("div.halves", controls, preview));
}
