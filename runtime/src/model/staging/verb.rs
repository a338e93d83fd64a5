//! The table of staging's commands, and the rules for their arguments.

use std::fmt;

use super::Setup;
use crate::base::color::Color;
use crate::base::diagnostic::{Code, closest};
use crate::base::value::Value;
use crate::model::signature::Signature;

/// The name that takes a backdrop, a fade or a sound away.
pub(crate) const NONE: &str = "none";
/// The figure that stands for everyone on stage.
pub(crate) const ALL: &str = "all";

/// One of staging's commands. Each is a cue too.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Verb {
    Backdrop,
    Show,
    Hide,
    Move,
    Shake,
    Fade,
    Music,
    Ambience,
}

/// What an argument is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Kind {
    /// A backdrop, a figure, a face or a sound.
    Name,
    Place,
    Color,
    Seconds,
    /// A multiple of the usual volume or strength.
    Amount,
}

impl Verb {
    pub(crate) const ALL: [Self; 8] = [
        Self::Backdrop,
        Self::Show,
        Self::Hide,
        Self::Move,
        Self::Shake,
        Self::Fade,
        Self::Music,
        Self::Ambience,
    ];

    /// Its name, its keys in the order of their positions, and how many of those must be given.
    fn row(self) -> (&'static str, &'static [(&'static str, Kind)], usize) {
        const NAME: (&str, Kind) = ("name", Kind::Name);
        const WHO: (&str, Kind) = ("who", Kind::Name);
        const TO: (&str, Kind) = ("to", Kind::Place);
        const TIME: (&str, Kind) = ("time", Kind::Seconds);
        const VOLUME: (&str, Kind) = ("volume", Kind::Amount);
        match self {
            Self::Backdrop => ("backdrop", &[NAME, TIME], 1),
            Self::Show => (
                "show",
                &[WHO, ("place", Kind::Place), ("face", Kind::Name), TIME, ("from", Kind::Place)],
                1,
            ),
            Self::Hide => ("hide", &[WHO, TIME, TO], 1),
            Self::Move => ("move", &[WHO, TO, TIME], 2),
            Self::Shake => ("shake", &[TIME, ("amount", Kind::Amount)], 0),
            Self::Fade => ("fade", &[("to", Kind::Color), TIME], 1),
            Self::Music => ("music", &[NAME, TIME, VOLUME], 1),
            Self::Ambience => ("ambience", &[NAME, TIME, VOLUME], 1),
        }
    }

    pub(crate) fn name(self) -> &'static str {
        self.row().0
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|verb| verb.name() == name)
    }

    /// The seconds that it takes unless it is given a `time`.
    pub(super) fn usual_time(self) -> f64 {
        match self {
            Self::Show | Self::Hide => 0.35,
            Self::Shake => 0.45,
            Self::Move | Self::Backdrop | Self::Fade => 0.6,
            Self::Music | Self::Ambience => 2.0,
        }
    }

    /// What a manifest would declare for it.
    pub(crate) fn signature(self) -> Signature {
        let (_, keys, required) = self.row();
        let parameter = |(index, (key, kind)): (usize, &(&str, Kind))| {
            let is_number = matches!(kind, Kind::Seconds | Kind::Amount);
            let optional = if index < required { "" } else { "?" };
            format!("{key}: {}{optional}", if is_number { "number" } else { "string" })
        };
        let parameters = Vec::from_iter(keys.iter().enumerate().map(parameter));
        Signature::parse(&format!("({})", parameters.join(", ")))
            .unwrap_or_else(|_| Signature::any())
    }

