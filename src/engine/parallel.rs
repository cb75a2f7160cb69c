//! Work on several threads, with results in order.
//!
//! These are plain scoped threads and no pool. A writer holds its lock while it works, and a work-stealing
//! pool could hand the waiting thread another of the caller's jobs that wants the same lock.

use std::collections::VecDeque;
use std::panic::resume_unwind;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{Receiver, Sender, SyncSender, channel, sync_channel};
use std::sync::{Arc, Mutex, OnceLock};
use std::thread;

use super::cancel::for_helper;

/// The usual jobs that may be under way for each thread. They must last while the caller's thread, which has no core
/// of its own, waits its turn to add more.
const JOBS_PER_THREAD: usize = 16;

/// The number of threads that the machine can run at once.
pub(crate) fn available_threads() -> usize {
    static THREADS: OnceLock<usize> = OnceLock::new();
    *THREADS.get_or_init(|| thread::available_parallelism().map_or(1, usize::from))
}

/// Takes jobs, and hands their results to a sink in the same order.
pub(crate) struct Pipeline<'a, J, R, E> {
    work: &'a (dyn Fn(J) -> R + Sync),
    sink: &'a mut dyn FnMut(R) -> Result<(), E>,
    /// `None` if the work is done on the caller's thread.
    jobs: Option<Sender<(J, SyncSender<R>)>>,
    pending: VecDeque<(Receiver<R>, usize)>,
    room: usize,
}

impl<J, R, E> Pipeline<'_, J, R, E> {
    /// Adds a job that takes as much memory as `weight` usual ones, first waiting until there is room.
    pub fn submit(&mut self, job: J, weight: usize) -> Result<(), E> {
        let weight = weight.max(1);
        let mut load = weight + self.pending.iter().map(|(_, weight)| weight).sum::<usize>();
        while load > self.room
            && let Some(done) = self.sink_oldest()?
        {
            load -= done;
        }
        let Some(jobs) = &self.jobs else { return (self.sink)((self.work)(job)) };
        let (reply, result) = sync_channel(1);
        // Sending and receiving fail only after a worker's panic, which the scope passes on.
        let _ = jobs.send((job, reply));
        self.pending.push_back((result, weight));
        Ok(())
    }

    /// The weight of a job of this size, if the sizes of all jobs under way may add up to `total`.
    pub fn weight_of(&self, size: usize, total: usize) -> usize {
        size.saturating_mul(self.room).div_ceil(total.max(1))
    }

    fn sink_oldest(&mut self) -> Result<Option<usize>, E> {
        let Some((result, weight)) = self.pending.pop_front() else { return Ok(None) };
        result.recv().map_or(Ok(()), &mut *self.sink)?;
        Ok(Some(weight))
    }
}

/// Runs `work` on up to `threads` threads for each job that `feed` submits. `feed` and `sink` run on the
/// caller's thread.
pub(crate) fn pipeline<J: Send, R: Send, E>(
    threads: usize,
    work: impl Fn(J) -> R + Sync,
    sink: &mut dyn FnMut(R) -> Result<(), E>,
    feed: impl FnOnce(&mut Pipeline<'_, J, R, E>) -> Result<(), E>,
) -> Result<(), E> {
    let (jobs, queue) = channel::<(J, SyncSender<R>)>();
    let queue = Arc::new(Mutex::new(queue));
    let work = &work;
    thread::scope(|scope| {
        // Where threads cannot be had, the caller's own does the work.
        let workers = (0..if threads > 1 { threads } else { 0 }).filter(|_| {
            let queue = Arc::clone(&queue);
            let serve = move || {
                let next = || queue.lock().ok()?.recv().ok();
                while let Some((job, reply)) = next() {
                    let _ = reply.send(work(job));
                }
            };
            thread::Builder::new().spawn_scoped(scope, for_helper(serve)).is_ok()
        });
        let workers = workers.count();
        drop(queue);
        let jobs = (workers > 0).then_some(jobs);
        let mut pipeline =
            Pipeline { work, sink, jobs, pending: VecDeque::new(), room: JOBS_PER_THREAD * workers };
        feed(&mut pipeline)?;
        while pipeline.sink_oldest()?.is_some() {}
        Ok(())
    })
}

/// Runs `work` on up to `threads` threads, the caller's among them. Each takes the next job as it gets to it.
pub(crate) fn share_out<J: Sync, R: Send>(
    threads: usize,
    jobs: &[J],
    work: impl Fn(&mut dyn Iterator<Item = &J>) -> R + Sync,
) -> Vec<R> {
    let next = AtomicUsize::new(0);
    let run = || work(&mut std::iter::from_fn(|| jobs.get(next.fetch_add(1, Relaxed))));
    thread::scope(|scope| {
        let spawn = |_| thread::Builder::new().spawn_scoped(scope, for_helper(run)).ok();
        let helpers: Vec<_> = (1..threads.min(jobs.len())).map_while(spawn).collect();
        let mut results = vec![run()];
        results.extend(
            helpers.into_iter().map(|helper| helper.join().unwrap_or_else(|panic| resume_unwind(panic))),
        );
        results
    })
}
