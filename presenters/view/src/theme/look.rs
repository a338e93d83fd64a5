//! The tables of a theme, with the range and the default of every key.

use std::collections::BTreeMap;
use std::num::NonZeroU8;
use std::time::Duration;

use cueline::{Color, Direction, Locale, Pace, Side};
use serde::Deserialize;

use super::ColumnPlacement;
use super::read::within;
use crate::canvas::Canvas;
use crate::effects::{Entrance, Formula};
use crate::text::{Align, TextStyle};

/// A theme as one speaker has it.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Look {
    pub(crate) screen: Screen,
    #[serde(rename = "box")]
    pub(crate) frame: BoxFrame,
    pub(crate) bubble: Bubble,
    pub(crate) log: Log,
    pub(crate) chat: Chat,
    pub(crate) name: Nameplate,
    pub(crate) font: Font,
    pub(crate) text: Text,
    pub(crate) menu: Menu,
    pub(crate) caret: Caret,
    pub(crate) portrait: Portrait,
    pub(crate) effects: Effects,
    pub(crate) sound: Sound,
    pub(crate) backlog: Backlog,
    pub(crate) keyboard: Keyboard,
    pub(crate) labels: Labels,
    pub(crate) phrases: Phrases,
    /// The words for each sprite and for each sound, by its name.
    pub(crate) alt: BTreeMap<String, String>,
    pub(crate) captions: BTreeMap<String, String>,
    pub(crate) chrome: BTreeMap<String, Chrome>,
    pub(crate) player: super::PlayerLook,
    pub(crate) formulas: BTreeMap<String, Formula>,
    /// The locale that is playing.
    #[serde(skip)]
    pub(crate) locale: Option<Locale>,
}

impl Look {
    /// Whether left and right have changed places, for a locale that runs from right to left.
    pub(crate) fn is_mirrored(&self) -> bool {
        self.screen.mirror && self.locale.is_some_and(|it| it.direction() == Direction::RightToLeft)
    }

    pub(crate) fn pace(&self) -> Pace {
        let mut pace = Pace::new(self.text.rate);
        pace.sentence_pause = Duration::from_secs_f32(self.text.sentence_pause);
        pace.clause_pause = Duration::from_secs_f32(self.text.clause_pause);
        pace
    }

    /// The style of a line, with no width to wrap at.
    pub(crate) fn text_style(&self, canvas: &mut Canvas) -> TextStyle {
        let Text { size, line_height, color, align, .. } = self.text;
        let font = canvas.font_of(&self.font.files);
        TextStyle { size, line_height, color, font, align, ..TextStyle::default() }
    }
}

/// Declares a table: each key with its type, its range if it is a number, and its default.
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

const NONE: Color = Color([0; 4]);

table!(Screen {
    design_width: f32, "within::<_, 64, 16384>" = 960.0;
    design_height: f32, "within::<_, 64, 16384>" = 540.0;
    least_scale: f32, "within::<_, 0, 16>" = 0.75;
    pixel_art: bool = false;
    layout: Layout = Layout::Mixed;
    transition: Transition = Transition::Slide;
    transition_time: f32, "within::<_, 0, 10>" = 0.14;
    step_aside: bool = false;
    mirror: bool = true;
});

