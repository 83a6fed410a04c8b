//! What `-h` shows of a command with many flags. `--help` shows them all.

use clap::Arg;

/// Puts the flags of these names first, in this order, and leaves the others to `--help`.
pub fn most_used(names: &'static str) -> impl Fn(Arg) -> Arg {
    move |arg| match names.split_whitespace().position(|name| arg.get_long() == Some(name)) {
        Some(place) => arg.help_heading(None).display_order(place),
        None if arg.is_positional() => arg,
        None if arg.get_help_heading().is_some() => arg.hide_short_help(true),
        None => arg.hide_short_help(true).help_heading("Less used"),
    }
}
