//! Each instruction set against the portable code, on tables of every shape.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use super::avx2::Avx2;
use super::avx512::Avx512;
use super::cpu::{Cpu, Least, Portable};
use super::set;
use super::table::{Quad, SATURATED, Table};

/// A table and a state of it, in which each bit is set with these odds in eight.
fn random_table(options: usize, items: usize, odds: u32) -> (Table, Vec<Quad>) {
    let mut dice = Xoshiro256PlusPlus::seed_from_u64((options * items) as u64);
    let mut scatter = |set: &mut [Quad], size: usize| {
        (0..size).filter(|_| dice.next_u32() % 8 < odds).for_each(|bit| set::insert(set, bit));
    };
    let mut table = Table { options: vec![0; options], items: vec![0; items], ..Table::default() };
    table.reset();
    table.rows.chunks_mut(table.option_quads).take(items).for_each(|row| scatter(row, options));
    let mut state = vec![[0; 4]; table.state_quads];
    let (live, open) = state.split_at_mut(table.option_quads);
    scatter(live, options);
    scatter(open, items);
    (table, state)
}

/// Of a saturated least, only the size has a meaning.
fn meaning(least: Least) -> Option<Least> {
    (least.size() < SATURATED).then_some(least)
}

fn measured(cpu: impl Cpu, table: &mut Table, state: &[Quad]) -> (Vec<u8>, Option<Least>) {
    let (open, mut sizes) =
        (&state[table.option_quads..], vec![[0; 32]; table.items.len().div_ceil(32)]);
    cpu.index(table);
    cpu.measure(table, state, &mut sizes);
    let open_sizes = set::members(open).map(|item| sizes.as_flattened()[item]).collect();
    (open_sizes, meaning(cpu.least(&sizes, open)))
}

fn check_small<const W: usize, const B: usize>(cpu: impl Cpu) {
    for (short, odds) in [(0, 8), (0, 1), (5, 4), (15, 7)] {
        let (mut table, state) = random_table(64 * W - short, 16 * B - short, odds);
        let expected = measured(Portable, &mut table, &state).1;
        cpu.index(&mut table);
        let (live, open) =
            (state.as_flattened().first_chunk().unwrap(), state[table.option_quads][0]);
        assert_eq!(meaning(cpu.least_in_small::<W, B>(&table)(live, open)), expected);
    }
}

fn check(cpu: impl Cpu) {
    for options in [0, 1, 64, 65, 257, 1024, 1025, 2300] {
        for items in [1, 16, 17, 32, 33, 48, 100, 129, 200, 256, 257, 530] {
            for odds in [1, 4, 8] {
                let (mut table, state) = random_table(options, items, odds);
                let expected = measured(Portable, &mut table, &state);
                assert_eq!(measured(cpu, &mut table, &state), expected, "{options} by {items}");
            }
        }
    }
    // The limits, where a size no longer fits in 15 bits and an item's number needs 12.
    for (options, items) in [(32_767, 33), (32_768, 256), (2048, 4096)] {
        for odds in [1, 8] {
            let (mut table, state) = random_table(options, items, odds);
            let expected = measured(Portable, &mut table, &state);
            assert_eq!(measured(cpu, &mut table, &state), expected, "{options} by {items}");
        }
    }
    check_small::<1, 1>(cpu);
    check_small::<1, 2>(cpu);
    check_small::<2, 3>(cpu);
    check_small::<3, 4>(cpu);
    check_small::<4, 1>(cpu);
    check_small::<6, 4>(cpu);
}

#[test]
fn the_vector_code_of_this_cpu_measures_as_the_portable_code_does() {
    Avx2::detect().into_iter().for_each(check);
    Avx512::detect().into_iter().for_each(check);
}
