/** @import { Content } from "../../ui/dom.js" */
import { page, tabs } from "../../ui/layout.js";

export const SLUG = { pattern: "[a-z0-9\\-]+", hint: "Lower-case letters, digits and -." };

/** @param {string} [current] */
export const adminTabs = (current) =>
  tabs(
    "Admin",
    [
      ["/admin", "Reports"],
      ["/admin/players", "Players"],
      ["/admin/site", "Site"],
      ["/admin/pages", "Pages"],
      ["/admin/tiers", "Tiers"],
      ["/admin/ladders", "Ladders"],
      ["/admin/keys", "Keys"],
      ["/admin/audit", "Audit log"],
    ],
    current,
  );

/** @param {Content[]} content */
export const adminPage = (...content) => page("Admin", adminTabs(), ...content);
