//! Makes the GIF frame that brings what a viewer shows near enough to a new picture.

use gif::{DisposalMethod, Frame};
use image::RgbImage;

use super::{lzw, palette};

type Rgb = [u8; 3];

/// The palette index that leaves a pixel as it is.
const KEEP: u8 = 255;

/// A pixel that has not changed is drawn again only if it is this much beyond the tolerance.
const STALE: u32 = 4;

/// How far a frame may be from its picture, in sRGB steps of a channel.
#[derive(Clone, Copy)]
pub(super) struct Tolerance {
    /// In the flat dark of the face, where any streak shows.
    dark: u32,
    /// More, in the brightest light.
    bright: u32,
    /// The size of the palette. Fewer colors compress better.
    colors: usize,
}

impl Tolerance {
    /// For the first frame, most of which stays to the end.
    pub(super) const FINE: Self = Self {
        dark: 1,
        bright: 4,
        colors: KEEP as usize,
    };
    /// For a frame that is there long enough to be looked at.
    pub(super) const STILL: Self = Self {
        dark: 2,
        bright: 7,
        colors: 192,
    };
    /// For one of a quick series.
    pub(super) const MOVING: Self = Self {
        dark: 5,
        bright: 14,
        colors: 128,
    };

    /// The largest [`distance`] from `color` that will do.
    fn around(self, color: Rgb, extra: u32) -> u32 {
        let brightness = u32::from(color.into_iter().max().unwrap_or(0));
        3 * (self.dark + extra + self.bright * brightness / 255).pow(2)
    }
}

fn distance(a: Rgb, b: Rgb) -> u32 {
    let square = |channel: usize| u32::from(a[channel].abs_diff(b[channel])).pow(2);
    square(0) + square(1) + square(2)
}

struct Pixel {
    wanted: Rgb,
    best: u8,
    /// The largest distance allowed. A pixel that may be kept allows nothing else.
    limit: u32,
}

struct Area {
    pixels: Vec<Pixel>,
    palette: Vec<Rgb>,
}

impl lzw::Pixels for Area {
    fn count(&self) -> usize {
        self.pixels.len()
    }

    fn best(&self, at: usize) -> u8 {
        self.pixels[at].best
    }

    fn error(&self, at: usize, index: u8) -> Option<u32> {
        let pixel = &self.pixels[at];
        if index == pixel.best {
            return Some(0);
        }
        let error = distance(*self.palette.get(usize::from(index))?, pixel.wanted);
        (error < pixel.limit).then_some(error)
    }
}

/// What a viewer has on its screen.
#[derive(Default)]
pub(super) struct Viewer {
    /// For each pixel, what it shows and what that stands for. Empty before the first frame.
    pixels: Vec<(Rgb, Rgb)>,
}

impl Viewer {
    pub(super) fn is_blank(&self) -> bool {
        self.pixels.is_empty()
    }

    /// The frame, compressed, after which the viewer shows `image`.
    pub(super) fn show(&mut self, image: &RgbImage, tolerance: Tolerance) -> Frame<'static> {
        let wanted: &[Rgb] = image.as_raw().as_chunks().0;
        let is_wrong = |(at, &color): (usize, &Rgb)| {
            self.pixels
                .get(at)
                .is_none_or(|&(shown, meant)| match meant == color {
                    true => distance(shown, color) > tolerance.around(color, STALE),
                    false => distance(shown, color) > 3,
                })
        };
        let wrong: Vec<_> = wanted.iter().enumerate().map(is_wrong).collect();
        let width = image.width() as usize;
        let places = || (0..wrong.len()).filter(|&at| wrong[at]);
        let span = |part: &dyn Fn(usize) -> usize| {
            places().map(part).min().unwrap_or(0)..places().map(part).max().unwrap_or(0) + 1
        };
        let (columns, rows) = (span(&|at| at % width), span(&|at| at / width));
        let inside = || {
            rows.clone()
                .flat_map(|y| columns.clone().map(move |x| y * width + x))
        };

        let (palette, indexes) = palette::reduce(places().map(|at| wanted[at]), tolerance.colors);
        let pixel = |at: usize| match wrong[at] {
            true => Pixel {
                wanted: wanted[at],
                best: indexes[&wanted[at]],
                limit: tolerance.around(wanted[at], 0),
            },
            false => Pixel {
                wanted: wanted[at],
                best: KEEP,
                limit: 0,
            },
        };
        let area = Area {
            pixels: inside().map(pixel).collect(),
            palette,
        };
        let (data, chosen) = lzw::compress(&area);
        self.pixels.resize(wanted.len(), Default::default());
        for (at, index) in inside().zip(chosen).filter(|&(_, index)| index != KEEP) {
            self.pixels[at] = (area.palette[usize::from(index)], wanted[at]);
        }
        let mut palette = area.palette;
        palette.resize(usize::from(KEEP) + 1, [0; 3]);
        Frame {
            left: columns.start as u16,
            top: rows.start as u16,
            width: columns.len() as u16,
            height: rows.len() as u16,
            dispose: DisposalMethod::Keep,
            transparent: Some(KEEP),
            palette: Some(palette.concat()),
            buffer: data.into(),
            ..Frame::default()
        }
    }
}
