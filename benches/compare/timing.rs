//! Times one operation.

use std::hint::black_box;
use std::time::{Duration, Instant};

const SLOW: Duration = Duration::from_millis(100);
const BATCH: Duration = Duration::from_millis(30);

/// Until glibc has freed one large block, it gives memory back to the kernel after every drop, and
/// page faults swamp the work. A program that has run for a while is past that, as Go is after its
/// warm-up.
pub fn warm_up_allocator() {
    drop(black_box(vec![0_u8; 31 << 20]));
}

/// Microseconds for one call, dropping its result included: the median of nine batches, or of three
/// if one call is slow, as for Go. The first call is not counted, so it may do lazy set-up.
pub fn time<T>(mut operation: impl FnMut() -> T) -> f64 {
    median(|calls| {
        let start = Instant::now();
        (0..calls).for_each(|_| drop(black_box(operation())));
        start.elapsed()
    })
}

/// The same, up to where the caller has the result.
#[allow(dead_code, reason = "the program with mimalloc shares this file")]
pub fn time_without_drop<T>(mut operation: impl FnMut() -> T) -> f64 {
    let mut once = || {
        let start = Instant::now();
        let _result = black_box(operation());
        start.elapsed()
    };
    median(|calls| (0..calls).map(|_| once()).sum())
}

fn median(mut run: impl FnMut(u32) -> Duration) -> f64 {
    run(1);
    let (mut calls, mut batch) = (1, run(1));
    while batch < BATCH / 2 {
        calls *= 2;
        batch = run(calls);
    }
    let count = if calls == 1 && batch > SLOW { 3 } else { 9 };
    let mut batches = vec![batch];
    batches.extend((1..count).map(|_| run(calls)));
    batches.sort();
    batches[count / 2].as_secs_f64() * 1e6 / f64::from(calls)
}
