//! Starts a WebDriver and a browser on loopback, or joins a driver that is running. Nothing is ever downloaded.

use std::fmt::Display;
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use base::error::{Error, Result};
use serde::Serialize;
use tempfile::TempDir;

use super::webdriver::Session;
use crate::system::capture::plain;
use crate::system::child::Supervised;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Browser {
    /// Chromium or Chrome, with chromedriver
    #[value(alias = "chrome")]
    Chromium,
    /// Firefox, with geckodriver
    Firefox,
}

#[derive(clap::Args)]
pub struct Launch {
    /// The browser to start [default: the first whose driver is installed]
    #[arg(long)]
    browser: Option<Browser>,
    /// Join a running driver, such as http://localhost:4444, instead of starting one
    #[arg(long, value_name = "ADDRESS")]
    webdriver: Option<String>,
    /// Show no window
    #[arg(long)]
    headless: bool,
    /// Keep the browser's profile here, so that a game that was stopped is carried on the next time
    #[arg(long, value_name = "DIR")]
    profile: Option<PathBuf>,
}

/// A driver of our own. When it is dropped, it and its browser end, and then their scratch files go.
pub struct Driver {
    _process: Supervised,
    _scratch: TempDir,
}

impl Browser {
    fn driver(self) -> &'static str {
        match self {
            Self::Chromium => "chromedriver",
            Self::Firefox => "geckodriver",
        }
    }
}

/// A driver's message with all of its lines but the stack trace, which is of no use without its symbols.
pub fn useful_lines(message: impl Display) -> String {
    let message = plain(&message.to_string());
    let is_trace = |line: &str| ["Stacktrace:", "Backtrace:", "#0 0x"].iter().any(|start| line.starts_with(start));
    let lines: Vec<&str> = message.lines().take_while(|line| !is_trace(line.trim_start())).collect();
    lines.join("\n")
}

/// What a browser is started with. Which browser is left to its driver: on Ubuntu the `chromium` on the PATH is a
/// launcher, which the driver cannot run from within its snap.
#[derive(Serialize)]
struct BrowserOptions {
    args: Vec<String>,
}

/// Each driver reads its own options and ignores the other's.
#[derive(Serialize)]
struct Capabilities {
    #[serde(rename = "goog:chromeOptions")]
    chromium: BrowserOptions,
    #[serde(rename = "moz:firefoxOptions")]
    firefox: BrowserOptions,
}

impl Launch {
    pub async fn connect(&self) -> Result<(Session, Option<Driver>)> {
        let (address, driver) = match &self.webdriver {
            Some(address) if address.contains("://") => (address.clone(), None),
            Some(address) => (format!("http://{address}"), None),
            None => self.start_driver().map(|(address, driver)| (address, Some(driver)))?,
        };
        let session = Session::start(&address, self.capabilities()?).await.map_err(|error| {
            Error::failure(format!("the browser did not start: {}", useful_lines(error))).help(self.advice())
        })?;
        Ok((session, driver))
    }

    /// For a browser that did not start.
    fn advice(&self) -> String {
        const INSTALL: &str = "install Chromium or Firefox, in the version that its driver is for";
        match &self.webdriver {
            Some(address) => {
                format!("check that a WebDriver is listening at {address}, and that its browser is installed")
            }
            None if self.headless => INSTALL.to_owned(),
            None => format!("{INSTALL}; without a screen, add --headless"),
        }
    }

    fn start_driver(&self) -> Result<(String, Driver)> {
        let browsers = self.browser.map_or(vec![Browser::Chromium, Browser::Firefox], |browser| vec![browser]);
        let names: Vec<&str> = browsers.into_iter().map(Browser::driver).collect();
        let program = names.iter().find_map(|name| which::which(name).ok()).ok_or_else(|| {
            Error::failure(format!("found no {} on the PATH", names.join(" or ")))
                .help("install a browser with its driver (on Debian: apt install chromium chromium-driver), or give --webdriver")
        })?;
        let failed = |error| Error::failure(format!("cannot start {}: {error}", program.display()));
        let port = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))
            .and_then(|listener| listener.local_addr())
            .map_err(failed)?
            .port();
        let scratch = TempDir::new().map_err(failed)?;
        let mut command = Command::new(&program);
        command.arg(format!("--port={port}")).env("TMPDIR", scratch.path());
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        let mut process = Supervised::start(command).map_err(failed)?;
        let began = Instant::now();
        while TcpStream::connect((Ipv4Addr::LOCALHOST, port)).is_err() {
            if !matches!(process.exit_status(), Ok(None)) || began.elapsed() > Duration::from_secs(20) {
                return Err(Error::failure(format!("{} does not answer", program.display()))
                    .help("run it by itself to see why"));
            }
            std::thread::sleep(Duration::from_millis(20));
        }
        Ok((format!("http://127.0.0.1:{port}"), Driver { _process: process, _scratch: scratch }))
    }

    fn capabilities(&self) -> Result<serde_json::Value> {
        let quiet = [
            "--no-first-run",
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
            "--disable-quic",
        ];
        let mut chromium: Vec<String> =
            quiet.into_iter().chain(["--disable-dev-shm-usage", "--window-size=700,950"]).map(str::to_owned).collect();
        let mut firefox = Vec::new();
        if self.headless {
            chromium.extend(["--headless", "--disable-gpu"].map(str::to_owned));
            firefox.push("-headless".to_owned());
        }
        // Chromium does not start as root with its sandbox on.
        #[cfg(unix)]
        chromium.extend(rustix::process::geteuid().is_root().then(|| "--no-sandbox".to_owned()));
        if let Some(profile) = &self.profile {
            let absolute = std::fs::create_dir_all(profile).and_then(|()| std::path::absolute(profile));
            let profile = absolute.map_err(|error| Error::writing(profile, &error))?.display().to_string();
            chromium.push(format!("--user-data-dir={profile}"));
            firefox.extend(["-profile".to_owned(), profile]);
        }
        let chromium = BrowserOptions { args: chromium };
        let firefox = BrowserOptions { args: firefox };
        Ok(serde_json::to_value(Capabilities { chromium, firefox }).expect("strings are JSON"))
    }
}
