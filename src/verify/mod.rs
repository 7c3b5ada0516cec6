//! Rechecks reports. The mathematics is that of `check`, and for Nim that of its game tree. Nothing here
//! calls a search or an engine.
//!
//! Each kind cuts its rows into errands. The [`Auditor`] runs them within the budget, and each gives
//! [trials](trial::Trial) of some rows.

mod audit;
mod auditor;
mod census;
mod errand;
mod evidence;
mod facts;
mod heap;
mod nim;
mod pure;
mod seen;
mod tallies;
mod trial;
mod values;

use crate::error::{Error, Result};
use crate::kinds::Claims;
use crate::table::{Kind, Rows};
pub use audit::Audit;
pub(crate) use auditor::{Auditor, NO_BUDGET};
pub(crate) use errand::count_held;

pub(crate) trait Verify: Kind {
    /// Has a trial recorded for each row that the budget reaches. The others count as unchecked.
    fn verify(rows: Rows<Self>, auditor: &mut Auditor) -> Result<()>;
}

impl Verify for Claims {
    fn verify(_: Rows<Self>, _: &mut Auditor) -> Result<()> {
        Err(Error::invalid("claims are rechecked by `mexhunt reproduce --check DIR`"))
    }
}
