//! Finding one's way: definitions, references, outlines, symbols and folds.

use cueline::tools::ide::{Analysis, Definition, Kind, Role};
use gen_lsp_types as lsp;

use super::positions::Places;
use super::workspace::Cursor;
use super::{Answer, Server};

fn symbol_kind(kind: Kind) -> lsp::SymbolKind {
    match kind {
        Kind::Node => lsp::SymbolKind::Module,
        Kind::Speaker => lsp::SymbolKind::Class,
        Kind::Enum => lsp::SymbolKind::Enum,
        Kind::Function => lsp::SymbolKind::Function,
        Kind::Command => lsp::SymbolKind::Event,
        _ => lsp::SymbolKind::Variable,
    }
}

/// The flat shape of a symbol, which every editor knows.
fn information(definition: Definition, places: &mut Places<'_>) -> Option<lsp::SymbolInformation> {
    let Definition { name, kind, extent, .. } = definition;
    let location = places.location(&extent)?;
    let base = lsp::BaseSymbolInformation::new(name, symbol_kind(kind), None, Some(extent.file));
    Some(lsp::SymbolInformation::new(None, location, base))
}

impl Server {
    pub(super) fn definition(
        &self,
        asked: lsp::DefinitionParams,
    ) -> Answer<lsp::DefinitionRequest> {
        let Some(Cursor { project, file, offset }) =
            self.workspace.cursor(&asked.text_document_position_params)
        else {
            return Ok(None);
        };
        let (found, mut places) =
            (project.analysis().definitions(&file, offset), Places::new(project));
        Ok(Some(
            lsp::Definition::LocationList(
                found.iter().filter_map(|at| places.location(at)).collect(),
            )
            .into(),
        ))
    }

    pub(super) fn references(&self, asked: lsp::ReferenceParams) -> Answer<lsp::ReferencesRequest> {
        let Some(Cursor { project, file, offset }) =
            self.workspace.cursor(&asked.text_document_position_params)
        else {
            return Ok(None);
        };
        let whole = project.with_plans();
        let (mut found, mut places) =
            (Analysis::new(&whole).references(&file, offset), Places::of(project, &whole));
        found.retain(|(_, role)| asked.context.include_declaration || *role != Role::Definition);
        Ok(Some(found.iter().filter_map(|(at, _)| places.location(at)).collect()))
    }

    pub(super) fn document_highlight(
        &self,
        asked: lsp::DocumentHighlightParams,
    ) -> Answer<lsp::DocumentHighlightRequest> {
        let Some(Cursor { project, file, offset }) =
            self.workspace.cursor(&asked.text_document_position_params)
        else {
            return Ok(None);
        };
        let (found, mut places) =
            (project.analysis().references_in_file(&file, offset), Places::new(project));
        let highlights = found.iter().map(|(at, role)| lsp::DocumentHighlight {
            range: places.range(at),
            kind: Some(if *role == Role::Use {
                lsp::DocumentHighlightKind::Read
            } else {
                lsp::DocumentHighlightKind::Write
            }),
        });
        Ok(Some(highlights.collect()))
    }

    pub(super) fn document_symbols(
        &self,
        asked: lsp::DocumentSymbolParams,
    ) -> Answer<lsp::DocumentSymbolRequest> {
        let Some((project, file)) = self.workspace.file(&asked.text_document.uri) else {
            return Ok(None);
        };
        let (found, mut places) =
            (project.analysis().outline(&file).into_iter(), Places::new(project));
        if self.client.capability("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport")
            != true
        {
            return Ok(Some(
                Vec::from_iter(found.filter_map(|it| information(it, &mut places))).into(),
            ));
        }
        let symbols = found.map(|Definition { name, kind, location, extent }| {
            lsp::DocumentSymbol::new(
                name,
                None,
                symbol_kind(kind),
                None,
                None,
                places.range(&extent),
                places.range(&location),
                None,
            )
        });
        Ok(Some(Vec::from_iter(symbols).into()))
    }

    pub(super) fn workspace_symbols(
        &self,
        asked: lsp::WorkspaceSymbolParams,
    ) -> Answer<lsp::WorkspaceSymbolRequest> {
        let symbols = self.workspace.projects.iter().flat_map(|project| {
            let mut places = Places::new(project);
            project
                .analysis()
                .search(&asked.query)
                .into_iter()
                .filter_map(move |it| information(it, &mut places))
        });
        Ok(Some(Vec::from_iter(symbols).into()))
    }

    pub(super) fn folding_ranges(
        &self,
        asked: lsp::FoldingRangeParams,
    ) -> Answer<lsp::FoldingRangeRequest> {
        let fold = |lines: std::ops::RangeInclusive<u32>| lsp::FoldingRange {
            start_line: lines.start() - 1,
            end_line: lines.end() - 1,
            ..Default::default()
        };
        let found = self
            .workspace
            .file(&asked.text_document.uri)
            .map(|(project, file)| project.analysis().folds(&file));
        Ok(found.map(|folds| folds.into_iter().map(fold).collect()))
    }
}
