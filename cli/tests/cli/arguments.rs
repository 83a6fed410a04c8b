//! Arguments that make no sense are refused, and say why.

use crate::support::{Folder, dlx};

#[test]
fn bad_arguments_name_their_cause() {
    for (words, cause) in [
        ("queens eight", "such as 8"),
        ("queens 9..4", "4..9"),
        ("conflicts 0", "at least one row"),
        ("queens 4 12", "A..B"),
        ("queens 8 --symmetry 45", "possible values"),
        ("queens 8 --unique congruence", "--unique=congruence"),
        ("queens 99999999999", "too large"),
        ("queens 2000", "--one"),
        ("queens 4..1003 --symmetry 90", "too large"),
        ("queens 4..8 --place 5,5", "off the board"),
        ("queens 8 --place 1", "such as 2,5"),
        ("queens 8 --threads 0", "--threads"),
        ("queens 8 --time-limit=-1", "seconds"),
        ("queens 8 --count --shard 3/3", "I/M"),
        ("queens 300 --one --format svg", "at most 200"),
        ("queens 10 --format svg", "--limit"),
        ("queens 8 --output no/such/folder", "cannot open"),
        ("solve no-such-file", "no-such-file"),
        ("conflicts 40", "too large"),
        ("trace 0", "at least one row"),
        ("man nothing", "no command"),
    ] {
        dlx(words).refuses(cause);
    }
}

#[test]
fn flags_that_would_be_ignored_are_refused() {
    for (flags, cause) in [
        ("--count --summary", "--summary"),
        ("--count --cover", "--cover"),
        ("--count --format board", "--format"),
        ("--cover --format board", "--cover"),
        ("--format svg --summary", "--summary"),
        ("--limit 1 --shard 0/2", "--shard"),
        ("--estimate --limit 1", "--limit"),
        ("--estimate --checkpoint c", "--checkpoint"),
        ("--checkpoint c", "--output"),
        ("--checkpoint-every 5", "--checkpoint"),
        ("--count --checkpoint c --output ./c", "same file"),
        ("--one --count", "--count"),
        ("--one --engine links", "--engine"),
        ("--emit-problem --threads 2", "--threads"),
        ("--emit-problem --time-limit 2", "--time-limit"),
        ("--memo on", "--count"),
        ("--branching sharp", "#"),
    ] {
        dlx(&format!("queens 8 {flags}")).refuses(cause);
    }
    dlx("queens 4..8 --count --shard 0/2").refuses("one board");
}

#[test]
fn a_refused_run_leaves_its_files_alone() {
    let folder = Folder::new().with("p.dlx", "a\na\n").with("out", "precious");
    folder.dlx("solve p.dlx --output p.dlx").refuses("same file");
    folder.dlx("solve p.dlx --require 7 --output out").refuses("no option 7");
    folder.dlx("queens 10 --format svg --output out").refuses("--limit");
    folder.dlx("queens 8 --count --checkpoint p.dlx --output out").refuses("not a dlx checkpoint");
    assert_eq!([folder.read("p.dlx"), folder.read("out")], ["a\na\n", "precious"]);
}

#[test]
fn every_command_has_examples_a_manual_page_and_completions() {
    let completions = dlx("completions bash").text();
    for command in
        "queens solve verify merge trace conflicts inspect necklaces completions man".split(' ')
    {
        assert!(dlx(&format!("{command} --help")).text().contains("Example"), "{command}");
        assert!(dlx(&format!("man {command}")).text().contains(&format!(".TH dlx-{command} 1")));
        assert!(completions.contains(command));
    }
}

#[test]
fn a_flag_that_changes_nothing_gets_a_warning() {
    let folder = Folder::new().with_fixtures("symmetry");
    for (job, words) in [
        ("queens 4 --output boards.svg", "--format svg"),
        ("solve beads.dlx --symmetries turn.json", "--symmetries changes nothing"),
    ] {
        folder.dlx(job).exits(0).says(words);
    }
}

#[test]
fn short_help_fits_on_a_screen_and_leaves_out_the_methods() {
    let commands = "queens solve pack symmetries verify merge trace conflicts inspect necklaces";
    for command in commands.split(' ') {
        let short = dlx(&format!("{command} -h")).text();
        assert!(short.lines().count() <= 45 && !short.contains("--engine"), "{short}");
    }
    assert!(dlx("solve --help").text().contains("--engine"));
}
