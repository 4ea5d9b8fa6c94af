//! The body of an answer. Its work is cancelled when nobody listens any more.

use std::convert::Infallible;
use std::pin::Pin;
use std::task::{Context, Poll};

use base::error::{Cause, Error, Result};
use engine::cancel::Cancel;
use hyper::StatusCode;
use hyper::body::{Bytes, Frame};
use tokio::sync::mpsc::{self, UnboundedReceiver};

use crate::server::reply::{Reply, error_line};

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
    let cancel = body.cancel.clone();
    tokio::task::spawn_blocking(move || {
        let reply = Reply::new(cancel, |line| lines.send(Ok(line.into())).is_ok());
        work(&reply).map_err(|error| lines.send(Err(error)))
    });

    let first = body.rest.as_mut().expect("it was just set").recv().await;
    let first = first.unwrap_or_else(|| Err(Error::failure("the server failed: its terminal says why")));
    let status = match &first {
        Ok(_) => StatusCode::OK,
        Err(error) if error.cause() == Cause::Failure => StatusCode::INTERNAL_SERVER_ERROR,
        Err(_) => StatusCode::BAD_REQUEST,
    };
    body.first = Some(first.unwrap_or_else(|error| error_line(&error).into()));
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
        next.map(|line| Some(Ok(Frame::data(line?.unwrap_or_else(|error| error_line(&error).into())))))
    }
}

impl Drop for Body {
    fn drop(&mut self) {
        self.cancel.request();
    }
}
