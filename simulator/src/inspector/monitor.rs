//! Follows the wires and keeps the last few messages of each bus, decoded.

use std::collections::VecDeque;

use firmware_core::mock::{MICROSECOND, MILLISECOND, Nanos, Signal, Traffic};
use firmware_core::protocol::{Decoder, Packet, Reply, Request};

use super::chips::{DISPLAY_REGISTERS, EXPANDER_REGISTERS};
use crate::action::Hex;
use crate::styled::{Line, Style};

const MESSAGES_KEPT: usize = 32;

/// Longer than any good message, so that a bus that never ends one cannot fill the memory.
const LONGEST_MESSAGE: usize = 160;

const STRAND_LATCH: Nanos = 500 * MICROSECOND;

/// Serial bytes with this much silence after them are a message, even without a delimiter.
const SERIAL_GAP: Nanos = 100 * MILLISECOND;

const EXPANDER_ADDRESS: u8 = 0x20;

/// Raw, because nearly all are thrown away before anybody looks.
#[derive(PartialEq)]
enum Message {
    Spi { rows: [bool; 2], bytes: Vec<u8> },
    I2c(Vec<Signal>),
    RecoveryClock,
    Strand(Vec<u8>),
    Serial { from_box: bool, bytes: Vec<u8> },
}

/// A bus's messages, each with the time of its last repeat and their number.
#[derive(Default)]
struct Log(VecDeque<(Message, Nanos, u64)>);

impl Log {
    /// Polling repeats a message without end, or a write and a read; those are counted, not listed.
    fn add(&mut self, at: Nanos, message: Message) {
        let alternating = match (&message, self.0.back()) {
            (Message::I2c(new), Some((Message::I2c(last), ..))) => new.get(1) != last.get(1),
            _ => false,
        };
        let mut recent = self.0.iter_mut().rev().take(1 + usize::from(alternating));
        match recent.find(|entry| entry.0 == message) {
            Some((_, last, count)) => (*last, *count) = (at, *count + 1),
            None => self.0.push_back((message, at, 1)),
        }
        if self.0.len() > MESSAGES_KEPT {
            self.0.pop_front();
        }
    }
}

/// The last messages on SPI, I2C, the strand and the serial line.
#[derive(Default)]
pub(crate) struct Monitor {
    spi: Log,
    i2c: Log,
    strand: Log,
    serial: Log,
    selected: [bool; 2],
    spi_bytes: Vec<u8>,
    i2c_signals: Vec<Signal>,
    strand_data: bool,
    strand_bits: Vec<bool>,
    strand_at: Nanos,
    /// To the box and from it: the bytes so far, and when the last one came.
    serial_bytes: [(Vec<u8>, Nanos); 2],
}

impl Monitor {
    /// Takes in what has happened up to `now`.
    pub(crate) fn watch(&mut self, traffic: &[Traffic], now: Nanos) {
        traffic
            .iter()
            .for_each(|traffic| self.take(traffic.at, traffic.signal));
        self.latch_strand(now);
        for from_box in [false, true] {
            if now > self.serial_bytes[usize::from(from_box)].1 + SERIAL_GAP {
                self.end_serial(from_box);
            }
        }
    }

    /// A heading and the newest messages for each bus, in `rows` lines.
    pub(super) fn lines(&self, rows: usize) -> Vec<Line> {
        let buses = [
            ("SPI", &self.spi, 3),
            ("I2C", &self.i2c, 2),
            ("Strand", &self.strand, 1),
            ("Serial", &self.serial, 4),
        ];
        let mut lines = Vec::new();
        for (name, log, tenths) in buses {
            let room = (rows.saturating_sub(buses.len()) * tenths / 10).max(1);
            let end = lines.len() + 1 + room;
            lines.push(Line::new(Style::Heading, name));
            for (message, at, count) in log.0.iter().skip(log.0.len().saturating_sub(room)) {
                let millis = at / MILLISECOND;
                let time = format!("{:3}.{:03} ", millis / 1000, millis % 1000);
                let repeats = if *count > 1 {
                    format!("x{count} ")
                } else {
                    String::new()
                };
                let line = Line::new(Style::Dim, time).and(Style::Active, repeats);
                lines.push(line.and(Style::Plain, message.describe()));
            }
            lines.resize(end, Line::default());
        }
        lines
    }

