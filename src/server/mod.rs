//! The workbench: a page on this machine's loopback, with the engine behind it.

mod api;
mod assets;
mod catalogue;
mod guard;
mod http;
mod reply;
mod tuners;

use std::net::{Ipv4Addr, TcpListener};
use std::path::Path;
use std::sync::Arc;

use base::error::{Error, Result};
use engine::cancel::Cancel;

use crate::system::confinement;

pub struct Server {
    listener: TcpListener,
    workbench: Arc<Workbench>,
}

/// What all requests share. The page keeps its own game, text and sliders, so they are not here.
struct Workbench {
    port: u16,
    /// Every address begins with it.
    secret: String,
    folder: &'static Path,
    threads: usize,
    tuners: tuners::Tuners,
    rows: api::runs::Rows,
}

impl Server {
    /// From here on, this process keeps to its working folder and starts no other program. Port 0 is any free one.
    pub fn bind(port: u16, threads: usize) -> Result<Self> {
        let refused = |error| {
            Error::input(format!("cannot listen on port {port}: {error}"))
                .help("choose another with --port; --port 0 takes any free one")
        };
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(refused)?;
        let workbench = Workbench {
            port: listener.local_addr().map_err(refused)?.port(),
            secret: guard::new_secret()?,
            folder: confinement::confine_to_the_working_folder()?,
            threads,
            tuners: tuners::Tuners::default(),
            rows: api::runs::Rows::default(),
        };
        Ok(Self { listener, workbench: Arc::new(workbench) })
    }

    pub fn address(&self) -> String {
        format!("http://{}:{}/{}/", Ipv4Addr::LOCALHOST, self.workbench.port, self.workbench.secret)
    }

    /// Answers until `closing` is requested. Then it has its runs save themselves, and gives their folders.
    pub fn run(self, closing: &Cancel) -> Result<Vec<crate::folder::Folder>> {
        let served = http::serve(self.listener, &self.workbench, closing);
        let stopped = self.workbench.tuners.stop_all();
        served.map(|()| stopped).map_err(|error| Error::failure(format!("the server failed: {error}")))
    }
}
