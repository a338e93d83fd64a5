//! Joins a director to the boxes that show its conversations. It needs no window.

use std::any::Any;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use cueline::{Director, EventKind, Events, Input, Line, Phase, Stage, View};
use macroquad::math::Vec2;

use crate::canvas::{Canvas, Viewport};
use crate::input::Presses;
use crate::panel::Panel;
use crate::theme::Theme;

/// The longest answer to a question, in bytes.
const LONGEST_ANSWER: usize = 256;

/// Shows each of a director's conversations in a box, and turns presses into its inputs.
///
/// [`Dialogue`](crate::Dialogue) has one. Use it alone to test without a window, or with input of your own.
pub struct Presenter {
    theme: Theme,
    window: Viewport,
    canvas: Canvas,
    panels: BTreeMap<Stage, Panel>,
    /// Whether the director has yet to hear of a new theme.
    is_restyled: bool,
    /// Whether its lines are paged for another theme or window.
    needs_paging: bool,
    /// Where the pointer was. One that rests over a menu does not fight the keys.
    pointer: Option<Vec2>,
    /// The stages that the held key is fast-forwarding.
    hurried: Vec<Stage>,
    is_input_used: bool,
    stages: Vec<Stage>,
}

impl Presenter {
    /// A presenter for a window of 960 by 540, until it is told otherwise.
    pub fn new(theme: Theme) -> Self {
        let (window, canvas, panels, pointer, hurried, stages) = Default::default();
        let mut presenter = Self {
            theme,
            window,
            canvas,
            panels,
            is_restyled: true,
            needs_paging: false,
            pointer,
            hurried,
            is_input_used: false,
            stages,
        };
        presenter.invalidate();
        presenter
    }

    /// Changes the look. From the next update, the director's pace is the theme's.
    pub fn set_theme(&mut self, theme: Theme) {
        if self.theme != theme {
            (self.theme, self.is_restyled) = (theme, true);
            self.invalidate();
        }
    }

    /// Says how large the window is. What is on screen is laid out again, and keeps its place.
    pub fn set_window(&mut self, window: Viewport) {
        if std::mem::replace(&mut self.window, window) != window {
            self.invalidate();
        }
    }

    /// How many of the window's pixels one of the theme's units is.
    fn zoom(&self) -> f32 {
        let screen = &self.theme.screen;
        (self.window.size / Vec2::new(screen.design_width, screen.design_height))
            .min_element()
            .max(screen.least_scale)
            .max(0.05)
    }

    fn invalidate(&mut self) {
        self.canvas.set_viewport(self.window.zoomed(self.zoom()));
        self.panels.values_mut().for_each(Panel::invalidate);
        self.needs_paging = true;
    }

    /// Gives `presses` to the conversations that have the focus, then updates the director.
    pub fn update<G: Any>(
        &mut self,
        director: &mut Director<G>,
        elapsed: Duration,
        presses: &Presses,
        game: &mut G,
    ) -> Events {
        if std::mem::take(&mut self.is_restyled) {
            director.settings_mut().pace = self.theme.pace();
        }
        if std::mem::take(&mut self.needs_paging) {
            director.repaginate();
        }
        self.press(director, presses);
        let Self { panels, theme, canvas, .. } = self;
        let mut paginator = |stage, line: &Arc<Line>| {
            panels.entry(stage).or_default().page_breaks(line, theme, canvas)
        };
        let events = director.update_with(elapsed, &mut paginator, game);
        for asked in events
            .iter()
            .filter(|event| matches!(event.kind, EventKind::Question(_)))
            .filter_map(|event| event.conversation)
        {
            self.panels.entry(asked.stage()).or_default().typed = None;
        }
        self.panels.retain(|stage, _| director.is_active(*stage));
        events
    }

    /// Whether a conversation took a press in the last update. Check this before the same key starts another.
    pub fn is_input_used(&self) -> bool {
        self.is_input_used
    }

