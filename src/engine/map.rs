//! Memory maps, and hints to the processor about them.

use std::fs::File;
use std::io;
use std::ops::Deref;

use memmap2::Mmap;

/// The bytes of a file, mapped read-only.
#[derive(Debug)]
pub struct Map(Mmap);

impl Map {
    pub(super) fn of_file(file: &File) -> io::Result<Self> {
        // SAFETY: a map is sound while nobody changes or shortens the bytes under it. This crate only ever
        // appends to a file, and the documentation forbids changing a store's files from outside.
        unsafe { Mmap::map(file) }.map(Self)
    }

    /// A map that holds a copy of these bytes, for file systems that have no real files.
    #[cfg(any(test, feature = "internals"))]
    pub fn of_bytes(bytes: &[u8]) -> io::Result<Self> {
        let mut map = memmap2::MmapMut::map_anon(bytes.len())?;
        map.copy_from_slice(bytes);
        map.make_read_only().map(Self)
    }
}

impl Deref for Map {
    type Target = [u8];

    #[inline(always)]
    fn deref(&self) -> &[u8] {
        &self.0
    }
}

/// Asks for the cache line of the item at `offset`, which need not lie within `items`.
#[inline(always)]
pub(crate) fn prefetch<T>(items: &[T], offset: usize) {
    let address = items.as_ptr().wrapping_add(offset);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch never faults, whatever the address, and SSE is part of x86-64.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}
