//! What `reproduce` says about each statement in the papers.

use super::subject::Subject;
use crate::table::{Kind, Rows, Word, kind};
use crate::verify::Verifier;
use crate::{Error, Result};

kind! {
    /// A published statement beside the computed one.
    Claims "claims" {
        key claim: Word,
        fact published: String,
        fact computed: String,
        fact verdict: Word,
        fact note: String,
    }
}

impl Kind for Claims {}

impl Subject for Claims {
    fn verify(_: Rows<Self>, _: &mut Verifier) -> Result<()> {
        Err(Error::invalid("claims are rechecked by `mexhunt reproduce --check DIR`"))
    }
}
