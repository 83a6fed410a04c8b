//! Progress on stderr: a bar, plain lines or JSON.

use std::cell::{Cell, OnceCell};
use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

use console::Term;
use dlx_core::Progress;
use indicatif::{ProgressBar, ProgressDrawTarget};

use crate::exit::say;
use crate::flags::ProgressStyle;
use crate::output::{OnBoard, Output};

/// A bar appears only after this long, and stays away this long after results may have been printed.
const QUIET: Duration = Duration::from_millis(400);
const BAR_STEPS: u64 = 10_000;

/// Shows the progress of one search.
pub struct Display {
    style: ProgressStyle,
    /// Whether the user asked for a bar, which is then shown even above another program's output.
    insists: bool,
    n: Option<usize>,
    started: Instant,
    quiet_since: Cell<Instant>,
    /// The run's age at which the next line is due.
    next_line: Cell<Duration>,
    /// The first report's time and count, from which the rate is measured.
    first: OnceCell<(f64, f64)>,
    bar: Cell<Option<ProgressBar>>,
}

impl Display {
    /// `n` is the board, if there is one.
    pub fn new(wanted: ProgressStyle, n: Option<usize>) -> Self {
        let style = match wanted {
            ProgressStyle::Auto if !io::stderr().is_terminal() => ProgressStyle::None,
            // There is no bar without a capable terminal.
            ProgressStyle::Auto | ProgressStyle::Bar
                if ProgressDrawTarget::stderr().is_hidden() =>
            {
                ProgressStyle::Plain
            }
            ProgressStyle::Auto => ProgressStyle::Bar,
            style => style,
        };
        let (started, insists) = (Instant::now(), wanted == ProgressStyle::Bar);
        let next_line =
            if style == ProgressStyle::Plain { Duration::from_secs(1) } else { Duration::ZERO };
        let (quiet_since, next_line) = (started.into(), next_line.into());
        Self {
            style,
            insists,
            n,
            started,
            quiet_since,
            next_line,
            first: OnceCell::new(),
            bar: Cell::new(None),
        }
    }

    pub fn is_shown(&self) -> bool {
        self.style != ProgressStyle::None
    }

    pub fn is_for_people(&self) -> bool {
        matches!(self.style, ProgressStyle::Bar | ProgressStyle::Plain)
    }

    pub fn update(&self, progress: &Progress) {
        self.first.get_or_init(|| (progress.elapsed, progress.count.to_f64()));
        let age = self.started.elapsed();
        let is_due = age >= self.next_line.get();
        match self.style {
            ProgressStyle::Bar if self.quiet_since.get().elapsed() >= QUIET => self.draw(progress),
            ProgressStyle::Plain if is_due => {
                self.next_line.set(age + age.min(Duration::from_secs(60)));
                say(format_args!("{}{}", self.prefix(), self.describe(progress)));
            }
            ProgressStyle::Json if is_due || progress.eta == Some(0.0) => {
                self.next_line.set(age + (age / 100).min(Duration::from_secs(10)));
                if let Ok(line) = serde_json::to_string(&OnBoard { n: self.n, record: progress }) {
                    say(line);
                }
            }
            _ => {}
        }
    }

    fn draw(&self, progress: &Progress) {
        let bar = self.bar.take().unwrap_or_else(|| {
            let style =
                indicatif::ProgressStyle::with_template("{prefix}{wide_bar:.cyan/blue} {msg}");
            let style = style.unwrap_or_else(|_| indicatif::ProgressStyle::default_bar());
            ProgressBar::new(BAR_STEPS)
                .with_style(style.progress_chars("━╸─"))
                .with_prefix(self.prefix())
        });
        bar.update(|state| state.set_pos((progress.fraction * BAR_STEPS as f64) as u64));
        // A line that wraps leaves scraps behind when the terminal is resized or written to.
        let room = usize::from(Term::stderr().size().1).saturating_sub(self.prefix().len() + 2);
        bar.set_message(self.describe(progress).chars().take(room).collect::<String>());
        self.bar.set(Some(bar));
    }

    /// Takes the bar off the screen. It comes back with the next report.
    pub fn clear(&self) {
        if let Some(bar) = self.bar.take() {
            bar.finish_and_clear();
        }
    }

    pub fn prefix(&self) -> String {
        self.n.map_or(String::new(), |n| format!("n={n}: "))
    }

    fn describe(&self, progress: &Progress) -> String {
        let count = progress.count.to_f64();
        let (since, count_then) = self.first.get().copied().unwrap_or_default();
        let rate = (count - count_then) / (progress.elapsed - since).max(1e-3);
        // Rounding down keeps 100% for the end.
        let percent = (progress.fraction * 1000.0).floor() / 10.0;
        let left = progress.eta.map_or("?".to_owned(), span);
        format!("{percent:4.1}%  {} solutions  {}/s  {left} left", rounded(count), rounded(rate))
    }

    /// `output`, with the bar kept out of the way of what is written to it.
    pub fn beside<'a>(&'a self, output: &'a mut Output) -> impl Write + 'a {
        Beside { display: self, output }
    }
}

impl Drop for Display {
    fn drop(&mut self) {
        self.clear();
    }
}

struct Beside<'a> {
    display: &'a Display,
    output: &'a mut Output,
}

impl Write for Beside<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // The reader of a pipe may print to the same terminal, at a time of its own.
        let is_piped = matches!(self.output, Output::Pipe) && !self.display.insists;
        if !is_piped && !matches!(self.output, Output::Terminal) {
            return self.output.write(bytes);
        }
        self.display.clear();
        let written = self.output.write(bytes);
        if is_piped {
            self.display.quiet_since.set(Instant::now());
        }
        written
    }

    fn flush(&mut self) -> io::Result<()> {
        self.output.flush()
    }
}

/// A number to about three digits: `92`, `14.8M`, `3.1e40`.
pub fn rounded(number: f64) -> String {
    let units = [(1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")];
    match units.into_iter().find(|&(unit, _)| number >= unit) {
        _ if number >= 1e15 => format!("{number:.1e}"),
        Some((unit, name)) if number >= 1e4 => format!("{:.1}{name}", number / unit),
        _ => format!("{number:.0}"),
    }
}

/// A time in its two largest units: `0.25s`, `3m05s`, `2d07h`.
pub fn span(seconds: f64) -> String {
    const YEAR: f64 = 365.25 * 86_400.0;
    let whole = seconds as u64;
    match seconds {
        ..1.0 => format!("{seconds:.3}s"),
        ..60.0 => format!("{seconds:.1}s"),
        ..3600.0 => format!("{}m{:02}s", whole / 60, whole % 60),
        ..86_400.0 => format!("{}h{:02}m", whole / 3600, whole / 60 % 60),
        _ if seconds < 2.0 * YEAR => format!("{}d{:02}h", whole / 86_400, whole / 3600 % 24),
        _ => format!("{} years", rounded(seconds / YEAR)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_and_times_stay_short() {
        assert_eq!(
            [92.0, 9999.0, 14_772_512.0, 3.14e40].map(rounded),
            ["92", "9999", "14.8M", "3.1e40"]
        );
        let spans = [0.25, 12.34, 185.0, 7500.0, 200_000.0, 3.2e11].map(span);
        assert_eq!(spans, ["0.250s", "12.3s", "3m05s", "2h05m", "2d07h", "10.1k years"]);
    }
}
