/** @import { Access, Page, Route } from "./router.js" */
import * as gamePage from "./pages/game.js";

/**
 * @template {string} Name
 * @param {string} path
 * @param {() => Promise<Record<NoInfer<Name>, Page>>} module Fetched on the first visit.
 * @param {Name} name
 * @param {Access} [access]
 * @returns {Route}
 */
const route = (path, module, name, access = "anyone") => ({ path, access, load: async () => (await module())[name] });

const home = () => import("./pages/home.js");
const signIn = () => import("./pages/sign-in.js");
const mailLinks = () => import("./pages/mail-links.js");
const games = () => import("./pages/games.js");
// Fetched at the start: when a live game begins, its clock must not wait for a file.
const game = async () => gamePage;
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

export const routes = [
  route("/", home, "home"),
  route("/login", signIn, "logInPage"),
  route("/login/callback", () => import("./pages/login-callback.js"), "loginCallback"),
  route("/register", signIn, "register"),
  route("/join", signIn, "register"),
  route("/reset-password", signIn, "resetPassword"),
  route("/verify-email", mailLinks, "verifyEmail"),
  route("/unsubscribe", mailLinks, "unsubscribe"),
  route("/games", games, "games", "guest"),
  route("/game/*", game, "game"),
  route("/game/*/plan", plan, "plan", "guest"),
  route("/analysis", analysis, "analysis"),
  route("/play", play, "autoMatch"),
  route("/play/computer", play, "computer"),
  route("/play/new", play, "newGame"),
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
  route("/settings", () => import("./pages/settings/profile.js"), "general"),
  route("/settings/board", () => import("./pages/settings/board.js"), "boardSettings"),
  route("/settings/password", () => import("./pages/settings/password.js"), "password", "player"),
  route("/settings/tokens", () => import("./pages/settings/tokens.js"), "tokens", "player"),
  route("/settings/vacation", () => import("./pages/settings/vacation.js"), "vacation", "player"),
  route("/settings/email", () => import("./pages/settings/email.js"), "email", "player"),
  route("/settings/membership", () => import("./pages/settings/membership.js"), "membership", "player"),
  route("/settings/account", () => import("./pages/settings/account.js"), "account", "guest"),
  route("/rules", rules, "rules"),
  route("/rules/*", rules, "rules"),
  route("/help", site, "help"),
  route("/news", site, "news"),
  route("/tips", site, "tips"),
  route("/testimonials", site, "testimonials"),
  route("/contact", site, "contact"),
  route("/terms", site, "terms"),
  route("/page/*", site, "sitePage"),
  route("/admin", () => import("./pages/admin/reports.js"), "reports", "admin"),
  route("/admin/players", () => import("./pages/admin/players.js"), "players", "admin"),
  route("/admin/pages", () => import("./pages/admin/pages.js"), "pages", "admin"),
  route("/admin/tiers", () => import("./pages/admin/tiers.js"), "tiers", "admin"),
  route("/admin/ladders", () => import("./pages/admin/ladders.js"), "ladders", "admin"),
  route("/admin/keys", () => import("./pages/admin/keys.js"), "keys", "admin"),
  route("/admin/audit", () => import("./pages/admin/audit.js"), "audit", "admin"),
];
