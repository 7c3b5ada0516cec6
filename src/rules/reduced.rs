//! Reduced codes: a code without the moves that change no value.
//!
//! Many codes reduce to one, and so have one sequence. `docs/octal-algorithms.md` has the proof.

use super::game::{Digit, Game};

impl Game {
    /// What all the codes of one distinct game have in common, and no other code has.
    pub(crate) fn distinct_game(&self) -> Game {
        self.standard_form().0.reduced()
    }

    /// The name of the distinct game that has these codes: the least of them, without idle moves.
    pub(crate) fn least_reduction<'a>(codes: impl Iterator<Item = &'a Game>) -> Option<Game> {
        codes.map(Game::reduced).min_by(|a, b| a.digits().cmp(b.digits()))
    }

    /// The same game without each move whose value another move always gives. A game with no octal
    /// code is its own reduction.
    pub(crate) fn reduced(&self) -> Game {
        let Some(digits) = self.octal_code() else { return self.clone() };
        let digits = &digits;
        let places = |bit, end| (0..end).filter(move |&place| digits[place] & bit != 0);
        // Only whether a value is 0 matters, but that depends on all the values before.
        let (mut kept, mut g, mut is_option) = (digits.to_vec(), vec![0], Vec::new());
        for heap in 1..digits.len() {
            is_option.clear();
            is_option.resize(
                g.iter().max().map_or(0, |max: &usize| (max + 1).next_power_of_two()) + 1,
                false,
            );
            places(Digit::ONE_HEAP, heap).for_each(|taken| is_option[g[heap - taken]] = true);
            for total in places(Digit::TWO_HEAPS, heap).map(|taken| heap - taken) {
                (1..=total / 2).for_each(|part| is_option[g[part] ^ g[total - part]] = true);
            }
            // Taking a whole heap gives the value 0, which it may have as an option already.
            if is_option[0] {
                kept[heap] &= !Digit::NOTHING;
            }
            is_option[0] |= digits[heap] & Digit::NOTHING != 0;
            g.push(is_option.iter().take_while(|&&is_option| is_option).count());
            // Splitting off a heap of value 0 gives the same value as taking that heap away.
            if places(Digit::TWO_HEAPS, heap).any(|taken| g[heap - taken] == 0) {
                kept[heap] &= !Digit::ONE_HEAP;
            }
        }
        Self::of_bits(&kept)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::rules::definition;

    fn reduced(code: &str) -> String {
        code.parse::<Game>().unwrap().reduced().to_string()
    }

    #[test]
    fn codes_that_differ_in_idle_moves_reduce_to_one() {
        assert_eq!(["0.56", "0.561", "0.563"].map(reduced), ["0.56"; 3]);
        // These agree up to heap 518.
        assert_ne!(reduced("0.161"), reduced("0.36"));
    }

    proptest! {
        #![proptest_config(crate::seeded(1500))]

        #[test]
        fn a_reduced_code_has_the_same_values(code in "[04]\\.[0-7]{1,9}") {
            let game: Game = code.parse().unwrap();
            prop_assert_eq!(definition::values(&game.reduced(), 150), definition::values(&game, 150));
            prop_assert_eq!(game.reduced().reduced(), game.reduced());
            let distinct = |game: &Game| game.standard_form().0.reduced();
            prop_assert_eq!(distinct(&game.reduced()), distinct(&game));
        }
    }
}
