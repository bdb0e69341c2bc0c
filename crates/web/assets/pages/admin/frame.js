/** @import { Content } from "../../ui/dom.js" */
import { page, tabs } from "../../ui/layout.js";

export const SLUG = { pattern: "[a-z0-9\\-]+", hint: "Lower-case letters, digits and -." };

/** @param {Content[]} content */
export const adminPage = (...content) =>
  page(
    "Admin",
    tabs("Admin", [
      ["/admin", "Reports"],
      ["/admin/players", "Players"],
      ["/admin/pages", "Pages"],
      ["/admin/tiers", "Tiers"],
      ["/admin/ladders", "Ladders"],
      ["/admin/keys", "Keys"],
      ["/admin/audit", "Audit log"],
    ]),
    ...content,
  );
