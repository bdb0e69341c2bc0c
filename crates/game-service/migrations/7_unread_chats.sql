-- The opponent's last message in a game, until the player has read it.
CREATE TABLE unread_chats (
    player_id TEXT NOT NULL,
    game_id TEXT NOT NULL,
    sender_id TEXT NOT NULL,
    number BIGINT NOT NULL,
    sent_at BIGINT NOT NULL,
    PRIMARY KEY (player_id, game_id)
);
CREATE INDEX unread_chats_by_age ON unread_chats (sent_at);
