//! Program images for the ATmega328P: Intel HEX and ELF in, Intel HEX out.

use std::fmt::Write;

use firmware_core::protocol::VERSION;

use crate::files;

pub(super) const FLASH_BYTES: usize = 32_768;
pub(super) const ERASED: u8 = 0xFF;

/// Where the AVR tools put RAM, EEPROM and fuses in their one address space.
const NOT_FLASH: usize = 0x80_0000;

/// The flash from address 0 to the end of a program.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Image(pub(super) Vec<u8>);

impl Image {
    pub(super) fn parse(file: &[u8]) -> Result<Self, String> {
        let image = if file.starts_with(b"\x7FELF") {
            Self::from_elf(file)?
        } else {
            let text = files::decode(file).map_err(|_| "it is neither Intel HEX nor ELF")?;
            Self::from_hex(&text)?
        };
        match image.0[..] {
            [] | [ERASED, ERASED, ..] => Err("it has no program at address 0".into()),
            _ => Ok(image),
        }
    }

    /// Whether it greets as this project's firmware does.
    pub(super) fn is_ours(&self) -> bool {
        self.0
            .windows(4)
            .any(|bytes| bytes == [b'L', b'O', b'B', VERSION])
    }

    /// Without the erased bytes at its end.
    pub(super) fn trimmed(mut self) -> Self {
        let end = self.0.iter().rposition(|&byte| byte != ERASED);
        self.0.truncate(end.map_or(0, |last| last + 1));
        self
    }

    pub(super) fn to_hex(&self) -> String {
        let mut hex = String::new();
        for (address, data) in (0u16..).step_by(16).zip(self.0.chunks(16)) {
            let [high, low] = address.to_be_bytes();
            let record = [&[data.len() as u8, high, low, 0], data].concat();
            hex.push(':');
            for byte in record.iter().chain(&[sum(&record).wrapping_neg()]) {
                write!(hex, "{byte:02X}").expect("a string takes any text");
            }
            hex.push('\n');
        }
        hex + ":00000001FF\n"
    }

    fn place(&mut self, address: usize, data: &[u8]) -> Result<(), String> {
        if address >= NOT_FLASH || data.is_empty() {
            return Ok(());
        }
        let end = address + data.len();
        if end > FLASH_BYTES {
            return Err(format!(
                "it reaches byte {end}, and the chip has {FLASH_BYTES}"
            ));
        }
        self.0.resize(self.0.len().max(end), ERASED);
        self.0[address..end].copy_from_slice(data);
        Ok(())
    }

    fn from_hex(text: &str) -> Result<Self, String> {
        let (mut image, mut base) = (Self::default(), 0);
        let mut lines = (1..)
            .zip(text.lines().map(str::trim))
            .filter(|(_, line)| !line.is_empty());
        while let Some((number, line)) = lines.next() {
            let fail = |cause: &str| format!("line {number}: {cause}");
            let record = hex_record(line).ok_or_else(|| fail("this is not Intel HEX"))?;
            let [len, high, low, kind, ref data @ .., _] = record[..] else {
                return Err(fail("the record is cut short"));
            };
            if data.len() != usize::from(len) || sum(&record) != 0 {
                return Err(fail(
                    "the record is damaged: its length or checksum is wrong",
                ));
            }
            let word = |high, low| usize::from(u16::from_be_bytes([high, low]));
            match (kind, data) {
                (0, _) => image
                    .place(base + word(high, low), data)
                    .map_err(|it| fail(&it))?,
                (1, _) if lines.next().is_some() => {
                    return Err(fail("more follows the end record"));
                }
                (1, _) => return Ok(image),
                (2, &[high, low]) => base = word(high, low) << 4,
                (4, &[high, low]) => base = word(high, low) << 16,
                // A start address, which the chip has no use for.
                (3 | 5, _) => {}
                _ => return Err(fail("the record is of an unknown kind")),
            }
        }
        Err("it has no end record, so it may be cut short".into())
    }

