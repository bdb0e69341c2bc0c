import { FORCES_A_PASS, inDays, startGame, WINS } from "./play.js";

const VARIANT = "VARIANT_BREAKTHROUGH";
const MIDDLE_GAME = "e2e5 d8d5 c2c4 f8f6 f2f5 e8e6 d2d4 c8c6 g2g4 g8g5 h2h5 b8b4".split(" ");

let sites = 0;

async function tournament(format, players) {
  const settings = {
    name: `The ${format.toLowerCase()} cup`,
    format: `TOURNAMENT_FORMAT_${format}`,
    variant: "VARIANT_HASAMI_MODERN",
    maxPlayers: players.length,
  };
  const { id: tournamentId } = (await players[0].call("Tournament/CreateTournament", { settings })).tournament;
  for (const player of players) await player.call("Tournament/JoinTournament", { tournamentId });
  return `/tournaments/${tournamentId}`;
}

/** Fills a site with something for every page to show. Gives an admin, and the paths by name. */
export async function populate(server) {
  const players = [];
  for (const stem of ["ada", "bob", "cyd", "dee"]) players.push(await server.register(stem));
  const [ada, bob, cyd] = players;
  await server.grantAdmin(ada);
  // As long as they come, with nowhere to break the line.
  await bob.call("Profile/UpdateProfile", { displayName: "Ш".repeat(40) });
  await cyd.call("Profile/UpdateProfile", { displayName: "سعيد بن علي" });
  await ada.call("Admin/CreateKey", { name: "A studio", scopes: ["KEY_SCOPE_PLAYERS", "KEY_SCOPE_COMPETITIONS"] });
  await ada.call("Player/CreateApiToken", { name: "A bot", scopes: ["TOKEN_SCOPE_PLAY"], lifetime: "86400s" });

  const finished = await startGame(ada, bob, { rated: true }, WINS.KB);
  await startGame(cyd, ada, { rated: true }, WINS.KB);
  const running = await startGame(ada, bob, { variant: "VARIANT_HASAMI_CLASSIC", rated: true }, MIDDLE_GAME);
  const checkers = await startGame(ada, bob, { variant: "VARIANT_CHECKERS" }, ["c3d4", "f6e5"]);
  const reversi = await startGame(bob, ada, { variant: "VARIANT_REVERSI" }, FORCES_A_PASS);
  const waiting = await startGame(bob, ada);
  await bob.call("Chat/SendChatMessage", { gameId: running, text: "Good luck!" });
  await bob.call("Message/SendMessage", { playerId: ada.id, text: "Another game tonight?" });
  await bob.call("Site/ContactAdmins", { text: "Could we have a faster ladder?" });
  await cyd.call("Site/ReportPlayer", { playerId: bob.id, text: "Rude.", withMessages: true });
  await bob.call("Account/RequestMembership", { tierId: "supporter" });
  await ada.call("Admin/GrantMembership", { playerId: ada.id, tierId: "supporter", endTime: inDays(30) });
  await ada.call("Message/MarkNoticesRead");
  await ada.call("Relation/AddBuddy", { playerId: bob.id });
  const slug = server.freshName("notice-");
  await ada.call("Admin/SetPage", {
    page: { slug, kind: "PAGE_KIND_NEWS", title: "A new ladder", markdown: "It is **open** to [all](/ladders)." },
  });
  await cyd.call("Challenge/CreateChallenge", { variant: VARIANT, opponentId: ada.id });
  const { challenge } = await ada.call("Challenge/CreateChallenge", { variant: VARIANT });
  // A pool of its own, so that it is never matched.
  const { ticket } = await ada.call("Matchmaking/CreateTicket", {
    variant: VARIANT,
    timeControl: { perMove: `${86_400 + ++sites}s` },
  });
  const { invitation } = await ada.call("Relation/CreateInvitation");
  const { puzzle } = await ada.call("Puzzle/GetDailyPuzzle", { variant: VARIANT });
  const [{ id: ladderId }] = (await ada.call("Ladder/ListLadders")).ladders;
  for (const player of [bob, cyd, ada]) await player.call("Ladder/JoinLadder", { ladderId });

  await ada.call("Admin/MutePlayer", { playerId: bob.id, endTime: inDays(1), reason: "Rude in chat" });

  const named = (paths) =>
    Object.fromEntries(paths.split(/\s+/).map((path) => [path.slice(1).replace(/\W/g, "-"), path]));
  return {
    admin: ada,
    pages: {
      visitor: {
        home: "/",
        join: `/join?invitation=${invitation.code}`,
        page: `/page/${slug}`,
        spectator: `/game/${running}`,
        puzzle: `/puzzles/${puzzle.id}`,
        bot: "/player/Computer-1",
        guest: `/player/${(await server.guest()).name}`,
        ...named(`/login /login/callback /register /reset-password /reset-password?code=x /rules /rules/HT /rules/CK /rules/RV /analysis
          /puzzles /watch /verify-email?code=x /unsubscribe?code=x /help /news /tips /contact /terms /messages /nowhere`),
      },
      play: {
        game: `/game/${running}`,
        checkers: `/game/${checkers}`,
        reversi: `/game/${reversi}`,
        finished: `/game/${finished}`,
        mistakes: `/game/${finished}/mistakes`,
        plan: `/game/${waiting}/plan`,
        match: `/match/${ticket.id}`,
        challenge: `/challenge/${challenge.id}`,
        ladder: `/ladders/${ladderId}`,
        sections: await tournament("SECTIONS", players),
        swiss: await tournament("SWISS", players),
        knockout: await tournament("KNOCKOUT", players.slice(0, 3)),
        ...named("/games /play /play/computer /play/new /play/waiting-room /ladders /tournaments /tournaments/new"),
      },
      account: {
        profile: `/player/${bob.name}`,
        conversation: `/messages/${bob.name}`,
        ...named(`/players /players/search?name=bob /players/leaderboards /players/buddies /players/ignored /players/invite
          /messages /testimonials /settings /settings/board /settings/password /settings/tokens /settings/vacation
          /settings/notifications /settings/email /settings/membership /settings/account /settings/second-factor /settings/logins /notices`),
      },
      admin: {
        player: `/admin/player/${bob.name}`,
        ...named(`/admin /admin/players /admin/site /admin/pages /admin/tiers /admin/ladders /admin/keys /admin/audit`),
      },
    },
  };
}
