//! Rechecks reports against the definitions. Nothing here calls a search or an engine.

mod audit;
mod census;
mod nim;
mod octal;
mod plain_sequence;
mod pure;
mod trial;

use crate::error::{Error, Result};
use crate::kinds::Claims;
use crate::table::{Kind, Rows};
pub use audit::Audit;
pub(crate) use audit::Auditor;

pub(crate) trait Verify: Kind {
    /// Records a trial for each row that the budget reaches. The others count as unchecked.
    fn verify(rows: Rows<Self>, auditor: &mut Auditor) -> Result<()>;
}

impl Verify for Claims {
    fn verify(_: Rows<Self>, _: &mut Auditor) -> Result<()> {
        Err(Error::invalid("claims are rechecked by `mexhunt reproduce --check DIR`"))
    }
}
