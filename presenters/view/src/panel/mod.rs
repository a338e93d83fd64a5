//! A panel, as a box, a bubble or a column: a nameplate, a portrait, a line, and a menu or a text field.

mod bark;
mod column;
mod content;
mod context;
mod geometry;
mod list;
mod measure;
#[cfg(feature = "check")]
mod misfit;
mod paint;
mod part_theme;
mod parts;
mod radial;
mod room;

use std::ops::Range;
use std::sync::Arc;

pub(crate) use bark::BarkPlace;
use bark::BarkState;
use column::Column;
use content::{Content, Heading};
pub(crate) use context::PanelContext;
pub use context::Shape;
use cueline::{Line, Menu, Question, Stage, View};
use geometry::Geometry;
pub use measure::{Measure, Measuring};
use measure::{Measurers, Measures};
pub(crate) use paint::{backdrop, faded};
pub(crate) use part_theme::BlockCache;
pub use part_theme::{Palette, PartTheme};
pub(crate) use parts::Replacements;
pub use parts::{OptionAreas, Part, Piece};
use room::{Arrangement, Room};
#[cfg(feature = "check")]
pub(crate) use {
    column::name_color,
    misfit::{Misfit, misfits},
    room::{face_path, portrait_key, side},
};

use crate::actors::Anchor;
use crate::canvas::Animator;
use crate::drag::ScrollArea;
use crate::math::{Rect, Vec2};
use crate::text_field::TextField;
use crate::theme::{MenuStyle, Role};

/// The panel of one stage. It lays out only what has changed since the last frame.
#[derive(Default)]
pub(crate) struct Panel {
    content: Content,
    arrangement: Arrangement,
    /// Where everything was last painted, which is also what a pointer hits.
    geometry: Geometry,
    /// The speaker of a bubble. The geometry is scaled about them as it is painted.
    anchor: Option<Anchor>,
    /// A line keeps the shape that it was paged for, even if its speaker leaves.
    routed: Option<(Arc<Line>, Shape)>,
    measured: Option<(Subject, Measures)>,
    bark: Option<BarkState>,
    /// The messages, while it is a log or a chat.
    column: Option<Column>,
    /// Whether it has been said that the speaker of this bubble is not in the scene.
    is_absence_reported: bool,
    /// Whether it has stepped aside for a blocking command.
    pub(crate) is_aside: bool,
    /// What the player has typed in answer to the open question.
    pub(crate) typed: Option<TextField>,
    /// Whether the on-screen keyboard is open for its question.
    pub(crate) has_keyboard: bool,
    /// For how long it has been on screen.
    pub(crate) age: f32,
    /// Its quads in the last frame.
    pub(crate) painted: Range<usize>,
}

/// What the game's parts were measured for.
struct Subject(Option<Arc<Line>>, Option<Arc<Menu>>, Option<Arc<Question>>);

impl Subject {
    fn of(heading: Heading<'_>, view: Option<View<'_>>) -> Self {
        let line = if let Heading::Line(line) = heading { Some(line.clone()) } else { None };
        let menu = view.and_then(View::menu).map(|(menu, _)| menu.clone());
        Self(line, menu, view.and_then(View::question).cloned())
    }

    fn is(&self, other: &Self) -> bool {
        fn same<T>(one: &Option<Arc<T>>, other: &Option<Arc<T>>) -> bool {
            one.as_ref().map(Arc::as_ptr) == other.as_ref().map(Arc::as_ptr)
        }
        same(&self.0, &other.0) && same(&self.1, &other.1) && same(&self.2, &other.2)
    }
}

impl Panel {
    /// Forgets what is laid out, as when the theme or the window has changed.
    pub(crate) fn invalidate(&mut self) {
        self.content = Content::default();
        self.routed = None;
        self.measured = None;
        self.column.iter_mut().for_each(Column::invalidate);
    }

    /// Lets time pass for a conversation that has something to show.
    pub(crate) fn elapse(&mut self, seconds: f32) {
        self.age = if self.is_aside || self.is_unseen_bark() { 0.0 } else { self.age + seconds };
        if let Some(bark) = &mut self.bark {
            bark.wait -= seconds;
        }
    }

