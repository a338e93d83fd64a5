//! Where speakers are on screen, so that bubbles can follow them.

use std::collections::HashMap;

use cueline::{ActorId, Avatar, AvatarKind, BeatKind, Code, Phase, Speaker, View};

use crate::assets::Problems;
use crate::math::Vec2;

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
struct Position {
    at: Vec2,
    is_present: bool,
}

/// The point over each actor's head that a bubble's tail points at.
#[derive(Debug, Default)]
pub struct Actors {
    speakers: HashMap<String, Position>,
    actors: HashMap<ActorId, Position>,
}

impl Actors {
    /// Says where someone is, in the window's logical pixels. Call it whenever they or the camera move.
    pub fn place<'a>(&mut self, who: impl Into<Who<'a>>, at: Vec2) {
        let (who, position) = (who.into(), Position { at, is_present: true });
        match (self.position(who), who) {
            _ if !at.is_finite() => {}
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

    fn position(&mut self, who: Who<'_>) -> Option<&mut Position> {
        match who {
            Who::Speaker(key) => self.speakers.get_mut(key),
            Who::Actor(actor) => self.actors.get_mut(&actor),
        }
    }

    fn of(&self, speaker: Option<&Speaker>) -> Option<Position> {
        let speaker = speaker?;
        let named = || names(speaker).find_map(|name| self.speakers.get(name));
        speaker.actor().and_then(|actor| self.actors.get(&actor)).or_else(named).copied()
    }

    pub(crate) fn is_present(&self, speaker: Option<&Speaker>) -> bool {
        self.of(speaker).is_some_and(|position| position.is_present)
    }

    /// Where a speaker is or last was.
    pub(crate) fn last_place(&self, speaker: Option<&Speaker>) -> Option<Vec2> {
        self.of(speaker).map(|position| position.at)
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
