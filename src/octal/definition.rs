//! Values straight from the rules: the oracle for the engines, with which it shares nothing.

use super::game::{Game, Rule};

/// Whether a move may take `taken` counters from `heap` and leave so many non-empty heaps.
fn allows(game: &Game, heap: u64, taken: u64, parts: usize) -> bool {
    match &game.0 {
        Rule::Octal(_) | Rule::Treblecross => {
            let digit = usize::try_from(taken).ok().and_then(|taken| game.digits().get(taken));
            parts <= 2 && digit.is_some_and(|digit| digit >> parts & 1 == 1)
        }
        Rule::Grundy => (taken, parts) == (0, 2),
        Rule::Couples(largest) => (taken, parts) == (0, 2) && heap > *largest as u64,
        Rule::Split(first) => (taken, parts) == (0, 2) && heap > first.len() as u64,
    }
}

/// The largest that the smaller of two parts may be, if they hold `left` counters.
fn largest_smaller_part(game: &Game, left: u64) -> u64 {
    if game.0 == Rule::Grundy { left.saturating_sub(1) / 2 } else { left / 2 }
}

fn most_taken(game: &Game) -> u64 {
    game.digits().len() as u64 - 1
}

/// The value of the next heap, given the values `g` of heaps 0, 1, 2, … before it.
pub(super) fn next_value(game: &Game, g: &[u32]) -> u32 {
    let n = g.len() as u64;
    if let Rule::Split(first) = &game.0
        && (1..=first.len()).contains(&g.len())
    {
        return first[g.len() - 1].into();
    }
    let mut options = Vec::new();
    for taken in 0..=most_taken(game).min(n) {
        let left = (n - taken) as usize;
        if allows(game, n, taken, 0) && left == 0 {
            options.push(0);
        }
        if allows(game, n, taken, 1) && left > 0 {
            options.push(g[left]);
        }
        if allows(game, n, taken, 2) {
            let largest = largest_smaller_part(game, n - taken) as usize;
            options.extend((1..=largest).map(|a| g[a] ^ g[left - a]));
        }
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
pub(super) fn values(game: &Game, max_heap: usize) -> Vec<u32> {
    let mut g = Vec::new();
    for _ in 0..=max_heap {
        g.push(next_value(game, &g));
    }
    g
}
