//! `< a b:2 c:1;3 > [ x ] a x:red $5; b;`

use super::is_comment;
use crate::format::draft::Draft;
use crate::format::error::excerpt;
use crate::format::text::Text;
use crate::format::{Fault, ReadError};
use crate::model::matrix::Bounds;
use crate::model::problem::Problem;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Place {
    #[default]
    Start,
    /// In a list of items, which this bracket ends.
    Inside(char),
    AfterList,
    InOption,
    AfterOption,
}

#[derive(Default)]
struct Parser {
    draft: Draft,
    place: Place,
}

pub(super) fn read(text: &mut Text) -> Result<Problem, ReadError> {
    let mut parser = Parser::default();
    text.for_each_line(|line| {
        let mut rest = if is_comment(line) { "" } else { line.trim() };
        while !rest.is_empty() {
            rest = parser.take(rest)?.trim_start();
        }
        Ok(())
    })?;
    match parser.place {
        Place::Start => Err(Fault::NoItems.into()),
        Place::Inside(bracket) => Err(Fault::OpenBracket { bracket }.into()),
        _ => Ok(parser.draft.finish()?),
    }
}

impl Parser {
    /// Takes a mark or a word from the front of `text`, and returns the rest.
    fn take<'t>(&mut self, text: &'t str) -> Result<&'t str, Fault> {
        let word_until = |marks: &[char]| {
            let end = text.find(|c: char| c.is_whitespace() || marks.contains(&c));
            text.split_at(end.unwrap_or(text.len()))
        };
        self.place = match (self.place, text.chars().next()) {
            (Place::Start | Place::AfterList, Some('<')) => Place::Inside('>'),
            (Place::Start | Place::AfterList, Some('[')) => Place::Inside(']'),
            (Place::Start, _) => return Err(Fault::expected("items, such as \"< a b >\"", text)),
            (Place::Inside(bracket), Some(mark)) if mark == bracket => Place::AfterList,
            (Place::Inside(bracket), Some('<' | '>' | '[' | ']' | ';')) => {
                return Err(Fault::OpenBracket { bracket });
            }
            (Place::Inside(bracket), _) => {
                let (word, rest) = word_until(&['<', '>', '[', ']']);
                return self.declare(word, bracket).map(|()| rest);
            }
            (_, Some(';')) => Place::AfterOption,
            _ => {
                let (word, rest) = word_until(&[';']);
                return self.entry(word).map(|()| rest);
            }
        };
        Ok(&text[1..])
    }

    fn declare(&mut self, word: &str, bracket: char) -> Result<(), Fault> {
        let (name, bounds) = word.split_once(':').map_or((word, None), |(n, b)| (n, Some(b)));
        if name.contains(';') {
            return Err(Fault::OpenBracket { bracket });
        }
        let bad = |rule| Fault::BadMultiplicity { item: excerpt(name), rule };
        let bounds = match (bracket, bounds) {
            (']', None) => None,
            (']', Some(_)) => return Err(bad("only primary items have one")),
            (_, None) => Some(Bounds::ONCE),
            (_, Some(bounds)) => {
                let (min, max) = bounds.split_once([';', ':']).unwrap_or((bounds, bounds));
                let (Ok(min), Ok(max)) = (min.parse(), max.parse()) else {
                    return Err(bad("write name:v or name:u;v, in whole numbers below 2^32"));
                };
                Some(Bounds { min, max })
            }
        };
        self.draft.declare(name, bounds)
    }

    fn entry(&mut self, word: &str) -> Result<(), Fault> {
        if std::mem::replace(&mut self.place, Place::InOption) != Place::InOption {
            self.draft.start_option()?;
        }
        match word.strip_prefix('$') {
            Some(cost) => self.draft.set_cost(cost),
            None => self.draft.add_entry(word),
        }
    }
}
