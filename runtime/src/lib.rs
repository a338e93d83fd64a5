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
//! | Draw it | [`View`], [`Line`], [`Menu`], [`RichText`]; or the crate `cueline-presenters` |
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
//! | `plurals` | The `plural` and `ordinal` tags; it is on by default |
//! | `csv` | Translations in CSV; PO needs no feature |
//! | `yaml` | Canonical scripts in YAML |
//! | `yarn` | Yarn Spinner 3 scripts and projects |
//! | `rhai` | Sequences, and plugins that are `.rhai` files |
//! | `talks` | `.dialogue.ron` databases; it turns on `rhai` |
//! | `chatmapper` | ChatMapper exports |
//! | `lua` | Their conditions and scripts; it needs a C compiler |
//! | `tools` | The `tools` module: what writers, translators and CI run |

// The model holds every format, so a build without some of them leaves parts of it unused.
#![cfg_attr(
    not(all(feature = "yarn", feature = "talks", feature = "lua", feature = "tools")),
    allow(dead_code)
)]

mod anchor;
mod command;
mod conversation;
mod diagnostic;
mod director;
mod effort;
mod event;
mod expr;
mod formats;
mod key;
mod limits;
mod line;
mod locale;
mod logic;
mod markup;
mod plan;
mod plugin;
mod project;
mod reveal;
mod runner;
mod save;
mod scan;
mod script;
mod sequence;
mod settings;
mod source;
mod state;
mod story;
mod time;
#[cfg(feature = "tools")]
pub mod tools;
mod value;
mod version;
mod world;

pub use command::{Command, Failure, Life, Ticket};
pub use conversation::{
    AutoAdvance, Controls, ConversationId, Input, Paginator, Phase, Stage, View,
};
pub use diagnostic::{Code, Diagnostic, Errors, Excerpt, Severity};
pub use director::{
    Bindings, Call, Director, FromValue, Function, Handler, Outcome, Play, Storage, Variables,
};
pub use event::{Event, EventKind, Events, Mode};
pub use expr::Expression;
#[cfg(feature = "talks")]
pub use formats::talks;
pub use line::{
    ActorId, Avatar, AvatarKind, Line, LineId, Menu, MenuOption, Question, Side, Speaker,
};
pub use locale::PSEUDO_LOCALE;
#[cfg(feature = "rhai")]
pub use logic::RhaiSequence;
pub use markup::{
    Beat, BeatKind, Color, RichText, Run, Size, Style, Tag, TagRule, graphemes, parse_markup,
    strip_markup,
};
pub use plan::{Plan, Recorder};
pub use plugin::{
    Backlog, BacklogEntry, Clip, ClipEnd, Context, Declaration, Glyph, OnSkip, Plugin, Voice,
};
pub use project::{Asset, Changes, Folder, Manifest, Project};
pub use reveal::{Pace, Reveal, RevealEvent};
pub use runner::{Contender, Saliency};
pub use save::Save;
pub use sequence::Cue;
/// The crate in whose values a [`Plugin`] saves its state.
pub use serde_json;
pub use settings::{DefaultSequence, Settings, Translator};
pub use source::Source;
pub use state::Counts;
pub use story::{Node, Story, Walk};
pub use value::{Fields, Type, Value};
// For Cueline's own crates, and no part of the stable API.
#[doc(hidden)]
pub use {
    diagnostic::{Printable, closest},
    director::inspect,
    plugin::ffi,
    project::Signature,
    version::check_format,
};

/// Scripts that are built in Rust, for [`Changes::script`].
pub mod builder {
    pub use crate::script::{
        Condition, LineBuilder, MenuBuilder, NodeBuilder, OptionBuilder, ScriptBuilder,
        SpeakerBuilder, Timing,
    };
}
