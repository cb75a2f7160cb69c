//! Memory maps, and hints about them to the system and the processor. A hint that fails changes only the speed.

use std::fs::File;
use std::io;
use std::ops::Deref;

#[cfg(unix)]
use memmap2::Advice;
use memmap2::Mmap;

/// The bytes of a file, in memory or still on disk.
pub(crate) trait FileBytes: Deref<Target = [u8]> {
    /// Says whether a page that comes from disk should bring its neighbours along, as it does at first.
    fn read_ahead(&self, _wanted: bool) {}
}

impl FileBytes for &[u8] {}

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

    /// Brings the file into memory in huge pages, which spare random reads most of their address translation.
    #[cfg(target_os = "linux")]
    pub(super) fn use_huge_pages(&self) {
        use std::ffi::{c_int, c_void};

        /// Joins the small pages that are in memory already. memmap2 has no name for it.
        const MADV_COLLAPSE: c_int = 25;
        /// Pages that are busy are passed over, and are mostly free a moment later.
        const TRIES: usize = 3;
        unsafe extern "C" {
            fn madvise(start: *mut c_void, len: usize, advice: c_int) -> c_int;
        }

        let _ = self.0.advise(Advice::HugePage);
        let _ = self.0.advise(Advice::PopulateRead);
        for _ in 0..TRIES {
            // SAFETY: the range is this map, and the advice changes none of its bytes.
            if unsafe { madvise(self.as_ptr().cast_mut().cast(), self.len(), MADV_COLLAPSE) } == 0 {
                break;
            }
        }
    }

    #[cfg(not(target_os = "linux"))]
    pub(super) fn use_huge_pages(&self) {}
}

impl FileBytes for Map {
    #[cfg(unix)]
    fn read_ahead(&self, wanted: bool) {
        let _ = self.0.advise(if wanted { Advice::Normal } else { Advice::Random });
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
