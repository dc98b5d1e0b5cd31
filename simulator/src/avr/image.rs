//! The contents of the chip's flash, read from an Intel hex or ELF file.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use object::LittleEndian;
use object::elf::{EM_AVR, FileHeader32, PT_LOAD};
use object::read::elf::{FileHeader, ProgramHeader};

const ERASED: u8 = 0xFF;
/// Room for an ELF's debugging information.
const LARGEST_FILE: u64 = 16 << 20;
/// avr-gcc gives RAM, EEPROM and fuses addresses from here on.
const END_OF_PROGRAM_SPACE: u32 = 0x80_0000;
/// The ELF flags of the processor family with the ATmega328P's instructions.
const AVR5: u32 = 5;
/// Where ATmegaBOOT and Optiboot start.
const BOOT_SECTIONS: [usize; 2] = [0x7800, 0x7E00];

/// All 32 kB of an ATmega328P's flash.
#[derive(Clone, PartialEq, Eq)]
pub struct Image(Box<[u8; Self::SIZE]>);

impl Image {
    /// The size of the flash.
    pub const SIZE: usize = 32 * 1024;

    /// Reads a hex or ELF file of up to 16 MB. What it has for EEPROM or fuses is left out.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, is damaged, or is not for this chip. The error names the file.
    pub fn load(path: &Path) -> Result<Self> {
        let read = || {
            let mut bytes = Vec::new();
            File::open(path)?
                .take(LARGEST_FILE + 1)
                .read_to_end(&mut bytes)?;
            ensure!(
                bytes.len() as u64 <= LARGEST_FILE,
                "it is larger than 16 MB"
            );
            Self::parse(&bytes)
        };
        read().with_context(|| format!("cannot use {} as firmware", path.display()))
    }

    /// An image of exactly these bytes.
    pub fn from_bytes(bytes: &[u8; Self::SIZE]) -> Self {
        Self(Box::new(*bytes))
    }

    /// The bytes; 0xFF where there is nothing.
    pub fn as_bytes(&self) -> &[u8; Self::SIZE] {
        &self.0
    }

    /// Whether this is a build of our firmware, for which a model's complaint is a failure.
    pub fn is_ours(&self) -> bool {
        firmware_core::protocol::is_our_firmware(self.as_bytes())
    }

    /// Where a reset starts: in a bootloader if there is one, which has erased flash before it.
    pub(super) fn reset_address(&self) -> usize {
        let is_erased = |at: usize| self.0[at..at + 2] == [ERASED; 2];
        let mut starts = BOOT_SECTIONS.into_iter();
        starts
            .find(|&at| is_erased(at - 2) && !is_erased(at))
            .unwrap_or(0)
    }

    fn parse(file: &[u8]) -> Result<Self> {
        let mut image = Self::from_bytes(&[ERASED; Self::SIZE]);
        if file.starts_with(b"\x7FELF") {
            image.put_elf(file)?;
        } else {
            image.put_hex(file)?;
        }
        ensure!(
            image.0.iter().any(|&byte| byte != ERASED),
            "it holds no program"
        );
        Ok(image)
    }

    fn put(&mut self, address: u32, bytes: &[u8]) -> Result<()> {
        if address >= END_OF_PROGRAM_SPACE {
            return Ok(());
        }
        let (start, end) = (address as usize, address as usize + bytes.len());
        let room = self.0.get_mut(start..end);
        room.with_context(|| {
            format!("it reaches address {end:#X}, past the ATmega328P's 32 kB of flash")
        })?
        .copy_from_slice(bytes);
        Ok(())
    }

