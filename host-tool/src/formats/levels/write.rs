//! Writes level files: a level to a line or a picture, always with `0x`.

use std::fmt;

use firmware_core::{Board, Cell, Name};

use super::{Level, LevelFile};
use crate::LevelPack;

/// Row 0 to 3 of `board`, as `O..O`.
pub(crate) fn picture_row(board: Board, row: u8) -> String {
    let mark = |column| {
        if board.contains(Cell::at(column, row)) {
            'O'
        } else {
            '.'
        }
    };
    (0..4).map(mark).collect()
}

impl Level {
    /// A level with no comments, to be written as a picture or as hex.
    pub(crate) fn new(board: Board, as_picture: bool) -> Self {
        Self {
            board,
            beside: vec![String::new(); if as_picture { 4 } else { 1 }],
            ..Self::default()
        }
    }

    fn comments(&self) -> impl Iterator<Item = &String> {
        self.above
            .iter()
            .chain(&self.beside)
            .filter(|it| !it.is_empty())
    }
}

impl LevelFile {
    /// `pack` in hex, with each level's par beside it.
    pub(crate) fn of(pack: &LevelPack) -> Self {
        let level = |&board: &Board| Level {
            board,
            beside: vec![par_comment(board)],
            ..Level::default()
        };
        Self {
            name: Some(pack.name),
            levels: pack.levels.iter().map(level).collect(),
            ..Self::default()
        }
    }

    /// Adds a line at the top of the file.
    pub(crate) fn with_comment(mut self, comment: &str) -> Self {
        self.head.push(format!("# {comment}"));
        self
    }

    /// Changes a level. A comment that only gives its par is kept true.
    pub(crate) fn set_board(&mut self, index: usize, board: Board) {
        let level = &mut self.levels[index];
        let old = par_comment(level.board);
        for comment in level.above.iter_mut().chain(&mut level.beside) {
            if *comment == old {
                *comment = par_comment(board);
            }
        }
        level.board = board;
    }

    /// Removes a level. Its comments stay where it was, as they may be about more than that level.
    pub(crate) fn remove(&mut self, index: usize) {
        let level = self.levels.remove(index);
        let par = par_comment(level.board);
        let kept = level.comments().filter(|&comment| *comment != par).cloned();
        let below = match self.levels.get_mut(index) {
            Some(next) => &mut next.above,
            None => &mut self.tail,
        };
        below.splice(..0, kept);
    }
}

fn par_comment(board: Board) -> String {
    format!("# par {}", board.par())
}

/// In quotes where it would otherwise be read as a comment or as quoted.
fn spell_name(name: Name) -> String {
    let name = name.as_str();
    if name.contains(['#', '"']) || name.contains("//") {
        format!("\"{}\"", name.replace('\\', "\\\\").replace('"', "\\\""))
    } else {
        name.into()
    }
}

impl fmt::Display for LevelFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut lines = Vec::new();
        // A comment that has moved must not pass for a picture row.
        let safe = |comment: &str| {
            let is_plain = comment.starts_with("//")
                || comment.starts_with('#') && super::lines::is_plain_comment(comment);
            if comment.is_empty() || is_plain {
                comment.to_owned()
            } else {
                format!("// {comment}")
            }
        };
        let beside =
            |text: &str, comment: &str| format!("{text}  {}", safe(comment)).trim_end().to_owned();
        lines.extend(self.head.iter().map(|comment| safe(comment)));
        if let Some(name) = self.name {
            lines.push(beside(
                &format!("name: {}", spell_name(name)),
                &self.name_comment,
            ));
        }
        let mut after_picture = false;
        for level in &self.levels {
            let wants_gap = after_picture || level.is_picture() && level.above.is_empty();
            let has_gap = lines.last().is_none_or(String::is_empty)
                || level.above.first().is_some_and(String::is_empty);
            if wants_gap && !has_gap {
                lines.push(String::new());
            }
            lines.extend(level.above.iter().map(|comment| safe(comment)));
            after_picture = level.is_picture();
            if after_picture {
                let rows = (0..4).zip(&level.beside);
                lines.extend(
                    rows.map(|(row, comment)| beside(&picture_row(level.board, row), comment)),
                );
            } else {
                lines.push(beside(
                    &format!("0x{}", level.board),
                    &level.beside.concat(),
                ));
            }
        }
        lines.extend(self.tail.iter().map(|comment| safe(comment)));
        lines.iter().try_for_each(|line| writeln!(f, "{line}"))
    }
}
