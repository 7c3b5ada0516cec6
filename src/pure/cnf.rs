//! The definition as a propositional formula, for a SAT solver to check the search against.
//!
//! It shares nothing with the search: no symmetry, no propagation, and only the plainest bound, that
//! a position has at most floor(k / 2) + 1 different splits and so no larger value.

use std::fmt;

use itertools::{Itertools, iproduct};

use super::Problem;

type Literal = i64;

/// A formula whose models are the periods of a [`Problem`]. It displays in DIMACS format.
///
/// With values from 0 to V, variable (j - 1)·(V + 1) + v + 1 says that a_j = v. The other variables
/// are auxiliary: a period may have several models that differ only in them.
#[derive(Clone, Copy, Debug)]
pub struct Cnf {
    length: usize,
    /// V + 1.
    values: usize,
    only_counterexamples: bool,
}

impl Cnf {
    /// The formula for all the periods of the problem.
    pub fn new(problem: Problem) -> Self {
        let length = problem.length();
        let largest = problem.value_limit().unwrap_or(u64::MAX).min(length as u64 / 2 + 1);
        Self { length, values: largest as usize + 1, only_counterexamples: false }
    }

    /// The same formula, but only for the periods that are not a palindrome followed by 1.
    #[must_use]
    pub fn only_counterexamples(self) -> Self {
        Self { only_counterexamples: true, ..self }
    }

    /// The variable for a_j = v.
    fn is(self, j: usize, v: usize) -> Literal {
        ((j - 1) * self.values + v + 1) as Literal
    }

    /// Hands over every clause, and returns the number of variables.
    fn encode(self, emit: &mut dyn FnMut(&[Literal])) -> Literal {
        let mut encoder =
            Encoder { cnf: self, variables: self.is(self.length, self.values - 1), emit };
        for j in 1..=self.length {
            encoder.one_value(j);
            encoder.no_option_is_the_value(j);
            encoder.smaller_values_are_options(j);
        }
        if self.only_counterexamples {
            encoder.conjecture_fails();
        }
        encoder.variables
    }

    /// The pairs p <= q with p + q = j modulo the length.
    fn splits(self, j: usize) -> impl Iterator<Item = (usize, usize)> + Clone {
        let k = self.length;
        (1..=k).map(move |p| (p, (j + k - p + k - 1) % k + 1)).filter(|(p, q)| p <= q)
    }
}

struct Encoder<'a> {
    cnf: Cnf,
    variables: Literal,
    emit: &'a mut dyn FnMut(&[Literal]),
}

impl Encoder<'_> {
    fn fresh(&mut self) -> Literal {
        self.variables += 1;
        self.variables
    }

    /// Emits a clause without repeated literals, unless it is always true.
    fn clause(&mut self, literals: impl IntoIterator<Item = Literal>) {
        let literals = literals.into_iter().sorted_by_key(|l| (l.abs(), *l)).dedup().collect_vec();
        if literals.windows(2).all(|pair| pair[0] != -pair[1]) {
            (self.emit)(&literals);
        }
    }

    fn one_value(&mut self, j: usize) {
        let cnf = self.cnf;
        self.clause((0..cnf.values).map(|v| cnf.is(j, v)));
        for [u, v] in (0..cnf.values).array_combinations() {
            self.clause([-cnf.is(j, u), -cnf.is(j, v)]);
        }
    }

    fn no_option_is_the_value(&mut self, j: usize) {
        let cnf = self.cnf;
        for ((p, q), u, v) in iproduct!(cnf.splits(j), 0..cnf.values, 0..cnf.values) {
            if u ^ v < cnf.values {
                self.clause([-cnf.is(p, u), -cnf.is(q, v), -cnf.is(j, u ^ v)]);
            }
        }
    }

    fn smaller_values_are_options(&mut self, j: usize) {
        let cnf = self.cnf;
        for option in 0..cnf.values - 1 {
            let demanded = self.fresh();
            for v in option + 1..cnf.values {
                self.clause([-cnf.is(j, v), demanded]);
            }
            let witnesses = cnf.splits(j).map(|(p, q)| self.witness(p, q, option)).collect_vec();
            self.clause(witnesses.into_iter().chain([-demanded]));
        }
    }

    /// A new variable that is true exactly when a_p xor a_q = option.
    fn witness(&mut self, p: usize, q: usize, option: usize) -> Literal {
        let (cnf, witness) = (self.cnf, self.fresh());
        for u in 0..cnf.values {
            let value_at =
                |position| (u ^ option < cnf.values).then(|| cnf.is(position, u ^ option));
            self.clause([-witness, -cnf.is(p, u)].into_iter().chain(value_at(q)));
            self.clause([-witness, -cnf.is(q, u)].into_iter().chain(value_at(p)));
            if let Some(partner) = value_at(q) {
                self.clause([-cnf.is(p, u), -partner, witness]);
            }
        }
        witness
    }

    /// Either a_k is not 1, or some a_p differs from a_(k-p).
    fn conjecture_fails(&mut self) {
        let (cnf, k) = (self.cnf, self.cnf.length);
        let mut reasons = (0..cnf.values).filter(|&v| v != 1).map(|v| cnf.is(k, v)).collect_vec();
        for p in 1..k.div_ceil(2) {
            let differs = self.fresh();
            for v in 0..cnf.values {
                self.clause([-differs, -cnf.is(p, v), -cnf.is(k - p, v)]);
            }
            reasons.push(differs);
        }
        self.clause(reasons);
    }
}

impl fmt::Display for Cnf {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // The header needs the counts, and the clauses can be too many to hold.
        let mut clauses = 0_u64;
        let variables = self.encode(&mut |_| clauses += 1);
        let which = if self.only_counterexamples { " that break the conjecture" } else { "" };
        writeln!(f, "c pure periods of length {}{which}", self.length)?;
        writeln!(f, "c values 0 to {}", self.values - 1)?;
        writeln!(f, "c variable (j - 1) * {} + v + 1 means a_j = v", self.values)?;
        let mut written = writeln!(f, "p cnf {variables} {clauses}");
        self.encode(&mut |clause| {
            written = written.and_then(|()| writeln!(f, "{} 0", clause.iter().format(" ")));
        });
        written
    }
}
