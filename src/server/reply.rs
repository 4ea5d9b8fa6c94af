//! The answer to a call: lines of JSON, sent as the work goes on. The work is cancelled when nobody listens any more.

use std::convert::Infallible;
use std::pin::Pin;
use std::task::{Context, Poll};

use base::error::{Cause, Error, Result};
use engine::cancel::Cancel;
use hyper::StatusCode;
use hyper::body::{Bytes, Frame};
use serde::Serialize;
use tokio::sync::mpsc::{self, UnboundedReceiver, UnboundedSender};

/// The worker's end.
pub struct Reply {
    lines: UnboundedSender<Result<Bytes>>,
    pub cancel: Cancel,
}

impl Reply {
    pub fn send(&self, answer: &impl Serialize) -> Result<()> {
        self.lines.send(Ok(line(answer))).map_err(|_| Error::interrupted())
    }
}

/// An [`Error`] as the page shows it.
#[derive(Serialize)]
pub struct Problem<'a> {
    message: &'a str,
    /// A line of it that begins with two spaces is a command.
    help: Option<&'a str>,
    file: Option<&'a str>,
    line: Option<u32>,
}

impl<'a> Problem<'a> {
    pub fn of(error: &'a Error) -> Self {
        let file = error.place().map(|place| place.file.as_str());
        Self { message: error.message(), help: error.advice(), file, line: error.line() }
    }
}

fn line(answer: &impl Serialize) -> Bytes {
    let mut bytes = serde_json::to_vec(answer).expect("an answer has only string keys");
    bytes.push(b'\n');
    bytes.into()
}

fn error_line(error: &Error) -> Bytes {
    #[derive(Serialize)]
    struct Failed<'a> {
        error: Problem<'a>,
    }
    line(&Failed { error: Problem::of(error) })
}

/// The listener's end.
pub struct Body {
    first: Option<Bytes>,
    rest: Option<UnboundedReceiver<Result<Bytes>>>,
    cancel: Cancel,
}

type Work = Box<dyn FnOnce(&Reply) -> Result<()> + Send>;

/// Starts `work` on a thread, and waits for its first line. An error after that can only be the last line.
pub async fn from(work: Work) -> (StatusCode, Body) {
    let (lines, rest) = mpsc::unbounded_channel();
    let mut body = Body { first: None, rest: Some(rest), cancel: Cancel::default() };
    let reply = Reply { lines, cancel: body.cancel.clone() };
    tokio::task::spawn_blocking(move || work(&reply).map_err(|error| reply.lines.send(Err(error))));

    let first = body.rest.as_mut().expect("it was just set").recv().await;
    let first = first.unwrap_or_else(|| Err(Error::failure("the server failed: its terminal says why")));
    let status = match &first {
        Ok(_) => StatusCode::OK,
        Err(error) if error.cause() == Cause::Failure => StatusCode::INTERNAL_SERVER_ERROR,
        Err(_) => StatusCode::BAD_REQUEST,
    };
    body.first = Some(first.unwrap_or_else(|error| error_line(&error)));
    (status, body)
}

impl Body {
    pub fn whole(bytes: impl Into<Bytes>) -> Self {
        Self { first: Some(bytes.into()), rest: None, cancel: Cancel::default() }
    }

    pub fn refusal(reason: &str) -> Self {
        Self::whole(error_line(&Error::input(reason)))
    }
}

impl hyper::body::Body for Body {
    type Data = Bytes;
    type Error = Infallible;

    fn poll_frame(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<Option<Result<Frame<Bytes>, Infallible>>> {
        let next = match (self.first.take(), &mut self.rest) {
            (None, Some(rest)) => rest.poll_recv(context),
            (first, _) => Poll::Ready(first.map(Ok)),
        };
        next.map(|line| Some(Ok(Frame::data(line?.unwrap_or_else(|error| error_line(&error))))))
    }
}

impl Drop for Body {
    fn drop(&mut self) {
        self.cancel.request();
    }
}
