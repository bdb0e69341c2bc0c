// Line drawings of 24 by 24. They are decoration: a control names itself in words.
import { svg } from "./dom.js";

const PATHS = {
  admin: "M12 3l8 3v6c0 4-3 7.5-8 9-5-1.5-8-5-8-9V6z",
  calendar: "M4 6h16v14H4zM4 11h16M8 3v5M16 3v5",
  check: "M5 13l4.5 4.5L19 7",
  computer: "M5 8h14v11H5zM12 8V4M9 12v2M15 12v2M2 12v3M22 12v3",
  cross: "M6 6l12 12M18 6L6 18",
  flame: "M12 3c1 4 6 6 6 12a6 6 0 0 1-12 0c0-2 1-4 2.5-5 0 2 1 3 2 3C10 9 10 6 12 3z",
  games: "M4 4h16v16H4zM4 12h16M12 4v16M8 8h0M16 16h0",
  ladder: "M7 3v18M17 3v18M7 7h10M7 12h10M7 17h10",
  link: "M10 14a4 4 0 0 0 6 0l3-3a4 4 0 0 0-6-6l-1 1M14 10a4 4 0 0 0-6 0l-3 3a4 4 0 0 0 6 6l1-1",
  messages: "M4 5h16v11h-9l-5 4v-4H4z",
  more: "M4 7h16M4 12h16M4 17h16",
  play: "M7 4l13 8-13 8z",
  players: "M9 4a3.5 3.5 0 1 0 .01 0M2.5 20a6.5 6 0 0 1 13 0M16 4.5a3.5 3.5 0 0 1 0 6M18 14.5a6 6 0 0 1 3.5 5.5",
  puzzle: "M4 8h4.5a2.5 2.5 0 1 1 3 0H16v4.5a2.5 2.5 0 1 1 0 3V20H4z",
  rules: "M12 6C10 4 6 4 3 5v14c3-1 7-1 9 1 2-2 6-2 9-1V5c-3-1-7-1-9 1v14",
  search: "M10.5 4a6.5 6.5 0 1 0 .01 0M15.5 15.5L21 21",
  settings: "M4 7h8m5 0h3M4 17h3m5 0h8M14.5 4.5a2.5 2.5 0 1 0 .01 0M9.5 14.5a2.5 2.5 0 1 0 .01 0",
  trophy: "M7 4h10v6a5 5 0 0 1-10 0zM7 6H3c0 4 2 5 4 5M17 6h4c0 4-2 5-4 5M12 15v5M8 20h8",
  watch: "M2 12c5-9 15-9 20 0-5 9-15 9-20 0zM12 9a3 3 0 1 0 .01 0",
};

/** @typedef {keyof typeof PATHS} IconName */

/** @param {IconName} name */
export const icon = (name) =>
  svg("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: PATHS[name] }));
