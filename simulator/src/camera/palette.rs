//! Chooses the few colors that a GIF frame may have, by median cut.

use std::collections::HashMap;

type Rgb = [u8; 3];

/// Colors with the number of pixels that have each.
type Group = Vec<(Rgb, u32)>;

/// At most `limit` colors, and the index of the one that stands for each color of `pixels`.
pub(super) fn reduce(
    pixels: impl Iterator<Item = Rgb>,
    limit: usize,
) -> (Vec<Rgb>, HashMap<Rgb, u8>) {
    let mut counts = HashMap::new();
    pixels.for_each(|color| *counts.entry(color).or_insert(0) += 1);
    let all = Group::from_iter(counts);
    let mut groups = vec![(spread(&all), all)];
    while groups.len() < limit {
        groups.sort_by_key(|(spread, _)| *spread);
        let Some(((_, channel), group)) = groups.pop_if(|((error, _), _)| *error > 0) else {
            break;
        };
        let middle = mean(&group)[channel];
        // The mean is rounded, so it may be the largest value; then that value goes alone.
        let largest = group
            .iter()
            .map(|(color, _)| color[channel])
            .max()
            .unwrap_or(0);
        let low = |(color, _): &(Rgb, u32)| color[channel] <= middle && color[channel] < largest;
        let (low, high): (Group, Group) = group.into_iter().partition(low);
        groups.extend([low, high].map(|half| (spread(&half), half)));
    }
    let mut indexes = HashMap::new();
    for (index, (_, group)) in groups.iter().enumerate() {
        indexes.extend(group.iter().map(|&(color, _)| (color, index as u8)));
    }
    (
        groups.iter().map(|(_, group)| mean(group)).collect(),
        indexes,
    )
}

fn mean(group: &Group) -> Rgb {
    let total = group
        .iter()
        .map(|&(_, count)| u64::from(count))
        .sum::<u64>()
        .max(1);
    std::array::from_fn(|channel| {
        let parts = group
            .iter()
            .map(|&(color, count)| u64::from(color[channel]) * u64::from(count));
        ((parts.sum::<u64>() + total / 2) / total) as u8
    })
}

/// The squared error of showing the whole group as its mean, in the worst channel, and which that is.
fn spread(group: &Group) -> (u64, usize) {
    let mean = mean(group);
    let error = |channel: usize| {
        let square = |color: Rgb| u64::from(color[channel].abs_diff(mean[channel])).pow(2);
        group
            .iter()
            .map(|&(color, count)| square(color) * u64::from(count))
            .sum()
    };
    (0..3)
        .map(|channel| (error(channel), channel))
        .fold((0, 0), Ord::max)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn few_colors_are_kept_exactly_and_a_gradient_stays_close() {
        let few = [[1, 2, 3], [1, 2, 4], [1, 2, 4], [200, 0, 0]];
        let (palette, indexes) = reduce(few.into_iter(), 16);
        assert_eq!(few.map(|color| palette[usize::from(indexes[&color])]), few);
        assert_eq!(palette.len(), 3);

        let (palette, indexes) = reduce((0..=255).map(|red| [red, 0, 0]), 32);
        assert_eq!(palette.len(), 32);
        assert!(
            indexes
                .iter()
                .all(|(color, &at)| palette[usize::from(at)][0].abs_diff(color[0]) <= 5)
        );
    }
}
