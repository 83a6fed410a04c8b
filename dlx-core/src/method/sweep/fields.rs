//! What a sweep's key must hold of each item, and how an option tests and changes that.

use foldhash::HashMap;

use crate::model::matrix::{Bounds, Cell, Matrix, NO_COLOUR};

/// Not all keys occur, so a field adds only this share of its bits to the logarithm of a layer's size. That is with
/// options of two items. Longer ones tie more fields together, and the share falls with the root of their length.
const USED_SHARE: f64 = 0.93;

/// What a step does to one word of a key. Sums never carry out of their field.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Change {
    /// It fits if `key + probe` has no bit of `clash`.
    pub probe: u64,
    pub clash: u64,
    /// The key becomes `(key | set) + add`.
    pub set: u64,
    pub add: u64,
}

impl Change {
    pub fn include(&mut self, other: Self, shift: u32) {
        self.probe |= other.probe << shift;
        self.clash |= other.clash << shift;
        self.set |= other.set << shift;
        self.add |= other.add << shift;
    }
}

/// The fields in one word that both sides of a join have.
#[derive(Debug, Default)]
pub(super) struct Overlap {
    flags: u64,
    colours: Vec<u64>,
    /// The counters' bits, and their spare bits. Two counts and the probe carry into those if they are too many.
    counters: u64,
    pub carries: u64,
    probe: u64,
}

impl Overlap {
    /// The bits that a key may not have if it is to be joined to this one.
    pub fn clash(&self, key: u64) -> u64 {
        let given = self.colours.iter().filter(|&field| key & field != 0);
        // An option that gives no colour sets the whole field, and clashes with all of it.
        let others = given.map(|&field| if field & !key == 0 { field } else { field & !key });
        key & self.flags | others.sum::<u64>()
    }

    #[inline(always)]
    pub fn fits(&self, key: u64, other: u64, clash: u64) -> bool {
        (key + (other & self.counters) + self.probe) & (clash | self.carries) == 0
    }

    #[inline(always)]
    pub fn merge(&self, key: u64, other: u64) -> u64 {
        (key | other & !self.counters) + (other & self.counters)
    }
}

#[derive(Clone, Copy, Debug)]
enum Field {
    /// The item can never be the reason why a set of options fails.
    None,
    /// Whether it is taken.
    Flag { is_needed: bool },
    /// Whether it has had the one option that it needs. It has room for all the others.
    Seen,
    /// 0, or the code of its colour. All codes have equally many ones, so none lies within another.
    Colour { bits: u32, colours: usize },
    /// How many options it has, under a spare bit that a probe carries into.
    Counter { bits: u32, bounds: Bounds },
}

pub(super) struct Fields {
    fields: Vec<Field>,
    /// How many options each item has.
    uses: Vec<u32>,
    /// The cells of all those options.
    cells: Vec<usize>,
    codes: HashMap<(u32, u32), u64>,
    /// Whether an item has fewer options than it needs.
    pub is_short: bool,
}

impl Fields {
    pub fn of(matrix: &Matrix) -> Self {
        let (mut uses, mut colours) =
            (vec![0; matrix.item_count], vec![Vec::new(); matrix.item_count]);
        for cell in &matrix.cells {
            uses[cell.item as usize] += 1;
            colours[cell.item as usize].extend((cell.colour != NO_COLOUR).then_some(cell.colour));
        }
        let (mut codes, mut is_short) = (HashMap::default(), false);
        let field = |(item, (uses, mut colours)): (u32, (u32, Vec<u32>))| {
            let Bounds { min, max } =
                *matrix.bounds.get(item as usize).unwrap_or(&Bounds { min: 0, max: 1 });
            let are_all_coloured = colours.len() as u32 == uses;
            colours.sort_unstable();
            colours.dedup();
            is_short |= uses < min;
            match colours.len() {
                _ if uses < min => Field::None,
                _ if min == 0 && uses <= max => Field::None,
                1 if are_all_coloured => Field::None,
                0 if max == 1 => Field::Flag { is_needed: min == 1 },
                0 if min == 1 && uses <= max => Field::Seen,
                0 => {
                    let max = max.min(uses);
                    Field::Counter { bits: max.ilog2() + 1, bounds: Bounds { min, max } }
                }
                count => {
                    let bits = 2
                        + (2..).take_while(|&n| num_integer::binomial(n, n / 2) < count).count()
                            as u32;
                    let balanced = (0_u64..).filter(|code| code.count_ones() == bits / 2);
                    codes.extend(colours.iter().map(|&colour| (item, colour)).zip(balanced));
                    Field::Colour { bits, colours: count }
                }
            }
        };
        let fields = (0..).zip(uses.iter().copied().zip(colours)).map(field).collect();
        let mut cells = vec![0; matrix.item_count];
        for option in (0..matrix.option_count() as u32).map(|option| matrix.option(option)) {
            option.iter().for_each(|cell| cells[cell.item as usize] += option.len());
        }
        Self { fields, uses, cells, codes, is_short }
    }