    fn press<G: Any>(&mut self, director: &mut Director<G>, presses: &Presses) {
        self.is_input_used = false;
        self.stages.clear();
        self.stages.extend(director.views().map(|view| view.id().stage()));
        for index in 0..self.stages.len() {
            let stage = self.stages[index];
            let controls = director.controls_mut(stage);
            let is_listening = controls.takes_input() && controls.is_visible();
            // The game may move this lever too, so the key lets go only of what it took hold of.
            if is_listening
                && presses.fast_forward
                && !std::mem::replace(&mut controls.fast_forward, true)
            {
                self.hurried.push(stage);
            }
            let inputs = director
                .view(stage)
                .filter(|_| is_listening)
                .map(|view| self.interpret(view, presses))
                .unwrap_or_default();
            inputs.into_iter().flatten().for_each(|input| director.input(stage, input));
        }
        if !presses.fast_forward {
            self.hurried
                .drain(..)
                .for_each(|stage| director.controls_mut(stage).fast_forward = false);
        }
        self.pointer = presses.pointer;
    }

    /// What `presses` mean to one conversation: a move of the selection, and at most one transition.
    fn interpret(&mut self, view: View<'_>, presses: &Presses) -> [Option<Input>; 2] {
        let pointer = presses.pointer.map(|pointer| pointer / self.zoom());
        let has_moved = self.pointer.is_some() && presses.pointer != self.pointer;
        let panel = self.panels.entry(view.id().stage()).or_default();
        // A conversation that has yet to show anything was started by this very press.
        let is_fresh = view.phase() == Phase::Busy && view.line().is_none();
        self.is_input_used |= !is_fresh
            && (presses.advance
                || presses.click
                || presses.skip
                || presses.moved != 0
                || !presses.typed.is_empty());
        match (view.menu(), view.question()) {
            (Some((menu, _)), _) => {
                let pointed = pointer
                    .and_then(|pointer| panel.row_at(pointer))
                    .filter(|row| menu.choices.get(*row).is_some_and(|it| it.enabled));
                let pointed = pointed.filter(|_| has_moved || presses.click);
                let confirms = presses.advance || (presses.click && pointed.is_some());
                [
                    (presses.moved != 0)
                        .then_some(Input::Move(presses.moved))
                        .or(pointed.map(Input::Select)),
                    confirms.then_some(Input::Advance),
                ]
            }
            (_, Some(question)) => [
                None,
                type_into(
                    panel.typed.get_or_insert_with(|| question.current.clone()),
                    &presses.typed,
                )
                .map(Input::Answer),
            ],
            _ if view.phase() == Phase::Busy => [None, None],
            _ if presses.skip => [None, Some(Input::Skip)],
            _ => [None, (presses.advance || presses.click).then_some(Input::Advance)],
        }
    }

    /// Paints every visible conversation, and returns the canvas to [draw](Canvas::draw) or to add to.
    pub fn paint<G: Any>(&mut self, director: &mut Director<G>) -> &mut Canvas {
        self.canvas.begin(self.canvas.viewport());
        director.present(|view, animator| {
            if view.controls().is_visible() {
                self.panels.entry(view.id().stage()).or_default().paint(
                    view,
                    &self.theme,
                    &mut self.canvas,
                    animator,
                );
            }
        });
        &mut self.canvas
    }
}

/// Edits an answer, and returns it if it was submitted.
fn type_into(answer: &mut String, typed: &str) -> Option<String> {
    for c in typed.chars() {
        match c {
            Presses::SUBMIT => return Some(answer.clone()),
            Presses::ERASE => answer
                .truncate(answer.len() - cueline::graphemes(answer).last().map_or(0, str::len)),
            _ if c.is_control() || answer.len() >= LONGEST_ANSWER => {}
            _ => answer.push(c),
        }
    }
    None
}

impl fmt::Debug for Presenter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Presenter").field("window", &self.window).finish_non_exhaustive()
    }
}
