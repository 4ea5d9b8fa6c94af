//! One solved formation, read from the bytes of its file.

use std::sync::OnceLock;

use engine::game::{Odds, Spawns, nibbles};

use crate::file::{self, Damage, Record};
use crate::index::{Index, OUTSIDE};
use crate::{Formation, Risk};

/// A file's contents. Mapped into memory, they are shared by all threads and processes.
pub type Bytes = Box<dyn AsRef<[u8]> + Send + Sync>;

pub struct Table {
    pub formation: Formation,
    index: Index,
    bytes: Bytes,
    /// By layer. Its checksum is checked when it is first needed, so that opening reads next to nothing.
    stored: Vec<Option<(Record, OnceLock<bool>)>>,
}

impl Table {
    pub fn open(formation: Formation, bytes: Bytes) -> Result<Self, Damage> {
        let index = Index::new(&formation);
        let file = (*bytes).as_ref();
        let records = file::records(&formation, &index, file)?;
        let has_all = records.len() == formation.layers().filter(|&layer| file::is_stored(layer)).count();
        if !has_all || records.last().is_some_and(|last| last.body.end != file.len()) {
            return Err(Damage::Length);
        }
        let mut stored: Vec<_> = (0..=*formation.layers().end()).map(|_| None).collect();
        for record in records {
            let layer = record.layer;
            stored[layer] = Some((record, OnceLock::new()));
        }
        Ok(Self { formation, index, bytes, stored })
    }

    /// Reads the whole file.
    pub fn is_sound(&self) -> bool {
        self.stored.iter().flatten().all(|(record, _)| record.is_sound((*self.bytes).as_ref()))
    }

    /// Of a board after a slide, whose locked tiles are the formation's stand-ins. `None` if it has left the formation.
    pub(crate) fn risk_after_slide(&self, board: u64, layer: usize) -> Result<Option<Risk>, Damage> {
        let Some(stored) = self.stored.get(layer) else { return Ok(None) };
        let slot = self.index.slot(board, layer);
        if slot >= OUTSIDE {
            return Ok(None);
        }
        let Some((record, is_sound)) = stored else { return self.average_spawns(board, layer).map(Some) };
        let file = (*self.bytes).as_ref();
        if *is_sound.get_or_init(|| record.is_sound(file)) {
            Ok(Some(record.risk(file, slot)))
        } else {
            Err(Damage::Checksum)
        }
    }

    /// For a layer that is not stored: just what the solver did, for one board.
    fn average_spawns(&self, after: u64, layer: usize) -> Result<Risk, Damage> {
        if self.formation.is_reached(after) {
            return Ok(Risk::NONE);
        }
        let spawns = Spawns::on_empty(after);
        let mut sum = 0.0;
        for spawn in spawns {
            let (board, layer) = (after | spawn.bit(), layer + usize::from(spawn.rank()));
            let mut best = Risk::LOST;
            for (slid, _) in nibbles::slide_all(nibbles::tables(), board).into_iter().filter(|&(slid, _)| slid != board)
            {
                best = best.min(self.risk_after_slide(slid, layer)?.unwrap_or(Risk::LOST));
            }
            sum += spawn.weight(Odds::USUAL) as f32 * best.squared();
        }
        Ok(Risk::from_squared(sum / (10 * spawns.cells()) as f32))
    }
}
