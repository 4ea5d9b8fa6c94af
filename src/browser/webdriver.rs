//! The few commands of W3C WebDriver that a game needs. The tests drive their pages with this file too.

use std::fmt;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use http_body_util::{BodyExt, Full};
use hyper::body::Bytes;
use hyper::header::{AUTHORIZATION, CONTENT_TYPE};
use hyper::{Method, Request};
use hyper_util::client::legacy::Client;
use hyper_util::client::legacy::connect::HttpConnector;
use hyper_util::rt::TokioExecutor;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use url::Url;

/// One browser, as its driver knows it.
pub struct Session {
    client: Client<HttpConnector, Full<Bytes>>,
    /// Each command's path is added to this.
    address: Url,
}

#[derive(Debug, Deserialize)]
#[serde(untagged)]
pub enum Failure {
    /// With one of the standard's codes, such as `no such window`.
    Refused { error: String, message: String },
    #[serde(skip)]
    Unreachable(String),
    /// What answered is no WebDriver.
    #[serde(skip)]
    Unreadable(String),
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Refused { message, .. } => f.write_str(message),
            Self::Unreachable(reason) => write!(f, "its driver cannot be reached: {reason}"),
            Self::Unreadable(answer) => write!(f, "the answer is not a WebDriver's: {answer:.200}"),
        }
    }
}

#[derive(Serialize)]
#[serde(untagged, rename_all_fields = "camelCase")]
enum Parameters<'a> {
    None {},
    NewSession { capabilities: Capabilities },
    Address { url: &'a str },
    Script { script: &'a str, args: &'a [Json] },
    Search { using: &'a str, value: &'a str },
    Input { actions: [Input; 1] },
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Capabilities {
    always_match: Json,
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "camelCase")]
enum Input {
    Key { id: &'static str, actions: Vec<Stroke> },
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "camelCase")]
enum Stroke {
    KeyDown { value: char },
    KeyUp { value: char },
}

#[derive(Deserialize)]
struct Answer<T> {
    value: T,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct NewSession {
    session_id: String,
}

#[derive(Deserialize)]
struct Element {
    /// The standard fixes this key.
    #[serde(rename = "element-6066-11e4-a52e-4f735466cecf")]
    id: String,
}

impl Session {
    /// Has the driver at `address` start a browser.
    pub async fn start(address: &str, capabilities: Json) -> Result<Self, Failure> {
        let address = Url::parse(address).map_err(|error| unreachable(&error))?;
        let driver = Self { client: Client::builder(TokioExecutor::new()).build_http(), address };
        let capabilities = Capabilities { always_match: capabilities };
        let started: NewSession = driver.post("session", Parameters::NewSession { capabilities }).await?;
        Ok(Self { address: driver.address_of(&format!("session/{}", started.session_id)), ..driver })
    }

    pub async fn go_to(&self, url: &str) -> Result<(), Failure> {
        self.order("url", Parameters::Address { url }).await
    }

    /// The script's last argument is a function, which it calls with its result.
    pub async fn run_script(&self, script: &str, args: &[Json]) -> Result<Json, Failure> {
        self.post("execute/async", Parameters::Script { script, args }).await
    }

    pub async fn click(&self, selector: &str) -> Result<(), Failure> {
        let found: Element =
            self.post("element", Parameters::Search { using: "css selector", value: selector }).await?;
        self.order(&format!("element/{}/click", found.id), Parameters::None {}).await
    }

    /// Presses and releases each key in turn.
    pub async fn press(&self, keys: impl IntoIterator<Item = char>) -> Result<(), Failure> {
        let strokes = keys.into_iter().flat_map(|value| [Stroke::KeyDown { value }, Stroke::KeyUp { value }]);
        let keyboard = Input::Key { id: "keyboard", actions: strokes.collect() };
        self.order("actions", Parameters::Input { actions: [keyboard] }).await
    }

    pub async fn get<T: DeserializeOwned>(&self, command: &str) -> Result<T, Failure> {
        self.send(Method::GET, command, Vec::new()).await
    }

    /// A PNG.
    pub async fn screenshot(&self) -> Result<Vec<u8>, Failure> {
        let text: String = self.get("screenshot").await?;
        BASE64_STANDARD.decode(&text).map_err(|_| Failure::Unreadable(text))
    }

    pub async fn close(&self) -> Result<(), Failure> {
        self.send(Method::DELETE, "", Vec::new()).await.map(|IgnoredAny| ())
    }

    pub async fn post<T: DeserializeOwned>(&self, command: &str, parameters: impl Serialize) -> Result<T, Failure> {
        self.send(Method::POST, command, serde_json::to_vec(&parameters).expect("parameters have string keys")).await
    }

    /// For a command whose answer says nothing.
    async fn order(&self, command: &str, parameters: Parameters<'_>) -> Result<(), Failure> {
        self.post(command, parameters).await.map(|IgnoredAny| ())
    }

    async fn send<T: DeserializeOwned>(&self, method: Method, command: &str, body: Vec<u8>) -> Result<T, Failure> {
        let address = self.address_of(command);
        let mut request = Request::builder().method(method).uri(address.as_str());
        if !address.username().is_empty() || address.password().is_some() {
            let login = format!("{}:{}", address.username(), address.password().unwrap_or_default());
            request = request.header(AUTHORIZATION, format!("Basic {}", BASE64_STANDARD.encode(login)));
        }
        let request = request.header(CONTENT_TYPE, "application/json; charset=utf-8").body(Full::from(body));
        let request = request.map_err(|error| unreachable(&error))?;
        let response = self.client.request(request).await.map_err(|error| unreachable(&error))?;
        let is_success = response.status().is_success();
        let body = response.into_body().collect().await.map_err(|error| unreachable(&error))?.to_bytes();
        if is_success { value_in(&body) } else { Err(value_in(&body)?) }
    }

    fn address_of(&self, command: &str) -> Url {
        let path = format!("{}/{command}", self.address.path().trim_end_matches('/'));
        let mut address = self.address.clone();
        address.set_path(path.trim_end_matches('/'));
        address
    }
}

fn value_in<T: DeserializeOwned>(body: &[u8]) -> Result<T, Failure> {
    let answer: Result<Answer<T>, _> = serde_json::from_slice(body);
    answer.map(|answer| answer.value).map_err(|_| Failure::Unreadable(String::from_utf8_lossy(body).into_owned()))
}

/// Only the deepest cause tells a user anything.
fn unreachable(error: &dyn std::error::Error) -> Failure {
    error.source().map_or_else(|| Failure::Unreachable(error.to_string()), unreachable)
}
