/** @import { Page } from "../../router.js" */
import { boardPicture } from "../../board/board.js";
import { BOARD_THEMES, looksOf, PIECE_SETS } from "../../board/looks.js";
import { changePreferences, colorScheme, loadPreferences, preferences } from "../../preferences.js";
import { h, patch } from "../../ui/dom.js";
import { checkbox, choice } from "../../ui/form.js";
import { settingsPage } from "./frame.js";

const SAMPLE = { position: "ww1ww1ww/1ww2ww1/2w1w3/3w1w2/2b1b3/1b1b1b2/b1b2bb1/bb1bb1bb w", lastMove: "e3e4" };

/** @type {Page} */
export async function boardSettings({ signal }) {
  await loadPreferences();
  const { boardTheme, pieceSet, showCoordinates } = looksOf(preferences.get());
  const preview = h("div.preview");
  const draw = () => boardPicture({ variant: "VARIANT_BREAKTHROUGH", label: "Preview", withCoordinates: true }, SAMPLE);
  preferences.follow(() => patch(preview, draw()), signal);
  const controls = h(
    "div.form",
    choice("Board", Object.entries(BOARD_THEMES), {
      value: boardTheme,
      onChange: (name) => changePreferences({ boardTheme: name }),
    }),
    choice(
      "Pieces",
      Object.entries(PIECE_SETS).map(([key, { name }]) => [key, name]),
      { value: pieceSet, onChange: (name) => changePreferences({ pieceSet: name }) },
    ),
    choice(
      "Light or dark",
      [
        ["system", "As this device"],
        ["light", "Light"],
        ["dark", "Dark"],
      ],
      { value: colorScheme.get(), onChange: colorScheme.set },
    ),
    checkbox("Show coordinates", showCoordinates, (on) => changePreferences({ showCoordinates: on })),
    checkbox("Confirm each move before it is sent", preferences.get().confirmMoves, (on) =>
      changePreferences({ confirmMoves: on }),
    ),
    h("p.muted", "Changes are saved at once."),
  );
  return settingsPage(h("div.halves", controls, preview));
}
