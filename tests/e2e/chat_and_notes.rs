use tonic::Code;
use turnstone_api::v1::{ErrorReason, watch_chat_response::Event};

use crate::harness::*;

on_both_back_ends!(
    only_the_two_players_chat,
    a_chat_is_unread_until_it_is_marked_or_answered,
    a_note_is_its_writers_alone
);

async fn a_chat_is_unread_until_it_is_marked_or_answered(back_end: BackEnd) {
    let site = Site::start(back_end);
    let Table { game, black, white } = site.table(None).await;
    let say = |player: &Player| {
        call!(player.chat().send_chat_message(SendChatMessageRequest {
            game_id: &game.id,
            text: "Hello"
        }))
    };
    let mark = |number: i32| {
        call!(white.chat().mark_chat_read(MarkChatReadRequest {
            game_id: &game.id,
            number: number
        }))
    };
    let unread = async |player: &Player| {
        let chats = call!(player.chat().list_unread_chats(ListUnreadChatsRequest {}))
            .await
            .unwrap()
            .chats;
        Vec::from_iter(
            chats
                .into_iter()
                .map(|chat| (chat.sender.unwrap().id, chat.number)),
        )
    };
    say(&black).await.unwrap();
    say(&black).await.unwrap();
    mark(1).await.unwrap();
    assert_eq!(
        (unread(&black).await, unread(&white).await),
        (vec![], vec![(black.id.clone(), 2)])
    );
    mark(2).await.unwrap();
    assert_eq!(unread(&white).await, []);
    say(&black).await.unwrap();
    say(&white).await.unwrap();
    assert_eq!(
        (unread(&black).await, unread(&white).await),
        (vec![(white.id.clone(), 4)], vec![])
    );
}

async fn only_the_two_players_chat(back_end: BackEnd) {
    let site = Site::with_movable_clock(back_end).await;
    let Table { game, black, white } = site.table(None).await;
    let [cyd] = site.register(["cyd"]).await;
    let say = |player: &Player, text: &str, request_id: &str| {
        call!(player.chat().send_chat_message(SendChatMessageRequest {
            game_id: &game.id,
            text: text,
            request_id: request_id
        }))
    };
    let mut stream = call!(
        white
            .chat()
            .watch_chat(WatchChatRequest { game_id: &game.id })
    )
    .await
    .unwrap();
    assert_eq!(
        next(&mut stream).await.unwrap().unwrap().event,
        Some(Event::LatestNumber(0))
    );
    let markup = "<b>hej</b>'; --\n😀";
    let first = say(&black, markup, "r").await.unwrap();
    assert_eq!(
        (
            say(&black, markup, "r").await.unwrap(),
            first.message.as_ref().unwrap().text.as_str()
        ),
        (first.clone(), markup)
    );
    assert_eq!(
        next(&mut stream).await.unwrap().unwrap().event,
        Some(Event::LatestNumber(1))
    );

    refused(
        say(&black, "other", "r").await,
        Code::InvalidArgument,
        ErrorReason::RequestIdReused,
    );
    for unfit in [" ", "a\0", &"é".repeat(1001)] {
        refused(
            say(&black, unfit, "").await,
            Code::InvalidArgument,
            ErrorReason::InvalidField,
        );
    }
    for refusal in [
        say(&cyd, "hello", "").await.map(drop),
        call!(
            cyd.chat()
                .list_chat_messages(ListChatMessagesRequest { game_id: &game.id })
        )
        .await
        .map(drop),
        call!(
            cyd.chat()
                .watch_chat(WatchChatRequest { game_id: &game.id })
        )
        .await
        .map(drop),
    ] {
        refused(refusal, Code::PermissionDenied, ErrorReason::NotYourGame);
    }
    assert_eq!(black.get_game(&game.id).await.unwrap().version, 1);

    black.resign(&game.id).await.unwrap();
    futures_util::future::try_join_all((0..20).map(|_| say(&white, "again", "")))
        .await
        .unwrap();
    refused(
        say(&white, "again", "").await,
        Code::ResourceExhausted,
        ErrorReason::RateLimited,
    );
    site.skip(61);
    say(&white, "later", "").await.unwrap();
    let list = |token: &str| {
        call!(black.chat().list_chat_messages(ListChatMessagesRequest {
            game_id: &game.id,
            after_number: 1,
            page_size: 15,
            page_token: token
        }))
    };
    let page = list("").await.unwrap();
    let messages = [
        page.messages,
        list(&page.next_page_token).await.unwrap().messages,
    ]
    .concat();
    assert!(messages.iter().map(|message| message.number).eq(2..=22));
}

async fn a_note_is_its_writers_alone(back_end: BackEnd) {
    let site = Site::start(back_end);
    let Table { game, black, white } = site.table(None).await;
    let [cyd] = site.register(["cyd"]).await;
    let read = |player: &Player| {
        call!(
            player
                .notebooks()
                .get_notebook(GetNotebookRequest { game_id: &game.id })
        )
    };
    for text in ["watch the h-file", "changed\nmy mind", ""] {
        call!(black.notebooks().set_note(SetNoteRequest {
            game_id: &game.id,
            note: text
        }))
        .await
        .unwrap();
        assert_eq!(
            [
                read(&black).await.unwrap().note,
                read(&white).await.unwrap().note
            ],
            [text, ""]
        );
    }
    refused(
        read(&cyd).await,
        Code::PermissionDenied,
        ErrorReason::NotYourGame,
    );
    assert_eq!(black.get_game(&game.id).await.unwrap().version, 1);
}
