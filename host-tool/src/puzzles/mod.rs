//! The commands that need no box: they solve, explain and play Lights Out on any board.

mod analyze;
mod busy;
mod drawing;
mod grid_file;
mod input;
mod json;
mod lesson;
mod options;
mod play;
mod reveal;
mod sizes;
mod solve;

use crate::error::{Error, Result};

#[derive(clap::Subcommand)]
pub(crate) enum PuzzleCommand {
    /// Find the fewest presses that turn a board dark, or prove that none do
    #[command(after_help = solve::EXAMPLES)]
    Solve(solve::Solve),
    /// Explain a size: its nullity, quiet patterns, chase remedies and polynomials
    #[command(after_help = analyze::EXAMPLES)]
    Analyze(analyze::Analyze),
    /// List the nullity of every square or rectangle up to a bound
    #[command(after_help = sizes::EXAMPLES)]
    Sizes(sizes::Sizes),
    /// Play Lights Out in the terminal
    #[command(after_help = play::EXAMPLES)]
    Play(play::Play),
    /// Find the presses that draw a photo, and play them or save them as a GIF
    #[command(after_help = reveal::EXAMPLES)]
    Reveal(reveal::Reveal),
}

impl PuzzleCommand {
    pub(crate) fn run(self, json: bool) -> Result<()> {
        match self {
            Self::Solve(solve) => solve.run(json),
            Self::Analyze(analyze) => analyze.run(json),
            Self::Sizes(sizes) => sizes.run(json),
            Self::Play(play) => play.run(json),
            Self::Reveal(reveal) => reveal.run(json),
        }
    }
}

impl From<solver::Error> for Error {
    fn from(error: solver::Error) -> Self {
        Self::bad_input(error)
    }
}
