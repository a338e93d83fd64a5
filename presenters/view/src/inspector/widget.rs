//! Paints the inspector's rows, and remembers where each could be clicked.

use std::collections::HashMap;

use cueline::{Color, parse_markup};

use super::Action;
use super::pages::PageRow;
use crate::canvas::{Canvas, Viewport};
use crate::math::{Rect, Vec2, vec2};
use crate::overlay::{BACKGROUND, FAINT};
use crate::text::{Font, TextBlock, TextStyle};

const WIDTH: f32 = 420.0;
const MARGIN: f32 = 8.0;
/// From a cell's edge to its words.
const INSET: Vec2 = vec2(6.0, 2.0);
const BUTTON: Color = Color([0xff, 0xff, 0xff, 0x16]);
const POINTED: Color = Color([0xff, 0xff, 0xff, 0x30]);

/// The open inspector, as it is on screen.
#[derive(Default)]
pub(super) struct Widget {
    pub(super) toolbar: Vec<PageRow>,
    pub(super) rows: Vec<PageRow>,
    /// The first row that is in view.
    pub(super) scrolled: usize,
    pub(super) pointer: Option<Vec2>,
    /// Where it was last painted, in the window's units.
    pub(super) area: Rect,
    targets: Vec<(Rect, Action)>,
    /// The words that have been in view, laid out for this window.
    blocks: HashMap<String, TextBlock>,
    window: Viewport,
}

impl Widget {
    pub(super) fn action_at(&self, point: Vec2) -> Option<&Action> {
        self.targets.iter().find(|(area, _)| area.contains(point)).map(|(_, action)| action)
    }

    /// The canvas is in the window's units. The lower third of the window is left to the dialogue.
    pub(super) fn paint(&mut self, canvas: &mut Canvas) {
        /// Texts that are kept laid out. No window shows as many.
        const KEPT: usize = 500;
        let window = canvas.viewport();
        if std::mem::replace(&mut self.window, window) != window || self.blocks.len() > KEPT {
            self.blocks.clear();
        }
        let width = WIDTH.min(window.size.x - 2.0 * MARGIN);
        self.area = Rect::new(window.size.x - MARGIN - width, MARGIN, width, window.size.y * 0.62);
        canvas.fill(self.area, 6.0, BACKGROUND);
        canvas.stroke(self.area, 6.0, 1.0, FAINT);
        self.targets.clear();
        self.scrolled = self.scrolled.min(self.rows.len().saturating_sub(1));
        let (toolbar, rows) = (std::mem::take(&mut self.toolbar), std::mem::take(&mut self.rows));
        let mut y = self.area.y + MARGIN;
        let shown = toolbar.iter().chain(&rows[self.scrolled..]);
        let painted = shown.take_while(|row| self.row(row, &mut y, canvas)).count();
        let in_view = painted.saturating_sub(toolbar.len());
        if in_view < rows.len() {
            let (track, share) =
                (self.area.h - 2.0 * MARGIN, |count| count as f32 / rows.len() as f32);
            let top = self.area.y + MARGIN + track * share(self.scrolled);
            let thumb =
                Rect::new(self.area.right() - 6.0, top, 3.0, (track * share(in_view)).max(6.0));
            canvas.fill(thumb, 2.0, FAINT);
        }
        self.toolbar = toolbar;
        self.rows = rows;
    }

    /// Paints a row at `y`, and moves that on. Returns whether all of it had room.
    fn row(&mut self, row: &PageRow, y: &mut f32, canvas: &mut Canvas) -> bool {
        let (inner, is_buttons) = (self.area.w - 2.0 * MARGIN, row.len() > 1);
        let width = Some(inner - 2.0 * INSET.x);
        let style = TextStyle { size: 12.0, font: Font::MONOSPACE, width, ..TextStyle::default() };
        let (room, mut x, mut height) =
            (self.area.bottom() - MARGIN - *y, self.area.x + MARGIN, 0.0);
        for cell in row {
            if !self.blocks.contains_key(&cell.markup) {
                let block = canvas.lay_out(&parse_markup(&cell.markup).0, &style);
                self.blocks.insert(cell.markup.clone(), block);
            }
            let Some(block) = self.blocks.get_mut(&cell.markup) else { continue };
            let rows = block.fit(0..block.rows.len(), room - 2.0 * INSET.y);
            let size = vec2(block.width(), block.height_of(rows.clone())) + 2.0 * INSET;
            let area = Rect::new(x, *y, if is_buttons { size.x } else { inner }, size.y);
            if size.y > room + 1.0 {
                return false;
            }
            if cell.action.is_some() && self.pointer.is_some_and(|it| area.contains(it)) {
                canvas.fill(area, 3.0, POINTED);
            } else if is_buttons {
                canvas.fill(area, 3.0, BUTTON);
            }
            canvas.rows(block, rows, area.point() + INSET);
            self.targets.extend(cell.action.clone().map(|action| (area, action)));
            (x, height) = (area.right() + 4.0, size.y);
        }
        *y += height + if is_buttons { 4.0 } else { 0.0 };
        true
    }
}
