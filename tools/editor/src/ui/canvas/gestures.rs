//! Turns the pointer and the arrow keys into selections and commands.

use egui::{CursorIcon, Key, Modifiers, PointerButton, Pos2, Rect, Response, Ui, Vec2};

use super::{Scene, wires};
use crate::document::{Address, Command, Lookup, Subject, layout};
use crate::ui::verbs::Verb;
use crate::ui::{Panel, Reveal};

/// What is under the pointer. Entries are given by their index, and links by theirs in that.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Hit {
    Background,
    Card(usize),
    Port(usize),
    Wire(usize, usize),
    Tag(usize, usize),
}

/// Points are the graph's.
#[derive(Debug, Clone, Copy)]
pub(super) enum Drag {
    /// The point that is held.
    Pan(Pos2),
    Cards(Pos2),
    Box(Pos2),
    /// A new link, from the entry with this id.
    Wire(i32),
}

impl Scene<'_> {
    fn address(&self, index: usize) -> Address {
        Address::new(self.conversation.id, self.conversation.entries[index].id)
    }

    fn hit(&self, point: Pos2) -> Hit {
        let reach = (13.0 * self.lens.zoom).min(14.0);
        let on_card = self.visible().rev().find_map(|index| match self.card(index) {
            card if self.faces.is_some() => card
                .contains(point)
                .then(|| wires::hit_tag(self, index, point).unwrap_or(Hit::Card(index))),
            card if card.right_center().distance(point) < reach => Some(Hit::Port(index)),
            card => card.contains(point).then_some(Hit::Card(index)),
        });
        on_card.or_else(|| wires::hit(self, point)).unwrap_or(Hit::Background)
    }

    /// The selection, with the entries for which `wanted` says so.
    fn subject(&self, wanted: impl Fn(usize) -> bool) -> Subject {
        let ids = self
            .graph
            .shown
            .iter()
            .filter(|index| wanted(**index))
            .map(|it| self.address(*it).entry);
        match Vec::from_iter(ids) {
            ids if ids.is_empty() => Subject::Conversation(self.conversation.id),
            ids => Subject::Entries(self.conversation.id, ids),
        }
    }

    fn select(&mut self, wanted: impl Fn(&Self, usize) -> bool, panel: &mut Panel<'_>) {
        let subject = self.subject(|index| wanted(self, index));
        self.selected = super::selected(self.conversation, self.graph, &subject);
        panel.view.select(subject);
        panel.view.wire = None;
    }
}

/// Returns what the pointer is over.
pub(super) fn handle(
    response: &Response,
    scene: &mut Scene<'_>,
    drag: &mut Option<Drag>,
    menu: &mut Option<(Hit, Pos2)>,
    panel: &mut Panel<'_>,
) -> Hit {
    let (modifiers, origin) =
        response.ctx.input(|input| (input.modifiers, input.pointer.press_origin()));
    let pointer = response.interact_pointer_pos().or(response.hover_pos());
    let hovered = pointer.map_or(Hit::Background, |pointer| scene.hit(pointer));
    if let Some(origin) = origin.filter(|_| response.drag_started()) {
        *drag = Some(begin(response, origin, modifiers, scene, panel));
    }
    if let Some(point) = pointer.map(|pointer| scene.lens.to_graph(pointer)) {
        if let Some(Drag::Cards(from)) = *drag {
            scene.dragged = point - from;
        }
        if let Some(drag) = drag.filter(|_| response.drag_stopped()) {
            finish(drag, point, hovered, scene, panel);
        } else if response.clicked() {
            click(hovered, point, response.double_clicked(), modifiers, scene, panel);
        } else if response.secondary_clicked() {
            *menu = Some((hovered, point));
            if let Hit::Card(index) | Hit::Port(index) = hovered
                && !scene.selected[index]
            {
                scene.select(|_, other| other == index, panel);
            }
        }
    }
    drag.take_if(|_| !response.dragged());
    if let Some((hit, point)) = *menu {
        response.context_menu(|ui| show_menu(ui, hit, point, scene, panel));
    }
    match (*drag, hovered) {
        (Some(Drag::Pan(_) | Drag::Cards(_)), _) => response.ctx.set_cursor_icon(CursorIcon::Move),
        (None, Hit::Port(_) | Hit::Tag(..) | Hit::Wire(..)) => {
            response.ctx.set_cursor_icon(CursorIcon::PointingHand);
        }
        _ => {}
    }
    walk(&response.ctx, scene, panel);
    hovered
}

fn begin(
    response: &Response,
    origin: Pos2,
    modifiers: Modifiers,
    scene: &mut Scene<'_>,
    panel: &mut Panel<'_>,
) -> Drag {
    let (point, is_editable) = (scene.lens.to_graph(origin), panel.session.is_editable());
    match scene.hit(origin) {
        _ if !response.dragged_by(PointerButton::Primary) => Drag::Pan(point),
        Hit::Port(index) if is_editable => Drag::Wire(scene.address(index).entry),
        Hit::Card(index) if is_editable => {
            if !scene.selected[index] {
                scene.select(
                    |scene, other| other == index || (modifiers.shift && scene.selected[other]),
                    panel,
                );
            }
            Drag::Cards(point)
        }
        _ if modifiers.shift || modifiers.command => Drag::Box(point),
        _ => Drag::Pan(point),
    }
}

