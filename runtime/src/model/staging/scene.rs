//! What is on stage once every move and fade is over. Saves hold this.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Direction, Mistake, NONE, Setup, art_name};
use crate::base::color::Color;
use crate::base::diagnostic::Code;
use crate::model::line::{AvatarKind, Line};

/// The most figures that are on stage at once.
const MOST_FIGURES: usize = 32;

/// What is on stage once every move and fade is over. Every name in it is in lower case.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Scene {
    /// The name of the backdrop.
    pub backdrop: Option<String>,
    /// The figures, from back to front.
    pub figures: Vec<Figure>,
    /// The colour that the screen has faded to.
    pub fade: Option<Color>,
    /// The music that loops.
    pub music: Option<Track>,
    /// The ambience that loops.
    pub ambience: Option<Track>,
    turn: Option<Turn>,
}

/// Someone who is on stage.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Figure {
    /// The name that `show` gave.
    pub name: String,
    /// The name of its place.
    pub place: String,
    /// The face that `show` gave, which it wears while it has no expression.
    pub face: Option<String>,
    /// The expression of its latest line.
    pub expression: Option<String>,
}

/// A sound that loops.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Track {
    /// Its name.
    pub name: String,
    /// A multiple of its file's own volume.
    pub volume: f32,
}

/// Where a [`Track`] plays. Each channel has one at a time, or two while they crossfade.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Channel {
    /// What `music` plays.
    Music,
    /// What `ambience` plays.
    Ambience,
}

/// Who has the latest line.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
struct Turn {
    /// What their figure may be called.
    names: Vec<String>,
    /// The face that their avatar names for each expression.
    faces: BTreeMap<String, String>,
    expression: Option<String>,
    /// Whether the expression is a marker's, and no longer the line's own.
    is_marked: bool,
    /// Whether the line has been left.
    is_over: bool,
}

impl Scene {
    /// The figure of this name, if it is on stage.
    pub fn figure(&self, name: &str) -> Option<&Figure> {
        self.figures.iter().find(|figure| figure.name == name)
    }

    /// The figure of whoever has the latest line, if it is on stage.
    pub fn speaker(&self) -> Option<&Figure> {
        self.turn.as_ref()?.names.iter().find_map(|name| self.figure(name))
    }

    /// Whether someone other than this figure has the latest line. Narration dims nobody.
    pub(crate) fn is_dimmed(&self, name: &str) -> bool {
        self.turn.is_some() && self.speaker().is_none_or(|speaker| speaker.name != name)
    }

    pub(crate) fn direct(&mut self, direction: &Direction, setup: &Setup) -> Result<(), Mistake> {
        match direction {
            Direction::Backdrop(name) => self.backdrop.clone_from(name),
            Direction::Show { who, place, face, .. } => {
                let figure = self.bring_on(who, setup)?;
                if let Some(place) = place {
                    figure.place.clone_from(place);
                }
                if let Some(face) = face {
                    figure.face = (face != NONE).then(|| face.clone());
                    figure.expression = None;
                }
                self.wear_expression();
            }
            Direction::Hide { who, .. } => {
                self.figures.retain(|figure| who.as_ref().is_some_and(|who| *who != figure.name));
            }
            Direction::Move { who, to } => {
                let absent = || format!("`{who}` is not on stage, so `show` them first");
                let figure = self.figure_mut(who);
                figure.ok_or_else(|| Mistake::new(Code::BadValue, absent()))?.place.clone_from(to);
            }
            Direction::Shake(_) => {}
            Direction::Fade(color) => self.fade = *color,
            Direction::Play(Channel::Music, track) => self.music.clone_from(track),
            Direction::Play(Channel::Ambience, track) => self.ambience.clone_from(track),
        }
        Ok(())
    }

    fn figure_mut(&mut self, name: &str) -> Option<&mut Figure> {
        self.figures.iter_mut().find(|figure| figure.name == name)
    }

