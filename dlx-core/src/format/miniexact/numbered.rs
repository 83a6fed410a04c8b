//! `p xcc 2 1`, and then options such as `1 3 -1 $5 0`.

use super::is_comment;
use crate::format::draft::{Draft, whole_number};
use crate::format::text::Text;
use crate::format::{Fault, ReadError};
use crate::model::problem::Problem;

#[derive(Default)]
struct Parser {
    draft: Draft,
    has_header: bool,
    is_in_option: bool,
    /// The latest item, which waits for a colour that may follow it.
    item: Option<String>,
}

pub(super) fn read(text: &mut Text) -> Result<Problem, ReadError> {
    let mut parser = Parser::default();
    text.for_each_line(|line| match line.split_whitespace().next() {
        None | Some("c") => Ok(()),
        _ if is_comment(line) => Ok(()),
        _ => parser.line(line),
    })?;
    match parser {
        Parser { has_header: false, .. } => Err(Fault::NoItems.into()),
        Parser { is_in_option: true, .. } => Err(Fault::OpenOption.into()),
        _ => Ok(parser.draft.finish()?),
    }
}

impl Parser {
    fn line(&mut self, line: &str) -> Result<(), Fault> {
        let mut words = line.split_whitespace();
        if !std::mem::replace(&mut self.has_header, true) {
            let [Some("p"), Some("xc" | "xcc"), Some(primary), Some(secondary)] =
                [(); 4].map(|()| words.next())
            else {
                return Err(Fault::expected("a header, such as \"p xcc 2 1\"", line));
            };
            self.draft.declare_numbered(
                whole_number(primary, "the number of primary items")?,
                whole_number(secondary, "the number of secondary items")?,
            )?;
        }
        words.try_for_each(|word| self.word(word))
    }

    fn word(&mut self, word: &str) -> Result<(), Fault> {
        if !std::mem::replace(&mut self.is_in_option, true) {
            self.draft.start_option()?;
        }
        let colour = word.strip_prefix('-').map(|number| whole_number(number, "a colour's number"));
        let colour = colour.transpose()?.map(|number| number.to_string());
        match self.item.take() {
            Some(item) => self.draft.add_numbered(&item, colour.as_deref())?,
            None if colour.is_some() => {
                return Err(Fault::expected("an item before its colour", word));
            }
            None => {}
        }
        if let Some(cost) = word.strip_prefix('$') {
            self.draft.set_cost(cost)?;
        } else if word == "0" {
            self.is_in_option = false;
        } else if colour.is_none() {
            self.item = Some(word.to_owned());
        }
        Ok(())
    }
}
