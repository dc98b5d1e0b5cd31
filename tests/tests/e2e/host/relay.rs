//! Serial ports of the tests' own: a silent one, and a cable to the simulator that misbehaves.

use std::fs::File;
use std::io::{Read, Write};
use std::os::fd::AsFd;
use std::os::unix::fs::OpenOptionsExt;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};

use end_to_end::Sandbox;
use nix::fcntl::{FcntlArg, FdFlag, fcntl};
use nix::poll::{PollFd, PollFlags, poll};
use nix::sys::termios::{SetArg, cfmakeraw, tcgetattr, tcsetattr};

/// A pseudo-terminal with nothing behind it but the test.
pub(super) struct BarePort {
    pub(super) name: String,
    pub(super) far_end: File,
    /// Kept open, so that the far end does not see a hang-up between clients.
    _near_end: File,
}

impl BarePort {
    pub(super) fn new() -> Self {
        let pty = nix::pty::openpty(None, None).unwrap();
        for end in [&pty.master, &pty.slave] {
            fcntl(end, FcntlArg::F_SETFD(FdFlag::FD_CLOEXEC)).unwrap();
        }
        let mut settings = tcgetattr(&pty.slave).unwrap();
        cfmakeraw(&mut settings);
        tcsetattr(&pty.slave, SetArg::TCSANOW, &settings).unwrap();
        Self {
            name: nix::unistd::ttyname(&pty.slave)
                .unwrap()
                .display()
                .to_string(),
            far_end: pty.master.into(),
            _near_end: pty.slave.into(),
        }
    }

    /// What has been sent since the last call.
    pub(super) fn heard(&self) -> Vec<u8> {
        waiting(&self.far_end)
    }
}

/// What can be read within a moment.
fn waiting(mut file: &File) -> Vec<u8> {
    let mut bytes = vec![0; 4096];
    let ready = poll(&mut [PollFd::new(file.as_fd(), PollFlags::POLLIN)], 2u8) == Ok(1);
    let len = if ready {
        file.read(&mut bytes).unwrap_or(0)
    } else {
        0
    };
    bytes.truncate(len);
    bytes
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Direction {
    ToBox,
    ToHost,
}

/// Passes bytes between a port of its own and the sandbox's simulator. Dropping it pulls the plug.
pub(super) struct Relay {
    pub(super) port: String,
    sent: Arc<Mutex<Vec<u8>>>,
    unplugged: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
}

impl Relay {
    /// `meddle` gets each byte and gives what arrives in its place, which is written by itself.
    pub(super) fn start(
        sandbox: &Sandbox,
        mut meddle: impl FnMut(Direction, u8) -> Vec<u8> + Send + 'static,
    ) -> Self {
        let mut options = File::options();
        options
            .read(true)
            .write(true)
            .custom_flags(nix::libc::O_NOCTTY);
        let simulator = options.open(sandbox.path("port")).unwrap();
        let host = BarePort::new();
        let mut relay = Self {
            port: host.name.clone(),
            sent: Arc::default(),
            unplugged: Arc::default(),
            thread: None,
        };
        let (sent, unplugged) = (relay.sent.clone(), relay.unplugged.clone());
        relay.thread = Some(thread::spawn(move || {
            while !unplugged.load(SeqCst) {
                let from_host = host.heard();
                sent.lock().unwrap().extend(&from_host);
                for (direction, bytes, mut to) in [
                    (Direction::ToBox, from_host, &simulator),
                    (Direction::ToHost, waiting(&simulator), &host.far_end),
                ] {
                    for byte in bytes {
                        to.write_all(&meddle(direction, byte)).unwrap();
                    }
                }
            }
        }));
        relay
    }

    /// All that the host has sent.
    pub(super) fn sent(&self) -> Vec<u8> {
        self.sent.lock().unwrap().clone()
    }
}

impl Drop for Relay {
    fn drop(&mut self) {
        self.unplugged.store(true, SeqCst);
        self.thread.take().map(JoinHandle::join);
    }
}
