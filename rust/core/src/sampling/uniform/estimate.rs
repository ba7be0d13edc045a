//! Pools the independent islands of one size, and bounds the error from their spread.
//!
//! Method. Each island's histogram is weighted by its estimated count. A jackknife over groups of islands
//! gives the variance of each cumulative share. The bound on the Kolmogorov-Smirnov (KS) error treats the
//! error of the distribution function as a Brownian bridge with those variances. It is an estimate, unlike
//! the Dvoretzky-Kiefer-Wolfowitz (DKW) bound for independent samples, which is also here.
//!
//! Invariant. Samples are added in the order of their islands, so the sums do not depend on the threads.
//!
//! Cost. Memory and the time of a bound are in proportion to [`GROUPS`] times the number of distinct values.
//!
//! Source. The correction for discrete values is from Siegmund (1985), "Sequential Analysis".

use crate::signature::{Count, Histogram, Level};

/// Samples are dealt into this many groups, which bounds memory however long the run.
const GROUPS: usize = 128;
/// The 95% point of the largest gap of a Brownian bridge, in its largest standard deviations.
const KOLMOGOROV: f64 = 2.0 * 1.358;
/// Seen at discrete values, that gap is less by this many standard deviations of one step (Siegmund).
const DISCRETE: f64 = 0.5826;
/// A run tends to stop when its estimated bound is low by chance. This factor makes up for that.
const STOPPING: f64 = 1.05;
/// The share of the count's relative standard error that may be subgraphs of a kind not yet seen.
const UNSEEN_SHARE: f64 = 0.4;
/// The error is at least this many particles' share. With equal weights, a kind of subgraph that no particle
/// met holds at most about three particles' share, at 95% confidence. The rest allows for unequal weights.
const UNSEEN_PARTICLES: f64 = 8.0;
/// The bound is widened by this over the degrees of freedom, as Student's t is wider than the normal
/// distribution. Few groups, or few that carry the weight, would otherwise understate the spread.
const STUDENT: f64 = 3.0;
/// Keeps a quotient finite when one group carries all the weight. The error is then reported as 1.
const MIN_DIVISOR: f64 = 1e-9;

/// The independent samples that bring the KS error within `tolerance` at 95% confidence, by the DKW inequality.
pub fn independent_samples(tolerance: f64) -> f64 {
    (error_of_independent(1.0) / tolerance).powi(2)
}

/// The 95% bound on the KS error of this many independent samples, by the DKW inequality.
pub fn error_of_independent(samples: f64) -> f64 {
    ((2.0f64 / 0.05).ln() / (2.0 * samples)).sqrt()
}

/// What one island found at one size.
#[derive(Debug, Clone)]
pub struct IslandSample {
    /// The logarithm of an unbiased estimate of the number of subgraphs.
    pub log_count: f64,
    /// For each statistic, increasing values with their shares of that count.
    pub shares: Vec<Vec<(u32, f64)>>,
}

impl IslandSample {
    /// Adds the counts of `other`.
    fn absorb(&mut self, other: &IslandSample) {
        let high = self.log_count.max(other.log_count);
        let (ours, theirs) = ((self.log_count - high).exp(), (other.log_count - high).exp());
        self.log_count = high + (ours + theirs).ln();
        for (shares, other) in self.shares.iter_mut().zip(&other.shares) {
            shares.iter_mut().for_each(|(_, share)| *share *= ours / (ours + theirs));
            shares.extend(other.iter().map(|&(value, share)| (value, share * theirs / (ours + theirs))));
            shares.sort_by_key(|&(value, _)| value);
            shares.dedup_by(|next, kept| next.0 == kept.0 && (kept.1 += next.1, true).1);
        }
    }
}

/// The samples of one size so far, which must come from islands with equal numbers of particles.
#[derive(Debug, Clone, Default)]
pub struct Estimate {
    groups: Vec<IslandSample>,
    samples: usize,
}

impl Estimate {
    pub fn add(&mut self, sample: IslandSample) {
        match self.groups.get_mut(self.samples % GROUPS) {
            Some(group) => group.absorb(&sample),
            None => self.groups.push(sample),
        }
        self.samples += 1;
    }

    /// The pooled result of two or more samples, which took `particles` between them.
    pub fn level(&self, particles: f64) -> Level {
        let high = self.groups.iter().map(|group| group.log_count).fold(f64::MIN, f64::max);
        let mut weights: Vec<f64> = self.groups.iter().map(|group| (group.log_count - high).exp()).collect();
        let total: f64 = weights.iter().sum();
        weights.iter_mut().for_each(|weight| *weight /= total);

        let expected = |group: usize| (self.samples - group).div_ceil(GROUPS) as f64 / self.samples as f64;
        let count_variance: f64 =
            weights.iter().enumerate().map(|(group, weight)| (weight - expected(group)).powi(2)).sum();
        let mut error = (UNSEEN_SHARE * count_variance.sqrt()).max(UNSEEN_PARTICLES / particles);
        // The degrees of freedom are the effective number of groups, less one.
        let freedom = 1.0 / weights.iter().map(|weight| weight * weight).sum::<f64>() - 1.0;
        let mut histograms = Vec::new();
        for statistic in 0..self.groups[0].shares.len() {
            let (histogram, gap) = self.pool(statistic, &weights);
            error = error.max(gap * STOPPING * (1.0 + STUDENT / freedom.max(MIN_DIVISOR)));
            histograms.push(histogram);
        }
        let log = high + (total / self.samples as f64).ln();
        Level { histograms, error: error.min(1.0), count: Some(Count { log, exact: None }) }
    }

    /// The pooled histogram, and a 95% bound on the error of all its cumulative shares, from their jackknife
    /// variances.
    fn pool(&self, statistic: usize, weights: &[f64]) -> (Histogram, f64) {
        let mut rests: Vec<&[(u32, f64)]> =
            self.groups.iter().map(|group| &group.shares[statistic][..]).collect();
        let leverage: Vec<f64> =
            weights.iter().map(|weight| weight / (1.0 - weight).max(MIN_DIVISOR)).collect();
        let (mut shares, mut excess) = (vec![0.0; rests.len()], vec![0.0; rests.len()]);
        let (mut pooled, mut variances) = (Vec::new(), Vec::new());
        while let Some(value) = rests.iter().filter_map(|rest| rest.first()).map(|first| first.0).min() {
            for (rest, share) in rests.iter_mut().zip(&mut shares) {
                let here = usize::from(rest.first().is_some_and(|first| first.0 == value));
                (*share, *rest) = (rest[..here].first().map_or(0.0, |first| first.1), &rest[here..]);
            }
            let mean: f64 = shares.iter().zip(weights).map(|(share, weight)| share * weight).sum();
            let (mut of_total, mut of_step) = (0.0, 0.0);
            for ((excess, share), leverage) in excess.iter_mut().zip(&shares).zip(&leverage) {
                let step = leverage * (share - mean);
                *excess += step;
                (of_total, of_step) = (of_total + *excess * *excess, of_step + step * step);
            }
            pooled.push((value, mean));
            variances.push((of_total, of_step));
        }
        let gap = |pair: &[(f64, f64)]| {
            KOLMOGOROV * pair[0].0.sqrt() - DISCRETE * pair[0].1.min(pair[1].1).min(pair[0].0).sqrt()
        };
        (Histogram::from_weights(pooled), variances.windows(2).map(gap).fold(0.0, f64::max))
    }
}
