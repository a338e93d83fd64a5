//! Where speakers are on screen, so that bubbles can follow them.

use std::collections::HashMap;

use cueline::{ActorId, Avatar, AvatarKind, BeatKind, Code, Phase, Speaker, View};
use macroquad::camera::Camera;
use macroquad::math::{Rect, Vec2, vec2};

use crate::assets::Problems;

/// Someone in the scene: a speaker's id or name, or the game's own id from a conversation's cast.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Who<'a> {
    /// Whoever has this id, name or `figure=` in the script.
    Speaker(&'a str),
    /// Whoever a conversation casts as this.
    Actor(ActorId),
}

impl<'a> From<&'a str> for Who<'a> {
    fn from(speaker: &'a str) -> Self {
        Self::Speaker(speaker)
    }
}

impl From<ActorId> for Who<'_> {
    fn from(actor: ActorId) -> Self {
        Self::Actor(actor)
    }
}

impl Who<'_> {
    fn is(self, speaker: &Speaker) -> bool {
        match self {
            Self::Speaker(key) => names(speaker).any(|name| name == key),
            Self::Actor(actor) => speaker.actor() == Some(actor),
        }
    }
}

fn figure_of(speaker: &Speaker) -> Option<&Avatar> {
    speaker.avatar().filter(|avatar| avatar.kind == AvatarKind::Figure)
}

/// What the game may call a speaker, in every locale.
fn names(speaker: &Speaker) -> impl Iterator<Item = &str> {
    figure_of(speaker).map(|figure| figure.reference.as_str()).into_iter().chain(speaker.keys())
}

#[derive(Debug, Clone, Copy)]
struct Spot {
    at: Vec2,
    is_present: bool,
}

/// The point over each actor's head that a bubble's tail points at.
#[derive(Debug, Default)]
pub struct Actors {
    speakers: HashMap<String, Spot>,
    actors: HashMap<ActorId, Spot>,
}

impl Actors {
    /// Says where someone is, in the window's logical pixels. Call it whenever they or the camera move.
    pub fn place<'a>(&mut self, who: impl Into<Who<'a>>, at: Vec2) {
        let (who, spot) = (who.into(), Spot { at, is_present: true });
        match (self.spot(who), who) {
            _ if !at.is_finite() => {}
            (Some(known), _) => *known = spot,
            (None, Who::Speaker(key)) => _ = self.speakers.insert(key.to_owned(), spot),
            (None, Who::Actor(actor)) => _ = self.actors.insert(actor, spot),
        }
    }

    /// The same for a point in the world. `shown_in` is the part of the window that the camera's
    /// picture fills: all of it, its viewport, or where its render target is drawn. Give that a
    /// negative height, from its bottom edge, if the target is drawn flipped.
    pub fn place_in_world<'a>(
        &mut self,
        who: impl Into<Who<'a>>,
        at: impl Into<macroquad::math::Vec3>,
        camera: &dyn Camera,
        shown_in: Rect,
    ) {
        let clip = camera.matrix().project_point3(at.into());
        // A texture's first row is at the bottom of clip space, and a window's at the top.
        let down = if camera.render_pass().is_some() { clip.y } else { -clip.y };
        self.place(who, shown_in.point() + (vec2(clip.x, down) + 1.0) / 2.0 * shown_in.size());
    }

    /// Says that someone has left the scene. A bubble of theirs stays where they last were.
    pub fn remove<'a>(&mut self, who: impl Into<Who<'a>>) {
        if let Some(spot) = self.spot(who.into()) {
            spot.is_present = false;
        }
    }

    fn spot(&mut self, who: Who<'_>) -> Option<&mut Spot> {
        match who {
            Who::Speaker(key) => self.speakers.get_mut(key),
            Who::Actor(actor) => self.actors.get_mut(&actor),
        }
    }

    fn of(&self, speaker: Option<&Speaker>) -> Option<Spot> {
        let speaker = speaker?;
        let named = || names(speaker).find_map(|name| self.speakers.get(name));
        speaker.actor().and_then(|actor| self.actors.get(&actor)).or_else(named).copied()
    }

    pub(crate) fn is_present(&self, speaker: Option<&Speaker>) -> bool {
        self.of(speaker).is_some_and(|spot| spot.is_present)
    }

    /// Where a speaker is or last was.
    pub(crate) fn last_place(&self, speaker: Option<&Speaker>) -> Option<Vec2> {
        self.of(speaker).map(|spot| spot.at)
    }

    /// Reports that a speaker has a bubble but is not in the scene.
    pub(crate) fn report_absent(&self, speaker: &Speaker, problems: &mut Problems) {
        let place = if self.of(Some(speaker)).is_some() {
            "stays where they last were"
        } else {
            "is at the theme's anchor"
        };
        problems.add(
            Code::UnknownSpeaker,
            "",
            format!("`{}` is not in the scene, so their bubble {place}", speaker.id()),
        );
    }
}

/// How someone who is already in the scene should look, while their line is on screen.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Figure<'a> {
    /// Their face: the line's, or that of the last `[expression=…/]` that the reveal has reached.
    /// Where a `figure=` has a `face.NAME=KEY` for it, it is that key.
    pub expression: Option<&'a str>,
    /// Whether their words are appearing.
    pub is_speaking: bool,
}

impl<'a> Figure<'a> {
    /// `None` unless the line or the prompt that `view` shows is theirs.
    pub fn of<'w>(who: impl Into<Who<'w>>, view: View<'a>) -> Option<Self> {
        let prompt = view.menu().map(|(menu, _)| &menu.prompt);
        let prompt = prompt.or(view.question().map(|question| &question.prompt));
        let (speaker, figure) = match prompt.and_then(|it| Some((it.speaker()?, it.expression()))) {
            Some((speaker, expression)) => (speaker, Self { expression, is_speaking: false }),
            None => (view.line()?.0.speaker()?, Self::speaking(view)?),
        };
        let own = |face| figure_of(speaker)?.expressions.text(face);
        let expression = figure.expression.map(|face| own(face).unwrap_or(face));
        who.into().is(speaker).then_some(Self { expression, ..figure })
    }

    pub(crate) fn speaking(view: View<'a>) -> Option<Self> {
        let (line, reveal) = view.line()?;
        let mut reached =
            line.text().beats().iter().rev().filter(|beat| beat.at <= reveal.revealed());
        let changed = reached.find_map(|beat| match &beat.kind {
            BeatKind::Marker(tag) if tag.name() == "expression" => {
                tag.properties().text("expression")
            }
            _ => None,
        });
        Some(Self {
            expression: changed.or(line.expression()),
            is_speaking: view.phase() == Phase::Typing && view.controls().is_running(),
        })
    }
}
