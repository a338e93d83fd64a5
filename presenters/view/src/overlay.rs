//! Shows a writer what is wrong, over the running game.

use std::time::Duration;

use cueline::{Color, Diagnostic, Printable, RichText, Severity, parse_markup};

use crate::canvas::{Canvas, Viewport};
use crate::math::{Rect, Vec2, vec2};
use crate::text::{Font, TextBlock, TextStyle};

/// How long a warning stays. An error stays until it is fixed.
const WARNING_TIME: Duration = Duration::from_secs(8);
/// Problems that are laid out. More than these would not fit any window.
const MOST: usize = 12;
const MARGIN: f32 = 12.0;
/// In a window that is smaller than this, the overlay has small print and may cover everything.
const ROOMY: Vec2 = vec2(480.0, 300.0);
/// How long each page stays, of a problem that does not fit the window.
const PAGE_TIME: Duration = Duration::from_secs(5);
pub(crate) const BACKGROUND: Color = Color([0x16, 0x12, 0x18, 0xf2]);
pub(crate) const ERROR: Color = Color::rgb(0xff6b6b);
pub(crate) const WARNING: Color = Color::rgb(0xffc857);
pub(crate) const FAINT: Color = Color::rgb(0xa59fb0);

#[derive(Default)]
pub(crate) struct Overlay {
    errors: Vec<Diagnostic>,
    warnings: Vec<Diagnostic>,
    /// The files whose unsaved text is playing. Their editor shows what is wrong with them.
    pub(crate) unsaved: Vec<String>,
    time_left: Duration,
    /// For how long these problems have been shown.
    age: Duration,
    /// The text for a window, and how many of its rows there are up to the end of the first problem.
    laid_out: Option<(Viewport, TextBlock, usize)>,
}

impl Overlay {
    /// Replaces what is shown with what a reload found.
    pub(crate) fn show(&mut self, found: impl Iterator<Item = Diagnostic>) {
        let unsaved = std::mem::take(&mut self.unsaved);
        // Each key is a reload, and would bring every old warning back.
        let is_shown =
            |it: &Diagnostic| unsaved.is_empty() || it.is_error() && !unsaved.contains(&it.file);
        let (errors, warnings) = found.filter(is_shown).partition(Diagnostic::is_error);
        *self = Self { errors, warnings, unsaved, time_left: WARNING_TIME, ..Self::default() };
    }

    /// Adds a problem that came in play.
    pub(crate) fn add(&mut self, problem: &Diagnostic) {
        let may_be_half_typed = |file: &String| problem.file.is_empty() || *file == problem.file;
        if !self.warnings.contains(problem) && !self.unsaved.iter().any(may_be_half_typed) {
            self.warnings.truncate(MOST);
            self.warnings.insert(0, problem.clone());
            self.time_left = WARNING_TIME;
            self.age = if self.errors.is_empty() { Duration::ZERO } else { self.age };
            self.laid_out = None;
        }
    }

    pub(crate) fn elapse(&mut self, time: Duration) {
        self.age = self.age.saturating_add(time);
        self.time_left = self.time_left.saturating_sub(time);
        if self.time_left.is_zero() && !self.warnings.is_empty() {
            self.warnings.clear();
            self.laid_out = None;
        }
    }

