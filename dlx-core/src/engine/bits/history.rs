//! What a batch remembers of its nodes, so that its solutions can be listed.

use std::array::from_fn;

/// Each step back along a path waits for the one before, so this many paths are followed at once.
const ABREAST: usize = 8;

/// How a node was reached: its parent's place, and in the low bits the table's option.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Arrival(u32);

impl Arrival {
    pub const OPTIONS: usize = 512;
    pub const PLACES: usize = u32::MAX as usize / Self::OPTIONS;

    #[inline(always)]
    pub fn new(parent: usize, option: usize) -> Self {
        Self((parent * Self::OPTIONS + option) as u32)
    }

    #[inline(always)]
    fn parent_and_option(self) -> (usize, usize) {
        (self.0 as usize / Self::OPTIONS, self.0 as usize % Self::OPTIONS)
    }
}

#[derive(Debug, Default)]
pub(super) struct History {
    /// Every node by its place, the root first.
    pub arrivals: Vec<Arrival>,
    /// Each solution's place and depth.
    pub solved: Vec<(usize, usize)>,
    /// The solutions that are being followed, in rows of one length.
    covers: Vec<u32>,
}

impl History {
    /// Shows each solution, in the tree's order, as `chosen` and then its own `options`.
    pub fn list(&mut self, options: &[u32], chosen: &[u32], mut found: impl FnMut(&[u32])) {
        let Self { arrivals, solved, covers } = self;
        let (Some(&(_, shallowest)), Some(&(_, deepest))) = (solved.first(), solved.last()) else {
            return;
        };
        let arrivals = &arrivals[..];
        let step_back = |place: &mut usize| {
            let (parent, option) = arrivals[*place].parent_and_option();
            *place = parent;
            options[option]
        };
        // Each level is in order by itself. Between levels, the order is that of the paths.
        if shallowest < deepest {
            solved.sort_by_cached_key(|&(mut place, depth)| {
                let mut path: Vec<u32> = (0..depth).map(|_| step_back(&mut place)).collect();
                path.reverse();
                path
            });
        }
        let (above, row) = (chosen.len(), chosen.len() + deepest.max(1));
        covers.resize(row * ABREAST, 0);
        let covers = &mut covers[..];
        covers.chunks_exact_mut(row).for_each(|cover| cover[..above].copy_from_slice(chosen));
        for group in solved.chunk_by(|a, b| a.1 == b.1).flat_map(|run| run.chunks(ABREAST)) {
            let length = above + group[0].1;
            // A short group is filled up with its last member, so that the inner loop unrolls.
            let mut places: [usize; ABREAST] = from_fn(|lane| group[lane.min(group.len() - 1)].0);
            for step in (above..length).rev() {
                for (lane, place) in places.iter_mut().enumerate() {
                    covers[lane * row + step] = step_back(place);
                }
            }
            (0..group.len()).for_each(|lane| found(&covers[lane * row..][..length]));
        }
    }
}
