/** @import { Access, Page, Route } from "./router.js" */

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
const settings = () => import("./pages/settings.js");
const boardSettings = () => import("./pages/board-settings.js");
const rules = () => import("./pages/rules.js");
const site = () => import("./pages/site.js");
const admin = () => import("./pages/admin.js");

export const routes = [
  route("/", home, "home"),
  route("/login", signIn, "logInPage"),
  route("/register", signIn, "register"),
  route("/join", signIn, "register"),
  route("/reset-password", signIn, "resetPassword"),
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
  route("/settings", settings, "general"),
  route("/settings/board", boardSettings, "boardSettings"),
  route("/settings/password", settings, "password", "player"),
  route("/settings/tokens", settings, "tokens", "player"),
  route("/settings/vacation", settings, "vacation", "player"),
  route("/settings/email", settings, "email", "player"),
  route("/settings/membership", settings, "membership", "player"),
  route("/settings/account", settings, "account", "guest"),
  route("/rules", rules, "rules"),
  route("/rules/*", rules, "rules"),
  route("/help", site, "help"),
  route("/news", site, "news"),
  route("/tips", site, "tips"),
  route("/testimonials", site, "testimonials"),
  route("/contact", site, "contact"),
  route("/terms", site, "terms"),
  route("/page/*", site, "sitePage"),
  route("/admin", admin, "reports", "admin"),
  route("/admin/players", admin, "players", "admin"),
  route("/admin/pages", admin, "pages", "admin"),
  route("/admin/tiers", admin, "tiers", "admin"),
  route("/admin/ladders", admin, "ladders", "admin"),
  route("/admin/audit", admin, "audit", "admin"),
];
