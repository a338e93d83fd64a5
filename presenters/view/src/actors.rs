//! Where speakers are on screen, so that bubbles can follow them.

use std::collections::HashMap;
use std::fmt;

use cueline::{ActorId, Avatar, AvatarKind, BeatKind, Code, Phase, Speaker, View};
use serde::{Deserialize, Serialize};

use crate::assets::Problems;
use crate::canvas::{Canvas, Transform};
use crate::math::{Rect, Vec2};
use crate::text::is_bitmap;
use crate::theme::Look;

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

impl fmt::Display for Who<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Speaker(name) => write!(f, "`{name}`"),
            Self::Actor(ActorId(number)) => write!(f, "actor {number}"),
        }
    }
}

/// A [`Who`] that can be kept, and saved.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Someone {
    Speaker(String),
    Actor(ActorId),
}

impl Someone {
    pub(crate) fn who(&self) -> Who<'_> {
        match self {
            Self::Speaker(name) => Who::Speaker(name),
            Self::Actor(actor) => Who::Actor(*actor),
        }
    }
}

impl From<Who<'_>> for Someone {
    fn from(who: Who<'_>) -> Self {
        match who {
            Who::Speaker(name) => Self::Speaker(name.to_owned()),
            Who::Actor(actor) => Self::Actor(actor),
        }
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

/// The point that a bubble or a label belongs to. [`Actors`] has it in the window's logical pixels,
/// and panels have it in the theme's units.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Anchor {
    pub(crate) at: Vec2,
    /// The length of one of the theme's units here.
    pub(crate) scale: f32,
    /// `None` unless it is in the world.
    pub(crate) depth: Option<f32>,
    pub(crate) is_present: bool,
    /// Whether it is a chin, so that a bubble above it would hide the face.
    pub(crate) is_chin: bool,
}

impl Anchor {
    /// A point on the screen.
    pub(crate) fn flat(at: Vec2) -> Self {
        Self { at, scale: 1.0, depth: None, is_present: true, is_chin: false }
    }

    /// Where an area ends up, once it is scaled about this point.
    pub(crate) fn scaled(self, area: Rect) -> Rect {
        if self.scale == 1.0 { area } else { self.transform().rect(area) }
    }

    /// The point that scaling takes to `point`.
    pub(crate) fn unscaled(self, point: Vec2) -> Vec2 {
        if self.scale == 1.0 { point } else { self.at + (point - self.at) / self.scale }
    }

    /// Scales the quads that were painted since a mark.
    pub(crate) fn scale_quads(self, since: usize, canvas: &mut Canvas) {
        if self.scale != 1.0 {
            canvas.transform(since, self.transform());
        }
    }

    /// How many times finer than the screen's its pixels have to be, to stay sharp once it is
    /// scaled. It goes by whole steps, so that a camera that zooms seldom causes a new layout.
    pub(crate) fn oversampling(self, look: &Look) -> f32 {
        if self.scale <= 1.1
            || look.screen.pixel_art
            || look.font.files.iter().any(|it| is_bitmap(it))
        {
            1.0
        } else {
            (self.scale - 0.1).ceil().min(4.0)
        }
    }

    fn transform(self) -> Transform {
        Transform { pivot: self.at, scale: self.scale, ..Transform::NONE }
    }
}

/// The point over each actor's head that a bubble's tail points at.
///
/// ```
/// # fn frame(dialogue: &mut cueline_view::Dialogue) {
/// use cueline_view::math::vec2;
///
/// dialogue.presenter_mut().actors_mut().place("oda", vec2(320.0, 180.0));
/// # }
/// ```
#[derive(Debug, Default)]
pub struct Actors {
    speakers: HashMap<String, Anchor>,
    actors: HashMap<ActorId, Anchor>,
    /// Staging's figures. Their lines are in the box unless something asks for a bubble.
    staged: Vec<(String, Anchor)>,
}

impl Actors {
    /// Says where someone is, in the window's logical pixels. Call it whenever they or the camera move.
    pub fn place<'a>(&mut self, who: impl Into<Who<'a>>, at: Vec2) {
        self.set(who.into(), Anchor::flat(at));
    }

    /// Says where someone is as [`place`](Self::place) does, and puts their bubbles and labels in
    /// the world. Those are in a [layer](crate::Frame::layers) at `depth`, in front of lesser
    /// depths. One of the theme's units is `unit` logical pixels long there, so they scale with the camera.
    pub fn place_at_depth<'a>(&mut self, who: impl Into<Who<'a>>, at: Vec2, depth: f32, unit: f32) {
        self.set(who.into(), Anchor { scale: unit, depth: Some(depth), ..Anchor::flat(at) });
    }

    fn set(&mut self, who: Who<'_>, position: Anchor) {
        let is_usable = position.at.is_finite()
            && position.scale.is_finite()
            && !position.depth.is_some_and(f32::is_nan);
        match (self.position(who), who) {
            _ if !is_usable => {}
            (Some(known), _) => *known = position,
            (None, Who::Speaker(key)) => _ = self.speakers.insert(key.to_owned(), position),
            (None, Who::Actor(actor)) => _ = self.actors.insert(actor, position),
        }
    }

    /// Says that someone has left the scene. A bubble of theirs stays where they last were.
    pub fn remove<'a>(&mut self, who: impl Into<Who<'a>>) {
        if let Some(position) = self.position(who.into()) {
            position.is_present = false;
        }
    }

    fn position(&mut self, who: Who<'_>) -> Option<&mut Anchor> {
        match who {
            Who::Speaker(key) => self.speakers.get_mut(key),
            Who::Actor(actor) => self.actors.get_mut(&actor),
        }
    }

    pub(crate) fn find(&self, who: Who<'_>) -> Option<Anchor> {
        match who {
            Who::Speaker(key) => self.speakers.get(key).copied().or_else(|| self.staged(key)),
            Who::Actor(actor) => self.actors.get(&actor).copied(),
        }
    }

    /// Says where the chin of each of staging's figures is. The same figures again allocate nothing.
    pub(crate) fn set_staged<'a>(&mut self, chins: impl Iterator<Item = (&'a str, Vec2)>) {
        let mut count = 0;
        for (name, at) in chins {
            match self.staged.get_mut(count) {
                Some((own, anchor)) if own == name => anchor.at = at,
                _ => self
                    .staged
                    .insert(count, (name.to_owned(), Anchor { is_chin: true, ..Anchor::flat(at) })),
            }
            count += 1;
        }
        self.staged.truncate(count);
    }

    fn staged(&self, key: &str) -> Option<Anchor> {
        let is_called = |name: &str| name.chars().eq(key.chars().flat_map(char::to_lowercase));
        self.staged.iter().find(|(name, _)| is_called(name)).map(|(_, anchor)| *anchor)
    }

    /// Where a speaker is or last was.
    pub(crate) fn of(&self, speaker: Option<&Speaker>) -> Option<Anchor> {
        self.placed(speaker).or_else(|| names(speaker?).find_map(|name| self.staged(name)))
    }

    /// Where the game last placed a speaker.
    fn placed(&self, speaker: Option<&Speaker>) -> Option<Anchor> {
        let speaker = speaker?;
        let named = || names(speaker).find_map(|name| self.speakers.get(name));
        speaker.actor().and_then(|actor| self.actors.get(&actor)).or_else(named).copied()
    }

    pub(crate) fn is_present(&self, speaker: Option<&Speaker>) -> bool {
        self.placed(speaker).is_some_and(|position| position.is_present)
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
