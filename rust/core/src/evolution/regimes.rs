//! Cutting a series of numbers into regimes of constant mean, when its noise has memory.
//!
//! Method. The noise is a first-order autoregression plus independent noise, with its two parameters taken
//! from a grid. A Kalman filter gives the exact Gaussian likelihood of a stretch, with its mean and variance
//! fitted. One pass in each direction gives that of every split, since the process is reversible. Under each
//! noise model, cuts are added greedily, and the best likelihood less a cost for each cut wins. Splits are
//! also sought in overlapping windows, so that a short regime in a long series is not missed.
//!
//! Invariant. The fit without cuts may choose its noise model too. A series that merely wanders is therefore
//! explained by a long memory, and gains little from a cut.
//!
//! Cost. O(length x log length) for each noise model, unless the cuts are very unbalanced.
//!
//! Sources. Harvey, "Forecasting, Structural Time Series Models and the Kalman Filter" (1989), for the
//! likelihood; Kovacs et al., "Seeded binary segmentation" (Biometrika, 2023), for the windows.

use std::collections::{BTreeMap, BinaryHeap};
use std::ops::Range;

use crate::{Control, Error, Result};

/// The fewest values in a regime. One or two odd values are anomalies.
pub const SHORTEST: usize = 3;

/// The lengths of the windows in which splits are also sought. Each is eight times the last, so that a few
/// passes over the series cover regimes of all lengths.
const WINDOWS: [usize; 3] = [24, 192, 1536];

/// The search goes on through cuts that gain this share of their cost, since two may pay only together.
const PROMISING: f64 = 0.4;

/// What a gradual model must gain over an abrupt one, in deviance. It needs this handicap because it takes
/// the first value as given, and so has one value fewer to explain.
const GRADUAL_COST: f64 = 4.0;

/// The noise around the mean of a regime: a lasting, autoregressive part and a fresh, independent part.
#[derive(Debug, Clone, Copy)]
struct NoiseModel {
    /// The correlation of the lasting part of the noise from one step to the next.
    memory: f64,
    /// The share of the variance that is drawn afresh for each value.
    fresh: f64,
    /// After a cut, the series moves towards its new mean at the pace of its memory, and does not jump there.
    gradual: bool,
}

const fn abrupt(memory: f64, fresh: f64) -> NoiseModel {
    NoiseModel { memory, fresh, gradual: false }
}

const fn gradual(memory: f64) -> NoiseModel {
    NoiseModel { memory, fresh: 0.0, gradual: true }
}

/// The grid of noise models. They are close enough together that a finer grid would change a deviance by
/// little beside the cost of a cut.
const MODELS: [NoiseModel; 18] = [
    abrupt(0.0, 0.0),
    abrupt(0.3, 0.0),
    abrupt(0.55, 0.0),
    abrupt(0.75, 0.0),
    abrupt(0.88, 0.0),
    abrupt(0.95, 0.0),
    abrupt(0.985, 0.0),
    abrupt(0.75, 0.5),
    abrupt(0.9, 0.25),
    abrupt(0.9, 0.65),
    abrupt(0.97, 0.08),
    abrupt(0.97, 0.35),
    abrupt(0.98, 0.75),
    abrupt(0.997, 0.03),
    gradual(0.5),
    gradual(0.7),
    gradual(0.85),
    gradual(0.95),
];

/// A series of numbers to be cut.
#[derive(Debug, Clone, Copy)]
pub struct Series<'a> {
    pub values: &'a [f64],
    /// How noisy each value is, relative to the others.
    pub scales: &'a [f64],
    /// The position of each value, which never falls. Memory fades across the positions that are missing.
    pub positions: &'a [i64],
    /// Noise is taken to have at least this standard deviation, so that a constant series has a likelihood.
    pub floor: f64,
}

