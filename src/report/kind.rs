//! Every kind of report: its columns, in order, and which of them are the key.

use Type::{Code, Flag, List, Number, Text, Word};

/// How a cell is spelt, read back and ordered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Type {
    Number,
    /// Numbers separated by spaces.
    List,
    /// The name of a heap game.
    Code,
    Flag,
    /// Text in which letter case means nothing.
    Word,
    Text,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Column {
    pub(crate) name: &'static str,
    pub(crate) cell: Type,
    pub(crate) is_key: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Kind {
    pub(crate) name: &'static str,
    pub(crate) columns: &'static [Column],
}

impl Kind {
    pub(crate) fn column(&self, name: &str) -> Option<usize> {
        self.columns.iter().position(|column| column.name == name)
    }

    pub(crate) fn keys(&self) -> impl Iterator<Item = usize> {
        (0..self.columns.len()).filter(|&column| self.columns[column].is_key)
    }
}

pub(crate) const fn key(name: &'static str, cell: Type) -> Column {
    Column { name, cell, is_key: true }
}

pub(crate) const fn fact(name: &'static str, cell: Type) -> Column {
    Column { name, cell, is_key: false }
}

/// The kinds that a file can be recognised as.
pub(super) static ALL: &[&Kind] = &[
    &PURE_LIST,
    &PURE_COUNT,
    &PURE_CHECK,
    &OCTAL_CENSUS,
    &OCTAL_VALUES,
    &OCTAL_PERIOD,
    &OCTAL_HISTOGRAM,
    &OCTAL_STATS,
    &OCTAL_PLAY,
    &NIM_TABLE,
    &NIM_VALUE,
    &NIM_LINE,
    &NIM_GRID,
    &NIM_SOLVE,
    &CLAIMS,
];

pub(crate) static PURE_LIST: Kind = Kind {
    name: "pure list",
    columns: &[
        key("length", Number),
        key("sequence", List),
        fact("max_value", Number),
        fact("primitive", Flag),
        fact("conjecture", Word),
    ],
};

pub(crate) static PURE_COUNT: Kind = Kind {
    name: "pure count",
    columns: &[
        key("length", Number),
        key("value_limit", Number),
        fact("periods", Number),
        fact("primitive", Number),
        fact("orbits", Number),
        fact("counterexamples", Number),
        fact("max_value", Number),
    ],
};

pub(crate) static PURE_CHECK: Kind = Kind {
    name: "pure check",
    columns: &[
        key("sequence", List),
        key("position", Number),
        fact("value", Number),
        fact("options", List),
        fact("mex", Number),
    ],
};

pub(crate) static OCTAL_CENSUS: Kind = Kind {
    name: "octal census",
    columns: &[
        key("code", Code),
        fact("class", Code),
        fact("shift", Number),
        fact("status", Word),
        fact("period", Number),
        fact("preperiod", Number),
        fact("max_value", Number),
        fact("max_heap", Number),
        fact("digest", Word),
    ],
};

pub(crate) static OCTAL_VALUES: Kind = Kind {
    name: "octal values",
    columns: &[key("code", Code), key("heap", Number), fact("value", Number)],
};

pub(crate) static OCTAL_PERIOD: Kind = Kind {
    name: "octal period",
    columns: &[key("code", Code), key("heap", Number), fact("value", Number), fact("role", Word)],
};

pub(crate) static OCTAL_HISTOGRAM: Kind = Kind {
    name: "octal histogram",
    columns: &[
        key("code", Code),
        key("min_heap", Number),
        key("max_heap", Number),
        key("value", Number),
        fact("count", Number),
        fact("first_heap", Number),
        fact("last_heap", Number),
    ],
};

pub(crate) static OCTAL_STATS: Kind = Kind {
    name: "octal stats",
    columns: &[
        key("code", Code),
        key("min_heap", Number),
        key("max_heap", Number),
        fact("max_value", Number),
        fact("max_value_heap", Number),
        fact("zeros", Number),
        fact("last_zero", Number),
        fact("mask", Word),
        fact("parity", Flag),
        fact("rare_heaps", Number),
        fact("last_rare_heap", Number),
    ],
};

pub(crate) static OCTAL_PLAY: Kind = Kind {
    name: "octal play",
    columns: &[
        key("code", Code),
        key("position", List),
        key("move", Text),
        fact("value", Number),
        fact("winner", Word),
    ],
};

pub(crate) static NIM_TABLE: Kind =
    Kind { name: "nim table", columns: NIM_LINE.columns.split_at(8).0 };

pub(crate) static NIM_VALUE: Kind =
    Kind { name: "nim value", columns: NIM_LINE.columns.split_at(10).0 };

/// The two kinds above stop after `value` and after `best_moves`.
pub(crate) static NIM_LINE: Kind = Kind {
    name: "nim value --line",
    columns: &[
        key("game", Word),
        key("alliance", Word),
        key("first_player", Number),
        key("piles", Number),
        key("players", Number),
        key("passes", Number),
        key("position", List),
        fact("value", Number),
        fact("winner", Number),
        fact("best_moves", Text),
        fact("line", Text),
    ],
};

pub(crate) static NIM_GRID: Kind = Kind {
    name: "nim grid",
    columns: &[
        key("piles", Number),
        key("players", Number),
        key("passes", Number),
        fact("values", List),
        fact("theorem", Word),
    ],
};

pub(crate) static NIM_SOLVE: Kind = Kind {
    name: "nim solve",
    columns: &[
        key("players", Number),
        key("state", Number),
        fact("values", List),
        fact("preperiod", Number),
        fact("period", Number),
        fact("next", List),
        fact("example", List),
    ],
};

pub(crate) static CLAIMS: Kind = Kind {
    name: "claims",
    columns: &[
        key("claim", Word),
        fact("published", Text),
        fact("computed", Text),
        fact("verdict", Word),
        fact("note", Text),
    ],
};
