//! Runs the target that `CUELINE_FUZZ` names: under libFuzzer when `run` builds it, and otherwise
//! once for each file on the command line.
#![cfg_attr(fuzzing, no_main)]

use std::sync::LazyLock;

use cueline_fuzz::{TARGETS, Target};

static TARGET: LazyLock<Target> = LazyLock::new(|| {
    let wanted = std::env::var("CUELINE_FUZZ").unwrap_or_default();
    let found = TARGETS.iter().find(|(name, _)| *name == wanted);
    found.unwrap_or_else(|| panic!("set CUELINE_FUZZ to one of {:?}", TARGETS.map(|it| it.0))).1
});

#[cfg(fuzzing)]
libfuzzer_sys::fuzz_target!(|input: &[u8]| TARGET(input));

#[cfg(not(fuzzing))]
fn main() -> std::io::Result<()> {
    std::env::args_os().skip(1).try_for_each(|file| std::fs::read(file).map(|it| TARGET(&it)))
}
