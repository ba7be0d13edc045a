//! Private thread pools. Rayon's global pool would hang in a forked child, whose threads are gone.

use std::sync::{Arc, Mutex, PoisonError};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::{Error, Result};

/// The most pools that are kept for reuse, which bounds the idle threads. Beyond it, the oldest ends once it
/// is idle.
const KEPT: usize = 16;

struct CachedPool {
    process: u32,
    threads: Option<usize>,
    pool: Arc<ThreadPool>,
}

static POOLS: Mutex<Vec<CachedPool>> = Mutex::new(Vec::new());

/// A pool of `threads` threads, or one for each core (or `RAYON_NUM_THREADS`) if `None`.
///
/// Callers that ask for the same number share one pool, so they never oversubscribe the cores. The exception
/// is a pool of one thread. Callers that ask for those are running side by side on purpose, so each gets its
/// own.
///
/// No thread may fork during this call. The bindings ensure that by holding the GIL.
pub fn get(threads: Option<usize>) -> Result<Arc<ThreadPool>> {
    let process = std::process::id();
    let mut pools = POOLS.lock().unwrap_or_else(PoisonError::into_inner);
    if pools.first().is_some_and(|entry| entry.process != process) {
        // Dropping the parent's pools would signal threads that this process does not have.
        std::mem::forget(std::mem::take(&mut *pools));
    }
    let is_free = |entry: &CachedPool| threads != Some(1) || Arc::strong_count(&entry.pool) == 1;
    if let Some(entry) = pools.iter().find(|entry| entry.threads == threads && is_free(entry)) {
        return Ok(entry.pool.clone());
    }
    let pool = ThreadPoolBuilder::new()
        .num_threads(threads.unwrap_or(0))
        .thread_name(|index| format!("ntangle-{index}"))
        .build()
        .map(Arc::new)
        .map_err(|error| Error::Limit(format!("cannot start the threads ({error}); lower threads=")))?;
    if pools.len() == KEPT {
        pools.remove(0);
    }
    pools.push(CachedPool { process, threads, pool: pool.clone() });
    Ok(pool)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_pools_of_one_thread_are_not_shared() {
        let same = |threads| Arc::ptr_eq(&get(threads).unwrap(), &get(threads).unwrap());
        assert!(same(None) && same(Some(2)) && !same(Some(1)));
    }
}
