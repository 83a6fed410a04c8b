//! The signals that end a run, as a flag that searches watch.

use std::ffi::c_int;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, LazyLock, Once};

use signal_hook::{consts, flag};

/// Ctrl-C, `kill`, a closed terminal, and the two warnings that batch systems send.
#[cfg(unix)]
const CAUGHT: [c_int; 5] =
    [consts::SIGINT, consts::SIGTERM, consts::SIGHUP, consts::SIGUSR1, consts::SIGXCPU];
#[cfg(not(unix))]
const CAUGHT: [c_int; 2] = [consts::SIGINT, consts::SIGTERM];

static CANCEL: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static SIGNAL: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

/// From now on a signal raises this flag. Until then it ends the program, with nothing to lose.
///
/// A second signal does no more than the first: `timeout` and GNU parallel send several, and the
/// checkpoint must still be saved.
pub fn cancel_flag() -> &'static AtomicBool {
    static INSTALL: Once = Once::new();
    INSTALL.call_once(|| {
        for signal in CAUGHT.into_iter().filter(|&signal| !is_ignored(signal)) {
            // Without a handler the signal keeps its usual meaning, which is safe.
            _ = flag::register_usize(signal, Arc::clone(&SIGNAL), signal as usize);
            _ = flag::register(signal, Arc::clone(&CANCEL));
        }
    });
    &CANCEL
}

/// Whoever started the program may have shielded it from a signal, as `nohup` does.
#[cfg(unix)]
#[allow(unsafe_code, reason = "no safe crate reads a signal's action without changing it")]
fn is_ignored(signal: c_int) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with a null new action the call only fills it.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}

#[cfg(not(unix))]
fn is_ignored(_: c_int) -> bool {
    false
}

/// The number of the latest signal.
pub fn received() -> Option<u8> {
    u8::try_from(SIGNAL.load(SeqCst)).ok().filter(|&signal| signal != 0)
}
