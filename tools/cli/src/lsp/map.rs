//! The requests `cueline/map` and `cueline/project`, which the VS Code extension makes.

use cueline::tools::story_map::{Extent, MapEdge, MapNode, story_map};
use gen_lsp_types as lsp;
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use super::{Answer, Server};

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct FileParams {
    uri: lsp::Uri,
    /// Whether a map has the other scripts too.
    #[serde(default)]
    is_whole: bool,
}

/// The map round a script. It is null for any other file.
pub(super) enum MapRequest {}

impl lsp::Request for MapRequest {
    const METHOD: lsp::LspRequestMethod<'static> = lsp::LspRequestMethod::Custom("cueline/map");
    const MESSAGE_DIRECTION: lsp::MessageDirection = lsp::MessageDirection::ClientToServer;
    type Params = FileParams;
    type Result = Option<Json>;
}

/// The path of a file's project, as the command line takes it.
pub(super) enum ProjectRequest {}

impl lsp::Request for ProjectRequest {
    const METHOD: lsp::LspRequestMethod<'static> = lsp::LspRequestMethod::Custom("cueline/project");
    const MESSAGE_DIRECTION: lsp::MessageDirection = lsp::MessageDirection::ClientToServer;
    type Params = FileParams;
    type Result = Option<String>;
}

impl Server {
    pub(super) fn map(&self, asked: FileParams) -> Answer<MapRequest> {
        let Some((project, file)) = self.workspace.file(&asked.uri) else { return Ok(None) };
        let extent = if asked.is_whole { Extent::Whole } else { Extent::Script };
        let node = |MapNode { id, name, script, words, file, lines, is_start, is_ending }| {
            json!({
                "id": id,
                "name": name,
                "script": script,
                "words": words,
                "place": { "uri": project.uri(&file), "line": lines.start - 1 },
                "endLine": lines.end - 1,
                "isStart": is_start,
                "isEnding": is_ending,
            })
        };
        let edge = |MapEdge { from, to, label, is_call }| json!({ "from": from, "to": to, "label": label, "isCall": is_call });
        Ok(story_map(&project.project, &file, extent).map(|map| {
            json!({
                "nodes": Vec::from_iter(map.nodes.into_iter().map(node)),
                "edges": Vec::from_iter(map.edges.into_iter().map(edge)),
                "omitted": map.omitted,
            })
        }))
    }

    pub(super) fn project_of(&self, asked: FileParams) -> Answer<ProjectRequest> {
        let found = self.workspace.file(&asked.uri);
        Ok(found.map(|(project, _)| project.path.to_string_lossy().into_owned()))
    }
}
