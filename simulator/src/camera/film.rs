//! An animated GIF, written as it is filmed.
//!
//! A frame holds only the pixels that changed, and lasts until the next change. When everything
//! changes at once, as in the rainbow, frames are spaced out to keep the file small.

use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use firmware_core::mock::Panel;
use gif::{DisposalMethod, Encoder, Frame, Repeat};
use image::RgbImage;
use tempfile::NamedTempFile;

use super::palette;
use crate::action::Millis;
use crate::files;

/// The unit of a GIF's delays.
const TICK: Millis = 10;

/// Viewers slow down a frame that is any shorter.
const SHORTEST_DELAY: u64 = 2;

/// Short enough to catch every press of a script, which lasts 50 ms.
const FRAME_TIME: Millis = 40;

pub(super) struct Film {
    encoder: Encoder<BufWriter<NamedTempFile>>,
    path: PathBuf,
    began: Millis,
    /// The newest frame, whose delay is not known yet.
    pending: Frame<'static>,
    /// The sum of the delays written.
    ticks: u64,
    image: RgbImage,
    panel: Panel,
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
            began: now,
            pending: changes(None, &image),
            ticks: 0,
            image,
            panel: panel.clone(),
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
        !self.shows(panel)
    }

    pub(super) fn add(&mut self, now: Millis, image: RgbImage, panel: &Panel) -> Result<()> {
        self.write_pending(now)?;
        self.pending = changes(Some(&self.image), &image);
        (self.image, self.panel) = (image, panel.clone());
        Ok(())
    }

    pub(super) fn finish(mut self, now: Millis) -> Result<PathBuf> {
        self.write_pending(now)?;
        let close = || -> Result<_> {
            let mut draft = self.encoder.into_inner()?;
            draft.flush()?;
            Ok(draft.into_parts().0.persist(&self.path)?)
        };
        close().with_context(|| files::cannot_write(&self.path))?;
        Ok(self.path)
    }

    /// Writes the newest frame, lasting until `now`.
    fn write_pending(&mut self, now: Millis) -> Result<()> {
        let mut ticks = ((now - self.began) / TICK)
            .saturating_sub(self.ticks)
            .max(SHORTEST_DELAY);
        self.ticks += ticks;
        while ticks > 0 {
            self.pending.delay = ticks.try_into().unwrap_or(u16::MAX);
            ticks -= u64::from(self.pending.delay);
            let written = self.encoder.write_lzw_pre_encoded_frame(&self.pending);
            written.with_context(|| files::cannot_write(&self.path))?;
        }
        Ok(())
    }
}

/// The frame that turns `old` into `new`.
fn changes(old: Option<&RgbImage>, new: &RgbImage) -> Frame<'static> {
    let changed = |x, y| old.is_none_or(|old| old[(x, y)] != new[(x, y)]);
    let pixels = || new.enumerate_pixels().filter(|&(x, y, _)| changed(x, y));
    let corners = pixels().map(|(x, y, _)| [x, y, x, y]);
    let [left, top, right, bottom] = corners
        .reduce(|a, b| {
            [
                a[0].min(b[0]),
                a[1].min(b[1]),
                a[2].max(b[2]),
                a[3].max(b[3]),
            ]
        })
        .unwrap_or_default();
    let (mut colors, indexes) = palette::reduce(pixels().map(|(.., pixel)| pixel.0), 255);
    let clear = colors.len() as u8;
    colors.push([0; 3]);
    let index = |x, y| {
        if changed(x, y) {
            indexes[&new[(x, y)].0]
        } else {
            clear
        }
    };
    let mut frame = Frame {
        left: left as u16,
        top: top as u16,
        width: (right - left + 1) as u16,
        height: (bottom - top + 1) as u16,
        dispose: DisposalMethod::Keep,
        transparent: Some(clear),
        palette: Some(colors.concat()),
        buffer: (top..=bottom)
            .flat_map(|y| (left..=right).map(move |x| index(x, y)))
            .collect(),
        ..Frame::default()
    };
    frame.make_lzw_pre_encoded();
    frame
}
