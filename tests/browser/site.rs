//! A folder of pages, on loopback or on the disk.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::path::PathBuf;

use crate::sandbox::Sandbox;

impl Sandbox {
    /// The address that a double click on this file opens.
    pub fn url(&self, name: &str) -> String {
        url::Url::from_file_path(self.path(name)).unwrap().into()
    }
}

/// Serves a folder on loopback until the test ends. `extra` is put in each page, before its own scripts.
pub fn serve(folder: PathBuf, extra: &'static str) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    let answer = move |mut stream: TcpStream, folder: PathBuf| {
        let head: Vec<String> =
            BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
        let path = head.first()?.split(' ').nth(1)?.trim_start_matches('/');
        let mut body = std::fs::read(folder.join(path)).unwrap_or_default();
        let kind = if path.ends_with(".html") {
            "text/html"
        } else if path.ends_with(".css") {
            "text/css"
        } else {
            "text/javascript"
        };
        if kind == "text/html" {
            body = String::from_utf8_lossy(&body).replacen("<head>", &format!("<head>{extra}"), 1).into_bytes();
        }
        write!(stream, "HTTP/1.0 200 OK\r\nContent-Type: {kind}\r\n\r\n").and_then(|()| stream.write_all(&body)).ok()
    };
    std::thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let folder = folder.clone();
            std::thread::spawn(move || answer(stream, folder));
        }
    });
    address
}
