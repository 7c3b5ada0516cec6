//! Values straight from the rules: the oracle for the engines, with which it shares nothing.

use super::game::{Game, NOTHING, ONE_HEAP, Rule, TWO_HEAPS};

/// The value of the next heap, given the values `g` of heaps 0, 1, 2, … before it.
pub(crate) fn next_value(game: &Game, g: &[u32]) -> u32 {
    let n = g.len();
    let splits = |total: usize| (1..=total / 2).map(move |a| g[a] ^ g[total - a]);
    let mut options = Vec::new();
    match &game.0 {
        Rule::Octal(digits) => {
            for (taken, digit) in digits.iter().enumerate().take(n + 1) {
                let left = n - taken;
                if digit & NOTHING != 0 && left == 0 {
                    options.push(0);
                }
                if digit & ONE_HEAP != 0 && left > 0 {
                    options.push(g[left]);
                }
                if digit & TWO_HEAPS != 0 {
                    options.extend(splits(left));
                }
            }
        }
        Rule::Grundy => options.extend((1..n.div_ceil(2)).map(|a| g[a] ^ g[n - a])),
        Rule::Couples(largest) if n <= *largest => {}
        Rule::Split(first) if (1..=first.len()).contains(&n) => return first[n - 1].into(),
        Rule::Couples(_) | Rule::Split(_) => options.extend(splits(n)),
    }
    mex(&options)
}

fn mex(options: &[u32]) -> u32 {
    // The mex of k options is at most k.
    let mut present = vec![false; options.len() + 1];
    for &option in options {
        if let Some(slot) = present.get_mut(option as usize) {
            *slot = true;
        }
    }
    present.iter().take_while(|&&present| present).count() as u32
}

/// The values of heaps 0 to `max_heap`.
pub(crate) fn values(game: &Game, max_heap: usize) -> Vec<u32> {
    let mut g = Vec::new();
    for _ in 0..=max_heap {
        g.push(next_value(game, &g));
    }
    g
}

/// About how many options a heap has, and never fewer: the work of finding its value.
pub(crate) fn option_count(game: &Game, heap: u64) -> u64 {
    match &game.0 {
        Rule::Octal(digits) => {
            let splits = digits.iter().filter(|&digit| digit & TWO_HEAPS != 0).count() as u64;
            // The constant stands for the fixed work of a heap, and bounds the memory.
            (heap / 2).saturating_mul(splits).saturating_add(digits.len() as u64 + 64)
        }
        _ => heap / 2 + 64,
    }
}

/// Whether one move can turn `heap` into the non-empty heaps `leaves`.
pub(crate) fn is_move(game: &Game, heap: u64, leaves: &[u64]) -> bool {
    let Some(taken) = leaves.iter().try_fold(heap, |left, &part| left.checked_sub(part)) else {
        return false;
    };
    match (&game.0, leaves) {
        (Rule::Octal(digits), _) => {
            let digit = usize::try_from(taken).ok().and_then(|taken| digits.get(taken));
            leaves.len() <= 2 && digit.is_some_and(|digit| digit >> leaves.len() & 1 == 1)
        }
        (Rule::Grundy, [a, b]) => taken == 0 && a != b,
        (Rule::Couples(largest), [_, _]) => taken == 0 && heap > *largest as u64,
        _ => false,
    }
}
