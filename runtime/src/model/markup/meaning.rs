//! What each tag does. Both spellings, and every format, come through here.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Form, Part, Size, Style, Tag, TagPart};
use crate::base::color::Color;
use crate::base::diagnostic::{Origin, Report, Severity};
use crate::base::source::Source;
use crate::base::time::duration;
use crate::base::value::{Fields, Name, Value};

/// The tags that style text or steer the reveal. Any other name is an effect or a marker.
pub(crate) const BUILT_IN: [&str; 17] = [
    "b", "bold", "i", "italic", "u", "s", "c", "color", "size", "speed", "anim", "pause", "p",
    "sp", "wait", "sprite", "br",
];

/// The effects that the bundled presenters animate.
pub(crate) const EFFECTS: [&str; 5] = ["wave", "shake", "pulse", "rainbow", "bounce"];

pub(crate) const PAUSES: [(&str, f64); 5] =
    [("tiny", 0.1), ("short", 0.25), ("normal", 0.666), ("long", 1.0), ("read", 2.0)];

/// The rate of an `<sp>` whose value is no number, in graphemes a second.
pub(super) const FALLBACK_RATE: f32 = 150.0;

/// What one opening or self-closing tag does.
#[derive(Debug, Clone)]
pub(crate) enum Meaning {
    Bold,
    Italic,
    Underline,
    Strikethrough,
    Color(Color),
    Size(Size),
    Speed(f32),
    Effect(Tag),
    Rate(f32),
    Pause(Duration),
    Wait,
    Break,
    Sprite(Name),
    Marker(Tag),
}

impl Meaning {
    /// The meaning of a tag with these properties, or why it has none.
    pub(crate) fn of(form: Form, name: &Name, properties: Fields) -> Result<Self, String> {
        let own = properties.get(name).map(Value::to_string);
        let is_lowercase = !name.bytes().any(|byte| byte.is_ascii_uppercase());
        let lowercase = if is_lowercase { name.clone() } else { name.to_ascii_lowercase() };
        let value = |example: &str| {
            own.as_deref().ok_or_else(|| format!("`{name}` needs a value, as in `{example}`"))
        };
        Ok(match (form, lowercase.as_str()) {
            (Form::Open, "b" | "bold") => Self::Bold,
            (Form::Open, "i" | "italic") => Self::Italic,
            (Form::Open, "u") => Self::Underline,
            (Form::Open, "s") => Self::Strikethrough,
            (Form::Open, "c" | "color") => Self::Color(Color::read(value("[color=gold]")?)?),
            (Form::Open, "size") => Self::Size(size(value("[size=150%]")?)?),
            (Form::Open, "speed") => Self::Speed(positive(value("[speed=2]")?, "a speed")? as f32),
            (Form::Open, "anim") => {
                Self::Effect(Tag { name: value("<anim:wave>")?.to_lowercase().into(), properties })
            }
            (Form::Point, "pause" | "p") => Self::Pause(pause(value("[pause=0.5/]")?)?),
            (Form::Point, "sp") => Self::Rate(positive(value("<sp:75>")?, "a rate")? as f32),
            (Form::Point, "wait") => Self::Wait,
            (Form::Point, "br") => Self::Break,
            (Form::Point, "sprite") => {
                let picture =
                    [name, "name", "index"].into_iter().find_map(|key| properties.get(key));
                Self::Sprite(
                    picture.map_or_else(|| "0".into(), |picture| picture.to_string().into()),
                )
            }
            (Form::Point, _) => Self::Marker(Tag { name: name.clone(), properties }),
            _ => Self::Effect(Tag { name: name.clone(), properties }),
        })
    }

    /// For a tag that has no meaning since its value is misspelt: that value, and the one meant.
    pub(super) fn misspelling(tag: &TagPart) -> Option<(&str, &'static str)> {
        let is_color = matches!(tag.name.to_ascii_lowercase().as_str(), "c" | "color");
        let value = tag.properties.get(&tag.name).filter(|_| is_color)?.as_str()?;
        Some((value, Color::name_meant(value)?))
    }

