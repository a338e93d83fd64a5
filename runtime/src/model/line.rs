//! What a conversation shows: lines, menus and questions, with their values filled in.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::base::color::Color;
use crate::base::key::Key;
use crate::base::value::{Fields, Name};
use crate::model::markup::{BeatKind, RichText};
use crate::model::script::SpeakerDef;

/// One line, as it is shown.
///
/// ```
/// let line = cueline::Line::new(Some("Oda"), "The tide is out.".into());
/// assert_eq!(line.speaker().map(|speaker| speaker.name()), Some("Oda"));
/// assert_eq!(line.to_string(), "Oda: The tide is out.");
/// ```
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Line {
    pub(crate) id: LineId,
    pub(crate) node: (Name, Name),
    pub(crate) speaker: Option<Speaker>,
    pub(crate) listener: Option<Box<Speaker>>,
    /// What stood before the words, where the text itself names the speaker.
    pub(crate) prefix: Option<Name>,
    pub(crate) text: RichText,
    pub(crate) expression: Option<Name>,
    pub(crate) view: Option<Name>,
    pub(crate) voice: Option<Name>,
    pub(crate) meta: Fields,
    pub(crate) was_seen: bool,
}

impl Line {
    /// A line outside any story, as a preview of a theme needs.
    pub fn new(speaker: Option<&str>, text: RichText) -> Self {
        Self { speaker: speaker.map(Speaker::named), text, ..Self::default() }
    }

    /// The id under which it is translated.
    pub fn id(&self) -> &LineId {
        &self.id
    }

    /// The id of its script.
    pub fn script(&self) -> &str {
        &self.node.0
    }

    /// The name of its node. That of a graph's entry is `conversation:entry`.
    pub fn node(&self) -> &str {
        &self.node.1
    }

    /// Who says it. `None` is the narrator.
    pub fn speaker(&self) -> Option<&Speaker> {
        self.speaker.as_ref()
    }

    /// Who it is said to.
    pub fn listener(&self) -> Option<&Speaker> {
        self.listener.as_deref()
    }

    /// The words.
    pub fn text(&self) -> &RichText {
        &self.text
    }

    /// The speaker's face as the line begins.
    pub fn expression(&self) -> Option<&str> {
        self.expression.as_deref()
    }

    /// The face of each `[expression=…/]` in its words, in order.
    pub(crate) fn marked_expressions(&self) -> impl Iterator<Item = &str> {
        self.text.beats().iter().filter_map(|beat| match &beat.kind {
            BeatKind::Marker(tag) if tag.name() == "expression" => {
                tag.properties().text("expression")
            }
            _ => None,
        })
    }

    /// The presenter that the script asks for, such as `bubble`.
    pub fn view(&self) -> Option<&str> {
        self.view.as_deref()
    }

    /// The id of its voice clip: the one that its script names, or else one that is named after its id.
    pub fn voice(&self) -> Option<&str> {
        self.voice.as_deref()
    }

    /// Its hashtags, or its entry's custom fields.
    pub fn meta(&self) -> &Fields {
        &self.meta
    }

    /// Whether it has `#clear`, which empties the log or the chat that it is shown in.
    pub fn clears_transcript(&self) -> bool {
        self.meta.get("clear").is_some_and(|clear| clear.is_truthy())
    }

    /// Whether the player had been shown it before this time.
    pub fn was_seen(&self) -> bool {
        self.was_seen
    }

    /// `Speaker: words`, with the [words as they are written](RichText::as_written), for plans.
    #[doc(hidden)]
    pub fn as_written(&self) -> String {
        format!("{}{}", self.prefix(), self.text.as_written())
    }

    /// Whether the two are equal, and their words are in one locale.
    pub(crate) fn looks_like(&self, other: &Self) -> bool {
        self == other && self.text.locale == other.text.locale
    }

    fn prefix(&self) -> Name {
        let named = || Some(ecow::eco_format!("{}: ", self.speaker.as_ref()?.name));
        self.prefix.clone().or_else(named).unwrap_or_default()
    }
}

/// `Speaker: words`, without markup.
impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.prefix(), self.text)
    }
}

/// The id of a text. It prints as its `#line:` id, or else as a hash of its place and words.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct LineId {
    pub(crate) given: Option<Name>,
    pub(crate) key: Key,
}

impl fmt::Display for LineId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.given {
            Some(id) => f.write_str(id),
            None => self.key.fmt(f),
        }
    }
}

/// Someone who speaks or is spoken to.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Speaker {
    pub(crate) id: Name,
    pub(crate) name: Name,
    pub(crate) source_name: Name,
    pub(crate) color: Option<Color>,
    pub(crate) avatar: Option<Arc<Avatar>>,
    pub(crate) is_player: bool,
    pub(crate) fields: Fields,
    pub(crate) actor: Option<ActorId>,
}

