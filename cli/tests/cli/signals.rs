//! Signals and closed pipes.

use std::io::{BufRead, BufReader, Lines, Read};
use std::os::unix::process::CommandExt;
use std::process::{Child, ChildStderr, Command, Stdio};

use serde_json::Value;

use crate::support::Folder;

fn start(folder: &Folder, words: &str) -> Child {
    folder.command(words).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn send(signal: &str, child: &Child) {
    let kill = format!("kill -{signal} {}", child.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}

const ENDLESS: &str = "queens 24 --count --engine bits --progress json --checkpoint saved";

/// The tests may themselves have been started with a signal ignored.
#[allow(unsafe_code, reason = "only the child can set its own signal actions")]
fn set_action(command: &mut Command, signal: i32, action: libc::sighandler_t) {
    // SAFETY: `signal` may be called between fork and exec, and neither action is a handler.
    unsafe {
        command.pre_exec(move || {
            libc::signal(signal, action);
            Ok(())
        });
    }
}

/// Returns once the run has reported a solution.
fn start_counting(command: &mut Command) -> (Child, Lines<BufReader<ChildStderr>>) {
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut reports = BufReader::new(child.stderr.take().unwrap()).lines();
    reports.find(|line| !line.as_ref().unwrap().contains("\"count\":\"0\"")).unwrap().unwrap();
    (child, reports)
}

#[test]
fn a_signal_that_was_ignored_stays_ignored() {
    let folder = Folder::new();
    let mut command = folder.command(ENDLESS);
    set_action(&mut command, libc::SIGHUP, libc::SIG_IGN);
    let (mut child, mut reports) = start_counting(&mut command);
    send("HUP", &child);
    assert!(reports.nth(10).is_some(), "the run ended");
    send("TERM", &child);
    assert_eq!(child.wait().unwrap().code(), Some(143));
}

#[test]
fn a_signal_gives_the_count_so_far_and_saves_it() {
    for (signal, number) in [
        ("INT", libc::SIGINT),
        ("TERM", libc::SIGTERM),
        ("HUP", libc::SIGHUP),
        ("USR1", libc::SIGUSR1),
        ("XCPU", libc::SIGXCPU),
    ] {
        let folder = Folder::new();
        let mut command = folder.command(ENDLESS);
        set_action(&mut command, number, libc::SIG_DFL);
        let (child, _reports) = start_counting(&mut command);
        send(signal, &child);
        let output = child.wait_with_output().unwrap();
        let summary: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!(
            (output.status.code(), summary["status"].as_str()),
            (Some(128 + number), Some("interrupted"))
        );
        assert_ne!(summary["count"], "0");
        assert!(
            folder
                .read("saved")
                .contains(&format!("tally {}\n", summary["count"].as_str().unwrap()))
        );
    }
}

#[test]
fn a_signal_ends_a_run_whose_reader_is_stuck_on_a_whole_line() {
    let folder = Folder::new();
    let mut child = start(&folder, "queens 20");
    let (mut stdout, mut text) = (child.stdout.take().unwrap(), vec![0; 1_000_000]);
    stdout.read_exact(&mut text).unwrap();
    send("TERM", &child);
    assert_eq!(child.wait().unwrap().code(), Some(143));
    stdout.read_to_end(&mut text).unwrap();
    assert!(text.ends_with(b"}\n"));
}

#[test]
fn a_closed_pipe_ends_a_run_quietly() {
    for job in ["queens 20", "trace 40", "necklaces 40"] {
        let folder = Folder::new();
        let mut child = start(&folder, job);
        child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]), "{job}");
    }
}
