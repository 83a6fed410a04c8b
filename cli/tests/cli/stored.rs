//! Files that earlier releases wrote. Every release must resume or merge them as they are, so a
//! failure here is never fixed by making a fixture again.

use xxhash_rust::xxh3::xxh3_64;

use crate::support::{Folder, dlx};

fn fixtures() -> Folder {
    Folder::new().with_fixtures("format-1")
}

fn assert_half_done(folder: &Folder, name: &str) {
    let text = folder.read(name);
    assert!(text.contains("\npiece ") && !text.contains("\nnodes 0\n"), "{name}");
}

#[test]
fn counts_resume() {
    for (name, job, count) in [
        ("count", "queens 13 --count --engine bits", 73_712),
        ("orbits", "queens 19 --symmetry 180 --count --engine links", 44_184),
        ("multiplicities", "solve multiplicities.dlx --count", 228_054),
        ("all", "queens 15 --count", 2_279_184),
        ("half-turn", "queens 25 --symmetry 180 --count", 34_132_592),
        ("quarter-turn", "queens 48 --symmetry 90 --count", 21_517_426_688),
        ("classes", "queens 15 --unique --count", 285_053),
        ("torus", "queens 19 --torus --count", 820_496),
        ("torus-classes", "queens 19 --torus --unique=similarity --count", 46),
        ("conflicts", "conflicts 14", 365_596),
    ] {
        for flags in ["", "--portable"] {
            let folder = fixtures();
            assert_half_done(&folder, &format!("{name}.ckpt"));
            assert_eq!(
                folder.dlx(&format!("{job} {flags} --checkpoint {name}.ckpt")).count(),
                count,
                "{name}"
            );
        }
    }
}

/// These are past a counter's first stage, or past the first term of a sum, or use another rule.
#[test]
fn late_counts_resume() {
    const SHARD: &str = "--count --shard 77/4096";
    const SOLVE: &str = "solve --count --branching";
    for (name, job, count) in [
        ("all", "queens 15 --count", 2_279_184),
        ("all-wide", &format!("queens 20 {SHARD}"), 5_205_196),
        ("half-turn", "queens 24 --symmetry 180 --count", 11_675_080),
        ("half-turn-wide", &format!("queens 35 --symmetry 180 {SHARD}"), 843_349_256),
        ("quarter-turn", "queens 45 --symmetry 90 --count", 1_795_233_792),
        ("quarter-turn-wide", &format!("queens 65 --symmetry 90 {SHARD}"), 1_252_762_976_256),
        ("torus", "queens 19 --torus --count", 820_496),
        ("conflicts", "conflicts 13", 73_712),
        ("classes", "queens 14 --unique --count", 45_752),
        ("turned-classes", "queens 21 --symmetry 180 --unique --count", 94_092),
        ("first", &format!("{SOLVE} first colours.dlx"), 3358),
        ("sharp", &format!("{SOLVE} sharp multiplicities.dlx"), 15_268),
        ("nonsharp", &format!("{SOLVE} nonsharp plain.dlx"), 35_584),
        ("weighted", &format!("{SOLVE} weighted colours.dlx"), 3358),
    ] {
        let folder = Folder::new().with_fixtures("pins").with_fixtures("format-1/late");
        assert_half_done(&folder, &format!("{name}.ckpt"));
        assert_eq!(folder.dlx(&format!("{job} --checkpoint {name}.ckpt")).count(), count, "{name}");
    }
}

#[test]
fn a_stream_resumes() {
    let folder = fixtures();
    assert_half_done(&folder, "stream.ckpt");
    folder.dlx("queens 25 --symmetry 90 --checkpoint stream.ckpt --output stream.jsonl").exits(0);
    assert!(folder.read("stream.jsonl") == dlx("queens 25 --symmetry 90").text());
}

/// A board this wide is now listed from a guide, but not for work that was stored without one.
#[test]
fn a_wide_board_keeps_its_first_order_for_stored_work() {
    let folder = Folder::new().with_fixtures("format-1/late");
    folder.dlx("queens 51 --limit 2000 --output out --checkpoint wide-stream.ckpt").exits(0);
    assert_eq!(xxh3_64(folder.read("out").as_bytes()), 0x3cc5_ae8b_4cce_227b);
    assert!(dlx("queens 51 --limit 2000").text() != folder.read("out"));
}

