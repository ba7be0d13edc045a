//! Runs core work on a private pool while the calling thread, without the GIL, watches for Ctrl-C.

use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use ntangle_core::{Control, Error, Monitor, pool};
use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::prelude::*;

pyo3::import_exception!(ntangle._errors, InputError);
pyo3::import_exception!(ntangle._errors, LimitError);

/// How often the caller looks for Ctrl-C and reports progress. It feels immediate, and takes the GIL seldom.
const POLL: Duration = Duration::from_millis(40);

/// The Python exception for an error of the core.
pub fn to_python(error: Error) -> PyErr {
    match error {
        Error::Interrupted => PyKeyboardInterrupt::new_err(()),
        Error::Input(message) => InputError::new_err(message),
        Error::Limit(message) => LimitError::new_err(message),
    }
}

/// The exception for an error of one graph among several. It carries the graph's position as `index`.
pub fn to_python_at(py: Python<'_>, error: Error, index: usize) -> PyErr {
    let error = to_python(error);
    error.value(py).setattr("index", index).err().unwrap_or(error)
}

/// Runs `work` on a pool of `threads` threads, and returns its result.
///
/// `progress` is called now and then with the finished fraction. An exception from it, or from a signal
/// handler, stops the work. It is raised once the workers have let go of what they borrow.
pub fn run<T: Send>(
    py: Python<'_>,
    threads: Option<usize>,
    progress: Option<Py<PyAny>>,
    work: impl FnOnce(Control) -> ntangle_core::Result<T> + Send,
) -> PyResult<T> {
    let pool = pool::get(threads).map_err(to_python)?;
    let monitor = &Monitor::default();
    let poll = |py: Python<'_>| -> PyResult<()> {
        py.check_signals()?;
        progress.as_ref().map_or(Ok(()), |report| report.call1(py, (monitor.progress(),)).map(drop))
    };
    py.detach(|| {
        pool.in_place_scope(|scope| {
            let (sender, receiver) = channel();
            scope.spawn(move |_| drop(sender.send(work(monitor.control()))));
            loop {
                match receiver.recv_timeout(POLL) {
                    Ok(result) => return result.map_err(to_python),
                    // The work panicked, which the scope raises in place of this.
                    Err(RecvTimeoutError::Disconnected) => return Err(to_python(Error::Interrupted)),
                    Err(RecvTimeoutError::Timeout) => Python::attach(poll).inspect_err(|_| monitor.stop())?,
                }
            }
        })
    })
}
