//! Help while typing and reading: completion, signatures, hovers and colours.

use cueline::tools::ide::{Highlight, Kind, Presentation};
use cueline_presenters::{Theme, check};
use gen_lsp_types as lsp;

use super::positions::Places;
use super::workspace::Cursor;
use super::{Answer, Server};

/// The characters after which an editor asks for completions by itself.
pub(super) const TRIGGERS: [&str; 11] = ["{", "[", "<", ">", "$", "#", "=", "/", ".", "\"", " "];

/// The protocol's names for colours. [`token_type`] gives an index into these.
pub(super) const TOKEN_TYPES: [&str; 12] = [
    "comment",
    "number",
    "string",
    "keyword",
    "type",
    "enumMember",
    "namespace",
    "variable",
    "enum",
    "function",
    "macro",
    "property",
];

fn token_type(highlight: Highlight) -> u32 {
    let name = match highlight {
        Highlight::Comment => "comment",
        Highlight::Number => "number",
        Highlight::Text => "string",
        Highlight::Word(Kind::Keyword) => "keyword",
        Highlight::Word(Kind::Speaker) => "type",
        Highlight::Word(Kind::Face | Kind::Value) => "enumMember",
        Highlight::Word(Kind::Node) => "namespace",
        Highlight::Word(Kind::Variable) => "variable",
        Highlight::Word(Kind::Enum) => "enum",
        Highlight::Word(Kind::Function | Kind::Command) => "function",
        Highlight::Word(Kind::Tag) => "macro",
        Highlight::Word(Kind::Key) => "property",
    };
    TOKEN_TYPES.iter().position(|it| *it == name).unwrap_or_default() as u32
}

const PRESENTATION: Presentation = Presentation {
    views: check::VIEWS,
    effects: check::EFFECTS,
    check_theme: |bytes| {
        Theme::parse("", bytes).map_or_else(Vec::from_iter, |(_, warnings)| warnings)
    },
};

/// Text that Markdown shows as it is.
fn escaped(text: &str) -> String {
    let escape = |c: char| c.is_ascii_punctuation().then_some('\\').into_iter().chain([c]);
    text.trim_start().chars().flat_map(escape).collect()
}

impl Server {
    pub(super) fn completion(
        &self,
        asked: lsp::CompletionParams,
    ) -> Answer<lsp::CompletionRequest> {
        use lsp::CompletionItemKind as Icon;
        let Some(Cursor { project, file, offset }) =
            self.workspace.cursor(&asked.text_document_position_params)
        else {
            return Ok(None);
        };
        let Some(mut found) = project.analysis().complete(&file, offset, &PRESENTATION) else {
            return Ok(None);
        };
        // After a space or a full stop, a list would mostly be in the way of the next word or of Enter.
        if let Some(" " | ".") = asked.context.and_then(|it| it.trigger_character).as_deref() {
            found.items.retain(|it| {
                matches!(it.kind, Kind::Node | Kind::Command | Kind::Enum)
                    || file.ends_with(".toml")
            });
            found.is_cut &= !found.items.is_empty();
        }
        let range = Places::new(project).range(&found.typed);
        let items = found.items.into_iter().enumerate().map(|(rank, item)| lsp::CompletionItem {
            kind: Some(match item.kind {
                Kind::Speaker => Icon::Class,
                Kind::Face | Kind::Value | Kind::Enum => Icon::EnumMember,
                Kind::Node => Icon::Module,
                Kind::Variable => Icon::Variable,
                Kind::Function => Icon::Function,
                Kind::Command => Icon::Event,
                Kind::Tag => Icon::Constant,
                Kind::Key => Icon::Property,
                Kind::Keyword => Icon::Keyword,
            }),
            detail: Some(item.detail).filter(|detail| !detail.is_empty()),
            sort_text: Some(format!("{rank:03}")),
            text_edit: Some(
                lsp::TextEdit { range, new_text: item.label.clone() + item.suffix }.into(),
            ),
            label: item.label,
            ..Default::default()
        });
        let list = lsp::CompletionList {
            is_incomplete: found.is_cut,
            items: items.collect(),
            ..Default::default()
        };
        Ok(Some(list.into()))
    }

    pub(super) fn signature_help(
        &self,
        asked: lsp::SignatureHelpParams,
    ) -> Answer<lsp::SignatureHelpRequest> {
        let cursor = self.workspace.cursor(&asked.text_document_position_params);
        let help = cursor.and_then(|at| at.project.analysis().call_help(&at.file, at.offset));
        Ok(help.map(|help| {
            let units = |byte: usize| help.label[..byte].encode_utf16().count() as u32;
            let parameters = help.parameters.iter().map(|bytes| lsp::ParameterInformation {
                label: lsp::ParameterInformationLabel::Tuple((
                    units(bytes.start),
                    units(bytes.end),
                )),
                documentation: None,
            });
            // An index past the last marks none.
            let current =
                lsp::ActiveParameter::Int(help.current.unwrap_or(help.parameters.len()) as u32);
            let signature = lsp::SignatureInformation {
                label: help.label.clone(),
                parameters: Some(parameters.collect()),
                ..Default::default()
            };
            lsp::SignatureHelp {
                signatures: vec![signature],
                active_signature: Some(0),
                active_parameter: Some(current),
            }
        }))
    }

    pub(super) fn hover(&self, asked: lsp::HoverParams) -> Answer<lsp::HoverRequest> {
        let Some(Cursor { project, file, offset }) =
            self.workspace.cursor(&asked.text_document_position_params)
        else {
            return Ok(None);
        };
        let Some(hover) = project.analysis().hover(&file, offset) else { return Ok(None) };
        let formats = self.client.capability("/textDocument/hover/contentFormat").as_array();
        let contents = if formats.is_some_and(|formats| formats.iter().any(|it| it == "markdown")) {
            let fence = "`".repeat(3 + hover.title.matches('`').count());
            let title = format!("{fence}cueline\n{}\n{fence}", hover.title);
            let paragraphs =
                [title].into_iter().chain(hover.paragraphs.iter().map(|it| escaped(it)));
            lsp::MarkupContent {
                kind: lsp::MarkupKind::Markdown,
                value: Vec::from_iter(paragraphs).join("\n\n"),
            }
        } else {
            let value = [&[hover.title][..], &hover.paragraphs].concat().join("\n");
            lsp::MarkupContent { kind: lsp::MarkupKind::PlainText, value }
        };
        Ok(Some(lsp::Hover {
            contents: contents.into(),
            range: Some(Places::new(project).range(&hover.location)),
        }))
    }

    pub(super) fn semantic_tokens(
        &self,
        asked: lsp::SemanticTokensParams,
    ) -> Answer<lsp::SemanticTokensRequest> {
        let Some((project, file)) = self.workspace.file(&asked.text_document.uri) else {
            return Ok(None);
        };
        let (mut places, mut last) = (Places::new(project), lsp::Position::default());
        let tokens = project.analysis().highlights(&file).into_iter().map(|(at, highlight)| {
            let lsp::Range { start, end } = places.range(&at);
            let before = std::mem::replace(&mut last, start);
            lsp::SemanticToken {
                delta_line: start.line - before.line,
                delta_start: start.character
                    - if start.line == before.line { before.character } else { 0 },
                length: end.character - start.character,
                token_type: token_type(highlight),
                token_modifiers_bitset: 0,
            }
        });
        Ok(Some(lsp::SemanticTokens { result_id: None, data: tokens.collect() }))
    }
}