    /// Gives each argument its key, and checks it. A value of `None` is known only in play.
    pub(crate) fn bind<'a>(
        self,
        given: impl IntoIterator<Item = (Option<&'a str>, Option<Value>)>,
        setup: &Setup,
    ) -> Result<Arguments, Mistake> {
        let (name, keys, required) = self.row();
        let key_names = || keys.iter().map(|(key, _)| *key);
        let usage = || format!("`{name}` takes {}", Vec::from_iter(key_names()).join(", "));
        let (mut bound, mut position) = (Arguments(Vec::new()), 0);
        for (key, value) in given {
            let (key, value) = match key {
                Some(key) => (Some(key.to_owned()), value),
                // A computed word may turn out to be `key=value`, so the rest cannot be placed.
                None if value.is_none() => return Ok(bound),
                None => split_key(value),
            };
            let numbered =
                |key: &str| key.strip_prefix("arg")?.parse::<usize>().ok()?.checked_sub(1);
            let index = match &key {
                Some(key) => numbered(key).or_else(|| key_names().position(|it| it == key)),
                None => Some(position),
            };
            position += usize::from(key.is_none());
            let Some(&(key, kind)) = index.and_then(|index| keys.get(index)) else {
                return Err(match key {
                    Some(key) => {
                        let message = format!("there is no key `{key}`: {}", usage());
                        Mistake::new(Code::UnknownKey, message).among(&key, key_names())
                    }
                    None => Mistake::new(Code::BadValue, format!("too many values: {}", usage())),
                });
            };
            if bound.has(key) {
                return Err(Mistake::new(Code::Duplicate, format!("`{key}` is given twice")));
            }
            if value != Some(Value::Null) {
                value.iter().try_for_each(|value| kind.check(key, value, setup))?;
                bound.0.push((key, value));
            }
        }
        match key_names().take(required).find(|key| !bound.has(key)) {
            Some(key) => Err(Mistake::new(Code::Missing, format!("`{name}` needs `{key}`"))),
            None => Ok(bound),
        }
    }
}

/// Reads a word such as `time=2`, which is how Yarn gives an argument its key.
fn split_key(word: Option<Value>) -> (Option<String>, Option<Value>) {
    match word.as_ref().and_then(|word| word.as_str()?.split_once('=')) {
        Some((key, value)) => (Some(key.to_owned()), Some(Value::from_word(value))),
        None => (None, word),
    }
}

impl Kind {
    fn check(self, key: &str, value: &Value, setup: &Setup) -> Result<(), Mistake> {
        let bad = |message| Mistake::new(Code::BadValue, message);
        let number = |most: f64, unit: &str| match value.as_number() {
            Some(number) if (0.0..=most).contains(&number) => Ok(()),
            _ => Err(bad(format!("`{key}` is a number from 0 to {most}{unit}, not `{value}`"))),
        };
        let name = art_name(&value.to_string());
        match self {
            Self::Seconds => number(600.0, " seconds"),
            Self::Amount => number(4.0, ""),
            Self::Name if name.is_empty() || value.as_bool().is_some() => {
                Err(bad(format!("`{key}` needs a name")))
            }
            Self::Place if !setup.places.contains_key(&name) => {
                let message = format!("`{value}` is no place of the manifest's `[staging.places]`");
                Err(bad(message).among(&name, setup.places.keys().map(String::as_str)))
            }
            Self::Color if name != NONE => Color::read(&name).map(drop).map_err(bad),
            Self::Name | Self::Place | Self::Color => Ok(()),
        }
    }
}

/// A name as staging compares it: in lower case, and without the ending of a file.
pub(crate) fn art_name(written: &str) -> String {
    let name = written.to_lowercase();
    let endings = [".png", ".jpg", ".jpeg", ".ogg", ".wav"];
    endings.iter().find_map(|ending| name.strip_suffix(ending)).unwrap_or(&name).to_owned()
}

/// The arguments of one command, by key.
#[derive(Debug)]
pub(crate) struct Arguments(Vec<(&'static str, Option<Value>)>);

impl Arguments {
    fn has(&self, key: &str) -> bool {
        self.0.iter().any(|(own, _)| *own == key)
    }

    fn get(&self, key: &str) -> Option<&Value> {
        self.0.iter().find(|(own, _)| *own == key)?.1.as_ref()
    }

    pub(crate) fn name(&self, key: &str) -> Option<String> {
        self.get(key).map(|value| art_name(&value.to_string()))
    }

    pub(super) fn number(&self, key: &str) -> Option<f64> {
        self.get(key)?.as_number()
    }
}

/// What is wrong with one of staging's commands.
#[derive(Debug)]
pub(crate) struct Mistake {
    pub(crate) code: Code,
    pub(crate) message: String,
    /// A misspelt word, and the one that was meant.
    pub(crate) slip: Option<(String, String)>,
}

impl Mistake {
    pub(super) fn new(code: Code, message: String) -> Self {
        Self { code, message, slip: None }
    }

    fn among<'a>(self, word: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        Self { slip: closest(word, known).map(|meant| (word.into(), meant.into())), ..self }
    }
}

impl fmt::Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        self.slip.iter().try_for_each(|(_, meant)| write!(f, "; did you mean `{meant}`?"))
    }
}

impl std::error::Error for Mistake {}
