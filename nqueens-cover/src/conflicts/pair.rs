//! Two queens on one torus diagonal.

use super::shift::SeparationArea;
use crate::board::Square;

/// The two ways that a diagonal can run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Slope {
    /// Down and to the right.
    Diagonal,
    /// Down and to the left.
    Antidiagonal,
}

impl Slope {
    pub(crate) const BOTH: [Self; 2] = [Self::Diagonal, Self::Antidiagonal];

    /// Which of the `n` torus lines of this slope a square lies on.
    #[inline]
    pub(crate) fn line(self, n: usize, Square { row, column }: Square) -> usize {
        let line = match self {
            Self::Diagonal => column + n - row,
            Self::Antidiagonal => column + row,
        };
        if line >= n { line - n } else { line }
    }
}

/// Two queens that share a torus diagonal.
///
/// Queens half a board apart both ways share two. They are one conflict, filed under
/// [`Slope::Diagonal`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Conflict {
    pub(crate) n: usize,
    /// The upper queen first.
    pub(crate) queens: [Square; 2],
    pub(crate) slope: Slope,
}

impl Conflict {
    /// The two queens, the upper one first.
    pub fn queens(&self) -> [Square; 2] {
        self.queens
    }

    /// The way their line runs.
    pub fn slope(&self) -> Slope {
        self.slope
    }

    /// Whether the queens attack each other on the ordinary board too.
    pub fn is_attack(&self) -> bool {
        let [upper, lower] = self.queens;
        lower.row - upper.row == lower.column.abs_diff(upper.column)
    }

    /// The shifts after which the queens do not attack each other.
    ///
    /// ```
    /// use nqueens_cover::Board;
    /// use nqueens_cover::conflicts::{Conflicts, Shift};
    ///
    /// let board = Board::new([1, 3, 0, 2])?;
    /// for conflict in Conflicts::of(&board).pairs() {
    ///     let area = conflict.separation_area();
    ///     assert_eq!(area.size(), 2 * 1 * 3);
    ///     assert!(area.contains(Shift::new(0, 0)));
    /// }
    /// # Ok::<(), nqueens_cover::BoardError>(())
    /// ```
    #[inline]
    pub fn separation_area(&self) -> SeparationArea {
        SeparationArea::of(self.n, self.queens, self.is_attack())
    }
}
