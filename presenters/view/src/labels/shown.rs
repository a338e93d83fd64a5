//! One label on screen: its clock, its layout and its painting.

use std::any::Any;
use std::time::Duration;

use cueline::{Code, Director, Reveal};

use super::{Label, LabelId};
use crate::actors::Anchor;
use crate::canvas::{Animator, PaintParams, Transform};
use crate::math::{Rect, Vec2, vec2};
use crate::panel::{PanelContext, backdrop, faded};
use crate::text::{TextBlock, TextStyle};
use crate::theme::Theme;

#[derive(Debug)]
pub(crate) struct ShownLabel {
    pub(super) id: LabelId,
    pub(super) label: Label,
    pub(super) age: Duration,
    /// Its age when its words began to type.
    typed_from: Duration,
    laid_out: Option<LaidOut>,
    /// `None` while it is out of sight.
    placed: Option<Placed>,
}

#[derive(Debug)]
struct LaidOut {
    block: TextBlock,
    reveal: Option<Reveal>,
    /// Which of the theme's styles it has.
    style: Option<usize>,
    padding: f32,
    /// See [`Anchor::oversampling`].
    oversampling: f32,
}

impl LaidOut {
    fn size(&self) -> Vec2 {
        vec2(self.block.width(), self.block.height()) + 2.0 * self.padding
    }

    fn text_corner(&self, area: Rect) -> Vec2 {
        area.point() + self.padding - Vec2::X * self.block.extent.start
    }
}

#[derive(Debug, Clone, Copy)]
struct Placed {
    /// What it covers before the anchor scales it.
    area: Rect,
    anchor: Anchor,
}

/// Lets time pass for typing that no key press will ever move on.
fn type_for(reveal: &mut Reveal, mut time: Duration) {
    // Time goes by in slices, so that a `[wait/]` holds for no longer than one of them.
    let slice = (time / 1000).max(Duration::from_millis(5));
    loop {
        let step = if reveal.is_complete() { time } else { slice.min(time) };
        reveal.update(step, |_| {});
        reveal.resume();
        time -= step;
        if time.is_zero() {
            break;
        }
    }
}

impl ShownLabel {
    pub(crate) fn new(id: LabelId, label: Label) -> Self {
        let (age, typed_from) = Default::default();
        Self { id, label, age, typed_from, laid_out: None, placed: None }
    }

    /// The size of a label that is not shown.
    pub(crate) fn measure<G: Any>(
        label: &Label,
        director: &Director<G>,
        context: &mut PanelContext,
    ) -> Vec2 {
        lay_out(label, Anchor::flat(Vec2::ZERO), director, context).size()
    }

    /// Forgets its text and layout, as when the theme or the locale has changed.
    pub(crate) fn invalidate(&mut self) {
        self.laid_out = None;
    }

    pub(super) fn type_again(&mut self) {
        self.typed_from = self.age;
        self.invalidate();
    }

    /// Lets time pass, and returns whether any of the label is left.
    pub(crate) fn elapse(&mut self, time: Duration, theme: &Theme) -> bool {
        self.age = self.age.saturating_add(time);
        if let Some(reveal) = self.laid_out.as_mut().and_then(|it| it.reveal.as_mut()) {
            type_for(reveal, time);
        }
        self.vanished(theme).is_none_or(|share| share < 1.0)
    }

    /// How far it has vanished, from 0 to 1, once its time is up.
    fn vanished(&self, theme: &Theme) -> Option<f32> {
        let overdue = self.age.checked_sub(self.label.lifetime?)?.as_secs_f32();
        let style = self.label.style.as_deref().and_then(|name| theme.named_style(name));
        let time = theme.styled(style).effects.vanish_time;
        Some(if overdue < time { overdue / time } else { 1.0 })
    }