    fn take(&mut self, at: Nanos, signal: Signal) {
        match signal {
            Signal::ChipSelect { row, selected } => {
                let bytes = std::mem::take(&mut self.spi_bytes);
                if !selected && !bytes.is_empty() {
                    self.spi.add(
                        at,
                        Message::Spi {
                            rows: self.selected,
                            bytes,
                        },
                    );
                }
                self.selected[row] = selected;
            }
            Signal::SpiByte(byte) if self.spi_bytes.len() < LONGEST_MESSAGE => {
                self.spi_bytes.push(byte)
            }
            Signal::I2cStart | Signal::I2cByte { .. }
                if self.i2c_signals.len() < LONGEST_MESSAGE =>
            {
                self.i2c_signals.push(signal);
            }
            Signal::I2cStop if !self.i2c_signals.is_empty() => {
                self.i2c
                    .add(at, Message::I2c(std::mem::take(&mut self.i2c_signals)));
            }
            Signal::I2cRecoveryClock => self.i2c.add(at, Message::RecoveryClock),
            Signal::StrandData(high) => self.strand_data = high,
            Signal::StrandClock(true) => {
                self.latch_strand(at);
                self.strand_at = at;
                if self.strand_bits.len() < LONGEST_MESSAGE * 8 {
                    self.strand_bits.push(self.strand_data);
                }
            }
            Signal::SerialToBox(byte) => self.take_serial(at, false, byte),
            Signal::SerialFromBox(byte) => self.take_serial(at, true, byte),
            _ => {}
        }
    }

    fn latch_strand(&mut self, now: Nanos) {
        if !self.strand_bits.is_empty() && now >= self.strand_at + STRAND_LATCH {
            let byte = |bits: &[bool]| bits.iter().fold(0, |byte, &bit| byte << 1 | u8::from(bit));
            let bytes = self.strand_bits.chunks(8).map(byte).collect();
            self.strand.add(self.strand_at, Message::Strand(bytes));
            self.strand_bits.clear();
        }
    }

    fn take_serial(&mut self, at: Nanos, from_box: bool, byte: u8) {
        let (bytes, last) = &mut self.serial_bytes[usize::from(from_box)];
        *last = at;
        bytes.extend((byte != 0).then_some(byte));
        let ends_text_line = bytes.len() > 2 && bytes.ends_with(b"\r\n") && is_text(bytes);
        if byte == 0 || ends_text_line || bytes.len() == LONGEST_MESSAGE {
            self.end_serial(from_box);
        }
    }

    fn end_serial(&mut self, from_box: bool) {
        let (bytes, at) = &mut self.serial_bytes[usize::from(from_box)];
        if !bytes.is_empty() {
            let bytes = std::mem::take(bytes);
            self.serial.add(*at, Message::Serial { from_box, bytes });
        }
    }
}

impl Message {
    fn describe(&self) -> String {
        match self {
            Self::Spi { rows, bytes } => {
                let chip = ["none", "top", "bottom", "both"]
                    [usize::from(rows[0]) + 2 * usize::from(rows[1])];
                format!("{chip:6} {}  {}", Hex(bytes), display_word(bytes))
            }
            Self::I2c(signals) => {
                let transfers = signals.split(|&signal| signal == Signal::I2cStart);
                Vec::from_iter(transfers.filter_map(i2c_transfer)).join(", ")
            }
            Self::RecoveryClock => "clock pulse to free the bus".into(),
            Self::Strand(bytes) => {
                let pixels = bytes
                    .chunks(3)
                    .map(|pixel| Hex(pixel).to_string().replace(' ', ""));
                format!(
                    "{} pixels {}",
                    bytes.len() / 3,
                    Vec::from_iter(pixels).join(" ")
                )
            }
            Self::Serial { from_box, bytes } => {
                format!(
                    "{:4} {}",
                    if *from_box { "box" } else { "host" },
                    serial_message(bytes)
                )
            }
        }
    }
}

