//! The panel of a bark: a bubble that makes way for others, or a mark at the edge.

use cueline::{Code, ConversationId, View};

use super::content::Heading;
use super::geometry::Geometry;
use super::room::Room;
use super::{Panel, PanelContext, backdrop};
use crate::Who;
use crate::math::{Rect, Vec2, vec2};
use crate::presenter::Bubble;
use crate::theme::{OutOfSight, Role};

/// The seconds before a bark that found no room tries again, so that it does not flicker.
const RETRY: f32 = 0.3;

/// What a bark shows in this frame.
pub(crate) enum BarkPlace {
    Hidden,
    Mark,
    Bubble(Bubble),
}

/// What the panel of a bark keeps from frame to frame.
#[derive(Debug, Clone, Copy)]
pub(super) struct BarkState {
    id: ConversationId,
    /// How far the bubble is from its speaker's own spot. `None` while it is not shown.
    shift: Option<Vec2>,
    /// The seconds until it looks for room again.
    pub(super) wait: f32,
    /// Where the speaker is, while a mark points at them.
    pub(super) mark: Option<Vec2>,
}

impl Panel {
    /// Lays a bark out as if it were alone. One whose speaker is out of sight is not laid out.
    pub(crate) fn arrange_bark(
        &mut self,
        view: View<'_>,
        by: Option<Who<'_>>,
        context: &mut PanelContext,
    ) -> BarkPlace {
        let last = self.bark.filter(|last| last.id == view.id());
        let wait = last.map_or(0.0, |last| last.wait);
        let state = self.bark.insert(BarkState { id: view.id(), shift: None, wait, mark: None });
        self.geometry = Geometry::default();
        let is_asking = view.menu().is_some() || view.question().is_some();
        let Some((line, _)) = view.line().filter(|_| !is_asking) else { return BarkPlace::Hidden };
        let Some(mut anchor) = context.anchor_of(line.speaker(), by) else {
            if !std::mem::replace(&mut self.is_absence_reported, true) {
                let who = line.speaker().map(|it| Who::Speaker(it.id())).or(by);
                let message = match who {
                    Some(who) => format!("{who} has not been placed, so their bark is not shown"),
                    None => "a bark's line has no speaker, so it needs `Bark::by`".to_owned(),
                };
                context.canvas.assets.problems.add(Code::UnknownSpeaker, "", message);
            }
            return BarkPlace::Hidden;
        };
        if !context.is_in_sight(anchor) {
            let look = context.theme.styled(context.theme.style_of(line, Role::Bark));
            let has_mark = anchor.is_present && look.bubble.out_of_sight == OutOfSight::Mark;
            state.mark = has_mark.then_some(anchor.at);
            return if has_mark { BarkPlace::Mark } else { BarkPlace::Hidden };
        }
        if wait > 0.0 || self.is_aside {
            return BarkPlace::Hidden;
        }
        anchor.at = context.canvas.snap_point(anchor.at);
        self.arrange_at(view, Heading::Line(line), Role::Bark, Some(anchor), context);
        let Some(home) = self.footprint() else { return BarkPlace::Hidden };

        let room = Room::new(self.arrangement, &context.theme, context.canvas.viewport());
        let reach = home.expanded(home.size() * vec2(0.75, 3.0));
        let screen = room.area.expanded(Vec2::Y * room.plate_height / 2.0);
        let (mut from, mut to) = (reach.point().max(screen.point()), reach.end().min(screen.end()));
        // It moves only away from its speaker, whom it would otherwise cover.
        if home.center().y < anchor.at.y {
            to.y = home.bottom();
        } else {
            from.y = home.top();
        }
        let gap = (room.padding / 3.0).max(2.0 * context.canvas.pixel()) * anchor.scale.max(1.0);
        let region = Rect::around([from, to]).combine_with(home);
        BarkPlace::Bubble(Bubble { home, region, gap, shift: last.and_then(|last| last.shift) })
    }

    /// Moves a bark's bubble to the place that it was given, or with `None` hides it for a moment.
    pub(crate) fn place_bark(&mut self, shift: Option<Vec2>, context: &PanelContext) {
        let Some((state, frame)) = self.bark.as_mut().zip(self.geometry.frame) else { return };
        state.shift = shift;
        let Some((shift, anchor)) = shift.zip(self.anchor) else {
            state.wait = RETRY;
            self.geometry = Geometry::default();
            return;
        };
        let room = Room::new(self.arrangement, &context.theme, context.canvas.viewport());
        let corner = context.canvas.snap_point(frame.point() + shift / anchor.scale);
        self.geometry.move_bubble(corner - frame.point(), anchor.at, &room);
    }

    /// Whether it is a bark that has no bubble now. Its bubble opens anew when it gets one.
    pub(super) fn is_unseen_bark(&self) -> bool {
        self.bark.is_some_and(|state| state.shift.is_none())
    }
}

/// Paints a small sign at the edge of the screen, which points at a speaker who is beyond it.
pub(super) fn paint_mark(view: View<'_>, speaker: Vec2, context: &mut PanelContext) {
    let PanelContext { theme, canvas, .. } = context;
    let look = theme.styled(view.line().and_then(|(line, _)| theme.style_of(line, Role::Bark)));
    let radius = look.text.size * 0.6;
    let inset = Vec2::splat(radius * 1.25);
    let middle = canvas.snap_point(speaker.min(canvas.viewport().size - inset).max(inset));
    let disc = Rect::new(middle.x, middle.y, 0.0, 0.0).expanded(Vec2::splat(radius));
    backdrop(disc, radius, None, look, canvas);
    // It is narrow, so that it shows which of its corners is the point.
    let towards = (speaker - middle).normalize_or(Vec2::X) * radius;
    let needle = [vec2(0.75, 0.0), vec2(-0.5, 0.35), vec2(-0.5, -0.35)];
    canvas.triangle(needle.map(|corner| middle + towards.rotate(corner)), look.text.color);
}
