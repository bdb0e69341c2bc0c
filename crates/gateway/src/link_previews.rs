//! What a page says of its game or player, for programs that show a link's preview and run no script.

use std::{net::IpAddr, time::Duration};

use http::{Request, header, request::Parts};
use prost::Message;
use tonic::body::Body;
use turnstone_api::v1::{self, get_profile_request::Key};
use turnstone_domain::text::escape;
use turnstone_rpc::{Rpc, catalog, frames};
use turnstone_web::Subject;

use crate::{Gateway, compression::Coding, framing::Framing};

/// A page goes out without its subject rather than wait longer.
const TIMEOUT: Duration = Duration::from_secs(1);

struct Preview {
    title: String,
    description: String,
    picture_path: String,
}

fn shown_name(player: Option<&v1::Player>) -> &str {
    player.map_or("", v1::Player::shown_name)
}

impl Preview {
    fn of_game(game: &v1::Game) -> Option<Self> {
        let [black, white] = [&game.black, &game.white].map(|player| shown_name(player.as_ref()));
        let state = match game
            .outcome
            .as_ref()
            .map(|outcome| (outcome.winner(), outcome.aborted))
        {
            None => "The game is being played.".into(),
            Some((_, true)) => "The game was called off.".into(),
            Some((v1::Color::Black, _)) => format!("{black} won."),
            Some((v1::Color::White, _)) => format!("{white} won."),
            Some(_) => "The game was drawn.".into(),
        };
        Some(Self {
            title: format!("{black} against {white}"),
            description: format!("{}. {state}", game.variant().to_rules()?),
            // Those programs keep a picture by its address.
            picture_path: format!("/preview.png?game_id={}&v={}", game.id, game.version),
        })
    }

    /// A player's own text is left out, or any profile could make an advertisement under the site's name.
    fn of_player(player: &v1::Player) -> Self {
        Self {
            title: player.shown_name().into(),
            description: "Games, ratings and results.".into(),
            picture_path: format!("/preview.png?player_id={}", player.id),
        }
    }

    fn tags(&self, origin: &str) -> String {
        let picture = format!("{origin}{}", self.picture_path);
        let properties = [
            ("title", &self.title),
            ("description", &self.description),
            ("image", &picture),
        ];
        let tags = properties.map(|(name, content)| {
            format!(
                "<meta property=\"og:{name}\" content=\"{}\">\n",
                escape(content)
            )
        });
        tags.concat() + "<meta name=\"twitter:card\" content=\"summary\">\n"
    }
}

impl Gateway {
    /// For the page's head. A game also comes whole, which spares the client a call.
    pub(crate) async fn tags_of_subject(&self, request: &Parts, address: IpAddr) -> Option<String> {
        let origin = self.origin(request)?;
        match Subject::at(request.uri.path())? {
            Subject::Game(id) => {
                let asked = v1::GetGameRequest { game_id: id.into() };
                let reply: v1::GetGameResponse = self.ask_as_visitor(asked, address).await?;
                let tags = Preview::of_game(reply.game.as_ref()?)?.tags(&origin);
                let json = escape(&crate::web_pages::json_reply::<v1::GetGameRequest>(&reply)?);
                Some(format!("{tags}<meta name=\"game\" content=\"{json}\">\n"))
            }
            Subject::Player(name) => {
                let name = percent_encoding::percent_decode_str(name).decode_utf8_lossy();
                let asked = v1::GetProfileRequest {
                    key: Some(Key::Name(name.into())),
                };
                let reply: v1::GetProfileResponse = self.ask_as_visitor(asked, address).await?;
                Some(Preview::of_player(&reply.profile?.player?).tags(&origin))
            }
        }
    }

    /// No cache keeps a page, so a false `Host` misleads only its sender.
    fn origin(&self, request: &Parts) -> Option<String> {
        let text = |name| request.headers.get(name)?.to_str().ok();
        self.0.public_url.clone().or_else(|| {
            let host = request.uri.authority().map(|authority| authority.as_str());
            let scheme = text("x-forwarded-proto")
                .or(request.uri.scheme_str())
                .unwrap_or("http");
            Some(format!(
                "{scheme}://{}",
                host.or(text(header::HOST.as_str()))?
            ))
        })
    }

    /// Under a visitor's limits and rights, so that a private site shows nothing.
    async fn ask_as_visitor<R: Rpc, A: Message + Default>(
        &self,
        request: R,
        address: IpAddr,
    ) -> Option<A> {
        let message = |_| Ok(request.encode_to_vec().into());
        let framing = Framing::protobuf(Coding::Identity);
        let ask = async {
            let messages = self.forward(
                catalog::of::<R>(),
                Request::new(Body::empty()),
                address,
                framing,
                Ok,
                message,
            );
            frames::only_reply(messages.await?).await
        };
        A::decode(tokio::time::timeout(TIMEOUT, ask).await.ok()?.ok()?).ok()
    }
}
