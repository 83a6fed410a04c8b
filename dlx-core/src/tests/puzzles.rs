//! Random problems, and their solutions by brute force.

use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::sample::{select, subsequence};

use crate::{Cost, Problem};

#[derive(Clone, Debug, Default)]
pub struct Puzzle {
    /// The least and most times for each primary item. Secondary items are numbered after them.
    pub bounds: Vec<(u32, u32)>,
    pub secondaries: usize,
    /// Items with their colours. 0 is no colour.
    pub options: Vec<Vec<(usize, u8)>>,
    pub required: Vec<usize>,
    pub forbidden: Vec<usize>,
    /// Empty for none.
    pub costs: Vec<Cost>,
}

/// Small enough for brute force, with every feature.
pub fn small() -> impl Strategy<Value = Puzzle> {
    let counted = (0..3_u32, select(&[0, 1, 2, u32::MAX]))
        .prop_map(|(min, slack)| (min, min.saturating_add(slack).max(1)));
    let bounds = prop_oneof![
        2 => vec(Just((1, 1)), 0..6),
        1 => vec(prop_oneof![Just((1, 1)), counted], 1..5),
    ];
    (bounds, 1..4_usize).prop_flat_map(|(bounds, secondaries)| {
        let option =
            btree_map(0..bounds.len() + secondaries, 0..3_u8, 1..3).prop_map(Vec::from_iter);
        let given = || prop_oneof![3 => Just(Vec::new()), 1 => vec(0..6_usize, 1..3)];
        (vec(option, 6..14), given(), given()).prop_map(move |(options, required, forbidden)| {
            Puzzle {
                bounds: bounds.clone(),
                secondaries,
                options,
                required,
                forbidden,
                costs: Vec::new(),
            }
        })
    })
}

/// Large enough for several words of options and blocks of items, with some planted solutions.
pub fn wide() -> impl Strategy<Value = Puzzle> {
    let shapes = prop_oneof![
        (6..40_usize, 0..150_usize),
        (40..300_usize, 0..700_usize),
        (4..9_usize, 600..900_usize)
    ];
    (shapes, any::<bool>()).prop_flat_map(|((primaries, decoys), has_counted)| {
        let length = (primaries / 5).max(3);
        let decoy = (
            subsequence(Vec::from_iter(0..primaries), length..=length + 1),
            btree_map(primaries..primaries + 6, 0..3_u8, 0..2),
        );
        let planted = Just(Vec::from_iter(0..primaries)).prop_shuffle();
        (vec(decoy, decoys), vec(planted, 1..4)).prop_map(move |(decoys, planted)| {
            let plain = |items: &[usize]| items.iter().map(|&item| (item, 0)).collect::<Vec<_>>();
            let decoys = decoys.into_iter().map(|(items, coloured)| {
                items.into_iter().map(|item| (item, 0)).chain(coloured).collect()
            });
            let planted = planted.iter().flat_map(|items| items.chunks(length - 1).map(plain));
            let bounds =
                |item| if has_counted && item % 50 == 1 { (item as u32 % 2, 2) } else { (1, 1) };
            Puzzle {
                bounds: (0..primaries).map(bounds).collect(),
                secondaries: 6,
                options: decoys.chain(planted).collect(),
                required: Vec::new(),
                forbidden: Vec::new(),
                costs: Vec::new(),
            }
        })
    })
}

/// A strip with every feature, in which each option has only items that lie close together.
pub fn narrow() -> impl Strategy<Value = Puzzle> {
    let bounds =
        select(&[(1, 1), (1, 1), (1, 1), (1, 1), (0, 1), (0, 2), (1, 3), (2, 2), (1, u32::MAX)]);
    vec(bounds, 4..15).prop_flat_map(|bounds| {
        let length = bounds.len();
        let option = (0..length, subsequence(&[1, 2, 3], 0..3), prop::option::of(0..4_u8));
        let option = option.prop_map(move |(first, later, colour)| {
            let items = [0].into_iter().chain(later).map(|k| (first + k, 0));
            let secondary = colour.map(|colour| (length + first / 4, colour));
            items.filter(|&(item, _)| item < length).chain(secondary).collect()
        });
        (vec(option, 2 * length..3 * length), vec(0..length, 0..2)).prop_map(
            move |(options, forbidden)| {
                let (bounds, required) = (bounds.clone(), Vec::new());
                Puzzle { bounds, secondaries: 4, options, required, forbidden, costs: Vec::new() }
            },
        )
    })
}

