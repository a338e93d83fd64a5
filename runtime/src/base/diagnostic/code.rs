//! The kinds of problem.

use std::fmt;

use serde::{Deserialize, Serialize};

/// What kind of problem a [`Diagnostic`](super::Diagnostic) is. It prints in kebab case.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Code {
    /// A file cannot be read or watched.
    Unreadable,
    /// A file is neither UTF-8 nor UTF-16.
    Encoding,
    /// A file is of a kind that this build cannot read.
    Unsupported,
    /// Content is past a limit of size or depth.
    Limit,
    /// Text does not follow its grammar.
    Syntax,
    /// A key or part that is required is absent.
    Missing,
    /// A key that means nothing where it stands.
    UnknownKey,
    /// A value of the wrong kind, or out of range.
    BadValue,
    /// A name is defined twice.
    Duplicate,
    /// Text is read as prose, but looks like a mistyped construct.
    NearMiss,
    /// A tag is malformed or unmatched.
    Markup,
    /// A jump, link or start names no node.
    UnknownNode,
    /// A speaker or actor is not declared.
    UnknownSpeaker,
    /// Nothing provides a variable.
    UnknownVariable,
    /// Nothing provides a function.
    UnknownFunction,
    /// Nothing handles a command or cue.
    UnknownCommand,
    /// Nothing defines an effect.
    UnknownEffect,
    /// Types do not agree, or cannot be inferred.
    Type,
    /// A variable that cannot be written is set.
    ReadOnly,
    /// A conversation has no root, or several.
    Root,
    /// Nothing leads to this content.
    Unreachable,
    /// A fork always takes its first branch, so that the others are never seen.
    HiddenBranches,
    /// A condition, script, sequence or handler failed.
    Logic,
    /// Play went round in a loop without showing anything.
    SilentLoop,
    /// A conversation was to start on a stage that is asleep.
    Asleep,
    /// A plugin failed.
    Plugin,
    /// The place of a conversation is gone from the story.
    PlaceLost,
    /// A save is damaged, or of a newer format.
    Save,
    /// A play-through differs from its plan.
    Plan,
    /// A locale has no translation of a text.
    MissingTranslation,
    /// A text has changed since it was translated.
    StaleTranslation,
    /// A translation's text is gone from the story.
    OrphanedTranslation,
    /// A translation fills in other values than its source.
    Placeholder,
    /// A translation has other tags or markers than its source.
    TagsDiffer,
    /// A `plural` or `ordinal` lacks a form that its locale needs.
    PluralForm,
    /// A line needs more pages than the theme allows.
    TooManyPages,
    /// Text does not fit its place on the screen.
    Overflow,
    /// No font has a character.
    MissingGlyph,
    /// A speaker's portrait is not in the project.
    UnknownPortrait,
    /// A frame is not in the theme.
    UnknownFrame,
    /// A sound or voice clip is not in the project.
    UnknownSound,
    /// A variable is never read.
    NeverRead,
    /// A variable is never set.
    NeverSet,
    /// No route that was played comes to this line or ending.
    NotReached,
    /// No route that was played can choose this option.
    NeverEnabled,
    /// Play goes round in a loop that it cannot leave.
    NoWayOut,
    /// A conversion cannot carry this over.
    Lossy,
    /// Two declarations of one speaker disagree.
    SpeakersDiffer,
    /// Play begins at the first script, which is plainly not where the story starts.
    DefaultStart,
    /// The place of a conversation is in another node or order, or where `[migrate]` sends it.
    PlaceMoved,
    /// The place of a conversation was found by a guess.
    PlaceUnsure,
    /// A command has changed places with the step that a conversation was at.
    CommandMoved,
    /// Visits, a once flag or a variant's turn belong to something that is gone.
    CountLost,
    /// Visits, a once flag or a variant's turn were placed by a guess.
    CountUnsure,
    /// A graph's entry has another number.
    EntryRenumbered,
    /// No script uses a saved variable any more.
    VariableUnused,
    /// A variable is declared with another type than it had.
    VariableRetyped,
    /// The words of a line with a voice clip have changed.
    StaleRecording,
    /// A variable is compared with text that it is never given.
    NeverHeld,
    /// A line asks for a view or a position that the presenters do not have.
    UnknownView,
    /// A word is in no dictionary. Only the language server reports this.
    Spelling,
    /// Staging names a picture or a sound that the project lacks.
    MissingArt,
    /// Text breaks into rows between its words only with a feature that a game may lack.
    LineBreaking,
    /// Text has a contrast of less than 4.5 to 1 with what is behind it.
    LowContrast,
    /// Text is too small to read.
    SmallText,
    /// Text is cut off once a player doubles its size.
    EnlargedOverflow,
    /// An effect flashes more than three times in a second.
    Flashing,
    /// A timed line or menu is gone before it can be read.
    TooFast,
    /// A sprite has no words for a player who cannot see it.
    NoAltText,
    /// A sound has no words for a player who cannot hear it.
    NoCaption,
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
