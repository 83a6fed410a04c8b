//! The group that some maps generate, element by element.

use foldhash::fast::FixedState;
use indexmap::IndexSet;
use xxhash_rust::xxh3::xxh3_128;

use super::map::{Map, compose, invert};
use crate::analysis::disjoint_sets::DisjointSets;

/// Elements are renamings of the items. Only their hashes are kept, so memory grows with the order alone.
pub(crate) struct Group<'g> {
    /// Each with its inverse.
    generators: Vec<(&'g [u32], Box<[u32]>)>,
    identity: Box<[u32]>,
    /// In the order of a [`walk`](Self::walk).
    hashes: IndexSet<u128, FixedState>,
}

/// Conjugate elements, which leave equally many solutions unchanged.
pub(crate) struct Conjugates {
    /// The one with the least hash.
    pub items: Box<[u32]>,
    pub count: u64,
}

impl<'g> Group<'g> {
    /// `None` if it has more than `most` elements.
    pub fn list(generators: &'g [Map], item_count: usize, most: usize) -> Option<Self> {
        let generators = generators.iter().map(|map| (&*map.items, invert(&map.items))).collect();
        let identity = (0..item_count as u32).collect();
        let mut group = Self { generators, identity, hashes: IndexSet::default() };
        group.hashes = group.walk(most, |_, _| {})?;
        Some(group)
    }

    pub fn order(&self) -> usize {
        self.hashes.len()
    }

    /// The same for any generators of the group. Checkpoints store it.
    pub fn fingerprint(&self) -> u128 {
        self.hashes.iter().fold(0, |sum, hash| sum ^ hash)
    }

    /// The identity first, and then by hash, so the same for any generators. `None` if there are more
    /// than `most`.
    pub fn conjugacy_classes(&self, most: usize) -> Option<Vec<Conjugates>> {
        let mut sets = DisjointSets::new(self.order());
        self.walk(self.order(), |number, element| {
            for (generator, inverse) in &self.generators {
                let conjugate = hash(&compose(&compose(inverse, element), generator));
                sets.join(number as u32, self.hashes.get_index_of(&conjugate).unwrap_or(0) as u32);
            }
        });
        let mut members = Vec::from_iter(sets.into_leaders().into_iter().zip(0..));
        members.sort_unstable_by_key(|&(leader, number)| (leader, self.hashes[number]));
        let mut counts = vec![0; self.order()];
        members.chunk_by(|a, b| a.0 == b.0).for_each(|class| counts[class[0].1] = class.len());
        if counts.iter().filter(|&&count| count > 0).count() > most {
            return None;
        }
        let mut classes = Vec::new();
        self.walk(self.order(), |number, element| {
            let count = counts[number] as u64;
            classes.extend((count > 0).then(|| Conjugates { items: element.into(), count }));
        });
        classes[1..].sort_by_cached_key(|class| hash(&class.items));
        Some(classes)
    }

    /// Shows each element with its number, depth first, and returns their hashes.
    fn walk(
        &self,
        most: usize,
        mut visit: impl FnMut(usize, &[u32]),
    ) -> Option<IndexSet<u128, FixedState>> {
        let mut element = self.identity.clone();
        let (mut seen, mut path, mut next) = (IndexSet::from_iter([hash(&element)]), Vec::new(), 0);
        visit(0, &element);
        while seen.len() <= most {
            if let Some((generator, _)) = self.generators.get(next) {
                let neighbour = compose(&element, generator);
                if seen.insert(hash(&neighbour)) {
                    visit(seen.len() - 1, &neighbour);
                    path.push(next);
                    (element, next) = (neighbour, 0);
                } else {
                    next += 1;
                }
            } else {
                let Some(last) = path.pop() else { return Some(seen) };
                (element, next) = (compose(&element, &self.generators[last].1), last + 1);
            }
        }
        None
    }
}

/// The same on every machine.
pub(crate) fn hash(numbers: &[u32]) -> u128 {
    let bytes = Vec::from_iter(numbers.iter().map(|number| number.to_le_bytes()));
    xxh3_128(bytes.as_flattened())
}