    /// The figure of this name. One that is new stands at its own place, or at the first free one.
    fn bring_on(&mut self, name: &str, setup: &Setup) -> Result<&mut Figure, Mistake> {
        let index =
            self.figures.iter().position(|it| it.name == name).unwrap_or(self.figures.len());
        if index == self.figures.len() && index >= MOST_FIGURES {
            let message = format!("the stage has the limit of {MOST_FIGURES} figures already");
            return Err(Mistake::new(Code::Limit, message));
        }
        if index == self.figures.len() {
            let own = setup.figures.get(name).and_then(|figure| figure.place.as_deref());
            let crowd = |place: &&str| self.figures.iter().filter(|it| it.place == *place).count();
            let place = own.or_else(|| Setup::usual_places().min_by_key(crowd)).unwrap_or_default();
            self.figures.push(Figure {
                name: name.into(),
                place: place.into(),
                ..Figure::default()
            });
        }
        Ok(&mut self.figures[index])
    }

    /// Gives the turn to the speaker of a line or a prompt.
    pub(crate) fn begin_line(&mut self, line: &Line) {
        self.turn = line.speaker().map(|speaker| {
            let avatar = speaker.avatar().filter(|avatar| avatar.kind == AvatarKind::Figure);
            let names = avatar.map(|it| it.reference.as_str()).into_iter();
            // The name to show is left out, since the stage is the same in every locale.
            let mut names =
                Vec::from_iter(names.chain([speaker.id(), speaker.source_name()]).map(art_name));
            names.dedup();
            let faces = avatar.into_iter().flat_map(|avatar| avatar.expressions.iter());
            let faces = faces.map(|(name, face)| (name.into(), art_name(&face.to_string())));
            Turn { names, faces: faces.collect(), ..Turn::default() }
        });
        self.express(line.expression());
    }

    /// Follows a reload or a change of locale. A speaker keeps the face that a marker has given them.
    pub(crate) fn reword_line(&mut self, line: &Line) {
        let Some(before) = self.turn.clone().filter(|turn| turn.is_over || turn.is_marked) else {
            return self.begin_line(line);
        };
        if !before.is_over {
            self.begin_line(line);
            if let Some(turn) = self.turn.as_mut().filter(|turn| turn.names == before.names) {
                *turn = before;
            }
            self.wear_expression();
        }
    }

    /// Follows an `[expression=…/]` in the line that is under way.
    pub(crate) fn mark_expression(&mut self, expression: Option<&str>) {
        self.turn.iter_mut().for_each(|turn| turn.is_marked = true);
        self.express(expression);
    }

    /// Changes the expression of the line that is under way.
    fn express(&mut self, expression: Option<&str>) {
        if let Some(turn) = self.turn.as_mut().filter(|turn| !turn.is_over) {
            let face = |name: &str| turn.faces.get(name).cloned().unwrap_or_else(|| art_name(name));
            turn.expression = expression.map(face);
        }
        self.wear_expression();
    }

    fn wear_expression(&mut self) {
        let Some(turn) = self.turn.as_ref().filter(|turn| !turn.is_over) else { return };
        let index = |name: &String| self.figures.iter().position(|figure| figure.name == *name);
        if let Some(index) = turn.names.iter().find_map(index) {
            self.figures[index].expression.clone_from(&turn.expression);
        }
    }

    /// The line is left. Its speaker stays lit until the next one.
    pub(crate) fn leave_line(&mut self) {
        self.turn.iter_mut().for_each(|turn| turn.is_over = true);
    }

    /// Nobody is speaking any more.
    pub(crate) fn end_turn(&mut self) {
        self.turn = None;
    }

    /// Takes over what an edit has changed: `old` and `new` are what the scripts came to before and
    /// after it. Whatever differs from `old` was reached some other way, and stays.
    pub(crate) fn merge(&mut self, old: &Self, new: &Self) {
        fn follow<T: PartialEq + Clone>(own: &mut T, old: &T, new: &T) {
            if own == old {
                own.clone_from(new);
            }
        }
        follow(&mut self.backdrop, &old.backdrop, &new.backdrop);
        follow(&mut self.fade, &old.fade, &new.fade);
        follow(&mut self.music, &old.music, &new.music);
        follow(&mut self.ambience, &old.ambience, &new.ambience);
        self.figures
            .retain(|own| old.figure(&own.name).is_none() || new.figure(&own.name).is_some());
        for figure in &new.figures {
            match (self.figure_mut(&figure.name), old.figure(&figure.name)) {
                (Some(own), Some(was)) => {
                    follow(&mut own.place, &was.place, &figure.place);
                    follow(&mut own.face, &was.face, &figure.face);
                }
                (None, None) => self.figures.push(figure.clone()),
                _ => {}
            }
        }
        self.wear_expression();
    }
}
