//! Runs the real programs in a scratch folder, away from the user's data, display and devices.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::time::{Duration, Instant};

use tempfile::TempDir;

use crate::programs::binary;

/// Far longer than anything takes: it only turns a hang into a failure.
pub(crate) const PATIENCE: Duration = Duration::from_secs(60);

/// Polls `ready` until it is true, and fails the test, naming `what`, if it never is.
#[track_caller]
pub fn wait_until(what: &str, mut ready: impl FnMut() -> bool) {
    let start = Instant::now();
    while !ready() {
        assert!(start.elapsed() < PATIENCE, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// A working folder with a data folder of its own.
pub struct Sandbox(TempDir);

impl Default for Sandbox {
    fn default() -> Self {
        Self(TempDir::new().expect("a scratch folder"))
    }
}

impl Sandbox {
    /// The path of `name` inside the sandbox.
    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    /// Creates a file.
    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).expect("the sandbox is writable");
    }

    /// The bytes of a file.
    #[track_caller]
    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// One of our programs, set up to run in the sandbox.
    pub fn command(&self, program: &str, args: &[&str]) -> Command {
        let mut command = Command::new(binary(program));
        command
            .args(args)
            .current_dir(self.0.path())
            .env("LIGHTS_OUT_DATA_DIR", self.path("data"))
            .stdin(Stdio::null());
        for name in [
            "LIGHTS_OUT_PORT",
            "DISPLAY",
            "WAYLAND_DISPLAY",
            "SDL_VIDEODRIVER",
            "NO_COLOR",
        ] {
            command.env_remove(name);
        }
        command
    }

    /// Runs `host-tool` to its end.
    pub fn host_tool(&self, args: &[&str]) -> Outcome {
        Outcome::of(&mut self.command("host-tool", args))
    }

    /// Runs `simulator` to its end.
    pub fn simulator(&self, args: &[&str]) -> Outcome {
        Outcome::of(&mut self.command("simulator", args))
    }

    /// Starts a headless simulator whose serial port is `port` in the sandbox.
    #[track_caller]
    pub fn serve(&self, args: &[&str]) -> Running {
        let port = self.path("port");
        // A killed simulator leaves its link behind, which would pass for the new one.
        fs::remove_file(&port).ok();
        let mut command = self.command("simulator", &["--headless", "--serial", "port"]);
        let running = Running::start(command.args(args));
        wait_until("the simulator's serial port", || port.exists());
        running
    }
}

/// A program in the background, killed when dropped.
pub struct Running(pub Child);

impl Running {
    /// Starts `command`.
    pub fn start(command: &mut Command) -> Self {
        Self(command.spawn().expect("the program starts"))
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

/// What a finished program left behind.
#[derive(Debug)]
pub struct Outcome {
    /// The exit code, or `None` after a signal.
    pub code: Option<i32>,
    /// Standard output.
    pub stdout: String,
    /// Standard error.
    pub stderr: String,
}

impl From<Output> for Outcome {
    fn from(output: Output) -> Self {
        Self {
            code: output.status.code(),
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        }
    }
}

impl Outcome {
    /// Runs `command` to its end.
    pub fn of(command: &mut Command) -> Self {
        command.output().expect("the program starts").into()
    }

    /// Asserts the exit code.
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "\n{}{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that standard output contains `text`.
    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert!(
            self.stdout.contains(text),
            "no {text:?} in\n{}",
            self.stdout
        );
        self
    }

    /// Asserts that standard error contains `text`.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(
            self.stderr.contains(text),
            "no {text:?} in\n{}",
            self.stderr
        );
        self
    }

    /// Standard output, parsed.
    #[track_caller]
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).expect("standard output is JSON")
    }
}
