use turnstone_api::v1::{self, Profile};
use turnstone_domain::{PlayerId, Result, Timestamp};
use turnstone_peers::{Export, OnClosing, Table};
use turnstone_rpc::PageRequest;
use turnstone_storage::{Database, Read, Transaction, Value, params, row};

use crate::players::{Name, Player};
use crate::presence::HERE_FOR;

const MOST_COUNTED: i64 = 10_000;

row! {
    struct Details {
        about: String,
        country: String,
        time_zone: String,
        created_at: Timestamp = "players.created_at",
        seen_at: Option<Timestamp> = "presence.seen_at * (1 - hides_presence)",
        is_admin: bool,
        suspended_until: Timestamp,
    }
}

row! {
    struct Preferences from "players" {
        board_theme: String,
        piece_set: String,
        shows_coordinates: bool,
        confirms_moves: bool,
        hides_ratings: bool,
        hides_presence: bool,
        challenge_variants: String,
    }
}

/// `rest` is the query after `FROM players`, which is joined with `presence`.
pub async fn select(
    database: &Database,
    rest: &str,
    values: Vec<Value>,
    now: Timestamp,
) -> Result<Vec<Profile>> {
    let sql = format!(
        "SELECT {}, {} FROM players LEFT JOIN player_presence AS presence ON presence.id = folded_name {rest}",
        Player::COLUMNS,
        Details::COLUMNS
    );
    let rows: Vec<(Player, Details)> = database.all(&sql, values).await?;
    let profiles = rows.into_iter().map(|(player, details)| Profile {
        player: Some(player.into()),
        about: details.about,
        country: details.country,
        time_zone: details.time_zone,
        create_time: Some(details.created_at.into()),
        here: details.seen_at.is_some_and(|seen| seen > now - HERE_FOR),
        admin: details.is_admin,
        suspended: details.suspended_until > now,
    });
    Ok(profiles.collect())
}

pub async fn with_id(database: &Database, id: PlayerId, now: Timestamp) -> Result<Option<Profile>> {
    let rest = "WHERE players.id = $1";
    Ok(select(database, rest, params![id], now).await?.pop())
}

pub async fn named(database: &Database, name: &Name, now: Timestamp) -> Result<Option<Profile>> {
    let found = select(
        database,
        "WHERE folded_name = $1",
        params![name.folded()],
        now,
    );
    Ok(found.await?.pop())
}

pub async fn all_named(
    database: &Database,
    folded_names: Vec<String>,
    now: Timestamp,
) -> Result<Vec<Profile>> {
    let values = params![Value::list(folded_names)];
    select(database, "WHERE folded_name = ANY($1)", values, now).await
}

pub async fn in_country(
    database: &Database,
    country: &str,
    page: &PageRequest,
    now: Timestamp,
) -> Result<Vec<Profile>> {
    let rest =
        "WHERE country = $1 AND country <> '' AND folded_name > $2 ORDER BY folded_name LIMIT $3";
    let values = params![country, page.after_name(), page.limit()];
    select(database, rest, values, now).await
}

/// Also counts all who are here.
pub async fn here(
    database: &Database,
    page: &PageRequest,
    now: Timestamp,
) -> Result<(Vec<Profile>, i32)> {
    const HERE: &str = "presence.id > $1 AND seen_at + 0 > $2 AND hides_presence = 0";
    let rest = format!("WHERE {HERE} ORDER BY presence.id LIMIT $3");
    let values = params![page.after_name(), now - HERE_FOR, page.limit()];
    let found = select(database, &rest, values, now).await?;
    let count = format!(
        "SELECT COUNT(*) FROM (SELECT seen_at FROM player_presence AS presence CROSS JOIN players
                               WHERE folded_name = presence.id AND {HERE} LIMIT $3) AS limited"
    );
    let values = params!["", now - HERE_FOR, MOST_COUNTED];
    Ok((found, database.value(&count, values).await?))
}

