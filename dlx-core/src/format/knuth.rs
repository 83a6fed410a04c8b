//! Knuth's format, and its `cover` dialect.

use super::draft::Draft;
use super::error::excerpt;
use super::text::Text;
use super::{Fault, Format, Note, ReadError};
use crate::model::cost::Cost;
use crate::model::matrix::Bounds;
use crate::model::problem::Problem;

/// Reads [`Format::Dlx`] or [`Format::Cover`].
///
/// A `cover` file is read as aaw/cover reads it. If that fails and the [loose](Marks::Loose) reading
/// does not, the loose one counts. The text goes by only once, so at the first line that the two
/// readings could take differently, the parser is copied and both go on side by side.
pub(super) fn read(text: &mut Text, dialect: Format) -> Result<(Problem, Vec<Note>), ReadError> {
    let marks = if dialect == Format::Cover { Marks::Strict } else { Marks::None };
    let (mut strict, mut loose) = (Ok(Parser::new(marks)), None);
    let mut parted_at = None;
    while let Some((number, line)) = text.next_line()? {
        if let Ok(parser) = &strict
            && parted_at.is_none()
            && parser.could_read_loosely(line)
        {
            loose = Some(Parser { marks: Marks::Loose, ..parser.clone() });
            parted_at = Some(number);
        }
        if let Ok(parser) = &mut strict
            && let Err(fault) = parser.line(line)
        {
            strict = Err(fault.at(number));
        }
        if let Some(Err(fault)) = loose.as_mut().map(|parser| parser.line(line)) {
            // If the strict reading failed on an earlier line, the loose one was meant.
            if strict.as_ref().is_err_and(|error| error.line() != Some(number)) {
                strict = Err(fault.at(number));
            }
            loose = None;
        }
        if strict.is_err() && loose.is_none() {
            break;
        }
    }
    match (strict, loose) {
        (Ok(parser), _) => Ok((parser.finish()?, Vec::new())),
        (Err(_), Some(parser)) => {
            Ok((parser.finish()?, Vec::from_iter(parted_at.map(|line| Note::LooseCover { line }))))
        }
        (Err(error), None) => Err(error),
    }
}

/// What `//` and a closing `\` mean.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Marks {
    /// Nothing: they are parts of names.
    None,
    /// A comment begins with a word, and a line with no words ends a continued one.
    Strict,
    /// A comment begins anywhere, and a line is continued past those with no words.
    Loose,
}

impl Marks {
    /// A line without its comment and its closing backslash, and whether it had the backslash.
    fn strip(self, line: &str) -> (&str, bool) {
        if self == Self::None {
            return (line.trim(), false);
        }
        let begins_word = |before: &str| before.is_empty() || before.ends_with(char::is_whitespace);
        let mut slashes = line.match_indices("//").map(|(start, _)| &line[..start]);
        let line =
            slashes.find(|before| self == Self::Loose || begins_word(before)).unwrap_or(line);
        match line.trim().strip_suffix('\\') {
            Some(rest) if begins_word(rest) => (rest, true),
            _ => (line.trim(), false),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Section {
    Start,
    Primary,
    Secondary,
    Options,
}

#[derive(Clone)]
struct Parser {
    draft: Draft,
    marks: Marks,
    section: Section,
    is_continued: bool,
    /// Of the latest option, so far.
    cost: Cost,
}

impl Parser {
    fn new(marks: Marks) -> Self {
        Self {
            draft: Draft::default(),
            marks,
            section: Section::Start,
            is_continued: false,
            cost: Cost::default(),
        }
    }

    /// Whether the loose reading of the next line differs from this one.
    fn could_read_loosely(&self, line: &str) -> bool {
        self.marks == Marks::Strict && {
            let strict = Marks::Strict.strip(line);
            let is_comment = strict.0.starts_with('|') && !self.is_continued;
            (strict != Marks::Loose.strip(line) && !is_comment)
                || (self.is_continued && strict == ("", false))
        }
    }

    fn line(&mut self, line: &str) -> Result<(), Fault> {
        let (line, continues) = self.marks.strip(line);
        if line.is_empty() {
            self.is_continued &= continues || self.marks == Marks::Loose;
            return Ok(());
        }
        if line.starts_with('|') && !self.is_continued {
            return Ok(());
        }
        if self.section == Section::Start {
            self.section = Section::Primary;
        } else if !self.is_continued {
            (self.section, self.cost) = (Section::Options, Cost::default());
            self.draft.start_option()?;
        }
        self.is_continued = continues;
        let take = if self.section == Section::Options { Self::entry } else { Self::item };
        line.split_whitespace().try_for_each(|word| take(self, word))
    }

    fn finish(mut self) -> Result<Problem, Fault> {
        if self.section == Section::Start { Err(Fault::NoItems) } else { self.draft.finish() }
    }

    fn item(&mut self, word: &str) -> Result<(), Fault> {
        if let Some(rest) = word.strip_prefix('|') {
            if std::mem::replace(&mut self.section, Section::Secondary) == Section::Secondary {
                return Err(Fault::SecondBar);
            }
            return if rest.is_empty() { Ok(()) } else { self.item(rest) };
        }
        let (name, multiplicity) = self.split_multiplicity(word);
        if name.is_empty() || name.contains([':', '|']) {
            let rule =
                "a name holds no \":\" or \"|\", and a multiplicity reads 2|name or 1:2|name";
            return Err(Fault::BadName { item: excerpt(word), rule });
        }
        let bad = |rule| Fault::BadMultiplicity { item: excerpt(name), rule };
        let bounds = match (self.section, multiplicity) {
            (Section::Secondary, None) => None,
            (Section::Secondary, Some(_)) => return Err(bad("only primary items have one")),
            (_, None) => Some(Bounds::ONCE),
            (_, Some(bounds)) => Some(parse_bounds(bounds).ok_or_else(|| {
                bad("write v or u:v in whole numbers below 2^32, or put a space before the bar")
            })?),
        };
        self.draft.declare(name, bounds)
    }

    fn split_multiplicity<'a>(&self, word: &'a str) -> (&'a str, Option<&'a str>) {
        let in_front = word.split_once('|').map(|(bounds, name)| (name, bounds));
        let in_brackets = || {
            let (name, bounds) = word.strip_suffix(']')?.rsplit_once('[')?;
            (self.marks != Marks::None && bounds.contains(':')).then_some((name, bounds))
        };
        in_front.or_else(in_brackets).map_or((word, None), |(name, bounds)| (name, Some(bounds)))
    }

    fn entry(&mut self, word: &str) -> Result<(), Fault> {
        if let Some(cost) = word.strip_prefix('|').filter(|cost| !cost.is_empty()) {
            self.cost = self.draft.set_cost_above(self.cost, cost)?;
            return Ok(());
        }
        // No name holds a bar, so a word with one fails first, and only then needs a closer look.
        self.draft.add_entry(word).map_err(|fault| match &fault {
            Fault::UnknownItem { item, .. } if item.contains('|') => {
                Fault::StrayBar { word: excerpt(word) }
            }
            _ => fault,
        })
    }
}

/// Parses `v`, `u:v`, or `:v`, which is `0:v`.
fn parse_bounds(text: &str) -> Option<Bounds> {
    let (min, max) = text.split_once(':').unwrap_or((text, text));
    Some(Bounds { min: if min.is_empty() { 0 } else { min.parse().ok()? }, max: max.parse().ok()? })
}
