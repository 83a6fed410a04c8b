//! Counts the ways to direct the union of one graph with each of 32 others, one in each byte.
//!
//! The union has the paths of both as components, less one for each end that they share, plus one
//! for each cycle that they close. To find those, each end of the probe's paths gets the label of the
//! key's path that ends there. The probe's paths then merge labels one by one, and a path with the
//! same label at both ends closes a cycle.

use super::side::{Graph, MAX_ROWS, MAX_SETS, MAX_VERTICES, Side, Vertex, Word};
use crate::counters::simd::{BYTES, LANES, Simd, sum_place};

/// The keys in a block.
pub(super) const KEYS: usize = BYTES;

/// A cost that leaves no way at all.
const CLASH: u8 = u8::MAX;

/// A byte for each vertex and key. It is long enough for any [`Vertex`] to be a safe offset.
#[repr(align(32))]
struct Table([u64; Vertex::MAX as usize + LANES]);

impl Table {
    #[inline(always)]
    fn load<S: Simd>(&self, simd: S, vertex: Vertex) -> S::Vector {
        simd.load(self.0[usize::from(vertex)..].first_chunk().expect("a table has room to spare"))
    }

    #[inline(always)]
    fn set(&mut self, vertex: Vertex, key: usize, byte: u8) {
        bytemuck::must_cast_slice_mut(&mut self.0)[8 * usize::from(vertex) + key] = byte;
    }
}

#[derive(Clone, Copy)]
#[repr(align(32))]
struct Sums([u16; KEYS]);

/// A block of keys, and the ways that the probes so far have with each.
pub(super) struct Block {
    /// One more than each key's paths, so that 0 can stand for a clash.
    paths: [u8; KEYS],
    /// The two ends of a key's path share a label, and any other vertex has its own.
    labels: Table,
    /// What it takes off the components if a probe has one edge at a vertex, and if it has two.
    end_costs: Table,
    full_costs: Table,
    /// By the probes' set of columns. Any byte is a safe index.
    sums: [Sums; 256],
}

impl Default for Block {
    fn default() -> Self {
        Self {
            paths: [0; _],
            labels: Table([0; _]),
            end_costs: Table([0; _]),
            full_costs: Table([0; _]),
            sums: [Sums([0; _]); _],
        }
    }
}

impl Block {
    /// Takes from 1 to [`KEYS`] words of a side.
    #[inline(always)]
    pub fn fill(&mut self, side: &Side, keys: &[u64]) {
        const USED: usize = MAX_VERTICES * LANES;
        for (offset, labels) in self.labels.0[..USED].iter_mut().enumerate() {
            *labels = u64::from_ne_bytes([(offset / LANES * LANES) as u8; 8]);
        }
        self.end_costs.0[..USED].fill(0);
        self.full_costs.0[..USED].fill(0);
        // Spare bytes repeat a key, so that they never saturate alone.
        let graphs: [Graph; KEYS] =
            std::array::from_fn(|key| side.graphs[Word(keys[key.min(keys.len() - 1)]).graph()]);
        for (key, &Graph { vertices, paths }) in graphs.iter().enumerate() {
            self.paths[key] = paths + 1;
            let paths = usize::from(paths);
            for (place, &vertex) in vertices[..paths + side.rows()].iter().enumerate() {
                self.labels.set(vertex, key, vertices[place & !1]);
                self.end_costs.set(vertex, key, if place < 2 * paths { 1 } else { CLASH });
                self.full_costs.set(vertex, key, CLASH);
            }
        }
    }

    /// Adds the ways of each key with each probe to `ways`, by the key's set of columns and the
    /// probe's. The probes come in runs by their number of paths.
    pub fn add_ways(
        &mut self,
        simd: impl Simd,
        keys: &[u64],
        (side, probes): (&Side, &[u64]),
        ways: &mut [[u64; MAX_SETS]],
    ) {
        let mut rest = probes;
        while let Some(&first) = rest.first() {
            rest = match side.graphs[Word(first).graph()].paths {
                0 => self.meet::<0>(simd, side, rest),
                1 => self.meet::<1>(simd, side, rest),
                2 => self.meet::<2>(simd, side, rest),
                3 => self.meet::<3>(simd, side, rest),
                4 => self.meet::<4>(simd, side, rest),
                5 => self.meet::<5>(simd, side, rest),
                6 => self.meet::<6>(simd, side, rest),
                7 => self.meet::<7>(simd, side, rest),
                8 => self.meet::<8>(simd, side, rest),
                _ => self.meet::<MAX_ROWS>(simd, side, rest),
            };
        }
        let sums = &mut self.sums[..side.sets()];
        let has_saturated = simd.run(
            #[inline(always)]
            || {
                let mut most = [0; KEYS];
                for sums in &*sums {
                    most = std::array::from_fn(|key| most[key].max(sums.0[key]));
                }
                let has_saturated = most.contains(&u16::MAX);
                if !has_saturated {
                    for (place, &key) in keys.iter().enumerate() {
                        for (ways, sums) in ways[Word(key).set()].iter_mut().zip(&*sums) {
                            *ways += u64::from(sums.0[sum_place(place)]);
                        }
                    }
                }
                sums.fill(Sums([0; _]));
                has_saturated
            },
        );
        if has_saturated {
            // One probe has at most 2^12 ways with a key, so the halving ends.
            for half in probes.chunks(probes.len().div_ceil(2)) {
                self.add_ways(simd, keys, (side, half), ways);
            }
        }
    }

    /// Meets the first probes, as long as they have so many paths, and returns the others.
    #[inline(never)]
    fn meet<'p, const PATHS: usize>(
        &mut self,
        simd: impl Simd,
        side: &Side,
        probes: &'p [u64],
    ) -> &'p [u64] {
        let (graphs, touched) = (&side.graphs[..], PATHS + side.rows());
        simd.run(
            #[inline(always)]
            || {
                let apart = simd.load_bytes(&self.paths.map(|paths| paths + PATHS as u8));
                for (place, &probe) in probes.iter().enumerate() {
                    let graph = &graphs[Word(probe).graph()];
                    if usize::from(graph.paths) != PATHS {
                        return &probes[place..];
                    }
                    let (ends, fulls) = graph.vertices[..touched].split_at(2 * PATHS);
                    let mut labels = [[apart; 2]; PATHS];
                    for (label, &end) in labels.as_flattened_mut().iter_mut().zip(ends) {
                        *label = self.labels.load(simd, end);
                    }
                    let mut components = apart;
                    for path in 0..PATHS {
                        // Where bytes are equal the test gives -1.
                        let [from, to] = labels[path];
                        components =
                            simd.wrapping_sub_bytes(components, simd.equal_bytes(from, to));
                        for label in labels[path + 1..].as_flattened_mut() {
                            *label = simd.choose_bytes(simd.equal_bytes(*label, from), to, *label);
                        }
                    }
                    for &end in ends {
                        let costs = self.end_costs.load(simd, end);
                        components = simd.saturating_sub_bytes(components, costs);
                    }
                    for &full in fulls {
                        let costs = self.full_costs.load(simd, full);
                        components = simd.saturating_sub_bytes(components, costs);
                    }
                    simd.add_powers(components, &mut self.sums[Word(probe).set()].0);
                }
                &[]
            },
        )
    }
}