    fn from_elf(file: &[u8]) -> Result<Self, String> {
        const AVR: usize = 83;
        const LOAD: usize = 1;
        let bytes = |at: usize, len: usize| {
            let bytes = file.get(at..).and_then(|rest| rest.get(..len));
            bytes.ok_or("the ELF file is cut short")
        };
        let number = |at, len| {
            let little_endian =
                |bytes: &[u8]| bytes.iter().rfold(0, |n, &b| n << 8 | usize::from(b));
            bytes(at, len).map(little_endian)
        };
        // 32 bits, little-endian.
        if bytes(4, 2)? != [1, 1] || number(18, 2)? != AVR {
            return Err("it is a program for another processor, not for the AVR".into());
        }
        let mut image = Self::default();
        let (table, entry_len, entries) = (number(28, 4)?, number(42, 2)?, number(44, 2)?);
        for entry in (0..entries).map(|index| table.saturating_add(index * entry_len)) {
            if number(entry, 4)? == LOAD {
                let data = bytes(number(entry + 4, 4)?, number(entry + 16, 4)?)?;
                image.place(number(entry + 12, 4)?, data)?;
            }
        }
        Ok(image)
    }
}

fn hex_record(line: &str) -> Option<Vec<u8>> {
    let (pairs, []) = line.strip_prefix(':')?.as_bytes().as_chunks::<2>() else {
        return None;
    };
    let digit = |byte| char::from(byte).to_digit(16);
    pairs
        .iter()
        .map(|&[high, low]| Some((digit(high)? << 4 | digit(low)?) as u8))
        .collect()
}

fn sum(bytes: &[u8]) -> u8 {
    bytes.iter().fold(0, |sum, &byte| sum.wrapping_add(byte))
}

#[cfg(test)]
mod tests {
    use firmware_core::mock::Dice;

    use super::*;

    const HEX: &str = ":020000000C945E\n:0100040042B9\n:00000001FF\n";

    /// An ELF header and one segment that loads `0C 94` at address 0.
    fn elf() -> Vec<u8> {
        let mut elf = vec![0; 86];
        elf[..6].copy_from_slice(b"\x7FELF\x01\x01");
        for (at, value) in [
            (18, 83),
            (28, 52),
            (42, 32),
            (44, 1),
            (52, 1),
            (56, 84),
            (68, 2),
            (84, 0x0C),
            (85, 0x94),
        ] {
            elf[at] = value;
        }
        elf
    }

    #[test]
    fn hex_and_elf_are_read_and_gaps_are_erased() {
        let image = Image::parse(HEX.replace('\n', "\r\n").as_bytes()).unwrap();
        assert_eq!(image.0, [0x0C, 0x94, 0xFF, 0xFF, 0x42]);
        assert_eq!(image.to_hex(), ":050000000C94FFFF421B\n:00000001FF\n");
        assert_eq!(Image::parse(&elf()).unwrap().0, [0x0C, 0x94]);
    }

    #[test]
    fn a_bad_image_is_refused_with_its_cause() {
        for (file, cause) in [
            (HEX.replace("42", "43"), "line 2: the record is damaged"),
            (HEX.replace(":00000001FF\n", ""), "it has no end record"),
            (HEX.repeat(2), "line 3: more follows"),
            (
                HEX.replace(":020000000C945E\n", ""),
                "it has no program at address 0",
            ),
            (":01800000007F\n".into(), "line 1: it reaches byte 32769"),
            ("void setup() {}".into(), "line 1: this is not Intel HEX"),
            (
                "\x7FELF\x02\x01".into(),
                "it is a program for another processor",
            ),
        ] {
            let error = Image::parse(file.as_bytes()).unwrap_err();
            assert!(error.starts_with(cause), "{error}");
        }
    }

    #[test]
    fn a_mangled_image_is_refused_or_fits_the_chip() {
        let mut dice = Dice::new(1);
        for mut file in [elf(), HEX.into()].into_iter().cycle().take(20_000) {
            for _ in 0..=dice.below(3) {
                let at = dice.below(file.len() as u64) as usize;
                file[at] = dice.byte();
            }
            file.truncate(file.len() - dice.below(2) as usize);
            if let Ok(image) = Image::parse(&file) {
                assert!((1..=FLASH_BYTES).contains(&image.0.len()));
                assert_eq!(Image::parse(image.to_hex().as_bytes()), Ok(image));
            }
        }
    }
}
