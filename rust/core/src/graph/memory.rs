//! Allocating large buffers: asking for huge pages, and refusing a network that would not fit.
//!
//! With small pages, page faults take a third of the time to read a big file.

use crate::{Error, Result};

/// Asks the system to back this memory with huge pages when it is first written. Only a hint.
pub fn prefer_huge_pages<T>(memory: &[T]) {
    /// The size of a huge page on x86-64, and on Arm with the usual 4 KB pages.
    const HUGE: usize = 2 << 20;
    let start = memory.as_ptr() as usize;
    let (first, last) = (start.next_multiple_of(HUGE), (start + size_of_val(memory)) / HUGE * HUGE);
    if first < last {
        #[cfg(target_os = "linux")]
        // SAFETY: the range lies inside `memory`, and this advice changes neither its content nor its
        // mapping.
        unsafe {
            libc::madvise(first as *mut libc::c_void, last - first, libc::MADV_HUGEPAGE);
        }
    }
}

/// The same as `vec![zero; length]`, in huge pages. For integers and arrays of them, no page is touched yet.
pub fn zeroed<T: Clone>(zero: T, length: usize) -> Vec<T> {
    let values = vec![zero; length];
    prefer_huge_pages(&values);
    values
}

/// Reserves room for this many more values, in huge pages. The number is only a guess, so a failure is
/// ignored.
pub fn expect<T>(values: &mut Vec<T>, more: usize) {
    if values.try_reserve_exact(more).is_ok() {
        prefer_huge_pages(values.spare_capacity_mut());
    }
}

/// Refuses a network for which the system would not grant the memory, since a failed allocation ends the
/// process.
///
/// The memory is only asked for and given back, never touched, so this costs two system calls.
pub fn ensure_room(nodes: usize, links: usize) -> Result<()> {
    /// Room for a network's rows, and for the working arrays of the kernels that measure it.
    const BYTES_A_NODE: usize = 64;
    /// The peak of cleaning a link with a weight, beyond the listing.
    const BYTES_A_LINK: usize = 24;
    /// Less than this is not worth asking for.
    const SMALL: usize = 16 << 20;
    let bytes = nodes.saturating_mul(BYTES_A_NODE).saturating_add(links.saturating_mul(BYTES_A_LINK));
    let mut probe = Vec::<u8>::new();
    if bytes > SMALL && probe.try_reserve_exact(bytes).is_err() {
        return Err(Error::Limit(format!(
            "{nodes} nodes and {links} links need about {} MiB, which do not fit in memory",
            bytes >> 20
        )));
    }
    // The compiler may otherwise drop an allocation that nothing uses, and take it to have succeeded.
    std::hint::black_box(&probe);
    Ok(())
}
