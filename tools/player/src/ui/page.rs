//! Paints a screen: a box with a heading, as many rows as fit, and buttons at its foot.

use std::ops::Range;

use cueline::Color;
use cueline_presenters::cueline_view::math::{Rect, Vec2, vec2};
use cueline_presenters::cueline_view::{Align, TextStyle};

use super::{Button, Cursor, FINGER, Page, Painter, Row, Shape, faded};
use crate::screens::Action;
use crate::settings::Nudge;
use crate::words::excerpt;

/// The rows of text that a field has room for. Of a longer text it shows what is round the caret.
const FIELD_ROWS: f32 = 4.0;

impl Painter<'_, '_> {
    /// `more` is the text of the button that shows the rows which do not fit.
    pub(crate) fn page(&mut self, page: &Page, cursor: &mut Cursor, more: &str) {
        let (screen, em) = (self.screen(), self.style.size);
        let margin = (em * 0.6).min(screen.w / 40.0);
        let padding = self.palette.padding.max(em).min(screen.size().min_element() / 14.0);
        let ems = match page.shape {
            Shape::Title => 20.0,
            Shape::Narrow => 17.0,
            Shape::Wide => 32.0,
        };
        let width = (ems * em).min(screen.w - 2.0 * (margin + padding)).max(1.0);
        let (gap, room) = (em * 0.6, screen.h - 2.0 * (margin + padding));

        // Measure all that is not a row.
        let heading_style = self.heading_style(page, width, room / 3.0);
        let body_style = self.theme.text_style(self.canvas);
        let body_style = TextStyle { size: em, ..body_style };
        let body = self.cut(&page.body, body_style, width, room / 2.5);
        let field = page
            .field
            .as_ref()
            .map_or(0.0, |_| (FIELD_ROWS * em * self.style.line_height + gap).min(room / 3.0));
        let head = [
            self.height(&page.heading, heading_style, width)
                + if page.shape == Shape::Title { gap } else { 0.0 },
            self.height(&body, body_style, width),
            field,
        ];
        let head_height: f32 = head.iter().filter(|it| **it > 0.0).map(|it| it + gap).sum();

        // Share the rows out over sheets. With more than one, there is a button to turn them.
        let heights = Vec::from_iter(page.rows.iter().map(|row| self.row_height(row, width)));
        let foot_height = gap + self.least_row_height();
        let own_foot = if page.buttons.is_empty() { 0.0 } else { foot_height };
        let fits = head_height + heights.iter().sum::<f32>() + own_foot <= room;
        let foot = if fits { own_foot } else { foot_height };
        let sheets = sheets(&heights, room - head_height - foot);
        let of_selected = sheets.iter().position(|rows| rows.contains(&cursor.selected));
        cursor.sheet =
            of_selected.filter(|_| !cursor.is_turned).unwrap_or(cursor.sheet % sheets.len());
        let tallest =
            sheets.iter().map(|rows| heights[rows.clone()].iter().sum()).fold(0.0, f32::max);

        let size = vec2(width, head_height + tallest + foot);
        let mut corner = screen.center() - size / 2.0;
        if page.shape == Shape::Title && self.theme.player().picture.is_some() {
            // Leave the middle of the picture clear.
            match screen.w > screen.h {
                true => corner.x = corner.x.min(screen.w * 0.06 + padding),
                false => corner.y = corner.y.max(screen.h * 0.94 - padding - size.y),
            }
        }
        let inside = self.mirrored(Rect::new(corner.x, corner.y, size.x, size.y), screen);
        self.theme.paint_box(self.canvas, inside.expanded(Vec2::splat(padding)));

        let mut top = inside.y;
        let mut next = |height: f32, gap: f32| {
            let area = Rect { y: top, h: height, ..inside };
            top += if height > 0.0 { height + gap } else { 0.0 };
            area
        };
        let align = if page.shape == Shape::Wide { Align::Start } else { Align::Center };
        self.text(&page.heading, heading_style, next(head[0], gap), align);
        self.text(&body, body_style, next(head[1], gap), align);
        if let Some(text) = &page.field {
            self.field(text, body_style, next(field, gap));
        }
        for index in sheets[cursor.sheet].clone() {
            let area = next(heights[index], 0.0);
            self.row(&page.rows[index], index, index == cursor.selected, area, align);
        }

        let more = (sheets.len() > 1).then(|| Button {
            text: format!("{more} {}/{}", cursor.sheet + 1, sheets.len()),
            action: Some(Action::More),
        });
        let own = page.buttons.iter().zip((page.rows.len()..).map(Some));
        let buttons = Vec::from_iter(more.iter().map(|it| (it, None)).chain(own));
        let strip = Rect { y: inside.bottom() - foot + gap, h: foot - gap, ..inside };
        let each = (width + gap) / buttons.len().max(2) as f32;
        for (place, (button, index)) in buttons.iter().rev().enumerate() {
            let area =
                Rect { x: strip.right() + gap - each * (place + 1) as f32, w: each - gap, ..strip };
            let area = self.mirrored(area, strip);
            let color = self.plate(area, button.action.is_some(), *index == Some(cursor.selected));
            self.canvas.stroke(area, self.radius(), self.palette.border_width, self.palette.border);
            self.text(&button.text, TextStyle { color, ..self.style }, area, Align::Center);
            self.target(&button.text, area, *index, button.action.clone());
        }
    }

