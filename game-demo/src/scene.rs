//! The places and their cast, as `scene.toml` has them.

use cueline::{Code, Color, Diagnostic, Expression, Project, Severity, Variables};
use macroquad::math::{Vec2, vec2};
use serde::de::Error;
use serde::{Deserialize, Deserializer};

/// The width and height of a place, in its own units.
pub const SIZE: Vec2 = vec2(960.0, 540.0);
/// How near the player must be to talk.
const REACH: f32 = 100.0;

/// The whole world. A picture is named by its path in the project, without `.png`.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scene {
    /// Who walks about.
    pub player: Player,
    /// From left to right. There is at least one.
    #[serde(deserialize_with = "some_places")]
    places: Vec<Place>,
}

/// The player's figure.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Player {
    /// Their name in the scripts.
    pub speaker: String,
    /// There is also one that ends in `_talking`, and one in `_walking`.
    pub picture: String,
    /// The y of their feet.
    pub ground: f32,
    /// The height of the picture.
    pub height: f32,
}

/// One screen.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Place {
    /// What `do go` calls it.
    pub id: String,
    /// The picture behind everything.
    pub backdrop: String,
    /// A conversation that plays by itself now and then.
    pub ambient: Option<String>,
    /// The areas that glint, each as x, y, width and height.
    pub water: Vec<[f32; 4]>,
    /// From back to front.
    pub things: Vec<Thing>,
    /// Lights and fog.
    pub glows: Vec<Glow>,
    /// A lighthouse's.
    pub beam: Option<Beam>,
}

/// A character or a prop.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Thing {
    /// A speaker also has one that ends in `_talking`.
    pub picture: String,
    /// The middle of its bottom edge.
    pub at: [f32; 2],
    /// The height of the picture.
    pub height: f32,
    /// Its id or name in the scripts.
    pub speaker: Option<String>,
    /// The conversation that talking to it starts.
    pub talk: Option<String>,
    /// How far it rises and falls.
    #[serde(default)]
    pub bob: f32,
    /// Where a dial takes it.
    pub glide: Option<Glide>,
    /// It is there only while this holds.
    #[serde(default, deserialize_with = "condition")]
    when: Option<Expression>,
}

/// Where a thing is, and how large, once a dial is at 1.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Glide {
    /// The dial's name.
    pub dial: String,
    /// The middle of its bottom edge.
    pub to: [f32; 2],
    /// The height of its picture.
    pub height: f32,
}

/// A soft oval.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Glow {
    /// Its middle.
    pub at: [f32; 2],
    /// Its two radii.
    pub size: [f32; 2],
    /// The colour of its middle.
    pub color: Color,
    /// The part of its opacity that comes and goes.
    #[serde(default)]
    pub flicker: f32,
    /// How far it wanders sideways.
    #[serde(default)]
    pub drift: f32,
    /// A dial that multiplies its opacity.
    pub dial: Option<String>,
}

/// A turning light.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Beam {
    /// Its lamp.
    pub at: [f32; 2],
    /// The dial that gives its brightness.
    pub dial: String,
}

fn condition<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Expression>, D::Error> {
    let parsed = String::deserialize(from)?.parse::<Expression>();
    parsed.map(Some).map_err(|problem| D::Error::custom(problem.message))
}

fn some_places<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<Place>, D::Error> {
    let places = Some(Vec::deserialize(from)?).filter(|places| !places.is_empty());
    places.ok_or_else(|| D::Error::custom("a scene needs a place"))
}

impl Scene {
    /// Its path in the project.
    pub const FILE: &str = "scene.toml";

    /// Reads it from a project's files as they are now.
    ///
    /// # Errors
    /// It is missing, or has a mistake.
    pub fn of(project: &Project) -> Result<Self, Diagnostic> {
        let missing = Diagnostic::new(Severity::Error, Code::Missing, Self::FILE, "it is missing");
        let source = project.source(Self::FILE).ok_or(missing)??;
        toml::from_str(source.text()).map_err(|error| {
            let span = error.span().unwrap_or_default();
            source.diagnostic(Severity::Error, Code::BadValue, span, error.message())
        })
    }

    /// Every place, from left to right.
    pub fn places(&self) -> &[Place] {
        &self.places
    }

    /// The place with this id, or else the last.
    pub fn place(&self, id: &str) -> &Place {
        &self.places[self.index(id)]
    }

    /// The place and the x of whoever starts this conversation.
    pub fn home_of(&self, talk: &str) -> Option<(&Place, f32)> {
        self.places.iter().find_map(|place| {
            let thing = place.things.iter().find(|thing| thing.talk.as_deref() == Some(talk))?;
            Some((place, thing.at[0]))
        })
    }

    pub(crate) fn beside(&self, id: &str, direction: f32) -> Option<&Place> {
        let step = Some(direction as isize).filter(|step| *step != 0)?;
        self.places.get(self.index(id).checked_add_signed(step)?)
    }

    fn index(&self, id: &str) -> usize {
        self.places.iter().position(|place| place.id == id).unwrap_or(self.places.len() - 1)
    }
}

impl Place {
    /// The things that are there now. A condition that fails counts as true, as in a script.
    pub fn present(&self, mut variables: Variables<'_>) -> Vec<&Thing> {
        let mut holds = |when| variables.evaluate(when).map_or(true, |value| value.is_truthy());
        self.things.iter().filter(|thing| thing.when.as_ref().is_none_or(&mut holds)).collect()
    }
}

impl Thing {
    /// The nearest of `things` that someone at `x` can talk to.
    pub fn near<'a>(things: &[&'a Self], x: f32) -> Option<&'a Self> {
        let distance = |thing: &Self| (thing.at[0] - x).abs();
        let near = things.iter().filter(|thing| thing.talk.is_some() && distance(thing) < REACH);
        near.min_by(|one, other| distance(one).total_cmp(&distance(other))).copied()
    }
}
