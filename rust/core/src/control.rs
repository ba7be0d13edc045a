//! Interruption and progress, shared between a waiting caller and the workers.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use crate::{Error, Result};

/// Progress is a fixed-point fraction, so that it can be added to atomically.
const WHOLE: f64 = (1u64 << 48) as f64;
/// A loop over cheap items checks for a stop once in this many, so that the check costs next to nothing.
const ITEMS_PER_CHECK: usize = 1 << 14;

/// The caller's side of a job, which reads its progress and can ask it to stop.
#[derive(Debug, Default)]
pub struct Monitor {
    stopped: AtomicBool,
    done: OwnCacheLine,
}

/// Keeps writes of progress from evicting the stop flag, which workers read far more often.
#[derive(Debug, Default)]
#[repr(align(128))]
struct OwnCacheLine(AtomicU64);

impl Monitor {
    /// The control for the whole job.
    pub fn control(&self) -> Control<'_> {
        Control { monitor: self, share: WHOLE }
    }

    /// Asks the workers to stop. Their next check fails with [`Error::Interrupted`].
    pub fn stop(&self) {
        self.stopped.store(true, Relaxed);
    }

    /// The finished fraction of the work, from 0 to 1.
    pub fn progress(&self) -> f64 {
        (self.done.0.load(Relaxed) as f64 / WHOLE).min(1.0)
    }
}

/// The workers' side, standing for some share of the whole job. Poll it at least every 50 ms.
///
/// # Examples
///
/// ```
/// use ntangle_core::{Error, Monitor};
///
/// let monitor = Monitor::default();
/// let first_half = monitor.control().part(0.5);
/// first_half.advance(0.5)?;
/// assert_eq!(monitor.progress(), 0.25);
///
/// // Any thread may ask for a stop. The workers see it at their next check.
/// monitor.stop();
/// assert!(matches!(first_half.check(), Err(Error::Interrupted)));
/// # Ok::<(), Error>(())
/// ```
#[derive(Debug, Clone, Copy)]
pub struct Control<'a> {
    monitor: &'a Monitor,
    share: f64,
}

impl Control<'_> {
    /// A control that nobody watches or stops.
    pub fn unwatched() -> Control<'static> {
        static NOBODY: Monitor =
            Monitor { stopped: AtomicBool::new(false), done: OwnCacheLine(AtomicU64::new(0)) };
        NOBODY.control()
    }

    /// Fails once a stop has been asked for.
    #[inline]
    pub fn check(&self) -> Result<()> {
        if self.monitor.stopped.load(Relaxed) { Err(Error::Interrupted) } else { Ok(()) }
    }

    /// The control for a piece of work that is `fraction` of this one.
    pub fn part(&self, fraction: f64) -> Self {
        Control { monitor: self.monitor, share: self.share * fraction }
    }

    /// Records `fraction` of this share as done, then checks for a stop.
    pub fn advance(&self, fraction: f64) -> Result<()> {
        self.monitor.done.0.fetch_add((self.share * fraction) as u64, Relaxed);
        self.check()
    }

    /// Visits `items` in order, checking for a stop between chunks.
    #[inline]
    pub fn for_each<T>(&self, items: impl IntoIterator<Item = T>, mut visit: impl FnMut(T)) -> Result<()> {
        for (index, item) in items.into_iter().enumerate() {
            if index % ITEMS_PER_CHECK == 0 {
                self.check()?;
            }
            visit(item);
        }
        Ok(())
    }
}
