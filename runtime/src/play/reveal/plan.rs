//! Turns a text, its pace and its page breaks into the steps of its reveal.

use std::ops::Range;
use std::time::Duration;

use smallvec::SmallVec;

use super::Pace;
use crate::base::time::Micros;
use crate::model::markup::{Beat, BeatKind, RichText, Run, Tag};

pub(super) type Steps = SmallVec<[Step; 1]>;

#[derive(Debug, Clone)]
pub(super) enum Step {
    /// Graphemes that each take so long. A plain line is one such step.
    Ticks(Range<usize>, Micros),
    Pause(Micros),
    Marker(Tag),
    Wait,
    Page,
}

impl From<&Beat> for Step {
    fn from(beat: &Beat) -> Self {
        match &beat.kind {
            BeatKind::Pause(duration) => Self::Pause((*duration).into()),
            BeatKind::Wait => Self::Wait,
            BeatKind::Marker(tag) => Self::Marker(tag.clone()),
        }
    }
}

#[inline]
pub(super) fn plan(text: &RichText, pace: Pace, speed: f32, breaks: &[usize]) -> Steps {
    let (mut steps, mut beats) = (Steps::new(), text.beats().iter().peekable());
    let breathes = !(pace.sentence_pause.is_zero() && pace.clause_pause.is_zero());
    let hurry = if pace.speed > 0.0 { f64::from(pace.speed) } else { 1.0 };
    let each = |Run { style, .. }: &Run| {
        let rate = f64::from(style.rate.unwrap_or(pace.rate))
            * f64::from(speed)
            * f64::from(style.speed)
            * hurry;
        if rate > 0.0 { Micros::from_seconds(rate.recip()) } else { Micros::ZERO }
    };
    if !breathes && breaks.is_empty() && text.beats().is_empty() {
        for run in text.runs() {
            match (steps.last_mut(), each(run)) {
                (Some(Step::Ticks(ticks, before)), each) if *before == each => {
                    ticks.end = run.graphemes.end;
                }
                (_, each) => steps.push(Step::Ticks(run.graphemes.clone(), each)),
            }
        }
        return steps;
    }
    let mut punctuation = Punctuation::None;
    for run in text.runs() {
        let (each, mut start) = (each(run), run.graphemes.start);
        while start < run.graphemes.end {
            let before = steps.len();
            steps.extend(std::iter::from_fn(|| beats.next_if(|it| it.at <= start)).map(Step::from));
            let (passed, ahead) = breaks.split_at(breaks.partition_point(|at| *at <= start));
            if start > 0 && passed.last() == Some(&start) {
                // One press passes both a wait and the page break at the same place.
                if let Some(Step::Wait) = steps.last() {
                    steps.pop();
                }
                steps.push(Step::Page);
            }
            let is_held = steps[before..].iter().any(|step| !matches!(step, Step::Marker(_)));
            let cuts = beats.peek().map(|beat| beat.at).into_iter().chain(ahead.first().copied());
            let stretch = start..cuts.fold(run.graphemes.end, usize::min);
            for index in if breathes { stretch.clone() } else { 0..0 } {
                let breath = punctuation.before(text.slice(index..index + 1), pace);
                if !(breath.is_zero() || each.is_zero() || is_held && index == stretch.start) {
                    steps.extend((start < index).then_some(Step::Ticks(start..index, each)));
                    let breath = Micros::from_seconds(breath.as_secs_f64() / hurry);
                    steps.push(Step::Ticks(index..index + 1, each + breath));
                    start = index + 1;
                }
            }
            steps.extend((start < stretch.end).then_some(Step::Ticks(start..stretch.end, each)));
            start = stretch.end;
        }
    }
    steps.extend(beats.map(Step::from));
    steps
}

/// The punctuation that the text so far ends in.
#[derive(Debug, Clone, Copy)]
enum Punctuation {
    None,
    /// It earns a pause only if a space follows, which `2.50` lacks.
    Spaced(Duration),
    /// It needs no space after it, as in Chinese and Japanese.
    Wide(Duration),
}

impl Punctuation {
    /// The pause that is due before `grapheme`, which is then taken in.
    fn before(&mut self, grapheme: &str, pace: Pace) -> Duration {
        let before = *self;
        *self = match grapheme {
            "." | "!" | "?" | "…" | "؟" | "।" => Self::Spaced(pace.sentence_pause),
            "," | ";" | ":" | "–" | "،" => Self::Spaced(pace.clause_pause),
            "。" | "！" | "？" => Self::Wide(pace.sentence_pause),
            "、" | "，" | "；" | "：" | "—" => Self::Wide(pace.clause_pause),
            "\"" | "'" | "”" | "’" | "»" | ")" | "」" | "』" | "）" => {
                return Duration::ZERO;
            }
            _ => Self::None,
        };
        match (before, *self) {
            (Self::Wide(pause), Self::None) => pause,
            (Self::Spaced(pause), Self::None) if grapheme.trim().is_empty() => pause,
            _ => Duration::ZERO,
        }
    }
}
