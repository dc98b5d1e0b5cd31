//! `info` and `ports`.

use std::fmt;

use firmware_core::{Pack, Profile, Scheme, SchemeChoice};
use serde::Serialize;
use serde_json::json;

use crate::cli::Globals;
use crate::error::Result;
use crate::formats::backup::{PackProgress, spell_pack};
use crate::formats::colors::SchemeText;
use crate::link::Contents;
use crate::output::{self, count};
use crate::{LevelPack, port};

/// What a box or a backup holds, as JSON and as text.
#[derive(Serialize)]
pub(super) struct ContentsJson {
    packs: Vec<PackJson>,
    schemes: Vec<SchemeJson>,
    led_brightness: u8,
    display_brightness: u8,
}

#[derive(Serialize)]
struct PackJson {
    name: String,
    source: &'static str,
    active: bool,
    count: usize,
    progress: PackProgress,
}

#[derive(Serialize)]
struct SchemeJson {
    #[serde(flatten)]
    scheme: SchemeText,
    source: &'static str,
    active: bool,
}

impl ContentsJson {
    pub(super) fn of(contents: &Contents) -> Self {
        let profile = &contents.profile;
        let pack = |which, pack: &LevelPack| PackJson {
            name: pack.name.to_string(),
            source: spell_pack(which),
            active: profile.pack() == which,
            count: pack.levels.len(),
            progress: PackProgress::of(profile, which, pack.levels.len()),
        };
        let mut packs = vec![pack(Pack::BuiltIn, &LevelPack::built_in())];
        packs.extend(contents.pack.iter().map(|it| pack(Pack::Uploaded, it)));

        let mut schemes = Vec::new();
        let mut add = |scheme, source, choice| {
            let active = profile.scheme() == choice;
            schemes.push(SchemeJson {
                scheme,
                source,
                active,
            });
        };
        for (scheme, index) in Scheme::built_in().zip(0..) {
            add((&scheme).into(), "built-in", SchemeChoice::BuiltIn(index));
        }
        for (scheme, index) in contents.schemes.iter().zip(0..) {
            add(scheme.into(), "uploaded", SchemeChoice::Uploaded(index));
        }
        if let Some(palette) = profile.custom_palette() {
            let (name, palette) = ("CUSTOM".into(), palette.into());
            add(SchemeText { name, palette }, "custom", SchemeChoice::Custom);
        }
        Self {
            packs,
            schemes,
            led_brightness: profile.led_brightness(),
            display_brightness: profile.display_brightness(),
        }
    }
}

impl fmt::Display for ContentsJson {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let marker = |active| if active { " (active)" } else { "" };
        for (pack, label) in self.packs.iter().zip(["Packs", ""]) {
            let PackProgress {
                level,
                solved,
                perfect,
            } = &pack.progress;
            let place = if *level > pack.count {
                "finished".into()
            } else {
                format!("at level {level}")
            };
            writeln!(
                f,
                "{label:12}{}: {}{}, {}, {place}, {} solved, {} perfect",
                pack.source,
                pack.name,
                marker(pack.active),
                count(pack.count, "level"),
                solved.len(),
                perfect.len()
            )?;
        }
        let groups = self.schemes.chunk_by(|a, b| a.source == b.source);
        for (group, label) in groups.zip(["Schemes", "", ""]) {
            let names = group
                .iter()
                .map(|it| format!("{}{}", it.scheme.name, marker(it.active)));
            let names = names.collect::<Vec<_>>().join(", ");
            writeln!(f, "{label:12}{}: {names}", group[0].source)?;
        }
        write!(
            f,
            "Brightness  LEDs {} of {}, display {} of {}",
            self.led_brightness,
            Profile::MAX_LED_BRIGHTNESS,
            self.display_brightness,
            Profile::MAX_DISPLAY_BRIGHTNESS
        )
    }
}

#[derive(Serialize)]
struct Info {
    firmware: String,
    protocol: u8,
    #[serde(flatten)]
    contents: ContentsJson,
    max_levels: usize,
    max_schemes: usize,
    free_levels: usize,
    free_schemes: usize,
    i2c_errors: u16,
    serial_errors: u16,
}

impl fmt::Display for Info {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "Firmware    {}, protocol {}",
            self.firmware, self.protocol
        )?;
        writeln!(f, "{}", self.contents)?;
        writeln!(
            f,
            "Free room   {} of {} levels, {} of {} schemes",
            self.free_levels, self.max_levels, self.free_schemes, self.max_schemes
        )?;
        write!(
            f,
            "Errors      {} I2C, {} serial, since the box started",
            self.i2c_errors, self.serial_errors
        )
    }
}

pub(crate) fn info(globals: &Globals) -> Result<()> {
    let mut connection = port::connect(globals.port())?;
    let greeting = connection.greeting();
    let contents = connection.contents()?;
    let status = connection.status()?;
    let (max_levels, max_schemes) = (
        usize::from(greeting.max_levels),
        usize::from(greeting.max_schemes),
    );
    let info = Info {
        firmware: port::firmware_version(&greeting),
        protocol: greeting.protocol,
        max_levels,
        max_schemes,
        free_levels: max_levels.saturating_sub(contents.uploaded_levels()),
        free_schemes: max_schemes.saturating_sub(contents.schemes.len()),
        contents: ContentsJson::of(&contents),
        i2c_errors: status.i2c_errors,
        serial_errors: status.serial_errors,
    };
    output::report(globals.json, &info, &info)
}

pub(crate) fn ports(globals: &Globals) -> Result<()> {
    let devices = port::devices();
    if globals.json {
        return output::print_json(&json!({ "ports": devices }));
    }
    if devices.is_empty() {
        output::note("There is no serial port and no running simulator.");
    }
    devices
        .iter()
        .try_for_each(|device| output::print(output::clean(&device.to_string())))
}
