//! Builds the rig that the command line asks for.
//!
//! Every input is read and checked before any file is overwritten.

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
use crate::stop::StopRequest;
use crate::trace::Trace;

/// The seed of a script that names none.
const SCRIPT_SEED: u64 = 0;

/// The rig for a script that begins with `start`, or for a person. From here on signals are caught.
pub(crate) fn build(options: &Options, start: Option<&Start>) -> Result<(Rig, StopRequest)> {
    let firmware_path = options
        .firmware
        .as_deref()
        .or_else(|| start?.firmware.as_deref());
    let firmware = firmware_path.map(Firmware::load).transpose()?;
    let seed = options.seed.unwrap_or_else(|| match start {
        Some(start) => start.seed.unwrap_or(SCRIPT_SEED),
        None => RandomState::new().hash_one(()),
    });
    let (eeprom, eeprom_file) = match start {
        Some(start) => script_eeprom(options.eeprom.as_deref(), start)?,
        None => match &options.eeprom {
            Some(path) => named_eeprom(path)?,
            None => usual_eeprom(firmware.as_ref().is_none_or(Firmware::is_ours))?,
        },
    };
    let hardware = Hardware::new(&eeprom, seed);
    let processor = match firmware {
        Some(firmware) => firmware.start(hardware, options.gdb)?,
        None => Processor::pc(hardware),
    };

    let inputs = [
        options.script.as_deref(),
        options.eeprom.as_deref(),
        firmware_path,
    ];
    let inputs: Vec<_> = inputs.into_iter().flatten().collect();
    let claim = |path: &Option<PathBuf>| {
        path.as_ref()
            .map(|path| Output::claim(path, &inputs))
            .transpose()
    };
    let (record, trace) = (claim(&options.record)?, claim(&options.trace)?);

    let stop = StopRequest::catch_signals()?;
    let served = start.is_none() || options.serial.is_some() || options.listen.is_some();
    let open_port = || SerialPort::open(options.serial.as_deref(), options.listen);
    let port = served.then(open_port).transpose()?;
    let start_recorder = |output| Recorder::start(output, seed, firmware_path, &eeprom);
    let instruments = Instruments {
        eeprom_file,
        port,
        recorder: record.map(start_recorder).transpose()?,
        trace: trace.map(Trace::start).transpose()?,
        monitor: None,
        camera: Camera::new(options.scale.unwrap_or_default()),
    };
    Ok((Rig::new(processor, instruments), stop))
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
