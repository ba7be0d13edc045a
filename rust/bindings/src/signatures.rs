//! `ntangle._core.signatures`: graphs in, flat arrays of distributions out.

use ntangle_core::sampling::{self, Accuracy, Ensemble};
use ntangle_core::signature::{Histogram, Statistic};
use ntangle_core::{batch, profile};
use num_bigint::BigUint;
use numpy::IntoPyArray;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::graph::PyGraph;
use crate::run::{InputError, run, to_python, to_python_at};

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("STATISTICS", Statistic::ALL.map(Statistic::name))?;
    module.add("DIRECTED_STATISTICS", Statistic::DIRECTED.map(Statistic::name))?;
    let parts = |exact: &[&'static str], sampled: &[&'static str]| -> Vec<_> {
        let exact = exact.iter().map(|&name| (name, "root_wasserstein"));
        exact.chain(sampled.iter().map(|&name| (name, "wasserstein"))).collect()
    };
    module.add("PROFILE_PARTS", parts(&profile::EXACT_PARTS, &profile::SAMPLED_PARTS))?;
    module.add(
        "DIRECTED_PROFILE_PARTS",
        parts(&profile::DIRECTED_EXACT_PARTS, &profile::DIRECTED_SAMPLED_PARTS),
    )?;
    module.add("PROFILE_SPAN", profile::SPAN)?;
    let within = profile::options(0, false, profile::WALKS);
    module.add("PROFILE_SIZES", within.sizes)?;
    module
        .add("PROFILE_STATISTICS", within.statistics.into_iter().map(Statistic::name).collect::<Vec<_>>())?;
    module.add("PROFILE_WALKS", profile::WALKS)?;
    module.add_function(wrap_pyfunction!(check, module)?)?;
    module.add_function(wrap_pyfunction!(compute, module)?)?;
    module.add_function(wrap_pyfunction!(value_range, module)?)
}

/// The options of a signature, read from the attributes of a Python object.
#[derive(FromPyObject)]
struct PyOptions {
    sizes: Vec<u32>,
    ensemble: String,
    statistics: Vec<String>,
    profile: bool,
    /// Given only for a cut by weight, which needs fewer than a whole network.
    #[pyo3(default = profile::WALKS)]
    profile_walks: u64,
    tolerance: Option<f64>,
    samples: Option<u64>,
    seed: u64,
}

impl PyOptions {
    fn checked(self) -> PyResult<sampling::Options> {
        let options = sampling::Options {
            ensemble: if self.ensemble == "uniform" { Ensemble::Uniform } else { Ensemble::Growth },
            sizes: self.sizes,
            statistics: self.statistics.iter().map(|name| statistic(name)).collect::<PyResult<_>>()?,
            accuracy: self
                .tolerance
                .map_or(Accuracy::Samples(self.samples.unwrap_or(0)), Accuracy::Tolerance),
            seed: self.seed,
        };
        options.check().map_err(to_python)?;
        Ok(options)
    }
}

fn statistic(name: &str) -> PyResult<Statistic> {
    let found =
        Statistic::ALL.into_iter().chain(Statistic::DIRECTED).find(|statistic| statistic.name() == name);
    found.ok_or_else(|| InputError::new_err(format!("there is no statistic {name:?}")))
}

#[pyfunction]
fn check(options: PyOptions) -> PyResult<()> {
    options.checked().map(drop)
}

#[pyfunction]
fn value_range(name: &str, size: u16) -> PyResult<(u32, u32)> {
    Ok(statistic(name)?.range(u32::from(size).clamp(3, sampling::growth::MAX_SIZE)))
}

/// Many histograms end to end, with where each one ends.
#[derive(Default)]
struct FlatHistograms {
    ends: Vec<i64>,
    values: Vec<u32>,
    probabilities: Vec<f64>,
}

impl FlatHistograms {
    fn extend(&mut self, histograms: Vec<Histogram>) {
        for histogram in histograms {
            self.values.extend(histogram.values);
            self.probabilities.extend(histogram.probabilities);
            self.ends.push(self.values.len() as i64);
        }
    }

    fn into_arrays(self, py: Python<'_>) -> impl IntoPyObject<'_, Error = PyErr> {
        let starts = [&[0], &self.ends[..]].concat();
        (starts.into_pyarray(py), self.values.into_pyarray(py), self.probabilities.into_pyarray(py))
    }
}

/// The signatures of many graphs, as the flat arrays that Python stores.
#[derive(Default)]
struct SignatureArrays {
    distributions: FlatHistograms,
    profiles: FlatHistograms,
    profile_errors: Vec<f64>,
    errors: Vec<f64>,
    log_counts: Vec<f64>,
    counts: Vec<Option<BigUint>>,
    largest_components: Vec<i64>,
}

/// The arrays of a table of signatures. An error is raised with the position of its graph as `index`.
#[pyfunction]
fn compute<'py>(
    py: Python<'py>,
    graphs: Vec<Bound<'py, PyGraph>>,
    options: PyOptions,
    threads: Option<usize>,
    progress: Option<Py<PyAny>>,
) -> PyResult<Bound<'py, PyDict>> {
    let (profile_walks, options) = (options.profile.then_some(options.profile_walks), options.checked()?);
    let graphs: Vec<_> = graphs.iter().map(|graph| &graph.get().0).collect();
    let table = run(py, threads, progress, |control| {
        let mut table = SignatureArrays::default();
        for (index, signature) in
            batch::signatures(&graphs, &options, profile_walks, control)?.into_iter().enumerate()
        {
            let signature = match signature {
                Ok(signature) => signature,
                Err(error) => return Ok(Err((index, error))),
            };
            table.largest_components.push(signature.largest_component.into());
            table.profile_errors.push(signature.profile.as_ref().map_or(f64::NAN, |profile| profile.error));
            table.profiles.extend(signature.profile.map(|profile| profile.histograms).unwrap_or_default());
            for level in signature.levels {
                table.distributions.extend(level.histograms);
                table.errors.push(level.error);
                if let Some(count) = level.count {
                    table.log_counts.push(count.log);
                    table.counts.push(count.exact);
                }
            }
        }
        Ok(Ok(table))
    })?;
    let table = table.map_err(|(index, error)| to_python_at(py, error, index))?;
    let arrays = PyDict::new(py);
    arrays.set_item("distributions", table.distributions.into_arrays(py))?;
    arrays.set_item("profiles", table.profiles.into_arrays(py))?;
    arrays.set_item("profile_errors", table.profile_errors.into_pyarray(py))?;
    arrays.set_item("errors", table.errors.into_pyarray(py))?;
    arrays.set_item("log_counts", table.log_counts.into_pyarray(py))?;
    arrays.set_item("counts", table.counts)?;
    arrays.set_item("largest_components", table.largest_components.into_pyarray(py))?;
    Ok(arrays)
}
