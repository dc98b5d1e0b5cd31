//! Reads a script's text, however an editor saved it.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

const MOST_MEGABYTES: u64 = 64;

/// The text at `path`, or on standard input for `-`, with `\n` between its lines.
pub(super) fn read(path: &Path) -> Result<String> {
    let read = || -> Result<String> {
        let source: Box<dyn Read> = match path == Path::new("-") {
            true => Box::new(io::stdin()),
            false => Box::new(File::open(path)?),
        };
        let limit = MOST_MEGABYTES << 20;
        let mut bytes = Vec::new();
        source.take(limit + 1).read_to_end(&mut bytes)?;
        ensure!(
            bytes.len() as u64 <= limit,
            "it is larger than {MOST_MEGABYTES} MB"
        );
        decode(&bytes)
    };
    read().with_context(|| format!("cannot read the script {}", path.display()))
}

fn decode(bytes: &[u8]) -> Result<String> {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let (pairs, []) = bytes.as_chunks() else {
            bail!("it ends in the middle of a UTF-16 character");
        };
        Ok(String::from_utf16_lossy(&Vec::from_iter(
            pairs.iter().copied().map(unit),
        )))
    };
    // Commands are ASCII, so a comment in an old encoding does no harm.
    let text = match bytes {
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes)?,
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes)?,
        [0xEF, 0xBB, 0xBF, rest @ ..] | rest => String::from_utf8_lossy(rest).into_owned(),
    };
    ensure!(!text.contains('\0'), "it is not a text file");
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_encodings_and_line_ends_make_no_difference() {
        let saved: [&[u8]; 4] = [
            b"a\r\nb",
            b"\xEF\xBB\xBFa\rb",
            b"\xFF\xFEa\0\n\0b\0",
            b"\xFE\xFF\0a\0\n\0b",
        ];
        for bytes in saved {
            assert_eq!(decode(bytes).unwrap(), "a\nb");
        }
        assert!(decode(b"\x7FELF\0\0").is_err());
        assert!(decode(b"\xFF\xFEa\0b").is_err());
    }
}
