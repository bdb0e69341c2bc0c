//! Finds players by a part of their name.
//!
//! A part of a name is the start of one of its endings. With every ending in an index, a search is one
//! range of it, on both databases and however many players there are.

use turnstone_api::v1;
use turnstone_domain::{Error, Result};
use turnstone_rpc::{Cursor, Page, PageRequest};
use turnstone_storage::{Read, Transaction, Value, params};

use crate::{Players, countries, profiles};

/// Bytes, since they sort the same under every collation.
fn tails(folded_name: &str) -> impl Iterator<Item = Vec<u8>> {
    let name = folded_name.as_bytes();
    (0..name.len()).map(move |start| [&name[start..], b" ", &name[..start]].concat())
}

pub async fn index(tx: &Transaction, folded_name: &str, country: &str) -> Result<()> {
    let values: Vec<_> = [country.into()]
        .into_iter()
        .chain(tails(folded_name).map(Value::from))
        .collect();
    let rows: Vec<_> = (2..=values.len())
        .map(|number| format!("(${number}, $1)"))
        .collect();
    let sql = format!(
        "INSERT INTO player_name_tails (tail, country) VALUES {} ON CONFLICT (tail) DO UPDATE SET country = $1",
        rows.join(", ")
    );
    tx.execute(&sql, values).await?;
    Ok(())
}

pub async fn forget(tx: &Transaction, folded_name: &str) -> Result<()> {
    tx.execute(
        "DELETE FROM player_name_tails WHERE tail = ANY($1)",
        params![Value::list(tails(folded_name))],
    )
    .await?;
    Ok(())
}

/// The name that a row is for, unless the query also occurs earlier in it, and so has another row.
fn name_at_first_match(tail: &[u8], query: &str) -> Option<String> {
    let (end, start) = str::from_utf8(tail).ok()?.split_once(' ')?;
    Some(format!("{start}{end}")).filter(|name| name.find(query) == Some(start.len()))
}

impl Players {
    pub async fn search(&self, request: &v1::SearchPlayersRequest) -> Result<Page<v1::Profile>> {
        let query = request.query.trim().to_ascii_lowercase();
        let country = countries::parse(&request.country)?;
        let page = PageRequest::new(
            request.page_size,
            &request.page_token,
            format!("search {country} {query}"),
        )?;
        match (query.as_str(), country.as_str()) {
            ("", "") => Err(Error::invalid_field("Give a part of a name, or a country.")),
            ("", _) => {
                let rest = "WHERE country = $1 AND country <> '' AND folded_name > $2 ORDER BY folded_name LIMIT $3";
                let found = self
                    .profiles(rest, params![country, page.after_name(), page.limit()])
                    .await?;
                Ok(page.finish(found, profiles::place))
            }
            _ if query.len() > 20 || query.contains(' ') => Ok(Page {
                items: Vec::new(),
                next_page_token: String::new(),
            }),
            _ => self.search_names(&query, country, page).await,
        }
    }

    async fn search_names(
        &self,
        query: &str,
        country: String,
        page: PageRequest,
    ) -> Result<Page<v1::Profile>> {
        let in_country = if country.is_empty() {
            "$4 = ''"
        } else {
            "country = $4 AND country <> ''"
        };
        let sql = format!(
            "SELECT tail FROM player_name_tails WHERE tail > $1 AND tail < $2 AND {in_country} ORDER BY tail LIMIT $3"
        );
        let after = page.after.as_ref().map_or(query.as_bytes(), |cursor| {
            cursor.text.as_slice().max(query.as_bytes())
        });
        let values = params![
            after,
            [query.as_bytes(), &[0xff]].concat(),
            page.limit(),
            country
        ];
        let rows: Vec<Vec<u8>> = self.context.database.column(&sql, values).await?;
        let Page {
            items,
            next_page_token,
        } = page.finish(rows, |tail| Cursor::at_text(tail.clone()));

        let names: Vec<_> = items
            .iter()
            .filter_map(|tail| name_at_first_match(tail, query))
            .collect();
        let mut found = self
            .profiles(
                "WHERE folded_name = ANY($1)",
                params![Value::list(names.clone())],
            )
            .await?;
        found.sort_by_cached_key(|profile| {
            names
                .iter()
                .position(|name| name.as_bytes() == profiles::place(profile).text)
        });
        Ok(Page {
            items: found,
            next_page_token,
        })
    }
}
