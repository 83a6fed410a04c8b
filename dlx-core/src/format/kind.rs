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
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Dlx => "dlx",
            Self::Cover => "cover",
            Self::Matrix => "matrix",
            Self::Json => "json",
        })
    }
}