#[test]
fn guided_listings_keep_their_order() {
    for (job, digest) in [
        ("56", 0x714a_10d7_ae76_1447),
        ("30 --unique", 0xb572_b6ab_55fb_5a11),
        ("60 --symmetry 180-only", 0xfd26_095c_488c_d64e),
    ] {
        assert_eq!(
            xxh3_64(dlx(&format!("queens {job} --limit 50")).text().as_bytes()),
            digest,
            "{job}"
        );
    }
}

#[test]
fn a_difference_resumes_and_merges() {
    let folder = Folder::new().with_fixtures("format-2");
    assert_half_done(&folder, "difference.ckpt");
    let resumed = folder.dlx("queens 15 --symmetry none --count --checkpoint difference.ckpt");
    assert_eq!(resumed.count(), 2_279_184 - 1240);
    let old: String = folder.read("shards.jsonl").split_inclusive('\n').take(2).collect();
    let new = dlx("queens 14 --symmetry none --unique --count --shard 2/3").text();
    assert_eq!(folder.pipe(&(old + &new), "merge").count(), 45_647);
}

#[test]
fn steps_that_rule_an_option_out_resume_under_any_method() {
    for flags in ["", "--engine links", "--lookahead 8 --binary"] {
        let folder = Folder::new().with_fixtures("pins").with_fixtures("format-2");
        assert!(folder.read("passes.ckpt").starts_with("dlx checkpoint 2\n"));
        let job = format!("solve plain.dlx --count --checkpoint passes.ckpt {flags}");
        assert_eq!(folder.dlx(&job).count(), 35_584);
    }
}

#[test]
fn work_that_goes_by_symmetry_resumes_and_merges() {
    for (name, flags, count) in [
        ("folded", "", 2_279_184),
        ("folded", "--engine bits", 2_279_184),
        ("burnside", "--unique", 285_053),
    ] {
        let folder = Folder::new().with_fixtures("symmetry");
        assert_half_done(&folder, &format!("{name}.ckpt"));
        let job = format!("solve queens.dlx --count --checkpoint {name}.ckpt {flags}");
        assert_eq!(folder.dlx(&job).count(), count, "{name}");
    }
    for (name, job, count) in [
        ("burnside", "queens.dlx --unique --count", 285_053),
        ("orbits", "queens.dlx --invariant-under half-turn.json --count", 1240),
        ("orbits-in-amounts", "beads.dlx --invariant-under turn.json --count", 4),
        ("classes", "beads.dlx --unique --summary", 3),
    ] {
        let folder = Folder::new().with_fixtures("symmetry");
        let new = folder.dlx(&format!("solve {job} --engine bits --shard 1/2")).last();
        let parts = format!("{}{new}", folder.read(&format!("{name}.jsonl")));
        assert_eq!(folder.pipe(&parts, "merge").count(), count, "{name}");
    }
}

#[test]
fn work_of_the_parity_split_resumes_and_merges() {
    const HALF_TURN: &str = "--symmetry 180 --count";
    let folder = Folder::new().with_fixtures("parity");
    for (name, flags, count) in [("count", "", 320_403_024), ("classes", "--unique", 80_100_756)] {
        assert_half_done(&folder, &format!("{name}.ckpt"));
        let job = format!("queens 27 {HALF_TURN} {flags} --checkpoint {name}.ckpt");
        assert_eq!(folder.dlx(&job).count(), count, "{name}");
    }
    let new = dlx(&format!("queens 23 {HALF_TURN} --shard 2/3")).text();
    assert_eq!(folder.pipe(&(folder.read("shards.jsonl") + &new), "merge").count(), 3_581_240);
    let wide = dlx(&format!("queens 37 {HALF_TURN} --shard 77/4096")).last();
    assert_eq!(wide["part"]["plan"], "6281c17dac111b74");
    assert_eq!(wide["part"]["tally"][0], "15521775824");
}

#[test]
fn work_in_each_other_kind_of_tree_resumes() {
    let folder =
        Folder::new().with_fixtures("pins").with_fixtures("symmetry").with_fixtures("trees");
    for (name, job, count) in [
        ("combinations", "solve multiplicities.dlx --branching combinations", 15_268),
        ("failure-rate", "solve colours.dlx --branching failure-rate", 3358),
        ("half-only", "queens 25 --symmetry 180-only", 34_132_592 - 3264),
        ("orbits", "solve queens.dlx --invariant-under half-turn.json", 1240),
    ] {
        assert_half_done(&folder, &format!("{name}.ckpt"));
        assert_eq!(folder.dlx(&format!("{job} --count --checkpoint {name}.ckpt")).count(), count);
    }
    for (name, job) in [
        ("sorted", "queens 12 --sorted --place 0,5"),
        ("guided", "queens 30 --unique --limit 200"),
        ("classes", "solve ten.dlx --unique --no-cover"),
    ] {
        assert_half_done(&folder, &format!("{name}.ckpt"));
        folder.dlx(&format!("{job} --output {name}.out --checkpoint {name}.ckpt")).exits(0);
        assert!(folder.read(&format!("{name}.out")) == folder.dlx(job).text(), "{name}");
    }
}

