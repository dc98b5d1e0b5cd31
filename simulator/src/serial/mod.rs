//! The box's serial line, as other programs reach it. Nothing here ever blocks.

mod announcement;
#[cfg(unix)]
mod link;
#[cfg(unix)]
mod pty;
mod tcp;

use std::net::SocketAddr;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::Result;

use crate::console;
use announcement::Announcement;
use tcp::TcpPort;

/// A client that has been quiet for this long is not in the middle of a conversation.
const CONVERSATION_GAP: Duration = Duration::from_millis(500);

/// One way in which clients reach the line.
trait Endpoint {
    /// What a client passes to `--port`.
    fn name(&self) -> String;

    /// Takes what has arrived, and says how much that was.
    fn read(&mut self, buffer: &mut [u8]) -> usize;

    /// Sends what fits. As on a real line, what nobody listens to is lost.
    fn write(&mut self, bytes: &[u8]);
}

/// A pseudo-terminal and perhaps a TCP port, both on the same line.
pub(crate) struct SerialPort {
    // Dropped in this order, so that nothing names a port that has gone.
    _announcement: Option<Announcement>,
    #[cfg(unix)]
    _link: Option<link::Link>,
    endpoints: Vec<Box<dyn Endpoint>>,
    names: Vec<String>,
    last_input: Option<Instant>,
}

impl SerialPort {
    /// Opens the line and announces it to host-tool. The `link` appears last, so whoever waits for
    /// it finds everything ready.
    pub(crate) fn open(link: Option<&Path>, listen: Option<SocketAddr>) -> Result<Self> {
        let mut endpoints: Vec<Box<dyn Endpoint>> = Vec::new();
        #[cfg(unix)]
        endpoints.push(Box::new(pty::Pty::open()?));
        #[cfg(not(unix))]
        let listen = {
            anyhow::ensure!(
                link.is_none(),
                "this system has no pseudo-terminals; use --listen"
            );
            listen.or(Some((std::net::Ipv4Addr::LOCALHOST, 0).into()))
        };
        if let Some(address) = listen {
            endpoints.push(Box::new(TcpPort::bind(address)?));
        }
        let mut names: Vec<_> = endpoints.iter().map(|endpoint| endpoint.name()).collect();
        let announcement = Announcement::make(&names[0]).inspect_err(|error| {
            console::say(&format!("warning: host-tool will need --port: {error:#}"));
        });
        #[cfg(unix)]
        let made = link
            .map(|path| link::Link::make(path, Path::new(&names[0])))
            .transpose()?;
        names.extend(link.map(|path| path.display().to_string()));
        Ok(Self {
            _announcement: announcement.ok(),
            #[cfg(unix)]
            _link: made,
            endpoints,
            names,
            last_input: None,
        })
    }

    /// Every name of the line.
    pub(crate) fn names(&self) -> &[String] {
        &self.names
    }

    /// Whether a client has just spoken, and so may be waiting for an answer.
    pub(crate) fn is_busy(&self) -> bool {
        self.last_input
            .is_some_and(|at| at.elapsed() < CONVERSATION_GAP)
    }

    /// Up to `limit` bytes from the clients.
    pub(crate) fn read(&mut self, limit: usize) -> Vec<u8> {
        let mut bytes = vec![0; limit];
        let mut count = 0;
        for endpoint in &mut self.endpoints {
            if count < limit {
                count += endpoint.read(&mut bytes[count..]);
            }
        }
        if count > 0 {
            self.last_input = Some(Instant::now());
        }
        bytes.truncate(count);
        bytes
    }

    /// Sends `bytes` to every client.
    pub(crate) fn write(&mut self, bytes: &[u8]) {
        if !bytes.is_empty() {
            self.endpoints
                .iter_mut()
                .for_each(|endpoint| endpoint.write(bytes));
        }
    }
}
