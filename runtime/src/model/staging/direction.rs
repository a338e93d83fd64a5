//! One of staging's commands, read and checked.

use std::time::Duration;

use super::{ALL, Channel, Mistake, NONE, Setup, Track, Verb};
use crate::base::color::Color;
use crate::base::time::duration;
use crate::model::command::Command;

/// What a command asks of the stage.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Direction {
    Backdrop(Option<String>),
    Show {
        who: String,
        place: Option<String>,
        face: Option<String>,
        /// The place that it walks in from.
        from: Option<String>,
    },
    Hide {
        /// `None` is everyone.
        who: Option<String>,
        /// The place that it walks off to.
        to: Option<String>,
    },
    Move {
        who: String,
        to: String,
    },
    Shake(f32),
    Fade(Option<Color>),
    Play(Channel, Option<Track>),
}

impl Direction {
    /// What `command` asks for, and how long that takes.
    pub(crate) fn read(
        verb: Verb,
        command: &Command,
        setup: &Setup,
    ) -> Result<(Self, Duration), Mistake> {
        let named = command.named().iter().map(|(key, value)| (Some(key), Some(value.clone())));
        // The positional arguments of a command with keys are among those keys, as `arg1` and so on.
        let words = command.positional().iter().filter(|_| command.named().is_empty());
        let given = verb.bind(named.chain(words.map(|word| (None, Some(word.clone())))), setup)?;
        let something = |key| given.name(key).filter(|name| name != NONE);
        let required = |key| given.name(key).unwrap_or_default();
        let amount = |key| given.number(key).unwrap_or(1.0) as f32;
        let track = || something("name").map(|name| Track { name, volume: amount("volume") });
        let direction = match verb {
            Verb::Backdrop => Self::Backdrop(something("name")),
            Verb::Show => Self::Show {
                who: required("who"),
                place: given.name("place"),
                face: given.name("face"),
                from: given.name("from"),
            },
            Verb::Hide => {
                Self::Hide { who: given.name("who").filter(|who| who != ALL), to: given.name("to") }
            }
            Verb::Move => Self::Move { who: required("who"), to: required("to") },
            Verb::Shake => Self::Shake(amount("amount")),
            Verb::Fade => Self::Fade(Color::parse(&required("to"))),
            Verb::Music => Self::Play(Channel::Music, track()),
            Verb::Ambience => Self::Play(Channel::Ambience, track()),
        };
        Ok((direction, duration(given.number("time").unwrap_or(verb.usual_time()))))
    }
}
