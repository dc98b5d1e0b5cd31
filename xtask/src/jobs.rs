//! The tasks that are a list of needs and a few commands.

use std::ffi::OsString;
use std::fs;
use std::process::Command;

use anyhow::Result;

use crate::avr_toolchain::AvrToolchain;
use crate::packages::{
    AVR_BUILD, EMULATOR, FLASHING, Installer, PEERS, TEST_TOOLS, VIRTUAL_DISPLAY, WINDOW,
};
use crate::shell::{Run, cargo, command, root};
use crate::{Part, firmware};

/// One of our programs, started in the user's folder so that their paths mean what they expect.
fn program(options: &str) -> Command {
    let mut cargo = command(&format!("cargo run {options} --manifest-path"));
    cargo.arg(root().join("Cargo.toml")).arg("--");
    cargo
}

pub(crate) fn run(installer: &Installer, args: &[OsString]) -> Result<()> {
    let emulates = args
        .iter()
        .any(|arg| arg.to_string_lossy().starts_with("--firmware"));
    let (needs, features) = if emulates {
        (EMULATOR, "--features avr")
    } else {
        (&[][..], "")
    };
    installer.ensure(&[WINDOW, needs])?;
    program(&format!("--release --package simulator {features}"))
        .args(args)
        .run()
}

pub(crate) fn test(installer: &Installer, args: &[OsString]) -> Result<()> {
    installer.ensure(&[
        WINDOW,
        AVR_BUILD,
        EMULATOR,
        FLASHING,
        VIRTUAL_DISPLAY,
        TEST_TOOLS,
    ])?;
    firmware::build(installer)?;
    cargo("test --workspace --all-features --no-fail-fast")
        .args(args)
        .run()
}

pub(crate) fn lint(installer: &Installer) -> Result<()> {
    installer.ensure(&[WINDOW, AVR_BUILD, EMULATOR])?;
    let avr = AvrToolchain::prepare()?;
    cargo("fmt --all --check").run()?;
    cargo("fmt --check --manifest-path firmware-avr/Cargo.toml").run()?;
    for selection in [
        "--workspace --all-targets --all-features",
        "--workspace --all-targets",
        // Alone, because in the workspace other crates turn these crates' features on.
        "--package firmware-core",
        "--package host-tool",
        "--package simulator --no-default-features",
        "--package simulator --no-default-features --features avr",
    ] {
        cargo(&format!("clippy --locked {selection} -- --deny warnings")).run()?;
    }
    avr.cargo("clippy --release --locked -- --deny warnings")
        .run()?;
    cargo("doc --workspace --all-features --no-deps")
        .env("RUSTDOCFLAGS", "--deny warnings")
        .run()
}

pub(crate) fn flash(installer: &Installer, args: &[OsString]) -> Result<()> {
    installer.ensure(&[AVR_BUILD, FLASHING])?;
    let hex = firmware::build(installer)?;
    program("--package host-tool")
        .arg("flash")
        .arg(hex)
        .args(args)
        .run()
}

pub(crate) fn bench(installer: &Installer, only: Option<Part>) -> Result<()> {
    let parts = [
        (
            Part::Firmware,
            &[WINDOW, AVR_BUILD, EMULATOR][..],
            "--package end-to-end --features avr --bench firmware",
        ),
        (
            Part::Simulator,
            &[WINDOW, VIRTUAL_DISPLAY],
            "--package simulator --bench targets",
        ),
        (Part::Solver, &[PEERS], "--package solver --bench targets"),
    ];
    for (part, needs, selection) in parts {
        if only.is_none_or(|only| only == part) {
            installer.ensure(needs)?;
            cargo(&format!("bench --quiet {selection}")).run()?;
        }
    }
    Ok(())
}

/// Runs each script in docs/pictures, which writes its pictures beside itself.
pub(crate) fn pictures() -> Result<()> {
    let folder = root().join("docs/pictures");
    for entry in fs::read_dir(&folder)? {
        let script = entry?.path();
        if script
            .extension()
            .is_some_and(|extension| extension == "txt")
        {
            let mut simulator = program("--quiet --package simulator --no-default-features");
            simulator
                .current_dir(&folder)
                .args(["--headless", "--script"])
                .arg(script)
                .run()?;
        }
    }
    Ok(())
}
