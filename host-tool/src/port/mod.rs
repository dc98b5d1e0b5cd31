//! Finding the box, opening its port, and saying what to do when that fails.

mod discovery;
mod open;

use std::io::ErrorKind;

use firmware_core::protocol::{ErrorCode, Greeting, VERSION};

pub(crate) use discovery::{Device, choose, choose_without_asking, devices};
pub(crate) use open::{Port, TCP_PREFIX, open_serial};

use crate::error::{Error, Result};
use crate::link::{Client, LinkError};
use crate::output;

/// A box on a real port.
pub(crate) type Connection = Client<Port>;

/// Connects to the box that `--port` names, or else to the one that [`choose`] finds.
pub(crate) fn connect(port: Option<&str>) -> Result<Connection> {
    let device = choose(port)?;
    output::note(format_args!("Using {device}"));
    greet(&device)
}

/// Opens `device` and waits for its greeting, without printing anything.
pub(crate) fn greet(device: &Device) -> Result<Connection> {
    let connection = Client::connect(Port::open(&device.port)?)?;
    device.remember_as_box();
    Ok(connection)
}

/// `0.1.0`.
pub(crate) fn firmware_version(greeting: &Greeting) -> String {
    greeting.firmware.map(|part| part.to_string()).join(".")
}

impl From<LinkError> for Error {
    fn from(error: LinkError) -> Self {
        let advice = match &error {
            LinkError::Io(cause) if cause.kind() == ErrorKind::Interrupted => {
                return Self::interrupted();
            }
            LinkError::TooMany { .. } => return Self::bad_input(error),
            LinkError::NoAnswer => {
                "Check that the box is switched on, that the cable is the right way round, and \
                 that this is its port (`host-tool ports`).\n\
                 A box that still runs the old Arduino sketch never answers: give it this \
                 project's firmware with `host-tool flash FILE`."
            }
            LinkError::Io(_) | LinkError::FellSilent | LinkError::TooNoisy => {
                "Check the cable and the batteries, then run the command again. Levels, colors \
                 and settings are each stored whole or not at all."
            }
            LinkError::OtherProtocol(theirs) if *theirs > VERSION => {
                "The box's firmware is newer than this program: update host-tool."
            }
            LinkError::Mismatch | LinkError::Refused(ErrorCode::CHECKSUM_MISMATCH) => {
                "Try again with fresh batteries. If it keeps happening, the EEPROM may be worn out."
            }
            _ => "Give the box the firmware of this release with `host-tool flash FILE`.",
        };
        Self::failed(error).advise(advice)
    }
}
