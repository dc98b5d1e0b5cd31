//! Results to standard output and messages to standard error, without ever panicking.

use std::io::{self, Write};

use anyhow::{Context, Result};

/// Writes a line to standard error.
pub(crate) fn say(message: &str) {
    // There is nowhere left to report that this failed.
    writeln!(io::stderr(), "{message}").ok();
}

/// Writes to standard output. A reader that has gone away does not change a script's verdict.
fn print(text: &str) -> Result<()> {
    let mut stdout = io::stdout();
    match stdout
        .write_all(text.as_bytes())
        .and_then(|()| stdout.flush())
    {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome.context("cannot write to standard output"),
    }
}

/// Output that can be held back while the terminal view has the screen.
#[derive(Default)]
pub(crate) struct Console {
    held: Option<Held>,
    latest: String,
}

#[derive(Default)]
struct Held {
    results: String,
    messages: Vec<String>,
}

impl Console {
    /// Prints a result.
    pub(crate) fn print(&mut self, text: &str) -> Result<()> {
        match &mut self.held {
            Some(held) => held.results.push_str(text),
            None => print(text)?,
        }
        Ok(())
    }

    /// Reports something worth keeping.
    pub(crate) fn say(&mut self, message: String) {
        match &mut self.held {
            Some(held) => held.messages.push(message.clone()),
            None => say(&message),
        }
        self.latest = message;
    }

    /// Tells whoever is looking at a view, and nobody else.
    pub(crate) fn mention(&mut self, message: String) {
        self.latest = message;
    }

    /// The last thing said or mentioned.
    pub(crate) fn latest(&self) -> &str {
        &self.latest
    }

    /// Keeps everything until [`Console::release`].
    pub(crate) fn hold(&mut self) {
        self.held.get_or_insert_default();
    }

    /// Writes what was held back.
    pub(crate) fn release(&mut self) -> Result<()> {
        let held = self.held.take().unwrap_or_default();
        held.messages.iter().for_each(|message| say(message));
        print(&held.results)
    }
}
