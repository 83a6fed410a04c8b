//! Names what the program is doing while it is not yet searching.

use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::screen::{self, ProgressStyle, QUIET};
use crate::exit::{Exit, say};

use crate::signals;

const TICK: Duration = Duration::from_millis(50);
const PLAIN_QUIET: Duration = Duration::from_secs(1);

/// Shows a phase that lasts long enough to be noticed, until it is dropped.
///
/// It has a thread of its own, since the work that it names does not stop to report.
pub struct PhaseLine(Option<(Sender<()>, JoinHandle<()>)>);

impl PhaseLine {
    /// For a phase that watches for signals itself.
    pub fn new(style: ProgressStyle, name: String) -> Self {
        Self::start(screen::settle(style), name, false)
    }

    /// For a phase with nothing to lose. A signal clears the line and ends the program.
    pub fn until_signal(style: ProgressStyle, name: String) -> Self {
        Self::start(screen::settle(style), name, true)
    }

    fn start(style: ProgressStyle, name: String, ends_on_signal: bool) -> Self {
        if !matches!(style, ProgressStyle::Bar | ProgressStyle::Plain) {
            return Self(None);
        }
        let (sender, receiver) = mpsc::channel();
        let show = move || {
            let (began, mut spinner, mut has_said) = (Instant::now(), None, false);
            loop {
                let is_over = receiver.recv_timeout(TICK) != Err(RecvTimeoutError::Timeout);
                // This comes first, since Ctrl-C may be what ended the phase, by closing its input.
                if let Some(signal) = signals::received().filter(|_| ends_on_signal) {
                    // Dropping a bar clears it.
                    drop(spinner);
                    std::process::exit(Exit::Signalled(signal).code().into());
                }
                if is_over {
                    return;
                }
                if style == ProgressStyle::Plain && !has_said && began.elapsed() >= PLAIN_QUIET {
                    say(&name);
                    has_said = true;
                }
                if style == ProgressStyle::Bar && began.elapsed() >= QUIET {
                    // From here on a signal must leave time to clear the line.
                    signals::cancel_flag();
                    let new =
                        || screen::new_bar(None, "{spinner} {wide_msg}").with_message(name.clone());
                    spinner.get_or_insert_with(new).tick();
                }
            }
        };
        Self(thread::Builder::new().spawn(show).ok().map(|thread| (sender, thread)))
    }
}

impl Drop for PhaseLine {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.0.take() {
            drop(sender);
            _ = thread.join();
        }
    }
}
