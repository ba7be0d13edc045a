//! A row of named values, and the summaries of a distribution that go into it.

use std::fmt::Display;

use crate::{Control, Result};

/// Up to this many values, one sort is cheaper than a selection for each rank.
const MAX_SORTED: usize = 64;
/// A variance below this share of the squared mean is rounding error, whose skewness would be arbitrary.
const ROUNDING_VARIANCE: f64 = 1e-20;
/// A smaller skewness is rounding error too, and its sign would depend on the order of the nodes.
const ROUNDING_SKEWNESS: f64 = 1e-9;

/// The features of one network. Their names are recorded only if `names` is `Some`, so that one piece of code
/// gives both the names and the values.
#[derive(Debug, Default)]
pub struct FeatureRow {
    pub values: Vec<f64>,
    pub names: Option<Vec<String>>,
}

/// The quantiles that summarise a distribution, in increasing order, with the suffixes of their names.
const QUANTILES: [(&str, f64); 8] = [
    ("min", 0.0),
    ("p10", 0.1),
    ("p25", 0.25),
    ("median", 0.5),
    ("p75", 0.75),
    ("p90", 0.9),
    ("p99", 0.99),
    ("max", 1.0),
];

impl FeatureRow {
    /// Adds one feature.
    pub fn put(&mut self, name: impl Display, value: f64) {
        self.values.push(value);
        if let Some(names) = &mut self.names {
            names.push(name.to_string());
        }
    }

    /// The mean, standard deviation, skewness and quantiles of values that are not negative.
    pub fn summarise(&mut self, name: &str, values: Vec<f64>, control: Control) -> Result<()> {
        self.summarise_in_unit(name, values, 1.0, control)
    }

    /// The same for values that have been divided by `unit`. The summaries are those of the undivided values.
    pub fn summarise_in_unit(
        &mut self,
        name: &str,
        mut values: Vec<f64>,
        unit: f64,
        control: Control,
    ) -> Result<()> {
        self.put_moments(name, Moments::unweighted(values.iter().copied()), unit);
        let last = values.len().saturating_sub(1);
        let mut ranks: Vec<_> = (QUANTILES.iter().map(|(_, share)| share * last as f64))
            .flat_map(|rank| [rank.floor() as usize, rank.ceil() as usize])
            .collect();
        ranks.sort_unstable();
        ranks.dedup();
        select_ranks(&mut values, 0, &ranks, control)?;
        for (suffix, share) in QUANTILES {
            self.put(format_args!("{name}_{suffix}"), unit * quantile(&values, share));
        }
        Ok(())
    }

    /// Adds the mean, standard deviation and skewness, from the moments of values that were divided by
    /// `unit`.
    pub fn put_moments(&mut self, name: impl Display, moments: Moments, unit: f64) {
        self.put(format_args!("{name}_mean"), unit * moments.mean);
        self.put(format_args!("{name}_std"), unit * moments.variance.sqrt());
        self.put(format_args!("{name}_skew"), moments.skewness);
    }
}

/// The quantile at `share`, by linear interpolation. The two values around it must be where a sort would put
/// them.
pub fn quantile(values: &[f64], share: f64) -> f64 {
    let rank = share * values.len().saturating_sub(1) as f64;
    let at = |rank: f64| values.get(rank as usize).copied().unwrap_or(f64::NAN);
    let (below, above) = (at(rank), at(rank.ceil()));
    below + (above - below) * rank.fract()
}

/// Moves the values of these ranks to their sorted places. `values` starts at rank `first`.
fn select_ranks(values: &mut [f64], first: usize, ranks: &[usize], control: Control) -> Result<()> {
    control.check()?;
    if values.len() <= MAX_SORTED {
        values.sort_unstable_by_key(|value| value.to_bits());
    } else if !ranks.is_empty() {
        let middle = ranks.len() / 2;
        let (below, _, above) =
            values.select_nth_unstable_by_key(ranks[middle] - first, |value| value.to_bits());
        select_ranks(below, first, &ranks[..middle], control)?;
        select_ranks(above, ranks[middle] + 1, &ranks[middle + 1..], control)?;
    }
    Ok(())
}

/// The moments of a whole population, with no correction for sampling. All are NaN if it is empty, and the
/// skewness is 0 if it is constant.
#[derive(Debug, Clone, Copy)]
pub struct Moments {
    pub mean: f64,
    pub variance: f64,
    pub skewness: f64,
}

impl Moments {
    /// From pairs of a value and its weight.
    pub fn of(weighted: impl Iterator<Item = (f64, f64)> + Clone) -> Self {
        let (total, sum) = weighted.clone().fold((0.0, 0.0), |(total, sum), (x, w)| (total + w, sum + w * x));
        let mean = sum / total;
        let (squares, cubes) = weighted.fold((0.0, 0.0), |(squares, cubes), (x, w)| {
            let gap = x - mean;
            (squares + w * gap * gap, cubes + w * gap * gap * gap)
        });
        let variance = squares / total;
        if variance <= ROUNDING_VARIANCE * mean * mean {
            return Moments { mean, variance: 0.0, skewness: 0.0 };
        }
        let skewness = cubes / total / (variance * variance.sqrt());
        Moments { mean, variance, skewness: if skewness.abs() < ROUNDING_SKEWNESS { 0.0 } else { skewness } }
    }

    pub fn unweighted(values: impl Iterator<Item = f64> + Clone) -> Self {
        Self::of(values.map(|value| (value, 1.0)))
    }
}
