//! Tables without their zeros, for files: games reach only a small part of a large table.
//!
//! A piece of a table is cut into blocks of 32 entries. Packed, it has one bit for each block, set if the block holds
//! anything. Each such block follows, as a `u32` with one bit for each entry that is not 0, and then those entries.

const BLOCK: usize = 32;

/// The bytes in one entry.
#[derive(Clone, Copy)]
pub enum Width {
    Weight = 2,
    Coherence = 4,
}

/// A piece of zeros packs to nothing.
pub fn pack(piece: &[u8], width: Width, packed: &mut Vec<u8>) {
    packed.clear();
    if !is_zero(piece) {
        match width {
            Width::Weight => pack_entries::<2>(piece.as_chunks().0, packed),
            Width::Coherence => pack_entries::<4>(piece.as_chunks().0, packed),
        }
    }
}

/// `piece` must hold zeros. The answer is `None` if `packed` is not a whole piece of that size.
pub fn unpack(packed: &[u8], width: Width, piece: &mut [u8]) -> Option<()> {
    match width {
        _ if packed.is_empty() => Some(()),
        Width::Weight => unpack_entries::<2>(packed, piece.as_chunks_mut().0),
        Width::Coherence => unpack_entries::<4>(packed, piece.as_chunks_mut().0),
    }
}

fn is_zero(bytes: &[u8]) -> bool {
    bytes.chunks(256).all(|chunk| chunk.iter().fold(0, |bits, byte| bits | byte) == 0)
}

fn pack_entries<const WIDTH: usize>(entries: &[[u8; WIDTH]], packed: &mut Vec<u8>) {
    let blocks = entries.as_chunks::<BLOCK>().0;
    packed.resize(blocks.len().div_ceil(8), 0);
    for (number, block) in blocks.iter().enumerate().filter(|(_, block)| !is_zero(block.as_flattened())) {
        let mut present = 0u32;
        let mut kept = [[0; WIDTH]; BLOCK];
        let mut count = 0;
        for (place, &entry) in block.iter().enumerate() {
            kept[count % BLOCK] = entry;
            present |= u32::from(entry != [0; WIDTH]) << place;
            count += usize::from(entry != [0; WIDTH]);
        }
        packed[number / 8] |= 1 << (number % 8);
        packed.extend(present.to_le_bytes());
        packed.extend_from_slice(kept[..count].as_flattened());
    }
}

fn unpack_entries<const WIDTH: usize>(packed: &[u8], entries: &mut [[u8; WIDTH]]) -> Option<()> {
    let blocks = entries.as_chunks_mut::<BLOCK>().0;
    let (held, mut rest) = packed.split_at_checked(blocks.len().div_ceil(8))?;
    for (_, block) in blocks.iter_mut().enumerate().filter(|(number, _)| held[number / 8] >> (number % 8) & 1 == 1) {
        let mut present = u32::from_le_bytes(*rest.split_off(..4)?.first_chunk()?);
        for &entry in rest.split_off(..WIDTH * present.count_ones() as usize)?.as_chunks().0 {
            block[present.trailing_zeros() as usize % BLOCK] = entry;
            present &= present - 1;
        }
    }
    rest.is_empty().then_some(())
}
