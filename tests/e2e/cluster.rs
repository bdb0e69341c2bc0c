//! The services as separate processes.

/// Makes a test of each `async fn`. They need PostgreSQL and Redis, and some need more.
macro_rules! cluster_tests {
    ($($name:ident),+ $(,)?) => {
        mod test {$(
            #[tokio::test(flavor = "multi_thread", worker_threads = 2)]
            #[ignore = "needs PostgreSQL, Redis or other programs: use tests/run"]
            async fn $name() {
                super::$name().await;
            }
        )+}
    };
}

mod compose;
mod deployed;
mod failover;
mod faults;
mod outages;
mod postgres;
mod redis;
mod sharing;
mod split;
mod time_of_day;
mod tls;
#[cfg(feature = "otel")]
mod traces;
