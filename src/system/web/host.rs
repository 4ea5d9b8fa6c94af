//! The worker's JavaScript, which `web/js/host.js` implements.

use serde::Serialize;
use serde::de::DeserializeOwned;

// An import can only be declared `unsafe`. Calling these is safe: the host reads our memory, and never writes it.
#[allow(unsafe_code)]
#[link(wasm_import_module = "host")]
unsafe extern "C" {
    /// These two give the length of an answer, or -1 for none. Its bytes are then fetched, eight at a time.
    safe fn ask_host(question: *const u8, question_length: usize, bytes: *const u8, length: usize) -> i32;
    safe fn wait_for_helper(milliseconds: f64) -> i32;
    safe fn next_bytes() -> u64;

    pub safe fn milliseconds_since_start() -> f64;
    pub safe fn milliseconds_since_1970() -> f64;
}

/// `question` is a list: the name of one of the host's functions, and its arguments.
pub fn ask_with(question: &impl Serialize, bytes: &[u8]) -> Option<Vec<u8>> {
    let question = serde_json::to_vec(question).expect("a question has only string keys");
    answer(ask_host(question.as_ptr(), question.len(), bytes.as_ptr(), bytes.len()))
}

pub fn ask<T: DeserializeOwned>(question: &impl Serialize) -> Option<T> {
    ask_with(question, &[]).map(|json| read(&json))
}

pub fn tell(news: &impl Serialize) {
    ask_with(news, &[]);
}

/// The next message from another worker. The browser suspends this one meanwhile.
pub fn receive<T: DeserializeOwned>(patience: std::time::Duration) -> Option<T> {
    answer(wait_for_helper(patience.as_millis() as f64)).map(|json| read(&json))
}

fn read<T: DeserializeOwned>(json: &[u8]) -> T {
    serde_json::from_slice(json).expect("the host and this program are built together")
}

fn answer(length: i32) -> Option<Vec<u8>> {
    let mut bytes = vec![0; usize::try_from(length).ok()?];
    for chunk in bytes.chunks_mut(8) {
        chunk.copy_from_slice(&next_bytes().to_le_bytes()[..chunk.len()]);
    }
    Some(bytes)
}
