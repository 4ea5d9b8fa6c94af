//! Starts a WebDriver and a browser on loopback, or joins a driver that is running. Nothing is ever downloaded.

use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use base::error::{Error, Result};
use fantoccini::{Client, ClientBuilder};
use hyper_util::client::legacy::connect::HttpConnector;
use serde_json::json;
use tempfile::TempDir;

use crate::arena::child::Supervised;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Browser {
    Chromium,
    Firefox,
}

pub struct Launch {
    /// `None` takes the first whose driver is installed.
    pub browser: Option<Browser>,
    /// The address of a driver to join.
    pub webdriver: Option<String>,
    pub headless: bool,
    pub profile: Option<PathBuf>,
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

fn on_path(names: &[&str]) -> Option<PathBuf> {
    let folders: Vec<PathBuf> = std::env::split_paths(&std::env::var_os("PATH")?).collect();
    let mut files = names.iter().flat_map(|name| {
        folders.iter().map(move |folder| folder.join(format!("{name}{}", std::env::consts::EXE_SUFFIX)))
    });
    files.find(|file| file.is_file())
}

impl Launch {
    pub async fn connect(&self) -> Result<(Client, Option<Driver>)> {
        let (address, driver) = match &self.webdriver {
            Some(address) if address.contains("://") => (address.clone(), None),
            Some(address) => (format!("http://{address}"), None),
            None => self.start_driver().map(|(address, driver)| (address, Some(driver)))?,
        };
        let client =
            ClientBuilder::new(HttpConnector::new()).capabilities(self.capabilities()?).connect(&address).await;
        let client = client.map_err(|error| {
            let reason = error.to_string().lines().next().unwrap_or_default().to_owned();
            Error::failure(format!("the browser did not start: {reason}")).help(match (&driver, self.headless) {
                (None, _) => format!("check that a WebDriver is listening at {address}, and that its browser is installed"),
                (_, true) => "install Chromium or Firefox, in the version that its driver is for".to_owned(),
                (_, false) => "install Chromium or Firefox, in the version that its driver is for; without a screen, add --headless".to_owned(),
            })
        })?;
        Ok((client, driver))
    }

    fn start_driver(&self) -> Result<(String, Driver)> {
        let names: Vec<&str> = self
            .browser
            .map_or(vec![Browser::Chromium, Browser::Firefox], |browser| vec![browser])
            .into_iter()
            .map(Browser::driver)
            .collect();
        let program = on_path(&names).ok_or_else(|| {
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
        let mut process = Supervised::start(command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()))
            .map_err(failed)?;
        let began = Instant::now();
        while TcpStream::connect((Ipv4Addr::LOCALHOST, port)).is_err() {
            if !matches!(process.0.try_wait(), Ok(None)) || began.elapsed() > Duration::from_secs(20) {
                return Err(Error::failure(format!("{} does not answer", program.display()))
                    .help("run it by itself to see why"));
            }
            std::thread::sleep(Duration::from_millis(20));
        }
        Ok((format!("http://127.0.0.1:{port}"), Driver { _process: process, _scratch: scratch }))
    }

    /// Each driver reads its own options and ignores the other's.
    fn capabilities(&self) -> Result<fantoccini::wd::Capabilities> {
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
        let mut options = json!({ "args": chromium });
        if let Some(binary) = on_path(&["chromium", "chromium-browser"]).filter(|_| self.webdriver.is_none()) {
            options["binary"] = json!(binary.to_string_lossy());
        }
        let entries = [("goog:chromeOptions", options), ("moz:firefoxOptions", json!({ "args": firefox }))];
        Ok(entries.into_iter().map(|(key, value)| (key.to_owned(), value)).collect())
    }
}
