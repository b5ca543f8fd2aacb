//! Runs jobs on several threads, and takes their results in order on the calling one.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Mutex;
use std::sync::mpsc::{self, SyncSender};
use std::thread;

/// Enough to repay handing a job over, and little enough to stay in the processor's cache.
pub(crate) const JOB_BYTES: usize = 64 << 10;
/// No further job is begun while those that have not been taken hold this much input.
const MOST_BYTES_AHEAD: usize = 16 << 20;
const JOBS_AHEAD_OF_A_THREAD: usize = 4;
const MOST_THREADS: usize = 64;

/// The number of threads that a user's `count` stands for.
#[inline]
pub(crate) fn count_of(count: usize) -> usize {
    let cores = || thread::available_parallelism().map_or(1, usize::from);
    if count == 0 { cores() } else { count }.min(MOST_THREADS)
}

/// The caller is one of the `threads`, and works with `own`. Each of the others has a clone of that on
/// its stack, where no two share a line of the processor's cache. A job comes with the bytes that it
/// holds. It ends early if `take` fails, and a job's panic becomes the caller's.
pub(crate) fn in_order<State: Clone + Send, Job: Send, Done: Send, E>(
    threads: usize,
    own: &mut State,
    jobs: &mut dyn Iterator<Item = (Job, usize)>,
    work: &(dyn Fn(&mut State, Job) -> Done + Sync),
    take: &mut dyn FnMut(Done) -> Result<(), E>,
) -> Result<(), E> {
    let most_ahead = JOBS_AHEAD_OF_A_THREAD * threads;
    let (sender, queue) = mpsc::channel();
    let (queue, mut jobs) = (&Mutex::new(queue), jobs.fuse());
    let run = &|state: &mut State, (job, reply): (Job, SyncSender<thread::Result<Done>>)| {
        drop(reply.send(catch_unwind(AssertUnwindSafe(|| work(state, job)))))
    };
    // The sender goes with this closure, which ends the helpers.
    thread::scope(move |scope| {
        for state in vec![own.clone(); threads - 1] {
            let help = move || {
                let mut state = state;
                while let Some(job) = queue.lock().ok().and_then(|queue| queue.recv().ok()) {
                    run(&mut state, job);
                }
            };
            let _the_others_do_its_share = thread::Builder::new().spawn_scoped(scope, help);
        }
        let (mut ahead, mut bytes) = (VecDeque::new(), 0);
        loop {
            while ahead.len() < most_ahead
                && bytes < MOST_BYTES_AHEAD
                && let Some((job, len)) = jobs.next()
            {
                let (reply, done) = mpsc::sync_channel(1);
                sender.send((job, reply)).expect("the queue outlives the scope");
                ahead.push_back((done, len));
                bytes += len;
            }
            let Some((next, len)) = ahead.pop_front() else { return Ok(()) };
            let done = loop {
                if let Ok(done) = next.try_recv() {
                    break done;
                }
                // A helper that holds the lock is free, and will take the next job itself.
                match queue.try_lock().ok().and_then(|queue| queue.try_recv().ok()) {
                    Some(job) => run(own, job),
                    None => break next.recv().expect("every job is answered"),
                }
            };
            bytes -= len;
            take(done.unwrap_or_else(|panic| resume_unwind(panic)))?;
        }
    })
}
