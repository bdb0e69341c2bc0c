use tonic::Code;
use turnstone_api::v1::{self, ErrorReason};

use super::*;

on_both_back_ends!(
    each_player_reads_and_deletes_their_own_copy,
    messages_are_limited_in_length_and_rate
);

async fn each_player_reads_and_deletes_their_own_copy(back_end: BackEnd) {
    let site = Site::start(back_end);
    let [ada, bob, cyd] = site.register(["ada", "bob", "cyd"]).await;
    let mut stream = call!(bob.messages().watch_inbox(WatchInboxRequest {}))
        .await
        .unwrap();
    let mut unread = async || match next(&mut stream).await.unwrap().unwrap().event {
        Some(v1::watch_inbox_response::Event::Inbox(inbox)) => inbox.unread_count,
        other => panic!("{other:?}"),
    };
    assert_eq!(unread().await, 0);
    let markup = "<script>alert(1)</script>\n'; --";
    let send = || {
        call!(ada.messages().send_message(SendMessageRequest {
            player_id: &bob.id,
            text: markup,
            request_id: "r"
        }))
    };
    assert_eq!(
        (send().await.unwrap(), unread().await),
        (send().await.unwrap(), 1)
    );
    for (sender, text, count) in [(&ada, "two", 2), (&cyd, "other", 3)] {
        write_to(sender, &bob, text).await.unwrap();
        assert_eq!(unread().await, count);
    }
    let conversations = async || {
        let found = call!(
            bob.messages()
                .list_conversations(ListConversationsRequest {})
        )
        .await
        .unwrap()
        .conversations;
        found
            .into_iter()
            .map(|one| {
                format!(
                    "{} {} {}",
                    one.other.unwrap().name,
                    one.latest.unwrap().number,
                    one.unread_count
                )
            })
            .collect::<Vec<_>>()
    };
    assert_eq!(conversations().await, ["cyd 1 1", "ada 2 2"]);

    call!(bob.messages().mark_read(MarkReadRequest {
        player_id: &ada.id,
        up_to_number: 1
    }))
    .await
    .unwrap();
    assert_eq!(unread().await, 2);
    for (other, number) in [(&ada, 2), (&cyd, 1)] {
        call!(bob.messages().delete_messages(DeleteMessagesRequest {
            player_id: &other.id,
            from_number: number,
            up_to_number: number
        }))
        .await
        .unwrap();
    }
    assert_eq!(
        (
            conversations().await,
            call!(bob.messages().get_inbox(GetInboxRequest {}))
                .await
                .unwrap()
                .inbox
                .unwrap()
                .unread_count
        ),
        (vec!["ada 1 0".into()], 0)
    );
    write_to(&bob, &ada, "three").await.unwrap();
    for (owner, other, expected) in [
        (&ada, &bob, vec!["three", "two", markup]),
        (&bob, &ada, vec!["three", markup]),
        (&cyd, &ada, vec![]),
    ] {
        let messages = call!(owner.messages().list_messages(ListMessagesRequest {
            player_id: &other.id
        }))
        .await
        .unwrap()
        .messages;
        assert_eq!(
            messages
                .iter()
                .map(|message| &message.text)
                .collect::<Vec<_>>(),
            expected
        );
    }
}

async fn messages_are_limited_in_length_and_rate(back_end: BackEnd) {
    let site = Site::with_movable_clock(back_end).await;
    let [ada, bob] = site.register(["ada", "bob"]).await;
    let longest = "é".repeat(4000);
    refused(
        write_to(&ada, &bob, &format!("{longest}!")).await,
        Code::InvalidArgument,
        ErrorReason::InvalidField,
    );
    let sent =
        futures_util::future::join_all((0..25).map(|_| write_to(&ada, &bob, &longest))).await;
    assert_eq!(sent.iter().flatten().count(), 20);
    assert!(
        refused(
            write_to(&ada, &bob, "more").await,
            Code::ResourceExhausted,
            ErrorReason::RateLimited
        )
        .contains("20 messages a minute")
    );
    site.skip(61);
    assert_eq!(write_to(&ada, &bob, "later").await.unwrap().number, 21);
}
