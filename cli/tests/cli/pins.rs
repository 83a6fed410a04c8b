//! What releases printed: the order of listings, the plans of shards, and the sizes of trees.
//!
//! Checkpoints and shard records rest on these, so a failure here is never fixed by a new pin. Each
//! line of `fixtures/pins/pins.tsv` is a kind, the value that its first release gave, and a command.

use xxhash_rust::xxh3::xxh3_64;

use crate::support::{Folder, Ran};

/// Runs every pin of a kind, and names all that have moved.
fn assert_pinned(kind: &str, observe: fn(Ran) -> String) {
    let folder = Folder::new().with_fixtures("pins");
    let table = folder.read("pins.tsv");
    let pins = table.lines().filter_map(|line| line.strip_prefix(kind)?.trim().split_once('\t'));
    let pins: Vec<_> = pins.collect();
    let change = |&(pinned, job): &(&str, &str)| {
        let found = observe(folder.dlx(job).exits(0));
        (found != pinned).then(|| format!("{job}: {found} in place of {pinned}"))
    };
    let moved: Vec<_> = pins.iter().filter_map(change).collect();
    assert!(!pins.is_empty() && moved.is_empty(), "{} pins moved: {moved:#?}", moved.len());
}

fn pair(first: &serde_json::Value, second: &serde_json::Value) -> String {
    format!("{},{}", first.as_str().unwrap(), second.as_str().unwrap())
}

#[test]
fn listings_keep_their_order() {
    assert_pinned("order", |ran| format!("{:016x}", xxh3_64(ran.stdout.as_bytes())));
}

#[test]
fn shards_keep_their_plans_and_their_shares() {
    assert_pinned("plan", |ran| {
        let part = &ran.last()["part"];
        pair(&part["plan"], &part["tally"][0])
    });
}

#[test]
fn trees_keep_their_sizes() {
    assert_pinned("nodes", |ran| {
        let summary = ran.last();
        pair(&summary["count"], &summary["nodes"])
    });
}
