//! What a game tells its editors of its state.

use std::any::Any;

use cueline::inspect::{self, Standing, Verdict};
use cueline::{Director, Value};

use super::buffers::Buffers;
use super::messages::{ClosedOption, GameState, Place};

pub(super) fn place<G: Any>(director: &Director<G>, buffers: &Buffers) -> Option<Place> {
    let (file, line) = director.location(inspect::focus(director))?;
    Some(buffers.in_editor(file, line))
}

pub(super) fn state<G: Any>(
    director: &mut Director<G>,
    game: &mut G,
    buffers: &Buffers,
) -> GameState {
    let named = Vec::from_iter(director.story().variable_names().into_iter().map(String::from));
    let mut variables = director.variables(game);
    let mut all = variables.all();
    all.extend(named.into_iter().filter_map(|name| variables.get(&name).map(|it| (name, it))));
    let verdicts = inspect::options(director, inspect::focus(director), game);
    let closed = |Verdict { label, place, row, standing, .. }| {
        let (place, why) = (buffers.in_editor(&place.file, place.line), why(standing)?);
        Some(ClosedOption { place, label, is_hidden: row.is_none(), why })
    };
    GameState {
        place: place(director, buffers),
        variables: all.into_iter().map(|(name, value)| (name, literal(&value))).collect(),
        options: verdicts.into_iter().filter_map(closed).collect(),
        waiting: buffers.waiting().map(Into::into).collect(),
    }
}

/// `None` for an option that is open.
fn why(standing: Standing) -> Option<String> {
    Some(match standing {
        Standing::Open => return None,
        Standing::SpentHere => "once in a conversation, and spent".into(),
        Standing::SpentForGood => "once ever, and spent".into(),
        Standing::Unmet { condition, parts } if parts.is_empty() => format!("{condition} is false"),
        Standing::Unmet { parts, .. } => {
            let parts = parts.iter().map(|(part, value)| format!("{part} is {}", literal(value)));
            Vec::from_iter(parts).join("; ")
        }
        _ => "outranked, or the state has changed since the menu opened".into(),
    })
}

/// A value as an expression would have it, so that `"3"` is not taken for `3`.
fn literal(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), |text| format!("{text:?}"))
}
