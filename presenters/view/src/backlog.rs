//! The backlog on screen: what has been said, newest at the bottom.

use cueline::{Backlog, Color, RichText, parse_markup};

use crate::canvas::{Canvas, PaintParams};
use crate::math::{Rect, Vec2, vec2};
use crate::panel::{PanelContext, PartTheme, backdrop, faded};
use crate::text::{TextBlock, TextStyle};
use crate::theme::Look;

/// What the game's own painter of the backlog is given. See
/// [`Presenter::replace_backlog`](crate::Presenter::replace_backlog).
#[derive(Debug)]
#[non_exhaustive]
pub struct BacklogPiece<'a> {
    /// What has been said and chosen.
    pub backlog: &'a Backlog,
    /// Each entry's words with their markup, oldest first.
    pub texts: &'a [RichText],
    /// The theme's title for it, in the locale that is playing.
    pub title: &'a RichText,
    /// The width and height of the surface, all of which the backlog may cover.
    pub size: Vec2,
    /// Whether the layout is mirrored, for a locale that runs from right to left.
    pub is_mirrored: bool,
    /// How many steps the player has scrolled towards older lines. Lower it where there are no more.
    pub scrolled: usize,
    /// The theme's styles, and a way to paint text as a line is painted.
    pub theme: PartTheme<'a>,
}

