//! What keeps Rhai from hanging the game, filling its memory or overflowing its stack.

use rhai::debugger::DebuggerCommand;
use rhai::{ASTNode, Dynamic, Engine, EvalAltResult, Expr};

use crate::base::limits;
use crate::formats::logic::rhai::{ITEMS, VARIABLES, restrict};
use crate::host::logic::stopwatch::Stopwatch;

const CALLS: usize = 32;

pub(super) fn confine(engine: &mut Engine) {
    /// Operations between two looks at the clock.
    const STRIDE: usize = 256;
    let must_stop = || {
        crate::base::effort::spend(STRIDE);
        Stopwatch::is_late()
    };
    engine
        .set_max_operations(limits::OPERATIONS)
        .on_progress(move |done| {
            (done.is_multiple_of(STRIDE as u64) && must_stop()).then_some(Dynamic::UNIT)
        })
        .set_max_call_levels(CALLS);
    restrict(engine);
    // `this` is no variable, so only a debugger is told when it is read.
    #[expect(deprecated, reason = "Rhai marks this as volatile, not as going away")]
    engine.register_debugger(
        |_, debugger| debugger,
        |context, _, node, _, _| {
            if let ASTNode::Expr(Expr::ThisPtr(_)) = node {
                check_nesting(context.this_ptr())?;
            }
            Ok(DebuggerCommand::StepInto)
        },
    );
    engine.on_print(|text| log::info!("{text}")).on_debug(|text, _, _| log::debug!("{text}"));
    let refuse = || -> Result<(), Box<EvalAltResult>> {
        Err("`sleep` would freeze the game; use `wait` in a sequence".into())
    };
    engine
        .register_fn("sleep", move |_: i64| refuse())
        .register_fn("sleep", move |_: f64| refuse());
}

/// Refuses a value that is nested past the limit, since Rhai recurses to copy, measure and drop it.
pub(super) fn check_nesting(value: Option<&Dynamic>) -> Result<(), Box<EvalAltResult>> {
    fn fits(value: &Dynamic, room: usize) -> bool {
        let inside = |item: &Dynamic| room > 0 && fits(item, room - 1);
        value.as_array_ref().map_or(true, |items| items.iter().all(inside))
            && value.as_map_ref().map_or(true, |map| map.values().all(inside))
    }
    if value.is_none_or(|value| fits(value, limits::DEPTH)) {
        Ok(())
    } else {
        Err(limits::too_deep("a value is").into())
    }
}

/// The message for an error that is one of the limits.
pub(super) fn passed(error: &EvalAltResult) -> Option<String> {
    let limit = match error {
        EvalAltResult::ErrorTooManyOperations(_) => format!("{} operations", limits::OPERATIONS),
        EvalAltResult::ErrorTerminated(..) => format!("{} seconds", limits::RUN_SECONDS),
        EvalAltResult::ErrorStackOverflow(_) => format!("{CALLS} nested calls"),
        EvalAltResult::ErrorTooManyVariables(_) => format!("{VARIABLES} variables"),
        EvalAltResult::ErrorDataTooLarge(..) => {
            format!("{} MiB of text or {ITEMS} items in a value", limits::STRING_BYTES >> 20)
        }
        _ => return None,
    };
    Some(format!("the Rhai ran past the limit of {limit}"))
}