    /// The canvas is in the window's units.
    pub(crate) fn paint(&mut self, canvas: &mut Canvas) {
        let (problems, color) =
            if self.errors.is_empty() { (&self.warnings, WARNING) } else { (&self.errors, ERROR) };
        if problems.is_empty() {
            return;
        }
        let viewport = canvas.viewport();
        // A roomy window keeps its lower part for the dialogue, which plays on.
        let (margin, size, share) =
            if viewport.size.cmpge(ROOMY).all() { (MARGIN, 13.0, 0.55) } else { (3.0, 10.0, 1.0) };
        let inset = Vec2::splat(2.0 * margin);
        self.laid_out.take_if(|(known, ..)| *known != viewport);
        let (_, block, first_problem) = self.laid_out.get_or_insert_with(|| {
            let style = TextStyle {
                size,
                font: Font::MONOSPACE,
                width: Some(viewport.size.x - 2.0 * inset.x),
                ..TextStyle::default()
            };
            let text = |shown| report(problems, shown, !self.errors.is_empty());
            let block = canvas.lay_out(&text(MOST), &style);
            let first_problem = block.rows_of(0..text(1).len()).end;
            (viewport, block, first_problem)
        });
        let height = (viewport.size.y * share - inset.y).min(viewport.size.y - 2.0 * inset.y);
        let page = |start: usize| block.fit(start..block.rows.len(), height);
        let pages = std::iter::successors(Some(page(0)), |last| {
            (last.end < *first_problem).then(|| page(last.end))
        });
        let turns = (self.age.as_secs() / PAGE_TIME.as_secs()) as usize % pages.clone().count();
        let rows = pages.take(turns + 1).last().unwrap_or_default();
        let size = vec2(block.width(), block.height_of(rows.clone())) + 2.0 * margin;
        let area = Rect::new(margin, margin, size.x, size.y);
        canvas.fill(area, 6.0, BACKGROUND);
        canvas.stroke(area, 6.0, 1.5, color);
        canvas.rows(block, rows, inset);
    }
}

/// Text as markup that shows exactly that text.
pub(crate) fn escaped(text: &str) -> String {
    Printable(text)
        .to_string()
        .chars()
        .flat_map(|c| {
            matches!(c, '\\' | '[' | ']' | '{' | '}' | '<').then_some('\\').into_iter().chain([c])
        })
        .collect()
}

/// The count of the problems, and the first `shown` of them.
fn report(problems: &[Diagnostic], shown: usize, is_refused: bool) -> RichText {
    let count =
        |noun| format!("{} {noun}{}", problems.len(), if problems.len() == 1 { "" } else { "s" });
    let title = if is_refused {
        format!("[color={ERROR}]{}.[/color] The last good version is playing.", count("error"))
    } else {
        let are_notes = problems.iter().all(|problem| problem.severity == Severity::Note);
        format!("[color={WARNING}]{}[/color]", count(if are_notes { "note" } else { "problem" }))
    };
    let entries = problems.iter().take(shown).map(|problem| {
        let color = if problem.severity == Severity::Error { ERROR } else { WARNING };
        let place = if problem.file.is_empty() { String::new() } else { format!("{}:{}:{}  ", escaped(&problem.file), problem.line, problem.column) };
        let excerpt = problem.excerpt.as_ref().map(|excerpt| {
            let [before, marked, after] = [excerpt.before.trim_start(), &excerpt.marked, &excerpt.after].map(escaped);
            let marked = if marked.is_empty() { "\u{a0}".to_owned() } else { marked };
            format!("\n[color={FAINT}]{:>5} │ {before}[color={color}][u]{marked}[/u][/color]{after}[/color]", problem.line)
        });
        let help = problem.help.as_ref().map(|help| format!("\n      [color=green]{}[/color]", escaped(help)));
        format!("\n\n[color={color}]{place}[/color]{}{}{}", escaped(&problem.message), excerpt.unwrap_or_default(), help.unwrap_or_default())
    });
    parse_markup(&[title].into_iter().chain(entries).collect::<String>()).0
}

#[cfg(test)]
mod tests {
    use cueline::{Code, Diagnostic, Severity};

    #[test]
    fn the_title_says_notes_only_if_nothing_is_worse() {
        let [note, warning] = [Severity::Note, Severity::Warning]
            .map(|severity| Diagnostic::new(severity, Code::Missing, "a.dlg", "it is gone"));
        let title = |problems: &[Diagnostic]| super::report(problems, 0, false).to_string();
        assert!(title(&[note.clone(), note.clone()]).starts_with("2 notes"));
        assert!(title(&[note, warning]).starts_with("2 problems"));
    }
}
