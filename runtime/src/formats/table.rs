//! The table of formats. A new format is a folder beside this file, and a row here.

use super::stamp::Stamp;
use super::{Comments, Format, Reader, Sniff, canonical, compact, data};
use crate::base::diagnostic::Report;
use crate::model::script::Script;

pub(super) static FORMATS: [Format; 10] = [
    Format {
        comments: Some(Comments { sigil: "//", after_words: None }),
        stamp: Some(Stamp::Hashtag(compact::id_place)),
        editing: Some(compact::EDITING),
        ..Format::new(&[".dlg"], Reader::Script(compact::read))
    },
    Format {
        sniff: Sniff::Words(&[&["\"nodes\"", "\"steps\""], &["\"Assets\"", "\"DialogNodes\""]]),
        stamp: Some(Stamp::Key { parse: data::json, entry: |id| format!("\"key\": \"{id}\"") }),
        ..Format::new(&[".json"], Reader::Script(read_json))
    },
    Format {
        sniff: Sniff::Words(&[&["nodes:", "steps:", "kind:"]]),
        comments: Some(Comments { sigil: "#", after_words: None }),
        ..cfg_select! {
            feature = "yaml" => Format {
                stamp: Some(Stamp::Key { parse: data::yaml, entry: |id| format!("key: {id}") }),
                ..Format::new(YAML, Reader::Script(|_, it| canonical::read(&data::yaml(it)?, it)))
            },
            _ => Format::new(YAML, Reader::Lacking { what: "YAML", feature: "yaml" }),
        }
    },
    Format {
        sniff: Sniff::Words(&[&["nodes", "steps", "kind"]]),
        comments: Some(Comments { sigil: "#", after_words: None }),
        stamp: Some(Stamp::Key { parse: data::toml, entry: |id| format!("key = \"{id}\"") }),
        ..Format::new(&[".toml"], Reader::Script(|_, it| canonical::read(&data::toml(it)?, it)))
    },
    cfg_select! {
        feature = "yarn" => Format {
            comments: Some(Comments { sigil: "//", after_words: Some(super::yarn::comment_start) }),
            stamp: Some(Stamp::Hashtag(super::yarn::id_place)),
            editing: Some(super::yarn::EDITING),
            ..Format::new(&[".yarn"], Reader::Script(|_, report| Some(super::yarn::read(report))))
        },
        _ => Format::new(&[".yarn"], NO_YARN),
    },
    // The project puts the scripts that such a file lists in its place. Only an old one is a script too.
    cfg_select! {
        feature = "yarn" => Format {
            script_list: Some(data::lenient_json),
            ..Format::new(&[".yarnproject"], Reader::Script(|_, it| Some(super::yarn::read_project(it))))
        },
        _ => Format::new(&[".yarnproject"], NO_YARN),
    },
    Format::new(
        &[".dialogue.ron"],
        cfg_select! {
            feature = "talks" => Reader::Script(super::talks::read),
            _ => Reader::Lacking { what: "a `.dialogue.ron` database", feature: "talks" },
        },
    ),
    Format {
        sniff: Sniff::Words(&[&["<ChatMapperProject"]]),
        ..Format::new(&[".xml"], CHATMAPPER)
    },
    Format {
        archive: Some(cfg_select! {
            feature = "chatmapper" => super::chatmapper::PACKAGE,
            _ => super::Archive::CLOSED,
        }),
        ..Format::new(&[".cmpkg"], CHATMAPPER)
    },
    Format {
        // It usually lies beside its own export.
        sniff: Sniff::Never,
        ..Format::new(
            &[".cmp"],
            Reader::Refused {
                message: "this is ChatMapper's own project file, not an export",
                help: "in ChatMapper, export it as JSON, XML or CMPKG",
            },
        )
    },
];

const YAML: &[&str] = &[".yaml", ".yml"];
#[cfg(not(feature = "yarn"))]
const NO_YARN: Reader = Reader::Lacking { what: "Yarn", feature: "yarn" };
const CHATMAPPER: Reader = cfg_select! {
    feature = "chatmapper" => Reader::Script(super::chatmapper::read_export),
    _ => Reader::Lacking { what: "a ChatMapper export", feature: "chatmapper" },
};

/// A canonical script or a ChatMapper export, told apart by content.
fn read_json<'a>(options: &'a super::Options, report: &mut Report<'a>) -> Option<Script> {
    let data = data::json(report)?;
    if !data.has_key("Assets") {
        return canonical::read(&data, report);
    }
    cfg_select! {
        feature = "chatmapper" => super::chatmapper::read_json(&data, options, report),
        _ => CHATMAPPER.read(options, report),
    }
}
