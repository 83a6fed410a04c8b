//! Tables of 0 and 1, as spreadsheets, pandas and numpy save them.
//!
//! The first lines settle the separator and the layout. Every row must then fit them, so a wrong
//! guess about a long file ends in an error.

mod body;
mod cost;
mod layout;
mod row;
mod split;

use foldhash::HashMap;

use self::cost::DecimalMarks;
use self::layout::Layout;
use self::row::{Row, is_word};
use self::split::Splitter;
use super::columns::Columns;
use super::draft::Draft;
use super::error::{excerpt, nearest};
use super::text::Text;
use super::{Fault, Note, ReadError, bit};
use crate::model::limits::MAX_ITEMS;
use crate::model::matrix::Bounds;
use crate::model::problem::Problem;

pub(super) fn read(text: &mut Text, columns: &Columns) -> Result<(Problem, Vec<Note>), ReadError> {
    let head = text.head()?;
    let mut splitter = Splitter::for_head(head, columns.cost.as_deref())?;
    let layout = Layout::of(&splitter.sample(head))?;
    if layout.columns.len() > MAX_ITEMS {
        return Err(Fault::TooLarge { what: "items", limit: MAX_ITEMS }.into());
    }
    let names = layout.item_names();
    if let Some(item) = names.iter().position(String::is_empty) {
        let cell = layout.columns.start + item + 1;
        return Err(Fault::UnnamedColumn { cell }.at(layout.lines_above));
    }
    let mut draft = Draft::default();
    for (name, is_secondary) in names.iter().zip(mark_secondary(&names, &columns.secondary)?) {
        let declared = draft.declare(name, (!is_secondary).then_some(Bounds::ONCE));
        declared.map_err(|fault| fault.at(layout.lines_above))?;
    }
    let (mut row, mut marks) = (Row::default(), DecimalMarks::default());
    while splitter.next_row(text, &mut row)? {
        if layout.is_option(&row) {
            let mut added = add_option(&mut draft, &layout, &names, &row);
            // A row of nothing at all is never chosen, and needs no cost.
            if columns.cost.is_some() && !row.is_blank() {
                added = added.and_then(|()| {
                    draft.set_cost(&marks.with_point(&row.cost, splitter.separator)?)
                });
            }
            added.map_err(|fault| fault.at(row.line))?;
        }
    }
    Ok((draft.finish()?, layout.notes()))
}

/// For each column, whether `wanted` has its name or its number.
fn mark_secondary(names: &[String], wanted: &[String]) -> Result<Vec<bool>, Fault> {
    let mut marks = vec![false; names.len()];
    let columns: HashMap<&str, usize> = names.iter().map(String::as_str).zip(0..).collect();
    for name in wanted.iter().map(|name| name.trim()) {
        let column = columns.get(name).copied().or_else(|| name.parse().ok());
        let unknown = || Fault::UnknownColumn {
            name: excerpt(name),
            nearest: nearest(name, names.iter().map(String::as_str)).filter(|_| column.is_none()),
            columns: names.len(),
        };
        *column.and_then(|column| marks.get_mut(column)).ok_or_else(unknown)? = true;
    }
    Ok(marks)
}

fn add_option(
    draft: &mut Draft,
    layout: &Layout,
    names: &[String],
    row: &Row,
) -> Result<(), Fault> {
    layout.check_length(row)?;
    draft.start_option()?;
    if let Some(label) = layout.label(row) {
        draft.label(label);
    }
    for (column, name) in layout.columns.clone().zip(names) {
        let cell = row.cell(column);
        match bit::parse(cell) {
            Some(true) => draft.add(name, None)?,
            Some(false) => {}
            None if cell.is_empty() => {}
            None => {
                let remedy = if column == 0 {
                    "write 0 or 1, or if this column holds labels, give it an empty header cell"
                } else if is_word(cell) {
                    "write 0 or 1; only the first column may hold words, as labels"
                } else {
                    "write 0 or 1, or if this column holds costs, name it with --cost-column"
                };
                return Err(Fault::BadCell { item: excerpt(name), cell: excerpt(cell), remedy });
            }
        }
    }
    Ok(())
}
