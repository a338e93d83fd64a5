//! The formats. Each turns text into the one script model, and reports every error that it finds.

pub(crate) mod builder;
mod canonical;
#[cfg(feature = "chatmapper")]
pub(crate) mod chatmapper;
mod compact;
pub(crate) mod data;
#[cfg(any(feature = "talks", feature = "chatmapper"))]
pub(crate) mod graph;
pub(crate) mod logic;
mod piece;
#[cfg(feature = "talks")]
pub(crate) mod talks;
#[cfg(feature = "yarn")]
pub(crate) mod yarn;

use crate::base::diagnostic::{Code, Diagnostic, Report, needs_feature};
use crate::base::source::{Source, Span};
use crate::base::{limits, path};
use crate::model::script::{Named, Script};

/// What the manifest says about how scripts are compiled.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Options {
    /// A ChatMapper fork whose branches have no menu text is a menu.
    pub(crate) unlabelled_menus: bool,
    /// A ChatMapper conversation runs its root's script when it starts.
    pub(crate) root_scripts: bool,
}

/// What a format made of one file. With errors, the script is whatever could be made of it.
#[derive(Debug)]
pub(crate) struct Parsed {
    pub(crate) source: Source,
    pub(crate) script: Option<Script>,
    pub(crate) found: Vec<Diagnostic>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    Compact,
    /// Canonical or ChatMapper, told apart by content.
    Json,
    Yaml,
    Toml,
    Yarn,
    YarnProject,
    Talks,
    Xml,
    /// A ChatMapper export in an archive, with its media.
    Package,
    /// ChatMapper's own project file, which only ChatMapper reads.
    Binary,
}

impl Format {
    const ENDINGS: [(&str, Self); 11] = [
        (".dlg", Self::Compact),
        (".json", Self::Json),
        (".yaml", Self::Yaml),
        (".yml", Self::Yaml),
        (".toml", Self::Toml),
        (".yarn", Self::Yarn),
        (".yarnproject", Self::YarnProject),
        (".dialogue.ron", Self::Talks),
        (".xml", Self::Xml),
        (".cmpkg", Self::Package),
        (".cmp", Self::Binary),
    ];

    pub(crate) fn of(file: &str) -> Option<Self> {
        let ending = Self::ENDINGS.iter().find(|(ending, _)| path::ends_with(file, ending));
        ending.map(|(_, format)| *format).filter(|_| !path::ends_with(file, ".ysls.json"))
    }

    /// Whether a file that nobody named is dialogue. It looks at words alone, so that a broken script still is.
    pub(crate) fn recognises(self, file: &str, bytes: &[u8]) -> bool {
        let has_all = |sets: &[&[&str]]| {
            let decoded = Source::decode(file, bytes);
            let text = decoded
                .as_ref()
                .map_or_else(|_| String::from_utf8_lossy(bytes), |source| source.text().into());
            sets.iter().any(|words| words.iter().all(|word| text.contains(word)))
        };
        match self {
            Self::Json => {
                has_all(&[&["\"nodes\"", "\"steps\""], &["\"Assets\"", "\"DialogNodes\""]])
            }
            Self::Yaml => has_all(&[&["nodes:", "steps:", "kind:"]]),
            Self::Toml => {
                has_all(&[&["nodes", "steps", "kind"]])
                    && !path::file_name(file).eq_ignore_ascii_case(crate::base::path::MANIFEST)
            }
            Self::Xml => has_all(&[&["<ChatMapperProject"]]),
            // It usually lies beside its own export.
            Self::Binary => false,
            Self::Compact | Self::Yarn | Self::YarnProject | Self::Talks | Self::Package => true,
        }
    }
}

/// Reads one file, without looking at any other. `decode` gives its text, and may share that.
#[cfg_attr(not(feature = "chatmapper"), expect(unused_variables))]
pub(crate) fn parse(
    file: &str,
    bytes: &[u8],
    decode: impl FnOnce() -> Result<Source, Diagnostic>,
    options: Options,
) -> Result<Parsed, Diagnostic> {
    let refuse = |message: &str, help: String| {
        Diagnostic::error(Code::Unsupported, file, message).with_help(help)
    };
    let format = Format::of(file).ok_or_else(|| {
        let endings =
            Format::ENDINGS.map(|(ending, _)| ending)[..Format::ENDINGS.len() - 1].join(", ");
        refuse(
            "this is no kind of script that Cueline reads",
            format!("a script's name ends in one of {endings}"),
        )
    })?;
    let source = match format {
        #[cfg(feature = "chatmapper")]
        Format::Package => chatmapper::unpack(file, bytes)?,
        #[cfg(not(feature = "chatmapper"))]
        Format::Package => Source::new(file, String::new()),
        Format::Binary => {
            return Err(refuse(
                "this is ChatMapper's own project file, not an export",
                "in ChatMapper, export it as JSON, XML or CMPKG".into(),
            ));
        }
        _ => decode()?,
    };
    let mut report = Report::new(&source);
    let script = read(format, options, &mut report);
    let found = report.found;
    Ok(Parsed { source, script, found })
}

#[cfg_attr(not(feature = "chatmapper"), expect(unused_variables))]
fn read(format: Format, options: Options, report: &mut Report<'_>) -> Option<Script> {
    let (what, feature) = match format {
        Format::Compact => {
            return crate::base::version::accepts_comment(report).then(|| compact::read(report));
        }
        Format::Toml => return canonical::read(&data::toml(report)?, report),
        Format::Json => match data::json(report)? {
            data if !data.has_key("Assets") => return canonical::read(&data, report),
            #[cfg(feature = "chatmapper")]
            data => return chatmapper::read_json(&data, options, report),
            #[cfg(not(feature = "chatmapper"))]
            _ => ("a ChatMapper export", "chatmapper"),
        },
        #[cfg(feature = "yaml")]
        Format::Yaml => return canonical::read(&data::yaml(report)?, report),
        #[cfg(not(feature = "yaml"))]
        Format::Yaml => ("YAML", "yaml"),
        #[cfg(feature = "yarn")]
        Format::Yarn => return Some(yarn::read(report)),
        #[cfg(feature = "talks")]
        Format::Talks => return talks::read(report),
        #[cfg(not(feature = "talks"))]
        Format::Talks => ("a `.dialogue.ron` database", "talks"),
        #[cfg(feature = "chatmapper")]
        Format::Xml | Format::Package | Format::Binary => {
            return chatmapper::read_export(options, report);
        }
        #[cfg(not(feature = "chatmapper"))]
        Format::Xml | Format::Package | Format::Binary => ("a ChatMapper export", "chatmapper"),
        _ => ("Yarn", "yarn"),
    };
    report.error(Code::Unsupported, Span::default(), needs_feature(what, feature));
    None
}

/// The id of a script that gives none: its file's name without the ending.
fn default_id(source: &Source) -> Named {
    let name = path::file_name(source.path());
    let ending = Format::ENDINGS.iter().find(|(ending, _)| path::ends_with(name, ending));
    Named::new(&name[..name.len() - ending.map_or(0, |(ending, _)| ending.len())], Span::default())
}

/// Whether a line of a compact or Yarn script is within the limit. If not, the report says so.
fn fits_line(line: &str, start: usize, report: &mut Report<'_>) -> bool {
    let fits = line.len() <= limits::LINE_BYTES;
    if !fits {
        report.error(
            Code::Limit,
            Span::from(start..start + line.len()),
            format!("the line is longer than the limit of {} KiB", limits::LINE_BYTES >> 10),
        );
    }
    fits
}
