//! The pure-period search, whole and with each technique switched off.

// Criterion's macros define public functions.
#![allow(missing_docs)]

use criterion::{Criterion, criterion_group, criterion_main};
use mexhunt::pure::{Question, Search, Technique};

fn techniques(criterion: &mut Criterion) {
    // Large values need length 16 or so, which is out of reach without exclusion.
    let (slow, others): (Vec<_>, Vec<_>) =
        Technique::ALL.iter().partition(|&&technique| technique == Technique::Exclusion);
    compare(criterion, 11, 51, &slow);
    compare(criterion, 17, 847, &others);
}

fn compare(criterion: &mut Criterion, length: usize, periods: usize, techniques: &[Technique]) {
    let question = Question::new(length, None).unwrap();
    let mut group = criterion.benchmark_group(format!("pure, length {length}"));
    group.sample_size(10);
    let mut measure = |name: &str, search| {
        group.bench_function(name, |bencher| {
            bencher.iter(|| assert_eq!(question.periods(search).len(), periods));
        });
    };
    measure("every technique", Search::default());
    for &technique in techniques {
        measure(&format!("without {}", technique.name()), Search::default().without(technique));
    }
}

criterion_group!(benches, techniques);
criterion_main!(benches);
