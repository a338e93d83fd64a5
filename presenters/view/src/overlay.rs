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
pub(crate) const BACKGROUND: Color = Color([0x16, 0x12, 0x18, 0xf2]);
pub(crate) const ERROR: Color = Color::rgb(0xff6b6b);
pub(crate) const WARNING: Color = Color::rgb(0xffc857);
pub(crate) const FAINT: Color = Color::rgb(0xa59fb0);

#[derive(Default)]
pub(crate) struct Overlay {
    errors: Vec<Diagnostic>,
    warnings: Vec<Diagnostic>,
    time_left: Duration,
    laid_out: Option<(Viewport, TextBlock)>,
}

impl Overlay {
    /// Replaces what is shown with what a reload found.
    pub(crate) fn show(&mut self, found: impl Iterator<Item = Diagnostic>) {
        let (errors, warnings) = found.partition(Diagnostic::is_error);
        *self = Self { errors, warnings, time_left: WARNING_TIME, laid_out: None };
    }

    /// Adds a problem that came in play.
    pub(crate) fn add(&mut self, problem: &Diagnostic) {
        if !self.warnings.contains(problem) {
            self.warnings.truncate(MOST);
            self.warnings.insert(0, problem.clone());
            self.time_left = WARNING_TIME;
            self.laid_out = None;
        }
    }

    pub(crate) fn elapse(&mut self, time: Duration) {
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
        let inset = Vec2::splat(2.0 * MARGIN);
        self.laid_out.take_if(|(known, _)| *known != viewport);
        let (_, block) = self.laid_out.get_or_insert_with(|| {
            let style = TextStyle {
                size: 13.0,
                font: Font::MONOSPACE,
                width: Some(viewport.size.x - 2.0 * inset.x),
                ..TextStyle::default()
            };
            (viewport, canvas.lay_out(&report(problems, !self.errors.is_empty()), &style))
        });
        // It leaves the lower part of the window to the dialogue, which plays on.
        let rows = block.fit(0..block.rows.len(), viewport.size.y * 0.55 - inset.y);
        let size = vec2(block.width(), block.height_of(rows.clone())) + 2.0 * MARGIN;
        let area = Rect::new(MARGIN, MARGIN, size.x, size.y);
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

fn report(problems: &[Diagnostic], is_refused: bool) -> RichText {
    let count =
        |noun| format!("{} {noun}{}", problems.len(), if problems.len() == 1 { "" } else { "s" });
    let title = if is_refused {
        format!("[color={ERROR}]{}.[/color] The last good version is playing.", count("error"))
    } else {
        format!("[color={WARNING}]{}[/color]", count("problem"))
    };
    let entries = problems.iter().take(MOST).map(|problem| {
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
