//! A short list on the stack, whose room costs nothing until it is used.
#![allow(unsafe_code)]

use std::mem::MaybeUninit;

pub struct List<'a, T> {
    room: &'a mut [MaybeUninit<T>],
    len: usize,
}

#[inline(always)]
pub fn room<T, const N: usize>() -> [MaybeUninit<T>; N] {
    [const { MaybeUninit::uninit() }; N]
}

impl<T> Default for List<'_, T> {
    #[inline(always)]
    fn default() -> Self {
        Self::new(&mut [])
    }
}

impl<'a, T> List<'a, T> {
    #[inline(always)]
    pub fn new(room: &'a mut [MaybeUninit<T>]) -> Self {
        Self { room, len: 0 }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn push(&mut self, item: T) {
        self.room[self.len].write(item);
        self.len += 1;
    }

    #[inline(always)]
    pub fn extend(&mut self, count: usize, mut item: impl FnMut() -> T) {
        for room in &mut self.room[self.len..][..count] {
            room.write(item());
        }
        self.len += count;
    }

    #[inline(always)]
    pub fn finish(self) -> &'a mut [T] {
        // SAFETY: each item is written before it is counted.
        unsafe { self.room[..self.len].assume_init_mut() }
    }
}