fn finish(drag: Drag, point: Pos2, hovered: Hit, scene: &mut Scene<'_>, panel: &mut Panel<'_>) {
    let conversation = scene.conversation.id;
    match (drag, hovered) {
        (Drag::Pan(_), _) => {}
        (Drag::Cards(from), _) => {
            if let Subject::Entries(_, entries) = scene.subject(|index| scene.selected[index]) {
                panel.edit(Command::Move { conversation, entries, by: point - from });
            }
        }
        (Drag::Box(corner), _) => {
            let area = scene.lens.rect(Rect::from_two_pos(corner, point));
            scene.select(
                |scene, index| scene.selected[index] || area.intersects(scene.card(index)),
                panel,
            );
        }
        (Drag::Wire(entry), Hit::Card(to) | Hit::Port(to)) => {
            // Letting go where it began is a change of mind.
            if scene.address(to).entry != entry {
                panel.edit(Command::Link {
                    from: Address { conversation, entry },
                    to: scene.address(to),
                });
            }
        }
        (Drag::Wire(entry), _) if scene.lens.screen.contains(scene.lens.to_screen(point)) => {
            let at = Some(point - Vec2::Y * layout::CARD.y / 2.0);
            panel.edit(Command::AddChild {
                parent: Address { conversation, entry },
                like: None,
                at,
            });
        }
        (Drag::Wire(_), _) => {}
    }
}

fn click(
    hit: Hit,
    point: Pos2,
    is_double: bool,
    modifiers: Modifiers,
    scene: &mut Scene<'_>,
    panel: &mut Panel<'_>,
) {
    let is_editable = panel.session.is_editable();
    match hit {
        Hit::Card(index) | Hit::Port(index) if modifiers.shift || modifiers.command => {
            scene.select(|scene, other| scene.selected[other] != (other == index), panel);
        }
        Hit::Card(index) | Hit::Port(index) => {
            if is_double && scene.selected[index] {
                panel.perform(Verb::Write);
            }
            scene.select(|_, other| other == index, panel);
            if let Some(face) = scene.face(index) {
                let y = point.y - face.rect.top();
                let row = face.rows.iter().find(|row| (row.top..row.bottom()).contains(&y));
                panel.view.step = row.and_then(|row| row.step);
                panel.view.wants_step = true;
            }
        }
        Hit::Wire(from, link) => {
            scene.select(|_, other| other == from, panel);
            panel.view.wire = Some((scene.address(from), link));
        }
        Hit::Tag(from, link) => {
            scene.select(|_, other| other == from, panel);
            let to = Address::of(&scene.conversation.entries[from].links[link]);
            if panel.database().entry(to).is_some() {
                panel.view.go_to(to.into());
            }
        }
        Hit::Background if is_double && is_editable && !scene.selected.contains(&true) => {
            panel.edit(Command::AddEntry {
                conversation: scene.conversation.id,
                at: point - layout::CARD / 2.0,
            });
        }
        Hit::Background => scene.select(|_, _| false, panel),
    }
}

fn show_menu(ui: &mut Ui, hit: Hit, point: Pos2, scene: &Scene<'_>, panel: &mut Panel<'_>) {
    use Verb::*;
    let (command, verbs): (_, &[Verb]) = match hit {
        Hit::Card(_) | Hit::Port(_) if !panel.session.is_editable() => (None, &[Play, OpenText]),
        _ if !panel.session.is_editable() => (None, &[Fit]),
        Hit::Card(_) | Hit::Port(_) => {
            (None, &[Play, OpenText, Reply, Continue, Alternative, Cut, Copy, Duplicate, Delete])
        }
        Hit::Wire(from, link) | Hit::Tag(from, link) if from < scene.selected.len() => {
            (Some(("Unlink", Command::Unlink { from: scene.address(from), link })), &[])
        }
        _ => {
            let add = Command::AddEntry { conversation: scene.conversation.id, at: point };
            (Some(("Add an entry here", add)), &[Paste, SelectAll, Arrange, Fit])
        }
    };
    if let Some((label, command)) = command
        && ui.button(label).clicked()
    {
        panel.edit(command);
        ui.close_menu();
    }
    verbs.iter().for_each(|verb| verb.item(ui, panel));
}

/// The arrow keys move the selection, unless a field or the preview has them.
fn walk(context: &egui::Context, scene: &Scene<'_>, panel: &mut Panel<'_>) {
    if context.wants_keyboard_input() || panel.view.lit.is_some() {
        return;
    }
    let arrows = [
        (Key::ArrowLeft, Vec2::LEFT),
        (Key::ArrowRight, Vec2::RIGHT),
        (Key::ArrowUp, Vec2::UP),
        (Key::ArrowDown, Vec2::DOWN),
    ];
    let pressed =
        arrows.into_iter().find(|(key, _)| context.input(|input| input.key_pressed(*key)));
    let next = pressed.and_then(|(_, direction)| match scene.selected.iter().position(|it| *it) {
        Some(from) => scene.graph.neighbour(from, direction),
        None => scene.graph.shown.first().copied(),
    });
    if let Some(at) = next.map(|index| scene.address(index)) {
        panel.view.select(at.into());
        panel.view.reveal = Some(Reveal::Entry(at.entry));
    }
}
