//! What can be asked for by menu or by key. One table serves the menus, the shortcuts and the help.

use egui::{Button, Context, Event, Grid, Key, KeyboardShortcut, Modal, Modifiers, ScrollArea, Ui};

use super::{Action, Panel};
use crate::document::Subject;
use crate::preview::Preview;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Verb {
    New,
    Open,
    Save,
    SaveAs,
    Convert,
    Quit,
    Undo,
    Redo,
    Cut,
    Copy,
    Paste,
    Duplicate,
    Delete,
    SelectAll,
    Renumber,
    Write,
    OpenText,
    Reply,
    Continue,
    Alternative,
    Arrange,
    Fit,
    Find,
    Back,
    Problems,
    NextProblem,
    Play,
    PlayFromStart,
    Stop,
    Help,
}

/// Whether a key works while the cursor is in a field.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Reach {
    Anywhere,
    Canvas,
}

struct Row(Verb, &'static str, Option<(Modifiers, Key, Reach)>);

const NONE: Modifiers = Modifiers::NONE;
const COMMAND: Modifiers = Modifiers::COMMAND;
const SHIFTED: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

#[rustfmt::skip]
const MENUS: [(&str, &[Row]); 6] = {
    use Reach::{Anywhere, Canvas};
    [
        ("File", &[
            Row(Verb::New, "New", Some((COMMAND, Key::N, Anywhere))),
            Row(Verb::Open, "Open…", Some((COMMAND, Key::O, Anywhere))),
            Row(Verb::Save, "Save", Some((COMMAND, Key::S, Anywhere))),
            Row(Verb::SaveAs, "Save as…", Some((SHIFTED, Key::S, Anywhere))),
            Row(Verb::Convert, "Convert to a database…", None),
            Row(Verb::Quit, "Quit", Some((COMMAND, Key::Q, Anywhere))),
        ]),
        ("Edit", &[
            Row(Verb::Undo, "Undo", Some((COMMAND, Key::Z, Anywhere))),
            Row(Verb::Redo, "Redo", Some((SHIFTED, Key::Z, Anywhere))),
            Row(Verb::Cut, "Cut", Some((COMMAND, Key::X, Canvas))),
            Row(Verb::Copy, "Copy", Some((COMMAND, Key::C, Canvas))),
            Row(Verb::Paste, "Paste", Some((COMMAND, Key::V, Canvas))),
            Row(Verb::Duplicate, "Duplicate", Some((COMMAND, Key::D, Canvas))),
            Row(Verb::Delete, "Delete", Some((NONE, Key::Delete, Canvas))),
            Row(Verb::SelectAll, "Select all", Some((COMMAND, Key::A, Canvas))),
            Row(Verb::Renumber, "Renumber duplicate ids", None),
        ]),
        ("Entry", &[
            Row(Verb::Write, "Edit its text", Some((NONE, Key::Enter, Canvas))),
            Row(Verb::OpenText, "Open in a text editor", Some((COMMAND, Key::E, Anywhere))),
            Row(Verb::Reply, "Add a reply", Some((COMMAND, Key::Enter, Anywhere))),
            Row(Verb::Continue, "Add a line by the same speaker", Some((Modifiers::ALT, Key::Enter, Anywhere))),
            Row(Verb::Alternative, "Add an alternative", Some((SHIFTED, Key::Enter, Anywhere))),
        ]),
        ("View", &[
            Row(Verb::Arrange, "Lay out automatically", Some((COMMAND, Key::L, Anywhere))),
            Row(Verb::Fit, "Show everything", Some((NONE, Key::F, Canvas))),
            Row(Verb::Find, "Search", Some((COMMAND, Key::F, Anywhere))),
            Row(Verb::Back, "Go back", Some((Modifiers::ALT, Key::ArrowLeft, Canvas))),
            Row(Verb::Problems, "Problems", Some((SHIFTED, Key::M, Anywhere))),
            Row(Verb::NextProblem, "Next problem", Some((NONE, Key::F8, Anywhere))),
        ]),
        ("Play", &[
            Row(Verb::Play, "Play from here", Some((NONE, Key::F5, Anywhere))),
            Row(Verb::PlayFromStart, "Play from the start", Some((COMMAND, Key::F5, Anywhere))),
            Row(Verb::Stop, "Stop", Some((Modifiers::SHIFT, Key::F5, Anywhere))),
        ]),
        ("Help", &[Row(Verb::Help, "Gestures and keys", Some((NONE, Key::F1, Anywhere)))]),
    ]
};

/// Keys that work too, and that no menu shows.
const SPARES: [Row; 2] = [
    Row(Verb::Redo, "", Some((COMMAND, Key::Y, Reach::Anywhere))),
    Row(Verb::Delete, "", Some((NONE, Key::Backspace, Reach::Canvas))),
];

const GESTURES: [(&str, &str); 11] = [
    ("Pan", "Drag the background"),
    ("Zoom", "Wheel"),
    ("Select several", "Shift+drag the background, or Shift+click"),
    ("Walk the graph", "Arrow keys"),
    ("Link", "Drag from a card's dot to another card"),
    ("Add a reply there", "Drag from the dot to the background"),
    ("Add an unlinked entry", "Double-click the background"),
    ("Unlink", "Click a wire, then Delete; or right-click it"),
    ("Follow a link", "Click its tag"),
    ("Leave a field", "Escape"),
    ("While playing", "Space, the arrow keys, or the mouse; Escape stops"),
];

fn rows() -> impl Iterator<Item = &'static Row> {
    MENUS.iter().flat_map(|(_, rows)| *rows)
}

