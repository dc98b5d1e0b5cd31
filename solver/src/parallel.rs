//! Spreads numbered jobs over the cores.

use std::num::NonZero;
use std::panic::resume_unwind;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

/// Told how many parts of some long work are done, and how many there are. It is called from
/// several threads; `&|_, _| ()` ignores it.
pub type Progress<'a> = &'a (dyn Fn(u64, u64) + Sync);

/// The results of jobs 0 to `jobs` - 1, in order. A single job runs on the caller's thread.
pub(crate) fn map<T: Send>(
    jobs: usize,
    progress: Progress<'_>,
    job: impl Fn(usize) -> T + Sync,
) -> Vec<T> {
    if jobs == 1 {
        return vec![job(0)];
    }
    let (next, done) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let work = || {
        let mut results = Vec::new();
        loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            if index >= jobs {
                return results;
            }
            results.push((index, job(index)));
            progress(done.fetch_add(1, Ordering::Relaxed) as u64 + 1, jobs as u64);
        }
    };
    let threads = thread::available_parallelism().map_or(1, NonZero::get);
    let mut results = thread::scope(|scope| {
        // If the system refuses a thread, the others do its share.
        let spawn = |_| thread::Builder::new().spawn_scoped(scope, work).ok();
        let others: Vec<_> = (1..threads.min(jobs)).filter_map(spawn).collect();
        let mut results = work();
        for other in others {
            results.extend(other.join().unwrap_or_else(|panic| resume_unwind(panic)));
        }
        results
    });
    results.sort_unstable_by_key(|&(index, _)| index);
    results.into_iter().map(|(_, result)| result).collect()
}
