//! Keeps the bubbles of barks apart.
//!
//! A bubble stays where it was for as long as that place is free, and goes back to its speaker only
//! through free space. So bubbles never overlap, and a scene that stands still comes to rest.

use crate::math::{Rect, Vec2, vec2};

/// Lengths that differ by less than this are the same, but for rounding.
const ROUNDING: f32 = 0.01;
/// How fast a bubble goes back to its speaker, in its own heights a second.
const HOMING_SPEED: f32 = 5.0;

/// A bubble that needs a place.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Bubble {
    /// Where it would be if it were alone.
    pub(crate) home: Rect,
    /// What it has to stay inside. `home` does.
    pub(crate) region: Rect,
    /// The least space between it and anything else.
    pub(crate) gap: f32,
    /// How far from home it was in the last frame, and is once it has been placed. `None` if there is no room for it.
    pub(crate) shift: Option<Vec2>,
}

impl Bubble {
    fn area(&self) -> Option<Rect> {
        Some(self.home.offset(self.shift?))
    }

    fn is_free(&self, shift: Vec2, taken: impl IntoIterator<Item = Rect>) -> bool {
        let padded = self.home.offset(shift).expanded(Vec2::splat(self.gap - ROUNDING));
        !taken.into_iter().any(|other| other.overlaps(&padded))
    }

    fn within_region(&self, shift: Vec2) -> Vec2 {
        let least = self.region.point() - self.home.point();
        shift.min(least + self.region.size() - self.home.size()).max(least)
    }

    /// The free place that is nearest to where it was. On each axis, that place is either where the
    /// bubble was or against something, so only those need trying.
    fn nearest_free(&self, taken: &[Rect]) -> Option<Vec2> {
        let start = self.within_region(self.shift.unwrap_or_default());
        if self.is_free(start, taken.iter().copied()) {
            return Some(start);
        }
        let reach = self.region.expanded(Vec2::splat(self.gap));
        let near = || taken.iter().copied().filter(|other| other.overlaps(&reach));
        let stops = || {
            let against = near().flat_map(|other| {
                let before = other.point() - self.home.size() - self.gap;
                [before, other.point() + other.size() + self.gap].map(|it| it - self.home.point())
            });
            against.chain([start])
        };
        let mut best: Option<Vec2> = None;
        for shift in stops().flat_map(|across| stops().map(move |down| vec2(across.x, down.y))) {
            if best.is_none_or(|best| start.distance_squared(shift) < start.distance_squared(best))
                && self.within_region(shift).abs_diff_eq(shift, ROUNDING)
                && self.is_free(shift, near())
            {
                best = Some(shift);
            }
        }
        best
    }
}

/// Gives each bubble a place clear of `taken` and of the bubbles before it, `seconds` after the last frame.
pub(super) fn place<T>(bubbles: &mut [(T, Bubble)], taken: &mut Vec<Rect>, seconds: f32) {
    let fixed = taken.len();
    for (_, bubble) in &mut *bubbles {
        bubble.shift = bubble.nearest_free(taken);
        taken.extend(bubble.area());
    }
    taken.truncate(fixed);
    for index in 0..bubbles.len() {
        let bubble = bubbles[index].1;
        let Some(shift) = bubble.shift.filter(|shift| *shift != Vec2::ZERO) else { continue };
        let others = || {
            let others = bubbles.iter().enumerate().filter(|(other, _)| *other != index);
            others.filter_map(|(_, (_, other))| other.area()).chain(taken.iter().copied())
        };
        let step = -shift.clamp_length_max(HOMING_SPEED * bubble.home.h * seconds);
        let steps =
            [step, step * Vec2::Y, step * Vec2::X].into_iter().filter(|it| *it != Vec2::ZERO);
        let moved = steps.map(|step| shift + step).find(|shift| bubble.is_free(*shift, others()));
        bubbles[index].1.shift = moved.or(Some(shift));
    }
}