impl Speaker {
    #[inline]
    pub(crate) fn named(name: &str) -> Self {
        let name = Name::from(name);
        Self { id: name.clone(), source_name: name.clone(), name, ..Self::default() }
    }

    pub(crate) fn declared(speaker: &SpeakerDef, name: Name) -> Self {
        let SpeakerDef { id, color, avatar, is_player, fields, .. } = speaker;
        Self {
            id: id.name.clone(),
            name,
            source_name: speaker.name.source.as_str().into(),
            color: *color,
            avatar: avatar.clone(),
            is_player: *is_player,
            fields: fields.clone(),
            actor: None,
        }
    }

    /// The id that scripts use. In a graph it is the actor's number, and in Yarn the name.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// The name to show.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The name as the script writes it. Unlike the one to show, it is the same in every locale.
    pub fn source_name(&self) -> &str {
        &self.source_name
    }

    /// Whether a game or a theme means this speaker by `key`: their id, or either name.
    pub fn is_called(&self, key: &str) -> bool {
        self.keys().contains(&key)
    }

    /// What a game or a theme may call this speaker, the surest first: the id, the name as the
    /// script writes it, and the name to show.
    pub fn keys(&self) -> [&str; 3] {
        [&self.id, &self.source_name, &self.name]
    }

    /// The colour of the nameplate.
    pub fn color(&self) -> Option<Color> {
        self.color
    }

    /// How the speaker is pictured.
    pub fn avatar(&self) -> Option<&Avatar> {
        self.avatar.as_deref()
    }

    /// Whether a graph marks this actor as the player.
    pub fn is_player(&self) -> bool {
        self.is_player
    }

    /// The actor's custom fields.
    pub fn meta(&self) -> &Fields {
        &self.fields
    }

    /// The game's own id, if the conversation's [cast](crate::Play::cast) has this speaker.
    pub fn actor(&self) -> Option<ActorId> {
        self.actor
    }
}

/// The game's own id for someone in its scene, such as the bits of an entity.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ActorId(pub u64);

/// How a speaker is pictured.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Avatar {
    /// Whether it is a portrait or a figure.
    pub kind: AvatarKind,
    /// The portrait's key, or the figure's name.
    pub reference: String,
    /// Which side of the text it is on.
    pub side: Option<Side>,
    /// The portrait's key for each expression.
    pub expressions: Fields,
}

/// What an [`Avatar`] is.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum AvatarKind {
    /// A picture beside the text.
    #[default]
    Portrait,
    /// A figure that is already in the scene.
    Figure,
}

/// A side of the text.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    /// The left.
    Left,
    /// The right.
    Right,
}

impl Side {
    pub(crate) const NAMES: [(&str, Self); 2] = [("left", Self::Left), ("right", Self::Right)];
}

/// A menu, as it is shown.
///
/// ```
/// fn print(menu: &cueline::Menu) {
///     println!("{}", menu.prompt);
///     for (number, option) in (1..).zip(&menu.options) {
///         println!("{number}. {}{}", option.text, if option.enabled { "" } else { " (locked)" });
///     }
/// }
/// ```
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Menu {
    /// The words above the options, which may be none. It also has the menu's speaker and meta.
    pub prompt: Line,
    /// The rows, disabled ones included. Hidden options are not here.
    pub options: Vec<MenuOption>,
    /// How long the player has before the default is chosen.
    pub timeout: Option<Duration>,
}

impl Menu {
    /// Whether the two are equal, and each of their texts is in one locale.
    pub(crate) fn looks_like(&self, other: &Self) -> bool {
        let locales = |it: &MenuOption| (it.text.locale, it.reason.as_ref().map(RichText::locale));
        self == other
            && self.prompt.text.locale == other.prompt.text.locale
            && self.options.iter().map(locales).eq(other.options.iter().map(locales))
    }
}

/// One option of a [`Menu`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MenuOption {
    /// The id under which it is translated.
    pub id: LineId,
    /// The label.
    pub text: RichText,
    /// Whether it can be chosen.
    pub enabled: bool,
    /// Why it cannot, if the script says.
    pub reason: Option<RichText>,
    /// Its place among the options as written, from 0, hidden ones counted.
    pub index: usize,
    /// Whether it is chosen when the menu's time runs out.
    pub is_default: bool,
    /// Whether the player has chosen it before.
    pub was_chosen: bool,
    /// The entry that it is, in a graph.
    pub entry: Option<String>,
    /// Its hashtags, or its entry's custom fields.
    pub meta: Fields,
}

/// A request that the player type a value.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Question {
    /// The words above the field, which may be none.
    pub prompt: Line,
    /// The variable that gets the answer.
    pub variable: String,
    /// What the variable holds now, as text.
    pub current: String,
}
