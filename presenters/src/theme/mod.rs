//! Themes: how dialogue looks, as data.

mod read;

use std::time::Duration;

use cueline::{Color, Diagnostic, Errors, Pace, Project, Source};
use read::within;
use serde::Deserialize;

use crate::text::Align;

/// How dialogue looks. Every key of its TOML file is optional.
///
/// Lengths are in units of the theme's design size, which is scaled to fit the window.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Theme {
    pub(crate) screen: Screen,
    #[serde(rename = "box")]
    pub(crate) frame: Frame,
    pub(crate) name: Nameplate,
    pub(crate) text: Text,
    pub(crate) menu: Menu,
    pub(crate) caret: Caret,
    pub(crate) effects: Effects,
}

impl Theme {
    /// Reads a theme, and returns it with a warning for each key that means nothing.
    ///
    /// # Errors
    /// Every syntax error and bad value, each at its line.
    pub fn parse(source: &Source) -> Result<(Self, Vec<Diagnostic>), Errors> {
        read::theme(source)
    }

    /// The theme that a project's manifest names, as its file is now; or else the default one.
    ///
    /// # Errors
    /// As for [`parse`](Self::parse).
    pub fn of(project: &Project) -> Result<(Self, Vec<Diagnostic>), Errors> {
        match project.manifest().theme().and_then(|path| project.source(path)) {
            Some(source) => Self::parse(&source?),
            None => Ok(Default::default()),
        }
    }

    /// How fast its text appears.
    pub fn pace(&self) -> Pace {
        let mut pace = Pace::new(self.text.rate);
        pace.sentence_pause = Duration::from_secs_f32(self.text.sentence_pause);
        pace.clause_pause = Duration::from_secs_f32(self.text.clause_pause);
        pace
    }
}

/// Declares a table of the theme: each key with its type, its range if it is a number, and its default.
macro_rules! table {
    ($name:ident { $($key:ident: $type:ty $(, $range:literal)? = $default:expr;)* }) => {
        #[derive(Debug, Clone, PartialEq, Deserialize)]
        #[serde(default, deny_unknown_fields, expecting = "a table of keys")]
        pub(crate) struct $name {
            $($(#[serde(deserialize_with = $range)])? pub(crate) $key: $type,)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($key: $default,)* }
            }
        }
    };
}

table!(Screen {
    design_width: f32, "within::<_, 64, 16384>" = 960.0;
    design_height: f32, "within::<_, 64, 16384>" = 540.0;
    least_scale: f32, "within::<_, 0, 16>" = 0.75;
});

table!(Frame {
    position: Position = Position::Bottom;
    margin_x: f32, "within::<_, 0, 4096>" = 32.0;
    margin_y: f32, "within::<_, 0, 4096>" = 24.0;
    height: f32, "within::<_, 0, 4096>" = 160.0;
    max_width: f32, "within::<_, 64, 16384>" = 1100.0;
    padding: f32, "within::<_, 0, 512>" = 16.0;
    corner_radius: f32, "within::<_, 0, 512>" = 8.0;
    color: Color = Color::rgb(0x1a1a2e);
    opacity: f32, "within::<_, 0, 1>" = 0.92;
    border_color: Color = Color::rgb(0x4a4a8a);
    border_width: f32, "within::<_, 0, 64>" = 1.5;
    shadow_color: Color = Color([0, 0, 0, 0x55]);
    shadow_size: f32, "within::<_, 0, 256>" = 14.0;
});

table!(Nameplate {
    size: f32, "within::<_, 1, 256>" = 16.0;
    color: Color = Color::rgb(0xffd866);
});

table!(Text {
    size: f32, "within::<_, 1, 256>" = 18.0;
    line_height: f32, "within::<_, 1, 4>" = 24.0 / 18.0;
    color: Color = Color::rgb(0xf0f0f0);
    align: Align = Align::Start;
    rate: f32, "within::<_, 1, 100_000>" = 45.0;
    sentence_pause: f32, "within::<_, 0, 10>" = 0.22;
    clause_pause: f32, "within::<_, 0, 10>" = 0.08;
});

table!(Menu {
    size: f32, "within::<_, 1, 256>" = 16.0;
    gap: f32, "within::<_, 0, 256>" = 2.0;
    color: Color = Color::rgb(0xaaaaaa);
    selected_color: Color = Color::rgb(0xffffff);
    disabled_color: Color = Color::rgb(0x74748a);
    highlight_color: Color = Color::rgb(0x4a4a8a);
    countdown_color: Color = Color::rgb(0xffd866);
});

table!(Caret {
    color: Color = Color::rgb(0xffffff);
    size: f32, "within::<_, 0, 256>" = 10.0;
    blink: f32, "within::<_, 0, 60>" = 1.1;
});

table!(Effects {
    pop_in: f32, "within::<_, 0, 10>" = 0.07;
    strength: f32, "within::<_, 0, 16>" = 1.0;
});

/// Where on the screen the box is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Position {
    Top,
    #[serde(alias = "centre")]
    Center,
    Bottom,
}

impl Position {
    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::deserialize(serde::de::value::StrDeserializer::<serde::de::value::Error>::new(name))
            .ok()
    }
}
