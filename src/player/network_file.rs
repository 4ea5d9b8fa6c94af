//! A network's table file, and the file with all else that a learner needs to go on.
//!
//! Numbers are little-endian. `network-N.ntuple` holds the weights after generation N:
//! | Bytes | Holds |
//! |---|---|
//! | 8 | `2048NTUP` |
//! | 4 | The format: 1 |
//! | 4, and so many more | The header, as JSON: `{"tuples": ["0123", …], "stages": [16384], "bias": 0}` |
//! | 4, and so many more; repeated | The weights, in pieces of 65,536. A piece of zeros has the length 0. |
//! | 4 | The CRC-32 of all that goes before, as zlib computes it |
//!
//! A piece is cut into blocks of 32 weights. It begins with one bit for each block, the lowest first, which is set if
//! the block is not all zeros. Each such block follows: 4 bytes with a bit for each weight that is not 0, and then
//! those weights, as signed 16-bit numbers.
//!
//! The weights run stage by stage, and in each tuple by tuple, with 16ⁿ for a tuple of n cells. To find one:
//! 1. Order the tuple's cells: those in the middle of the board, then on an edge, then in a corner, and else as
//!    written.
//! 2. Their ranks (0 for empty, 1 for a 2, and so on) are the hex digits of `index`, the first being the lowest.
//! 3. Swap bits 2 and 3 of it with bits 8 and 9. The weight stands at `index ^ (index >> 11 & 0x1FE0)`. This puts
//!    boards that differ only in small tiles into one cache line.
//!
//! A board is worth `bias`, plus 4 times the sum of its weights over all tuples and all eight symmetries.
//!
//! `learner-N.state` is needed only to go on learning. It has the same frame, with `2048LERN`, the unfinished games and
//! the counts of moves and 32768s as its header, and 4 bytes for each weight. From the top, those hold the sum of its
//! errors' sizes (the first 12 bits of an `f32`), the sixteenths of a unit that it has gathered (4 bits), and the sum
//! of its errors (the first 16 bits of an `f32`).

use std::io::{BufReader, Read, Seek, SeekFrom};
use std::path::Path;

use base::error::{Error, Result};
use engine::network::packing::Width;
use engine::network::{Learner, Network, Shape, Tuple};
use players::NetworkFile;
use serde::{Deserialize, Serialize};

use super::table_file::{Reader, Sort};
use crate::system::fs::{self, File, Lookup};
use crate::system::memory;
use crate::system::shell::shell_word;

pub const ENDING: &str = "ntuple";

#[cfg(not(target_family = "wasm"))]
fn shipped_bytes() -> Result<&'static [u8]> {
    Ok(include_bytes!("../../weights/network.ntuple"))
}

/// It is larger than all the rest of the static site, so it is fetched only when it is needed.
#[cfg(target_family = "wasm")]
fn shipped_bytes() -> Result<&'static [u8]> {
    static FETCHED: std::sync::OnceLock<Vec<u8>> = std::sync::OnceLock::new();
    if let Some(bytes) = FETCHED.get() {
        return Ok(bytes);
    }
    let bytes = crate::system::web::host::ask_with(&("fetch", "network.ntuple"), &[]);
    let bytes = bytes.ok_or_else(|| Error::failure("the network cannot be fetched").help("check the connection"))?;
    Ok(FETCHED.get_or_init(|| bytes))
}

const NETWORK: Sort =
    Sort { magic: b"2048NTUP", width: Width::Weight, longest_header: 4096, name: "the table file of a network" };
const LEARNER: Sort =
    Sort { magic: b"2048LERN", width: Width::Coherence, longest_header: 1 << 30, name: "the state of a learner" };

#[derive(Serialize, Deserialize)]
struct Header {
    tuples: Vec<String>,
    stages: Vec<u32>,
    bias: i32,
}

pub fn is_table_file(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case(ENDING))
}

pub trait Source: Read + Seek {}
impl<T: Read + Seek> Source for T {}

pub fn source(file: &str) -> Result<Box<dyn Source>> {
    if file == players::shipped::NETWORK {
        return Ok(Box::new(std::io::Cursor::new(shipped_bytes()?)));
    }
    let path = Path::new(file);
    crate::system::confinement::check(path)?;
    let beside = "a weights file needs its table file beside it: `tune2048 export RUN --out mine.toml` writes both";
    open(path).map_err(|error| if path.is_there() { error } else { error.help(beside) })
}

fn open(path: &Path) -> Result<Box<dyn Source>> {
    crate::system::confinement::check(path)?;
    let file = File::open(path).map_err(|error| Error::reading(path, &error))?;
    Ok(Box::new(BufReader::with_capacity(1 << 16, file)))
}

fn read_header(file: &str) -> Result<(Reader<'_>, Shape, i32)> {
    let (reader, header) = Reader::open::<Header>(&NETWORK, Path::new(file), source(file)?)?;
    let tuples: Result<Vec<_>> = header.tuples.iter().map(|digits| Tuple::parse(digits)).collect();
    let shape = tuples.and_then(|tuples| Shape::new(tuples, header.stages));
    let shape = shape.map_err(|error| reader.damaged(error.message()))?;
    Ok((reader, shape, header.bias))
}

