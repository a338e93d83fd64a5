//! Where a column is scrolled to. The place is a message and a depth in it, and never a distance
//! from the first, so the heights of the messages that are out of view are not needed.

use crate::panel::Shape;
use crate::panel::room::Room;

/// The messages of a column, as far as scrolling needs them.
pub(super) trait Heights {
    fn count(&self) -> usize;
    fn height(&mut self, index: usize) -> f32;
}

/// Where the bottom edge of the view is: `depth` below the top of the message at `index`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Foot {
    pub(super) index: usize,
    pub(super) depth: f32,
}

#[derive(Debug, Default)]
pub(super) struct Scroll {
    /// `None` until the first update, which starts at the newest message.
    pub(super) foot: Option<Foot>,
    /// The height of the view when it was last arranged.
    pub(super) view_height: Option<f32>,
    /// Whether the player has left the newest message. Otherwise the view follows those that come.
    is_held: bool,
    wanted: Option<Wanted>,
}

/// What the player has asked for since the last update.
#[derive(Debug, Clone, Copy)]
enum Wanted {
    By(f32),
    Share(f32),
}

/// Lengths that differ by less than this look the same.
const SLACK: f32 = 0.5;
/// With more new messages than this, the view jumps to the last instead of gliding.
const MOST_GLIDED: usize = 3;

impl Foot {
    fn at_end_of(index: usize, messages: &mut impl Heights) -> Self {
        Self { index, depth: messages.height(index) }
    }

    /// Moves down by `length`, or up if that is negative, and stops at either end.
    fn move_by(&mut self, length: f32, messages: &mut impl Heights) {
        self.depth += length;
        while self.depth <= 0.0 && self.index > 0 {
            self.index -= 1;
            self.depth += messages.height(self.index);
        }
        let mut height = messages.height(self.index);
        while self.depth > height && self.index + 1 < messages.count() {
            self.depth -= height;
            self.index += 1;
            height = messages.height(self.index);
        }
        self.depth = self.depth.min(height).max(0.0);
    }

    /// The height of what lies below it. `None` if that is more than a few messages.
    fn below(self, messages: &mut impl Heights) -> Option<f32> {
        let rest = self.index..messages.count();
        (rest.len() <= MOST_GLIDED + 1)
            .then(|| rest.map(|index| messages.height(index)).sum::<f32>() - self.depth)
    }

    /// The height of what lies above it. It stops counting at `enough`.
    fn above(self, enough: f32, messages: &mut impl Heights) -> f32 {
        let mut height = self.depth;
        for index in (0..self.index).rev() {
            if height >= enough {
                break;
            }
            height += messages.height(index);
        }
        height
    }
}

impl Scroll {
    pub(super) fn is_following(&self) -> bool {
        !self.is_held
    }

    pub(super) fn follow(&mut self) {
        self.is_held = false;
        self.wanted = None;
    }

    pub(super) fn push(&mut self, length: f32) {
        let before = if let Some(Wanted::By(before)) = self.wanted { before } else { 0.0 };
        self.wanted = Some(Wanted::By(before + length)).filter(|_| length.is_finite());
    }

    pub(super) fn seek(&mut self, share: f32) {
        self.wanted = Some(Wanted::Share(share));
    }

    /// Moves as the player asked, or else by the share `glide` of the way to the newest message.
    /// It asks for the height of every message that may be in view afterwards.
    pub(super) fn update(&mut self, messages: &mut impl Heights, glide: f32, room: &Room<'_>) {
        let Some(last) = messages.count().checked_sub(1) else { return *self = Self::default() };
        let (tallest, wanted) = (room.inner_height(), self.wanted.take());
        // The gap above the first message is never in view.
        let view_height = self.view_height.unwrap_or(tallest) + room.column().gap;
        let known = self.foot.filter(|foot| foot.index <= last);
        let mut foot = known.unwrap_or_else(|| Foot::at_end_of(last, messages));
        match wanted {
            Some(Wanted::Share(share)) => {
                let place = share.clamp(0.0, 1.0) * (last + 1) as f32;
                let index = (place as usize).min(last);
                foot = Foot { index, depth: messages.height(index) * (place - index as f32) };
            }
            Some(Wanted::By(length)) => {
                foot.move_by(length.max(-4.0 * tallest).min(4.0 * tallest), messages);
            }
            None if self.is_held => foot.move_by(0.0, messages),
            None => match foot.below(messages).filter(|below| *below * (1.0 - glide) > SLACK) {
                Some(below) => foot.move_by(below * glide, messages),
                None => foot = Foot::at_end_of(last, messages),
            },
        }
        // The view stops at the first message. Only a chat that is following rises from its foot.
        let rises = room.arrangement.shape == Shape::Chat && wanted.is_none() && !self.is_held;
        let above = foot.above(tallest + room.column().gap, messages);
        if above < view_height && !rises {
            foot.move_by(view_height - above, messages);
        }
        if wanted.is_some() || self.is_held {
            self.is_held = foot.below(messages).is_none_or(|below| below > SLACK);
        }
        self.foot = Some(foot);
    }
}
