//! The rows of the settings screens, and the values that each steps through.

use cueline_presenters::Preferences;
use cueline_presenters::cueline_view::PlayerLabel as Label;

use crate::words::Words;

/// Which way a value is changed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Nudge {
    Down,
    Up,
}

impl Nudge {
    /// The index beside `index` among `count`, round the ends.
    pub(crate) fn step(self, index: usize, count: usize) -> usize {
        (index + if self == Self::Up { 1 } else { count - 1 }) % count
    }
}

/// One of the [`Preferences`].
#[derive(Debug, Clone, Copy)]
pub(crate) struct Setting {
    pub(crate) label: Label,
    field: Field,
}

#[derive(Debug, Clone, Copy)]
enum Field {
    Switch(fn(&mut Preferences) -> &mut bool),
    Share(fn(&mut Preferences) -> &mut f32, &'static [f32]),
    /// A share, or else what the theme says.
    Override(fn(&mut Preferences) -> &mut Option<f32>, &'static [f32]),
}

const fn switch(label: Label, field: fn(&mut Preferences) -> &mut bool) -> Setting {
    Setting { label, field: Field::Switch(field) }
}

const fn share(
    label: Label,
    field: fn(&mut Preferences) -> &mut f32,
    steps: &'static [f32],
) -> Setting {
    Setting { label, field: Field::Share(field, steps) }
}

const VOLUMES: &[f32] = &[0.0, 0.1, 0.2, 0.4, 0.6, 0.8, 1.0];

/// A screen of settings.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Group {
    pub(crate) label: Label,
    pub(crate) settings: &'static [Setting],
}

pub(crate) const GROUPS: [Group; 3] = [
    Group {
        label: Label::Text,
        settings: &[
            share(
                Label::TextSpeed,
                |it| &mut it.text_speed,
                &[0.5, 0.75, 1.0, 1.5, 2.0, 3.0, f32::INFINITY],
            ),
            share(Label::TextSize, |it| &mut it.text_scale, &[0.8, 1.0, 1.25, 1.5, 1.75, 2.0]),
            share(Label::LineSpacing, |it| &mut it.line_spacing, &[1.0, 1.25, 1.5, 2.0]),
            share(Label::LetterSpacing, |it| &mut it.letter_spacing, &[0.0, 0.05, 0.12, 0.2]),
            share(Label::WordSpacing, |it| &mut it.word_spacing, &[0.0, 0.16, 0.3, 0.5]),
            Setting {
                label: Label::BoxOpacity,
                field: Field::Override(|it| &mut it.box_opacity, &[0.25, 0.5, 0.75, 1.0]),
            },
        ],
    },
    Group {
        label: Label::Sound,
        settings: &[
            share(Label::Voice, |it| &mut it.volumes.voice, VOLUMES),
            share(Label::Music, |it| &mut it.volumes.music, VOLUMES),
            share(Label::Ambience, |it| &mut it.volumes.ambience, VOLUMES),
            share(Label::Effects, |it| &mut it.volumes.effects, VOLUMES),
            share(Label::Typing, |it| &mut it.volumes.typing, VOLUMES),
        ],
    },
    Group {
        label: Label::Accessibility,
        settings: &[
            switch(Label::HighContrast, |it| &mut it.high_contrast),
            switch(Label::ReducedMotion, |it| &mut it.reduced_motion),
            switch(Label::Captions, |it| &mut it.captions),
            switch(Label::NoTimeLimits, |it| &mut it.no_time_limits),
            switch(Label::NoForcedAdvance, |it| &mut it.no_forced_advance),
        ],
    },
];

impl Setting {
    /// Moves to the next value. A number stops at its ends, so that silence never steps to full volume.
    pub(crate) fn change(self, preferences: &mut Preferences, nudge: Nudge) {
        let beside = |now: f32, steps: &[f32]| match nudge {
            Nudge::Up => steps.iter().copied().find(|step| *step > now),
            Nudge::Down => steps.iter().copied().rfind(|step| *step < now),
        };
        match self.field {
            Field::Switch(field) => *field(preferences) ^= true,
            Field::Share(field, steps) => {
                let value = field(preferences);
                *value = beside(*value, steps).unwrap_or(*value);
            }
            Field::Override(field, steps) => {
                let value = field(preferences);
                // The theme's own lies below the first step.
                let stays = value.filter(|_| nudge == Nudge::Up);
                *value = beside(value.unwrap_or(-1.0), steps).or(stays);
            }
        }
    }

    pub(crate) fn value(self, mut preferences: Preferences, words: &Words) -> String {
        let percent = |share: f32| format!("{:.0}%", share * 100.0);
        match self.field {
            Field::Switch(field) => on_or_off(*field(&mut preferences), words),
            Field::Share(field, _) => match *field(&mut preferences) {
                f32::INFINITY => words.get(Label::Instant),
                share => percent(share),
            },
            Field::Override(field, _) => {
                field(&mut preferences).map_or_else(|| words.get(Label::Default), percent)
            }
        }
    }
}

pub(crate) fn on_or_off(is_on: bool, words: &Words) -> String {
    words.get(if is_on { Label::On } else { Label::Off })
}
