//! What changes the writer's files: renames, quick fixes and the word list.

use std::collections::BTreeMap;

use cueline::tools::ide::Analysis;
use cueline::{Diagnostic, Edit};
use gen_lsp_types as lsp;
use serde_json::json;

use super::background::Pass;
use super::positions::Places;
use super::project::OpenProject;
use super::workspace::Cursor;
use super::{Answer, Refusal, Server, spelling};

/// The command that adds a word to a project's list. Its arguments are a file's URI and the word.
pub(super) const ADD_WORD: &str = "cueline.addWord";

impl From<Diagnostic> for Refusal {
    fn from(Diagnostic { file, line, message, help, .. }: Diagnostic) -> Self {
        let place = if file.is_empty() { String::new() } else { format!("{file}:{line}: ") };
        Self(format!(
            "{place}{message}{}",
            help.map(|help| format!("; {help}")).unwrap_or_default()
        ))
    }
}

/// The edits of each file, by its name in the project.
type FileEdits = BTreeMap<String, Vec<lsp::TextEdit>>;

fn by_file<'a>(edits: impl IntoIterator<Item = &'a Edit>, places: &mut Places<'_>) -> FileEdits {
    let mut files = FileEdits::new();
    for Edit { location, text, .. } in edits {
        let edit = lsp::TextEdit { range: places.range(location), new_text: text.clone() };
        files.entry(location.file.clone()).or_default().push(edit);
    }
    files
}

impl Server {
    /// With versions where the editor takes them, so that it refuses an edit to text that has changed since.
    fn workspace_edit(
        &self,
        project: &OpenProject,
        files: FileEdits,
        created: &[&str],
    ) -> lsp::WorkspaceEdit {
        let files =
            files.into_iter().filter_map(|(file, edits)| Some((project.uri(&file)?, file, edits)));
        if self.client.capability("/workspace/workspaceEdit/documentChanges") != true {
            return lsp::WorkspaceEdit {
                changes: Some(files.map(|(uri, _, edits)| (uri, edits)).collect()),
                ..Default::default()
            };
        }
        let created = created
            .iter()
            .filter_map(|file| Some(lsp::CreateFile::new(project.uri(file)?, None, None).into()));
        let changed = files.map(|(uri, file, edits)| {
            let version = project.buffers.get(&file).map(|buffer| buffer.version);
            let text_document = lsp::OptionalVersionedTextDocumentIdentifier {
                version,
                text_document_identifier: lsp::TextDocumentIdentifier { uri },
            };
            lsp::TextDocumentEdit {
                text_document,
                edits: edits.into_iter().map(Into::into).collect(),
            }
            .into()
        });
        lsp::WorkspaceEdit {
            document_changes: Some(created.chain(changed).collect()),
            ..Default::default()
        }
    }

    pub(super) fn prepare_rename(
        &self,
        asked: lsp::PrepareRenameParams,
    ) -> Answer<lsp::PrepareRenameRequest> {
        let Some(Cursor { project, file, offset }) =
            self.workspace.cursor(&asked.text_document_position_params)
        else {
            return Ok(None);
        };
        let (at, placeholder) = project.analysis().renameable(&file, offset)?;
        Ok(Some(
            lsp::PrepareRenamePlaceholder { range: Places::new(project).range(&at), placeholder }
                .into(),
        ))
    }

    pub(super) fn rename(&self, asked: lsp::RenameParams) -> Answer<lsp::RenameRequest> {
        let Some(Cursor { project, file, offset }) =
            self.workspace.cursor(&asked.text_document_position_params)
        else {
            return Ok(None);
        };
        let whole = project.with_plans();
        let mut renaming = Analysis::new(&whole).rename_at(&file, offset, &asked.new_name)?;
        let operations =
            self.client.capability("/workspace/workspaceEdit/resourceOperations").as_array();
        if operations.is_none_or(|operations| operations.iter().all(|it| it != "create")) {
            for new in renaming.files.extract_if(.., |it| it.is_new) {
                let (file, text) =
                    (new.draft.path, String::from_utf8_lossy(&new.draft.bytes).into_owned());
                renaming
                    .notes
                    .push(format!("For older saves to follow, make a file {file} with:\n{text}"));
            }
        }
        if !renaming.notes.is_empty() {
            self.client.show(lsp::MessageType::Warning, renaming.notes.join("\n"));
        }
        let created = Vec::from_iter(
            renaming.files.iter().filter(|it| it.is_new).map(|it| it.draft.path.as_str()),
        );
        let files = by_file(
            renaming.files.iter().flat_map(|it| &it.edits),
            &mut Places::of(project, &whole),
        );
        Ok(Some(self.workspace_edit(project, files, &created)))
    }