    /// Changes the style of the text inside the tag.
    pub(super) fn restyle(&self, style: &mut Style) {
        match self {
            Self::Bold => style.bold = true,
            Self::Italic => style.italic = true,
            Self::Underline => style.underline = true,
            Self::Strikethrough => style.strikethrough = true,
            Self::Color(color) => style.color = Some(*color),
            Self::Size(size) => style.size = Some(*size),
            Self::Speed(factor) => {
                style.speed = (style.speed * factor).clamp(f32::MIN_POSITIVE, f32::MAX);
            }
            Self::Effect(tag) => style.effects.push(tag.clone()),
            Self::Rate(_)
            | Self::Pause(_)
            | Self::Wait
            | Self::Break
            | Self::Sprite(_)
            | Self::Marker(_) => {}
        }
    }
}

pub(crate) fn is_built_in(name: &str) -> bool {
    BUILT_IN.contains(&name)
}

/// Whether a built-in tag in angle brackets stands alone, with no closing tag.
pub(super) fn stands_alone(name: &str) -> bool {
    matches!(name, "p" | "pause" | "sp" | "wait" | "sprite" | "br")
}

fn positive(text: &str, what: &str) -> Result<f64, String> {
    let number = |text: &str| {
        text.parse()
            .ok()
            .filter(|number: &f64| (f64::from(f32::MIN_POSITIVE)..1e9).contains(number))
    };
    number(text).ok_or_else(|| match text.replace(',', ".") {
        pointed if number(&pointed).is_some() => format!("`{text}` is no number; write {pointed}"),
        _ => format!("{what} is a number above 0, not `{text}`"),
    })
}

fn pause(text: &str) -> Result<Duration, String> {
    match PAUSES.iter().find(|(name, _)| name.eq_ignore_ascii_case(text)) {
        Some((_, seconds)) => Ok(duration(*seconds)),
        None => positive(text, "a pause is tiny, short, normal, long, read, or in seconds, which")
            .map(duration),
    }
}

fn size(text: &str) -> Result<Size, String> {
    let number = |text| positive(text, "a size").map(|number| number as f32);
    let pixels = text.strip_suffix("px").unwrap_or(text);
    Ok(if let Some(percent) = text.strip_suffix('%') {
        Size::Scale(number(percent)? / 100.0)
    } else if let Some(factor) = text.strip_suffix("em") {
        Size::Scale(number(factor)?)
    } else if let Some(more) = pixels.strip_prefix('+') {
        Size::Offset(number(more)?)
    } else if let Some(less) = pixels.strip_prefix('-') {
        Size::Offset(-number(less)?)
    } else {
        Size::Pixels(number(pixels)?)
    })
}

/// What a game's own tag does. It works in square and in angle brackets.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum TagRule {
    /// It stands alone, and the game gets a marker when the reveal reaches it.
    Marker,
    /// It opens a span, which presenters see as an effect.
    Effect,
    /// It stands for this markup, such as `[color=red][shake]`, and closing it closes all of that.
    Alias(String),
}

/// The tags that the game has added.
#[derive(Debug, Clone, Default)]
pub(crate) struct Tags(Option<Arc<HashMap<Name, Custom>>>);

#[derive(Debug, Clone)]
pub(super) enum Custom {
    Marker,
    Effect,
    Alias(Vec<Meaning>),
}

impl Tags {
    pub(crate) fn add(&mut self, name: &str, rule: &TagRule) {
        let custom = match rule {
            TagRule::Marker => Custom::Marker,
            TagRule::Effect => Custom::Effect,
            TagRule::Alias(markup) => {
                let source = Source::new("", markup.clone());
                let template = super::parse(
                    source.text(),
                    Origin::At(0),
                    Severity::Note,
                    &mut Report::new(&source),
                );
                let meanings = template.parts.iter().filter_map(|part| match part {
                    Part::Tag(tag) if tag.form != Form::Close => {
                        Meaning::of(tag.form, &tag.name, tag.properties.clone()).ok()
                    }
                    _ => None,
                });
                Custom::Alias(meanings.collect())
            }
        };
        Arc::make_mut(self.0.get_or_insert_default()).insert(name.to_lowercase().into(), custom);
    }

    pub(super) fn get(&self, tag: &TagPart) -> Option<&Custom> {
        self.0.as_ref()?.get(&tag.name.to_lowercase())
    }
}
