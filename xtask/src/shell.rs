//! Runs other programs.

use std::env;
use std::fmt;
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};

use anyhow::{Context, Result, ensure};

/// The top folder of the checkout.
pub(crate) fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .parent()
        .expect("xtask is inside the workspace")
}

/// A program with arguments that are separated by spaces.
pub(crate) fn command(line: &str) -> Command {
    let mut words = line.split_whitespace();
    let mut command = Command::new(words.next().unwrap_or_default());
    command.args(words);
    command
}

/// Cargo, at the top of the checkout.
pub(crate) fn cargo(arguments: &str) -> Command {
    let mut cargo = command(&format!("cargo {arguments}"));
    cargo.current_dir(root());
    cargo
}

pub(crate) fn is_on_path(program: &str) -> bool {
    let file = format!("{program}{}", env::consts::EXE_SUFFIX);
    env::split_paths(&env::var_os("PATH").unwrap_or_default())
        .any(|folder| folder.join(&file).is_file())
}

/// A program that ended badly. Its exit code becomes ours.
#[derive(Debug)]
pub(crate) struct Failed {
    line: String,
    status: ExitStatus,
}

impl Failed {
    pub(crate) fn code(&self) -> Option<u8> {
        self.status.code()?.try_into().ok()
    }
}

impl fmt::Display for Failed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` failed ({})", self.line, self.status)
    }
}

impl std::error::Error for Failed {}

pub(crate) trait Run {
    /// The command as it would be typed.
    fn line(&self) -> String;
    /// Runs it, with its output showing.
    fn run(&mut self) -> Result<()>;
    /// Runs it, and returns what it prints.
    fn read(&mut self) -> Result<String>;
    /// Whether it can be run and succeeds. It prints nothing.
    fn succeeds(&mut self) -> bool;
}

impl Run for Command {
    fn line(&self) -> String {
        let words = [self.get_program()].into_iter().chain(self.get_args());
        words
            .map(|word| word.to_string_lossy())
            .collect::<Vec<_>>()
            .join(" ")
    }

    fn run(&mut self) -> Result<()> {
        let status = self
            .status()
            .with_context(|| format!("cannot start `{}`", self.line()))?;
        ensure!(
            status.success(),
            Failed {
                line: self.line(),
                status
            }
        );
        Ok(())
    }

    fn read(&mut self) -> Result<String> {
        let output = self.stderr(Stdio::inherit()).output();
        let output = output.with_context(|| format!("cannot start `{}`", self.line()))?;
        ensure!(
            output.status.success(),
            Failed {
                line: self.line(),
                status: output.status
            }
        );
        Ok(String::from_utf8_lossy(&output.stdout)
            .trim_end()
            .to_owned())
    }

    fn succeeds(&mut self) -> bool {
        self.output().is_ok_and(|output| output.status.success())
    }
}
