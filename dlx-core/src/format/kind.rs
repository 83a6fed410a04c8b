//! The formats.

use std::fmt;

/// A way to write a problem down. It prints as its name in lower case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// Knuth's format: a line of items, then one option a line.
    Dlx,
    /// Its dialect with `//` comments, continued lines and `name[u:v]` multiplicities.
    Cover,
    /// A table of 0 and 1, with one option a row. Needs the feature `matrix`.
    Matrix,
    /// An object with the keys `primary`, `secondary` and `options`. Needs the feature `json`.
    Json,
    /// Either format of miniexact: `< a b > [ x ] a x; b;`, or numbers after `p xcc 2 1`.
    Miniexact,
    /// OR-Library's set partitioning: two numbers, and then each option's cost, length and items.
    Orlib,
    /// A header `p ec 3`, and a line such as `s 1 2` for each option.
    Ec,
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Dlx => "dlx",
            Self::Cover => "cover",
            Self::Matrix => "matrix",
            Self::Json => "json",
            Self::Miniexact => "miniexact",
            Self::Orlib => "orlib",
            Self::Ec => "ec",
        })
    }
}
