//! The colours and sizes of a theme, whatever its lines say.

use std::ops::Range;

use cueline::{Code, Color, Diagnostic, Manifest, Project, Severity};
use toml::de::DeTable;

use super::Window;
use super::contrast::{Background, shortfall};
use crate::Shape;
use crate::assets::Assets;
use crate::panel::PanelContext;
use crate::theme::{Layout, Look, Role, StyleOwner};

/// What is wrong with a key: its code, the key, and the end of a sentence.
type Fault = (Code, &'static str, String);

pub(super) fn check(
    project: &Project,
    path: Option<&str>,
    locale: &str,
    window: Window,
    PanelContext { theme, canvas, .. }: &mut PanelContext,
    found: &mut Vec<Diagnostic>,
) {
    let own = faults(&theme.look, None, window, &mut canvas.assets);
    let styled = theme.styles().map(|(owner, look)| {
        let mut faults = faults(look, Some(owner), window, &mut canvas.assets);
        faults.retain(|fault| !own.contains(fault));
        (tables_of(owner), faults)
    });
    for (tables, faults) in [(Vec::new(), own.clone())].into_iter().chain(styled) {
        let names = Vec::from_iter(tables.iter().map(|table| format!("`[{}]`", table.join("."))));
        let whose =
            if names.is_empty() { String::new() } else { format!(" of {}", names.join(" in ")) };
        let tables = [tables, vec![vec!["locales".into(), locale.into()], Vec::new()]].concat();
        for (code, key, what) in faults {
            let message = format!("`{key}`{whose} {what}");
            found.push(at_key(project, path, &tables, key, code, message));
        }
    }
}

/// The tables of a theme's file that make up a style, the one that counts most first.
fn tables_of(owner: &StyleOwner) -> Vec<Vec<String>> {
    match owner {
        StyleOwner::Labels(name) => vec![vec!["styles".into(), name.clone()]],
        StyleOwner::Lines { role, speaker } => {
            let role = role.map(|role| match role {
                Role::Stage(stage) => vec!["stages".into(), stage.0.to_string()],
                Role::Bark => vec!["barks".into()],
            });
            speaker.iter().map(|name| vec!["speakers".into(), name.clone()]).chain(role).collect()
        }
    }
}

fn faults(
    look: &Look,
    owner: Option<&StyleOwner>,
    window: Window,
    assets: &mut Assets,
) -> Vec<Fault> {
    let is_label = matches!(owner, Some(StyleOwner::Labels(_)));
    let is_bark = matches!(owner, Some(StyleOwner::Lines { role: Some(Role::Bark), .. }));
    let plate = |color: Option<Color>| Background::SCENE.under(color.unwrap_or(look.frame.color));
    let mut sizes = vec![("text.size", look.text.size)];
    let mut pairs = Vec::new();
    let shapes: &[(Shape, &str)] = match look.screen.layout {
        // What is behind a label is the game's to choose.
        _ if is_label => &[],
        _ if is_bark => &[(Shape::Bubble, "a bubble")],
        Layout::Bubble => &[(Shape::Bubble, "a bubble")],
        // The colours of a log and a chat are checked with each line that is in one.
        Layout::Log | Layout::Chat => &[],
        Layout::Box => &[(Shape::Box, "the box")],
        Layout::Mixed => &[(Shape::Box, "the box"), (Shape::Bubble, "a bubble")],
    };
    for (shape, name) in shapes {
        let panel = Background::of_panel(look, *shape, None, assets);
        pairs.push(("text.color", look.text.color, panel, *name));
        if !is_bark {
            let highlight = panel.under(look.menu.highlight_color);
            pairs.push(("menu.color", look.menu.color, panel, *name));
            pairs.push((
                "menu.selected_color",
                look.menu.selected_color,
                highlight,
                "the highlight",
            ));
        }
    }
    if !is_label && !is_bark {
        sizes.extend([("menu.size", look.menu.size), ("name.size", look.name.size)]);
        pairs.push(("name.color", look.name.color, plate(look.name.background), "the nameplate"));
    }
    if owner.is_none() {
        let (own, behind) = (&look.backlog, plate(look.backlog.background));
        let title = if look.name.background.is_some() { look.caret.color } else { look.name.color };
        sizes.extend((own.size > 0.0).then_some(("backlog.size", own.size)));
        let colors = [
            ("backlog.title_color", own.title_color.unwrap_or(title)),
            ("backlog.name_color", own.name_color.unwrap_or(look.caret.color)),
            ("backlog.text_color", own.text_color.unwrap_or(look.text.color)),
            ("backlog.option_color", own.option_color.unwrap_or(look.menu.color)),
        ];
        pairs.extend(colors.map(|(key, color)| (key, color, behind, "the backlog")));
        pairs.push(("caret.color", look.caret.color, plate(None), "the signs for auto and skip"));
    }
    let small = sizes
        .into_iter()
        .filter_map(|(key, size)| Some((Code::SmallText, key, window.smallness(size)?)));
    let mut faults = Vec::from_iter(small);
    for (key, color, background, place) in pairs {
        let is_known = faults.iter().any(|(_, known, _)| *known == key);
        let short = shortfall(background.contrast_in(color, look)).filter(|_| !is_known);
        faults.extend(short.map(|short| (Code::LowContrast, key, format!("on {place} {short}"))));
    }
    faults
}

/// A warning at a key, in the first of `tables` that has it. Without one, it is at the first of
/// those tables that is written, or else at the start of the theme or of the manifest.
pub(super) fn at_key(
    project: &Project,
    path: Option<&str>,
    tables: &[Vec<String>],
    key: &str,
    code: Code,
    message: String,
) -> Diagnostic {
    let path = path.unwrap_or(Manifest::FILE);
    let Some(Ok(source)) = project.source(path) else {
        return Diagnostic::new(Severity::Warning, code, path, message);
    };
    let root = DeTable::parse(source.text()).ok();
    let find = |table: &[String], key: &str| -> Option<Range<usize>> {
        let (mut within, mut span) = (Some(root.as_ref()?.get_ref()), None);
        for name in table.iter().map(String::as_str).chain(key.split_terminator('.')) {
            let (name, value) = within?.iter().find(|(known, _)| known.get_ref() == name)?;
            span = Some(name.span());
            within = value.get_ref().as_table();
        }
        span
    };
    let own = tables.first().and_then(|table| {
        find(table, key).or_else(|| find(table, "").filter(|_| tables.len() > 2))
    });
    let span = own.or_else(|| tables.iter().find_map(|table| find(table, key)));
    source.diagnostic(Severity::Warning, code, span.unwrap_or_default(), message)
}

/// The path of the theme that one extends.
pub(super) fn base_of(project: &Project, path: &str) -> Option<String> {
    let source = project.source(path)?.ok()?;
    let root = DeTable::parse(source.text()).ok()?;
    root.get_ref().get("extends")?.get_ref().as_str().map(str::to_owned)
}
