//! One frame of the editor: take in what has changed, show the panels, and do what they ask.

mod act;
mod files;

use std::fmt;
use std::path::{Path, PathBuf};

use cueline::Diagnostic;
use egui::{CentralPanel, Context, Frame, SidePanel, TopBottomPanel};
use files::Dialog;

use crate::document::{self, Lookup};
use crate::file::drafts::Drafts;
use crate::preview::{Audition, Preview};
use crate::session::{Build, Problem, Session};
use crate::text_editor::TextEditor;
use crate::ui::canvas::Canvas;
use crate::ui::fonts::Fonts;
use crate::ui::{self, Panel, View};

/// How often the file is looked at, in seconds.
const FILE_GLANCE: f64 = 0.25;

/// The whole editor, apart from its window.
pub struct Editor {
    session: Session,
    preview: Preview,
    view: View,
    canvas: Canvas,
    fonts: Fonts,
    text_editor: TextEditor,
    dialog: Option<Dialog>,
    drafts: Drafts,
    drafts_folder: PathBuf,
    theme_problems: Vec<Diagnostic>,
    /// The time of the frame, of the last look at the file, and of the last edit.
    now: f64,
    glanced: f64,
    edited: f64,
    is_closed: bool,
}

impl Editor {
    /// Opens a file or a project, or with `None` a new database. Unsaved work is kept in `drafts`.
    pub fn new(path: Option<&Path>, drafts: PathBuf) -> Self {
        let mut editor = Self {
            session: path.map_or_else(Session::blank, Session::open),
            preview: Preview::new(),
            view: View::default(),
            canvas: Canvas::default(),
            fonts: Fonts::default(),
            text_editor: TextEditor::from_environment(),
            dialog: None,
            drafts: Drafts::new(drafts.clone()),
            drafts_folder: drafts,
            theme_problems: Vec::new(),
            now: 0.0,
            glanced: 0.0,
            edited: 0.0,
            is_closed: false,
        };
        editor.offer_recovery();
        editor
    }

    /// Sets what opens a card's file: a program and its arguments, perhaps with `{file}` and `{line}`.
    pub fn set_text_editor(&mut self, command: String) {
        self.text_editor = TextEditor::new(command);
    }

    /// Shows one frame.
    pub fn frame(&mut self, context: &Context) {
        self.now = context.input(|input| input.time);
        self.take_news(context);
        self.view.conversation =
            self.view.conversation.or(self.session.legend().and_then(|it| it.opening));
        self.view.settle(self.session.database());
        self.preview.follow(self.audition());
        let place = self.preview.place().filter(|_| self.preview.is_playing());
        let lit = place.and_then(|(script, node)| self.session.address(script, node));
        self.view.light(lit);

        let mut actions = Vec::new();
        let mut panel =
            Panel { session: &self.session, view: &mut self.view, actions: &mut actions };
        if self.dialog.is_none() {
            ui::verbs::shortcuts(context, &self.preview, &mut panel);
        }
        TopBottomPanel::top("menu").show(context, |ui| ui::bars::menu(ui, &mut panel));
        TopBottomPanel::bottom("status").show(context, |ui| ui::bars::status(ui, &mut panel));
        SidePanel::left("lists")
            .default_width(200.0)
            .width_range(140.0..=420.0)
            .show(context, |ui| ui::lists::show(ui, &mut panel));
        let side = (context.screen_rect().width() * 0.32).clamp(320.0, 640.0);
        SidePanel::right("side").default_width(side).width_range(300.0..=960.0).show(
            context,
            |ui| {
                ui::stage::show(ui, &mut self.preview, &mut panel);
                ui::inspector::show(ui, &mut self.preview, &mut panel);
            },
        );
        ui::bars::conflict(context, &mut panel);
        ui::problems::show(context, &mut panel);
        CentralPanel::default()
            .frame(Frame::NONE)
            .show(context, |ui| self.canvas.show(ui, &mut panel));
        self.show_dialog(context);
        actions.into_iter().for_each(|action| self.act(action, context));
    }

    /// Asks to close, as the window's button does.
    pub fn request_close(&mut self) {
        self.leave_for(files::Next::Close);
    }

    /// Whether the window is to close now.
    pub fn is_closed(&self) -> bool {
        self.is_closed
    }

    /// Whether the problems and the preview have yet to catch up with the last edit.
    pub fn is_compiling(&self) -> bool {
        !self.session.is_built()
    }

    /// What the preview has painted in this frame.
    pub fn preview(&mut self) -> &mut cueline_presenters::Canvas {
        self.preview.canvas()
    }

    /// Whether something moves that deserves every frame.
    pub(crate) fn is_lively(&self) -> bool {
        self.is_compiling() || self.preview.phase() == Some(cueline::Phase::Typing)
    }

    fn take_news(&mut self, context: &Context) {
        self.fonts.install(context);
        if self.now - self.glanced >= FILE_GLANCE {
            self.glanced = self.now;
            if self.session.follow_file() {
                self.view.tell("The file changed on disk, and has been read again.", self.now);
            }
        }
        if let Some(failure) = self.text_editor.failure() {
            self.view.tell(failure, self.now);
        }
        if let Some(error) = self.drafts.failure() {
            let folder = self.drafts_folder.display();
            self.view.tell(format!("Unsaved work cannot be kept in {folder}: {error}"), self.now);
        }
        let Some(Build { playable, surroundings, problems, .. }) =
            self.session.update(&self.drafts)
        else {
            return;
        };
        if let Some(surroundings) = surroundings {
            self.theme_problems = self.preview.dress(&surroundings.project);
            self.fonts.take_from(&surroundings.project);
            self.view.files = surroundings.scripts;
        }
        if problems.is_some() {
            self.session.problems.extend(self.theme_problems.iter().cloned().map(Problem::from));
        }
        if let Some((project, _)) = playable {
            self.session.free(self.preview.load(project));
        }
    }

    /// The selected entry's line, or its menu while its label is being written.
    fn audition(&self) -> Option<Audition> {
        let (database, at) = (self.session.database(), self.view.entry()?);
        let entry = database.entry(at)?;
        let is_option =
            database.actor(entry.actor).is_some_and(|it| it.is_player) && !entry.is_root;
        let wants_menu = is_option && (self.view.is_on_menu_text || entry.dialogue_text.is_empty());
        Some(match document::parent(database, at).filter(|_| wants_menu) {
            Some(parent) => Audition::MenuAfter(self.session.start_name(parent)?),
            None => Audition::Line(self.session.start_name(at)?),
        })
    }
}

impl fmt::Debug for Editor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Editor").field("path", &self.session.path()).finish_non_exhaustive()
    }
}
