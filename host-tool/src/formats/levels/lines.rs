//! Sorts the lines of a level file by what is on them.

use firmware_core::{Board, Name};

use super::words::{self, mark};
use crate::formats::{Problem, quote};

pub(super) struct Line {
    /// From 1.
    pub(super) number: usize,
    pub(super) content: Content,
    /// With its `#` or `//`. A title becomes one too.
    pub(super) comment: String,
}

/// How a board was written, which is what tells the meaning of [`Content::Digits`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Notation {
    BareHex,
    PrefixedHex,
    Other,
}

pub(super) enum Content {
    Nothing,
    Name(Name),
    /// The four marks of a picture row.
    Row(String),
    Boards(Vec<(Board, Notation)>),
    /// One word like `1010`, which is a row or hex, or four, which are one board or four.
    Digits(Vec<String>),
}

/// The lines, and whether they are source code.
pub(super) fn sort(text: &str, warnings: &mut Vec<Problem>) -> Result<(Vec<Line>, bool), Problem> {
    let mut sorter = Sorter::default();
    let mut lines = Vec::new();
    for (number, text) in (1..).zip(text.lines()) {
        let mut warn = |cause| warnings.push(Problem::at(number, cause));
        let sorted = sorter.sort(number, text.trim(), &mut warn);
        let (content, comment) = sorted.map_err(|cause| Problem::at(number, cause))?;
        sorter.started |= !matches!(content, Content::Nothing | Content::Name(_));
        lines.push(Line {
            number,
            content,
            comment,
        });
    }
    if let Some(line) = sorter.comment_opened {
        return Err(Problem::at(line, "this /* comment is never closed"));
    }
    if sorter.depth > 0 {
        let cause = "the array has no closing brace, so levels may be missing";
        return Err(Problem::at(lines.len(), cause));
    }
    Ok((lines, sorter.is_code))
}

#[derive(Default)]
struct Sorter {
    /// The line of a `/*` that is still open.
    comment_opened: Option<usize>,
    /// A title or a level has been seen, so it is too late for a title.
    started: bool,
    is_code: bool,
    has_array: bool,
    /// Open braces.
    depth: usize,
}

impl Sorter {
    fn sort(
        &mut self,
        number: usize,
        line: &str,
        warn: &mut dyn FnMut(String),
    ) -> Result<(Content, String), String> {
        if self.comment_opened.is_none() {
            if let Some(name) = words::parse_name_line(line) {
                return name.map(|(name, comment)| (Content::Name(name), comment.into()));
            }
            if let Some((marks, comment)) = picture_row(line).filter(|_| self.depth == 0) {
                let content = if words::is_binary(&marks, 4) && line.starts_with(&marks) {
                    Content::Digits(vec![marks])
                } else {
                    Content::Row(marks)
                };
                return Ok((content, comment.into()));
            }
            check_misdrawn_row(line, warn)?;
        }
        let (text, comment) = self.strip_comments(number, line);
        let is_rule = text.len() > 5 && text.trim_matches(['=', '-']).is_empty();
        if is_rule {
            return Ok((Content::Nothing, format!("# {line}")));
        }
        let values = self.strip_code(&text, warn)?;
        let in_array = self.depth > 0 || values.contains('{');
        self.depth += values.matches('{').count();
        self.depth = self.depth.saturating_sub(values.matches('}').count());
        match boards(values, in_array) {
            Ok(content) => Ok((content, comment)),
            Err(_) if !self.started && !in_array && words::is_title(&text) => {
                self.started = true;
                warn(format!("{} is taken as a title", quote(&text)));
                Ok((Content::Nothing, format!("# {line}")))
            }
            Err(cause) if !self.started && !in_array => Err(format!(
                "{cause} (if this line is a title, put # before it)"
            )),
            Err(cause) => Err(cause),
        }
    }

    /// The line without its comments, and the comments in a form that runs to the line's end.
    fn strip_comments(&mut self, number: usize, mut rest: &str) -> (String, String) {
        let (mut text, mut comments) = (String::new(), Vec::new());
        while !rest.is_empty() {
            if self.comment_opened.is_some() {
                let (inside, after) = rest.split_once("*/").unwrap_or((rest, ""));
                if inside.len() < rest.len() {
                    self.comment_opened = None;
                }
                comments.push(format!("// {}", inside.trim()));
                rest = after;
                continue;
            }
            let opens = |&(at, _): &(usize, char)| {
                ["#", "//", "/*"]
                    .iter()
                    .any(|opener| rest[at..].starts_with(opener))
            };
            let start = rest
                .char_indices()
                .find(opens)
                .map_or(rest.len(), |it| it.0);
            let (before, comment) = rest.split_at(start);
            text += before;
            text.push(' ');
            let Some(inside) = comment.strip_prefix("/*") else {
                comments.push(comment.into());
                break;
            };
            self.comment_opened = Some(number);
            rest = inside;
        }
        (text.trim().into(), comments.join(" ").trim().into())
    }

