//! `tune2048 browser --webdriver`, against a mock.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::mpsc;

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, assert_has};

/// A WebDriver on loopback that answers each request with the next of `answers`. Gives its address, and the head
/// of each request.
fn mock_driver(answers: Vec<(u16, Value)>) -> (String, mpsc::Receiver<String>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    let (seen, requests) = mpsc::channel();
    std::thread::spawn(move || {
        for ((status, value), stream) in answers.into_iter().zip(listener.incoming().flatten()) {
            let mut reader = BufReader::new(&stream);
            let head: Vec<String> =
                reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
            let length = head.iter().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
            reader.read_exact(&mut vec![0; length.unwrap_or(0)]).unwrap();
            seen.send(head.join("\n")).unwrap();
            let body = json!({ "value": value });
            write!(&stream, "HTTP/1.0 {status} X\r\nContent-Type: application/json\r\n\r\n{body}").unwrap();
        }
    });
    (address, requests)
}

fn refusal(error: &str) -> (u16, Value) {
    let message = "it went wrong\n  (and this is why)\nStacktrace:\n#0 0x55d0 <unknown>";
    (500, json!({ "error": error, "message": message, "stacktrace": "" }))
}

#[test]
fn a_driver_is_found_at_its_whole_path_and_its_refusal_is_shown_whole() {
    for (path, error, request) in [
        ("/wd/hub", "session not created", "POST /wd/hub/session "),
        ("/wd/hub/", "unknown error", "POST /wd/hub/session "),
        ("", "invalid argument", "POST /session "),
    ] {
        let (address, requests) = mock_driver(vec![refusal(error)]);
        let (_, stderr) = Sandbox::new().expect(1, &format!("browser about:blank --webdriver http://{address}{path}"));
        assert_has(&requests.recv().unwrap(), &[request]);
        assert_has(&stderr, &["it went wrong\n  (and this is why)\n"]);
        assert!(!stderr.contains("0x55d0"), "{stderr}");
    }
}

#[test]
fn a_later_command_keeps_the_path_and_its_error_is_shown_whole() {
    let session = (200, json!({ "sessionId": "7", "capabilities": {} }));
    let (address, requests) = mock_driver(vec![session, refusal("unknown error")]);
    let stderr = Sandbox::new().refused(&format!("browser {address}/game --webdriver {address}/wd/hub"));
    assert_has(&requests.iter().nth(1).unwrap(), &[" /wd/hub/session/7/url "]);
    assert_has(&stderr, &["it went wrong\n  (and this is why)\n"]);
}

#[test]
fn a_login_in_the_address_is_sent_and_a_closed_window_is_named() {
    let session = (200, json!({ "sessionId": "7", "capabilities": {} }));
    let (address, requests) = mock_driver(vec![session, (200, Value::Null), refusal("no such window")]);
    let (_, stderr) = Sandbox::new().expect(1, &format!("browser about:blank --webdriver http://ada:2048@{address}"));
    assert_has(&requests.recv().unwrap(), &["authorization: Basic YWRhOjIwNDg="]);
    assert_has(&stderr, &["the browser window was closed"]);
}

#[test]
fn a_server_that_is_no_driver_is_called_so() {
    let (address, _requests) = mock_driver(vec![(404, json!("not found"))]);
    let (_, stderr) = Sandbox::new().expect(1, &format!("browser about:blank --webdriver {address}"));
    assert_has(&stderr, &["is not a WebDriver's", "check that a WebDriver is listening"]);
}
