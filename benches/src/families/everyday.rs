//! What people have asked of solvers like this one.

use fastrand::Rng;
use itertools::{Itertools, iproduct};

use super::{grid, write, write_by_initials};
use crate::problems::placements;

/// Queens that attack or occupy every square: so many, or any number.
pub fn domination(n: usize, queens: Option<usize>) -> String {
    let seen_from = |(r, c): (usize, usize)| {
        let squares =
            grid(n, n).filter(|&(a, b)| a == r || b == c || a.abs_diff(r) == b.abs_diff(c));
        queens
            .map(|_| "Q".to_owned())
            .into_iter()
            .chain(squares.map(|(a, b)| format!("{a}_{b}")))
            .join(" ")
    };
    let squares = grid(n, n).map(|(r, c)| format!("1:{}|{r}_{c}", queens.unwrap_or(n * n)));
    write(
        queens.map(|k| format!("{k}|Q")).into_iter().chain(squares),
        &Vec::from_iter(grid(n, n).map(seen_from)),
    )
}

/// Everyone gives to one person of another household. The first household is the `largest`, and the others are pairs.
pub fn gifts(people: usize, largest: usize) -> String {
    let home = |person: usize| person.checked_sub(largest).map(|other| other / 2);
    let options = grid(people, people)
        .filter(|&(p, q)| home(p) != home(q))
        .map(|(p, q)| format!("g{p} r{q}"));
    write(
        iproduct!(["g", "r"], 0..people).map(|(side, p)| format!("{side}{p}")),
        &Vec::from_iter(options),
    )
}

/// Ships of these lengths on a square sea.
pub fn fleet(n: usize, ships: &[usize]) -> String {
    let options = ships.iter().enumerate().flat_map(|(k, &length)| {
        let places = placements(&"#".repeat(length), n as i32, n as i32);
        places.into_iter().map(move |cells| format!("S{k} {cells}"))
    });
    write((0..ships.len()).map(|k| format!("S{k}")), &Vec::from_iter(options))
}

/// Dominoes and single squares on a square.
pub fn monomers(n: usize) -> String {
    write_by_initials(&["##", "#"].map(|shape| placements(shape, n as i32, n as i32)).concat(), &[])
}

/// The same in one row.
pub fn path(n: usize) -> String {
    let options =
        (0..n).flat_map(|k| [Some(format!("{k}")), (k + 1 < n).then(|| format!("{k} {}", k + 1))]);
    write_by_initials(&Vec::from_iter(options.flatten()), &[])
}

/// So many copies of each of six pieces of seven cells, in a box whose cells may stay empty.
pub fn presents(rows: usize, columns: usize, copies: usize) -> String {
    let shapes =
        ["###/#.#/#.#", "##./###/.##", "###/###/#..", "##./.##/###", "###/.#./###", "###/###/.#."];
    let options = shapes.iter().enumerate().flat_map(|(k, shape)| {
        placements(shape, rows as i32, columns as i32)
            .into_iter()
            .map(move |cells| format!("P{k} {cells}"))
    });
    write((0..shapes.len()).map(|k| format!("{copies}|P{k}")), &Vec::from_iter(options))
}

/// Early, late and night shifts, with rest between them, fair shares, at most five in any six days, and a cost for each.
pub fn rota(people: usize, days: usize, seed: usize) -> String {
    let (mut dice, needs) = (
        Rng::with_seed(seed as u64),
        [('E', people / 4), ('L', people / 4), ('N', people * 3 / 20)],
    );
    let (share, windows) =
        (needs.iter().map(|need| need.1).sum::<usize>() * days / people, 0..days - 5);
    let shifts =
        iproduct!(0..days, needs).map(|(day, (shift, need))| format!("{need}|{shift}{day}"));
    let shares = (0..people).flat_map(|p| {
        [
            format!("{}:{}|n{p}", share - 1, share + 1),
            format!("{}:{}|nights{p}", days / 14, days * 3 / 14),
        ]
    });
    let stretches =
        iproduct!(0..people, windows.clone()).map(|(p, first)| format!("0:5|k{p},{first}"));
    let options = iproduct!(0..people, 0..days, needs).map(|(p, day, (shift, _))| {
        let rest = match shift {
            'E' => format!("a{p},{day} b{p},{day}"),
            'L' => format!("a{p},{} b{p},{day}", day + 1),
            _ => format!("b{p},{} nights{p}", day + 1),
        };
        let within = windows
            .clone()
            .filter(|first| (*first..first + 6).contains(&day))
            .map(|first| format!("k{p},{first}"));
        format!("{shift}{day} n{p} d{p},{day} {rest} {} |{}", { within }.join(" "), dice.u8(0..10))
    });
    write(shifts.chain(shares).chain(stretches), &Vec::from_iter(options))
}
