/** @import { Page } from "../../router.js" */
import { auditList } from "../../moderation/audit.js";
import { adminPage } from "./frame.js";

/** @type {Page} */
export const audit = async () => adminPage(await auditList({}, "No admin or key has changed anything yet."));
