//! A dialogue runtime for games. It reads, checks and plays scripts, with no graphics and no clock.
//!
//! A [`Project`] turns files into a [`Story`]. A [`Director`] plays it: the game gives it time and
//! [`Input`], and gets back [`Event`]s and a [`View`] to draw. When a file changes,
//! [`Director::apply`] swaps the story and every conversation stays on its line.
//!
//! ```
//! use cueline::{Bindings, Changes, Director, EventKind, Project};
//!
//! struct Game { coins: u32 }
//!
//! let script = "@ oda Oda\n:: quay\nset coins -= 3\noda: That leaves you {coins}.\n";
//! let mut director = Director::new(Project::new(Changes::new().write("ferry.dlg", script))?);
//! director.bind(Bindings::new().field("coins", |game: &mut Game| &mut game.coins));
//!
//! let mut game = Game { coins: 10 };
//! director.play("ferry", &mut game)?;
//! for event in director.update(1.0 / 60.0, &mut game) {
//!     if let EventKind::Line(line) = event.kind {
//!         assert_eq!(line.to_string(), "Oda: That leaves you 7.");
//!     }
//! }
//! # Ok::<(), cueline::Errors>(())
//! ```
//!
//! # Where to look
//!
//! | To | Use |
//! |---|---|
//! | Load a folder, a pack or bytes | [`Project`], [`Changes`] |
//! | Play, and hear what happens | [`Director`], [`Input`], [`EventKind`] |
//! | Give scripts the game's variables, functions and commands | [`Bindings`] |
//! | Draw it | [`View`], [`Line`], [`Menu`], [`RichText`]; or the crates `cueline-view` and `cueline-presenters` |
//! | Save and load | [`Save`] |
//! | Extend it | [`Plugin`] |
//! | Test a story | [`Plan`], [`Director::verify`] |
//!
//! # Features
//!
//! Compact (`.dlg`), JSON and TOML scripts need none.
//!
//! | Feature | Adds |
//! |---|---|
//! | `plurals` | The `plural` and `ordinal` tags, and numbers in the locale's way; it is on by default |
//! | `csv` | Translations in CSV; PO needs no feature |
//! | `yaml` | Canonical scripts in YAML |
//! | `yarn` | Yarn Spinner 3 scripts and projects |
//! | `rhai` | Sequences, and plugins that are `.rhai` files |
//! | `talks` | `.dialogue.ron` databases; it turns on `rhai` |
//! | `chatmapper` | ChatMapper exports |
//! | `lua` | Their conditions and scripts; it needs a C compiler |
//! | `any-lua` | The same, in the version of Lua that the game's own `mlua` chooses |
//! | `tools` | The `tools` module: what writers, translators and CI run |

// The model holds every format, so a build without some of them leaves parts of it unused.
#![cfg_attr(
    not(all(feature = "yarn", feature = "talks", feature = "any-lua", feature = "tools")),
    allow(dead_code, unused_imports)
)]

// The layers. Each imports only those that come before it, and `tests/runtime/layers.rs` holds them to that.
mod base;

mod model;

mod formats;

mod story;

mod project;

mod host;

mod play;

#[cfg(feature = "tools")]
pub mod tools;

pub use base::color::Color;
pub use base::diagnostic::{
    Code, Diagnostic, Edit, Errors, Excerpt, Fix, Folded, Location, Printable, Related, Severity,
    closest,
};
pub use base::source::Source;
pub use base::text_file::TextFile;
pub use base::value::{Fields, Type, Value};
pub use base::version::check_format;
#[cfg(feature = "rhai")]
pub use formats::logic::rhai::RhaiSequence;
pub use host::bindings::{Access, Bindings, Call, FromValue, Function, Handler, Outcome, Storage};
pub use host::outbox::Events;
pub use host::plugin::{
    Backlog, BacklogEntry, Clip, ClipEnd, Context, Declaration, Glyph, OnSkip, Plugin, Voice,
};
pub use host::state::Counts;
pub use host::{FailedCondition, FailedStep, OnFailure, Variable, Variables};
pub use model::barrier::Barrier;
pub use model::command::{Command, Failure, Life, Mode, Ticket};
pub use model::controls::{AutoAdvance, Controls, ConversationId, Input, Stage};
pub use model::cue::Cue;
pub use model::event::{Event, EventKind};
pub use model::expr::Expression;
pub use model::line::{
    ActorId, Avatar, AvatarKind, Line, LineId, Menu, MenuOption, Question, Side, Speaker,
};
pub use model::locale::{Direction, Locale};
pub use model::markup::{
    Beat, BeatKind, RichText, Ruby, Run, Size, Style, Tag, TagRule, graphemes, parse_markup,
    strip_markup,
};
pub use play::conversation::{Paginator, Phase, View};
pub use play::director::cursor::{Cursor, CursorLine, CursorMenu, CursorOption, Next};
pub use play::director::{Director, Play, inspect};
pub use play::plan::{Plan, Recorder};
pub use play::reveal::{Pace, Reveal, RevealEvent};
pub use play::runner::{Contender, Saliency};
pub use play::save::Save;
pub use play::settings::{DefaultSequence, Settings};
pub use play::transcript::TranscriptEntry;
pub use project::{Asset, Changes, Folder, Manifest, Project};
/// The crate in whose values a [`Plugin`] saves its state.
pub use serde_json;
pub use story::locale::{PSEUDO_LOCALE, Translator};
pub use story::{Node, Story, Walk};
// For Cueline's own crates, and no part of the stable API.
#[doc(hidden)]
pub use {
    host::plugin::ffi, model::signature::Signature, play::director::stand_in::stand_in,
    project::PlayerKeys,
};

/// Backdrops, figures and music, for a project whose manifest has `[staging]`.
pub mod staging {
    pub use crate::host::plugin::{Pose, Staging};
    pub use crate::model::staging::{Channel, Figure, Scene, Track};
    pub use crate::project::Art;
}

/// Scripts that are built in Rust, for [`Changes::script`].
pub mod builder {
    pub use crate::formats::builder::{
        Condition, LineBuilder, MenuBuilder, NodeBuilder, OptionBuilder, ScriptBuilder,
        SpeakerBuilder,
    };
    pub use crate::model::script::Timing;
}

/// bevy_talks databases (`.dialogue.ron`): the document, for tools that edit one, and its saves.
///
/// To play a database, put it in a project like any other script.
#[cfg(feature = "talks")]
pub mod talks {
    #[cfg(feature = "chatmapper")]
    pub use crate::formats::chatmapper::convert::from_chatmapper;
    pub use crate::formats::talks::{
        Actor, Conversation, Database, Entry, Field, FieldValue, Link, Variable,
    };
    // For the editor, and no part of the stable API.
    #[doc(hidden)]
    pub use crate::formats::talks::{Place, Written, rhai_string};
    pub use crate::play::director::talks_save::export_save;
    pub use crate::play::save::talks::import_save;
}