    fn shape(&mut self, heading: Heading<'_>, role: Role, context: &PanelContext) -> Shape {
        let Role::Stage(stage) = role else { return Shape::Bubble };
        match (heading, &self.routed) {
            (Heading::Line(line), Some((known, shape))) if Arc::ptr_eq(known, line) => *shape,
            (Heading::Line(line), _) => {
                self.is_absence_reported = false;
                self.routed.insert((line.clone(), context.route(line, stage))).1
            }
            (Heading::Prompt(prompt), _) => context.route(prompt, stage),
        }
    }

    /// `view` is `None` for a line that is being paged, before it is on screen.
    fn arrangement(
        &mut self,
        heading: Heading<'_>,
        view: Option<View<'_>>,
        role: Role,
        context: &mut PanelContext,
    ) -> Arrangement {
        let (line, shape) = (heading.line(), self.shape(heading, role, context));
        let mut plain = Arrangement::new(line, role, shape, &context.theme);
        plain.top_bar = if shape.is_column() { context.top_bar } else { 0.0 };
        plain.is_over_keyboard = self.has_keyboard
            && shape.is_column()
            && view.is_some_and(|it| it.question().is_some());
        if context.measurers.is_empty() {
            return plain;
        }
        let subject = Subject::of(heading, view);
        self.measured.take_if(|(known, _)| !known.is(&subject));
        let (_, measures) = self.measured.get_or_insert_with(|| {
            let measures = Measures::of(line, subject.1.as_deref(), plain, context);
            (subject, measures)
        });
        plain.measured(*measures, line, &context.theme)
    }

    /// Where the later pages of a line start.
    pub(crate) fn page_breaks(
        &mut self,
        line: &Arc<Line>,
        stage: Stage,
        context: &mut PanelContext,
    ) -> Vec<usize> {
        let arrangement = self.arrangement(Heading::Line(line), None, stage.into(), context);
        // Text that the game has measured is as tall as the game says.
        if arrangement.measures.size(Part::Text).is_some() {
            return Vec::new();
        }
        let PanelContext { theme, canvas, .. } = context;
        let room = Room::new(arrangement, theme, canvas.viewport());
        if arrangement.shape.is_column() {
            return column::Message::new(line.clone(), false, stage, theme, &room, canvas)
                .text
                .page_breaks(room.page_height);
        }
        self.content.line(line, &room, canvas).page_breaks(room.page_height)
    }

    /// Works out where each part is in this frame.
    pub(crate) fn arrange(&mut self, view: View<'_>, context: &mut PanelContext) {
        self.bark = None;
        let last = self.column_heading(view);
        let heading = Heading::of(view).or(last.as_ref().map(Heading::Line));
        let Some(heading) = heading.filter(|_| !self.is_aside) else {
            self.anchor = None;
            return self.geometry = Geometry::default();
        };
        let speaker = heading.line().speaker();
        let anchor = context.anchor_of(speaker, None);
        self.arrange_at(view, heading, view.id().stage().into(), anchor, context);
        if let Some(absent) = speaker.filter(|_| {
            self.arrangement.shape == Shape::Bubble
                && !anchor.is_some_and(|anchor| anchor.is_present)
                && !std::mem::replace(&mut self.is_absence_reported, true)
        }) {
            context.actors.report_absent(absent, &mut context.canvas.assets.problems);
        }
    }

    fn arrange_at(
        &mut self,
        view: View<'_>,
        heading: Heading<'_>,
        role: Role,
        anchor: Option<Anchor>,
        context: &mut PanelContext,
    ) {
        self.arrangement = self.arrangement(heading, Some(view), role, context);
        let PanelContext { theme, canvas, .. } = context;
        let anchor = anchor.filter(|_| self.arrangement.shape == Shape::Bubble);
        self.arrangement.oversampling =
            anchor.map_or(1.0, |it| it.oversampling(self.arrangement.look(theme)));
        let room = Room::new(self.arrangement, theme, canvas.viewport());
        canvas.oversampled(self.arrangement.oversampling, |canvas| {
            self.content.update(view, heading, self.typed.as_ref(), &room, canvas);
        });
        self.anchor = anchor.map(|anchor| {
            let at = anchor.at.max(Vec2::ZERO).min(room.screen);
            // A radial menu has its place on the screen, and so cannot be scaled with the bubble.
            let is_radial = !self.content.labels(MenuStyle::Radial).is_empty();
            Anchor { at, scale: if is_radial { 1.0 } else { anchor.scale }, ..anchor }
        });
        self.column.take_if(|_| !self.arrangement.shape.is_column());
        if let Some(column) = &mut self.column {
            column.refresh(theme, &room, canvas);
            self.geometry.arrange_column(view, column, &self.content, &room);
        } else {
            self.geometry.arrange(view, heading, &self.content, &room, self.anchor);
        }
    }

