//! Reports the work that is done, and ends it when the caller says so.

/// The caller hears of the work whenever this many steps have gathered.
const STEPS_PER_REPORT: u64 = 1 << 21;

/// Why some work ended early.
pub(super) enum Halt {
    Stopped,
    /// The reason has no commas or quotes, because evidence holds it.
    Failed(String),
}

pub(super) struct Meter<'a> {
    spend: &'a mut dyn FnMut(u64) -> bool,
    unreported: u64,
}

impl<'a> Meter<'a> {
    /// The result of `work`, or the reason why it failed. None if `spend` stopped it.
    pub(super) fn run<T>(
        spend: &'a mut dyn FnMut(u64) -> bool,
        work: impl FnOnce(&mut Self) -> Result<T, Halt>,
    ) -> Option<Result<T, String>> {
        let mut meter = Self { spend, unreported: 0 };
        let result = match work(&mut meter) {
            Ok(result) => Ok(result),
            Err(Halt::Failed(reason)) => Err(reason),
            Err(Halt::Stopped) => return None,
        };
        (meter.spend)(meter.unreported).then_some(result)
    }

    pub(super) fn charge(&mut self, steps: u64) -> Result<(), Halt> {
        self.unreported += steps;
        let goes_on = self.unreported < STEPS_PER_REPORT
            || (self.spend)(std::mem::take(&mut self.unreported));
        if goes_on { Ok(()) } else { Err(Halt::Stopped) }
    }
}
