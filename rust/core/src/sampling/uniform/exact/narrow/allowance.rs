//! The time and memory that a count may use before it is given up.
//!
//! Work is counted, not timed, so whether a count finishes does not depend on the machine or its load.

use crate::{Control, Error};

/// The tables of one count may hold this much. Growing vectors can briefly take about twice that.
const MAX_BYTES: usize = 1 << 28;
/// The first bags are small and say little of the rest, so no forecast is made before this share of the limit
/// is spent.
const FORECAST_AFTER: f64 = 0.1;
/// A count is given up early if, at its pace so far, it would take this many times the limit. Large bags are
/// pruned more than small ones, so the pace tends to improve.
const FORECAST_MARGIN: f64 = 2.0;

/// Why a count stopped early.
pub enum Abandoned {
    TooCostly,
    Failed(Error),
}

pub type Attempt<T> = Result<T, Abandoned>;

pub struct Allowance<'a> {
    /// In rough nanoseconds, like the next two.
    limit: f64,
    spent: f64,
    predicted: f64,
    /// The share of the predicted cost that belongs to finished bags.
    pub finished: f64,
    control: Control<'a>,
}

impl<'a> Allowance<'a> {
    pub fn new(limit: f64, predicted: f64, control: Control<'a>) -> Self {
        Allowance { limit, spent: 0.0, predicted, finished: 0.0, control }
    }

    /// Records some work, while `bytes` of memory are held, and checks for a stop.
    #[inline(always)]
    pub fn spend(&mut self, cost: f64, bytes: usize) -> Attempt<()> {
        self.spent += cost;
        if self.spent > self.limit || bytes > MAX_BYTES {
            return Err(Abandoned::TooCostly);
        }
        self.control.check().map_err(Abandoned::Failed)
    }

    /// Records the end of a bag that was `predicted` to cost so much.
    pub fn finish_bag(&mut self, predicted: f64) -> Attempt<()> {
        self.finished += predicted / self.predicted;
        self.control.advance(predicted / self.predicted).map_err(Abandoned::Failed)?;
        if self.spent > self.limit * FORECAST_AFTER.max(FORECAST_MARGIN * self.finished) {
            return Err(Abandoned::TooCostly);
        }
        Ok(())
    }
}
