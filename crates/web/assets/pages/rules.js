/** @import { Page } from "../router.js" */
/** @import { Content } from "../ui/dom.js" */
import { createExplorer } from "../board/explorer.js";
import { button, linkButton, row } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { lead, page, section, tabs } from "../ui/layout.js";
import { variantInfo, variants } from "../variants.js";

/**
 * @typedef {object} Lesson
 * @property {string} title
 * @property {Content[]} paragraphs
 * @property {{ caption: string, startPosition?: string, suggestedMove?: string }} [diagram]
 */

/** @param {string} text */
const houseRule = (text) => [h("b", "House rule: "), text];

/** @type {Lesson[]} */
const HASAMI_PLAY = [
  {
    title: "The start",
    paragraphs: [
      "Each side has 18 pieces, which fill its two home rows on a board of 9 by 9. Yours are shaded. A turn is one move, and nobody may pass.",
      houseRule("Black moves first."),
    ],
    diagram: { caption: "Choose a piece to see where it can go." },
  },
  {
    title: "Moving",
    paragraphs: [
      "A piece slides along its rank or file, either way, over any number of empty squares.",
      "Or it jumps one piece of either colour that stands right beside it on its rank or file, onto the empty square behind.",
      houseRule("one jump is the whole move, and the piece jumped over stays."),
    ],
    diagram: {
      caption: "d5 can slide, or jump to f5.",
      startPosition: "9/9/3w5/9/3bw4/3b5/3w5/9/9 b",
      suggestedMove: "d5f5",
    },
  },
  {
    title: "Capturing",
    paragraphs: [
      "From the square where your piece lands, look along the rank and the file. An unbroken run of enemy pieces that ends at one of your own is captured. All four directions count at once.",
      "Only the piece that moved captures. Moving in between two enemy pieces is safe: one of them must leave and come back.",
      ["Diagonals never capture. ", ...houseRule("neither do edges or corners.")],
    ],
    diagram: {
      caption: "Play e3 to e5, and take three.",
      startPosition: "9/7w1/4b4/4w4/1bww1w3/9/4b4/9/9 b",
      suggestedMove: "e3e5",
    },
  },
];

/**
 * @param {string} directions
 * @returns {Lesson}
 */
const hasamiWinning = (directions) => ({
  title: "Winning",
  paragraphs: [
    `Make an unbroken line of five or more, along ${directions}, with none of them on your own home rows. Your opponent’s home rows do count.`,
    "Or leave your opponent one piece or none.",
    houseRule("a move that does both counts as a five, and a side with no legal move loses."),
  ],
  diagram: {
    caption: "Complete the diagonal.",
    startPosition: "9/1w5w1/8b/3b5/2b6/1b7/b8/9/9 b",
    suggestedMove: "i7e7",
  },
});

/** @type {Lesson} */
const HASAMI_DRAWS = {
  title: "Draws",
  paragraphs: [
    houseRule(
      "the players may agree a draw. The game is also drawn when a position stands for the third time with the same side to move, or after 500 moves by each side. A win on that very move stands.",
    ),
  ],
};

/** @type {Record<string, { story: string, lessons: Lesson[] }>} */
const RULES = {
  HS: {
    story: "Hasami Shogi comes from Japan. Hasami means to sandwich.",
    lessons: [...HASAMI_PLAY, hasamiWinning("a rank, a file or a diagonal"), HASAMI_DRAWS],
  },
  HT: {
    story:
      "ItsYourTurn.com devised Modern after finding that Black wins Classic too easily along the third rank. It makes both sides fight in the far half of the board.",
    lessons: [
      {
        title: "What differs from Classic",
        paragraphs: [
          "Five along a rank does not win. Everything else is the same.",
          houseRule("such a move is legal, and play goes on."),
        ],
        diagram: {
          caption: "In Classic, e5 to e3 would win.",
          startPosition: "9/1w5w1/9/9/4b4/9/bbbb5/9/9 b",
          suggestedMove: "e5e3",
        },
      },
      ...HASAMI_PLAY,
      hasamiWinning("a file or a diagonal"),
      HASAMI_DRAWS,
    ],
  },
  KB: {
    story:
      "W. D. Troyka invented Breakthrough. It won the 2001 8×8 Game Design Competition of Abstract Games Magazine and the Strategy Gaming Society.",
    lessons: [
      {
        title: "The start",
        paragraphs: [
          "Each side has 16 pieces, which fill its two home rows on a board of 8 by 8. Black moves first. A turn is one move, and nobody may pass.",
        ],
        diagram: { caption: "Choose a piece to see where it can go." },
      },
      {
        title: "Moving and capturing",
        paragraphs: [
          "A piece steps one square forward, straight or diagonally, onto an empty square.",
          "It captures by stepping diagonally forward onto an enemy piece, never straight ahead. Capturing is a choice.",
        ],
        diagram: {
          caption: "g4 can take f5, but not g5.",
          startPosition: "w6w/8/8/5ww1/1b4b1/8/8/8 b",
          suggestedMove: "g4f5",
        },
      },
      {
        title: "Winning",
        paragraphs: [
          "Reach the far rank, which is shaded.",
          houseRule("taking your opponent’s last piece also wins, and the players may agree a draw."),
        ],
        diagram: { caption: "Break through.", startPosition: "1ww5/1b6/8/8/6w1/8/8/7b b", suggestedMove: "b7c8" },
      },
    ],
  },
};

/**
 * @param {Api.Variant} variant
 * @param {Lesson} lesson
 */
async function drawLesson(variant, { title, paragraphs, diagram }) {
  const text = section(
    title,
    paragraphs.map((paragraph) => h("p", paragraph)),
  );
  if (!diagram) return h("div.lesson", text);
  const { board, status, go } = await createExplorer({ ...diagram, variant, label: `Diagram: ${title}` });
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
  const { variant, code, name } = variantInfo(key.toUpperCase());
  const { story, lessons } = RULES[code];
  return page(
    `Rules of ${name}`,
    tabs(
      "Games",
      variants.map((info) => [`/rules/${info.code}`, info.name]),
      `/rules/${code}`,
    ),
    lead(story),
    h(
      "p.muted",
      "You can play on every diagram. The rules are those of ItsYourTurn.com, and a house rule settles a point that they leave open.",
    ),
    await Promise.all(lessons.map((lesson) => drawLesson(variant, lesson))),
    row(linkButton(`/play/computer?variant=${code}`, "Try it against the computer", "primary")),
  );
}
