//! What an admin does about a player, and what everyone concerned is told.

mod competitions;
mod profiles;
mod reports;
mod sanctions;

use turnstone_api::v1::{self, PlayerList};

use crate::harness::*;

async fn names_in(admin: &Player, list: PlayerList) -> Vec<String> {
    let mut names = Vec::new();
    let mut token = String::new();
    loop {
        let page = call!(
            admin
                .admin()
                .list_player_overviews(ListPlayerOverviewsRequest {
                    list: list,
                    page_size: 1,
                    page_token: token
                })
        )
        .await
        .unwrap();
        names.extend(
            page.overviews
                .into_iter()
                .map(|each| each.profile.unwrap().player.unwrap().name),
        );
        token = page.next_page_token;
        if token.is_empty() {
            return names;
        }
    }
}

async fn overview(admin: &Player, player: &Player) -> v1::PlayerOverview {
    call!(admin.admin().get_player_overview(GetPlayerOverviewRequest {
        player_id: &player.id
    }))
    .await
    .unwrap()
    .overview
    .unwrap()
}

fn time(text: &str) -> prost_types::Timestamp {
    text.parse().unwrap()
}
