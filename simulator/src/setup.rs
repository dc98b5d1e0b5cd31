//! Builds the rig that the command line asks for.

use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use firmware_core::mock::{EepromModel, Hardware};

use crate::camera::Camera;
use crate::cli::Options;
use crate::console::say;
use crate::eeprom_file::{EepromFile, EepromImage};
use crate::files::{self, Output};
use crate::processor::{Firmware, Processor};
use crate::rig::{Instruments, Rig};
use crate::script::{Recorder, Start};
use crate::serial::SerialPort;
use crate::trace::Trace;

/// The seed of a script that names none.
const SCRIPT_SEED: u64 = 0;

/// A rig whose inputs are good and whose files are claimed, with nothing overwritten yet.
pub(crate) struct Setup {
    processor: Processor,
    seed: u64,
    firmware_path: Option<PathBuf>,
    eeprom: Eeprom,
    record: Option<Output>,
    trace: Option<Output>,
}

impl Setup {
    /// For a script that begins with `start`, or else for a person.
    pub(crate) fn check(options: &Options, start: Option<&Start>) -> Result<Self> {
        let firmware_path = options.firmware.clone().or_else(|| start?.firmware.clone());
        let firmware = firmware_path.as_deref().map(Firmware::load).transpose()?;
        let seed = options.seed.unwrap_or_else(|| match start {
            Some(start) => start.seed.unwrap_or(SCRIPT_SEED),
            None => RandomState::new().hash_one(()),
        });
        let eeprom = match (start, options.eeprom.as_deref()) {
            (Some(start), path) => script_eeprom(path, start)?,
            (None, Some(path)) => named_eeprom(path)?,
            (None, None) => usual_eeprom(firmware.as_ref().is_none_or(Firmware::is_ours))?,
        };
        let hardware = Hardware::new(&eeprom.0, seed);
        let processor = match firmware {
            Some(firmware) => firmware.start(hardware, options.gdb)?,
            None => Processor::pc(hardware),
        };
        let inputs = [&options.script, &options.eeprom, &firmware_path];
        let inputs: Vec<_> = inputs.into_iter().filter_map(Option::as_deref).collect();
        let claim = |path| Output::claim(path, &inputs);
        Ok(Self {
            record: options.record.as_deref().map(claim).transpose()?,
            trace: options.trace.as_deref().map(claim).transpose()?,
            processor,
            seed,
            firmware_path,
            eeprom,
        })
    }

    /// Opens the serial port and begins the files.
    pub(crate) fn start(self, options: &Options) -> Result<Rig> {
        let served =
            options.script.is_none() || options.serial.is_some() || options.listen.is_some();
        let open_port = || SerialPort::open(options.serial.as_deref(), options.listen);
        let port = served.then(open_port).transpose()?;
        let (image, eeprom_file) = self.eeprom;
        let record =
            |output| Recorder::start(output, self.seed, self.firmware_path.as_deref(), &image);
        let instruments = Instruments {
            port,
            recorder: self.record.map(record).transpose()?,
            trace: self.trace.map(Trace::start).transpose()?,
            // After all that can fail.
            eeprom_file: eeprom_file.map(EepromFile::keep),
            monitor: None,
            camera: Camera::new(options.scale.unwrap_or_default()),
        };
        Ok(Rig::new(self.processor, instruments))
    }
}

type Eeprom = (EepromImage, Option<EepromFile>);

fn named_eeprom(path: &Path) -> Result<Eeprom> {
    let (image, file) = EepromFile::open(path)?;
    ensure!(
        file.is_some(),
        "another simulator is using the EEPROM file {}",
        path.display()
    );
    Ok((image, file))
}

fn script_eeprom(path: Option<&Path>, start: &Start) -> Result<Eeprom> {
    match (&start.eeprom, path) {
        (Some(image), Some(path)) => {
            let path = path.display();
            say(&format!(
                "warning: the script brings its own EEPROM, so {path} is left alone"
            ));
            Ok((**image, None))
        }
        (Some(image), None) => Ok((**image, None)),
        (None, Some(path)) => named_eeprom(path),
        (None, None) => Ok((EepromModel::BLANK, None)),
    }
}

/// The file in the data folder. Foreign firmware has its own, so that it cannot spoil saved games.
fn usual_eeprom(ours: bool) -> Result<Eeprom> {
    let folder = files::data_folder()?;
    std::fs::create_dir_all(&folder).with_context(|| files::cannot_write(&folder))?;
    let path = folder.join(if ours {
        "eeprom.bin"
    } else {
        "foreign-eeprom.bin"
    });
    let (image, file) = EepromFile::open(&path)?;
    if file.is_none() {
        say(&format!(
            "warning: another simulator is using {}, so this one saves nothing; \
             give it a file with --eeprom",
            path.display()
        ));
    }
    Ok((image, file))
}
