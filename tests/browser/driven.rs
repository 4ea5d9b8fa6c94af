//! Headless Chromium or Firefox, driven as a reader would use it.

use std::net::{TcpListener, TcpStream};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::session::Session;

/// WebDriver's codes for keys that have no character.
pub mod key {
    pub const TAB: char = '\u{e004}';
    pub const ENTER: char = '\u{e007}';
    pub const ESCAPE: char = '\u{e00c}';
    pub const END: char = '\u{e010}';
    pub const HOME: char = '\u{e011}';
    pub const LEFT: char = '\u{e012}';
    pub const UP: char = '\u{e013}';
    pub const RIGHT: char = '\u{e014}';
    pub const DOWN: char = '\u{e015}';
}

#[derive(Clone, Copy, Debug)]
pub enum Screen {
    Phone,
    Desktop,
}

#[derive(Clone, Copy, Debug)]
pub enum Scheme {
    Light,
    Dark,
}

pub struct Browser {
    driver: Child,
    runtime: tokio::runtime::Runtime,
    session: Session,
}

impl Browser {
    /// On a phone.
    pub fn open(url: &str) -> Self {
        Self::open_on(Screen::Phone, url)
    }

    pub fn open_on(screen: Screen, url: &str) -> Self {
        let mut args =
            vec!["--headless", "--disable-gpu", "--disable-background-networking", "--disable-component-update"];
        #[cfg(unix)]
        args.extend(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
        let chromium = Self::start("chromedriver", json!({ "goog:chromeOptions": { "args": args } }));
        chromium.show_on(screen);
        chromium.go_to(url);
        chromium
    }

    /// It cannot pose as a phone, nor change its colours.
    pub fn firefox() -> Self {
        Self::start("geckodriver", json!({ "moz:firefoxOptions": { "args": ["-headless"] } }))
    }

    fn start(driver: &str, capabilities: Value) -> Self {
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let started =
            Command::new(driver).arg(format!("--port={port}")).stdout(Stdio::null()).stderr(Stdio::null()).spawn();
        let driver = started.unwrap_or_else(|error| panic!("{driver} is not installed: {error}"));
        while TcpStream::connect(("127.0.0.1", port)).is_err() {
            std::thread::sleep(Duration::from_millis(20));
        }
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let session = runtime.block_on(Session::start(&format!("http://127.0.0.1:{port}"), capabilities)).unwrap();
        Self { driver, runtime, session }
    }

    /// Goes to a new tab, and gives the handle of the present one.
    pub fn open_tab(&self) -> Value {
        let present = self.runtime.block_on(self.session.get("window")).unwrap();
        self.switch_to(&self.post("window/new", json!({ "type": "tab" }))["handle"]);
        present
    }

    pub fn switch_to(&self, tab: &Value) {
        self.post("window", json!({ "handle": tab }));
    }

    pub fn back(&self) {
        self.post("back", json!({}));
    }

    /// With a finger, from a point of the screen.
    pub fn swipe(&self, [x, y]: [i32; 2], [across, down]: [i32; 2]) {
        let to = |x, y| json!({ "type": "pointerMove", "x": x, "y": y, "duration": 20 });
        let [press, lift] = ["pointerDown", "pointerUp"].map(|kind| json!({ "type": kind, "button": 0 }));
        let actions = [to(x, y), press, to(x + across, y + down), lift];
        let finger =
            json!({ "type": "pointer", "id": "finger", "parameters": { "pointerType": "touch" }, "actions": actions });
        self.post("actions", json!({ "actions": [finger] }));
    }

    #[track_caller]
    pub fn assert_is_readable(&self) {
        let (_, script) = include_str!("unreadable.js").split_once('\n').unwrap();
        assert_eq!(self.value(script), json!([]));
    }

    pub fn go_to(&self, url: &str) {
        self.runtime.block_on(self.session.go_to(url)).unwrap();
    }

    pub fn reload(&self) {
        self.post("refresh", json!({}));
    }

    pub fn show_on(&self, screen: Screen) {
        let metrics = match screen {
            Screen::Phone => json!({ "width": 380, "height": 800, "deviceScaleFactor": 1, "mobile": true }),
            Screen::Desktop => json!({ "width": 1280, "height": 720, "deviceScaleFactor": 1, "mobile": false }),
        };
        self.devtools("Emulation.setDeviceMetricsOverride", metrics);
    }

    pub fn show_in(&self, scheme: Scheme) {
        let name = format!("{scheme:?}").to_lowercase();
        let features = json!([{ "name": "prefers-color-scheme", "value": name }]);
        self.devtools("Emulation.setEmulatedMedia", json!({ "features": features }));
    }

    /// The value of a JavaScript expression. A promise is awaited.
    #[track_caller]
    pub fn value(&self, expression: &str) -> Value {
        self.post("execute/sync", json!({ "script": format!("return {expression}"), "args": [] }))
    }

    /// Waits until a JavaScript expression is truthy.
    #[track_caller]
    pub fn wait_until(&self, expression: &str) {
        let began = Instant::now();
        while self.value(&format!("Boolean({expression})")) != true {
            assert!(began.elapsed() < Duration::from_secs(60), "{expression} never held");
            std::thread::sleep(Duration::from_millis(50));
        }
    }

    #[track_caller]
    pub fn text(&self, selector: &str) -> String {
        self.value(&format!("document.querySelector('{selector}').textContent")).as_str().unwrap().to_owned()
    }

    #[track_caller]
    pub fn click(&self, selector: &str) {
        self.runtime.block_on(self.session.click(selector)).unwrap();
    }

    /// Presses and releases each key in turn, wherever the focus is.
    pub fn press(&self, keys: impl IntoIterator<Item = char>) {
        self.runtime.block_on(self.session.press(keys)).unwrap();
    }

    /// Saves what the screen shows as `NAME.png`, if `TUNE2048_SCREENSHOTS` names a folder for it.
    pub fn screenshot(&self, name: &str) {
        if let Some(folder) = screenshot_folder() {
            let picture = self.runtime.block_on(self.session.screenshot()).unwrap();
            std::fs::create_dir_all(&folder).unwrap();
            std::fs::write(folder.join(format!("{name}.png")), picture).unwrap();
        }
    }

    /// Saves the page's top and its first table, on each screen and in each scheme, if pictures are wanted.
    pub fn screenshots(&self, name: &str) {
        for screen in [Screen::Desktop, Screen::Phone].into_iter().filter(|_| screenshot_folder().is_some()) {
            self.show_on(screen);
            for (scheme, part) in [(Scheme::Light, "body"), (Scheme::Dark, "table")] {
                self.show_in(scheme);
                self.value(&format!("document.querySelector('{part}')?.scrollIntoView()"));
                self.screenshot(&format!("{name}-{screen:?}-{scheme:?}").to_lowercase());
            }
        }
    }

    /// The page fetched nothing, took no user's `<b>` for a tag, and needs no sideways scrolling.
    #[track_caller]
    pub fn assert_is_whole_and_fits_a_phone(&self) {
        assert_eq!(self.value("performance.getEntriesByType('resource').length"), 0);
        assert_eq!(self.value("document.querySelectorAll('b').length"), 0);
        assert_eq!(self.value("document.documentElement.scrollWidth"), 380);
        self.assert_is_readable();
    }

    /// A call in Chromium's own protocol, which chromedriver passes on.
    fn devtools(&self, command: &str, parameters: Value) {
        self.post("goog/cdp/execute", json!({ "cmd": command, "params": parameters }));
    }

    #[track_caller]
    fn post(&self, command: &str, parameters: Value) -> Value {
        self.runtime.block_on(self.session.post(command, parameters)).unwrap()
    }
}

fn screenshot_folder() -> Option<PathBuf> {
    std::env::var_os("TUNE2048_SCREENSHOTS").map(PathBuf::from)
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = self.runtime.block_on(self.session.close());
        let _ = self.driver.kill().and_then(|()| self.driver.wait());
    }
}