/// The best regimes. A deviance is minus twice a log likelihood, up to a constant for the series.
#[derive(Debug, Clone)]
pub struct Regimes {
    /// The deviance without cuts.
    pub steady: f64,
    /// The deviance with `cuts`, their cost left out. It is infinite if there are none.
    pub deviance: f64,
    /// The first value of each regime but the first, in order.
    pub cuts: Vec<usize>,
    /// For each cut, the difference between the means on its two sides, in standard errors.
    pub separations: Vec<f64>,
    pub gradual: bool,
}

/// The best way to make from one to `most` cuts, each of which costs `cost` in deviance.
pub fn cut(series: Series, cost: f64, most: usize, control: Control) -> Result<Regimes> {
    let length = series.values.len();
    let usable = length > 1
        && series.scales.len() == length
        && series.positions.len() == length
        && series.floor > 0.0
        && series.positions.is_sorted()
        && series.values.iter().all(|value| value.is_finite())
        && series.scales.iter().all(|&scale| scale > 0.0);
    if !usable {
        return Err(Error::Input("each value must be finite, with a scale and a position in order".into()));
    }
    let mut best = Regimes {
        steady: f64::INFINITY,
        deviance: f64::INFINITY,
        cuts: Vec::new(),
        separations: Vec::new(),
        gradual: false,
    };
    for noise in MODELS {
        let mut filter = KalmanFilter::new(series, noise);
        best.steady = best.steady.min(filter.deviance(filter.whole.misfit(), filter.whole.log_variances()));
        let (deviance, mut cuts) = filter.search(cost, most, control)?;
        if deviance + cost * (cuts.len() as f64) < best.deviance + cost * (best.cuts.len() as f64) {
            cuts.sort_unstable();
            let separations = filter.separations(&cuts);
            best = Regimes { steady: best.steady, deviance, cuts, separations, gradual: noise.gradual };
        }
    }
    Ok(best)
}

/// Sums over the filter's errors in predicting a stretch, with each term divided by its variance.
///
/// The filter runs on the values and on a constant series of ones. It is linear, so the errors under any mean
/// follow from those two, and so does the best mean.
#[derive(Debug, Clone, Copy)]
struct PredictionErrors {
    /// The sums of the squared errors of the values, of those of the ones, and of their products.
    values: f64,
    units: f64,
    products: f64,
    /// The sum of the reciprocals of the variances.
    precision: f64,
    /// The product of the variances is `variances` times `exp(log_carried)`, which spares logarithms.
    variances: f64,
    log_carried: f64,
}

impl PredictionErrors {
    const EMPTY: PredictionErrors = PredictionErrors {
        values: 0.0,
        units: 0.0,
        products: 0.0,
        precision: 0.0,
        variances: 1.0,
        log_carried: 0.0,
    };

    fn add(&mut self, value: f64, unit: f64, variance: f64, precision: f64) {
        /// A smaller product is moved into its logarithm, well before it could underflow.
        const LEAST_PRODUCT: f64 = 1e-200;
        self.values += value * value * precision;
        self.units += unit * unit * precision;
        self.products += value * unit * precision;
        self.precision += precision;
        self.variances *= variance;
        if self.variances < LEAST_PRODUCT {
            (self.log_carried, self.variances) = (self.log_variances(), 1.0);
        }
    }

    fn mean(&self) -> f64 {
        self.products / self.units.max(f64::MIN_POSITIVE)
    }

    /// The sum of squares about the best mean.
    fn misfit(&self) -> f64 {
        (self.values - self.products * self.mean()).max(0.0)
    }

    fn log_variances(&self) -> f64 {
        self.log_carried + self.variances.ln()
    }
}

/// The best split of a stretch. Gains are not negative, so their bits are ordered as they are.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct CandidateCut {
    gain_bits: u64,
    at: usize,
    start: usize,
    stop: usize,
}

/// A series under one noise model.
struct KalmanFilter {
    noise: NoiseModel,
    /// The centred values, and the number one, each divided by the scale.
    values: Vec<f64>,
    units: Vec<f64>,
    /// The memory from the value before to each value.
    memories: Vec<f64>,
    whole: PredictionErrors,
    /// The least sum of squares, from the floor of the series.
    floor: f64,
    misfits_before: Vec<f64>,
}