/// Items in a random tree, with every feature. An option has an item and some of its parent and children, and may have
/// the secondary items of the edges there, so some options are long.
pub fn treelike() -> impl Strategy<Value = Puzzle> {
    let bounds =
        select(&[(1, 1), (1, 1), (1, 1), (1, 1), (0, 1), (0, 2), (1, 3), (2, 2), (1, u32::MAX)]);
    // For the items and for the edges: a bit for each neighbour, and then two for each edge's colour.
    let option = (
        prop_oneof![2 => Just(0), 1 => any::<u8>()],
        any::<u8>(),
        prop_oneof![Just(0), any::<u16>()],
    );
    vec((bounds, any::<prop::sample::Index>(), vec(option, 2..4)), 5..14).prop_map(|nodes| {
        let count = nodes.len();
        let parents = Vec::from_iter((0..count).map(|node| nodes[node].1.index(node.clamp(1, 5))));
        let mut options = Vec::new();
        for (node, (_, _, own)) in nodes.iter().enumerate() {
            let edges = (1..count).filter(|&child| child == node || parents[child] == node);
            for (&(items, secondaries, colours), is_bare) in own.iter().zip([true, false, false]) {
                let mut option = vec![(node, 0)];
                for (child, bit) in edges.clone().zip(0..8).filter(|_| !is_bare || colours > 0) {
                    let other = if child == node { parents[child] } else { child };
                    option.extend((items >> bit & 1 == 1).then_some((other, 0)));
                    let colour = (colours >> (2 * bit) & 3) as u8 % 3;
                    option.extend((secondaries >> bit & 1 == 1).then_some((count + child, colour)));
                }
                options.push(option);
            }
        }
        let bounds = nodes.iter().map(|node| node.0).collect();
        Puzzle { bounds, secondaries: count, options, ..Puzzle::default() }
    })
}

/// A few pieces on a board with room to spare, so that the last levels are full of solutions. Cells are secondary, or
/// primary and optional, and an option may place two pieces at once.
pub fn fleet() -> impl Strategy<Value = Puzzle> {
    const CELLS: usize = 12;
    let pieces = vec(select(&[(1, 1), (1, 1), (1, 1), (2, 2), (1, 2)]), 1..4);
    (pieces, select(&[0, 0, 1, 2]), prop_oneof![4 => 5..40_usize, 1 => 100..300_usize]).prop_flat_map(|(mut bounds, room, count)| {
        bounds.truncate(if count < 100 { 3 } else { 1 + usize::from(bounds[0].1 == 1) });
        let pieces = bounds.len();
        bounds.extend(vec![(0, room); if room > 0 { CELLS } else { 0 }]);
        let option = (
            prop_oneof![5 => subsequence(Vec::from_iter(0..pieces), 1), 1 => subsequence(Vec::from_iter(0..pieces), pieces.min(2))],
            btree_map(pieces..pieces + CELLS, 0..2_u8, 1..4),
        );
        let option = option.prop_map(|(own, cells)| own.into_iter().map(|it| (it, 0)).chain(cells).collect());
        vec(option, count).prop_map(move |options| Puzzle { bounds: bounds.clone(), secondaries: CELLS, options, ..Puzzle::default() })
    })
}

/// Items that need several of their hundreds of options, beside many that have few. So some sizes
/// and needs are beyond a byte, and only the busiest items bound the depth.
pub fn crowded() -> impl Strategy<Value = Puzzle> {
    (255..290_usize, vec((0..250_usize, 1..9_usize), 3..8), 0..4_u32, 0..3_u32).prop_map(
        |(cells, pairs, tiles, slack)| {
            let holes = cells as u32 - 2 * tiles;
            let mut bounds = vec![(1, 1); cells];
            bounds.extend([(tiles, tiles + slack.max(1)), (holes - slack, holes)]);
            let pair = |&(first, gap)| vec![(first, 0), ((first + gap) % cells, 0), (cells, 0)];
            let hole = |cell| vec![(cell, 0), (cells + 1, 0)];
            let options = pairs.iter().map(pair).chain((0..cells).map(hole)).collect();
            Puzzle { bounds, options, ..Puzzle::default() }
        },
    )
}

