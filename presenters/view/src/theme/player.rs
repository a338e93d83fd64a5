//! A theme's `[player]`: the look and the words of the screens around an exported story.

use std::collections::BTreeMap;

use cueline::Color;
use serde::Deserialize;

use super::Theme;

/// The keys of `[player]`. The screens take all else from the box and the menu.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table of keys")]
#[non_exhaustive]
pub struct PlayerLook {
    /// The path of the picture behind the title.
    pub picture: Option<String>,
    /// The colour behind everything.
    pub background: Option<Color>,
    /// The size of the title.
    #[serde(deserialize_with = "super::read::within::<_, 1, 256>")]
    pub title_size: f32,
    /// The colour of the title.
    pub title_color: Option<Color>,
    labels: BTreeMap<PlayerLabel, String>,
}

impl Default for PlayerLook {
    fn default() -> Self {
        let (picture, background, title_color, labels) = Default::default();
        Self { picture, background, title_size: 36.0, title_color, labels }
    }
}

impl Theme {
    /// The words that the theme has for a label of the player's, in the scripts' own locale.
    #[doc(hidden)]
    pub fn player_label(&self, label: PlayerLabel) -> &str {
        self.look.player.labels.get(&label).map_or(label.english(), String::as_str)
    }
}

/// Declares each label with its key in `[player.labels]` and its default.
macro_rules! labels {
    ($($name:ident $key:literal $english:literal,)*) => {
        /// A text that the player of an exported story shows of its own.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
        // So that a misspelt one is reported as any other unknown key is.
        #[serde(field_identifier)]
        #[non_exhaustive]
        pub enum PlayerLabel {
            $(#[doc = $english] #[serde(rename = $key)] $name,)*
        }

        impl PlayerLabel {
            /// Every label.
            pub const ALL: &[Self] = &[$(Self::$name,)*];

            /// The id by which translations know it.
            pub fn id(self) -> &'static str {
                match self {
                    $(Self::$name => concat!("player.", $key),)*
                }
            }

            /// Its words in a theme that has none for it.
            pub fn english(self) -> &'static str {
                match self {
                    $(Self::$name => $english,)*
                }
            }
        }
    };
}

labels! {
    Continue "continue" "Continue",
    NewGame "new_game" "New game",
    Resume "resume" "Resume",
    Save "save" "Save",
    Load "load" "Load",
    Settings "settings" "Settings",
    ToTitle "to_title" "Title screen",
    Quit "quit" "Quit",
    Paused "paused" "Paused",
    TheEnd "the_end" "The end",
    Close "close" "Close",
    More "more" "More",
    Yes "yes" "Yes",
    No "no" "No",
    GoBack "go_back" "Back",
    GoForward "go_forward" "Forward",
    Backlog "backlog" "History",
    Auto "auto" "Auto",
    Skip "skip" "Skip",
    Note "note" "Note",
    Menu "menu" "Menu",
    Slot "slot" "Slot",
    Autosave "autosave" "Autosave",
    EmptySlot "empty_slot" "Empty",
    Saved "saved" "Saved",
    AskOverwrite "ask_overwrite" "Replace this save?",
    AskNewGame "ask_new_game" "Start again? This replaces the autosave.",
    CannotRead "cannot_read" "This could not be read",
    CannotWrite "cannot_write" "This could not be saved",
    CannotGoOn "cannot_go_on" "The story cannot go on",
    StoryChanged "story_changed" "The story has changed since this save",
    WriteNote "write_note" "A note on this line",
    KeepNote "keep_note" "Keep",
    NoteKept "note_kept" "Noted. Export your notes from the menu.",
    ExportNotes "export_notes" "Export notes",
    SendFile "send_file" "Send this file to the writer",
    Language "language" "Language",
    LanguageName "language_name" "English",
    FullScreen "full_screen" "Full screen",
    Text "text" "Text",
    Sound "sound" "Sound",
    Accessibility "accessibility" "Accessibility",
    TextSpeed "text_speed" "Speed",
    TextSize "text_size" "Size",
    LineSpacing "line_spacing" "Line spacing",
    LetterSpacing "letter_spacing" "Letter spacing",
    WordSpacing "word_spacing" "Word spacing",
    BoxOpacity "box_opacity" "Box opacity",
    Voice "voice" "Voices",
    Music "music" "Music",
    Ambience "ambience" "Ambience",
    Effects "effects" "Effects",
    Typing "typing" "Typing",
    Captions "captions" "Captions for sounds",
    ReducedMotion "reduced_motion" "Reduced motion",
    HighContrast "high_contrast" "High contrast",
    NoTimeLimits "no_time_limits" "No time limits",
    NoForcedAdvance "no_forced_advance" "Lines always wait",
    On "on" "On",
    Off "off" "Off",
    Instant "instant" "Instant",
    Default "default" "Default",
}
