//! Finds players by a part of their name.
//!
//! A part of a name is the start of one of its endings. With every ending in an index, a search is one
//! range of it, on both databases and however many players there are.

use turnstone_api::v1;
use turnstone_domain::{Error, Result};
use turnstone_rpc::{Cursor, Page, PageRequest};

use super::{Profiles, countries, place, store};

/// The name that a row is for, unless the query also occurs earlier in it, and so has another row.
fn name_at_first_match(tail: &[u8], query: &str) -> Option<String> {
    let (end, start) = str::from_utf8(tail).ok()?.split_once(' ')?;
    Some(format!("{start}{end}")).filter(|name| name.find(query) == Some(start.len()))
}

impl Profiles {
    pub async fn search(&self, request: &v1::SearchPlayersRequest) -> Result<Page<v1::Profile>> {
        let query = request.query.trim().to_ascii_lowercase();
        let country = countries::parse(&request.country)?;
        let list = format!("search {country} {query}");
        let page = PageRequest::new(request.page_size, &request.page_token, list)?;
        match (query.as_str(), country.as_str()) {
            ("", "") => Err(Error::invalid_field("Give a part of a name, or a country.")),
            ("", _) => {
                let now = self.clock.now();
                let found = store::in_country(&self.database, &country, &page, now).await?;
                Ok(page.finish(found, place))
            }
            _ if query.len() > 20 || query.contains(' ') => Ok(page.finish(Vec::new(), place)),
            _ => self.search_names(&query, &country, page).await,
        }
    }

    async fn search_names(
        &self,
        query: &str,
        country: &str,
        page: PageRequest,
    ) -> Result<Page<v1::Profile>> {
        let tails = store::tails_from(&self.database, query.as_bytes(), country, &page).await?;
        let tails = page.finish(tails, |tail| Cursor::at_text(tail.clone()));
        let name_of = |tail: &Vec<u8>| name_at_first_match(tail, query);
        let names: Vec<_> = tails.items.iter().filter_map(name_of).collect();
        let mut found = store::all_named(&self.database, names.clone(), self.clock.now()).await?;
        found.sort_by_cached_key(|profile| {
            let own = place(profile).text;
            names.iter().position(|name| name.as_bytes() == own)
        });
        Ok(Page {
            items: found,
            next_page_token: tails.next_page_token,
        })
    }
}