    fn put_elf(&mut self, file: &[u8]) -> Result<()> {
        const OTHER_PROCESSOR: &str = "it is an ELF file for another processor, not the ATmega328P";
        const CUT_SHORT: &str = "the ELF file is damaged or cut short";
        ensure!(
            file.get(4..6).is_none_or(|class| class == [1, 1]),
            OTHER_PROCESSOR
        );
        let header = FileHeader32::<LittleEndian>::parse(file).map_err(|_| anyhow!(CUT_SHORT))?;
        let family = header.e_flags(LittleEndian) & 0x7F;
        ensure!(
            header.e_machine(LittleEndian) == EM_AVR && family == AVR5,
            OTHER_PROCESSOR
        );
        let segments = header
            .program_headers(LittleEndian, file)
            .map_err(|_| anyhow!(CUT_SHORT))?;
        for segment in segments
            .iter()
            .filter(|segment| segment.p_type(LittleEndian) == PT_LOAD)
        {
            let bytes = segment
                .data(LittleEndian, file)
                .map_err(|()| anyhow!(CUT_SHORT))?;
            self.put(segment.p_paddr(LittleEndian), bytes)?;
        }
        Ok(())
    }

    fn put_hex(&mut self, file: &[u8]) -> Result<()> {
        let text = String::from_utf8_lossy(file);
        let text = text.trim_start_matches('\u{FEFF}');
        ensure!(
            text.trim_start().starts_with(':'),
            "it is neither Intel hex nor ELF"
        );
        let mut base = 0;
        let mut has_ended = false;
        for (number, line) in (1..)
            .zip(text.lines().map(str::trim))
            .filter(|(_, line)| !line.is_empty())
        {
            ensure!(!has_ended, "line {number} comes after the end record");
            ensure!(line.is_ascii(), "line {number} is not Intel hex");
            match ihex::Record::from_record_string(line)
                .with_context(|| format!("line {number}"))?
            {
                ihex::Record::Data { offset, value } => {
                    self.put(u32::saturating_add(base, offset.into()), &value)?
                }
                ihex::Record::ExtendedSegmentAddress(segment) => base = u32::from(segment) << 4,
                ihex::Record::ExtendedLinearAddress(upper) => base = u32::from(upper) << 16,
                ihex::Record::EndOfFile => has_ended = true,
                ihex::Record::StartSegmentAddress { .. } | ihex::Record::StartLinearAddress(_) => {}
            }
        }
        if !has_ended {
            bail!("the hex file is cut short: it has no end record");
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use firmware_core::mock::Dice;

    use super::*;

    const LOOP: &str = ":02000000FFCF30\n:00000001FF\n";

    #[track_caller]
    fn refusal(file: impl AsRef<[u8]>) -> String {
        format!(
            "{:#}",
            Image::parse(file.as_ref()).err().expect("a refusal")
        )
    }

    #[test]
    fn hex_reads_the_same_from_windows() {
        let image = Image::parse(LOOP.as_bytes()).unwrap();
        assert_eq!(image.as_bytes()[..3], [0xFF, 0xCF, ERASED]);
        let windows = format!("\u{FEFF}{}\r\n", LOOP.to_lowercase().replace('\n', "\r\n"));
        assert!(Image::parse(windows.as_bytes()).unwrap() == image);
    }

    #[test]
    fn a_bad_file_is_refused_with_its_cause() {
        assert!(refusal("").contains("neither"));
        assert!(refusal(":02000000FFCF31\n").contains("line 1"));
        assert!(refusal(":02000000FFCF30\n").contains("cut short"));
        assert!(refusal(":00000001FF\n").contains("no program"));
        assert!(refusal(":027FFF00FFCFB2\n:00000001FF\n").contains("32 kB"));
        assert!(refusal(LOOP.repeat(2)).contains("line 3 comes after"));
        assert!(refusal(b"\x7FELF\x01\x01").contains("cut short"));
        assert!(refusal(b"\x7FELF\x02\x01").contains("another processor"));
    }

    #[test]
    fn garbage_after_either_signature_is_refused() {
        let mut dice = Dice::new(1);
        for start in [b":".as_slice(), b"\x7FELF\x01\x01\x01"].repeat(1_000) {
            let rest: Vec<u8> = (0..dice.below(120)).map(|_| dice.byte()).collect();
            refusal([start, &rest].concat());
        }
    }
}