pub async fn update(
    tx: &Transaction,
    player: PlayerId,
    about: Option<String>,
    country: Option<String>,
    time_zone: Option<&str>,
) -> Result<()> {
    let sql = "UPDATE players SET about = COALESCE($2, about), country = COALESCE($3, country),
                   time_zone = COALESCE($4, time_zone) WHERE id = $1 RETURNING folded_name";
    let values = params![player, about, country.clone(), time_zone];
    let name: String = tx.value(sql, values).await?;
    match country {
        Some(country) => index_name(tx, &name, &country).await,
        None => Ok(()),
    }
}

pub async fn preferences(database: &Database, player: PlayerId) -> Result<v1::Preferences> {
    let sql = format!("{} WHERE id = $1", Preferences::SELECT);
    let stored: Preferences = database.one(&sql, player).await?;
    Ok(v1::Preferences {
        board_theme: Some(stored.board_theme),
        piece_set: Some(stored.piece_set),
        show_coordinates: Some(stored.shows_coordinates),
        confirm_moves: Some(stored.confirms_moves),
        hide_ratings: Some(stored.hides_ratings),
        hide_presence: Some(stored.hides_presence),
        challenge_variants: Some(stored.challenge_variants),
    })
}

pub async fn update_preferences(
    tx: &Transaction,
    player: PlayerId,
    wanted: v1::Preferences,
) -> Result<()> {
    let sql = "UPDATE players SET board_theme = COALESCE($2, board_theme), piece_set = COALESCE($3, piece_set),
                   shows_coordinates = COALESCE($4, shows_coordinates), confirms_moves = COALESCE($5, confirms_moves),
                   hides_ratings = COALESCE($6, hides_ratings), hides_presence = COALESCE($7, hides_presence),
                   challenge_variants = COALESCE($8, challenge_variants) WHERE id = $1";
    let values = params![
        player,
        wanted.board_theme,
        wanted.piece_set,
        wanted.show_coordinates,
        wanted.confirm_moves,
        wanted.hide_ratings,
        wanted.hide_presence,
        wanted.challenge_variants
    ];
    tx.run(sql, values).await
}

/// Bytes, since they sort the same under every collation.
fn tails(folded_name: &str) -> impl Iterator<Item = Vec<u8>> {
    let name = folded_name.as_bytes();
    (0..name.len()).map(move |start| [&name[start..], b" ", &name[..start]].concat())
}

pub async fn index_name(tx: &Transaction, folded_name: &str, country: &str) -> Result<()> {
    let mut values = params![country];
    values.extend(tails(folded_name).map(Value::from));
    let rows = (2..=values.len()).map(|number| format!("(${number}, $1)"));
    let sql = format!(
        "INSERT INTO player_name_tails (tail, country) VALUES {} ON CONFLICT (tail) DO UPDATE SET country = $1",
        rows.collect::<Vec<_>>().join(", ")
    );
    tx.run(&sql, values).await
}

pub async fn forget_name(tx: &Transaction, folded_name: &str) -> Result<()> {
    let sql = "DELETE FROM player_name_tails WHERE tail = ANY($1)";
    tx.run(sql, params![Value::list(tails(folded_name))]).await
}

/// Those that start with `start`. An empty `country` is any.
pub async fn tails_from(
    database: &Database,
    start: &[u8],
    country: &str,
    page: &PageRequest,
) -> Result<Vec<Vec<u8>>> {
    let in_country = match country {
        "" => "$4 = ''",
        _ => "country = $4 AND country <> ''",
    };
    let sql = format!(
        "SELECT tail FROM player_name_tails WHERE tail > $1 AND tail < $2 AND {in_country} ORDER BY tail LIMIT $3"
    );
    let after = page.after.as_ref();
    let after = after.map_or(start, |cursor| cursor.text.as_slice().max(start));
    let values = params![after, [start, &[0xff]].concat(), page.limit(), country];
    database.all(&sql, values).await
}

pub fn tables() -> Vec<Table> {
    let export = Export::Omitted("an index of the name and country, which the account's line has");
    let on_closing = OnClosing::Custom("profiles::forget_name");
    vec![Table::personal("player_name_tails", export, on_closing)]
}
