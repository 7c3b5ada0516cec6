//! The reports on Nim.

use crate::nim::{Cell, Play, Rules, Sequence, Solution, State, Subtraction};
use crate::table::read::LONGEST_LIST;
use crate::table::{self, Kind, Word, kind};

impl table::Cell for Play {
    fn parse(text: &str) -> Result<Self, String> {
        text.parse()
    }

    fn spell(&self, text: &mut String) {
        text.push_str(&self.to_string());
    }
}

/// A kind whose rows give the value of a position, and then some more columns. The method
/// that is named after it makes such a row from one of a table.
macro_rules! about_a_position {
    ($(#[$doc:meta])* $kind:ident $name:literal $($with:ident { $($more:ident: $cell:ty,)+ })?) => {
        kind! {
            $(#[$doc])*
            $kind $name {
                key game: Word,
                key alliance: Word,
                key first_player: u64,
                key piles: u64,
                key players: u64,
                key passes: u64,
                key position: Vec<u64>,
                fact value: u64,
                $($(fact $more: $cell,)+)?
            }
        }

        impl Kind for $kind {
            const LONGEST_LINE: usize = LONGEST_LIST;
        }

        $(impl NimTable {
            pub(crate) fn $with(self, $($more: $cell),+) -> $kind {
                let Self { game, alliance, first_player, piles, players, passes, position, value } = self;
                $kind { game, alliance, first_player, piles, players, passes, position, value, $($more),+ }
            }
        })?
    };
}

about_a_position! {
    /// The value alone.
    NimTable "nim table"
}

about_a_position! {
    /// The value, the winner, the best moves, and whether the play is normal or misère.
    NimValue "nim value" with_moves {
        winner: u64,
        best_moves: String,
        play: Play,
    }
}

about_a_position! {
    /// The same, with a whole game of best moves.
    NimLine "nim value --line" with_line {
        winner: u64,
        best_moves: String,
        line: String,
        play: Play,
    }
}

impl NimTable {
    pub(crate) fn new(
        rules: &Rules,
        first_player: u64,
        passes: u64,
        position: &[u64],
        value: u64,
    ) -> Self {
        Self {
            game: Word::of(rules.game),
            alliance: Word::of(&rules.alliance),
            first_player,
            piles: position.len() as u64,
            players: rules.players(),
            passes,
            position: position.to_vec(),
            value,
        }
    }
}

/// A kind about Small Nim with the standard matrix, and one with further columns that name other rules.
macro_rules! under_any_rules {
    ($(#[$doc:meta])* $kind:ident $name:literal, $wider:ident $wider_name:literal {
        $($role:ident $field:ident: $cell:ty,)+
    }) => {
        kind! {
            $(#[$doc])*
            $kind $name { $($role $field: $cell,)+ }
        }

        kind! {
            /// The same, for another game or alliance.
            $wider $wider_name {
                $($role $field: $cell,)+
                key game: Word,
                key alliance: Word,
                key first_player: u64,
            }
        }

        impl Kind for $kind {}
        impl Kind for $wider {}

        impl $kind {
            pub(crate) fn under(self, Solution { rules, first_player, .. }: &Solution) -> $wider {
                let (game, alliance) = (Word::of(rules.game), Word::of(&rules.alliance));
                $wider { $($field: self.$field,)+ game, alliance, first_player: *first_player }
            }
        }
    };
}

under_any_rules! {
    /// The values that occur in Small Nim with piles of any sizes.
    NimGrid "nim grid", VariantGrid "nim grid --game --alliance" {
        key piles: u64,
        key players: u64,
        key passes: u64,
        fact values: Vec<u64>,
        fact theorem: Word,
    }
}

impl NimGrid {
    pub(crate) fn new(piles: u64, players: u64, passes: u64, cell: Cell) -> Self {
        let theorem = match cell.theorem {
            None => Word::of("none"),
            Some(theorem) if cell.holds => Word::of(theorem),
            Some(theorem) => Word(format!("contradicts {theorem}")),
        };
        Self { piles, players, passes, values: cell.values, theorem }
    }
}

under_any_rules! {
    /// One state of the solution of Small Nim.
    NimSolve "nim solve", VariantSolve "nim solve --game --alliance" {
        key players: u64,
        key state: u64,
        fact values: Vec<u64>,
        fact preperiod: u64,
        fact period: u64,
        fact next: Vec<u64>,
        fact example: Option<Vec<u64>>,
    }
}

impl NimSolve {
    pub(crate) fn new(players: u64, number: usize, state: &State) -> Self {
        let (preperiod, period) = (state.preperiod(), state.period());
        Self {
            players,
            state: number as u64,
            values: (0..preperiod + period).map(|passes| state.value(passes)).collect(),
            preperiod,
            period,
            next: state.next().iter().map(|&next| next as u64).collect(),
            example: Some(state.example().to_vec()),
        }
    }
}

kind! {
    /// The values of a subtraction game for several players, to the end of their first cycle.
    NimSubtraction "nim subtraction" {
        key set: Vec<u64>,
        key alliance: Word,
        key first_player: u64,
        key players: u64,
        key passes: u64,
        fact period: u64,
        fact preperiod: u64,
        fact values: Vec<u64>,
    }
}

impl NimSubtraction {
    pub(crate) fn new(
        game: &Subtraction,
        first_player: u64,
        passes: u64,
        values: &Sequence,
    ) -> Self {
        let (period, preperiod) = (values.period(), values.preperiod());
        Self {
            set: game.set.clone(),
            alliance: Word::of(&game.alliance),
            first_player,
            players: game.alliance.players(),
            passes,
            period,
            preperiod,
            values: (0..preperiod + period).map(|heap| values.value(heap)).collect(),
        }
    }
}

impl Kind for NimSubtraction {
    const LONGEST_LINE: usize = LONGEST_LIST;
    const YIELDS: bool = true;
}
