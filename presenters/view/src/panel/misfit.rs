//! What a panel could not show whole. It measures as a real one does, but needs no conversation.

use cueline::{Line, Menu, Stage};

use super::column::{Message, list_height};
use super::content::{body_style, labels, name_style};
use super::geometry::HeightSplit;
use super::list::List;
use super::room::{Arrangement, Room};
use super::{PanelContext, Shape};
use crate::theme::MenuStyle;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Misfit {
    Pages {
        needed: usize,
        allowed: usize,
    },
    Name,
    Prompt,
    /// A reading or its base is wider than a row.
    Ruby,
    /// The option in this row. A menu that only scrolls is whole.
    Option(usize),
}

/// What would not fit in a panel of this shape. `is_paged` is true for a line, and false for a prompt.
pub(crate) fn misfits(
    line: &Line,
    is_paged: bool,
    menu: Option<&Menu>,
    shape: Shape,
    PanelContext { theme, canvas, .. }: &mut PanelContext,
) -> Vec<Misfit> {
    let room = Room::new(
        Arrangement::new(line, Stage::MAIN.into(), shape, theme),
        theme,
        canvas.viewport(),
    );
    let (body, mut found) = (body_style(&room, canvas), Vec::new());
    let (name, block) = if shape.is_column() {
        let message = Message::new(line.clone().into(), false, Stage::MAIN, theme, &room, canvas);
        (message.name, message.text)
    } else {
        let speaker = line.speaker().filter(|_| room.plate_height > 0.0);
        let name = speaker.map(|it| canvas.lay_out(&it.name().into(), &name_style(&room, body)));
        (name, canvas.lay_out(line.text(), &body))
    };
    found.extend(name.filter(|name| name.rows.len() > 1).map(|_| Misfit::Name));
    found.extend(block.is_ruby_cut.then_some(Misfit::Ruby));
    if is_paged {
        let needed = block.page_breaks(room.page_height).len() + 1;
        let allowed = room.look.text.max_pages.get().into();
        found.extend((needed > allowed).then_some(Misfit::Pages { needed, allowed }));
        return found;
    }
    let labels = menu.map(|menu| labels(menu, body, &room, canvas));
    let blocks =
        |style| labels.iter().find(|it| it.style == style).map_or(&[][..], |it| &it.blocks);
    let list = List { labels: blocks(MenuStyle::List), room: &room };
    let (rows, options) = (0..block.rows.len(), 0..list.labels.len());
    let (page, for_list) = if shape.is_column() {
        let most = list_height(&room);
        let taken = list.height(options, most).min(most) + room.padding;
        (block.fit(rows, room.page_height - taken), most)
    } else {
        let share = HeightSplit::of(&block, rows, &list, blocks(MenuStyle::Radial));
        (share.page, share.for_list)
    };
    found.extend((page.len() < block.rows.len()).then_some(Misfit::Prompt));
    let is_cut = |row: &usize| {
        let label = &list.labels[*row];
        list.row(*row, for_list).0.len() < label.rows.len() || label.is_ruby_cut
    };
    found.extend((0..list.labels.len()).filter(is_cut).map(Misfit::Option));
    found
}