impl KalmanFilter {
    fn new(series: Series, noise: NoiseModel) -> Self {
        let length = series.values.len();
        let mean = series.values.iter().sum::<f64>() / length as f64;
        let fade = |pair: &[i64]| match pair[1] - pair[0] {
            0 | 1 => noise.memory,
            steps => noise.memory.powf(steps as f64),
        };
        let mut filter = KalmanFilter {
            noise,
            values: series.values.iter().zip(series.scales).map(|(x, scale)| (x - mean) / scale).collect(),
            units: series.scales.iter().map(|scale| scale.recip()).collect(),
            memories: [0.0].into_iter().chain(series.positions.windows(2).map(fade)).chain([0.0]).collect(),
            whole: PredictionErrors::EMPTY,
            floor: 0.0,
            misfits_before: Vec::with_capacity(length),
        };
        filter.whole = filter.fit(0..length);
        filter.floor = series.floor * series.floor * filter.whole.precision;
        filter
    }

    fn deviance(&self, misfit: f64, log_variances: f64) -> f64 {
        let extra = if self.noise.gradual { GRADUAL_COST } else { 0.0 };
        self.values.len() as f64 * (misfit.max(0.0) + self.floor).ln() + log_variances + extra
    }

    /// Filters the values `along` a stretch, forwards or backwards, and shows `visit` the sums after each.
    fn run(
        &self,
        along: impl Iterator<Item = usize>,
        forwards: bool,
        mut visit: impl FnMut(&PredictionErrors),
    ) -> PredictionErrors {
        let (mut sums, lasting) = (PredictionErrors::EMPTY, 1.0 - self.noise.fresh);
        let (mut value_state, mut unit_state, mut uncertainty) = (0.0, 0.0, lasting);
        for at in along {
            if !self.noise.gradual {
                let memory = self.memories[at + usize::from(!forwards)];
                uncertainty = lasting + memory * memory * (uncertainty - lasting);
                let variance = uncertainty + self.noise.fresh;
                let precision = variance.recip();
                let value = self.values[at] - memory * value_state;
                let unit = self.units[at] - memory * unit_state;
                sums.add(value, unit, variance, precision);
                let unlearnt = self.noise.fresh * precision;
                value_state = self.values[at] - unlearnt * value;
                unit_state = self.units[at] - unlearnt * unit;
                uncertainty *= unlearnt;
            } else if at > 0 {
                // Each value is predicted from the one before, even across a cut, so direction is irrelevant.
                let memory = self.memories[at];
                let variance = 1.0 - memory * memory;
                let error = |of: &[f64]| of[at] - memory * of[at - 1];
                sums.add(error(&self.values), error(&self.units), variance, variance.recip());
            }
            visit(&sums);
        }
        sums
    }

    fn fit(&self, stretch: Range<usize>) -> PredictionErrors {
        self.run(stretch, true, |_| ())
    }

    /// The one cut of a stretch that most lowers its sum of squares, unless it is too short to be cut.
    fn best_split(&mut self, start: usize, stop: usize) -> Option<CandidateCut> {
        if stop - start < 2 * SHORTEST {
            return None;
        }
        let mut before = std::mem::take(&mut self.misfits_before);
        before.clear();
        let whole = self.run(start..stop, true, |sums| before.push(sums.misfit())).misfit();
        let (mut at, mut best) = (stop, (f64::INFINITY, 0));
        self.run((start + SHORTEST..stop).rev(), false, |sums| {
            at -= 1;
            let misfit = before[at - start - 1] + sums.misfit();
            if stop - at >= SHORTEST && misfit < best.0 {
                best = (misfit, at);
            }
        });
        self.misfits_before = before;
        Some(CandidateCut { gain_bits: (whole - best.0).max(0.0).abs().to_bits(), at: best.1, start, stop })
    }

