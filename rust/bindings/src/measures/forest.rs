//! Growing trees on a table of features, and applying them to one. Every array is in row order.

use ntangle_core::measures::forest::{self, Forest, GrownTree, Target, Tree, TreeSettings};
use ntangle_core::{Control, Result};
use numpy::{IntoPyArray, PyReadonlyArray1, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;

use crate::arrays::{Array1, Array2, into_array2};
use crate::run::run;

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(grow_trees, module)?)?;
    module.add_function(wrap_pyfunction!(forest_estimates, module)?)?;
    module.add_function(wrap_pyfunction!(forest_out_of_bag, module)?)?;
    module.add_function(wrap_pyfunction!(forest_importances, module)?)
}

type FeatureTable<'py> = PyReadonlyArray2<'py, f32>;
/// The fields of a [`Tree`] in order, as Python passes them.
type TreeArrays<'py> = (
    PyReadonlyArray2<'py, u32>,
    PyReadonlyArray1<'py, f32>,
    PyReadonlyArray2<'py, u32>,
    PyReadonlyArray1<'py, f64>,
);
/// The same, as Python receives them.
type NewTreeArrays<'py> = (Array2<'py, u32>, Array1<'py, f32>, Array2<'py, u32>, Array1<'py, f64>);

fn rows<'a>(table: &'a FeatureTable<'_>) -> PyResult<Vec<&'a [f32]>> {
    Ok(table.as_slice()?.chunks(table.shape()[1].max(1)).collect())
}

#[derive(FromPyObject)]
enum TargetArray<'py> {
    Classes(PyReadonlyArray1<'py, u32>),
    Numbers(PyReadonlyArray1<'py, f64>),
}

impl TargetArray<'_> {
    fn target(&self) -> PyResult<Target<'_>> {
        Ok(match self {
            Self::Classes(classes) => Target::Classes(classes.as_slice()?),
            Self::Numbers(numbers) => Target::Numbers(numbers.as_slice()?),
        })
    }
}

/// The trees with the numbers from `trees.0` up to `trees.1`, each with the fall in impurity at its nodes.
#[pyfunction]
#[expect(clippy::too_many_arguments)]
fn grow_trees<'py>(
    table: FeatureTable<'py>,
    known: TargetArray<'py>,
    columns: PyReadonlyArray1<'py, u32>,
    bag_of: PyReadonlyArray1<'py, u32>,
    bags: usize,
    tries: usize,
    most_blocks: usize,
    fewest_to_split: usize,
    seed: u64,
    trees: (usize, usize),
    threads: Option<usize>,
) -> PyResult<Vec<(NewTreeArrays<'py>, Array1<'py, f32>)>> {
    let (py, rows, target) = (table.py(), rows(&table)?, known.target()?);
    let (columns, bag_of) = (columns.as_slice()?, bag_of.as_slice()?);
    let settings = TreeSettings { columns, bag_of, bags, tries, most_blocks, fewest_to_split, seed };
    let grown =
        run(py, threads, None, |control| forest::grow(&rows, target, &settings, trees.0..trees.1, control))?;
    let arrays = |GrownTree { splits, thresholds, leaves, means, falls }| {
        let (splits, leaves) = (into_array2(py, splits)?, into_array2(py, leaves)?);
        Ok(((splits, thresholds.into_pyarray(py), leaves, means.into_pyarray(py)), falls.into_pyarray(py)))
    };
    grown.into_iter().map(arrays).collect()
}

/// The trees, and their number of outputs.
#[derive(FromPyObject)]
struct ForestArrays<'py>(Vec<TreeArrays<'py>>, usize);

impl<'py> ForestArrays<'py> {
    fn apply(
        &self,
        table: FeatureTable<'py>,
        threads: Option<usize>,
        work: impl FnOnce(Forest, &[&[f32]], Control) -> Result<Vec<f64>> + Send,
    ) -> PyResult<Array1<'py, f64>> {
        let trees = (self.0.iter())
            .map(|(splits, thresholds, leaves, means)| {
                let (splits, leaves) = (splits.as_slice()?.as_chunks().0, leaves.as_slice()?.as_chunks().0);
                Ok(Tree { splits, thresholds: thresholds.as_slice()?, leaves, means: means.as_slice()? })
            })
            .collect::<PyResult<Vec<_>>>()?;
        let (forest, rows) = (Forest { trees: &trees, outputs: self.1 }, rows(&table)?);
        Ok(run(table.py(), threads, None, |control| work(forest, &rows, control))?.into_pyarray(table.py()))
    }
}

#[pyfunction]
fn forest_estimates<'py>(
    forest: ForestArrays<'py>,
    table: FeatureTable<'py>,
    shrinkage: f64,
    threads: Option<usize>,
) -> PyResult<Array1<'py, f64>> {
    forest.apply(table, threads, |forest, rows, control| forest.predict(rows, shrinkage, control))
}

#[pyfunction]
fn forest_out_of_bag<'py>(
    forest: ForestArrays<'py>,
    table: FeatureTable<'py>,
    bag_of: PyReadonlyArray1<'py, u32>,
    bags: usize,
    shrinkages: Vec<f64>,
    threads: Option<usize>,
) -> PyResult<Array1<'py, f64>> {
    let bag_of = bag_of.as_slice()?;
    forest.apply(table, threads, |forest, rows, control| {
        forest.out_of_bag(rows, bag_of, bags, &shrinkages, control)
    })
}

#[pyfunction]
fn forest_importances<'py>(
    forest: ForestArrays<'py>,
    table: FeatureTable<'py>,
    known: TargetArray<'py>,
    shrinkage: f64,
    seed: u64,
    threads: Option<usize>,
) -> PyResult<Array1<'py, f64>> {
    let target = known.target()?;
    forest.apply(table, threads, |forest, rows, control| {
        forest.permutation_importances(rows, target, shrinkage, seed, control)
    })
}
