//! `serve`, running in a sandbox, and a client for it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::sandbox::Sandbox;

pub struct Server {
    pub process: Child,
    /// As in `127.0.0.1:2048`.
    pub host: String,
    /// The secret with which every path begins, after a slash.
    pub root: String,
}

pub struct Answer {
    pub status: u16,
    pub head: String,
    pub body: String,
}

impl Server {
    pub fn start(sandbox: &Sandbox) -> Self {
        Self::start_with(sandbox, |_| {})
    }

    pub fn start_with(sandbox: &Sandbox, prepare: impl Fn(&mut Command)) -> Self {
        let mut command = sandbox.command("serve --port 0 --threads 1");
        prepare(&mut command);
        let mut process = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let address = BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let (host, secret) = address.strip_prefix("http://").unwrap().trim_end_matches('/').split_once('/').unwrap();
        Self { process, host: host.to_owned(), root: format!("/{secret}") }
    }

    /// Sends these very bytes.
    pub fn exchange(&self, request: &str) -> Answer {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        // A server that refuses early may close before it has read everything.
        let _ = stream.write_all(request.as_bytes());
        let mut bytes = Vec::new();
        let _ = stream.read_to_end(&mut bytes);
        let text = String::from_utf8(bytes).unwrap();
        let (head, body) = text.split_once("\r\n\r\n").unwrap();
        Answer { status: head[9..12].parse().unwrap(), head: head.to_owned(), body: body.to_owned() }
    }

    /// In HTTP/1.0, whose answers are not cut into chunks.
    pub fn post(&self, name: &str, request: &Value) -> Answer {
        let body = request.to_string();
        let head = format!("Host: {}\r\nContent-Type: application/json\r\nContent-Length: {}", self.host, body.len());
        self.exchange(&format!("POST {}/api/{name} HTTP/1.0\r\n{head}\r\n\r\n{body}", self.root))
    }

    /// The last line of the answer.
    #[track_caller]
    pub fn call(&self, name: &str, request: Value) -> Value {
        let answer = self.post(name, &request);
        let last: Value = serde_json::from_str(answer.body.lines().last().unwrap()).unwrap();
        assert!(answer.status == 200 && last.get("error").is_none(), "{name} {request}: {last}");
        last
    }

    /// The message and the help.
    #[track_caller]
    pub fn refused(&self, name: &str, request: Value) -> String {
        let answer = self.post(name, &request);
        assert_eq!(answer.status, 400, "{name} {request}: {}", answer.body);
        let error = &serde_json::from_str::<Value>(&answer.body).unwrap()["error"];
        format!("{} ({})", error["message"].as_str().unwrap(), error["help"].as_str().unwrap_or_default())
    }

    /// A new one, for a quick search.
    pub fn draft(&self, source: &str) -> Value {
        self.call(
            "keep-draft",
            serde_json::json!({ "name": "mine", "source": source, "settings": { "search": "greedy" } }),
        )
    }

    /// Waits until the run's row fits, and gives it.
    #[track_caller]
    pub fn wait_for_run(&self, path: &str, fits: impl Fn(&Value) -> bool) -> Value {
        let began = Instant::now();
        loop {
            let row = self.call("run", path.into());
            if fits(&row) {
                return row;
            }
            assert!(began.elapsed() < Duration::from_secs(120), "{row}");
            std::thread::sleep(Duration::from_millis(20));
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}
