//! `--marginals`, against listings.

use serde_json::{Value, json};

use crate::support::*;

#[test]
fn queens_have_the_marginals_of_their_listings() {
    let folder = Folder::new();
    for (n, flags) in [
        (0, ""),
        (3, ""),
        (8, ""),
        (9, "--place 0,1 --block 4,4"),
        (12, "--symmetry 90"),
        (9, "--symmetry 180-only"),
        (7, "--torus"),
        (11, "--piece amazon"),
        (8, "--engine links"),
    ] {
        let boards = folder.dlx(&format!("queens {n} {flags}")).records();
        let count = |row: usize, column: usize| {
            boards.iter().filter(|board| board["queens"][row] == column).count().to_string()
        };
        let squares = Vec::from_iter(
            (0..n).map(|row| Vec::from_iter((0..n).map(|column| count(row, column)))),
        );
        let record = folder.dlx(&format!("queens {n} {flags} --marginals")).last();
        assert_eq!(
            (&record["squares"], &record["count"]),
            (&json!(squares), &json!(boards.len().to_string())),
            "{n} {flags}"
        );
    }
}

#[test]
fn a_packing_has_the_marginals_of_its_listing() {
    let folder = Folder::new();
    for flags in [
        "--board 3x20 --pieces pentominoes",
        "--board 3x3x3 --pieces soma",
        "--board 3x20 --pieces pentominoes --symmetry 180",
    ] {
        let packings = folder.dlx(&format!("pack {flags}")).records();
        let pieces = Vec::from_iter(
            packings.iter().flat_map(|packing| packing["pieces"].as_array().unwrap()),
        );
        for line in folder.dlx(&format!("pack {flags} --marginals")).records() {
            let mut expected = std::collections::BTreeMap::<&str, u64>::new();
            for piece in pieces
                .iter()
                .filter(|piece| piece["cells"].as_array().unwrap().contains(&line["cell"]))
            {
                *expected.entry(piece["name"].as_str().unwrap()).or_default() += 1;
            }
            let expected = Value::from_iter(
                expected.into_iter().map(|(name, count)| (name, count.to_string())),
            );
            assert_eq!(line["pieces"], expected, "{flags}");
        }
    }
}

#[test]
fn a_stopped_run_prints_none_and_a_checkpoint_keeps_them() {
    let folder = Folder::new().with_fixtures("symmetry");
    let stopped =
        folder.dlx("solve queens.dlx --marginals --summary --time-limit 0 --checkpoint saved");
    assert_eq!(
        Vec::from_iter(stopped.records().iter().map(|record| &record["status"])),
        ["timeout"]
    );
    let whole = folder.dlx("solve queens.dlx --marginals").records();
    for _ in 0..2 {
        assert_eq!(folder.dlx("solve queens.dlx --marginals --checkpoint saved").records(), whole);
    }
}
