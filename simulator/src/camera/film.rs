//! An animated GIF, written as it is filmed.
//!
//! A frame holds only the pixels that changed, and lasts until the next change. When most lights
//! keep changing, as in the rainbow, frames are fewer and coarser, to keep the file small.

use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use embedded_graphics::prelude::Size;
use firmware_core::mock::Panel;
use gif::{Encoder, Repeat};
use tempfile::NamedTempFile;

use super::frame::{Tolerance, Viewer};
use crate::action::Millis;
use crate::draw::{Picture, Scale};
use crate::files;

/// How large a GIF is beside a screenshot. At this, a quarter of a minute takes under a megabyte.
const SIZE: f32 = 0.75;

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
    picture: Picture,
    /// The newest frame. It is written once it is known how long it lasts.
    panel: Panel,
    is_sweep: bool,
    began: Millis,
    /// The sum of the delays written.
    ticks: u64,
    next_frame: Millis,
}

impl Film {
    pub(super) fn start(path: &Path, scale: Scale, now: Millis, panel: &Panel) -> Result<Self> {
        let picture = Picture::new(scale.times(SIZE));
        let Size { width, height } = picture.size();
        let open = || -> Result<_> {
            let draft = BufWriter::new(files::draft_of(path)?);
            let mut encoder = Encoder::new(draft, width as u16, height as u16, &[])?;
            encoder.set_repeat(Repeat::Infinite)?;
            Ok(encoder)
        };
        Ok(Self {
            encoder: open().with_context(|| files::cannot_write(path))?,
            path: path.to_owned(),
            viewer: Viewer::default(),
            picture,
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

    /// Looks at the box, which may make a frame.
    pub(super) fn look(&mut self, now: Millis, panel: &Panel) -> Result<()> {
        self.next_frame = now + FRAME_TIME;
        match self.is_sweep && self.sweeps_to(panel) && self.age(now) < SWEEP_TIME {
            true => Ok(()),
            false => self.change_to(now, panel),
        }
    }

    /// Ends with `panel`, and gives the file's name.
    pub(super) fn finish(mut self, now: Millis, panel: &Panel) -> Result<PathBuf> {
        self.change_to(now, panel)?;
        self.write_frame(now, false)?;
        let close = || -> Result<_> {
            let mut draft = self.encoder.into_inner()?;
            draft.flush()?;
            Ok(draft.into_parts().0.persist(&self.path)?)
        };
        close().with_context(|| files::cannot_write(&self.path))?;
        Ok(self.path)
    }

    fn change_to(&mut self, now: Millis, panel: &Panel) -> Result<()> {
        if self.panel != *panel {
            let is_sweep = self.sweeps_to(panel);
            self.write_frame(now, is_sweep && self.age(now) <= SWEEP_TIME)?;
            (self.panel, self.is_sweep) = (panel.clone(), is_sweep);
        }
        Ok(())
    }

    fn sweeps_to(&self, panel: &Panel) -> bool {
        let lights = self.panel.lights.iter().zip(&panel.lights);
        lights.filter(|(old, new)| old != new).count() > MOST_LIGHTS_OF_A_MOVE
    }

    /// How long the newest frame has lasted.
    fn age(&self, now: Millis) -> Millis {
        (now - self.began).saturating_sub(self.ticks * TICK)
    }

    /// Writes the newest frame, lasting until `now`.
    fn write_frame(&mut self, now: Millis, is_fleeting: bool) -> Result<()> {
        let tolerance = match is_fleeting {
            _ if self.viewer.is_blank() => Tolerance::FINE,
            true => Tolerance::MOVING,
            false => Tolerance::STILL,
        };
        self.picture.show(&self.panel);
        let mut frame = self.viewer.show(&self.picture.to_image(), tolerance);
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