/// Pieces, each of one size, that have about as many cells as there are.
pub fn with_pieces() -> impl Strategy<Value = Puzzle> {
    (vec(1..4_usize, 1..7), select(&[0, 0, 0, 1])).prop_flat_map(|(sizes, spare)| {
        let (pieces, cells) = (sizes.len(), sizes.iter().sum::<usize>() + spare);
        let places = |&size| vec(subsequence(Vec::from_iter(pieces..pieces + cells), size), 1..40);
        Vec::from_iter(sizes.iter().map(places)).prop_map(move |places| {
            let options = places.into_iter().enumerate().flat_map(|(piece, places)| {
                let option = move |cells: Vec<_>| [piece].into_iter().chain(cells).map(|k| (k, 0));
                places.into_iter().map(move |cells| option(cells).collect())
            });
            let bounds = vec![(1, 1); pieces + cells];
            Puzzle { bounds, options: options.collect(), ..Puzzle::default() }
        })
    })
}

/// A few small puzzles side by side.
pub fn in_parts() -> impl Strategy<Value = Puzzle> {
    let is_solvable = |part: &Puzzle| part.problem().search().limit(1).count().unwrap().count == 1;
    let part = prop_oneof![8 => small().prop_filter("solvable", is_solvable), 1 => small()];
    vec(part, 2..4).prop_map(|parts| {
        let bounds = Vec::from_iter(parts.iter().flat_map(|part| part.bounds.clone()));
        let (mut primary, mut secondary, mut options) = (0, bounds.len(), Vec::new());
        for part in &parts {
            let renamed = |&(item, colour): &(usize, u8)| match item.checked_sub(part.bounds.len())
            {
                None => (primary + item, colour),
                Some(item) => (secondary + item, colour),
            };
            options.extend(part.options.iter().map(|option| option.iter().map(renamed).collect()));
            (primary, secondary) = (primary + part.bounds.len(), secondary + part.secondaries);
        }
        let Puzzle { required, forbidden, .. } = parts[0].clone();
        Puzzle {
            bounds,
            secondaries: secondary - primary,
            options,
            required,
            forbidden,
            costs: Vec::new(),
        }
    })
}

impl Puzzle {
    pub fn problem(&self) -> Problem<usize> {
        let (mut builder, primaries) = (Problem::builder(), self.bounds.len());
        for (item, &(min, max)) in self.bounds.iter().enumerate() {
            builder.primary_within([item], min..=max);
        }
        builder.secondary(primaries..primaries + self.secondaries);
        for (number, option) in self.options.iter().enumerate() {
            let is_plain = |&&(item, colour): &&(usize, u8)| item < primaries || colour == 0;
            builder.option(option.iter().filter(is_plain).map(|&(item, _)| item));
            for &(item, colour) in option.iter().filter(|entry| !is_plain(entry)) {
                builder.colour(item, colour);
            }
            if let Some(&cost) = self.costs.get(number) {
                builder.cost(cost);
            }
        }
        builder.build().unwrap()
    }

    /// Tries every set of options. The result is sorted.
    pub fn brute_force(&self) -> Vec<Vec<usize>> {
        let count = self.options.len();
        let sets =
            (0..1_u32 << count).map(|set| (0..count).filter(|k| set >> k & 1 == 1).collect());
        let mut solutions: Vec<Vec<usize>> =
            sets.filter(|set: &Vec<_>| self.is_solution(set)).collect();
        solutions.sort();
        solutions
    }

    fn is_solution(&self, set: &[usize]) -> bool {
        let colours_of = |item: usize| -> Vec<u8> {
            let entries = set.iter().flat_map(|&option| &self.options[option]);
            entries.filter(|entry| entry.0 == item).map(|entry| entry.1).collect()
        };
        let is_right = |item| match (self.bounds.get(item), &colours_of(item)[..]) {
            (Some(&(min, max)), colours) => (min..=max).contains(&(colours.len() as u32)),
            (None, [] | [_]) => true,
            (None, [first, rest @ ..]) => *first != 0 && rest.iter().all(|colour| colour == first),
        };
        self.required.iter().all(|option| set.contains(option))
            && !self.forbidden.iter().any(|option| set.contains(option))
            && set
                .iter()
                .all(|&option| self.options[option].iter().any(|entry| entry.0 < self.bounds.len()))
            && (0..self.bounds.len() + self.secondaries).all(is_right)
    }
}
