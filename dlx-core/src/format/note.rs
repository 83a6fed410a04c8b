//! What a reader assumed, for the caller to pass on.

use std::fmt;

/// Something that the author of a file should know about how it was read.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum Note {
    /// The lines from `first` to `last`, above a matrix, were skipped.
    Title { first: usize, last: usize },
    /// That line of a matrix names the items.
    Header { line: usize },
    /// The first column of a matrix labels the options.
    Labels,
    /// A matrix with no header has `count` empty columns at its sides, which are not items.
    EmptyColumns { count: usize },
    /// Some bytes, first on that line, were not UTF-8 and were read as Windows-1252.
    Windows1252 { line: usize },
    /// `count` options have no primary item; `first` is the number of the first.
    UnusableOptions { count: usize, first: usize },
    /// A `cover` file reads only if `//` begins a comment inside a word, or a line is continued
    /// past a blank one. That line is the first with either.
    LooseCover { line: usize },
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Title { first, last } if first == last => {
                write!(f, "took line {first} as a title")
            }
            Self::Title { first, last } => write!(f, "took lines {first} to {last} as a title"),
            Self::Header { line } => write!(f, "took line {line} as a header of item names"),
            Self::Labels => write!(f, "took the first column as option labels"),
            Self::EmptyColumns { count: 1 } => write!(f, "took an empty column as padding"),
            Self::EmptyColumns { count } => write!(f, "took {count} empty columns as padding"),
            Self::Windows1252 { line } => {
                write!(f, "line {line} is not UTF-8; took its encoding as Windows-1252")
            }
            Self::LooseCover { line } => write!(
                f,
                "from line {line}, took \"//\" inside a word as a comment and continued lines past \
                 blank ones, since the file reads no other way"
            ),
            Self::UnusableOptions { count: 1, first } => {
                write!(f, "1 option has no primary item and is never chosen: option {first}")
            }
            Self::UnusableOptions { count, first } => write!(
                f,
                "{count} options have no primary item and are never chosen; the first is option {first}"
            ),
        }
    }
}
