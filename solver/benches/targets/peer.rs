//! Compiles and runs the C++ programs that the solver is measured against.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::Result;

/// A compiled peer.
pub(crate) struct Peer(PathBuf);

impl Peer {
    /// Compiles `peers/NAME.cpp` into `folder`, with everything this processor has switched on.
    pub(crate) fn compile(name: &str, flags: &[&str], folder: &Path) -> Result<Self> {
        let sources = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/targets/peers");
        let program = folder.join(name);
        let status = Command::new("g++")
            .args(["-std=c++17", "-O3", "-march=native", "-o"])
            .args([&program, &sources.join(name).with_extension("cpp")])
            .args(flags)
            .status();
        if !status.is_ok_and(|status| status.success()) {
            let needs = "the benchmark needs g++, libm4ri-dev and libntl-dev";
            return Err(format!("cannot compile {name}: {needs}").into());
        }
        Ok(Self(program))
    }

    /// The best time of `runs` runs in seconds, and the peer's answer.
    pub(crate) fn run(&self, runs: u32, args: &[&str]) -> Result<(f64, u64)> {
        let mut command = Command::new(&self.0);
        command.current_dir(self.0.parent().ok_or("no folder")?);
        let output = command.arg(runs.to_string()).args(args).output()?;
        let text = String::from_utf8(output.stdout)?;
        match text.trim().split_once(' ') {
            Some((time, answer)) if output.status.success() => Ok((time.parse()?, answer.parse()?)),
            _ => Err(format!("{} failed: {}", self.0.display(), output.status).into()),
        }
    }
}
