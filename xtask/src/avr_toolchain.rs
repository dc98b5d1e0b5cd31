//! Sets cargo up for the AVR, which has no prebuilt standard library.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Result, bail};

use crate::shell::{Run, cargo, command, is_on_path, root};

const SOURCES: &str = "lib/rustlib/src/rust/library";

pub(crate) struct AvrToolchain {
    /// A rustup toolchain to use instead of the current one.
    name: Option<String>,
    /// The standard library's sources, if they are not where cargo looks.
    sources: Option<PathBuf>,
}

impl AvrToolchain {
    /// Finds the pinned compiler and the sources, and fetches what is missing.
    pub(crate) fn prepare() -> Result<Self> {
        let pin_file = fs::read_to_string(root().join("firmware-avr/rust-toolchain.toml"))?;
        let pinned = pin_file.rsplit('"').nth(1).unwrap_or_default();
        let mut toolchain = Self {
            name: None,
            sources: None,
        };
        if toolchain.version()? != pinned {
            if is_on_path("rustup") && install_toolchain(pinned) {
                toolchain.name = Some(pinned.into());
            } else {
                eprintln!(
                    "warning: the firmware is tested with Rust {pinned}. Run `cargo xtask test` before flashing this build."
                );
            }
        }
        toolchain.sources = toolchain.find_sources()?;
        Ok(toolchain)
    }

    /// Cargo, in the firmware's workspace.
    pub(crate) fn cargo(&self, arguments: &str) -> Command {
        let mut cargo = self.choose(cargo(arguments));
        cargo
            .current_dir(root().join("firmware-avr"))
            .env("CARGO_TARGET_DIR", root().join("target/avr"))
            .env("RUSTC_BOOTSTRAP", "1")
            // Flags meant for the PC would replace the chip's.
            .env_remove("RUSTFLAGS")
            .env_remove("CARGO_ENCODED_RUSTFLAGS");
        if let Some(sources) = &self.sources {
            cargo.env("__CARGO_TESTS_ONLY_SRC_ROOT", sources);
        }
        cargo
    }

    fn choose(&self, mut command: Command) -> Command {
        if let Some(name) = &self.name {
            command.env("RUSTUP_TOOLCHAIN", name);
        }
        command
    }

    fn version(&self) -> Result<String> {
        let line = self.choose(command("rustc --version")).read()?;
        Ok(line
            .split_whitespace()
            .nth(1)
            .unwrap_or_default()
            .to_owned())
    }

    fn find_sources(&self) -> Result<Option<PathBuf>> {
        let version = self.version()?;
        let sysroot = PathBuf::from(self.choose(command("rustc --print sysroot")).read()?);
        let copy = root().join(format!("target/rust-src-{version}"));
        if sysroot.join(SOURCES).is_dir() {
            return Ok(None);
        }
        if !copy.join(SOURCES).is_dir() {
            eprintln!("Fetching the sources of Rust's standard library.");
            if self
                .choose(command("rustup component add rust-src"))
                .succeeds()
            {
                return Ok(None);
            }
            if !is_on_path("micromamba") {
                bail!(
                    "the firmware needs the standard library's sources: run `rustup component add rust-src`"
                );
            }
            eprintln!("rustup cannot, so they come from conda-forge.");
            let fetch = format!(
                "micromamba create --yes --quiet --channel conda-forge rust-src={version} --prefix"
            );
            command(&fetch).arg(&copy).stdout(std::io::stderr()).run()?;
        }
        Ok(Some(copy.join(SOURCES)))
    }
}

fn install_toolchain(name: &str) -> bool {
    command(&format!("rustup run {name} rustc --version")).succeeds() || {
        eprintln!("Installing Rust {name}, which the firmware is pinned to.");
        let install = format!(
            "rustup toolchain install {name} --profile minimal --component rust-src,clippy"
        );
        command(&install).run().is_ok()
    }
}