/// What a file that stands in `directory` means by `file`: the shipped name, or an absolute path.
pub fn find(file: &str, directory: &Path) -> Result<String> {
    if file == players::shipped::NETWORK {
        return Ok(file.to_owned());
    }
    let path = directory.join(file);
    Ok(fs::absolute(&path).map_err(|error| Error::reading(&path, &error))?.to_string_lossy().into_owned())
}

/// Reads only the header and the checksum. `file` is one that [`find`] gave.
pub fn identify(file: String) -> Result<NetworkFile> {
    read_header(&file)?;
    let checksum = checksum_at_the_end(source(&file)?, Path::new(&file))?;
    Ok(NetworkFile { file, checksum })
}

/// The one that a network's or a learner's file ends with. The tables are held against it when they are read.
pub fn checksum(path: &Path) -> Result<u32> {
    checksum_at_the_end(open(path)?, path)
}

fn checksum_at_the_end(mut source: Box<dyn Source>, path: &Path) -> Result<u32> {
    let mut checksum = [0; 4];
    let read = source.seek(SeekFrom::End(-4)).and_then(|_| source.read_exact(&mut checksum));
    read.map(|()| u32::from_le_bytes(checksum)).map_err(|error| Error::reading(path, &error))
}

/// For whatever keeps a network or builds on it. A run stands for its start until it has saved other tables.
pub fn refuse_empty(network: &NetworkFile) -> Result<()> {
    // Zeros take no room, so a longer file need not be read.
    const LONGEST_EMPTY: u64 = 1 << 20;
    if bytes_up_to(network, LONGEST_EMPTY)?.is_none() || !read(network, None)?.is_blank() {
        return Ok(());
    }
    let folder = Path::new(&network.file).with_file_name("");
    let command = match folder.join(super::BEST).is_a_file() {
        true => format!("tune2048 tune --out {} --for 1m", shell_word(folder.components().as_path())),
        false => "tune2048 tune learn".to_owned(),
    };
    Err(Error::input(format!("{} is an empty network: it has learned nothing", network.file))
        .help(format!("let its run learn, and then name the folder of that run: {command}")))
}

pub fn shipped() -> NetworkFile {
    identify(players::shipped::NETWORK.to_owned()).expect("the shipped network is whole")
}

pub fn shape(network: &NetworkFile) -> Result<Shape> {
    read_header(&network.file).map(|(_, shape, _)| shape)
}

/// `room` is a shape that has the file's stages, and more for a learner to open.
pub fn read(named: &NetworkFile, room: Option<&Shape>) -> Result<Network> {
    let (reader, shape, bias) = read_header(&named.file)?;
    let stages = shape.stage_count();
    if room.is_some_and(|room| room.stage_count() < stages || room.up_to(stages) != shape) {
        return Err(Error::input(format!("{} is a network of other tuples or stages: {shape}", named.file))
            .help("leave `tuples` and `stages` out, and they are taken from the file"));
    }
    memory::check(2 * shape.entries() as u64, &format!("the network in {}", named.file))?;
    let mut network = Network::new(room.cloned().unwrap_or(shape), stages, bias)?;
    if reader.fill(network.bytes_mut())? != named.checksum {
        return Err(Error::input(format!("{} is not the network that is meant: it has been replaced", named.file))
            .help("put the old file back; or, to take the new one, remove the line with `checksum`"));
    }
    Ok(network)
}

pub fn write(path: &Path, network: &mut Network) -> Result<()> {
    let shape = network.shape();
    let tuples = shape.tuples().iter().map(Tuple::to_string).collect();
    NETWORK.write(path, &Header { tuples, stages: shape.stages().to_vec(), bias: network.bias() }, network.bytes_mut())
}

pub fn copy(network: &NetworkFile, to: &Path) -> Result<()> {
    let mut source = source(&network.file)?;
    crate::system::atomic::replace_with(to, None, &mut |file| std::io::copy(&mut source, file).map(drop))
}

/// The file as it is, or `None` if it is longer than `most`.
pub fn bytes_up_to(network: &NetworkFile, most: u64) -> Result<Option<Vec<u8>>> {
    let mut bytes = Vec::new();
    let read = source(&network.file)?.take(most + 1).read_to_end(&mut bytes);
    let length = read.map_err(|error| Error::reading(Path::new(&network.file), &error))?;
    Ok((length as u64 <= most).then_some(bytes))
}

pub fn write_learner(path: &Path, learner: &mut Learner) -> Result<()> {
    LEARNER.write(path, &learner.progress.clone(), learner.coherence_mut())
}

/// Into a new learner, which has the network that was saved with it.
pub fn read_learner(path: &Path, learner: &mut Learner) -> Result<()> {
    let (reader, progress) = Reader::open(&LEARNER, path, open(path)?)?;
    learner.progress = progress;
    reader.fill(learner.coherence_mut()).map(drop)
}