    /// Paints what was last arranged.
    pub(crate) fn paint(
        &mut self,
        view: View<'_>,
        context: &mut PanelContext,
        animator: &mut Animator<'_>,
    ) {
        if let Some(speaker) = self.bark.and_then(|bark| bark.mark) {
            return bark::paint_mark(view, speaker, context);
        }
        let last = self.column_heading(view);
        let heading = Heading::of(view).or(last.as_ref().map(Heading::Line));
        let Some(heading) = heading.filter(|_| !self.is_aside) else { return };
        let PanelContext { theme, canvas, replacements, blocks, .. } = context;
        let (room, start) = (Room::new(self.arrangement, theme, canvas.viewport()), canvas.mark());
        if let Some((frame, _)) = self.frame() {
            canvas.cover_links(frame);
        }
        canvas.oversampled(self.arrangement.oversampling, |canvas| {
            paint::Painter {
                view,
                heading,
                theme,
                room: &room,
                canvas,
                animator,
                replacements,
                blocks,
            }
            .panel(&mut self.content, self.column.as_mut(), &mut self.geometry);
        });
        if let Some(anchor) = self.anchor {
            anchor.scale_quads(start, canvas);
        }
        if self.bark.is_some() {
            canvas.drop_links(start);
        }
    }

    fn scaled(&self, area: Rect) -> Rect {
        self.anchor.map_or(area, |anchor| anchor.scaled(area))
    }

    /// The box or the bubble, and the point that it grows from.
    pub(crate) fn frame(&self) -> Option<(Rect, Vec2)> {
        let frame = self.scaled(self.geometry.frame?);
        Some((frame, self.geometry.tail.map_or(frame.center(), |[_, tip, _]| tip)))
    }

    /// All that it covers, but for a tail.
    pub(crate) fn footprint(&self) -> Option<Rect> {
        let Geometry { frame, nameplate, portrait, rows, .. } = &self.geometry;
        let parts = [*frame, nameplate.as_ref().map(|(plate, _)| *plate), *portrait];
        let areas = parts.into_iter().flatten().chain(rows.iter().map(|row| row.area));
        areas.reduce(Rect::combine_with).map(|area| self.scaled(area))
    }

    /// Whether the text in its field runs from right to left.
    pub(crate) fn is_answer_right_to_left(&self) -> bool {
        self.content.field.as_ref().is_some_and(|(_, typed)| typed.is_right_to_left)
    }

    /// Its depth, if it is a bubble in the world.
    pub(crate) fn depth(&self) -> Option<f32> {
        self.anchor?.depth
    }

    /// Where its options are, if they do not all fit.
    pub(crate) fn menu_scroll_area(&self) -> Option<ScrollArea> {
        let rows = self.geometry.rows.iter().map(|row| row.area).chain([self.geometry.scrollbar?]);
        // A chat's replies are narrow, and can be dragged by the room beside them too.
        let (rows, text) = (rows.reduce(Rect::combine_with)?, self.geometry.text_area);
        let area = rows.combine_with(Rect { x: text.x, w: text.w, ..rows });
        Some(ScrollArea { area: self.scaled(area), bar: None })
    }

    /// The rows of the open menu that are in view.
    pub(crate) fn options_in_view(&self) -> Option<Range<usize>> {
        Some(self.geometry.rows.first()?.index..self.geometry.rows.last()?.index + 1)
    }

    /// The row of the open menu that is painted at `point`.
    pub(crate) fn row_at(&self, point: Vec2) -> Option<usize> {
        let point = self.anchor.map_or(point, |anchor| anchor.unscaled(point));
        self.geometry.rows.iter().find(|row| row.area.contains(point)).map(|row| row.index)
    }
}
