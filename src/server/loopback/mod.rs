//! The workbench as `serve` runs it: over HTTP, with threads behind it.

mod assets;
mod body;
mod guard;
mod http;
mod tuners;

use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;

use base::error::{Error, Result};
use engine::cancel::Cancel;
pub(super) use tuners::Tuners;

use super::Workbench;
use crate::system::confinement;

pub struct Server {
    listener: TcpListener,
    served: Arc<Served>,
}

struct Served {
    port: u16,
    /// Every address begins with it.
    secret: String,
    workbench: Workbench,
}

impl Server {
    /// From here on, this process keeps to its working folder and runs nobody's code. Port 0 is any free one.
    pub fn bind(port: u16, threads: usize) -> Result<Self> {
        let refused = |error| {
            Error::input(format!("cannot listen on port {port}: {error}"))
                .help("choose another with --port; --port 0 takes any free one")
        };
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(refused)?;
        let folder = Some(confinement::confine_to_the_working_folder()?);
        let served = Served {
            port: listener.local_addr().map_err(refused)?.port(),
            secret: guard::new_secret()?,
            workbench: Workbench { folder, threads, tuners: Tuners::default(), rows: Default::default() },
        };
        Ok(Self { listener, served: Arc::new(served) })
    }

    pub fn address(&self) -> String {
        format!("http://{}:{}/{}/", Ipv4Addr::LOCALHOST, self.served.port, self.served.secret)
    }

    /// Answers until `closing` is requested. Then it has its runs save themselves, and gives their folders.
    pub fn run(self, closing: &Cancel) -> Result<Vec<crate::folder::Folder>> {
        let served = http::serve(self.listener, &self.served, closing);
        let stopped = self.served.workbench.tuners.stop_all();
        served.map(|()| stopped).map_err(|error| Error::failure(format!("the server failed: {error}")))
    }
}