    /// Works out where it is in this frame. Out of sight, it is not painted.
    pub(crate) fn arrange<G: Any>(&mut self, director: &Director<G>, context: &mut PanelContext) {
        let (label, screen) = (&self.label, context.canvas.viewport().size);
        self.placed = None;
        let anchor = match &label.over {
            Some(someone) => context.anchor_of(None, Some(someone.who())),
            None => Some(Anchor::flat(screen * label.anchor)),
        };
        let Some(anchor) = anchor.filter(|anchor| anchor.is_present) else { return };
        let theme = &context.theme;
        self.laid_out.take_if(|it| it.oversampling != anchor.oversampling(theme.styled(it.style)));
        let laid_out = self.laid_out.get_or_insert_with(|| {
            let mut laid_out = lay_out(label, anchor, director, context);
            if let Some(reveal) = &mut laid_out.reveal {
                type_for(reveal, self.age - self.typed_from);
            }
            laid_out
        });
        let (size, look) = (laid_out.size(), context.theme.styled(laid_out.style));
        let drift = label.drift * self.age.as_secs_f32() * f32::from(look.effects.strength > 0.0);
        let mut corner = anchor.at + label.offset - size * label.pivot;
        if label.over.is_none() {
            corner = corner.min(screen - size).max(Vec2::ZERO);
        }
        let corner = context.canvas.snap_point(corner + drift);
        let area = Rect::new(corner.x, corner.y, size.x, size.y);
        let is_in_sight = anchor.scaled(area).overlaps(&Rect::new(0.0, 0.0, screen.x, screen.y));
        self.placed = is_in_sight.then_some(Placed { area, anchor });
    }

    pub(crate) fn area(&self) -> Option<Rect> {
        self.placed.map(|placed| placed.anchor.scaled(placed.area))
    }

    pub(crate) fn depth(&self) -> Option<f32> {
        self.placed?.anchor.depth.filter(|_| !self.is_on_top())
    }

    pub(crate) fn is_on_top(&self) -> bool {
        self.label.is_on_top
    }

    /// Whether it is a fixed part of the screen, which barks keep clear of.
    pub(crate) fn is_fixed(&self) -> bool {
        self.label.over.is_none() && !self.is_on_top() && self.label.drift == Vec2::ZERO
    }

    pub(super) fn grapheme_at(&self, point: Vec2) -> Option<usize> {
        let (laid_out, placed) = self.laid_out.as_ref().zip(self.placed)?;
        laid_out
            .block
            .grapheme_at(placed.anchor.unscaled(point) - laid_out.text_corner(placed.area))
    }

    pub(crate) fn paint(&mut self, context: &mut PanelContext, animator: &mut Animator<'_>) {
        let vanished = self.vanished(&context.theme);
        let Some((laid_out, Placed { area, anchor })) = self.laid_out.as_mut().zip(self.placed)
        else {
            return;
        };
        let PanelContext { theme, canvas, .. } = context;
        let (look, start, seconds) =
            (theme.styled(laid_out.style), canvas.mark(), self.age.as_secs_f32());
        if self.label.is_framed {
            let color = faded(look.frame.color, look.frame.opacity);
            canvas.cover_links(anchor.scaled(area));
            backdrop(area, look.frame.corner_radius, Some(color), look, canvas);
            let appeared = if seconds < look.effects.appear_time {
                seconds / look.effects.appear_time
            } else {
                1.0
            };
            let opacity = appeared * (1.0 - vanished.unwrap_or(0.0));
            canvas.transform(start, Transform { opacity, ..Transform::NONE });
        }
        let (at, rows) = (laid_out.text_corner(area), 0..laid_out.block.rows.len());
        let mut params = PaintParams::new(at, rows, seconds, Some(look));
        params.reveal = laid_out.reveal.as_ref();
        params.color = Some(look.text.color);
        params.appears = true;
        params.vanished = vanished;
        canvas.paint(&mut laid_out.block, &params, animator);
        anchor.scale_quads(start, canvas);
    }
}

fn lay_out<G: Any>(
    label: &Label,
    anchor: Anchor,
    director: &Director<G>,
    context: &mut PanelContext,
) -> LaidOut {
    let PanelContext { theme, canvas, .. } = context;
    let (text, mistakes) = label.words.read(director);
    for mistake in mistakes {
        canvas.assets.problems.add(mistake.code, "", mistake.message);
    }
    let style = label.style.as_deref().and_then(|name| theme.named_style(name));
    if let (Some(name), None) = (&label.style, style) {
        let message =
            format!("the theme has no `[styles.{name}]`, so that label looks like a line");
        canvas.assets.problems.add(Code::Missing, "", message);
    }
    let look = theme.styled(style);
    let padding = if label.is_framed { look.bubble.padding } else { 0.0 };
    let width = label.width.unwrap_or(canvas.viewport().size.x - 2.0 * padding).max(1.0);
    let text_style = TextStyle { width: Some(width), ..look.text_style(canvas) };
    let oversampling = anchor.oversampling(look);
    let block = canvas.oversampled(oversampling, |canvas| canvas.lay_out(&text, &text_style));
    let mut pace = look.pace();
    pace.speed = director.settings().pace.speed;
    let reveal = label.is_typed.then(|| Reveal::new(&text, pace));
    LaidOut { block, reveal, style, padding, oversampling }
}
