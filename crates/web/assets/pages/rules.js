/** @import { Page } from "../router.js" */

import { call } from "../api/call.js";
import { createExplorer } from "../board/explorer.js";
import { isOffered } from "../site.js";
import { button, linkButton, row } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { lead, page, section, tabs } from "../ui/layout.js";
import { offeredVariants, variantInfo, withGame } from "../variants.js";

/** @param {string} text */
const drawParagraph = (text) =>
  h(
    "p",
    text.split(/(House rules?:)/).map((part, index) => (index % 2 ? h("b", part) : part)),
  );

/**
 * @param {Api.Variant} variant
 * @param {Api.Lesson} lesson
 */
async function drawLesson(variant, { title, paragraphs = [], diagram }) {
  const text = section(title, paragraphs.map(drawParagraph));
  if (!diagram) return h("div.lesson", text);
  const { position: startPosition, suggestedMove } = diagram;
  const label = `Diagram: ${title}`;
  const { board, status, go } = await createExplorer({ variant, startPosition, suggestedMove, label });
  return h(
    "div.lesson",
    text,
    h(
      "figure",
      board,
      h(
        "figcaption",
        h("div", diagram.caption, status),
        button("Reset", () => go([])),
      ),
    ),
  );
}

/** @type {Page} */
export async function rules({ key }) {
  const { variant, code, name } = variantInfo(key);
  const { story, lessons = [] } = await call("Rules/GetRules", { variant });
  return page(
    `Rules of ${name}`,
    tabs(
      "Games",
      offeredVariants(variant).map((info) => [`/rules/${info.code}`, info.name]),
      `/rules/${code}`,
    ),
    lead(story),
    h("p.muted", "You can play on every diagram. A house rule settles what a game’s rules leave open."),
    await Promise.all(lessons.map((lesson) => drawLesson(variant, lesson))),
    isOffered(variant) &&
      row(linkButton(withGame("/play/computer", variant), "Try it against the computer", "primary")),
  );
}