    /// The heading is as large as it can be without breaking a word or taking more than `height`.
    fn heading_style(&mut self, page: &Page, width: f32, height: f32) -> TextStyle {
        let (name, line) = (self.theme.name_style(self.canvas), self.theme.text_style(self.canvas));
        let (own, em) = (self.theme.player(), self.style.size);
        let mut style = match page.shape {
            Shape::Title => {
                let color = own.title_color.unwrap_or(line.color);
                TextStyle { size: own.title_size, color, line_height: 1.2, ..name }
            }
            _ => TextStyle { size: line.size.max(em), color: line.color, ..name },
        };
        let words = page.heading.split_whitespace().filter(|word| word.is_ascii());
        let longest = words.max_by_key(|word| word.len()).unwrap_or_default();
        while style.size > em
            && (self.height(&page.heading, style, width) > height
                || self.measure(longest, &style).x > width)
        {
            style.size = (style.size * 0.85).max(em);
        }
        style
    }

    /// As much of the start of a text as fits in a height.
    fn cut(&mut self, text: &str, style: TextStyle, width: f32, height: f32) -> String {
        let (mut shown, mut most) = (text.to_owned(), text.chars().count());
        while most > 8 && self.height(&shown, style, width) > height {
            most = most * 7 / 8;
            shown = excerpt(text, most);
        }
        shown
    }

    fn field(&mut self, [before, after]: &[String; 2], style: TextStyle, area: Rect) {
        let inside = area.expanded(-style.size * vec2(0.5, 0.25));
        self.canvas.stroke(area, self.radius(), style.size / 12.0, self.palette.accent);
        let [before, after] = [before, after].map(|it| Vec::from_iter(cueline::graphemes(it)));
        let mut reach = before.len().max(after.len()).min(400);
        let (shown, height) = loop {
            let start = before[before.len().saturating_sub(reach)..].concat();
            let shown = format!("{start}|{}", after[..reach.min(after.len())].concat());
            let height = self.height(&shown, style, inside.w);
            if height <= inside.h + 1.0 || reach == 0 {
                break (shown, height);
            }
            reach = reach * 7 / 8;
        };
        self.text(&shown, style, Rect { h: height, ..inside }, Align::Start);
    }

    fn least_row_height(&self) -> f32 {
        (self.style.size * (self.style.line_height + 0.7)).max(FINGER / self.zoom)
    }

    /// The width at a row's end that its value takes, with the arrows of a choice.
    fn aside_width(&mut self, row: &Row, width: f32) -> f32 {
        let em = self.style.size;
        match row.action {
            Some(Action::Change(..)) => (11.0 * em).min(width * 0.55),
            _ if row.aside.is_empty() => 0.0,
            _ => self.measure(&row.aside, &self.style.clone()).x + 1.5 * em,
        }
    }

    fn detail_style(&self) -> TextStyle {
        let em = self.style.size;
        TextStyle { size: if em > 13.0 { em * 0.8 } else { em }, ..self.style }
    }

    fn row_height(&mut self, row: &Row, width: f32) -> f32 {
        let (em, detail) = (self.style.size, self.detail_style());
        let text_width = width - self.aside_width(row, width) - 1.2 * em;
        let detail = if row.detail.is_empty() { 0.0 } else { detail.size * detail.line_height };
        (self.height(&row.text, self.style, text_width) + detail + 0.5 * em)
            .max(self.least_row_height())
    }

    /// Paints the highlight if there is one, and returns the colour of the text.
    fn plate(&mut self, area: Rect, is_enabled: bool, is_selected: bool) -> Color {
        match (is_enabled, is_selected) {
            (false, _) => self.palette.disabled,
            (true, false) => self.style.color,
            (true, true) => {
                self.canvas.fill(area, self.radius(), self.palette.highlight);
                self.palette.selected
            }
        }
    }

    fn row(&mut self, row: &Row, index: usize, is_selected: bool, area: Rect, align: Align) {
        let color = self.plate(area, row.action.is_some(), is_selected);
        let (em, style) = (self.style.size, TextStyle { color, ..self.style });
        let aside_width = self.aside_width(row, area.w);
        let text = Rect { x: area.x + 0.6 * em, w: area.w - aside_width - 1.2 * em, ..area };
        let mut text = self.mirrored(text, area);
        if !row.detail.is_empty() {
            let small = TextStyle { color: faded(color, 0.8), ..self.detail_style() };
            let height = small.size * small.line_height;
            text.h -= height + 0.25 * em;
            let detail = self.cut(&row.detail, small, text.w, height * 1.5);
            self.text(&detail, small, Rect { y: text.bottom(), h: height, ..text }, align);
            text.y += 0.125 * em;
        }
        self.text(&row.text, style, text, align);
        self.target(&row.text, area, row.action.as_ref().map(|_| index), row.action.clone());

        let aside = Rect { x: area.right() - aside_width, w: aside_width, ..area };
        let aside = self.mirrored(aside, area);
        self.text(&row.aside, style, aside, Align::Center);
        if let Some(Action::Change(choice, _)) = row.action {
            let less = Rect { w: aside.w / 2.0, ..aside };
            for (sign, x) in [("<", aside.x), (">", aside.right() - 2.0 * em)] {
                self.text(sign, style, Rect { x, w: 2.0 * em, ..aside }, Align::Center);
            }
            let action = Action::Change(choice, Nudge::Down);
            self.target(&format!("< {}", row.text), less, Some(index), Some(action));
        }
    }
}

/// Splits rows of these heights into runs that fit in `room`. Each has a row, unless there is none at all.
fn sheets(heights: &[f32], room: f32) -> Vec<Range<usize>> {
    let (mut sheets, mut start, mut used) = (Vec::new(), 0, 0.0);
    for (index, height) in heights.iter().enumerate() {
        if index > start && used + height > room + 0.01 {
            sheets.push(start..index);
            (start, used) = (index, 0.0);
        }
        used += height;
    }
    sheets.push(start..heights.len());
    sheets
}