    /// The variance of the noise, from the median step, which changes of mean hardly move.
    fn robust_variance(&self) -> f64 {
        /// The median of the square of a standard normal variable.
        const MEDIAN_SQUARE: f64 = 0.455;
        let mut steps: Vec<f64> = self.values.windows(2).map(|pair| (pair[1] - pair[0]).powi(2)).collect();
        let middle = steps.len() / 2;
        let median = *steps.select_nth_unstable_by(middle, f64::total_cmp).1;
        median / MEDIAN_SQUARE / (2.0 * (1.0 - self.noise.memory * (1.0 - self.noise.fresh)))
    }

    /// Adds cuts in order of their gain. Returns the deviance and the cuts at the point where they paid best.
    fn search(&mut self, cost: f64, most: usize, control: Control) -> Result<(f64, Vec<usize>)> {
        let length = self.values.len();
        if most == 0 {
            return Ok((f64::INFINITY, Vec::new()));
        }
        let mut splits = BinaryHeap::from_iter(self.best_split(0, length));
        for window in WINDOWS.into_iter().filter(|&window| most > 1 && 2 * window <= length) {
            for start in (0..length - window / 2).step_by(window / 2) {
                splits.extend(self.best_split(start, length.min(start + window)));
                control.check()?;
            }
        }
        let mut regimes = BTreeMap::from([(0, (length, self.whole))]);
        let (mut misfit, mut log_variances) = (self.whole.misfit(), self.whole.log_variances());
        let (mut cuts, mut best) = (Vec::new(), (f64::INFINITY, 0));
        let robust = self.robust_variance();
        while let Some(split) = splits.pop().filter(|_| cuts.len() < most) {
            let Some((&start, &(stop, old))) = regimes.range(..=split.start).next_back() else { break };
            if split.stop > stop {
                continue; // A cut has been made inside it since.
            }
            let variance = robust.min(misfit / length as f64) + self.floor / length as f64;
            if !cuts.is_empty() && f64::from_bits(split.gain_bits) < PROMISING * cost * variance {
                break;
            }
            control.check()?;
            (misfit, log_variances) = (misfit - old.misfit(), log_variances - old.log_variances());
            for (start, stop) in [(start, split.at), (split.at, stop)] {
                let new = self.fit(start..stop);
                (misfit, log_variances) = (misfit + new.misfit(), log_variances + new.log_variances());
                regimes.insert(start, (stop, new));
                if most > 1 {
                    splits.extend(self.best_split(start, stop));
                }
            }
            cuts.push(split.at);
            let deviance = self.deviance(misfit, log_variances);
            if deviance + cost * (cuts.len() as f64) < best.0 + cost * (best.1 as f64) {
                best = (deviance, cuts.len());
            }
        }
        cuts.truncate(best.1);
        Ok((best.0, cuts))
    }

    /// For each cut, the difference between the means on its two sides, in standard errors. A regime that is
    /// noisier than the rest is judged by its own variance, so that a burst of noise is not taken for a
    /// change.
    fn separations(&self, cuts: &[usize]) -> Vec<f64> {
        let length = self.values.len();
        let edges = [&[0], cuts, &[length]].concat();
        let fits: Vec<_> =
            edges.windows(2).map(|ends| (self.fit(ends[0]..ends[1]), ends[1] - ends[0])).collect();
        let misfit = fits.iter().map(|(sums, _)| sums.misfit()).sum::<f64>() + self.floor;
        let pooled = misfit / (length - fits.len()) as f64;
        let variance = |(sums, count): &(PredictionErrors, usize)| {
            pooled.max(sums.misfit() / (count - 1) as f64) / sums.units
        };
        let separation = |pair: &[(PredictionErrors, usize)]| {
            (pair[1].0.mean() - pair[0].0.mean()).abs() / (variance(&pair[0]) + variance(&pair[1])).sqrt()
        };
        fits.windows(2).map(separation).collect()
    }
}