impl Verb {
    fn is_possible(self, panel: &Panel<'_>) -> bool {
        let (session, view) = (panel.session, &panel.view);
        let (is_editable, has_entries) =
            (session.is_editable(), matches!(view.selection, Subject::Entries(..)));
        match self {
            Self::Save | Self::SaveAs | Self::Renumber => is_editable,
            Self::Convert => session.is_export(),
            Self::Undo => session.document().can_undo(),
            Self::Redo => session.document().can_redo(),
            Self::Copy => {
                has_entries
                    && view.conversation.and_then(|id| session.legend()?.faces(id)).is_none()
            }
            Self::Cut | Self::Duplicate => is_editable && has_entries,
            Self::Delete => is_editable && (has_entries || view.wire.is_some()),
            Self::Paste | Self::Reply | Self::Arrange => is_editable && view.conversation.is_some(),
            Self::Write | Self::OpenText => view.entry().is_some(),
            Self::Continue | Self::Alternative => is_editable && view.entry().is_some(),
            Self::Play | Self::PlayFromStart => view.conversation.is_some(),
            _ => true,
        }
    }

    /// Its item in a menu.
    pub(super) fn item(self, ui: &mut Ui, panel: &mut Panel<'_>) {
        let Some(row @ Row(_, label, _)) = rows().find(|row| row.0 == self) else { return };
        let button = Button::new(*label).shortcut_text(row.keys(ui.ctx()));
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        if ui.add_enabled(self.is_possible(panel), button).clicked() {
            panel.perform(self);
            ui.close_menu();
        }
    }
}

impl Row {
    fn keys(&self, context: &Context) -> String {
        let shortcut = self.2.map(|(modifiers, key, _)| KeyboardShortcut::new(modifiers, key));
        shortcut.map(|it| context.format_shortcut(&it)).unwrap_or_default()
    }
}

pub(super) fn menus(ui: &mut Ui, panel: &mut Panel<'_>) {
    for (title, rows) in MENUS {
        ui.menu_button(title, |ui| rows.iter().for_each(|row| row.0.item(ui, panel)));
    }
}

/// Takes the presses that are shortcuts, before any field sees them.
pub(crate) fn shortcuts(context: &Context, preview: &Preview, panel: &mut Panel<'_>) {
    if std::mem::take(&mut panel.view.wants_keys) {
        context.memory_mut(egui::Memory::stop_text_input);
    }
    let is_on_canvas = !context.wants_keyboard_input();
    let mut take = |event: &Event| {
        let verb = match event {
            Event::Copy if is_on_canvas => Verb::Copy,
            Event::Cut if is_on_canvas => Verb::Cut,
            Event::Paste(text) if is_on_canvas => {
                panel.actions.push(Action::Paste(text.clone()));
                return Some(());
            }
            Event::Key { key, modifiers, pressed: true, .. } => {
                // While the user plays, plain keys are the player's.
                let is_free = is_on_canvas && !(preview.is_playing() && modifiers.is_none());
                let fits = |(wanted, own, reach): (Modifiers, Key, Reach)| {
                    own == *key
                        && modifiers.matches_exact(wanted)
                        && (reach == Reach::Anywhere || is_free)
                };
                rows().chain(&SPARES).find(|row| row.2.is_some_and(fits))?.0
            }
            _ => return None,
        };
        if verb.is_possible(panel) {
            panel.perform(verb);
        }
        Some(())
    };
    context.input_mut(|input| input.events.retain(|event| take(event).is_none()));
}

/// Shows the gestures and keys, and returns whether they are to stay.
pub(crate) fn help(context: &Context) -> bool {
    let modal = Modal::new("help".into()).show(context, |ui| {
        ScrollArea::vertical().max_height(context.screen_rect().height() - 120.0).show(ui, |ui| {
            Grid::new("keys").striped(true).spacing([24.0, 4.0]).show(ui, |ui| {
                let keys =
                    rows().filter(|row| row.2.is_some()).map(|row| (row.1, row.keys(context)));
                for (what, how) in
                    GESTURES.map(|(what, how)| (what, how.into())).into_iter().chain(keys)
                {
                    ui.label(what);
                    ui.strong(how);
                    ui.end_row();
                }
            });
        });
        ui.button("Close").clicked()
    });
    !modal.inner && !modal.should_close()
}
