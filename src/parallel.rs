//! Independent jobs on a few threads.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

/// The number of threads that an option asks for; 0 stands for one on each core.
pub fn threads(asked: usize) -> usize {
    if asked == 0 { thread::available_parallelism().map_or(1, usize::from) } else { asked }
}

/// The results of `work`, in the order of `items`. The calling thread takes part.
pub fn map<T: Sync, R: Send>(
    items: &[T],
    most_threads: usize,
    work: impl Fn(&T) -> R + Sync,
) -> Vec<R> {
    let next = AtomicUsize::new(0);
    let drain = || {
        let claims = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        claims.map_while(|index| Some((index, work(items.get(index)?)))).collect::<Vec<_>>()
    };
    let mut results = thread::scope(|scope| {
        // A thread that cannot be started leaves more for the others.
        let helpers: Vec<_> = (1..threads(most_threads).min(items.len()))
            .flat_map(|_| thread::Builder::new().spawn_scoped(scope, drain))
            .collect();
        let mut results = drain();
        for helper in helpers {
            results.extend(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        results
    });
    results.sort_by_key(|&(index, _)| index);
    results.into_iter().map(|(_, result)| result).collect()
}
