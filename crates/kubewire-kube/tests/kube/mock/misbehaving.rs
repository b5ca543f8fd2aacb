//! A server that answers at random, and a clock that moves only while everything sleeps.

use std::time::Duration;

use futures_util::StreamExt;
use kube::runtime::WatchStreamExt;
use kube::runtime::watcher::Config;
use kubewire::api::core::v1::Pod;
use kubewire_kube::Api;
use serde_json::json;

use super::watcher::{bad_pod, end_of_list, events, page, pod};
use super::{End, JSON, Mock, PROTOBUF, Reply, status};

const SECONDS: usize = 60;
const KINDS: usize = 17;

/// `text` is a version or a continue token.
fn reply(kind: usize, text: &str) -> Reply {
    match kind {
        0 => page("5", "", &[pod("a", "1")]),
        1 => page("5", text, &[]),
        2 => page("5", text, &[pod("a", "1")]),
        3 => page("", "", &[pod("a", "1")]),
        4 => page("5", "", &[bad_pod("a", "1")]),
        5 => events(&[]),
        6 => events(&[("BOOKMARK", pod("", text))]),
        7 => events(&[("ADDED", bad_pod("a", text))]),
        8 => events(&[("ADDED", pod("a", text))]),
        9 => events(&[("DELETED", bad_pod("a", text))]),
        10 => events(&[end_of_list(text)]),
        11 => events(&[("ERROR", status(410))]),
        12 => events(&[("ERROR", status(500))]),
        13 => Reply::failure(429),
        14 => Reply::new(200, JSON, "garbage"),
        15 => Reply::new(200, PROTOBUF, "garbage"),
        _ => Reply::json(json!({"error": "login required"})),
    }
}

/// The requests that a watcher makes in a minute. It runs out of replies soon after too many.
async fn requests(config: Config, replies: impl Iterator<Item = Reply>) -> usize {
    let mock = Mock::new(replies.take(6 * SECONDS));
    let events = kubewire_kube::watcher(Api::<Pod>::all(mock.client.clone()), config);
    let end = tokio::time::sleep(Duration::from_secs(SECONDS as u64));
    events.default_backoff().take_until(end).for_each(async |_| {}).await;
    mock.uris().len()
}

#[tokio::test(start_paused = true)]
async fn no_mix_of_replies_makes_it_spin() {
    for seed in 0..150 {
        let mut random = fastrand::Rng::with_seed(seed);
        let kinds: Vec<_> = (0..random.usize(1..4)).map(|_| random.usize(..KINDS)).collect();
        let config = Config::default();
        let config = if random.bool() { config.streaming_lists() } else { config };
        let (is_listed, period) = (random.bool(), [1, 2, usize::MAX][random.usize(..3)]);
        let replies = (0..).map(|index| {
            let kind = if index == 0 && is_listed { 0 } else { kinds[random.usize(..kinds.len())] };
            let end = if random.u8(..8) == 0 { End::Cut } else { End::Close };
            reply(kind, &(6 + index % period).to_string()).then(end)
        });
        let count = requests(config, replies).await;
        assert!(count < 5 * SECONDS, "seed {seed}: {count} requests for the replies {kinds:?}");
    }
}

/// kube's backoff starts at 0.8 s and doubles, so a minute has room for seven attempts.
#[tokio::test(start_paused = true)]
async fn the_backoff_grows_while_there_is_no_progress() {
    for kind in [1, 2, 3, 14, 15, 16] {
        let count = requests(Config::default(), (0..).map(|_| reply(kind, "5"))).await;
        assert!(count <= 2 * 8, "{count} requests for lists of the reply {kind}");
    }
    for kind in [5, 6, 7, 13] {
        let replies = [0].into_iter().chain(std::iter::repeat(kind)).map(|kind| reply(kind, "5"));
        let count = requests(Config::default(), replies).await;
        assert!(count <= 1 + 8, "{count} requests for watches of the reply {kind}");
    }
}

/// Pauses of 2, 4, 8, 16 and 32 s follow the second list, and each list has up to two watches.
#[tokio::test(start_paused = true)]
async fn lists_grow_rare_while_no_watch_works() {
    for watches in [&[11][..], &[9], &[12, 12]] {
        let replies = [0].iter().chain(watches).cycle().map(|&kind| reply(kind, "5"));
        let count = requests(Config::default(), replies).await;
        assert!(count <= 6 * (1 + watches.len()), "{count} requests for the watches {watches:?}");
    }
}
