//! Tests of the rules, the nim-sequence and the classes of codes.

use super::game::Game;
use super::values::Values;

pub(super) const AMPLE: usize = usize::MAX;
const NAMED: [&str; 7] =
    ["grundy", "couples", "couples:0", "couples:4", "couples:90", "split:2,3,3,2,1", "split:300,7"];

pub(super) fn game(text: &str) -> Game {
    Game::parse(text).unwrap()
}

/// Every code of two digits, a spread of longer ones, and the named games.
pub(super) fn game_names() -> Vec<String> {
    let short = (0..0o100).map(|digits| format!("{digits:02o}"));
    let long = (0..0o10000).step_by(83).map(|digits| format!("{digits:04o}"));
    let codes = short.chain(long).flat_map(|digits| [format!("0.{digits}"), format!("4.{digits}")]);
    codes.chain(NAMED.map(String::from)).collect()
}

/// The first values, straight from the notation and the definition, with no help from `Game`.
pub(super) fn by_definition(text: &str, heaps: usize) -> Vec<u16> {
    let (code, mut g): (&str, Vec<u16>) = match text.split_once(':') {
        Some(("couples", last)) => ("4.0", vec![0; last.parse::<usize>().unwrap() + 1]),
        Some((_, list)) => {
            ("4.0", format!("0,{list}").split(',').map(|value| value.parse().unwrap()).collect())
        }
        None if text == "couples" => ("4.0", vec![0; 3]),
        None if text == "grundy" => ("4.0", vec![0]),
        None => (text, vec![0]),
    };
    for n in g.len()..heaps {
        let mut is_option = vec![false; 2 * usize::from(*g.iter().max().unwrap()) + 2];
        for (i, digit) in code.chars().filter_map(|c| c.to_digit(8)).enumerate().take(n + 1) {
            let rest = n - i;
            is_option[0] |= digit & 1 != 0 && rest == 0;
            if digit & 2 != 0 && rest > 0 {
                is_option[usize::from(g[rest])] = true;
            }
            for a in 1..=(if digit & 4 != 0 { rest / 2 } else { 0 }) {
                is_option[usize::from(g[a] ^ g[rest - a])] |= text != "grundy" || 2 * a != rest;
            }
        }
        g.push(is_option.iter().position(|&is_option| !is_option).unwrap() as u16);
    }
    g.truncate(heaps);
    g
}

/// The first values, or as many as can be settled.
pub(super) fn computed(game: &Game, bytes: usize, heaps: usize) -> Vec<u16> {
    let mut values = Values::new(game, bytes);
    (0..heaps).map_while(|_| values.next(&mut 0).ok()).collect()
}

#[test]
fn names_are_read_and_written() {
    let longest = format!("0.{}", "7".repeat(255));
    for text in NAMED.into_iter().chain(["0.0", "4.0", "0.07", &longest]) {
        assert_eq!(game(text).to_string(), text);
    }
    for (text, canonical) in [("0.070", "0.07"), ("4.00", "4.0"), ("couples:2", "couples")] {
        assert_eq!(game(text).to_string(), canonical);
    }
    let bad = ["", "77", "0.", "1.0", "0.8", "0.é", "couples:+1", "split:", "split:65536", "a:0.7"];
    for text in bad.into_iter().chain([&format!("{longest}7")[..]]) {
        assert_eq!(Game::parse(text), None, "{text}");
    }
}

#[test]
fn moves_give_the_values() {
    for text in game_names().iter().filter(|text| !text.starts_with("split")) {
        let (game, g) = (game(text), by_definition(text, 12));
        for heap in 0..12 {
            let pairs = (0..12).flat_map(|a| (0..12).map(move |b| [a, b]));
            let leaves = pairs.map(|pair| pair.into_iter().filter(|&part| part > 0).collect());
            let moves = leaves.filter(|leaves: &Vec<u64>| game.is_move(heap, leaves));
            let sum = |leaves: Vec<u64>| leaves.iter().fold(0, |sum, &part| sum ^ g[part as usize]);
            let options: Vec<u16> = moves.map(sum).collect();
            assert_eq!((0..).find(|x| !options.contains(x)), Some(g[heap as usize]), "{text}");
        }
    }
    for leaves in [&[0][..], &[0, 1], &[1, 1, 1], &[5], &[u64::MAX, 4]] {
        assert!(!game("4.777").is_move(3, leaves));
    }
    assert!(game("grundy").is_move(u64::MAX, &[1, u64::MAX - 1]));
    assert!(!game("split:1,1").is_move(2, &[1, 1]) && game("split:1,1").is_move(3, &[2, 1]));
}

#[test]
fn phases_and_proof_heaps() {
    let phases = ["0.104", "4.04", "grundy", "0.44", "0.33"].map(|text| game(text).phase());
    assert_eq!(phases, [Some(1), Some(0), Some(0), None, None]);
    let heaps = ["0.77", "grundy", "couples", "couples:500", "split:1"];
    assert_eq!(heaps.map(|text| game(text).proof_heap(12, 71)), [167, 177, 165, 512, 165]);
    assert_eq!(game("0.4").proof_heap(1, 0), 4);
    assert_eq!(game("grundy").proof_heap(u64::MAX, u64::MAX), u64::MAX);
}

