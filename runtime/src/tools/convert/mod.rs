//! Writes any script as compact, JSON, YAML or TOML, and names what does not carry over.

mod compact;
mod document;
mod expression;
mod links;
mod lower;
mod starts;
mod steps;
mod text;
mod verify;

use document::Document;

use super::rewrite::Draft;
use crate::base::diagnostic::{Code, Diagnostic, Errors};
use crate::project::Project;

/// A format that scripts can be written in.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ScriptFormat {
    /// The compact language, `.dlg`.
    Compact,
    /// Canonical JSON.
    Json,
    /// Canonical YAML.
    Yaml,
    /// Canonical TOML.
    Toml,
}

/// A project's scripts in another format.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Converted {
    /// A file for each script, named after its id, in the order of play.
    pub drafts: Vec<Draft>,
    /// A warning at each thing that is left out or plays differently, and a note at each that is only renamed or rearranged.
    pub losses: Vec<Diagnostic>,
    /// The project's file of patches with one more, by which saves carry over to the new scripts.
    pub record: Option<Draft>,
    /// A manifest that lists the starts, if the new scripts would lose one without it.
    pub manifest: Option<Draft>,
}

impl Converted {
    /// Whether the new scripts play as the old ones do.
    pub fn is_lossless(&self) -> bool {
        self.losses.iter().all(|loss| loss.severity == crate::base::diagnostic::Severity::Note)
    }
}

/// Converts every script of a project.
///
/// # Errors
/// The project has errors.
pub fn convert(project: &Project, format: ScriptFormat) -> Result<Converted, Errors> {
    Errors::among(project.all_diagnostics())?;
    let story = project.story();
    // Say each script in the canonical model, and note what that has no words for.
    let (documents, mut losses) = lower::documents(story, format);
    // Write those out.
    let mut taken = Default::default();
    let draft = |document: &Document| {
        let name = super::voice::file_name(&document.id, &mut taken);
        Ok(Draft::new(format!("{name}.{}", format.ending()), format.write(document)?))
    };
    let drafts = documents.iter().map(draft).collect::<Result<Vec<_>, Diagnostic>>()?;
    // Read them again, so that what a format cannot hold is named even where nobody foresaw it.
    let converted = verify::verify(&documents, &drafts, story, format, &mut losses);
    losses.sort_by_cached_key(|it| (it.file.clone(), it.line, it.column, it.message.clone()));
    losses.dedup();
    let record = super::diff::record_conversion(project, &converted)?;
    // Like the scripts, it goes wherever the caller writes them.
    let record = record.map(|record| Draft::new(record.path, record.bytes));
    let manifest = starts::manifest(project, &documents, &drafts);
    Ok(Converted { drafts, losses, record, manifest })
}

impl ScriptFormat {
    fn ending(self) -> &'static str {
        match self {
            Self::Compact => "dlg",
            Self::Json => "json",
            Self::Yaml => "yaml",
            Self::Toml => "toml",
        }
    }

    fn write(self, document: &Document) -> Result<String, Diagnostic> {
        let written = match self {
            Self::Compact => Ok(compact::write(document)),
            Self::Json => serde_json::to_string_pretty(document)
                .map(|it| it + "\n")
                .map_err(|it| it.to_string()),
            Self::Yaml => serde_saphyr::to_string(document).map_err(|it| it.to_string()),
            Self::Toml => toml::to_string(document).map_err(|it| it.to_string()),
        };
        written.map_err(|why| {
            Diagnostic::error(
                Code::Lossy,
                "",
                format!("`{}` cannot be written: {why}", document.id),
            )
        })
    }
}
