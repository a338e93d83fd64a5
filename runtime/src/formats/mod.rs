//! The formats. Each turns text into the one script model, and reports every error that it finds.
//!
//! What a format means for a script is in that script's [`Rules`](crate::model::script::Rules). What
//! it means for a file is in its [`Format`], a row of `table.rs`.

pub(crate) mod builder;
mod canonical;
#[cfg(feature = "chatmapper")]
pub(crate) mod chatmapper;
mod compact;
pub(crate) mod data;
pub(crate) mod editing;
#[cfg(any(feature = "talks", feature = "chatmapper"))]
pub(crate) mod graph;
pub(crate) mod logic;
pub(crate) mod lookalike;
mod piece;
pub(crate) mod stamp;
mod table;
#[cfg(feature = "talks")]
pub(crate) mod talks;
#[cfg(feature = "yarn")]
pub(crate) mod yarn;

pub(crate) use canonical::speaker as read_speaker;
use stamp::Stamp;
use table::FORMATS;

use crate::base::diagnostic::{Code, Diagnostic, Report, needs_feature};
use crate::base::source::{Source, Span};
use crate::base::value::Name;
use crate::base::{limits, path};
use crate::model::script::{Named, Script};

/// What the manifest says about how scripts are compiled.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Options {
    /// A ChatMapper fork whose branches have no menu text is a menu.
    pub(crate) unlabelled_menus: bool,
    /// A ChatMapper conversation runs its root's script when it starts.
    pub(crate) root_scripts: bool,
    /// The texts of graph databases have markup and `{values}`.
    pub(crate) graph_markup: bool,
    /// The id and the name of each speaker in the project's cast.
    pub(crate) cast: Vec<(Name, Name)>,
}

/// What a format made of one file. With errors, the script is whatever could be made of it.
#[derive(Debug)]
pub(crate) struct Parsed {
    pub(crate) source: Source,
    pub(crate) script: Option<Script>,
    pub(crate) found: Vec<Diagnostic>,
}

/// One kind of file: how it is recognised, read and written to.
pub(crate) struct Format {
    endings: &'static [&'static str],
    sniff: Sniff,
    reader: Reader,
    /// Present if the file is an archive that holds a script and its media.
    pub(crate) archive: Option<Archive>,
    /// Present if the file is no script, but lists the scripts in and below its folder.
    pub(crate) script_list: Option<data::Parse>,
    /// Present if the comments at a text are remarks on it.
    pub(crate) comments: Option<Comments>,
    /// How an id is written on a text. `None` where every text has one already.
    pub(crate) stamp: Option<Stamp>,
    /// Present if writers type the format by hand, a line at a time.
    pub(crate) editing: Option<editing::Editing>,
}

/// Whether a file that has the right ending, and that nobody named, is dialogue.
enum Sniff {
    Always,
    Never,
    /// If it has every word of one of these sets. So a broken script is still recognised.
    Words(&'static [&'static [&'static str]]),
}

/// What becomes of a file's text.
enum Reader {
    Script(for<'a> fn(&'a Options, &mut Report<'a>) -> Option<Script>),
    /// It is an error, since this build lacks a feature.
    #[cfg_attr(
        all(feature = "yaml", feature = "yarn", feature = "talks", feature = "chatmapper"),
        expect(dead_code)
    )]
    Lacking {
        what: &'static str,
        feature: &'static str,
    },
    /// It is an error in every build, and the file is not decoded.
    Refused {
        message: &'static str,
        help: &'static str,
    },
}

/// The content of a file inside an archive, or why it cannot be unpacked.
type Unpacked = Result<Vec<u8>, Diagnostic>;

/// Opens one kind of archive. Each function takes the archive's path and its bytes.
pub(crate) struct Archive {
    script: fn(&str, &[u8]) -> Result<Source, Diagnostic>,
    /// The path of each file inside.
    pub(crate) members: fn(&str, &[u8]) -> Vec<String>,
    /// The file inside that has this path, if there is one.
    pub(crate) media: fn(&str, &[u8], path: &str) -> Option<Unpacked>,
}

impl Archive {
    /// An archive that this build cannot open, and that so seems empty.
    #[cfg(not(feature = "chatmapper"))]
    const CLOSED: Self = Self {
        script: |file, _| Ok(Source::new(file, String::new())),
        members: |_, _| Vec::new(),
        media: |_, _, _| None,
    };

