//! What the host asks of the box.

use super::{ErrorCode, MAX_CHUNK, Packet, REPLY};
use crate::{Board, Frame, Profile};

/// Something that is uploaded in chunks. An empty record means that nothing is uploaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Record {
    /// The pack's [`Name`](crate::Name), then each board with its low byte first.
    Levels = 0,
    /// Each [`Scheme`](crate::Scheme) in its stored form.
    Schemes = 1,
}

/// A request. Unless it says otherwise, the reply's body is empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Request<'a> {
    /// Answered with a [`Greeting`](super::Greeting).
    Hello,
    /// Answered with a [`Status`](super::Status).
    Status,
    /// Answered with part of a committed record.
    Read {
        /// Which record.
        record: Record,
        /// Where to start.
        offset: u16,
        /// How many bytes, up to [`MAX_CHUNK`].
        len: u8,
    },
    /// Writes part of a record's spare copy. The reply comes after the last EEPROM write has ended.
    Write {
        /// Which record.
        record: Record,
        /// Where to start.
        offset: u16,
        /// Up to [`MAX_CHUNK`] bytes.
        data: &'a [u8],
    },
    /// Checks the spare copy, makes it the record and puts it to use, all or nothing.
    Commit {
        /// Which record.
        record: Record,
        /// Its whole length.
        len: u16,
        /// The [`checksum`](super::checksum) of all of it.
        checksum: u16,
    },
    /// Answered with the bytes of the [`Profile`].
    GetProfile,
    /// Replaces the [`Profile`], all or nothing. The reply comes once it is saved.
    SetProfile(&'a [u8; Profile::LEN]),
    /// Answered with a [`PanelState`](super::PanelState).
    GetPanel,
    /// Holds these buttons down, as a finger would, and lets the others go. Allow 3 ms for a press
    /// to count, and 15 ms for a release.
    Hold(Board),
    /// Shows the bytes of a [`Frame`]. Meanwhile the game stands still and ignores the buttons.
    Show(&'a [u8; Frame::LEN]),
    /// Ends [`Request::Show`] and [`Request::Hold`] without waiting for them to lapse.
    Release,
}

const HELLO: u8 = 1;
const STATUS: u8 = 2;
const READ: u8 = 3;
const WRITE: u8 = 4;
const COMMIT: u8 = 5;
const GET_PROFILE: u8 = 6;
const SET_PROFILE: u8 = 7;
const GET_PANEL: u8 = 8;
const HOLD: u8 = 9;
const SHOW: u8 = 10;
const RELEASE: u8 = 11;

impl<'a> Request<'a> {
    /// The command's number, which its reply repeats.
    pub const fn command(&self) -> u8 {
        match self {
            Self::Hello => HELLO,
            Self::Status => STATUS,
            Self::Read { .. } => READ,
            Self::Write { .. } => WRITE,
            Self::Commit { .. } => COMMIT,
            Self::GetProfile => GET_PROFILE,
            Self::SetProfile(_) => SET_PROFILE,
            Self::GetPanel => GET_PANEL,
            Self::Hold(_) => HOLD,
            Self::Show(_) => SHOW,
            Self::Release => RELEASE,
        }
    }

    /// The request as a packet.
    ///
    /// # Panics
    ///
    /// If a [`Request::Write`] has more than [`MAX_CHUNK`] bytes.
    pub fn to_packet(&self, sequence: u8) -> Packet {
        let mut packet = Packet::EMPTY;
        packet.extend(&[sequence, self.command()]);
        let mut place = |record: Record, word: u16| {
            packet.push(record as u8);
            packet.push_word(word);
        };
        match *self {
            Self::Read {
                record,
                offset,
                len,
            } => {
                place(record, offset);
                packet.push(len);
            }
            Self::Write {
                record,
                offset,
                data,
            } => {
                assert!(
                    data.len() <= usize::from(MAX_CHUNK),
                    "the chunk is too long"
                );
                place(record, offset);
                packet.extend(data);
            }
            Self::Commit {
                record,
                len,
                checksum,
            } => {
                place(record, len);
                packet.push_word(checksum);
            }
            Self::SetProfile(bytes) => packet.extend(bytes),
            Self::Hold(buttons) => packet.push_word(buttons.0),
            Self::Show(bytes) => packet.extend(bytes),
            Self::Hello | Self::Status | Self::GetProfile | Self::GetPanel | Self::Release => {}
        }
        packet
    }

    /// The sequence number in `packet`, with its request or the error that it deserves. `None` if
    /// it is a reply, which must go unanswered or a line that echoes would never fall silent.
    pub fn parse(packet: &'a Packet) -> Option<(u8, Result<Self, ErrorCode>)> {
        let (&[sequence, command], body) = packet.as_bytes().split_first_chunk()?;
        let request = match command {
            HELLO..=RELEASE => Self::parse_body(command, body).ok_or(ErrorCode::MALFORMED),
            REPLY.. => return None,
            _ => Err(ErrorCode::UNKNOWN_COMMAND),
        };
        Some((sequence, request))
    }

    fn parse_body(command: u8, body: &'a [u8]) -> Option<Self> {
        Some(match (command, body) {
            // A later host may say more about itself, and must still learn our version.
            (HELLO, _) => Self::Hello,
            (STATUS, []) => Self::Status,
            (GET_PROFILE, []) => Self::GetProfile,
            (GET_PANEL, []) => Self::GetPanel,
            (RELEASE, []) => Self::Release,
            (SET_PROFILE, _) => Self::SetProfile(body.try_into().ok()?),
            (SHOW, _) => Self::Show(body.try_into().ok()?),
            (HOLD, &[low, high]) => Self::Hold(Board(u16::from_le_bytes([low, high]))),
            (READ..=COMMIT, &[record @ 0..=1, low, high, ref rest @ ..]) => {
                let record = if record == 0 {
                    Record::Levels
                } else {
                    Record::Schemes
                };
                let word = u16::from_le_bytes([low, high]);
                match (command, rest) {
                    (READ, &[len @ ..=MAX_CHUNK]) => Self::Read {
                        record,
                        offset: word,
                        len,
                    },
                    (WRITE, data) => Self::Write {
                        record,
                        offset: word,
                        data,
                    },
                    (COMMIT, &[low, high]) => Self::Commit {
                        record,
                        len: word,
                        checksum: u16::from_le_bytes([low, high]),
                    },
                    _ => return None,
                }
            }
            _ => return None,
        })
    }
}
