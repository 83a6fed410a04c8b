//! What every kind of run does for its watcher.

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use crate::driver::summary::Status;
use crate::driver::tree::job::Signals;
use crate::driver::watcher::Watcher;

pub(super) const REPORT_INTERVAL: Duration = Duration::from_millis(100);

pub(super) fn listen(watcher: &mut dyn Watcher, signals: &Signals<'_>) {
    signals.is_called_off.fetch_or(watcher.should_stop(), Relaxed);
}

pub(super) fn stop_status(signals: &Signals<'_>) -> Status {
    if signals.is_interrupted() { Status::Interrupted } else { Status::Timeout }
}
