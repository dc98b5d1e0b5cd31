//! The command line: what can be typed, and which module does it.

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::Shell;

use crate::error::Result;
use crate::output;

/// Uploads levels and colors to the Lights Out Arcade Box, and solves any Lights Out board.
#[derive(Parser)]
#[command(name = "host-tool", version)]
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
    pub(crate) port: Option<String>,
    /// Print the result as JSON
    #[arg(long, global = true)]
    pub(crate) json: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Print a shell's completion script
    #[command(after_help = "Example:\n  host-tool completions bash > host-tool.bash")]
    Completions {
        /// The shell
        shell: Shell,
    },
}

impl Command {
    fn run(self, _globals: &Globals) -> Result<()> {
        match self {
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