fn display_word(bytes: &[u8]) -> String {
    let &[address, value] = bytes else {
        return "not 16 bits".into();
    };
    let named = DISPLAY_REGISTERS
        .iter()
        .find(|&&(at, _)| at == usize::from(address));
    match (named, address & 0x0F, char::from(value & 0x7F)) {
        (Some((_, name)), ..) => (*name).into(),
        _ if !matches!(address >> 4, 2 | 4 | 6) => String::new(),
        (_, digit @ 8.., _) => format!("digit {}, second byte", digit - 8),
        (_, digit, code @ ' '..='~') => format!("digit {digit} '{code}'"),
        (_, digit, _) => format!("digit {digit}"),
    }
}

fn i2c_transfer(signals: &[Signal]) -> Option<String> {
    let (
        &Signal::I2cByte {
            value: first,
            acked,
        },
        rest,
    ) = signals.split_first()?
    else {
        return None;
    };
    let value = |signal: &Signal| match *signal {
        Signal::I2cByte { value, .. } => Some(value),
        _ => None,
    };
    let bytes: Vec<_> = rest.iter().filter_map(value).collect();
    let (address, reading) = (first >> 1, first & 1 == 1);
    let register = bytes
        .first()
        .filter(|_| address == EXPANDER_ADDRESS)
        .and_then(|&at| {
            let name = EXPANDER_REGISTERS.get(usize::from(at / 2))?;
            Some(format!("{name}{}", if at % 2 == 0 { 'A' } else { 'B' }))
        });
    Some(match (acked, reading, register) {
        (false, ..) => format!("@{address:02X} no answer"),
        (_, true, _) => format!("read {}", Hex(&bytes)),
        (_, _, Some(register)) => format!("@{address:02X} {register} {}", Hex(&bytes[1..]))
            .trim_end()
            .into(),
        _ => format!("@{address:02X} write {}", Hex(&bytes)),
    })
}

fn is_text(bytes: &[u8]) -> bool {
    bytes
        .iter()
        .all(|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace())
}

fn serial_message(bytes: &[u8]) -> String {
    let mut decoder = Decoder::new();
    let frame = bytes.iter().chain(&[0]);
    match frame.filter_map(|&byte| decoder.push(byte)).last() {
        Some(Ok(())) => packet(decoder.packet()),
        _ if is_text(bytes) => format!("\"{}\"", bytes.escape_ascii()),
        _ => format!("garbled {}", Hex(bytes)),
    }
}

fn packet(packet: &Packet) -> String {
    let (sequence, meaning) = match (Reply::parse(packet), Request::parse(packet)) {
        (Some((sequence, Reply::Done { body, .. })), _) => {
            (sequence, format!("done {}", Hex(body)))
        }
        (Some((sequence, Reply::Refused(code))), _) => (sequence, format!("refused: {code}")),
        (_, Some((sequence, Ok(request)))) => (sequence, request_summary(&request)),
        _ => return format!("unknown {}", Hex(packet.as_bytes())),
    };
    format!("#{sequence} {meaning}")
}

fn request_summary(request: &Request<'_>) -> String {
    match request {
        Request::Read {
            record,
            offset,
            len,
        } => format!("Read {record:?}, {len} bytes at {offset}"),
        Request::Write {
            record,
            offset,
            data,
        } => {
            format!("Write {record:?}, {} bytes at {offset}", data.len())
        }
        Request::Commit { record, len, .. } => format!("Commit {record:?}, {len} bytes"),
        Request::SetProfile(bytes) => format!("SetProfile {}", Hex(*bytes)),
        Request::Show(bytes) => format!("Show {}", Hex(*bytes)),
        other => format!("{other:?}"),
    }
}
