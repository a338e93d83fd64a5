//! What a game decides in place of the theme: a line's shape, parts of its own, and stepping aside.

use cueline::{Command, Line};

use super::{Outdated, Presenter};
use crate::{Canvas, Measure, Measuring, Part, Piece, Shape};

impl Presenter {
    /// Decides what each line is shown in. Where `rule` gives `None`, the theme decides.
    pub fn route(&mut self, rule: impl Fn(&Line) -> Option<Shape> + 'static) {
        self.context.router = Some(Box::new(rule));
        self.invalidate(Outdated::Layout);
    }

    /// Has the game paint one part of every panel. The other parts stay as they are, and so does
    /// the layout unless the part is [measured](Self::measure).
    pub fn replace(
        &mut self,
        part: Part,
        paint: impl FnMut(&mut Piece<'_>, &mut Canvas) + 'static,
    ) {
        self.context.replacements.retain(|(other, _)| *other != part);
        self.context.replacements.push((part, Box::new(paint)));
        if self.context.measurers.iter().any(|(measured, _)| *measured == part) {
            self.invalidate(Outdated::Layout);
        }
    }

    /// Has the game say how much room a part needs, and lays each panel out round that.
    ///
    /// `measure` is called once for each line, menu or question, and again after the theme or the
    /// surface has changed, or [`lay_out_again`](Self::lay_out_again). Any part can reserve an inset,
    /// but only a [replaced](Self::replace) one has a size of its own.
    pub fn measure(
        &mut self,
        part: Part,
        measure: impl FnMut(&mut Measuring<'_>, &mut Canvas) -> Measure + 'static,
    ) {
        self.context.measurers.retain(|(other, _)| *other != part);
        self.context.measurers.push((part, Box::new(measure)));
        self.invalidate(Outdated::Layout);
    }

    /// Decides which blocking commands a panel leaves the screen for, in place of the theme's
    /// `screen.step_aside`. It comes back when the command is over.
    pub fn step_aside_for(&mut self, rule: impl Fn(&Command) -> bool + 'static) {
        self.steps_aside = Some(Box::new(rule));
    }
}
