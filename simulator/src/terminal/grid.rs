//! A screenful of characters.

use crate::styled::{KEY_CAP, Line, Style};

/// An sRGB color.
pub(super) type Rgb = [u8; 3];

/// One place on the screen.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Mark {
    pub(super) character: char,
    pub(super) ink: Rgb,
    pub(super) paper: Rgb,
}

impl Mark {
    /// The view brings its own dark ground, so that lights look lit on a white terminal too.
    pub(super) const BLANK: Self = Self::plain(crate::draw::BACKDROP);

    pub(super) const fn plain(paper: Rgb) -> Self {
        Self {
            character: ' ',
            ink: paper,
            paper,
        }
    }
}

#[derive(Default)]
pub(super) struct Grid {
    pub(super) columns: usize,
    pub(super) marks: Vec<Mark>,
}

impl Grid {
    pub(super) fn new(columns: usize, rows: usize) -> Self {
        Self {
            columns,
            marks: vec![Mark::BLANK; columns * rows],
        }
    }

    pub(super) fn rows(&self) -> usize {
        self.marks.len() / self.columns.max(1)
    }

    /// Does nothing outside the grid.
    pub(super) fn put(&mut self, column: usize, row: usize, mark: Mark) {
        if column < self.columns
            && let Some(place) = self.marks.get_mut(row * self.columns + column)
        {
            *place = mark;
        }
    }

    pub(super) fn write(&mut self, column: usize, row: usize, line: &Line) {
        for (offset, &(character, style)) in line.0.iter().enumerate() {
            let paper = if style == Style::Key {
                KEY_CAP
            } else {
                Mark::BLANK.paper
            };
            self.put(
                column + offset,
                row,
                Mark {
                    character,
                    ink: style.color(),
                    paper,
                },
            );
        }
    }
}