    pub fn width(&self, item: u32) -> u32 {
        match self.fields[item as usize] {
            Field::None => 0,
            Field::Flag { .. } | Field::Seen => 1,
            Field::Colour { bits, .. } => bits,
            Field::Counter { bits, .. } => bits + 1,
        }
    }

    pub fn options(&self, item: u32) -> u32 {
        self.uses[item as usize]
    }

    /// About what an item adds to the logarithm of a layer's size, once so many of its options have been `met`.
    pub fn entropy(&self, item: u32, met: u32) -> f64 {
        let (options, cells) = (f64::from(self.options(item)), self.cells[item as usize] as f64);
        let share = USED_SHARE * (2.0 * options / cells).min(1.0).sqrt();
        // An item that only a few of its options can have taken is free in most keys.
        let share = share * (4.0 * f64::from(met) / options).min(1.0).sqrt();
        match self.fields[item as usize] {
            _ if met == 0 || met == self.options(item) => 0.0,
            Field::None => 0.0,
            Field::Flag { .. } | Field::Seen => share,
            Field::Colour { colours, .. } => USED_SHARE * (colours.max(2) as f64).log2(),
            Field::Counter { bounds, .. } => share * f64::from(bounds.max.min(met) + 1).log2(),
        }
    }

    /// About the logarithm of the pairs of keys for each that fits, as far as that is up to an item of which the two
    /// sides have met so many options.
    pub fn agreement(&self, item: u32, met: [u32; 2]) -> f64 {
        let [own, theirs] = met.map(|met| self.entropy(item, met));
        let is_last = met[0] + met[1] == self.options(item);
        own.min(theirs)
            * match self.fields[item as usize] {
                Field::Colour { .. } => 1.0,
                Field::Flag { is_needed: true } | Field::Counter { .. } if is_last => 1.0,
                Field::Seen if !is_last => 0.0,
                // Three of four pairs fit.
                _ => 0.4,
            }
    }

    pub fn add_to_overlap(&self, item: u32, shift: u32, overlap: &mut Overlap) {
        match self.fields[item as usize] {
            Field::None | Field::Seen => {}
            Field::Flag { .. } => overlap.flags |= 1 << shift,
            Field::Colour { .. } => overlap.colours.push(self.mask(item) << shift),
            Field::Counter { bits, bounds } => {
                overlap.counters |= ((1 << bits) - 1) << shift;
                overlap.carries |= 1 << bits << shift;
                overlap.probe |= ((1 << bits) - 1 - u64::from(bounds.max)) << shift;
            }
        }
    }

    pub fn mask(&self, item: u32) -> u64 {
        (1 << self.width(item)) - 1
    }

    /// What choosing an option does to the field of one of its cells.
    pub fn change(&self, Cell { item, colour }: Cell) -> Change {
        let all = self.mask(item);
        match self.fields[item as usize] {
            Field::Counter { bits, bounds } => Change {
                probe: (1 << bits) - u64::from(bounds.max),
                clash: 1 << bits,
                set: 0,
                add: 1,
            },
            Field::Colour { .. } if colour != NO_COLOUR => {
                let code = self.codes[&(item, colour)];
                Change { clash: all & !code, set: code, ..Change::default() }
            }
            Field::Seen => Change { set: all, ..Change::default() },
            _ => Change { clash: all, set: all, ..Change::default() },
        }
    }

    /// A probe, and the bit that the sum has if the item has had enough options.
    pub fn enough(&self, item: u32) -> (u64, u64) {
        match self.fields[item as usize] {
            Field::Flag { is_needed } => (0, is_needed.into()),
            Field::Seen => (0, 1),
            Field::Counter { bits, bounds } => ((1 << bits) - u64::from(bounds.min), 1 << bits),
            _ => (0, 0),
        }
    }
}
