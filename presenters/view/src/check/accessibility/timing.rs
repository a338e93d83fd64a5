//! Whether what moves on by itself can be read in its time.

use std::time::Duration;

use cueline::tools::{Proof, Shown};
use cueline::{Code, Diagnostic, Reveal, RichText, Severity};

use crate::Theme;

/// The letters that a player reads in a second.
const READING_RATE: f32 = 20.0;
/// The letters that one character of Chinese, Japanese or Korean is worth.
const WIDE_CHARACTER: f32 = 2.5;
/// The seconds that it takes to choose, once a menu is read.
const CHOOSING: f32 = 1.0;

pub(super) fn check(proof: &Proof<'_>, theme: &Theme, found: &mut Vec<Diagnostic>) {
    let text = proof.shown.line().text();
    let (what, given, needed, key) = match &proof.shown {
        Shown::Line(_) if let Some(timer) = proof.timer => {
            let mut pace = theme.pace();
            pace.rate *= timer.speed;
            let given = typing_time(text, Reveal::new(text, pace)) + timer.delay;
            ("line", given, reading_time(text), "auto")
        }
        Shown::Menu(menu) if let Some(limit) = menu.timeout => {
            let labels = menu.options.iter().map(|option| reading_time(&option.text));
            ("menu", limit, reading_time(text) + labels.sum::<f32>() + CHOOSING, "timeout")
        }
        _ => return,
    };
    let given = given.as_secs_f32();
    if given < needed - 0.05 {
        let message =
            format!("this {what} is gone in {given:.1} seconds, and takes {needed:.1} to read");
        let help = format!("shorten it, or add {:.1} to its `{key}`", needed - given + 0.05);
        found.push(proof.diagnostic(Severity::Warning, Code::TooFast, message).with_help(help));
    }
}

fn reading_time(text: &RichText) -> f32 {
    let is_wide = |c: char| matches!(c, '\u{2e80}'..='\u{d7af}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{3ffff}');
    let letters = cueline::graphemes(text.as_str().trim());
    letters.map(|it| if it.starts_with(is_wide) { WIDE_CHARACTER } else { 1.0 }).sum::<f32>()
        / READING_RATE
}

/// The time until all of a text is typed. Auto-advance rests for a second at each wait.
fn typing_time(text: &RichText, mut reveal: Reveal) -> Duration {
    const STEP: Duration = Duration::from_millis(20);
    let (mut time, enough) = (Duration::ZERO, reading_time(text));
    while !reveal.is_complete() && time.as_secs_f32() < enough {
        reveal.update(STEP, |_| {});
        time += if reveal.is_waiting() { Duration::from_secs(1) } else { STEP };
        reveal.resume();
    }
    time
}
