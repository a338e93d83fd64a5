//! How a script is checked and read once it has left its format. Each format fills these in, and
//! nothing later asks which format that was.

use crate::base::diagnostic::Severity;
use crate::model::markup::{self, Syntax};

/// What differs between formats after parsing. The default is that of Cueline's own formats.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Rules {
    /// Where the names of the script's nodes are known.
    pub(crate) scope: Scope,
    pub(crate) starts: Starts,
    /// How much a jump to a node that does not exist matters.
    pub(crate) dangling: Severity,
    /// How much a name with two meanings matters.
    pub(crate) conflict: Severity,
    /// Where a variable may be declared only once. With `None`, the script's last declaration counts.
    pub(crate) declared_once: Option<Scope>,
    /// Whether a node may exist only to hold declarations, so that nothing need lead to it.
    pub(crate) has_declaration_nodes: bool,
    pub(crate) typing: Typing,
    pub(crate) needs: Needs,
    pub(crate) speakers: Speakers,
    pub(crate) metadata: Metadata,
    /// Parses the markup of the script's translations.
    pub(crate) syntax: Syntax,
    /// Present where translations may write `{0}` and `{1}` for the holes of their source.
    pub(crate) numbered_holes: Option<&'static NumberedHoles>,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            scope: Scope::Script,
            starts: Starts::Script,
            dangling: Severity::Error,
            conflict: Severity::Error,
            declared_once: None,
            has_declaration_nodes: false,
            typing: Typing::Declared,
            needs: Needs::BeforePlay,
            speakers: Speakers::Shared,
            metadata: Metadata::Plain,
            syntax: markup::parse,
            numbered_holes: None,
        }
    }
}

/// How far a name reaches.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scope {
    /// Its own script. Other scripts reach a node there as `script/node`.
    Script,
    /// Every script.
    Project,
}

/// Where a game is taken to start a script, when the manifest lists no entries.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Starts {
    /// At the script's own start, which must exist.
    Script,
    /// At the node with this title, in any script. Without one, at each node that no other leads to.
    Title(&'static str),
    /// At each conversation of a graph.
    Conversations,
}

/// How the types of a script's variables and calls are known.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Typing {
    /// From declarations. Each operand and call is checked against those.
    Declared,
    /// From the script's [claims](super::claim::Claim), which must agree.
    Inferred,
    /// Only in play, since the logic is in a language that names variables as it runs.
    Dynamic,
}

/// When a variable, function or command that nothing provides is reported.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Needs {
    /// As an error, before a conversation that can reach it starts.
    BeforePlay,
    /// As a warning, when play comes to it.
    InPlay,
}

/// How a script's lines name their speakers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Speakers {
    /// By an id that must be declared, and that every other script can use.
    Shared,
    /// By a number that means nothing outside the script.
    Numbered,
    /// In the line's own words, and so in each translation too.
    InText,
}

/// What the metadata of a script's lines, options and nodes holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Metadata {
    /// Only what the writer tagged them with.
    Plain,
    /// The writer's tags, among which are hints that the model holds as well.
    WithHints,
    /// Every field of an editor's record, of which few are meant for a reader.
    RecordFields,
}

/// Converts between holes as a script writes them and as its string tables number them.
#[derive(Debug)]
pub(crate) struct NumberedHoles {
    /// Puts the holes of `source` into a `translation` that numbers them. `None` if that changes nothing.
    pub(crate) name: fn(translation: &str, source: &str) -> Option<String>,
    /// A text as the string tables hold it.
    pub(crate) number: fn(source: &str) -> String,
}
