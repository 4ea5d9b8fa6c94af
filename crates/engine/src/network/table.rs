//! A large table that threads read and write without locks.
//!
//! Its memory comes straight from the operating system, so the parts that no game reaches cost nothing.
#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::sync::atomic::{AtomicI16, AtomicU32};

use base::error::{Error, Result};
#[cfg(not(target_family = "wasm"))]
use memmap2::MmapMut;

const _: () = assert!(cfg!(target_endian = "little"), "tables are saved as they lie in memory");

/// An atomic integer, for which any bits are valid.
pub trait Cell: Sync {}
impl Cell for AtomicI16 {}
impl Cell for AtomicU32 {}

/// WebAssembly has no pages to map, so there the heap stands in. Its words keep the cells aligned.
#[cfg(target_family = "wasm")]
struct MmapMut {
    words: Vec<u32>,
    bytes: usize,
}

#[cfg(target_family = "wasm")]
impl MmapMut {
    fn map_anon(bytes: usize) -> Result<Self, std::collections::TryReserveError> {
        let mut words = Vec::new();
        words.try_reserve_exact(bytes.div_ceil(4))?;
        words.resize(bytes.div_ceil(4), 0);
        Ok(Self { words, bytes })
    }

    fn as_mut_ptr(&mut self) -> *mut u8 {
        self.words.as_mut_ptr().cast()
    }

    fn as_ptr(&self) -> *const u8 {
        self.words.as_ptr().cast()
    }

    fn len(&self) -> usize {
        self.bytes
    }
}

pub struct Table<T> {
    memory: MmapMut,
    cells: PhantomData<T>,
}

impl<T: Cell> Table<T> {
    pub fn zeroed(entries: usize) -> Result<Self> {
        let bytes = entries * size_of::<T>();
        let memory = MmapMut::map_anon(bytes).map_err(|error| {
            Error::failure(format!("there is no room for a table of {} MB: {error}", bytes >> 20))
                .help("close other programs, or use a smaller network")
        })?;
        // With small pages, nearly every lookup would also miss the cache of addresses. A refusal costs only speed.
        #[cfg(target_os = "linux")]
        let _ = memory.advise(memmap2::Advice::HugePage);
        Ok(Self { memory, cells: PhantomData })
    }

    pub fn bytes_mut(&mut self) -> &mut [u8] {
        // SAFETY: these are the memory's own bytes, and the borrow is exclusive.
        unsafe { std::slice::from_raw_parts_mut(self.memory.as_mut_ptr(), self.memory.len()) }
    }

    #[inline(always)]
    pub fn cells(&self) -> &[T] {
        // SAFETY: the map is writable and aligned, any bits are a valid `Cell`, and the only other view of
        // it, `bytes_mut`, is exclusive.
        unsafe { std::slice::from_raw_parts(self.memory.as_ptr().cast(), self.memory.len() / size_of::<T>()) }
    }
}

/// Has the CPU begin to load an entry that will soon be needed. Any `slot` is harmless.
#[inline(always)]
pub fn prefetch<T>(cells: &[T], slot: u32) {
    let address = cells.as_ptr().wrapping_add(slot as usize);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 CPU has this instruction, and it faults on no address.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: the instruction changes nothing, and faults on no address.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
    let _ = address;
}
