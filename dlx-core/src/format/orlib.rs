//! The set partitioning files of Beasley's OR-Library.

use super::draft::{Draft, whole_number};
use super::text::Text;
use super::{Fault, ReadError};
use crate::model::problem::Problem;

/// What the next number is.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Next {
    ItemCount,
    OptionCount,
    Cost,
    Length,
    /// An item, of so many that the option still lacks.
    Item(usize),
}

pub(super) fn read(text: &mut Text) -> Result<Problem, ReadError> {
    let (mut draft, mut next) = (Draft::default(), Next::ItemCount);
    let (mut promised, mut begun) = (0, 0);
    let items_or_end = |items| if items == 0 { Next::Cost } else { Next::Item(items) };
    text.for_each_line(|line| {
        for word in line.split_whitespace() {
            next = match next {
                Next::ItemCount => {
                    draft.declare_numbered(whole_number(word, "the number of items")?, 0)?;
                    Next::OptionCount
                }
                Next::OptionCount => {
                    promised = whole_number(word, "the number of options")?;
                    Next::Cost
                }
                Next::Cost if begun == promised => return Err(Fault::ExtraOptions { promised }),
                Next::Cost => {
                    begun += 1;
                    draft.start_option()?;
                    draft.set_cost(word)?;
                    Next::Length
                }
                Next::Length => items_or_end(whole_number(word, "an option's number of items")?),
                Next::Item(left) => {
                    draft.add_numbered(word, None)?;
                    items_or_end(left - 1)
                }
            };
        }
        Ok(())
    })?;
    let found = match next {
        Next::ItemCount | Next::OptionCount => return Err(Fault::NoItems.into()),
        Next::Cost => begun,
        Next::Length | Next::Item(_) => begun - 1,
    };
    if found < promised {
        return Err(Fault::MissingOptions { found, promised }.into());
    }
    Ok(draft.finish()?)
}
