//! What a script can demand of the box.

use std::fmt;
use std::path::PathBuf;

use anyhow::Result;
use firmware_core::{Board, Cell, Color};

use super::words::quoted;
use crate::action::Hex;
use crate::failure::Unmet;
use crate::panel_text;
use crate::rig::Rig;

#[derive(Debug, PartialEq)]
pub(super) enum Expectation {
    Lit(Board),
    Color(Cell, Color),
    /// Whether row 0 or 1 contains `text`.
    Text {
        row: usize,
        text: String,
        present: bool,
    },
    Picture(PathBuf),
    /// The box has sent these bytes since the last ones that were expected.
    Serial(Vec<u8>),
}

impl Expectation {
    /// Fails with [`Unmet`], and the panel, if the box is otherwise.
    pub(super) fn check(&self, rig: &mut Rig) -> Result<()> {
        let panel = rig.panel();
        let instead = match *self {
            Self::Lit(board) => {
                (panel.lit() != board).then(|| format!("{:04X} is lit", panel.lit().0))
            }
            Self::Color(cell, color) => {
                (panel.color(cell) != color).then(|| format!("{cell} is {}", panel.color(cell)))
            }
            Self::Text {
                row,
                ref text,
                present,
            } => {
                let shown = panel.text(row);
                (shown.contains(text) != present)
                    .then(|| format!("the row reads {}", quoted(&shown)))
            }
            Self::Picture(ref path) => rig.instruments.camera.compare(&panel, path)?,
            Self::Serial(ref bytes) => take_through(&mut rig.received, bytes),
        };
        instead.map_or(Ok(()), |instead| {
            let panel = panel_text::describe(&panel);
            Err(Unmet(format!("`{self}` failed: {instead}\n{}", panel.trim_end())).into())
        })
    }
}

/// Drops everything up to the end of `wanted`, or says what there is instead.
fn take_through(received: &mut Vec<u8>, wanted: &[u8]) -> Option<String> {
    match received
        .windows(wanted.len())
        .position(|bytes| bytes == wanted)
    {
        Some(start) => {
            received.drain(..start + wanted.len());
            None
        }
        None if received.is_empty() => Some("the box sent nothing".into()),
        None => Some(format!("the box sent {}", Hex(received))),
    }
}

/// The line of a script that expects it.
impl fmt::Display for Expectation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("expect ")?;
        match self {
            Self::Lit(board) => write!(f, "lit {:04X}", board.0),
            Self::Color(cell, color) => write!(f, "color {cell} {color}"),
            Self::Text { row, text, present } => {
                let no = if *present { "" } else { "no " };
                write!(f, "{no}text {} {}", row + 1, quoted(text))
            }
            Self::Picture(path) => write!(f, "picture {}", quoted(&path.to_string_lossy())),
            Self::Serial(bytes) => write!(f, "serial {}", Hex(bytes)),
        }
    }
}
