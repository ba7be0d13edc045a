//! `ntangle._core`: arrays in and out, errors, Ctrl-C and progress. All logic lives in `ntangle-core`.

mod aligned;
mod arrays;
mod contrast;
mod distances;
mod evolution;
mod explain;
mod formats;
mod graph;
mod measures;
mod metrics;
mod run;
mod signatures;
mod writing;

use pyo3::prelude::*;

type Register = fn(&Bound<'_, PyModule>) -> PyResult<()>;

const SUBMODULES: &[(&str, Register)] = &[
    ("aligned", aligned::register),
    ("contrast", contrast::register),
    ("distances", distances::register),
    ("metrics", metrics::register),
    ("signatures", signatures::register),
    ("writing", writing::register),
    ("evolution", evolution::register),
    ("explain", explain::register),
    ("formats", formats::register),
    ("measures", measures::register),
];

#[pymodule(gil_used = true)]
fn _core(module: &Bound<'_, PyModule>) -> PyResult<()> {
    let py = module.py();
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    graph::register(module)?;
    for (name, register) in SUBMODULES {
        let full_name = format!("ntangle._core.{name}");
        let submodule = PyModule::new(py, &full_name)?;
        register(&submodule)?;
        // PyO3 keeps this list, which the stubs would have to repeat.
        submodule.delattr("__all__")?;
        module.add(name, &submodule)?;
        // Import statements and pickle look here.
        py.import("sys")?.getattr("modules")?.set_item(full_name, submodule)?;
    }
    module.delattr("__all__")
}
