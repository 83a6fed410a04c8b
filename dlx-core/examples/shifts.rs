//! A week's rota: two people on each day shift, one on each night, and a fair share for everyone.
//!
//! This shows multiplicities, secondary items as "not both" rules, and costs. Run it with
//! `cargo run --example shifts`.

use std::error::Error;
use std::ops::RangeInclusive;

use dlx_core::{BuildError, Problem};

const DAYS: [&str; 5] = ["Mon", "Tue", "Wed", "Thu", "Fri"];

struct Worker {
    name: &'static str,
    shifts: RangeInclusive<u32>,
    away: &'static [&'static str],
    /// For a day shift, and for a night.
    pay: [u32; 2],
}

const STAFF: [Worker; 4] = [
    Worker { name: "Ada", shifts: 4..=5, away: &[], pay: [160, 260] },
    Worker { name: "Ben", shifts: 3..=4, away: &["Mon"], pay: [120, 200] },
    Worker { name: "Cho", shifts: 3..=4, away: &["Wed"], pay: [130, 150] },
    Worker { name: "Dev", shifts: 2..=3, away: &["Thu", "Fri"], pay: [100, 190] },
];

#[derive(Debug, PartialEq, Eq, Hash)]
enum Item {
    /// Covered once for each person that the shift needs.
    Shift { day: usize, is_night: bool },
    /// Covered once for each shift that the person works.
    Load(&'static str),
    /// Secondary: nobody works both shifts of a day.
    Working(&'static str, usize),
    /// Secondary: nobody works both a night and the morning of this day.
    Morning(&'static str, usize),
}

/// A choice: this person works this shift.
struct Duty {
    name: &'static str,
    day: usize,
    is_night: bool,
    pay: u32,
}

fn duties() -> Vec<Duty> {
    let mut duties = Vec::new();
    for &Worker { name, away, pay, .. } in &STAFF {
        for day in (0..DAYS.len()).filter(|&day| !away.contains(&DAYS[day])) {
            let duty = |is_night| Duty { name, day, is_night, pay: pay[usize::from(is_night)] };
            duties.extend([false, true].map(duty));
        }
    }
    duties
}

/// Option k of the problem is `duties[k]`.
fn model(duties: &[Duty]) -> Result<Problem<Item>, BuildError> {
    let mut builder = Problem::builder();
    for day in 0..DAYS.len() {
        builder.primary_within([Item::Shift { day, is_night: false }], 2..=2);
        builder.primary([Item::Shift { day, is_night: true }]);
    }
    for Worker { name, shifts, .. } in STAFF {
        builder.primary_within([Item::Load(name)], shifts);
        builder.secondary((0..DAYS.len()).map(|day| Item::Working(name, day)));
        builder.secondary((0..=DAYS.len()).map(|day| Item::Morning(name, day)));
    }
    for &Duty { name, day, is_night, pay } in duties {
        builder
            .option([
                Item::Shift { day, is_night },
                Item::Load(name),
                Item::Working(name, day),
                Item::Morning(name, if is_night { day + 1 } else { day }),
            ])
            .cost(pay);
    }
    builder.build()
}

/// For each person and day: `day`, `night` or `-`.
fn rota(duties: &[Duty], chosen: &[usize]) -> [[&'static str; DAYS.len()]; STAFF.len()] {
    STAFF.map(|worker| {
        let mut week = ["-"; DAYS.len()];
        for duty in chosen.iter().map(|&option| &duties[option]).filter(|d| d.name == worker.name) {
            week[duty.day] = if duty.is_night { "night" } else { "day" };
        }
        week
    })
}

fn main() -> Result<(), Box<dyn Error>> {
    let duties = duties();
    let problem = model(&duties)?;
    let cover = problem.search().cheapest(1)?.covers.pop().ok_or("no rota meets these rules")?;
    let print = |name, cells: [&str; DAYS.len()]| {
        println!("{name:3}{}", cells.map(|cell| format!("{cell:>7}")).concat());
    };
    print("", DAYS);
    for (worker, week) in STAFF.iter().zip(rota(&duties, cover.options())) {
        print(worker.name, week);
    }
    let (cost, rotas) = (problem.cost_of(cover.options()), problem.search().count()?.count);
    println!("\nAt {cost}, none of the {rotas} rotas is cheaper.");
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_rota_is_cheaper_than_the_cheapest() {
        let (duties, problem) = (duties(), model(&duties()).unwrap());
        let pay =
            |cover: dlx_core::Cover| cover.options().iter().map(|&k| duties[k].pay).sum::<u32>();
        let cheapest = problem.search().cheapest(1).unwrap().covers.pop();
        assert_eq!(cheapest.map(pay), problem.covers().map(pay).min());
    }

    #[test]
    fn every_rota_keeps_the_rules() {
        let duties = duties();
        let problem = model(&duties).unwrap();
        let rotas: Vec<_> = problem.covers().map(|cover| rota(&duties, cover.options())).collect();
        assert!(!rotas.is_empty());
        for rota in rotas {
            for day in 0..DAYS.len() {
                let on = |shift| rota.iter().filter(|week| week[day] == shift).count();
                assert_eq!((on("day"), on("night")), (2, 1));
            }
            for (worker, week) in STAFF.iter().zip(rota) {
                let worked = || DAYS.iter().zip(week).filter(|&(_, shift)| shift != "-");
                assert!(worker.shifts.contains(&(worked().count() as u32)));
                assert!(worked().all(|(day, _)| !worker.away.contains(day)));
                assert!(!week.windows(2).any(|pair| pair == ["night", "day"]));
            }
        }
    }
}