#[test]
fn a_board_that_is_cut_down_keeps_its_name() {
    let placed: String = (30..1009).map(|row| format!("{row} {}\n", 2 * row % 1009)).collect();
    let folder = Folder::new().with("placed", placed);
    assert_eq!(
        folder.dlx("queens 1009 --place-file placed --count --shard 1/3").last()["part"]["problem"],
        "queens n=1009 items=176 options=450 hash=f48e3714ada0f3b8fdeadd559f52c0aa squares=b84b9c6d6fe65c7f"
    );
}

#[test]
fn stored_work_of_another_tree_is_refused_with_the_flags_that_shape_one() {
    fixtures().dlx("queens 15 --count --unique --checkpoint all.ckpt").refuses("--unique");
    let parts = ["0/2", "1/2 --engine bits"]
        .map(|shard| dlx(&format!("queens 14 --count --shard {shard}")).text());
    Folder::new().pipe(&parts.concat(), "merge").refuses("--engine");
}

#[test]
fn shards_without_the_parity_split_do_not_merge_with_those_that_have_it() {
    let folder = Folder::new().with_fixtures("format-1/late");
    let last = dlx("queens 23 --symmetry 180 --count --shard 2/3").text();
    folder.pipe(&(folder.read("odd-half-turn.jsonl") + &last), "merge").refuses("shards again");
}

#[test]
fn shards_merge_alone_and_with_new_ones() {
    for (name, job, count) in [
        ("shards", "queens 12 --count --engine bits", 14_200),
        ("counter-shards", "queens 14 --unique --count", 45_752),
    ] {
        let folder = fixtures();
        assert_eq!(folder.dlx(&format!("merge {name}.jsonl")).count(), count);
        let old: String =
            folder.read(&format!("{name}.jsonl")).split_inclusive('\n').take(2).collect();
        let new = dlx(&format!("{job} --shard 2/3")).text();
        assert_eq!(folder.pipe(&(old + &new), "merge -").count(), count);
    }
}

#[test]
fn the_work_of_each_method_resumes() {
    for (name, job, field, result) in [
        ("sweep", "dominoes.dlx --count", "count", "16457725663617130715785831809325501"),
        ("completions", "dominoes.dlx --marginals", "count", "8325604375858383950751323682091779"),
        ("marginals", "queens.dlx --marginals", "count", "69516"),
        ("signs", "langford.dlx --count", "count", "79619280"),
        ("fold", "queens.dlx --count", "count", "2279184"),
        ("classes", "queens.dlx --count --unique", "count", "285053"),
        ("cheapest", "tiles.dlx --cheapest 1", "cost", "960"),
        ("max-cost", "tiles.dlx --max-cost 1200 --count", "count", "296"),
        ("shard", "langford.dlx --count --shard 1/2", "count", "2836058508"),
    ] {
        let folder = Folder::new().with_fixtures("symmetry").with_fixtures("format-3");
        assert!(
            std::fs::read(folder.path(&format!("{name}.ckpt")))
                .unwrap()
                .starts_with(b"dlx checkpoint 3\n")
        );
        assert_eq!(
            folder.dlx(&format!("solve {job} --checkpoint {name}.ckpt")).last()[field],
            result,
            "{name}"
        );
    }
}

#[test]
fn shards_that_were_cut_for_a_method_merge() {
    let folder = Folder::new().with_fixtures("format-3");
    assert_eq!(folder.dlx("merge signs.jsonl").count(), 79_619_280);
    assert_eq!(folder.dlx("merge fold.jsonl").count(), 2_279_184);
}

#[test]
fn a_range_of_boards_resumes_after_the_boards_that_it_has_counted() {
    let folder = Folder::new().with_fixtures("format-3");
    let counts =
        folder.dlx("queens 13..15 --count --engine bits --checkpoint range.ckpt").records();
    assert_eq!(
        Vec::from_iter(counts.iter().map(|record| &record["count"])),
        ["73712", "365596", "2279184"]
    );
}
