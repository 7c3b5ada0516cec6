//! A published statement beside the computed one. The verdict comes from comparing them.

use std::fmt::Display;

use super::stored::{NOT_REPEATED, Run};

/// How a computed result stands to the published one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// They are equal.
    Confirmed,
    /// The paper is wrong, in the way that is known.
    Erratum,
    /// The paper left it open, and it has been settled in the way that is known.
    Superseded,
    /// The claim was not computed. Its note says why.
    NotChecked,
    /// The computation agrees neither with the paper nor with a known correction.
    Mismatch,
}

impl Verdict {
    /// What reports call it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Confirmed => "confirmed",
            Self::Erratum => "erratum",
            Self::Superseded => "superseded",
            Self::NotChecked => "not-checked",
            Self::Mismatch => "mismatch",
        }
    }
}

/// A published statement beside the computed one.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PaperClaim {
    /// What the paper says.
    pub published: String,
    /// The same thing, as computed.
    pub computed: String,
    /// How they compare.
    pub verdict: Verdict,
    /// A witness, or a reason.
    pub note: String,
}

impl PaperClaim {
    pub(super) fn compare(published: impl Display, computed: impl Display) -> Self {
        let (published, computed) = (published.to_string(), computed.to_string());
        let verdict = if published == computed { Verdict::Confirmed } else { Verdict::Mismatch };
        Self { published, computed, verdict, note: String::new() }
    }

    pub(super) fn not_checked(published: impl Display, computed: impl Display) -> Self {
        Self { verdict: Verdict::NotChecked, ..Self::compare(published, computed) }
    }

    /// The paper is known to be wrong, and this is what the computation must give instead.
    pub(super) fn erratum(self, corrected: impl Display) -> Self {
        self.expect(Verdict::Erratum, &corrected.to_string())
    }

    /// The question has been settled, and this is what the computation must give.
    pub(super) fn superseded(self, answer: impl Display) -> Self {
        self.expect(Verdict::Superseded, &answer.to_string())
    }

    /// Agreeing with a statement that is known to be false is a mismatch too.
    fn expect(self, verdict: Verdict, expected: &str) -> Self {
        Self {
            verdict: if self.computed == expected { verdict } else { Verdict::Mismatch },
            ..self
        }
    }

    pub(super) fn note(self, note: impl Display) -> Self {
        Self { note: note.to_string(), ..self }
    }

    /// The computed side is from this run. The note says so, after whatever it said before.
    pub(super) fn stored(self, run: &Run) -> Self {
        let before = if self.note.is_empty() { String::new() } else { format!("{}; ", self.note) };
        self.note(format_args!("{before}{NOT_REPEATED}: mexhunt {}", run.arguments))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_known_correction_excuses_a_disagreement() {
        assert_eq!(PaperClaim::compare(50, 50).verdict, Verdict::Confirmed);
        assert_eq!(PaperClaim::compare(50, 51).verdict, Verdict::Mismatch);
        let verdicts =
            [50, 51, 52].map(|computed| PaperClaim::compare(50, computed).erratum(51).verdict);
        assert_eq!(verdicts, [Verdict::Mismatch, Verdict::Erratum, Verdict::Mismatch]);
    }
}
