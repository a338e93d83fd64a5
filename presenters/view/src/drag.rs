//! Scrolling by a finger or a held button: telling a drag from a tap, and coasting after one.

use crate::math::{Rect, Vec2};

/// Something that can be dragged to scroll it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct ScrollArea {
    pub(crate) area: Rect,
    /// The track of its scroll bar, if that can be dragged.
    pub(crate) bar: Option<Rect>,
}

/// What a press on a [`ScrollArea`] comes to in one frame.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Gesture {
    /// It was let go where it began.
    Tap(Vec2),
    /// Scroll by this length. Negative is towards the top.
    Scroll(f32),
    /// The scroll bar is held at this share of its track.
    Seek(f32),
}

/// A press on a [`ScrollArea`], from when it begins until the scrolling stops.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Drag {
    /// It has yet to move from here, so it may be a tap.
    Pressed(Vec2),
    /// It is at this height. `speed` is how fast it scrolls, in units a second.
    Moving { y: f32, speed: f32 },
    /// It was let go at this speed.
    Coasting(f32),
    /// It holds the scroll bar with this track.
    OnBar(Rect),
}

/// How far a finger may slip in a tap, in logical pixels.
pub(crate) const SLIP: f32 = 8.0;
/// How far beside a scroll bar a finger still takes hold of it, in logical pixels.
const REACH: f32 = 8.0;
/// The seconds in which coasting slows to about a third.
const COAST: f32 = 0.3;
/// The speed below which coasting stops, in logical pixels a second.
const SLOWEST: f32 = 40.0;

impl Drag {
    /// A press that begins at `point`, if that is on `target`. `pixel` is the units to a logical pixel.
    pub(crate) fn begin(point: Vec2, target: ScrollArea, pixel: f32) -> Option<Self> {
        let bar = target.bar.filter(|bar| bar.expanded(Vec2::X * REACH * pixel).contains(point));
        bar.map(Self::OnBar).or(target.area.contains(point).then_some(Self::Pressed(point)))
    }

    /// Moves it on by a frame, with the pointer at `held` or else let go. Returns what it is
    /// afterwards, which is `None` once it is over, and what it does.
    pub(crate) fn step(
        self,
        held: Option<Vec2>,
        seconds: f32,
        pixel: f32,
    ) -> (Option<Self>, Option<Gesture>) {
        match (self, held) {
            (Self::Pressed(start), None) => (None, Some(Gesture::Tap(start))),
            (Self::Pressed(start), Some(now)) if start.distance(now) <= SLIP * pixel => {
                (Some(self), None)
            }
            (Self::Pressed(start), Some(_)) => {
                Self::Moving { y: start.y, speed: 0.0 }.step(held, seconds, pixel)
            }
            (Self::Moving { y, speed }, Some(now)) => {
                let length = y - now.y;
                let speed = if seconds > 0.0 { speed.midpoint(length / seconds) } else { speed };
                (Some(Self::Moving { y: now.y, speed }), Some(Gesture::Scroll(length)))
            }
            (Self::Moving { speed, .. } | Self::Coasting(speed), _) => {
                if speed.abs() < SLOWEST * pixel {
                    return (None, None);
                }
                let slower = speed * (-seconds / COAST).exp();
                (Some(Self::Coasting(slower)), Some(Gesture::Scroll((speed - slower) * COAST)))
            }
            (Self::OnBar(track), Some(now)) => {
                (Some(self), Some(Gesture::Seek((now.y - track.y) / track.h.max(1.0))))
            }
            (Self::OnBar(_), None) => (None, None),
        }
    }
}
