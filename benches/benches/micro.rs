//! Short benchmarks of each part, for use while tuning.
#![allow(missing_docs, reason = "criterion's macros define public functions")]

use std::ops::ControlFlow;

use criterion::{Criterion, criterion_group, criterion_main};
use dlx_benches::problems;
use dlx_core::{Backend, Engine, Memo, Problem};
use nqueens_cover::{Queens, Symmetry};

fn engines(criterion: &mut Criterion) {
    let problem: Problem = problems::queens(11, Symmetry::Any).parse().unwrap();
    let search = || problem.search().threads(1).memo(Memo::Off);
    let mut group = criterion.benchmark_group("queens-11");
    for (name, engine, backend) in [
        ("links", Engine::Links, Backend::Auto),
        ("bits", Engine::Bits, Backend::Auto),
        ("AVX2 bits", Engine::Bits, Backend::Avx2),
        ("portable bits", Engine::Bits, Backend::Portable),
    ] {
        group.bench_function(name, |bencher| {
            bencher.iter(|| {
                assert_eq!(search().engine(engine).backend(backend).count().unwrap().count, 2680)
            });
        });
    }
    group.bench_function("iterator", |bencher| {
        bencher.iter(|| assert_eq!(problem.covers().count(), 2680))
    });
    group.bench_function("visitor", |bencher| {
        bencher.iter(|| {
            assert_eq!(search().for_each(|_| ControlFlow::Continue(())).unwrap().count, 2680)
        });
    });
}

fn fixed_costs(criterion: &mut Criterion) {
    let text = problems::pentominoes(6, 10);
    criterion.bench_function("read pentominoes", |bencher| {
        bencher.iter(|| assert_eq!(text.parse::<Problem>().unwrap().option_count(), 2056));
    });
    criterion.bench_function("encode and count queens-6", |bencher| {
        let queens = Queens::new(6).engine(Engine::Bits);
        bencher.iter(|| assert_eq!(queens.search().unwrap().count().unwrap().count, 4));
    });
    let ladder: Problem = problems::ladder(160).parse().unwrap();
    criterion.bench_function("memo on a ladder", |bencher| {
        bencher.iter(|| assert_eq!(ladder.search().count().unwrap().count, 37_889_062_373_143_906));
    });
}

fn counters(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("counters");
    group.sample_size(10);
    for (n, symmetry, count) in [
        (17, Symmetry::Any, 95_815_104),
        (28, Symmetry::Half, 1_250_901_440),
        (29, Symmetry::Half, 3_600_075_088),
        (53, Symmetry::Quarter, 652_044_443_648),
    ] {
        for backend in [Backend::Auto, Backend::Avx2, Backend::Portable] {
            let queens = Queens::new(n).symmetry(symmetry).backend(backend);
            group.bench_function(format!("{symmetry:?} {n} {backend:?}"), |bencher| {
                bencher.iter(|| {
                    assert_eq!(queens.search().unwrap().threads(1).count().unwrap().count, count)
                });
            });
        }
    }
}

criterion_group!(benches, engines, fixed_costs, counters);
criterion_main!(benches);
