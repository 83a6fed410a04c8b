//! The terminal that bars are drawn on.

use std::io::{self, IsTerminal};
use std::time::Duration;

use clap::ValueEnum;
use console::Term;
use indicatif::{ProgressBar, ProgressDrawTarget, TermLike};

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum ProgressStyle {
    /// A bar on a terminal, and otherwise nothing
    #[default]
    Auto,
    /// A bar
    Bar,
    /// A line of text now and then, for logs
    Plain,
    /// Lines of JSON
    Json,
    /// Nothing
    None,
}

/// A bar appears only after this long, and stays away this long after results may have been printed.
pub const QUIET: Duration = Duration::from_millis(400);
/// A terminal echoes Ctrl-C as `^C`. On a full line that would wrap, and strand the bar above it.
const MARGIN: u16 = 5;

/// What a style comes to on this stderr. It is never `Auto`.
pub fn settle(wanted: ProgressStyle) -> ProgressStyle {
    match wanted {
        ProgressStyle::Auto if !io::stderr().is_terminal() => ProgressStyle::None,
        // There is no bar without a capable terminal.
        ProgressStyle::Auto | ProgressStyle::Bar if ProgressDrawTarget::stderr().is_hidden() => {
            ProgressStyle::Plain
        }
        ProgressStyle::Auto => ProgressStyle::Bar,
        style => style,
    }
}

/// The columns that a bar may fill.
pub fn width() -> u16 {
    Term::stderr().size().1.saturating_sub(MARGIN).max(1)
}

pub fn new_bar(length: Option<u64>, template: &str) -> ProgressBar {
    let style = indicatif::ProgressStyle::with_template(template).expect("a fixed template");
    let screen =
        ProgressDrawTarget::term_like_with_hz(Box::new(Narrowed(Term::buffered_stderr())), 20);
    ProgressBar::with_draw_target(length, screen).with_style(style.progress_chars("━╸─"))
}

/// Stderr, less its margin.
#[derive(Debug)]
struct Narrowed(Term);

macro_rules! as_the_terminal_does {
    ($(fn $name:ident($($argument:ident: $type:ty)?);)*) => {$(
        fn $name(&self, $($argument: $type)?) -> io::Result<()> {
            TermLike::$name(&self.0, $($argument)?)
        }
    )*};
}

impl TermLike for Narrowed {
    fn width(&self) -> u16 {
        width()
    }

    as_the_terminal_does! {
        fn move_cursor_up(lines: usize);
        fn move_cursor_down(lines: usize);
        fn move_cursor_right(columns: usize);
        fn move_cursor_left(columns: usize);
        fn write_line(line: &str);
        fn write_str(text: &str);
        fn clear_line();
        fn flush();
    }
}