    /// What is left of `text` without the declaration of an array or the code around one.
    fn strip_code<'a>(
        &mut self,
        text: &'a str,
        warn: &mut dyn FnMut(String),
    ) -> Result<&'a str, String> {
        let Some((declaration, value)) = text.split_once('=') else {
            return Ok(text);
        };
        let value = value.trim();
        if !declaration.starts_with(char::is_alphabetic)
            || words::split(declaration)
                .iter()
                .any(|word| board(word).is_ok())
        {
            return Ok(text);
        }
        if value.starts_with(['{', '[']) || value.is_empty() && declaration.contains('[') {
            if self.has_array {
                return Err("this is a second array; keep only the one with the levels".into());
            }
            (self.is_code, self.has_array) = (true, true);
            return Ok(value);
        }
        if value.ends_with(';') && !words::mentions_board(value) {
            self.is_code = true;
            warn(format!("{} is taken as code, not as a level", quote(text)));
            return Ok("");
        }
        Ok(text)
    }
}

fn boards(text: &str, in_array: bool) -> Result<Content, String> {
    let words = words::split(text);
    let is_decimal = |word: &str| word.len() < 16 && word.bytes().all(|b| b.is_ascii_digit());
    if in_array && let Some(word) = words.iter().find(|word| is_decimal(word)) {
        return Err(format!(
            "{} is decimal in C but hex in a level file; write it as hex with 0x in front",
            quote(word)
        ));
    }
    let all_binary = |len| words.iter().all(|word| words::is_binary(word, len));
    Ok(match words.len() {
        0 => Content::Nothing,
        1 | 4 if all_binary(4) => Content::Digits(words.into_iter().map(String::from).collect()),
        // A picture that went through a spreadsheet, and sixteen spaced digits.
        4 if words
            .iter()
            .all(|word| word.len() == 1 && word.chars().all(is_mark)) =>
        {
            Content::Row(words.concat())
        }
        16 if all_binary(1) => Content::Boards(vec![board(&words.concat())?]),
        _ => Content::Boards(words.into_iter().map(board).collect::<Result<_, _>>()?),
    })
}

pub(super) fn board(word: &str) -> Result<(Board, Notation), String> {
    let notation = if words::is_bare_hex(word) && !words::is_binary(word, 4) {
        Notation::BareHex
    } else if words::has_hex_prefix(word) {
        Notation::PrefixedHex
    } else {
        Notation::Other
    };
    Ok((words::parse_board(word)?, notation))
}

fn is_mark(character: char) -> bool {
    mark(character).is_some()
}

fn is_only_marks(text: &str) -> bool {
    text.chars().all(|c| is_mark(c) || c.is_whitespace())
}

/// The marks and the comment of a line that is four marks.
fn picture_row(line: &str) -> Option<(String, &str)> {
    let mut visible = line.char_indices().filter(|(_, c)| !c.is_whitespace());
    let (last, _) = visible.clone().nth(3).filter(|&(_, c)| is_mark(c))?;
    let marks: String = visible.by_ref().take(4).map(|(_, c)| c).collect();
    let (row, rest) = line.split_at(last + 1);
    // `# ---` is a comment, and `0x10` a number.
    let is_comment = row.len() == 5 && row.starts_with("# ");
    let is_number =
        words::has_hex_prefix(row) && words::is_binary(&row[2..], 2) && row.contains('1');
    if !is_only_marks(row) || is_comment || is_number {
        return None;
    }
    let comment = rest.trim_start();
    let apart = comment.len() < rest.len();
    let ends_here = match comment.strip_prefix('#') {
        // More marks, unless they are plainly set off: `O..O # 1`.
        Some(words) if is_only_marks(words) => apart && row.len() == 4 && words.starts_with(' '),
        // `##### Title` is a comment.
        Some(_) => apart || !row.starts_with('#'),
        None => comment.is_empty() || comment.starts_with("//"),
    };
    ends_here.then_some((marks, comment))
}

/// A row of the wrong width must not lose its cells from a `#` onwards unnoticed.
fn check_misdrawn_row(line: &str, warn: &mut dyn FnMut(String)) -> Result<(), String> {
    let (before, comment) = words::split_comment(line);
    if comment.is_empty() || !is_only_marks(line) || before.is_empty() && !line.contains('.') {
        return Ok(());
    }
    let cells = line.chars().filter(|&c| is_mark(c)).count();
    let cause = format!("{} has {cells} cells, and a picture row has 4", quote(line));
    if before.is_empty() {
        if cells <= 6 && !line.starts_with("# ..") {
            warn(format!("{cause}, so it is taken as a comment"));
        }
    } else if !words::split(before)
        .iter()
        .all(|word| words::has_hex_prefix(word) || word.len() == 16)
    {
        return Err(cause);
    }
    Ok(())
}

/// Whether a `#` comment stays one wherever it is put: alone on a line, or beside a row.
pub(super) fn is_plain_comment(comment: &str) -> bool {
    picture_row(comment).is_none() && (comment.starts_with("# ") || !is_only_marks(comment))
}
