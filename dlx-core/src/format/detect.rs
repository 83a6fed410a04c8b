//! Which format a file is in, by its name and its first lines.

use std::path::Path;

use foldhash::HashSet;

use super::bit::could_be_row;
use super::{Fault, Format, Loaded, Note};

/// Chooses the format. `try_as` reads `head` in a format, where a glance does not settle it.
pub(super) fn format(
    name: Option<&str>,
    head: &str,
    try_as: impl Fn(Format) -> Option<Loaded>,
) -> Result<Format, Fault> {
    let has_options = |loaded: Loaded| loaded.problem.option_count() > 0;
    let candidates = match name.and_then(by_ending) {
        Some(format @ (Format::Matrix | Format::Json)) => return Ok(format),
        ending if let Some(what) = foreign_format(head) => {
            // Items may be named anything, `p xc 1 2` too, and no other tool ends its files so.
            let is_ours =
                ending == Some(Format::Dlx) && try_as(Format::Dlx).is_some_and(has_options);
            return if is_ours { Ok(Format::Dlx) } else { Err(Fault::ForeignFormat { what }) };
        }
        Some(Format::Dlx) if head.trim_start().starts_with("//") => {
            vec![Format::Cover, Format::Dlx]
        }
        Some(format) => return Ok(format),
        None => candidates(head),
    };
    if let [only] = candidates[..] {
        return Ok(only);
    }
    let mut readings: Vec<(Format, Loaded)> =
        candidates.iter().filter_map(|&format| Some((format, try_as(format)?))).collect();
    if readings.len() > 1 || ends_with_an_option(head) {
        readings.retain(|(format, loaded)| *format != Format::Matrix || is_whole_table(loaded));
    }
    let Some((format, loaded)) = readings.first() else {
        // The likeliest format words the error best.
        return Ok(candidates[0]);
    };
    match readings.iter().find(|(_, other)| other.problem != loaded.problem) {
        Some((rival, _)) => Err(Fault::Ambiguous(*format, *rival)),
        None => Ok(*format),
    }
}

/// The formats that text beginning with `head` might be in, the likeliest first. Never empty.
pub(super) fn candidates(head: &str) -> Vec<Format> {
    let head = head.trim_start();
    let lines = || head.lines().map(str::trim).filter(|line| !line.is_empty());
    if head.starts_with("//") {
        return vec![Format::Cover];
    } else if head.starts_with('|') {
        return vec![Format::Dlx];
    } else if opens_like_json(head) {
        return vec![Format::Json];
    }
    let mut candidates = vec![Format::Dlx];
    if lines().any(has_cover_marks) {
        candidates.push(Format::Cover);
    }
    match lines().filter(|line| could_be_row(line)).count() {
        0 => {}
        rows if 2 * rows >= lines().count() => candidates.insert(0, Format::Matrix),
        _ => candidates.push(Format::Matrix),
    }
    candidates
}

fn by_ending(name: &str) -> Option<Format> {
    match Path::new(name).extension()?.to_str()?.to_ascii_lowercase().as_str() {
        "dlx" | "dlx-sharp" | "dlx-nonsharp" => Some(Format::Dlx),
        "xc" | "xcc" | "mcc" => Some(Format::Cover),
        "csv" | "tsv" => Some(Format::Matrix),
        "json" => Some(Format::Json),
        _ => None,
    }
}

/// A matrix reading that must skip the item line, or finds no row, is no rival to Knuth's format.
fn is_whole_table(loaded: &Loaded) -> bool {
    loaded.problem.option_count() > 0
        && !loaded.notes.iter().any(|note| matches!(note, Note::Title { .. }))
}

/// Whether the last line only repeats words of the first, as in Knuth's format even with a typo.
fn ends_with_an_option(head: &str) -> bool {
    let mut lines = head.trim().lines().map(str::split_whitespace);
    let items: HashSet<&str> = lines.next().into_iter().flatten().collect();
    lines.next_back().is_some_and(|mut words| words.all(|word| items.contains(word)))
}

/// Items may be named `{1,2}` or `[1]`, so the bracket alone does not tell.
fn opens_like_json(head: &str) -> bool {
    (head.strip_prefix(['{', '[']))
        .is_some_and(|rest| rest.trim_start().starts_with(['"', '\'', '{', '[', '}', ']']))
}

fn has_cover_marks(line: &str) -> bool {
    let has_bounds = |word: &str| word.ends_with(']') && word.contains('[') && word.contains(':');
    line.contains("//") || line.split_whitespace().any(|word| word == "\\" || has_bounds(word))
}

fn foreign_format(head: &str) -> Option<&'static str> {
    let head = head.trim_start();
    let first_line = head.lines().find(|line| *line != "c" && !line.starts_with("c "))?;
    let words: Vec<&str> = first_line.split_whitespace().take(4).collect();
    let opens_item_list = words.first().is_some_and(|w| w.starts_with('<') && !w.contains('>'));
    match words[..] {
        ["<?xml" | "<!DOCTYPE", ..] => Some("XML or HTML"),
        ["p", "cnf" | "xc" | "xcc", size, _] if size.parse::<u64>().is_ok() => Some("DIMACS"),
        _ if opens_item_list && head.contains('>') && head.contains(';') => {
            Some("miniexact's format")
        }
        _ => None,
    }
}
