//! Which requests are answered.
//!
//! Any site that the user visits can have the browser send one to loopback, and so can any account on this machine.

use base::error::Error;
use hyper::header::{CONTENT_LENGTH, CONTENT_TYPE, HOST, ORIGIN};
use hyper::http::request::Parts;
use hyper::{Method, StatusCode};

use crate::system::ledger::digest;

/// Several times the longest heuristic that compiles.
pub const MOST_BODY_BYTES: usize = 1 << 20;
pub const MOST_HEAD_BYTES: usize = 1 << 16;

/// On every answer. The page loads only our own files, runs no inline script, and cannot be framed.
pub const HEADERS: [(&str, &str); 6] = [
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
         base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    ("x-content-type-options", "nosniff"),
    ("cross-origin-resource-policy", "same-origin"),
    ("cross-origin-opener-policy", "same-origin"),
    ("referrer-policy", "same-origin"),
    ("cache-control", "no-store"),
];

pub struct Refusal(pub StatusCode, pub &'static str);

pub const TOO_LARGE: Refusal = Refusal(StatusCode::PAYLOAD_TOO_LARGE, "the request is over 1 MB");

/// It stands in the path and not in a cookie, which the browser would also send to other accounts' ports.
pub fn new_secret() -> Result<String, Error> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes)
        .map_err(|error| Error::failure(format!("the system gives no random numbers: {error}")))?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}

/// Gives the request's path, from the slash after the secret.
pub fn admit<'a>(request: &'a Parts, port: u16, secret: &str) -> Result<&'a str, Refusal> {
    let header = |name| request.headers.get(name).map(|value| value.to_str().unwrap_or_default());

    // A site can point its own name at loopback, but cannot have the browser call it by ours.
    let host = header(HOST).unwrap_or_default();
    let is_ours = |name| host.eq_ignore_ascii_case(&format!("{name}:{port}")) || port == 80 && host == name;
    if !["127.0.0.1", "localhost"].into_iter().any(is_ours) {
        return Err(Refusal(StatusCode::FORBIDDEN, "the workbench answers only at the address that it printed"));
    }
    if header(ORIGIN).is_some_and(|origin| origin != format!("http://{host}")) {
        return Err(Refusal(StatusCode::FORBIDDEN, "the workbench answers only its own page"));
    }
    let path = request.uri.path().strip_prefix('/').unwrap_or_default();
    let (given, path) = path.split_at(path.find('/').unwrap_or(path.len()));
    // Digests are compared, so the time that this takes tells nothing of the secret.
    if digest(&[given.as_bytes()]) != digest(&[secret.as_bytes()]) || path.is_empty() {
        let reason = "open the whole address that tune2048 serve has printed: it is another one at each start";
        return Err(Refusal(StatusCode::FORBIDDEN, reason));
    }
    if header(CONTENT_LENGTH).and_then(|length| length.parse::<u64>().ok()) > Some(MOST_BODY_BYTES as u64) {
        return Err(TOO_LARGE);
    }
    // No other site can send this type without the browser asking us first, and we never agree.
    let is_json = header(CONTENT_TYPE).is_some_and(|kind| kind.starts_with("application/json"));
    if request.method == Method::POST && !is_json {
        return Err(Refusal(StatusCode::UNSUPPORTED_MEDIA_TYPE, "a call's type must be application/json"));
    }
    Ok(path)
}
