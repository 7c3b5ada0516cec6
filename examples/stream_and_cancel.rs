//! Streams the values of Officers and prints each record, until another thread says it is enough.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use mexhunt::{Control, Error, Result, octal};

fn main() -> Result<()> {
    let cancel = Arc::new(AtomicBool::new(false));
    let control = Control::default().cancel_on(cancel.clone());
    std::thread::spawn(move || {
        std::thread::sleep(Duration::from_secs(2));
        cancel.store(true, Ordering::Relaxed);
    });

    let mut record = 0;
    let outcome =
        octal::stream_values(&"officers".parse()?, 0..=1 << 60, &control, |first, values| {
            for (heap, &value) in (first..).zip(values) {
                if value > record {
                    record = value;
                    println!("G({heap}) = {value}");
                }
            }
            Ok(())
        });
    if outcome == Err(Error::Cancelled) { Ok(()) } else { outcome }
}
