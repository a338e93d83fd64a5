//! The room that the game's own parts ask for.

use cueline::{Line, Menu};

use super::room::{Arrangement, Room};
use super::{PanelContext, Part, PartTheme, Shape};
use crate::canvas::Canvas;
use crate::math::{Vec2, vec2};

/// The room that a [`Part`] needs, in the theme's units. The default leaves the layout as it is.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[must_use]
pub struct Measure {
    size: Option<Vec2>,
    inset: [f32; 4],
}

impl Measure {
    /// The width and height of a replaced part. For a frame, they are the least that the panel has.
    pub fn size(size: Vec2) -> Self {
        Self { size: Some(size.max(Vec2::ZERO).min(Vec2::splat(LONGEST))), inset: [0.0; 4] }
    }

    /// Keeps everything out of a strip inside each edge of the frame: left, top, right and bottom.
    /// The strips of all parts add up, and the padding comes after them.
    pub fn with_inset(self, inset: [f32; 4]) -> Self {
        Self { inset: inset.map(|side| if side > 0.0 { side.min(LONGEST) } else { 0.0 }), ..self }
    }
}

const LONGEST: f32 = 16384.0;

/// What the game is given to [measure](crate::Presenter::measure) a part.
#[derive(Debug)]
#[non_exhaustive]
pub struct Measuring<'a> {
    /// The line or the prompt that the panel shows.
    pub line: &'a Line,
    /// The open menu.
    pub menu: Option<&'a Menu>,
    /// What the line is shown in.
    pub shape: Shape,
    /// The most width and height that there is inside the panel. The menu and the text are measured
    /// last, so for them it is what the other parts have left.
    pub room: Vec2,
    /// The theme's styles, and a way to measure text.
    pub theme: PartTheme<'a>,
}

pub(crate) type Measurers = Vec<(Part, Box<dyn FnMut(&mut Measuring<'_>, &mut Canvas) -> Measure>)>;

/// What all the parts of one panel have asked for.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) struct Measures {
    sizes: [Option<Vec2>; ORDER.len()],
    /// Left, top, right and bottom.
    pub(super) inset: [f32; 4],
}

/// Each part is measured in the room that those before it have left.
const ORDER: [Part; 6] =
    [Part::Frame, Part::Name, Part::Portrait, Part::Caret, Part::Text, Part::Menu];

impl Measures {
    pub(super) fn size(&self, part: Part) -> Option<Vec2> {
        self.sizes[part as usize]
    }

    pub(super) fn of(
        line: &Line,
        menu: Option<&Menu>,
        plain: Arrangement,
        context: &mut PanelContext,
    ) -> Self {
        let PanelContext { theme, canvas, measurers, replacements, blocks, .. } = context;
        let mut measures = Self::default();
        for part in ORDER {
            let Some((_, measure)) = measurers.iter_mut().find(|(own, _)| *own == part) else {
                continue;
            };
            let room = Room::new(plain.measured(measures, line, theme), theme, canvas.viewport());
            let is_absent = match part {
                Part::Text | Part::Portrait if plain.shape.is_column() => true,
                Part::Menu => menu.is_none(),
                Part::Name => line.speaker().is_none() || room.plate_height == 0.0,
                Part::Caret => plain.is_bark,
                _ => false,
            };
            if is_absent {
                continue;
            }
            let mut measuring = Measuring {
                line,
                menu,
                shape: plain.shape,
                room: vec2(room.most_inner_width(), room.area.h - room.head_room - room.foot_room),
                theme: PartTheme {
                    look: room.look,
                    blocks,
                    animator: &mut |_, _, _| false,
                    time: 0.0,
                },
            };
            let Measure { size, inset } = measure(&mut measuring, canvas);
            let is_replaced = replacements.iter().any(|(own, _)| *own == part);
            measures.sizes[part as usize] = size.filter(|_| is_replaced);
            measures.inset = std::array::from_fn(|side| measures.inset[side] + inset[side]);
        }
        measures
    }
}
