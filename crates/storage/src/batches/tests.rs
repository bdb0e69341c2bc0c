use std::sync::Mutex;

use super::*;

const FAULTY: u32 = 1000;
const UNREACHABLE: u32 = 2000;
const STUCK: u32 = 3000;
const UNANSWERED: u32 = 4000;

type Log = Arc<Mutex<Vec<Vec<u32>>>>;

async fn double(log: Log, numbers: Vec<u32>) -> Result<Vec<u32>> {
    log.lock().unwrap().push(numbers.clone());
    tokio::time::sleep(Duration::from_millis(1)).await;
    if numbers.contains(&STUCK) {
        std::future::pending().await
    } else if numbers.contains(&FAULTY) {
        Err(Error::fault("a damaged row"))
    } else if numbers.contains(&UNREACHABLE) {
        Err(Error::unavailable("the connection broke"))
    } else {
        let answered = numbers.into_iter().filter(|&number| number != UNANSWERED);
        Ok(answered.map(|number| 2 * number).collect())
    }
}

fn doubler() -> (Batches<u32, u32>, Log) {
    let log = Log::default();
    (Batches::of_calls(&log, double), log)
}

async fn read_all(batches: &Batches<u32, u32>, numbers: &[u32]) -> Vec<Option<u32>> {
    let answers = join_all(numbers.iter().map(|&number| batches.call(number))).await;
    answers.into_iter().map(Result::ok).collect()
}

#[tokio::test(start_paused = true)]
async fn concurrent_requests_share_batches_and_get_their_own_answers() {
    let (batches, log) = doubler();
    let numbers: Vec<_> = (0..70).collect();
    let doubles: Vec<_> = numbers.iter().map(|number| Some(2 * number)).collect();
    assert_eq!(read_all(&batches, &numbers).await, doubles);
    let sizes: Vec<_> = log.lock().unwrap().iter().map(Vec::len).collect();
    assert_eq!(sizes, [32, 32, 6]);
}

#[tokio::test(start_paused = true)]
async fn a_fault_fails_only_its_own_request() {
    let (batches, _) = doubler();
    let answers = read_all(&batches, &[1, FAULTY, 2]).await;
    assert_eq!(answers, [Some(2), None, Some(4)]);
}

#[tokio::test(start_paused = true)]
async fn a_batch_that_may_have_committed_is_not_tried_again() {
    let (batches, log) = doubler();
    assert_eq!(read_all(&batches, &[1, UNREACHABLE]).await, [None, None]);
    assert_eq!(log.lock().unwrap().len(), 1);
}

#[tokio::test(start_paused = true)]
async fn a_missing_answer_gives_nobody_the_answer_of_another() {
    let (batches, _) = doubler();
    assert_eq!(read_all(&batches, &[UNANSWERED, 1]).await, [None, None]);
}

#[tokio::test(start_paused = true)]
async fn a_stuck_batch_does_not_stop_the_next() {
    let (batches, log) = doubler();
    assert!(batches.call(STUCK).now_or_never().is_none());
    tokio::time::sleep(Duration::from_millis(2)).await;
    let answer = tokio::time::timeout(2 * LONGEST_HOLD_UP, batches.call(1)).await;
    assert_eq!(answer.unwrap().unwrap(), 2);
    assert_eq!(*log.lock().unwrap(), [[STUCK], [1]]);
}

#[tokio::test(start_paused = true)]
async fn requests_that_share_a_lock_take_turns_in_their_order() {
    let (batches, log) = doubler();
    let requests = [(1, "a"), (2, "ab"), (3, "b"), (4, "c"), (5, "c")];
    let submit = |(number, locks): (u32, &str)| {
        let locks = locks.chars().map(|name| LockKey::new("thing", name));
        batches.commit(locks.collect(), number)
    };
    join_all(requests.map(submit)).await;
    assert_eq!(*log.lock().unwrap(), [&[1, 4][..], &[2, 5], &[3]]);
}
