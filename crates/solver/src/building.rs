//! Writes a table's file layer by layer, so that a build that was stopped can go on.

use std::io::{self, Write};

use engine::host::Host;

use crate::Formation;
use crate::backwards::{Layer, Solver};
use crate::file::{self, Record};
use crate::index::Index;

pub struct Builder {
    formation: Formation,
    index: Index,
}

impl Builder {
    pub fn new(formation: &Formation) -> Self {
        Self { formation: formation.clone(), index: Index::new(formation) }
    }

    /// The boards that the formation allows, which is a fair measure of the work.
    pub fn boards(&self) -> u64 {
        self.formation.layers().map(|layer| self.index.size(layer) as u64).sum()
    }

    /// How many bytes of an unfinished file can be built on.
    pub fn usable(&self, file: &[u8]) -> usize {
        self.usable_records(file).last().map_or(0, |record| record.body.end)
    }

    /// The sound ones, up to the lower of two neighbouring layers: those two are all that the solver needs.
    fn usable_records(&self, file: &[u8]) -> Vec<Record> {
        let records = file::records(&self.formation, &self.index, file).unwrap_or_default();
        let mut sound: Vec<_> = records.into_iter().take_while(|record| record.is_sound(file)).collect();
        sound.pop_if(|record| record.layer > 0 && file::is_stored(record.layer - 1));
        sound
    }

    /// Writes what follows `earlier`, which is the [usable](Self::usable) part of the file.
    /// `goes_on` is told the boards that are done. The answer is whether the file is complete.
    pub fn finish(
        &self,
        earlier: &[u8],
        out: &mut dyn Write,
        host: &dyn Host,
        goes_on: &mut dyn FnMut(u64) -> bool,
    ) -> io::Result<bool> {
        let Self { formation, index } = self;
        let mut solver = Solver::new(formation, index, host);
        let mut after = Layer::lost(0);
        let records = self.usable_records(earlier);
        if records.is_empty() {
            out.write_all(&file::header(formation))?;
        }
        for record in &records[records.len().saturating_sub(2)..] {
            after = Layer::lost(index.size(record.layer));
            after.risks_mut().iter_mut().enumerate().for_each(|(slot, risk)| *risk = record.risk(earlier, slot));
            solver.choose_slides(record.layer, &after);
        }

        let (mut done, mut record) = (0, Vec::new());
        for layer in formation.layers().rev() {
            if records.last().is_none_or(|lowest| layer < lowest.layer) {
                if !goes_on(done) {
                    return Ok(false);
                }
                solver.average_spawns(layer, &mut after);
                if file::is_stored(layer) {
                    file::pack(after.risks(), &mut record);
                    out.write_all(&record)?;
                }
                solver.choose_slides(layer, &after);
            }
            done += index.size(layer) as u64;
        }
        Ok(true)
    }
}
