/** @import { Access } from "./gate.js" */
/** @import { Page, Route } from "./router.js" */

/**
 * @template {string} Name
 * @param {string} path
 * @param {() => Promise<Record<NoInfer<Name>, Page>>} module Fetched on the first visit.
 * @param {Name} name
 * @param {Access} [access]
 * @returns {Route}
 */
const route = (path, module, name, access = "reader") => ({ path, access, load: async () => (await module())[name] });

const home = () => import("./pages/home.js");
const signIn = () => import("./pages/sign-in.js");
const mailLinks = () => import("./pages/mail-links.js");
const games = () => import("./pages/games.js");
const game = () => import("./pages/game.js");
const plan = () => import("./pages/plan.js");
const analysis = () => import("./pages/analysis.js");
const play = () => import("./pages/play.js");
const ticket = () => import("./pages/ticket.js");
const challenge = () => import("./pages/challenge.js");
const ladders = () => import("./pages/ladders.js");
const tournaments = () => import("./pages/tournaments.js");
const tournament = () => import("./pages/tournament.js");
const players = () => import("./pages/players.js");
const profile = () => import("./pages/profile.js");
const messages = () => import("./pages/messages.js");
const rules = () => import("./pages/rules.js");
const site = () => import("./pages/site.js");

/** For anyone who is logged in: when a live game begins, its clock must not wait for a file. */
export const fetchGamePage = () => game().catch(() => {});

export const routes = [
  route("/", home, "home", "always"),
  route("/login", signIn, "logInPage", "always"),
  route("/login/callback", () => import("./pages/login-callback.js"), "loginCallback", "always"),
  route("/register", signIn, "register", "always"),
  route("/join", signIn, "register", "always"),
  route("/reset-password", signIn, "resetPassword", "always"),
  route("/verify-email", mailLinks, "verifyEmail", "always"),
  route("/unsubscribe", mailLinks, "unsubscribe", "always"),
  route("/games", games, "games", "guest"),
  route("/game/*", game, "game", "spectator"),
  route("/game/*/plan", plan, "plan", "guest"),
  route("/puzzles", () => import("./pages/puzzles.js"), "puzzles"),
  route("/puzzles/*", () => import("./pages/puzzle.js"), "puzzlePage"),
  route("/watch", () => import("./pages/watch.js"), "watchPage"),
  route("/game/*/mistakes", () => import("./pages/mistakes.js"), "mistakes"),
  route("/analysis", analysis, "analysis"),
  route("/play", play, "autoMatch", "starter"),
  route("/play/computer", () => import("./pages/computer.js"), "computer", "starter"),
  route("/play/new", play, "newGame", "starter"),
  route("/play/waiting-room", play, "waitingRoom"),
  route("/match/*", ticket, "ticket", "guest"),
  route("/challenge/*", challenge, "challenge"),
  route("/ladders", ladders, "ladders"),
  route("/ladders/*", ladders, "ladder"),
  route("/tournaments", tournaments, "tournaments"),
  route("/tournaments/new", tournaments, "newTournament", "player"),
  route("/tournaments/*", tournament, "tournament"),
  route("/players", players, "here"),
  route("/players/search", players, "search"),
  route("/players/leaderboards", players, "leaderboards"),
  route("/players/buddies", players, "buddies", "player"),
  route("/players/ignored", players, "ignored", "player"),
  route("/players/invite", players, "invite", "player"),
  route("/player/*", profile, "profile"),
  route("/messages", messages, "conversations", "player"),
  route("/messages/*", messages, "conversation", "player"),
  route("/notices", () => import("./pages/notices.js"), "notices", "player"),
  route("/settings", () => import("./pages/settings/profile.js"), "general", "always"),
  route("/settings/board", () => import("./pages/settings/board.js"), "boardSettings", "always"),
  route("/settings/notifications", () => import("./pages/settings/notifications.js"), "notifications", "guest"),
  route("/settings/password", () => import("./pages/settings/password.js"), "password", "player"),
  route("/settings/second-factor", () => import("./pages/settings/second-factor.js"), "secondFactor", "player"),
  route("/settings/logins", () => import("./pages/settings/logins.js"), "logins", "player"),
  route("/settings/tokens", () => import("./pages/settings/tokens.js"), "tokens", "player"),
  route("/settings/vacation", () => import("./pages/settings/vacation.js"), "vacation", "player"),
  route("/settings/email", () => import("./pages/settings/email.js"), "email", "player"),
  route("/settings/membership", () => import("./pages/settings/membership.js"), "membership", "player"),
  route("/settings/account", () => import("./pages/settings/account.js"), "account", "guest"),
  route("/rules", rules, "rules", "always"),
  route("/rules/*", rules, "rules", "always"),
  route("/help", site, "help"),
  route("/news", site, "news"),
  route("/tips", site, "tips"),
  route("/testimonials", site, "testimonials"),
  route("/contact", site, "contact", "always"),
  route("/terms", site, "terms", "always"),
  route("/page/*", site, "sitePage", "always"),
  route("/admin", () => import("./pages/admin/reports.js"), "reports", "admin"),
  route("/admin/players", () => import("./pages/admin/players.js"), "players", "admin"),
  route("/admin/player/*", () => import("./pages/admin/player.js"), "player", "admin"),
  route("/admin/site", () => import("./pages/admin/site.js"), "siteSettings", "admin"),
  route("/admin/pages", () => import("./pages/admin/pages.js"), "pages", "admin"),
  route("/admin/tiers", () => import("./pages/admin/tiers.js"), "tiers", "admin"),
  route("/admin/ladders", () => import("./pages/admin/ladders.js"), "ladders", "admin"),
  route("/admin/keys", () => import("./pages/admin/keys.js"), "keys", "admin"),
  route("/admin/audit", () => import("./pages/admin/audit.js"), "audit", "admin"),
];
