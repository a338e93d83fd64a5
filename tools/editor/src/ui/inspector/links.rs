//! An entry's links: their order, their priorities, and a way to link to any entry at all.

use cueline::talks::{Database, Entry};
use egui::{Align, Button, Key, Layout, ScrollArea, Ui};

use super::Form;
use crate::document::fields::{number, set_number};
use crate::document::{Address, Command, Lookup};
use crate::ui::widgets::{self, TextField};
use crate::ui::{Panel, search, style};

pub(super) fn show(
    ui: &mut Ui,
    from: Address,
    entry: &mut Entry,
    form: &mut Form<'_>,
    panel: &mut Panel<'_>,
) {
    let button = form.is_editable.then_some(("Link to…", "Link to an entry of any conversation"));
    let is_asked = widgets::heading(ui, "Links", button).is_some_and(|it| it.clicked());
    picker(ui, from, is_asked, panel);
    for link in 0..entry.links.len() {
        let to = Address::of(&entry.links[link]);
        ui.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if form.is_editable {
                    buttons(ui, from, link, entry.links.len(), panel);
                    priority(ui, link, entry, form);
                }
                let text = format!("{}. {}", link + 1, describe(form.database, to, from));
                let is_selected = panel.view.wire == Some((from, link));
                if widgets::item(ui, is_selected, &text, style::TEXT).clicked()
                    && form.database.entry(to).is_some()
                {
                    panel.view.go_to(to.into());
                }
            });
        });
    }
}

fn describe(database: &Database, to: Address, from: Address) -> String {
    match (database.conversation(to.conversation), database.entry(to)) {
        (_, Some(entry)) if to.conversation == from.conversation => widgets::summary(entry).into(),
        (Some(other), Some(entry)) => format!("{} › {}", other.title, widgets::summary(entry)),
        _ => format!("{}:{}, which does not exist", to.conversation, to.entry),
    }
}

/// From the right.
fn buttons(ui: &mut Ui, from: Address, link: usize, count: usize, panel: &mut Panel<'_>) {
    for (text, tip, is_possible, command) in [
        ("×", "Unlink", true, Command::Unlink { from, link }),
        ("↓", "Later", link + 1 < count, Command::Reorder { from, link, to: link + 1 }),
        ("↑", "Earlier", link > 0, Command::Reorder { from, link, to: link.saturating_sub(1) }),
    ] {
        if ui.add_enabled(is_possible, Button::new(text).small()).on_hover_text(tip).clicked() {
            panel.edit(command);
        }
    }
}

/// A link without a priority of its own has that of the entry that it leads to.
fn priority(ui: &mut Ui, link: usize, entry: &mut Entry, form: &mut Form<'_>) {
    let (title, to) = (entry.links[link].priority_title(), Address::of(&entry.links[link]));
    let inherited =
        form.database.entry(to).and_then(|it| number(it, Entry::PRIORITY)).unwrap_or(0.0);
    let mut priority = number(entry, &title).unwrap_or(inherited) as i32;
    if form.number(ui, &mut priority).on_hover_text("This link's priority").changed() {
        set_number(entry, &title, Some(priority as f32).filter(|it| *it != inherited));
    }
}

/// A search among all entries. With no query it offers the start of each conversation.
fn picker(ui: &mut Ui, from: Address, is_asked: bool, panel: &mut Panel<'_>) {
    let id = egui::Id::new(("link to", from));
    let field =
        TextField { hint: "Search every conversation", ..TextField::line(id.with("query")) };
    let open = ui.data_mut(|data| data.remove_temp::<String>(id));
    let Some(mut query) = open.xor(is_asked.then(String::new)) else { return };
    if is_asked {
        field.focus(ui, "", false);
    }
    let response = field.show(ui, &mut query);
    let pressed = |key| response.lost_focus() && ui.input(|input| input.key_pressed(key));
    let (is_entered, is_cancelled, database) =
        (pressed(Key::Enter), pressed(Key::Escape), panel.database());
    let found = match query.trim() {
        "" => roots(database),
        query => search::find(database, None, query).into_iter().map(|it| it.at).collect(),
    };
    let mut picked = found.first().filter(|_| is_entered).copied();
    let list = ScrollArea::vertical().id_salt(id).min_scrolled_height(110.0).max_height(110.0);
    list.show_rows(ui, ui.spacing().interact_size.y, found.len(), |ui, rows| {
        for to in &found[rows] {
            if widgets::item(ui, false, &describe(database, *to, from), style::SELECTED).clicked() {
                picked = Some(*to);
            }
        }
    });
    ui.separator();
    if is_asked {
        response.scroll_to_me(Some(Align::Center));
    }
    match picked {
        Some(to) => panel.edit(Command::Link { from, to }),
        None if is_cancelled => {}
        None => ui.data_mut(|data| data.insert_temp(id, query)),
    }
}

fn roots(database: &Database) -> Vec<Address> {
    let root = |it: &cueline::talks::Conversation| {
        Some(Address::new(it.id, it.entries.iter().find(|entry| entry.is_root)?.id))
    };
    database.conversations.iter().filter_map(root).collect()
}
