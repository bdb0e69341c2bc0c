//! The text that Prometheus and Grafana show beside each metric.

use metrics::{describe_counter, describe_gauge, describe_histogram};

#[rustfmt::skip]
const COUNTERS: [(&str, &str); 7] = [
    ("turnstone_calls_total", "Calls answered. A player's call counts at the layer gateway, and again at service."),
    ("turnstone_fair_play_reports_total", "Players whom the server has reported for boosting or sandbagging."),
    ("turnstone_games_ended_total", "Games that have ended."),
    ("turnstone_pairings_total", "Pairs that were made, or refused because a ticket had closed, and tries that failed."),
    ("turnstone_pushes_total", "Web Push messages."),
    ("turnstone_shed_total", "Calls refused as overload."),
    ("turnstone_webhook_attempts_total", "Requests to webhooks."),
];

#[rustfmt::skip]
const HISTOGRAMS: [(&str, &str); 3] = [
    ("turnstone_call_seconds", "The time to an answer, or to the start of a stream."),
    ("turnstone_commit_batch_size", "Writes that share a commit. On PostgreSQL, only the batched changes of games."),
    ("turnstone_queue_wait_seconds", "How long matched tickets waited."),
];

#[rustfmt::skip]
const GAUGES_OF_A_PROCESS: [(&str, &str); 6] = [
    ("turnstone_move_path_up", "1 while this gateway can get a move through."),
    ("turnstone_open_streams", "Open streams. One that crosses two processes counts in both."),
    ("turnstone_probe_up", "1 while the site's own address answers this gateway."),
    ("turnstone_ready", "1 while the process is ready."),
    ("turnstone_redis_up", "1 while this process hears that Redis channel."),
    ("turnstone_service_up", "1 for each service that this process runs."),
];

#[rustfmt::skip]
const GAUGES_OF_THE_SITE: [(&str, &str); 8] = [
    ("turnstone_outage_seconds", "How long clocks have stood still over the site's life."),
    ("turnstone_outbox_lag_seconds", "The age of the oldest message that a service has yet to deliver."),
    ("turnstone_outbox_set_aside", "Messages that have been set aside as undeliverable, up to 10,000."),
    ("turnstone_players_here", "Players who are here now."),
    ("turnstone_queue_depth", "Waiting tickets."),
    ("turnstone_queue_lag_seconds", "How long the most overdue ticket has waited for its next try."),
    ("turnstone_queue_longest_wait_seconds", "The age of the oldest waiting ticket."),
    ("turnstone_running_games", "Running games."),
];

pub fn describe_all() {
    for (name, help) in COUNTERS {
        describe_counter!(name, help);
    }
    for (name, help) in HISTOGRAMS {
        describe_histogram!(name, help);
    }
    for (name, help) in GAUGES_OF_A_PROCESS {
        describe_gauge!(name, help);
    }
    for (name, help) in GAUGES_OF_THE_SITE {
        let advice = "Each replica reports the whole site's figure, so combine them with max.";
        describe_gauge!(name, format!("{help} {advice}"));
    }
}