    pub(super) fn code_actions(
        &self,
        asked: lsp::CodeActionParams,
    ) -> Answer<lsp::CodeActionRequest> {
        let Some((project, file)) = self.workspace.file(&asked.text_document.uri) else {
            return Ok(None);
        };
        let (mut actions, mut places) = (Vec::new(), Places::new(project));
        let is_asked =
            |range: lsp::Range| range.start <= asked.range.end && asked.range.start <= range.end;
        // Suggestions take a while for each word, so a selection gets those of its first.
        let mut has_spelling = false;
        for (pass, problem) in
            project.problems.in_file(&file).filter(|(_, it)| is_asked(it.shown.range))
        {
            let action = |title: String| lsp::CodeAction {
                title,
                kind: Some(lsp::CodeActionKind::QuickFix),
                diagnostics: Some(vec![problem.shown.clone()]),
                ..Default::default()
            };
            for (rank, fix) in problem.fixes.iter().enumerate() {
                let edit = self.workspace_edit(project, by_file(&fix.edits, &mut places), &[]);
                actions.push(lsp::CodeAction {
                    edit: Some(edit),
                    is_preferred: Some(rank == 0),
                    ..action(fix.title.clone())
                });
            }
            let word = problem
                .shown
                .data
                .as_ref()
                .and_then(|it| it.as_str())
                .filter(|_| pass == Some(Pass::Spelling));
            let Some(word) = word.filter(|_| !std::mem::replace(&mut has_spelling, true)) else {
                continue;
            };
            for meant in spelling::suggestions(
                &project.project,
                project.folder.root(),
                &file,
                word,
                &self.dictionaries,
            ) {
                let title = format!("Change to `{meant}`");
                let files = [(
                    file.clone(),
                    vec![lsp::TextEdit { range: problem.shown.range, new_text: meant }],
                )];
                actions.push(lsp::CodeAction {
                    edit: Some(self.workspace_edit(project, files.into(), &[])),
                    ..action(title)
                });
            }
            let (title, arguments) = (
                format!("Add `{word}` to the project's words"),
                vec![json!(asked.text_document.uri), json!(word)],
            );
            let command = lsp::Command {
                title: title.clone(),
                tooltip: None,
                command: ADD_WORD.into(),
                arguments: Some(arguments),
            };
            actions.push(lsp::CodeAction { command: Some(command), ..action(title) });
        }
        actions.extend(self.live_actions(&asked));
        Ok(Some(actions.into_iter().map(Into::into).collect()))
    }

    pub(super) fn execute_command(
        &mut self,
        asked: lsp::ExecuteCommandParams,
    ) -> Answer<lsp::ExecuteCommandRequest> {
        let arguments = json!(asked.arguments);
        let misused = |error: serde_json::Error| {
            Refusal(format!("`{}` has other arguments: {error}", asked.command))
        };
        match asked.command.as_str() {
            ADD_WORD => {
                let (uri, word): (lsp::Uri, String) =
                    serde_json::from_value(arguments).map_err(misused)?;
                let (project, _) = self
                    .workspace
                    .file_mut(&uri)
                    .ok_or_else(|| Refusal("the file is in no project".into()))?;
                spelling::add_word(project.folder.root(), &word)
                    .map_err(|why| Refusal(format!("{}: {why}", spelling::WORD_LIST)))?;
                project.passes.ask_for(Pass::Spelling);
                Ok(None)
            }
            name if super::live::COMMANDS.contains(&name) => {
                self.live_command(name, arguments).map(|()| None)
            }
            other => Err(Refusal(format!("there is no command `{other}`"))),
        }
    }
}
