//! A large file's bytes, read on all threads into huge pages.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::mem::MaybeUninit;
use std::path::PathBuf;

use ntangle_core::Error;
use ntangle_core::graph::prefer_huge_pages;
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use rayon::prelude::*;

use crate::run::run;

/// Each thread reads one huge page at a time.
const PIECE: usize = 2 << 20;

/// The first `size` bytes of a file.
#[pyfunction]
pub fn read_file(
    py: Python<'_>,
    path: PathBuf,
    size: u64,
    threads: Option<usize>,
) -> PyResult<Bound<'_, PyBytes>> {
    let size = isize::try_from(size)?;
    // `PyBytes::new_with` would first write it all on one thread, in small pages, and take three times as long.
    // SAFETY: a null source makes a new bytes object of `size` unset bytes. No one else sees it until it is
    // returned, by when every byte has been set.
    let (bytes, buffer) = unsafe {
        let bytes =
            Bound::from_owned_ptr_or_err(py, pyo3::ffi::PyBytes_FromStringAndSize(std::ptr::null(), size))?;
        let start = pyo3::ffi::PyBytes_AsString(bytes.as_ptr()).cast::<MaybeUninit<u8>>();
        (bytes, std::slice::from_raw_parts_mut(start, size as usize))
    };
    prefer_huge_pages(buffer);
    run(py, threads, None, |control| {
        buffer.par_chunks_mut(PIECE).enumerate().try_for_each(|(index, piece)| {
            piece.fill(MaybeUninit::new(0));
            // SAFETY: the line above has set every byte.
            let piece = unsafe { &mut *(std::ptr::from_mut(piece) as *mut [u8]) };
            let mut read = || {
                let mut file = File::open(&path)?;
                file.seek(SeekFrom::Start((index * PIECE) as u64))?;
                file.read_exact(piece)
            };
            read().map_err(|error| Error::Input(format!("it cannot be read ({error})")))?;
            control.check()
        })
    })?;
    Ok(bytes.cast_into()?)
}
