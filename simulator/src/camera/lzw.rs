//! GIF's LZW compression, allowed to be a little wrong.
//!
//! Exact LZW finds few repeats in smooth shading. This takes the longest string in the dictionary
//! that is near enough to the pixels ahead, and any decoder reads the result.

const ROOT_BITS: u32 = 8;
const CLEAR: usize = 1 << ROOT_BITS;
const END: usize = CLEAR + 1;
const MOST_CODES: usize = 4096;

/// What is being compressed.
pub(super) trait Pixels {
    fn count(&self) -> usize;

    /// The best palette index for a pixel, which is always allowed.
    fn best(&self, at: usize) -> u8;

    /// How wrong `index` would be there, or `None` if it would be too wrong.
    fn error(&self, at: usize, index: u8) -> Option<u32>;
}

/// A string of the dictionary: its parent's, and one more index.
struct Entry {
    parent: usize,
    index: u8,
    children: Vec<usize>,
}

/// The data of a GIF frame, starting with its code size, and the indexes that it decodes to.
pub(super) fn compress(pixels: &impl Pixels) -> (Vec<u8>, Vec<u8>) {
    let root = |code| Entry {
        parent: code,
        index: code as u8,
        children: Vec::new(),
    };
    let roots = || Vec::from_iter((0..=END).map(root));
    let mut dictionary = roots();
    let mut bits = Bits {
        bytes: vec![ROOT_BITS as u8],
        waiting: 0,
        count: 0,
    };
    let mut indexes = Vec::with_capacity(pixels.count());
    let mut previous = None;
    bits.push(CLEAR, dictionary.len());
    while indexes.len() < pixels.count() {
        let start = indexes.len();
        let first = pixels.best(start);
        if let Some(parent) = previous {
            let code = dictionary.len();
            dictionary.push(Entry {
                parent,
                index: first,
                children: Vec::new(),
            });
            dictionary[parent].children.push(code);
        }
        let (code, length) = longest_match(&dictionary, pixels, first.into(), start);
        let string = std::iter::successors(Some(code), |&code| Some(dictionary[code].parent));
        indexes.extend(string.take(length).map(|code| dictionary[code].index));
        indexes[start..].reverse();
        bits.push(code, dictionary.len());
        previous = Some(code);
        if dictionary.len() == MOST_CODES - 1 {
            bits.push(CLEAR, MOST_CODES);
            (dictionary, previous) = (roots(), None);
        }
    }
    bits.push(END, dictionary.len() + usize::from(previous.is_some()));
    bits.bytes
        .extend((bits.count > 0).then_some(bits.waiting as u8));
    (bits.bytes, indexes)
}

/// The code and length of the longest string under `root` that will do, and of those the truest.
fn longest_match(
    dictionary: &[Entry],
    pixels: &impl Pixels,
    root: usize,
    start: usize,
) -> (usize, usize) {
    let (mut best, mut best_length, mut best_error) = (root, 1, 0);
    let mut open = vec![(root, 1, 0)];
    while let Some((code, length, error)) = open.pop() {
        if length > best_length || (length == best_length && error < best_error) {
            (best, best_length, best_error) = (code, length, error);
        }
        if start + length < pixels.count() {
            for &child in &dictionary[code].children {
                let more = pixels.error(start + length, dictionary[child].index);
                open.extend(more.map(|more| (child, length + 1, error + more)));
            }
        }
    }
    (best, best_length)
}

/// Codes, packed from the low bit up.
struct Bits {
    bytes: Vec<u8>,
    waiting: usize,
    count: u32,
}

impl Bits {
    /// Adds a code, as wide as it takes to tell `choices` apart.
    fn push(&mut self, code: usize, choices: usize) {
        self.waiting |= code << self.count;
        self.count += choices.next_power_of_two().ilog2();
        while self.count >= 8 {
            self.bytes.push(self.waiting as u8);
            self.waiting >>= 8;
            self.count -= 8;
        }
    }
}

#[cfg(test)]
mod tests {
    use firmware_core::mock::Dice;

    use super::*;

    struct Grays(Vec<u8>, u8);

    impl Pixels for Grays {
        fn count(&self) -> usize {
            self.0.len()
        }

        fn best(&self, at: usize) -> u8 {
            self.0[at]
        }

        fn error(&self, at: usize, index: u8) -> Option<u32> {
            let error = self.0[at].abs_diff(index);
            (error <= self.1).then_some(error.into())
        }
    }

    fn decoded(data: Vec<u8>, width: u16) -> Vec<u8> {
        let mut encoder = gif::Encoder::new(Vec::new(), width, 1, &[0; 768]).unwrap();
        let frame = gif::Frame {
            width,
            height: 1,
            buffer: data.into(),
            ..gif::Frame::default()
        };
        encoder.write_lzw_pre_encoded_frame(&frame).unwrap();
        let file = encoder.into_inner().unwrap();
        let mut options = gif::DecodeOptions::new();
        options.check_lzw_end_code(true);
        let mut decoder = options.read_info(&file[..]).unwrap();
        decoder.read_next_frame().unwrap().unwrap().buffer.to_vec()
    }

    #[test]
    fn another_decoder_reads_every_length_and_finds_it_within_the_tolerance() {
        let mut dice = Dice::new(1);
        let lengths = (1..600).chain([3_950, 4_000, 60_000]);
        for (length, tolerance) in lengths.flat_map(|length| [(length, 0), (length, 9)]) {
            let spread = if length == 60_000 { 24 } else { 256 };
            let grays = Grays(
                (0..length).map(|_| dice.below(spread) as u8).collect(),
                tolerance,
            );
            let (data, indexes) = compress(&grays);
            assert_eq!(decoded(data, length), indexes, "{length} pixels");
            assert!(
                grays
                    .0
                    .iter()
                    .zip(indexes)
                    .all(|(gray, index)| gray.abs_diff(index) <= tolerance)
            );
        }
    }
}
