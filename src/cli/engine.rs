//! The flag that chooses the vector kernels.

use itertools::Itertools;

use crate::Control;
use crate::base::simd::Backend;

#[derive(clap::Args)]
#[command(next_help_heading = "Engine")]
pub(super) struct EngineFlags {
    /// The instructions to use: auto, portable, avx2, avx512 or neon; the results are the same
    #[arg(long, default_value = "auto", value_parser = backend)]
    kernel: Backend,
}

fn backend(name: &str) -> std::result::Result<Backend, String> {
    let available = Backend::available();
    match available.iter().find(|backend| backend.name() == name) {
        Some(&backend) => Ok(backend),
        None if name == "auto" => Ok(Backend::fastest()),
        None => {
            let names = available.iter().map(|backend| backend.name()).join(", ");
            Err(format!("on this CPU, the kernels are auto, {names}"))
        }
    }
}

impl EngineFlags {
    pub(super) fn apply(&self, mut control: Control) -> Control {
        control.backend = self.kernel;
        control
    }
}