    /// How to open the file of this name, if it is an archive.
    pub(crate) fn of(file: &str) -> Option<&'static Self> {
        Format::of(file)?.archive.as_ref()
    }
}

/// How a format writes comments.
pub(crate) struct Comments {
    /// What starts a comment, which runs to the end of its line.
    pub(crate) sigil: &'static str,
    /// Present if a comment may follow a text. It takes the rest of the text's line, and gives the
    /// byte there at which the comment starts, or else the length.
    pub(crate) after_words: Option<fn(&str) -> usize>,
}

impl Format {
    const fn new(endings: &'static [&'static str], reader: Reader) -> Self {
        let sniff = Sniff::Always;
        Self {
            endings,
            sniff,
            reader,
            archive: None,
            script_list: None,
            comments: None,
            stamp: None,
            editing: None,
        }
    }

    /// The format that a file's name says it has.
    pub(crate) fn of(file: &str) -> Option<&'static Self> {
        let format = FORMATS.iter().find(|format| format.ending_of(file).is_some());
        format.filter(|_| !path::ends_with(file, ".ysls.json"))
    }

    fn ending_of(&self, file: &str) -> Option<&'static str> {
        self.endings.iter().copied().find(|ending| path::ends_with(file, ending))
    }

    /// Whether a file of this format that nobody named is dialogue.
    pub(crate) fn recognises(&self, file: &str, bytes: &[u8]) -> bool {
        match self.sniff {
            Sniff::Always => true,
            Sniff::Never => false,
            Sniff::Words(_) if path::file_name(file).eq_ignore_ascii_case(path::MANIFEST) => false,
            Sniff::Words(sets) => {
                let decoded = Source::decode(file, bytes);
                let text = decoded
                    .as_ref()
                    .map_or_else(|_| String::from_utf8_lossy(bytes), |source| source.text().into());
                sets.iter().any(|words| words.iter().all(|word| text.contains(word)))
            }
        }
    }
}

impl Reader {
    fn read<'a>(&self, options: &'a Options, report: &mut Report<'a>) -> Option<Script> {
        let message = match self {
            Self::Script(read) => return read(options, report),
            Self::Lacking { what, feature } => needs_feature(what, feature),
            Self::Refused { message, .. } => (*message).to_owned(),
        };
        report.error(Code::Unsupported, Span::default(), message);
        None
    }
}

/// How to parse the file of this name, if it is no script but a list of scripts.
pub(crate) fn script_list(file: &str) -> Option<data::Parse> {
    Format::of(file)?.script_list
}

/// Reads one file, without looking at any other. `decode` gives its text, and may share that.
pub(crate) fn parse(
    file: &str,
    bytes: &[u8],
    decode: impl FnOnce() -> Result<Source, Diagnostic>,
    options: &Options,
) -> Result<Parsed, Diagnostic> {
    let format = Format::of(file).ok_or_else(|| unknown_ending(file))?;
    if let Reader::Refused { message, help } = format.reader {
        return Err(Diagnostic::error(Code::Unsupported, file, message).with_help(help));
    }
    let source = format.archive.as_ref().map_or_else(decode, |it| (it.script)(file, bytes))?;
    let mut report = Report::new(&source);
    let script = format.reader.read(options, &mut report);
    let found = report.found;
    Ok(Parsed { source, script, found })
}

fn unknown_ending(file: &str) -> Diagnostic {
    let read = FORMATS.iter().filter(|format| !matches!(format.reader, Reader::Refused { .. }));
    let endings: Vec<_> = read.flat_map(|format| format.endings).copied().collect();
    Diagnostic::error(Code::Unsupported, file, "this is no kind of script that Cueline reads")
        .with_help(format!("a script's name ends in one of {}", endings.join(", ")))
}

/// The id of a script that gives none: its file's name without the ending.
fn default_id(source: &Source) -> Named {
    let name = path::file_name(source.path());
    let ending = FORMATS.iter().find_map(|format| format.ending_of(name)).unwrap_or_default();
    Named::new(&name[..name.len() - ending.len()], Span::default())
}

/// Reports a line of a compact or Yarn script that is past the limit on length.
fn report_long_line(line: piece::Piece<'_>, report: &mut Report<'_>) {
    let message = format!("the line is longer than the limit of {} KiB", limits::LINE_BYTES >> 10);
    report.error(Code::Limit, line.span(), message);
}
