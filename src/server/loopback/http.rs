//! HTTP: the page's files by GET, and its calls by POST.

use std::convert::Infallible;
use std::io;
use std::sync::Arc;
use std::time::Duration;

use engine::cancel::Cancel;
use http_body_util::{BodyExt, Limited};
use hyper::body::Incoming;
use hyper::header::{CONTENT_TYPE, HeaderValue};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, Request, Response, StatusCode};
use hyper_util::rt::TokioIo;
use tokio::net::{TcpListener, TcpStream};

use super::body::{self, Body};
use super::guard::{self, Refusal};
use super::{Served, assets};
use crate::server::api;

const NOT_FOUND: Refusal = Refusal(StatusCode::NOT_FOUND, "there is nothing at this address");

/// How soon a Ctrl-C is noticed.
const TICK: Duration = Duration::from_millis(100);

pub fn serve(listener: std::net::TcpListener, served: &Arc<Served>, closing: &Cancel) -> io::Result<()> {
    listener.set_nonblocking(true)?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let ended = runtime.block_on(async {
        let listener = TcpListener::from_std(listener)?;
        while !closing.requested() {
            match tokio::time::timeout(TICK, listener.accept()).await {
                Ok(Ok((stream, _))) => drop(tokio::spawn(converse(stream, Arc::clone(served)))),
                // As when too many files are open, which passes.
                Ok(Err(_)) => tokio::time::sleep(TICK).await,
                Err(_) => {}
            }
        }
        Ok(())
    });
    // A call that is still at work has nothing to save.
    runtime.shutdown_background();
    ended
}

async fn converse(stream: TcpStream, served: Arc<Served>) {
    // An answer comes in small pieces, and each is wanted at once.
    let _ = stream.set_nodelay(true);
    let service = service_fn(|request| async {
        let mut response = answer(request, &served)
            .await
            .unwrap_or_else(|Refusal(status, reason)| respond(status, "application/json", Body::refusal(reason)));
        for (name, value) in guard::HEADERS {
            response.headers_mut().insert(name, HeaderValue::from_static(value));
        }
        Ok::<_, Infallible>(response)
    });
    // A connection that breaks concerns only its client.
    let _ = http1::Builder::new()
        .max_buf_size(guard::MOST_HEAD_BYTES)
        .serve_connection(TokioIo::new(stream), service)
        .await;
}

async fn answer(request: Request<Incoming>, served: &Arc<Served>) -> Result<Response<Body>, Refusal> {
    let (head, content) = request.into_parts();
    let path = guard::admit(&head, served.port, &served.secret)?;
    if head.method == Method::GET {
        let (kind, text) = assets::find(path).ok_or(NOT_FOUND)?;
        return Ok(respond(StatusCode::OK, kind, Body::whole(text)));
    }
    let name = path.strip_prefix("/api/").filter(|_| head.method == Method::POST);
    let handler = name.and_then(api::find).ok_or(NOT_FOUND)?;
    let content =
        Limited::new(content, guard::MOST_BODY_BYTES).collect().await.map_err(|_| guard::TOO_LARGE)?.to_bytes();
    let served = Arc::clone(served);
    let (status, body) =
        body::from(Box::new(move |reply| handler(&api::Call { workbench: &served.workbench, body: &content, reply })))
            .await;
    Ok(respond(status, "application/x-ndjson", body))
}

fn respond(status: StatusCode, kind: &'static str, body: Body) -> Response<Body> {
    let mut response = Response::new(body);
    *response.status_mut() = status;
    response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(kind));
    response
}
