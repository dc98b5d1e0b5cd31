//! Programs for the emulated chip, each built afresh from its source.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use firmware_core::mock::{EepromModel, Hardware};
use simulator::avr::{AvrMachine, Image};

use crate::{Outcome, workspace_root};

/// Our firmware: `lights-out.hex` or `lights-out.elf`, by its `extension`.
pub fn firmware_file(extension: &str) -> String {
    static BUILT: LazyLock<PathBuf> = LazyLock::new(|| {
        let mut xtask = Command::new(env!("CARGO"));
        Outcome::of(
            xtask
                .args(["xtask", "firmware"])
                .current_dir(workspace_root()),
        )
        .exits(0);
        workspace_root().join("target/firmware/lights-out")
    });
    BUILT.with_extension(extension).display().to_string()
}

/// Our firmware.
pub fn firmware() -> Image {
    load(firmware_file("hex"))
}

/// The program in a file.
pub fn load(path: impl AsRef<Path>) -> Image {
    Image::load(path.as_ref()).expect("a program for the chip")
}

/// A chip with `image` and a blank EEPROM, just switched on.
pub fn switch_on(image: &Image) -> AvrMachine {
    AvrMachine::new(image, Hardware::new(&EepromModel::BLANK, 0)).expect("an emulated chip")
}

/// The flash of a chip that has both programs.
pub fn combine(program: &Image, bootloader: &Image) -> Image {
    // Flash is erased to ones, and writing only clears them.
    Image::from_bytes(&std::array::from_fn(|at| {
        program.as_bytes()[at] & bootloader.as_bytes()[at]
    }))
}

/// The ELF file of `tests/avr/sketch.cpp`, built with the Arduino core and its libraries.
pub fn sketch_file() -> String {
    static BUILT: LazyLock<PathBuf> = LazyLock::new(|| {
        let in_core = |names: &'static str| {
            names
                .split_whitespace()
                .map(|name| arduino_core().join(name))
        };
        let mut gcc = compiler(
            "-std=gnu++11 -w -fno-exceptions -fno-threadsafe-statics -ffunction-sections -fdata-sections",
        );
        for folder in in_core(
            "cores/arduino variants/standard libraries/EEPROM/src libraries/SPI/src libraries/Wire/src",
        ) {
            gcc.arg("-I").arg(folder);
        }
        gcc.arg(own_source("sketch.cpp")).args(in_core(
            "cores/arduino/main.cpp cores/arduino/hooks.c cores/arduino/abi.cpp cores/arduino/Print.cpp \
             cores/arduino/wiring.c cores/arduino/wiring_digital.c cores/arduino/wiring_shift.c \
             cores/arduino/HardwareSerial.cpp cores/arduino/HardwareSerial0.cpp \
             libraries/SPI/src/SPI.cpp libraries/Wire/src/Wire.cpp libraries/Wire/src/utility/twi.c",
        ));
        link(gcc, "sketch")
    });
    BUILT.display().to_string()
}

/// Optiboot 4.4, from the Arduino core's source. The hex file beside it overruns the flash.
pub fn optiboot() -> Image {
    let mut gcc = bootloader_compiler(
        "-fno-inline-small-functions -fno-split-wide-types -DLED_START_FLASHES=0 -DBAUD_RATE=115200 \
         -Wl,--section-start=.version=0x7ffe,--relax",
    );
    gcc.arg(arduino_core().join("bootloaders/optiboot/optiboot.c"));
    load(link(gcc, "optiboot"))
}

/// The older, larger bootloader, as the Arduino core ships it.
pub fn atmega_boot() -> Image {
    load(arduino_core().join("bootloaders/atmega/ATmegaBOOT_168_atmega328.hex"))
}

/// `tests/avr/untidy_bootloader.c`.
pub fn untidy_bootloader() -> Image {
    let mut gcc = bootloader_compiler("");
    gcc.arg(own_source("untidy_bootloader.c"));
    load(link(gcc, "untidy-bootloader"))
}

fn arduino_core() -> PathBuf {
    std::env::var_os("ARDUINO_AVR_CORE").map_or(
        "/usr/share/arduino/hardware/arduino/avr".into(),
        PathBuf::from,
    )
}

fn own_source(name: &str) -> PathBuf {
    workspace_root().join("tests/avr").join(name)
}

fn compiler(options: &str) -> Command {
    let mut gcc = Command::new("avr-gcc");
    gcc.args([
        "-Os",
        "-mmcu=atmega328p",
        "-DF_CPU=16000000L",
        "-Wl,--gc-sections",
    ])
    .args(options.split_whitespace());
    gcc
}

fn bootloader_compiler(options: &str) -> Command {
    compiler(&format!(
        "-nostartfiles -nostdlib -Wl,--section-start=.text=0x7e00 {options}"
    ))
}

/// The file appears whole, as another test may be reading the last one.
fn link(mut gcc: Command, name: &str) -> PathBuf {
    let folder = workspace_root().join("target/avr-tests");
    std::fs::create_dir_all(&folder).expect("the target folder is writable");
    let partial = tempfile::NamedTempFile::new_in(&folder)
        .expect("a scratch file")
        .into_temp_path();
    Outcome::of(gcc.arg("-o").arg(&partial)).exits(0);
    let path = folder.join(name).with_extension("elf");
    partial
        .persist(&path)
        .expect("the target folder is writable");
    path
}
