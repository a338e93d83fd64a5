//! The player's few widgets, painted in the theme's box, fonts and colours.
//!
//! Painting notes where each row and button is, and the next frame's pointer is held against that.

mod bar;
mod page;

pub(crate) use bar::BarButton;
use cueline::{Color, Direction};
use cueline_presenters::cueline_view::math::{Rect, Vec2, vec2};
use cueline_presenters::cueline_view::{Align, Canvas, Palette, PartTheme, TextStyle};

use crate::screens::{Action, Choice};
use crate::settings::Nudge;

/// The content of a screen.
#[derive(Debug)]
pub(crate) struct Page {
    pub(crate) heading: String,
    pub(crate) shape: Shape,
    pub(crate) body: String,
    /// The text before and after the caret, if the page takes any.
    pub(crate) field: Option<[String; 2]>,
    pub(crate) rows: Vec<Row>,
    /// They stand side by side, under the rows.
    pub(crate) buttons: Vec<Button>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shape {
    Title,
    /// A few words in each row, centred.
    Narrow,
    /// Rows with a name at their start and a value at their end.
    Wide,
}

#[derive(Debug)]
pub(crate) struct Row {
    pub(crate) text: String,
    /// Smaller words under the text.
    pub(crate) detail: String,
    /// What stands at the row's end.
    pub(crate) aside: String,
    /// `None` if the row cannot be chosen.
    pub(crate) action: Option<Action>,
}

#[derive(Debug)]
pub(crate) struct Button {
    pub(crate) text: String,
    pub(crate) action: Option<Action>,
}

impl Row {
    pub(crate) fn new(text: String, action: Action) -> Self {
        Self { text, detail: String::new(), aside: String::new(), action: Some(action) }
    }

    pub(crate) fn choice(text: String, choice: Choice, value: String) -> Self {
        Self { aside: value, ..Self::new(text, Action::Change(choice, Nudge::Up)) }
    }
}

impl Page {
    pub(crate) fn new(heading: String, shape: Shape) -> Self {
        let (body, field, rows, buttons) = Default::default();
        Self { heading, shape, body, field, rows, buttons }
    }

    /// The action of each row and then of each button, which is the order that the selection moves in.
    pub(crate) fn actions(&self) -> impl Iterator<Item = Option<&Action>> {
        let rows = self.rows.iter().map(|row| row.action.as_ref());
        rows.chain(self.buttons.iter().map(|button| button.action.as_ref()))
    }

    /// The index that is so many enabled ones from `selected`, round the ends.
    pub(crate) fn moved(&self, selected: usize, by: i32) -> usize {
        let enabled =
            Vec::from_iter(self.actions().enumerate().filter_map(|(at, it)| it.map(|_| at)));
        let now = enabled.iter().position(|at| *at >= selected).unwrap_or(0) as i64;
        let next = (now + i64::from(by)).rem_euclid(enabled.len().max(1) as i64);
        enabled.get(next as usize).copied().unwrap_or(0)
    }
}

/// Where a page has got to.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Cursor {
    /// An index among the page's [actions](Page::actions).
    pub(crate) selected: usize,
    /// Which sheet of rows is shown, when not all fit at once.
    pub(crate) sheet: usize,
    /// Whether the sheet is to change with the selection. It is not after "More" was pressed.
    pub(crate) is_turned: bool,
}

/// Something on screen that the pointer can press.
#[derive(Debug)]
pub(crate) struct Target {
    pub(crate) text: String,
    /// In the window's logical pixels.
    pub(crate) area: Rect,
    /// The index that pointing at it selects.
    pub(crate) index: Option<usize>,
    pub(crate) action: Option<Action>,
}

pub(crate) struct Painter<'a, 't> {
    theme: &'a mut PartTheme<'t>,
    canvas: &'a mut Canvas,
    targets: &'a mut Vec<Target>,
    palette: Palette,
    /// The style of an option. Its size is the unit of most lengths here.
    style: TextStyle,
    /// The window's logical pixels to a unit.
    zoom: f32,
    direction: Direction,
}

/// The least height of anything that a finger presses, in logical pixels.
const FINGER: f32 = 34.0;

fn faded(Color([r, g, b, a]): Color, share: f32) -> Color {
    Color([r, g, b, (f32::from(a) * share) as u8])
}

impl<'a, 't> Painter<'a, 't> {
    pub(crate) fn new(
        theme: &'a mut PartTheme<'t>,
        canvas: &'a mut Canvas,
        targets: &'a mut Vec<Target>,
        window_width: f32,
        direction: Direction,
    ) -> Self {
        let (palette, style) = (theme.palette(), theme.option_style(canvas));
        let zoom = window_width.max(1.0) / canvas.viewport().size.x;
        Self { theme, canvas, targets, palette, style, zoom, direction }
    }

    fn screen(&self) -> Rect {
        let size = self.canvas.viewport().size;
        Rect::new(0.0, 0.0, size.x, size.y)
    }

    /// The colour behind everything: the theme's, or else a shade of the box's or the highlight's.
    pub(crate) fn background(&self) -> Color {
        let Palette { background, highlight, .. } = self.palette;
        let brightness =
            |Color([r, g, b, _]): &Color| [r, g, b].map(|it| u32::from(*it)).iter().sum::<u32>();
        let [r, g, b, _] = std::cmp::min_by_key(background, highlight, brightness)
            .0
            .map(|it| (f32::from(it) * 0.55) as u8);
        self.theme.player().background.unwrap_or(Color([r, g, b, u8::MAX]))
    }

    /// Hides the story behind the title's picture.
    pub(crate) fn title_backdrop(&mut self) {
        self.canvas.fill(self.screen().expanded(Vec2::ONE), 0.0, self.background());
        self.theme.paint_title_picture(self.canvas);
    }

    pub(crate) fn shade(&mut self) {
        self.canvas.fill(self.screen().expanded(Vec2::ONE), 0.0, Color([0, 0, 0, 150]));
    }

    fn measure(&mut self, text: &str, style: &TextStyle) -> Vec2 {
        self.theme.measure(self.canvas, &text.into(), style)
    }

    /// The height of a text that wraps at `width`. An empty one has none.
    fn height(&mut self, text: &str, style: TextStyle, width: f32) -> f32 {
        let style = TextStyle { width: Some(width), align: Align::Start, ..style };
        if text.is_empty() { 0.0 } else { self.measure(text, &style).y }
    }

    /// Paints a text that wraps at the sides of `area`, half way down it.
    fn text(&mut self, text: &str, style: TextStyle, area: Rect, align: Align) {
        let style = TextStyle { width: Some(area.w), align, ..style };
        let spare = area.h - self.measure(text, &style).y;
        self.theme.paint(self.canvas, &text.into(), &style, vec2(area.x, area.y + spare / 2.0));
    }

    /// A part of `whole`, on its other side if the locale runs from the right.
    fn mirrored(&self, part: Rect, whole: Rect) -> Rect {
        match self.direction {
            Direction::RightToLeft => Rect { x: whole.x + whole.right() - part.right(), ..part },
            _ => part,
        }
    }

    fn radius(&self) -> f32 {
        self.palette.corner_radius.min(self.style.size * 0.4)
    }

    fn target(&mut self, text: &str, area: Rect, index: Option<usize>, action: Option<Action>) {
        let (corner, size) = (area.point() * self.zoom, area.size() * self.zoom);
        let area = Rect::new(corner.x, corner.y, size.x, size.y);
        self.targets.push(Target { text: text.to_owned(), area, index, action });
    }
}
