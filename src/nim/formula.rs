//! Small Nim with the standard matrix, in closed form. `docs/nim.md` has the proof.

use super::evaluator::Evaluator;

pub(super) struct Formula {
    pub(super) players: u64,
}

/// All that matters about the piles.
#[derive(Clone, Copy, Default)]
pub(super) struct Counts {
    ones: u64,
    twos: u64,
    larger: u64,
}

impl Evaluator for Formula {
    type State = Counts;

    fn empty(&self) -> Counts {
        Counts::default()
    }

    fn add(&self, rest: Counts, pile: u64) -> Counts {
        Counts {
            ones: rest.ones + u64::from(pile == 1),
            twos: rest.twos + u64::from(pile == 2),
            larger: rest.larger + u64::from(pile > 2),
        }
    }

    fn alike_from(&self, _rest: Counts) -> u64 {
        3
    }

    fn value(&self, Counts { ones, twos, larger }: Counts, passes: u64, _mover: u64) -> u64 {
        let (n, m) = (self.players, self.players - 1);
        let piles = ones + twos + larger;
        if piles < m {
            return piles;
        }
        let (r, t) = (passes % n, (twos + larger) % m);
        if ones > 0 {
            return (t + ones + r) % n;
        }
        if r < m {
            return (t + r) % m;
        }
        match piles / m - larger / m {
            k if k % 2 == 1 => (t + m) % n,
            k if k > 0 && t == 0 => n - 2,
            _ => t,
        }
    }
}
