//! No run destroys its own input, or another run's output.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::os::unix::fs::symlink;
use std::process::Stdio;

use crate::support::Folder;

const PROBLEM: &str = "a\na\n";

#[test]
fn two_names_for_one_file_are_refused() {
    let folder = Folder::new().with("p", PROBLEM);
    for twin in ["hard", "a.dlx-tmp", "b.dlx-lock"] {
        fs::hard_link(folder.path("p"), folder.path(twin)).unwrap();
    }
    symlink("p", folder.path("soft")).unwrap();
    symlink("new", folder.path("dangling")).unwrap();
    for job in [
        "solve p --output hard",
        "solve p --output soft",
        "solve p --count --checkpoint hard",
        "solve p --count --checkpoint a",
        "solve p --count --checkpoint b",
        "queens 8 --output hard --checkpoint a",
        "queens 8 --output ./new --checkpoint new",
        "queens 8 --output dangling --checkpoint new",
        "queens 8 --output new.dlx-tmp --checkpoint dangling",
        "conflicts 8 --output new.dlx-lock --checkpoint new",
    ] {
        folder.dlx(job).refuses("are the same file");
        assert!(folder.read("p") == PROBLEM && !folder.path("new").exists(), "{job}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_redirection_is_a_name_too() {
    let folder = Folder::new().with("p", PROBLEM);
    let open = || File::options().read(true).append(true).open(folder.path("p")).unwrap();
    let from = folder.command("solve --output p").stdin(open()).output().unwrap();
    let to = folder.command("solve p").stdout(open()).output().unwrap();
    assert_eq!([from, to].map(|ran| ran.status.code()), [Some(2); 2]);
    assert_eq!(folder.read("p"), PROBLEM);
}

#[test]
fn a_second_run_on_one_output_is_refused() {
    for first in ["--count", "--unique=similarity --checkpoint first"] {
        let folder = Folder::new();
        let mut command =
            folder.command(&format!("queens 30 --progress json --output out {first}"));
        let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
        let mut reports = BufReader::new(child.stderr.take().unwrap()).lines();
        reports.next().unwrap().unwrap();
        let seconds = ["", "--count", "--checkpoint second"]
            .map(|second| folder.dlx(&format!("queens 8 --output out {second}")));
        child.kill().unwrap();
        child.wait().unwrap();
        seconds.into_iter().for_each(|second| second.refuses("another run is using it"));
    }
}

#[test]
fn a_device_is_free_for_any_number_of_runs() {
    let null = File::create("/dev/null").unwrap();
    _ = null.try_lock();
    Folder::new().dlx("queens 8 --output /dev/null").exits(0);
}

#[test]
fn a_longer_old_output_is_replaced_whole() {
    for flags in ["", "--checkpoint saved"] {
        let folder = Folder::new().with("out", "old\n".repeat(1000));
        folder.dlx(&format!("queens 4 --output out {flags}")).exits(0);
        assert_eq!(folder.read("out"), folder.dlx("queens 4").text());
    }
}

#[test]
fn a_checkpoint_is_written_through_symbolic_links() {
    let folder = Folder::new();
    fs::create_dir(folder.path("far")).unwrap();
    symlink("far/step", folder.path("saved")).unwrap();
    symlink("real", folder.path("far/step")).unwrap();
    folder.dlx("queens 8 --count --checkpoint saved --time-limit 0").exits(124);
    let lock = File::create(folder.path("far/real.dlx-lock")).unwrap();
    lock.lock().unwrap();
    folder.dlx("queens 8 --count --checkpoint saved").refuses("another run is using it");
    lock.unlock().unwrap();
    assert_eq!(folder.dlx("queens 8 --count --checkpoint saved").count(), 92);
    assert!(folder.path("saved").is_symlink() && folder.path("far/step").is_symlink());
    assert!(!folder.read("far/real").contains("piece"));
}
