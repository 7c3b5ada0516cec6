//! The pure-period search, whole and with each technique switched off.

// Criterion's macros define public functions.
#![allow(missing_docs)]

use criterion::{Criterion, criterion_group, criterion_main};
use mexhunt::pure::{Question, Search, Technique};

/// The shortest length at which every technique has work to do.
const LENGTH: usize = 16;
const PERIODS: usize = 1410;

fn techniques(criterion: &mut Criterion) {
    let question = Question::new(LENGTH, None).unwrap();
    let mut group = criterion.benchmark_group(format!("pure, length {LENGTH}"));
    group.sample_size(10);
    let mut measure = |name: &str, search| {
        group.bench_function(name, |bencher| {
            bencher.iter(|| assert_eq!(question.periods(search).len(), PERIODS));
        });
    };
    measure("every technique", Search::default());
    for &technique in Technique::ALL {
        measure(&format!("without {}", technique.name()), Search::default().without(technique));
    }
}

criterion_group!(benches, techniques);
criterion_main!(benches);
