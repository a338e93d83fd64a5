//! Plays a plan's route, and puts what is shown now in place of what the plan expects.

use std::any::Any;
use std::ops::Range;

use super::record::Quoted;
use super::run::{Miss, Player, matches};
use super::{Pattern, Plan, Step};
use crate::base::diagnostic::Errors;
use crate::base::source::Span;
use crate::model::event::EventKind;
use crate::model::line::Menu;
use crate::play::director::Director;

/// How many new lines may come before the route is taken to go round for ever.
const NEW_LINES: usize = 10_000;

/// A line, command or option, as a plan writes it.
struct Written {
    step: &'static str,
    text: Pattern,
    is_disabled: bool,
}

impl Written {
    fn new(step: &'static str, text: Pattern) -> Self {
        Self { step, text, is_disabled: false }
    }

    fn option(text: Pattern, is_enabled: bool) -> Self {
        Self { is_disabled: !is_enabled, ..Self::new("option", text) }
    }

    fn holds_for(&self, now: &Self) -> bool {
        (self.step, self.is_disabled) == (now.step, now.is_disabled)
            && matches(&self.text, now.text.as_deref().unwrap_or_default())
    }

    fn spelt(&self) -> String {
        let (text, more) =
            (self.text.as_deref(), if self.is_disabled { " [disabled]" } else { "" });
        format!("{}: {}{more}", self.step, Quoted(text.unwrap_or_default()))
    }
}

struct Updater<'a, G> {
    player: Player<'a, G>,
    text: &'a str,
    /// The lines and commands that are expected, and that nothing has been played for yet.
    expected: Vec<(Written, Span)>,
    edits: Vec<(Range<usize>, String)>,
}

pub(super) fn update<G: Any>(
    plan: &Plan,
    director: &mut Director<G>,
    game: &mut G,
) -> Result<String, Errors> {
    let (player, text) = (Player::new(director, game), plan.source.text());
    let mut updater = Updater { player, text, expected: Vec::new(), edits: Vec::new() };
    let mut options = plan.options.iter().copied();
    let end = (Step::NextRun, Span::from(text.len()..text.len()));
    for (step, span) in plan.steps.iter().chain([&end]) {
        let rows = if let Step::Menu(rows, _) = step { rows.len() } else { 0 };
        let taken = updater.take(step, *span, &Vec::from_iter(options.by_ref().take(rows)));
        taken.map_err(|miss| updater.player.failure(miss, plan, *span))?;
    }
    let (mut updated, mut passed) = (String::new(), 0);
    for (range, new) in &updater.edits {
        updated.extend([&text[passed..range.start.max(passed)], new]);
        passed = range.end.max(passed);
    }
    Ok(updated + &text[passed..])
}

impl<G: Any> Updater<'_, G> {
    fn take(&mut self, step: &Step, span: Span, options: &[Span]) -> Result<(), Miss> {
        let start = options.first().unwrap_or(&span).range().start;
        match step {
            _ if self.player.is_stopped => return self.player.take(step),
            Step::Line(text) => self.expected.push((Written::new("line", text.clone()), span)),
            Step::Command(text) => {
                self.expected.push((Written::new("command", text.clone()), span));
            }
            Step::Menu(..) | Step::Answer(_) | Step::Stop => {
                self.play_lines(self.expected.len() + NEW_LINES, start)?;
                let chosen = match (step, self.player.held.clone()) {
                    (Step::Menu(rows, row), Some(EventKind::Menu(menu))) => {
                        self.choose(rows.iter().zip(options), *row, span, &menu)
                    }
                    _ => None,
                };
                self.player.take(chosen.as_ref().unwrap_or(step))?;
            }
            // Nothing in play marks this step's place, so it comes after as many lines as it did.
            _ => {
                self.play_lines(self.expected.len(), start)?;
                self.player.take(step)?;
            }
        }
        Ok(())
    }

    /// Plays up to `most` lines and commands, and writes them in place of those that are expected.
    fn play_lines(&mut self, most: usize, next_step: usize) -> Result<(), Miss> {
        let mut shown = Vec::new();
        while shown.len() < most {
            match self.player.next()? {
                EventKind::Line(it) => shown.push(Written::new("line", Some(it.as_written()))),
                EventKind::Command(it) => shown.push(Written::new("command", Some(it.to_string()))),
                other => {
                    self.player.held = Some(other);
                    break;
                }
            }
        }
        let expected = std::mem::take(&mut self.expected);
        self.replace(&expected, &shown, next_step);
        Ok(())
    }

    /// Writes a menu as it is now, and returns the step that makes the same choice in it. That is
    /// the option with the same words, or else the reworded one in the same row.
    fn choose<'s>(
        &mut self,
        old: impl Iterator<Item = (&'s (Pattern, bool), &'s Span)>,
        row: usize,
        select: Span,
        menu: &Menu,
    ) -> Option<Step> {
        let old: Vec<_> =
            old.map(|((text, on), at)| (Written::option(text.clone(), *on), *at)).collect();
        let now = menu.options.iter().map(|it| (Some(it.text.as_written()), it.enabled));
        let new: Vec<_> = now.clone().map(|(text, on)| Written::option(text, on)).collect();
        let mut chosen = 0;
        if let Some(index) = row.checked_sub(1) {
            let words = &old.get(index)?.0.text;
            let same = (0..new.len()).filter(|it| new[*it].text == *words);
            let is_reworded = || {
                old.len() == new.len()
                    && (words.is_none() || old.iter().all(|(it, _)| it.text != new[index].text))
            };
            let same = same.min_by_key(|it| it.abs_diff(index));
            chosen = 1 + same.or_else(|| is_reworded().then_some(index))?;
        }
        self.replace(&old, &new, select.range().start);
        self.edits.extend((chosen != row).then(|| (select.range(), format!("select: {chosen}"))));
        Some(Step::Menu(now.collect(), chosen))
    }

    /// Edits the steps `old` into `new`, and leaves alone those at either end that still hold.
    fn replace(&mut self, old: &[(Written, Span)], new: &[Written], next_step: usize) {
        let holds = |((old, _), new): &(&(Written, Span), &Written)| old.holds_for(new);
        let head = old.iter().zip(new).take_while(holds).count();
        let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(holds).count();
        let next_step = old.get(old.len() - tail).map_or(next_step, |(_, it)| it.range().start);
        let mut new = new[head..new.len() - tail].iter();
        for (old, span) in &old[head..old.len() - tail] {
            match new.next() {
                Some(new) if old.holds_for(new) => {}
                Some(new) => self.edits.push((span.range(), new.spelt())),
                None => self.edits.push((self.with_its_line(span.range()), String::new())),
            }
        }
        self.edits.extend(new.map(|it| (next_step..next_step, it.spelt() + "\n")));
    }

    /// The whole line of a step that has it to itself.
    fn with_its_line(&self, step: Range<usize>) -> Range<usize> {
        let before = self.text[..step.start].trim_end_matches([' ', '\t']);
        let is_first = before.is_empty() || before.ends_with('\n');
        match self.text[step.end..].trim_start_matches([' ', '\t']).strip_prefix('\n') {
            Some(after) if is_first => before.len()..self.text.len() - after.len(),
            _ => step,
        }
    }
}
