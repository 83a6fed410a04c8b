//! Shifts of the torus, and which of them resolve a conflict.

use std::ops::Range;

use crate::board::{Board, Square};

/// A move of every queen by the same steps. Queens that leave the board come back opposite.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Shift {
    /// What is added to each row.
    pub down: usize,
    /// What is added to each column.
    pub right: usize,
}

impl Shift {
    /// The shift by that many rows and columns.
    pub fn new(down: usize, right: usize) -> Self {
        Self { down, right }
    }

    /// The shifted board.
    ///
    /// ```
    /// use nqueens_cover::Board;
    /// use nqueens_cover::conflicts::Shift;
    ///
    /// let shifted = Shift::new(1, 2).apply(&Board::new([1, 3, 0, 2])?);
    /// assert_eq!(shifted.columns(), [0, 3, 1, 2]);
    /// # Ok::<(), nqueens_cover::BoardError>(())
    /// ```
    pub fn apply(self, board: &Board) -> Board {
        let n = board.size();
        let column =
            |row: usize| (board.columns[(row + n - self.down % n) % n] + self.right % n) % n;
        Board { columns: (0..n).map(column).collect() }
    }
}

/// The shifts that resolve one [`Conflict`](super::Conflict): two rectangles on the torus, or none.
///
/// A shift may carry just one of the two queens over the bottom edge, and just one over the right
/// edge. Each of those events turns an attack into peace, or peace into an attack.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SeparationArea {
    n: usize,
    /// The steps down that carry one queen over the edge and not the other.
    downs: Range<usize>,
    /// The same for steps to the right.
    rights: Range<usize>,
    holds_zero_shift: bool,
}

impl SeparationArea {
    #[inline]
    pub(super) fn of(n: usize, [upper, lower]: [Square; 2], is_attack: bool) -> Self {
        let shares_both_lines = 2 * (lower.row - upper.row) == n;
        let parting =
            |a: usize, b: usize| if shares_both_lines { 0..0 } else { n - a.max(b)..n - a.min(b) };
        Self {
            n,
            downs: parting(upper.row, lower.row),
            rights: parting(upper.column, lower.column),
            holds_zero_shift: !is_attack,
        }
    }

    /// Whether the shift resolves the conflict.
    pub fn contains(&self, Shift { down, right }: Shift) -> bool {
        self.holds_zero_shift
            ^ self.downs.contains(&(down % self.n))
            ^ self.rights.contains(&(right % self.n))
    }

    /// How many of the n² shifts it holds: 2ab, for queens `a` steps apart one way and `b` the other.
    pub fn size(&self) -> u64 {
        let steps = self.downs.len();
        2 * steps as u64 * (self.n - steps) as u64
    }

    /// Bit `k` says whether it holds the shift by `down` and `first_right + k`.
    #[inline]
    fn word(&self, down: usize, first_right: usize) -> u64 {
        let parted =
            bits_below(self.rights.end, first_right) ^ bits_below(self.rights.start, first_right);
        if self.holds_zero_shift ^ self.downs.contains(&down) { !parted } else { parted }
    }
}

/// The shifts that lie in all the areas, in order. It tests 64 at a time.
#[inline]
pub(crate) fn resolving_shifts(
    n: usize,
    areas: impl AsRef<[SeparationArea]>,
) -> impl Iterator<Item = Shift> {
    let (mut start, mut next, mut word) = (Shift::default(), Shift::default(), 0_u64);
    std::iter::from_fn(move || {
        while word == 0 {
            if next.down == n {
                return None;
            }
            start = next;
            next = if start.right + 64 < n {
                Shift::new(start.down, start.right + 64)
            } else {
                Shift::new(start.down + 1, 0)
            };
            word = bits_below(n, start.right);
            for area in areas.as_ref() {
                word &= area.word(start.down, start.right);
                if word == 0 {
                    break;
                }
            }
        }
        let right = start.right + word.trailing_zeros() as usize;
        word &= word - 1;
        Some(Shift::new(start.down, right))
    })
}

/// The bits `k` with `first + k < end`.
#[inline]
fn bits_below(end: usize, first: usize) -> u64 {
    !u64::MAX.unbounded_shl(end.saturating_sub(first).min(64) as u32)
}
