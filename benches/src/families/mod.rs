//! Problems that are named by a family and some numbers, such as `golfers 5 3 7`.

mod everyday;
mod search;
mod trees;

use std::collections::HashSet;

use itertools::Itertools;

use crate::problems::{latin_squares, pentominoes, shuffled, tiles};

/// The problem in Knuth's format, or `None` if there is no such family. A last word `shuffled` mixes its order.
pub fn generate(name: &str) -> Option<String> {
    if let Some(name) = name.strip_suffix(" shuffled") {
        return generate(name).map(|text| shuffled(&text));
    }
    let mut words = name.split(' ');
    let (family, numbers) =
        (words.next()?, words.map(|word| word.parse().ok()).collect::<Option<Vec<usize>>>()?);
    Some(match (family, &numbers[..]) {
        ("dominoes", &[rows, columns]) => tiles("##", rows as i32, columns as i32),
        ("pentominoes", &[rows, columns]) => pentominoes(rows as i32, columns as i32),
        ("y_tiles", &[rows, columns]) => tiles("####/.#", rows as i32, columns as i32),
        ("latin", &[n]) => latin_squares(n),
        ("domination", &[n]) => everyday::domination(n, None),
        ("domination", &[n, queens]) => everyday::domination(n, Some(queens)),
        ("fleet", &[n, ref ships @ ..]) => everyday::fleet(n, ships),
        ("cubic_matchings", &[n, seed]) => trees::cubic_matchings(n, seed),
        ("floor_plan", &[2, rooms, side, seed]) => trees::floor_plan(rooms, side, seed),
        ("tree_dimers", &[n, k, kept, seed]) => trees::tree_dimers(n, k, kept, seed),
        ("tree_independent", &[n, k, kept, seed]) => trees::tree_independent(n, k, kept, seed),
        ("gifts", &[people, largest]) => everyday::gifts(people, largest),
        ("monomers", &[n]) => everyday::monomers(n),
        ("path", &[n]) => everyday::path(n),
        ("presents", &[rows, columns, copies]) => everyday::presents(rows, columns, copies),
        ("rota", &[people, days, seed]) => everyday::rota(people, days, seed),
        ("golfers", &[groups, size, weeks]) => search::golfers(groups, size, weeks),
        ("big_sudoku", &[side, percent, seed]) => search::big_sudoku(side, percent, seed),
        ("blocked_queens", &[n, open, seed]) => search::blocked_queens(n, open, seed),
        ("colouring", &[colours, n, edges, seed]) => search::colouring(colours, n, edges, seed),
        ("design", &[t, k, v]) => search::design(t, k, v),
        ("hexominoes", []) => search::hexominoes(),
        ("orthogonal", &[n]) => search::orthogonal(n),
        ("planted", &[items, options, size, seed]) => search::planted(items, options, size, seed),
        ("quasigroup", &[n, holes, seed]) => search::quasigroup(n, holes, seed),
        ("wang", &[n]) => search::wang(n),
        _ => return None,
    })
}

/// A problem with these options. Each item that is not among the `primary` ones is secondary.
fn write(primary: impl IntoIterator<Item = String>, options: &[String]) -> String {
    let primary = Vec::from_iter(primary);
    let declared =
        HashSet::<_>::from_iter(primary.iter().filter_map(|item| item.rsplit('|').next()));
    let secondary = items(options).filter(|item| !declared.contains(item)).join(" ");
    let bar = if secondary.is_empty() { "" } else { " | " };
    format!("{}{bar}{secondary}\n{}\n", primary.join(" "), options.join("\n"))
}

/// The same, where the secondary items are those that begin with one of some letters.
fn write_by_initials(options: &[String], secondary: &[char]) -> String {
    write(items(options).filter(|item| !item.starts_with(secondary)).map(str::to_owned), options)
}

fn items(options: &[String]) -> impl Iterator<Item = &str> {
    let words = options.iter().flat_map(|option| option.split_whitespace());
    words.filter(|word| !word.starts_with('|')).filter_map(|word| word.split(':').next()).unique()
}

fn grid(rows: usize, columns: usize) -> impl Iterator<Item = (usize, usize)> + Clone {
    (0..rows).cartesian_product(0..columns)
}

#[cfg(test)]
mod tests {
    use dlx_core::Problem;

    #[test]
    fn small_members_have_the_known_counts() {
        for (name, count) in [
            ("dominoes 4 4 shuffled", 36),
            ("domination 5 3", 186),
            ("fleet 2 2 2", 4),
            ("cubic_matchings 4 1", 3),
            ("floor_plan 2 2 2 1", 13),
            ("tree_dimers 4 3 100 1", 10),
            ("tree_independent 4 3 100 1", 5),
            ("gifts 4 2", 4),
            ("gifts 7 4", 0),
            ("monomers 3", 131),
            ("path 10", 89),
            ("presents 4 4 1", 0),
            ("golfers 3 3 4", 72),
            ("big_sudoku 2 0 1", 288),
            ("blocked_queens 8 64 1", 92),
            ("colouring 4 4 6 1", 24),
            ("design 3 4 8", 30),
            ("orthogonal 4", 2),
            ("planted 12 3 4 1", 1),
            ("quasigroup 4 16 1", 576),
            ("wang 1", 11),
        ] {
            let problem: Problem = super::generate(name).unwrap().parse().unwrap();
            assert_eq!(problem.search().count().unwrap().count, count, "{name}");
        }
    }
}
