//! The octal games that the paper lists as unsolved.

use itertools::Itertools;

use super::splitting::solve;
use super::{Claim, Findings, Topic, table};
use crate::batch::Context;
use crate::error::{Error, Result};
use crate::jobs::pace::{Resources, compute};
use crate::jobs::rows;
use crate::octal::census::{Class, Finding};
use crate::octal::{Game, Period};
use crate::report::kind::OCTAL_CENSUS;
use crate::report::or_blank;

pub(super) static LIST: Topic = Topic {
    name: "unsolved-list",
    cost: 4.0,
    claims: &["period-of-0.644", "unsolved-octal-games"],
    tables: &[("unsolved-games", &OCTAL_CENSUS)],
    figures: &[],
    compute: list,
};

pub(super) static SOLVED_SINCE: Topic = Topic {
    name: "solved-since",
    cost: 15.0,
    claims: &["unsolved-0.104", "unsolved-0.454", "unsolved-0.106"],
    tables: &[("games-solved-since", &OCTAL_CENSUS)],
    figures: &[],
    compute: solved_since,
};

const UNSOLVED: &str = ".172 .6 .007 .06 .14 .36 .64 .74 .76 .004 .005 .006 .016 .104 .106 .114 \
    .135 .136 .142 .143 .146 .162 .163 .324 .336 .342 .362 .371 .374 .404 .414 .416 .444 .454 .564 \
    .604 .606 .744 .764 .774 .776";
const LIST_HEAP: u64 = 1 << 16;
const DEEP_HEAP: u64 = 500_000_000;

/// The finding and the census row of one game.
fn search(context: &Context, code: &str, max_heap: u64) -> Result<(Finding, [String; 9])> {
    let game: Game = code.parse().map_err(Error::invalid)?;
    let class = Class { standard: game.clone(), members: vec![(0, game.clone(), 0)] };
    let finding =
        class.findings(&compute(context, &Resources::default(), &game, max_heap)?, max_heap)[0];
    Ok((finding, rows::census(&game, finding, max_heap)?))
}

fn list(context: &Context) -> Result<Findings> {
    let found: Vec<_> =
        UNSOLVED.split(' ').map(|code| search(context, code, LIST_HEAP)).try_collect()?;
    let open = found.iter().filter(|(finding, _)| finding.period.is_none()).count();
    let claims = vec![
        Claim::compare(
            442,
            or_blank(solve("0.644", LIST_HEAP)?.period().map(|proved| proved.period)),
        ),
        Claim::compare(format_args!("{} open", found.len()), format_args!("{open} open")).note(
            format_args!(
                "no period is proved by heap {LIST_HEAP}; three have been solved further out"
            ),
        ),
    ];
    Ok(Findings {
        claims,
        tables: vec![table(found.into_iter().map(|(_, row)| row))],
        ..Findings::default()
    })
}

fn solved_since(context: &Context) -> Result<Findings> {
    let spell = |Period { period, preperiod }| format!("period {period} from heap {preperiod}");
    let (mut claims, mut rows) = (Vec::new(), Vec::new());
    // The expected solutions are those of Achim Flammenkamp's tables.
    for (code, period, preperiod) in
        [("0.104", 11_770_282, 197_769_598), ("0.454", 60_620_715, 160_949_019)]
    {
        let (finding, row) = search(context, code, DEEP_HEAP)?;
        let claim = Claim::compare("open", finding.period.map_or_else(|| "open".to_owned(), spell));
        claims.push(
            claim
                .superseded(spell(Period { period, preperiod }))
                .note("as in Flammenkamp's tables"),
        );
        rows.push(row);
    }
    claims.push(Claim::not_checked("open", "").note(
        "solved in Flammenkamp's tables; a night's run: \
         mexhunt octal solve 0.106 --max-heap 1.6T --checkpoint DIR",
    ));
    Ok(Findings { claims, tables: vec![table(rows)], ..Findings::default() })
}
