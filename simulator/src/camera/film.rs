//! An animated GIF, written as it is filmed.
//!
//! A frame holds only the pixels that changed, and lasts until the next change. When most lights
//! keep changing, as in the rainbow, frames are fewer and coarser, to keep the file small.

use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use firmware_core::mock::Panel;
use gif::{Encoder, Repeat};
use image::RgbImage;
use tempfile::NamedTempFile;

use super::frame::{Tolerance, Viewer};
use crate::action::Millis;
use crate::files;

/// The unit of a GIF's delays.
const TICK: Millis = 10;

/// Viewers slow down a frame that is any shorter.
const SHORTEST_DELAY: u64 = 2;

/// Short enough to catch every press of a script, which lasts 50 ms.
const FRAME_TIME: Millis = 40;

/// A change of more lights than this is a sweep, and lasts at least [`SWEEP_TIME`].
const MOST_LIGHTS_OF_A_MOVE: usize = 5;
const SWEEP_TIME: Millis = 160;

pub(super) struct Film {
    encoder: Encoder<BufWriter<NamedTempFile>>,
    path: PathBuf,
    viewer: Viewer,
    /// The newest picture. It is written once it is known how long it lasts.
    image: RgbImage,
    panel: Panel,
    is_sweep: bool,
    began: Millis,
    /// The sum of the delays written.
    ticks: u64,
    next_frame: Millis,
}

impl Film {
    pub(super) fn start(path: &Path, now: Millis, image: RgbImage, panel: &Panel) -> Result<Self> {
        let open = || -> Result<_> {
            let draft = BufWriter::new(files::draft_of(path)?);
            let mut encoder =
                Encoder::new(draft, image.width() as u16, image.height() as u16, &[])?;
            encoder.set_repeat(Repeat::Infinite)?;
            Ok(encoder)
        };
        Ok(Self {
            encoder: open().with_context(|| files::cannot_write(path))?,
            path: path.to_owned(),
            viewer: Viewer::default(),
            image,
            panel: panel.clone(),
            is_sweep: false,
            began: now,
            ticks: 0,
            next_frame: now + FRAME_TIME,
        })
    }

    pub(super) fn next_frame(&self) -> Millis {
        self.next_frame
    }

    pub(super) fn shows(&self, panel: &Panel) -> bool {
        self.panel == *panel
    }

    /// Moves on to the next moment, and says whether this one should be a frame.
    pub(super) fn wants(&mut self, now: Millis, panel: &Panel) -> bool {
        self.next_frame = now + FRAME_TIME;
        let too_soon = self.is_sweep && self.sweeps_to(panel) && self.age(now) < SWEEP_TIME;
        !self.shows(panel) && !too_soon
    }

    pub(super) fn add(&mut self, now: Millis, image: RgbImage, panel: &Panel) -> Result<()> {
        let is_sweep = self.sweeps_to(panel);
        self.write_frame(now, is_sweep && self.age(now) <= SWEEP_TIME)?;
        (self.image, self.panel, self.is_sweep) = (image, panel.clone(), is_sweep);
        Ok(())
    }

    pub(super) fn finish(mut self, now: Millis) -> Result<PathBuf> {
        self.write_frame(now, false)?;
        let close = || -> Result<_> {
            let mut draft = self.encoder.into_inner()?;
            draft.flush()?;
            Ok(draft.into_parts().0.persist(&self.path)?)
        };
        close().with_context(|| files::cannot_write(&self.path))?;
        Ok(self.path)
    }

    fn sweeps_to(&self, panel: &Panel) -> bool {
        let lights = self.panel.lights.iter().zip(&panel.lights);
        lights.filter(|(old, new)| old != new).count() > MOST_LIGHTS_OF_A_MOVE
    }

    /// How long the newest picture has lasted.
    fn age(&self, now: Millis) -> Millis {
        (now - self.began).saturating_sub(self.ticks * TICK)
    }

    /// Writes the newest picture, lasting until `now`.
    fn write_frame(&mut self, now: Millis, is_fleeting: bool) -> Result<()> {
        let tolerance = match is_fleeting {
            _ if self.viewer.is_blank() => Tolerance::FINE,
            true => Tolerance::MOVING,
            false => Tolerance::STILL,
        };
        let mut frame = self.viewer.show(&self.image, tolerance);
        let mut ticks = (self.age(now) / TICK).max(SHORTEST_DELAY);
        self.ticks += ticks;
        while ticks > 0 {
            frame.delay = ticks.try_into().unwrap_or(u16::MAX);
            ticks -= u64::from(frame.delay);
            let written = self.encoder.write_lzw_pre_encoded_frame(&frame);
            written.with_context(|| files::cannot_write(&self.path))?;
        }
        Ok(())
    }
}
