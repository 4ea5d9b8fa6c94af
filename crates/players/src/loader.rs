//! All that a player needs from the world outside.

use std::path::Path;
use std::sync::Arc;

use base::error::Result;
use base::rules::Rules;
use engine::network::Network;
use solver::Tables;
use solver::perfect::Solution;

use crate::{Endgames, Interpreter, Job, NetworkFile, PythonFile};

pub trait Loader {
    /// A Python file, which may not run until somebody says so.
    fn read_python(&self, path: &Path) -> Result<PythonFile>;

    /// What a file in `directory` means by this table file. With a `checksum`, it is not opened yet.
    fn name_network(&self, file: &str, directory: &Path, checksum: Option<u32>) -> Result<NetworkFile>;

    fn load_network(&self, named: &NetworkFile) -> Result<Arc<Network>>;

    fn load_endgames(&self, wanted: Endgames) -> Result<Arc<Tables>>;

    /// Solves the board first, if it has to.
    fn load_solution(&self, rules: Rules) -> Result<Arc<Solution>>;

    /// The text of the weights that have one of the [shipped names](crate::shipped::NAMES).
    fn shipped_weights(&self, name: &str) -> Option<&'static str>;

    /// Whether the user has named this code before, so that it may run.
    fn was_named(&self, python: &PythonFile) -> bool;

    /// Real Python, for a heuristic that does not compile.
    fn interpreter(&self, job: Job) -> Box<dyn Interpreter>;
}
