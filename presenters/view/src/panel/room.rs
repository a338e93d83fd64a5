//! The measures of a panel that do not depend on its words, and so are known before those are laid out.

use cueline::{AvatarKind, Line, Side};

use super::{Measures, Part, Shape};
use crate::assets::path_of;
use crate::canvas::Viewport;
use crate::effects::named;
use crate::math::{Rect, Vec2, vec2};
use crate::theme::{Look, Placement, Role, Theme};

/// All about a line that decides how much room its words have.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) struct Arrangement {
    pub(super) shape: Shape,
    style: Option<usize>,
    /// The side that its portrait is on, if it has one.
    pub(super) portrait: Option<Side>,
    pub(super) is_bark: bool,
    /// Whether it is a column that leaves the foot of the screen to the on-screen keyboard.
    pub(super) is_over_keyboard: bool,
    /// The height at the top of the screen that a column leaves clear.
    pub(super) top_bar: f32,
    /// See [`Anchor::oversampling`](crate::actors::Anchor::oversampling).
    pub(super) oversampling: f32,
    pub(super) measures: Measures,
}

impl Arrangement {
    pub(super) fn new(line: &Line, role: Role, shape: Shape, theme: &Theme) -> Self {
        // A column looks the same whoever speaks. Each of its messages has its speaker's style.
        let style =
            if shape.is_column() { theme.stage_style(role) } else { theme.style_of(line, role) };
        let look = theme.styled(style);
        let size = if shape == Shape::Box { look.portrait.size } else { look.portrait.bubble_size };
        let is_shown = size > 0.0
            && look.portrait.placement != Placement::None
            && !shape.is_column()
            && has_presence(line);
        let portrait = portrait_key(line, look).filter(|_| is_shown).map(|_| side(line, look));
        Self {
            shape,
            style,
            portrait,
            is_bark: role == Role::Bark,
            is_over_keyboard: false,
            top_bar: 0.0,
            oversampling: 1.0,
            measures: Measures::default(),
        }
    }

    pub(super) fn look(self, theme: &Theme) -> &Look {
        theme.styled(self.style)
    }

    /// The insets of the game's parts, as they are before any mirroring: a game's left stays the left.
    pub(super) fn insets(self, look: &Look) -> [f32; 4] {
        let [left, top, right, bottom] = self.measures.inset;
        if look.is_mirrored() { [right, top, left, bottom] } else { [left, top, right, bottom] }
    }

    /// This arrangement with the room that the game's parts have asked for. A portrait that has a
    /// size is there whether or not the line has a picture.
    pub(super) fn measured(self, measures: Measures, line: &Line, theme: &Theme) -> Self {
        let portrait = measures.size(Part::Portrait).map_or(self.portrait, |size| {
            (size.min_element() > 0.0).then(|| side(line, self.look(theme)))
        });
        Self { portrait, measures, ..self }
    }
}

/// Whether a line's speaker is pictured, as they are unless it has `#presence:false`.
pub(super) fn has_presence(line: &Line) -> bool {
    line.meta().get("presence").is_none_or(|presence| presence.is_truthy())
}

pub(crate) fn side(line: &Line, look: &Look) -> Side {
    let asked = line.meta().text("side").and_then(named);
    asked.or_else(|| line.speaker()?.avatar()?.side).unwrap_or(look.portrait.side)
}

/// The portrait of a line, whatever its expression: the line's own, its speaker's, or the theme's.
pub(crate) fn portrait_key<'a>(line: &'a Line, look: &'a Look) -> Option<&'a str> {
    let avatar = line
        .speaker()
        .and_then(|speaker| speaker.avatar())
        .filter(|avatar| avatar.kind == AvatarKind::Portrait);
    let declared = avatar.and_then(|avatar| {
        Some(avatar.reference.as_str())
            .filter(|key| !key.is_empty())
            .or_else(|| avatar.expressions.iter().next()?.1.as_str())
    });
    line.meta().text("portrait").or(declared).or(look.portrait.picture.as_deref())
}

/// The picture of a portrait with a face: the one that the avatar names for it, or else `KEY_FACE`.
pub(crate) fn face_path(line: &Line, key: &str, face: Option<&str>, look: &Look) -> String {
    let path = |key: &str| path_of(&look.portrait.folder, key, ".png");
    let Some(face) = face else { return path(key) };
    let named = line.speaker().and_then(|speaker| speaker.avatar()?.expressions.text(face));
    named.map_or_else(|| path(&format!("{key}_{face}")), path)
}

/// The space that a panel has in this window, and how it is divided, in the theme's units.
/// Its left and right are as they are before any mirroring.
pub(super) struct Room<'a> {
    pub(super) look: &'a Look,
    pub(super) arrangement: Arrangement,
    pub(super) screen: Vec2,
    /// The area that the panel may cover. The nameplate has room above it.
    pub(super) area: Rect,
    /// The most that the panel is wide, and a box always is.
    pub(super) width: f32,
    pub(super) least_height: f32,
    /// The theme's space between the panel's edge and its text.
    pub(super) padding: f32,
    /// From the panel's left and right edges to what is in it, with the insets of the game's parts.
    pub(super) sides: [f32; 2],
    /// From the panel's bottom edge to its text.
    pub(super) foot_room: f32,
    /// The size of the sign that a line waits. A bark has none.
    pub(super) caret: Vec2,
    /// From the panel's top edge to its text, with room for the nameplate.
    pub(super) head_room: f32,
    /// The nameplate's height, or 0 where names are not shown.
    pub(super) plate_height: f32,
    pub(super) portrait: Vec2,
    /// The width that a portrait inside the panel takes from its text.
    pub(super) column: f32,
    pub(super) text_width: f32,
    pub(super) page_height: f32,
}

