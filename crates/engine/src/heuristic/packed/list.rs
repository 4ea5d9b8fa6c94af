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

    /// Adds the wanted items without a branch, and says where each is. There must be room for all four.
    #[inline(always)]
    pub fn push_some(&mut self, [a, b, c, d]: [T; 4], wanted: [bool; 4]) -> [usize; 4] {
        let first = self.len;
        let room = &mut self.room[first..][..4];
        let second = usize::from(wanted[0]);
        let third = second + usize::from(wanted[1]);
        let fourth = third + usize::from(wanted[2]);
        room[0].write(a);
        room[second].write(b);
        room[third].write(c);
        room[fourth].write(d);
        self.len += fourth + usize::from(wanted[3]);
        [first, first + second, first + third, first + fourth]
    }

    #[inline(always)]
    pub fn finish(self) -> &'a mut [T] {
        // SAFETY: each item is written before it is counted.
        unsafe { self.room[..self.len].assume_init_mut() }
    }
}
