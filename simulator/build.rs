//! Says what to install when SDL2 is missing, which the linker would say only in its own way.

use std::env;
use std::path::PathBuf;
use std::process::Command;

const ADVICE: &str = "\
the simulator's window needs the SDL2 library, and the linker cannot find it.
Run `cargo xtask run`, which installs it, or install it yourself:
  Debian, Ubuntu   sudo apt-get install libsdl2-dev
  Fedora           sudo dnf install SDL2-devel
  Arch             sudo pacman -S sdl2-compat
  macOS            brew install sdl2, and add $(brew --prefix)/lib to LIBRARY_PATH
To play in the terminal without it, add --no-default-features.";

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let needed = env::var_os("CARGO_FEATURE_WINDOW").is_some() && env::var_os("DOCS_RS").is_none();
    // If nothing links at all, SDL2 is not what is wrong.
    if needed && links(&["-l", "SDL2"]) == Some(false) && links(&[]) == Some(true) {
        for line in ADVICE.lines() {
            println!("cargo::error={line}");
        }
    }
}

/// Whether an empty program links with these arguments, in the way that the simulator will.
fn links(arguments: &[&str]) -> Option<bool> {
    let folder = PathBuf::from(env::var_os("OUT_DIR")?);
    let source = folder.join("probe.rs");
    std::fs::write(&source, "fn main() {}").ok()?;
    let mut rustc = Command::new(env::var_os("RUSTC")?);
    rustc
        .arg(&source)
        .arg("--out-dir")
        .arg(&folder)
        .args(arguments);
    rustc.arg("--target").arg(env::var_os("TARGET")?);
    if let Ok(linker) = env::var("RUSTC_LINKER") {
        rustc.arg(format!("-Clinker={linker}"));
    }
    let flags = env::var("CARGO_ENCODED_RUSTFLAGS").unwrap_or_default();
    rustc.args(flags.split('\x1f').filter(|flag| !flag.is_empty()));
    Some(rustc.output().ok()?.status.success())
}
