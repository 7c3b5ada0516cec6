//! The Nim library against published theorems.

use itertools::{Itertools, iproduct};
use mexhunt::nim::{Alliance, Analysis, Error, Game, Grid, Rules, Solution, Theorem};

const HUGE: u64 = 10u64.pow(18);

fn analyse(game: Game, alliance: &Alliance, piles: &[u64], passes: u64) -> Result<Analysis, Error> {
    let rules = Rules::new(game, alliance.clone());
    Analysis::new(&rules, &rules.position(piles.iter().copied(), passes, 0)?)
}

fn value(game: Game, alliance: &Alliance, piles: &[u64], passes: u64) -> u64 {
    analyse(game, alliance, piles, passes).unwrap().value()
}

#[test]
fn theorems_4_and_6_hold_for_piles_of_every_size() {
    for players in 2..=20 {
        let rules = Rules::new(Game::Small, Alliance::standard(players).unwrap());
        let mut grid = Grid::of(&rules, 0, players).unwrap();
        for (piles, passes) in iproduct!(1..players, (0..3 * players).chain([HUGE])) {
            grid.set_piles(piles).unwrap();
            let cell = grid.cell(passes);
            let theorem = if players > piles + 1 { Theorem::Four } else { Theorem::Six };
            assert_eq!((cell.theorem, cell.holds), (Some(theorem), true));
            assert!(theorem == Theorem::Six || cell.values == [piles]);
        }
    }
}

#[test]
fn with_one_player_more_than_piles_the_smallest_pile_decides() {
    for players in 3..=6 {
        let standard = Alliance::standard(players).unwrap();
        let positions = (1..=5).combinations_with_replacement(players as usize - 1);
        for (piles, passes) in iproduct!(positions, 0..3 * players) {
            let r = passes % players;
            let expected = match piles[0] {
                1 => (r + players - 1) % players,
                2 => r,
                _ => r % (players - 1),
            };
            assert_eq!(value(Game::Small, &standard, &piles, passes), expected);
        }
    }
}

#[test]
fn the_closure_finds_4n_minus_3_states_of_period_n() {
    assert_eq!(Solution::new(2).unwrap().states().len(), 3);
    for players in (3..=64).chain([256]) {
        let solution = Solution::new(players).unwrap();
        assert_eq!((solution.states().len() as u64, solution.threshold()), (4 * players - 3, 3));
        for state in solution.states() {
            assert!(state.preperiod() == 0 && [1, players].contains(&state.period()));
        }
    }
}

/// Last Nim never uses the formula, so this also sets the formula against the general solver.
#[test]
fn small_nim_is_last_nim_on_descending_piles() {
    for (players, ones, twos, larger) in iproduct!(2..=6, 0..3, 0..12, 0..7) {
        let standard = Alliance::standard(players).unwrap();
        let piles = [vec![HUGE; larger], vec![2; twos], vec![1; ones]].concat();
        for passes in HUGE..HUGE + players {
            let [small, last] = [Game::Small, Game::Last].map(|game| {
                let analysis = analyse(game, &standard, &piles, passes).unwrap();
                (analysis.value(), analysis.best_moves())
            });
            assert_eq!(small, last);
        }
    }
}

#[test]
fn under_lis_matrix_the_value_is_0_when_each_binary_column_sums_to_0() {
    for (players, piles) in iproduct!(2..=4, (0..=7).combinations_with_replacement(4)) {
        let column = |bit: u32| piles.iter().map(|&pile: &u64| (pile >> bit) & 1).sum::<u64>();
        let balanced = (0..3).all(|bit| column(bit) % players == 0);
        let li = Alliance::li(players).unwrap();
        assert_eq!(value(Game::Nim, &li, &piles, 0) == 0, balanced, "{players}: {piles:?}");
    }
}

#[test]
fn gales_game_on_two_piles_is_lost_at_an_odd_pile_and_its_successor() {
    let normal_play = Alliance::li(2).unwrap();
    for piles in (1..=24).combinations_with_replacement(2) {
        let lost = piles[0] % 2 == 1 && piles[1] == piles[0] + 1;
        let analysis = analyse(Game::Nim, &normal_play, &piles, 1).unwrap();
        assert_eq!((analysis.value() == 0, analysis.winner()), (lost, u64::from(lost)));
    }
}

#[test]
fn a_long_game_is_played_out_to_the_winner() {
    let piles = (0..200_000).map(|place| [1, 2, HUGE][place % 3]).collect_vec();
    let analysis = analyse(Game::Small, &Alliance::standard(7).unwrap(), &piles, HUGE).unwrap();
    let moves = analysis.line().unwrap().len();
    assert!(moves >= piles.len());
    assert_eq!(moves as u64 % 7, analysis.winner());
}

#[test]
fn ordinary_nim_refuses_what_it_cannot_hold() {
    for piles in [&[u64::MAX][..], &[1000; 4], &[50; 1000]] {
        let refusal = analyse(Game::Nim, &Alliance::li(2).unwrap(), piles, 1).unwrap_err();
        assert_eq!(refusal, Error::TooHard);
    }
}
