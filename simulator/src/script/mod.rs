//! Scripts: a command a line, in simulated time. `docs/scripts.md` describes the language.

mod expect;
mod parse;
mod player;
mod recorder;
mod source;
mod words;

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::action::{Action, Millis};
use crate::eeprom_file::EepromImage;
use expect::Expectation;
pub(crate) use player::Player;
pub(crate) use recorder::Recorder;

/// A script that has been checked from end to end.
#[derive(Debug, Default)]
pub(crate) struct Script {
    /// What messages call it.
    name: String,
    pub(crate) start: Start,
    steps: Vec<Step>,
}

/// What a script says of the box before it is switched on.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Start {
    pub(crate) seed: Option<u64>,
    pub(crate) firmware: Option<PathBuf>,
    pub(crate) eeprom: Option<Box<EepromImage>>,
}

#[derive(Debug, PartialEq)]
struct Step {
    line: usize,
    command: Command,
}

#[derive(Debug, PartialEq)]
enum Command {
    /// Runs until this long after the start.
    RunTo(Millis),
    Act(Action),
    Expect(Expectation),
    Show,
    Screenshot(PathBuf),
    StartGif(PathBuf),
    StopGif,
}

impl Script {
    /// Reads a script from a file, or from standard input for `-`.
    pub(crate) fn load(path: &Path) -> Result<Self> {
        let name = match path == Path::new("-") {
            true => "standard input".into(),
            false => path.display().to_string(),
        };
        let script = parse::parse(&name, &source::read(path)?)?;
        if script.steps.is_empty() {
            crate::console::say(&format!("warning: {name} has nothing to run"));
        }
        Ok(script)
    }
}