impl<'a> Room<'a> {
    /// In a small window the margins, the padding and the portrait give way, before the text does.
    pub(super) fn new(
        arrangement: Arrangement,
        theme: &'a Theme,
        Viewport { size: screen, .. }: Viewport,
    ) -> Self {
        let (look, is_box) = (theme.styled(arrangement.style), arrangement.shape == Shape::Box);
        if arrangement.shape.is_column() {
            return Self::of_column(arrangement, look, screen);
        }
        let (frame, bubble) = (&look.frame, &look.bubble);
        let measures = &arrangement.measures;
        let own_frame = measures.size(Part::Frame);
        let plate_height = if is_box || bubble.show_name {
            measures
                .size(Part::Name)
                .map_or(look.name.size * 1.85, |size| size.y)
                .min(screen.y / 4.0)
        } else {
            0.0
        };
        let margin = vec2(frame.margin_x.min(screen.x / 16.0), frame.margin_y.min(screen.y / 12.0))
            * if is_box { 1.0 } else { 0.4 };
        let (across, top) = (
            (screen.x - 2.0 * margin.x).min(if is_box {
                own_frame.map_or(frame.max_width, |size| size.x.max(1.0))
            } else {
                f32::MAX
            }),
            margin.y + plate_height / 2.0,
        );
        let mut area = Rect::new((screen.x - across) / 2.0, top, across, screen.y - margin.y - top);
        let padding =
            if is_box { frame.padding } else { bubble.padding }.min(area.w / 8.0).min(area.h / 6.0);
        let [left, top, right, bottom] = arrangement.insets(look);
        let sides = [left, right].map(|inset| padding + inset.min(area.w / 3.0));
        let head_room = (padding + top.min(area.h / 3.0)).max(plate_height / 2.0 + padding / 2.0);
        let foot_room = padding + bottom.min(area.h / 3.0);
        let one_row = head_room + look.text.size * look.text.line_height + foot_room;

        let is_beside = is_box && look.portrait.placement == Placement::Beside;
        let own_portrait = measures.size(Part::Portrait).filter(|_| arrangement.portrait.is_some());
        let round_portrait =
            own_portrait.filter(|_| !is_beside).map_or(0.0, |size| head_room + size.y + foot_room);
        let least_frame = own_frame.map_or(0.0, |size| size.y);
        let tallest =
            if is_box { own_frame.map_or(frame.height, |size| size.y) } else { bubble.max_height }
                .min(area.h * 0.6)
                .max(one_row.max(round_portrait).max(least_frame))
                .min(area.h);

        let wanted = arrangement
            .portrait
            .map_or(0.0, |_| if is_box { look.portrait.size } else { look.portrait.bubble_size });
        let portrait_room = if is_beside { area.h } else { tallest - head_room - foot_room };
        let portrait = own_portrait.map_or_else(
            || Vec2::splat(wanted.min(area.w / 4.0).min(portrait_room)),
            |size| size.min(vec2(area.w / 2.0, portrait_room)),
        );
        let taken = if portrait.x > 0.0 { portrait.x + padding * 0.8 } else { 0.0 };
        if is_beside {
            (area.x, area.w) = (
                area.x + if arrangement.portrait == Some(Side::Left) { taken } else { 0.0 },
                area.w - taken,
            );
        }
        let (width, column) = (
            if is_box {
                area.w
            } else {
                area.w.min(
                    (bubble.max_width + taken + left + right)
                        .max(own_frame.map_or(0.0, |size| size.x)),
                )
            },
            if is_beside { 0.0 } else { taken },
        );
        // The caret has a margin of its own, so that it never covers a word.
        let caret = measures.size(Part::Caret).unwrap_or(Vec2::splat(look.caret.size));
        let caret = if arrangement.is_bark { Vec2::ZERO } else { caret };
        let text_width = (width - (sides[0] + sides[1]) - column - caret.x).max(1.0);
        let least_height = if is_box {
            tallest
        } else {
            one_row.max(head_room + portrait.y + foot_room).max(least_frame).min(area.h)
        };
        Self {
            look,
            arrangement,
            screen,
            area,
            width,
            least_height,
            padding,
            sides,
            foot_room,
            caret,
            head_room,
            plate_height,
            portrait,
            column,
            text_width,
            page_height: tallest - head_room - foot_room,
        }
    }

    /// The size that the game has measured a part at.
    pub(super) fn size_of(&self, part: Part) -> Option<Vec2> {
        self.arrangement.measures.size(part)
    }

    /// The width that a part of the game's may have. A bubble grows for one as far as the screen allows.
    pub(super) fn most_inner_width(&self) -> f32 {
        self.text_width + (self.area.w - self.width)
    }

    /// From an option's highlight to its text: at its start, where the arrow is, and above and below.
    pub(super) fn row_inset(&self) -> Vec2 {
        let is_chat = self.arrangement.shape == Shape::Chat;
        self.look.menu.size * vec2(1.6, if is_chat { 0.36 } else { 0.22 })
    }

    /// From one option to the next.
    pub(super) fn row_gap(&self) -> f32 {
        let is_chat = self.arrangement.shape == Shape::Chat;
        if is_chat { self.look.chat.gap / 2.0 } else { self.look.menu.gap }
    }

    /// The way that reading goes on the screen: to the right, or in a mirrored layout to the left.
    pub(super) fn forwards(&self) -> Vec2 {
        if self.look.is_mirrored() { Vec2::NEG_X } else { Vec2::X }
    }

    pub(super) fn corner_radius(&self) -> f32 {
        if self.arrangement.shape == Shape::Bubble {
            self.look.bubble.corner_radius
        } else {
            self.look.frame.corner_radius
        }
    }
}