#[test]
fn values_follow_the_definition_in_any_memory() {
    let mut past_memory = 0;
    for text in game_names() {
        let expected = by_definition(&text, 500);
        assert_eq!(computed(&game(&text), AMPLE, 500), expected, "{text}");
        for bytes in [0, 60, 300, 900] {
            let values = computed(&game(&text), bytes, 500);
            assert!(values.len() >= bytes / 2 && expected.starts_with(&values), "{text} {bytes}");
            past_memory += usize::from(values.len() == 500);
        }
    }
    assert!(past_memory > 100, "{past_memory}");
}

#[test]
fn sparse_and_dense_games_follow_the_definition() {
    let longest = format!("4.{}", "0527".repeat(63));
    let games = ["0.104", "0.3546", "0.16", "4.404", "0.006", "grundy"].map(|text| (text, 3000));
    for (text, heaps) in games.into_iter().chain([(&longest[..], 500)]) {
        assert_eq!(computed(&game(text), AMPLE, heaps), by_definition(text, heaps), "{text}");
    }
}

#[test]
fn sparse_games_go_on_in_little_memory() {
    // 0.104 is sparse only if the parity counts, and 0.054 gets its first 32 after forgetting.
    for (text, bytes, heaps) in [("0.104", 12_000, 100_000), ("0.054", 7400, 4000)] {
        let values = computed(&game(text), bytes, heaps);
        assert!(values == computed(&game(text), AMPLE, heaps), "{text}");
        let record = values.iter().position(|&value| value >= 32);
        assert!(text == "0.104" || record > Some(bytes / 2), "{record:?}");
    }
}

#[test]
fn values_reach_sixteen_bits_and_no_further() {
    let text = "split:65535,32768,1,40000";
    assert_eq!(computed(&game(text), AMPLE, 100), by_definition(text, 100));
    // Heap 2n + 1 splits into a 0 and each of the values below n.
    for (n, last) in [(40_000, Some(40_000)), (65_536, None)] {
        let list: Vec<String> = (0..n).chain(vec![0; n]).map(|value| value.to_string()).collect();
        let values = computed(&game(&format!("split:{}", list.join(","))), AMPLE, 2 * n + 2);
        assert_eq!(values.get(2 * n + 1).copied(), last);
    }
}

#[test]
fn values_resume_exactly() {
    for (text, bytes) in [("0.104", 9000), ("0.006", AMPLE), ("grundy", AMPLE), ("0.33", 0)] {
        let game = game(text);
        let reloaded = |values: &Values, bytes| {
            let mut out = super::saved::Writer::default();
            values.store(&mut out);
            Values::load(&game, bytes, &mut super::saved::Reader::new(&out.finish())?)
        };
        let (mut whole, mut resumed) = (Values::new(&game, bytes), Values::new(&game, bytes));
        let (mut steps, mut resumed_steps) = (0, 0);
        for heap in 0..6000 {
            if heap % 499 == 0 {
                resumed = reloaded(&resumed, bytes).unwrap();
            }
            assert_eq!(resumed.next(&mut resumed_steps), Ok(whole.next(&mut steps).unwrap()));
        }
        assert_eq!((resumed.heaps(), resumed_steps), (6000, steps));
        assert!(reloaded(&whole, 600).is_none());
    }
}

#[test]
fn standard_forms_shift_the_values() {
    for text in game_names() {
        let (standard, shift) = game(&text).standard_form();
        let shifted = &by_definition(&text, 80 + shift as usize)[shift as usize..];
        assert_eq!(by_definition(&standard.to_string(), 80), shifted, "{text}");
    }
    assert_eq!(game("0.4").standard_form(), (game("0.137"), 2));
    assert_eq!(game("0.0").standard_form(), (game("0.0"), 0));
    assert_eq!(game("couples").standard_form(), (game("couples"), 0));
}

#[test]
fn same_games_have_the_same_values() {
    let same = |a: &str, b: &str| game(a).is_same_game(&game(b));
    assert!(same("0.56", "0.561") && same("0.563", "0.56") && same("0.4", "0.07"));
    assert!(same("grundy", "grundy") && !same("grundy", "couples") && !same("grundy", "4.0"));
    assert!(!same("0.161", "0.36"));
    // Toggle each move that is no split, in codes that are their own standard forms.
    for digits in (0o1000..0o10000).filter(|digits| digits & 0o1000 != 0).step_by(5) {
        for other in [0o1, 0o2, 0o10, 0o20, 0o100, 0o200, 0o2000].map(|bit| digits ^ bit) {
            let (a, b) = (format!("0.{digits:o}"), format!("0.{other:o}"));
            assert!(!same(&a, &b) || by_definition(&a, 60) == by_definition(&b, 60), "{a} {b}");
        }
    }
}