table!(BoxFrame {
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

table!(Bubble {
    min_width: f32, "within::<_, 0, 4096>" = 72.0;
    max_width: f32, "within::<_, 32, 4096>" = 340.0;
    max_height: f32, "within::<_, 0, 4096>" = 130.0;
    padding: f32, "within::<_, 0, 512>" = 12.0;
    corner_radius: f32, "within::<_, 0, 512>" = 14.0;
    tail_length: f32, "within::<_, 0, 512>" = 16.0;
    tail_width: f32, "within::<_, 0, 512>" = 18.0;
    tail_lean: f32, "within::<_, 0, 512>" = 8.0;
    show_name: bool = false;
    anchor_x: f32, "within::<_, 0, 1>" = 0.5;
    anchor_y: f32, "within::<_, 0, 1>" = 0.5;
    out_of_sight: OutOfSight = OutOfSight::Hidden;
});

table!(Log {
    placement: ColumnPlacement = ColumnPlacement::Right;
    width: f32, "within::<_, 64, 16384>" = 380.0;
    margin_y: f32, "within::<_, 0, 4096>" = 20.0;
    size: f32, "within::<_, 0, 256>" = 0.0;
    gap: f32, "within::<_, 0, 256>" = 12.0;
    show_names: bool = true;
    avatar_size: f32, "within::<_, 0, 4096>" = 0.0;
    pictures: String = "pictures".into();
    picture_height: f32, "within::<_, 1, 4096>" = 140.0;
    thread: String = "log".into();
    background: Option<Color> = None;
    name_color: Option<Color> = None;
    reply_color: Option<Color> = None;
    past_opacity: f32, "within::<_, 0, 1>" = 0.85;
});

table!(Chat {
    placement: ColumnPlacement = ColumnPlacement::Center;
    width: f32, "within::<_, 64, 16384>" = 400.0;
    margin_y: f32, "within::<_, 0, 4096>" = 20.0;
    size: f32, "within::<_, 0, 256>" = 0.0;
    gap: f32, "within::<_, 0, 256>" = 10.0;
    show_names: bool = true;
    avatar_size: f32, "within::<_, 0, 4096>" = 40.0;
    pictures: String = "pictures".into();
    picture_height: f32, "within::<_, 1, 4096>" = 120.0;
    thread: String = "chat".into();
    background: Option<Color> = None;
    name_color: Option<Color> = None;
    typing: bool = true;
    padding: f32, "within::<_, 0, 512>" = 11.0;
    corner_radius: f32, "within::<_, 0, 512>" = 14.0;
    border_width: f32, "within::<_, 0, 64>" = 0.0;
    incoming_color: Option<Color> = None;
    outgoing_color: Option<Color> = None;
    outgoing_text_color: Option<Color> = None;
});

table!(Nameplate {
    size: f32, "within::<_, 1, 256>" = 16.0;
    color: Color = Color::rgb(0xffd866);
    bold: bool = true;
    speaker_colors: bool = true;
    background: Option<Color> = None;
});

table!(Font {
    files: Vec<String> = Vec::new();
    sprites: String = "sprites".into();
    letter_spacing: f32, "within::<_, 0, 1>" = 0.0;
    word_spacing: f32, "within::<_, 0, 2>" = 0.0;
    ruby_size: f32, "within::<_, 0, 1>" = 0.5;
});

table!(Text {
    size: f32, "within::<_, 1, 256>" = 18.0;
    line_height: f32, "within::<_, 1, 4>" = 24.0 / 18.0;
    color: Color = Color::rgb(0xf0f0f0);
    markup_colors: bool = true;
    link_color: Color = Color::rgb(0x7cc4ff);
    link_hover_color: Color = Color::rgb(0xffd866);
    align: Align = Align::Start;
    position: Position = Position::Top;
    max_pages: NonZeroU8 = const { NonZeroU8::new(3).unwrap() };
    outline_color: Color = NONE;
    outline_width: f32, "within::<_, 0, 8>" = 1.0;
    shadow_color: Color = NONE;
    shadow_offset: f32, "within::<_, 0, 32>" = 1.0;
    rate: f32, "within::<_, 1, 100_000>" = 45.0;
    sentence_pause: f32, "within::<_, 0, 10>" = 0.22;
    clause_pause: f32, "within::<_, 0, 10>" = 0.08;
});

table!(Menu {
    style: MenuStyle = MenuStyle::List;
    size: f32, "within::<_, 1, 256>" = 16.0;
    gap: f32, "within::<_, 0, 256>" = 2.0;
    color: Color = Color::rgb(0xaaaaaa);
    selected_color: Color = Color::rgb(0xffffff);
    selected_link_color: Option<Color> = None;
    disabled_color: Color = Color::rgb(0x74748a);
    highlight_color: Color = Color::rgb(0x4a4a8a);
    countdown_color: Color = Color::rgb(0xffd866);
    radius: f32, "within::<_, 8, 512>" = 48.0;
});

table!(Caret {
    color: Color = Color::rgb(0xffffff);
    size: f32, "within::<_, 0, 256>" = 10.0;
    blink: f32, "within::<_, 0, 60>" = 1.1;
});

table!(Portrait {
    folder: String = "portraits".into();
    picture: Option<String> = None;
    placement: Placement = Placement::Inside;
    side: Side = Side::Left;
    size: f32, "within::<_, 0, 4096>" = 96.0;
    bubble_size: f32, "within::<_, 0, 4096>" = 48.0;
    background: Color = NONE;
    bob: f32, "within::<_, 0, 64>" = 1.5;
});

table!(Effects {
    appear: Entrance = Entrance::Pop;
    appear_time: f32, "within::<_, 0, 10>" = 0.07;
    vanish: Entrance = Entrance::Fade;
    vanish_time: f32, "within::<_, 0, 10>" = 0.25;
    strength: f32, "within::<_, 0, 16>" = 1.0;
});

table!(Sound {
    folder: String = "sounds".into();
    voices: String = "voices".into();
    volume: f32, "within::<_, 0, 4>" = 1.0;
    blip: Option<String> = None;
    blip_pitch: f32, "within::<_, 0, 8>" = 1.0;
    blip_volume: f32, "within::<_, 0, 4>" = 0.12;
});

table!(Backlog {
    width: f32, "within::<_, 0, 1>" = 0.9;
    height: f32, "within::<_, 0, 1>" = 0.88;
    size: f32, "within::<_, 0, 256>" = 0.0;
    gap: f32, "within::<_, 0, 16>" = 0.6;
    shade: Color = Color([0, 0, 0, 150]);
    background: Option<Color> = None;
    title_color: Option<Color> = None;
    name_color: Option<Color> = None;
    text_color: Option<Color> = None;
    option_color: Option<Color> = None;
});

table!(Keyboard {
    pages: Vec<String> = Vec::new();
});

table!(Labels {
    auto: String = "AUTO".into();
    skip: String = "SKIP".into();
    backlog: String = "History".into();
});

impl Labels {
    /// The id by which translations know each, in the order of [`texts`](Self::texts).
    pub(crate) const IDS: [&str; 3] = ["labels.auto", "labels.skip", "labels.backlog"];

    pub(crate) fn texts(&self) -> [&str; 3] {
        [&self.auto, &self.skip, &self.backlog]
    }

    pub(super) fn translate(&mut self, translate: impl Fn(&str, &str) -> String) {
        for (id, text) in Self::IDS.iter().zip([&mut self.auto, &mut self.skip, &mut self.backlog])
        {
            *text = translate(id, text);
        }
    }
}

/// Declares the table of what self-voicing says of its own, with a way to list its texts.
macro_rules! phrases {
    ($($key:ident = $text:literal;)*) => {
        table!(Phrases {
            translate: bool = false;
            $($key: String = $text.into();)*
        });

        impl Phrases {
            /// Each key with its text.
            pub(crate) fn texts(&self) -> Vec<(&'static str, &str)> {
                vec![$((stringify!($key), self.$key.as_str())),*]
            }
        }
    };
}

phrases! {
    line = "{speaker}: {text}";
    option = "{text}, {place} of {count}";
    unavailable = "{text}, {place} of {count}, unavailable";
    unavailable_because = "{text}, {place} of {count}, unavailable: {reason}";
    time_limit = "Seconds to choose: {seconds}";
    timed_out = "Time is up. Chosen: {text}";
    chosen = "Chosen: {text}";
    question = "Type an answer";
    blank = "Blank";
    end = "End of conversation";
    skipping = "Skipping";
    went_back = "Back";
    back_refused = "No way back from here";
    auto_on = "Auto-advance on";
    auto_off = "Auto-advance off";
    key_shift_on = "Capitals on";
    key_shift_off = "Capitals off";
    key_page = "More keys: {text}";
    key_space = "Space";
    key_erase = "Erase";
    key_done = "Done";
}

table!(Chrome {
    picture: Option<String> = None;
    insets: [u16; 4] = [16; 4];
    bubble: Option<String> = None;
    bubble_insets: [u16; 4] = [12; 4];
    scale: f32, "within::<_, 0, 64>" = 1.0;
});

/// What lines are shown in.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Layout {
    Box,
    Bubble,
    Mixed,
    Log,
    Chat,
}

/// What shows of a bark whose speaker is off the screen.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum OutOfSight {
    Hidden,
    Mark,
}

/// How a conversation comes on screen and goes off it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Transition {
    None,
    Fade,
    Slide,
    Grow,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum MenuStyle {
    List,
    Radial,
}

/// Where the portrait of a box is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Placement {
    Inside,
    Beside,
    None,
}

/// Where the box is on the screen, or its text in the box.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Position {
    Top,
    #[serde(alias = "centre")]
    Center,
    Bottom,
}

impl Position {
    /// The share of the spare height that lies above.
    pub(crate) fn share(self) -> f32 {
        match self {
            Self::Top => 0.0,
            Self::Center => 0.5,
            Self::Bottom => 1.0,
        }
    }
}