pub(crate) type BacklogPainter = Box<dyn FnMut(&mut BacklogPiece<'_>, &mut Canvas)>;

/// One row of text: the index of its block, and its index in that block.
struct BacklogRow {
    block: usize,
    row: usize,
    color: Color,
    /// Space above it, where an entry starts.
    lead: f32,
}

/// The open backlog: its laid-out text and its scroll position.
#[derive(Default)]
pub(crate) struct BacklogView {
    blocks: Vec<TextBlock>,
    /// Empty until it is laid out.
    rows: Vec<BacklogRow>,
    /// How many rows it is scrolled up from the newest.
    scrolled: usize,
    /// The title and the entries, for the game's own painter.
    texts: Option<(RichText, Vec<RichText>)>,
    /// The seconds since it opened.
    pub(crate) age: f32,
}

/// The rows of text that one press scrolls by.
const STEP: usize = 2;

impl BacklogView {
    pub(crate) fn invalidate(&mut self) {
        self.rows.clear();
        self.texts = None;
    }

    /// Negative is up, towards older lines.
    pub(crate) fn scroll(&mut self, rows: i32) {
        self.scrolled = self.scrolled.saturating_add_signed(-(STEP as isize) * rows as isize);
    }

    /// Scrolls by the whole steps in a `length`, where a row of text is `row` high. Returns the rest.
    pub(crate) fn scroll_by(&mut self, length: f32, row: f32) -> f32 {
        let step = row * STEP as f32;
        self.scroll((length / step) as i32);
        length % step
    }

    fn lay_out(&mut self, backlog: &Backlog, width: f32, look: &Look, canvas: &mut Canvas) {
        let own = &look.backlog;
        let body = TextStyle {
            size: if own.size > 0.0 { own.size } else { look.menu.size },
            line_height: look.text.line_height,
            font: canvas.font_of(&look.font.files),
            width: Some(width),
            ..TextStyle::default()
        };
        self.blocks.clear();
        let mut add = |text: RichText, bold, color, lead: f32| {
            let (index, block) = (
                self.blocks.len(),
                self.blocks.push_mut(canvas.lay_out(&text, &TextStyle { bold, ..body })),
            );
            self.rows.extend((0..block.rows.len()).map(|row| BacklogRow {
                block: index,
                row,
                color,
                lead: if row == 0 { lead } else { 0.0 },
            }));
        };
        // A nameplate's colours are made for its own background, if it has one.
        let heading =
            if look.name.background.is_some() { look.caret.color } else { look.name.color };
        add(
            look.labels.backlog.as_str().into(),
            look.name.bold,
            own.title_color.unwrap_or(heading),
            0.0,
        );
        for entry in backlog.entries() {
            let lead = body.size * own.gap;
            let named = entry
                .color
                .filter(|_| look.name.speaker_colors && look.name.background.is_none())
                .or(own.name_color)
                .unwrap_or(look.caret.color);
            entry
                .speaker
                .iter()
                .for_each(|name| add(name.as_str().into(), look.name.bold, named, lead));
            match entry.is_option {
                true => add(
                    parse_markup(&format!("> {}", entry.markup())).0.with_locale(entry.locale),
                    false,
                    own.option_color.unwrap_or(look.menu.color),
                    lead,
                ),
                false => add(
                    parse_markup(&entry.markup()).0.with_locale(entry.locale),
                    false,
                    own.text_color.unwrap_or(look.text.color),
                    if entry.speaker.is_some() { 0.0 } else { lead },
                ),
            }
        }
    }

    pub(crate) fn paint(
        &mut self,
        backlog: &Backlog,
        own_painter: Option<&mut BacklogPainter>,
        PanelContext { theme, canvas, blocks, .. }: &mut PanelContext,
    ) {
        let look = &theme.look;
        canvas.drop_links(0);
        let Some(paint) = own_painter else { return self.paint_themed(backlog, look, canvas) };
        let (title, texts) = self.texts.get_or_insert_with(|| {
            let texts = backlog
                .entries()
                .map(|entry| parse_markup(&entry.markup()).0.with_locale(entry.locale));
            (look.labels.backlog.as_str().into(), texts.collect())
        });
        let mut piece = BacklogPiece {
            backlog,
            texts,
            title,
            size: canvas.viewport().size,
            is_mirrored: look.is_mirrored(),
            scrolled: self.scrolled / STEP,
            theme: PartTheme { look, blocks, animator: &mut |_, _, _| false, time: self.age },
        };
        paint(&mut piece, canvas);
        self.scrolled = piece.scrolled.saturating_mul(STEP);
    }

    fn paint_themed(&mut self, backlog: &Backlog, look: &Look, canvas: &mut Canvas) {
        let (screen, own) = (canvas.viewport().size, &look.backlog);
        let size =
            vec2((screen.x * own.width).min(look.frame.max_width * 0.7), screen.y * own.height);
        let area = Rect::new((screen.x - size.x) / 2.0, (screen.y - size.y) / 2.0, size.x, size.y);
        let padding = look.frame.padding.min(size.min_element() / 8.0);
        if self.rows.is_empty() {
            self.lay_out(backlog, size.x - 3.0 * padding, look, canvas);
        }
        canvas.fill(Rect::new(-1.0, -1.0, screen.x + 2.0, screen.y + 2.0), 0.0, own.shade);
        backdrop(area, look.frame.corner_radius, own.background, look, canvas);

        let (space, height) = (size.y - 2.0 * padding, |row: &BacklogRow| {
            row.lead + self.blocks[row.block].height_of(row.row..row.row + 1)
        });
        let fitting = |rows: &mut dyn Iterator<Item = &BacklogRow>| {
            rows.scan(0.0, |used, row| {
                *used += height(row);
                (*used <= space).then_some(())
            })
            .count()
        };
        self.scrolled = self.scrolled.min(self.rows.len() - fitting(&mut self.rows.iter()));
        let end = self.rows.len() - self.scrolled;
        let shown = end - fitting(&mut self.rows[..end].iter().rev())..end;
        let mut at = area.point() + padding;
        for row in &self.rows[shown.clone()] {
            // Mirrored, each entry starts at the right edge, whichever way its own words run.
            let end = self.blocks[row.block].extent.end;
            let across = if look.is_mirrored() { size.x - 2.0 * padding - end } else { 0.0 };
            let mut params = PaintParams::new(
                at + vec2(across, row.lead),
                row.row..row.row + 1,
                0.0,
                Some(look),
            );
            params.color = Some(row.color);
            canvas.paint(&mut self.blocks[row.block], &params, &mut |_, _, _| false);
            at.y += row.lead + self.blocks[row.block].height_of(params.rows);
        }
        if shown.len() < self.rows.len() {
            let each = space / self.rows.len() as f32;
            let thumb = Rect::new(
                area.right() - padding,
                area.y + padding + each * shown.start as f32,
                padding / 4.0,
                each * shown.len() as f32,
            );
            let thumb = if look.is_mirrored() { thumb.mirrored(area.center().x) } else { thumb };
            canvas.fill(thumb, thumb.w, faded(look.caret.color, 0.7));
        }
    }
}
