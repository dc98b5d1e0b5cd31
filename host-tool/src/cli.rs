//! The command line: what can be typed, and which module does it.

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::Shell;

use crate::commands::{backup, check, colors, generate, info, levels, monitor};
use crate::error::Result;
use crate::puzzles::PuzzleCommand;
use crate::{editor, flash, output, selftest};

const EXAMPLES: &str = "Examples:
  host-tool check my-levels.txt
  host-tool upload-levels my-levels.txt
  host-tool info --port /dev/ttyUSB0

Exit codes: 0 success, 1 a failed device or an unsolvable board, 2 bad usage or a bad file.";

/// Uploads levels and colors to the Lights Out Arcade Box, and solves any Lights Out board.
#[derive(Parser)]
#[command(name = "host-tool", version, after_help = EXAMPLES)]
struct Cli {
    #[command(flatten)]
    globals: Globals,
    #[command(subcommand)]
    command: Command,
}

/// The options that every command takes, before or after its name.
#[derive(clap::Args)]
#[command(next_help_heading = "Global options")]
pub(crate) struct Globals {
    /// The box's serial port, or tcp://HOST:PORT for a simulator started with --listen
    #[arg(long, short, global = true, env = "LIGHTS_OUT_PORT")]
    port: Option<String>,
    /// Print the result as JSON
    #[arg(long, global = true)]
    pub(crate) json: bool,
}

impl Globals {
    /// The port that the user named. An empty variable names none.
    pub(crate) fn port(&self) -> Option<&str> {
        self.port.as_deref().filter(|port| !port.is_empty())
    }
}

#[derive(Subcommand)]
enum Command {
    /// List serial ports and running simulators, without opening any
    #[command(after_help = "Example:\n  host-tool ports --json")]
    Ports,
    /// Show the box's firmware, packs, schemes, progress, free room and error counts
    #[command(after_help = "Example:\n  host-tool info --port /dev/ttyUSB0")]
    Info,
    UploadLevels(levels::Upload),
    DownloadLevels(levels::Download),
    UploadColors(colors::Upload),
    DownloadColors(colors::Download),
    Backup(backup::Backup),
    Restore(backup::Restore),
    Reset(backup::Reset),
    /// Show the box's lights and text live, and press its buttons with the mouse or keys
    ///
    /// With --json, or without a terminal, it prints what the box shows now and ends.
    #[command(after_help = "Examples:\n  host-tool monitor\n  host-tool monitor --json")]
    Monitor,
    /// Walk through every LED, segment and button, and name the faulty ones
    #[command(
        after_help = "Examples:\n  host-tool selftest\n  host-tool selftest --json > report.json"
    )]
    Selftest,
    Flash(flash::Flash),
    Check(check::Check),
    Generate(generate::Generate),
    Edit(editor::Edit),
    #[command(flatten)]
    Puzzle(PuzzleCommand),
    /// Print a shell's completion script
    #[command(after_help = "Example:\n  host-tool completions bash > host-tool.bash")]
    Completions {
        /// The shell
        shell: Shell,
    },
}

impl Command {
    fn run(self, globals: &Globals) -> Result<()> {
        match self {
            Self::Ports => info::ports(globals),
            Self::Info => info::info(globals),
            Self::UploadLevels(command) => command.run(globals),
            Self::DownloadLevels(command) => command.run(globals),
            Self::UploadColors(command) => command.run(globals),
            Self::DownloadColors(command) => command.run(globals),
            Self::Backup(command) => command.run(globals),
            Self::Restore(command) => command.run(globals),
            Self::Reset(command) => command.run(globals),
            Self::Monitor => monitor::run(globals),
            Self::Selftest => selftest::run(globals),
            Self::Flash(command) => command.run(globals),
            Self::Check(command) => command.run(globals),
            Self::Generate(command) => command.run(globals),
            Self::Edit(command) => command.run(globals),
            Self::Puzzle(command) => command.run(globals.json),
            Self::Completions { shell } => {
                // Through a buffer, because the generator panics on a closed pipe.
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Cli::command(), "host-tool", &mut script);
                output::print_bytes(&script)
            }
        }
    }
}

/// Runs the `host-tool` command with this process's arguments.
pub fn run() -> ExitCode {
    let Cli { globals, command } = Cli::parse();
    match command.run(&globals) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => error.report(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_options_do_not_clash() {
        Cli::command().debug_assert();
    }
}
