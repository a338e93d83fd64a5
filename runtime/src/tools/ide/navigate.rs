//! Definitions and references.

use super::mentions::{Role, Symbol};
use super::{Analysis, Kind};
use crate::base::diagnostic::Location;

impl Analysis<'_> {
    /// Each place in any file that names what the cursor is on.
    pub fn references(self, file: &str, cursor: usize) -> Vec<(Location, Role)> {
        self.symbol_at(file, cursor).map(|symbol| self.places(&symbol)).unwrap_or_default()
    }

    /// Each place in the cursor's own file that names what the cursor is on.
    pub fn references_in_file(self, file: &str, cursor: usize) -> Vec<(Location, Role)> {
        let (Some(source), Some(symbol)) = (self.source(file), self.symbol_at(file, cursor)) else {
            return Vec::new();
        };
        let same = self.mentions(&source).into_iter().filter(|it| it.symbol == symbol);
        same.map(|it| (source.location(it.bytes), it.role)).collect()
    }

    /// Where what the cursor is on is defined. For a variable that nothing declares, it is where that is set.
    pub fn definitions(self, file: &str, cursor: usize) -> Vec<Location> {
        let Some(symbol) = self.symbol_at(file, cursor) else { return Vec::new() };
        let having = |places: Vec<(Location, Role)>, wanted| {
            Vec::from_iter(places.into_iter().filter(|(_, role)| *role == wanted).map(|it| it.0))
        };
        // A script's own speaker comes before any other of that id.
        let own = having(self.references_in_file(file, cursor), Role::Definition);
        if symbol.kind() == Kind::Speaker && !own.is_empty() {
            return own;
        }
        let places = self.places(&symbol);
        let best = places.iter().map(|(_, role)| *role).min().filter(|role| *role != Role::Use);
        best.map(|role| having(places, role)).unwrap_or_default()
    }

    fn symbol_at(self, file: &str, cursor: usize) -> Option<Symbol> {
        Some(self.mention_at(&self.source(file)?, cursor)?.symbol)
    }

    fn places(self, symbol: &Symbol) -> Vec<(Location, Role)> {
        let mut places = Vec::new();
        for (source, mentions) in self.all_mentions() {
            let same = mentions.into_iter().filter(|it| it.symbol == *symbol);
            places.extend(same.map(|it| (source.location(it.bytes), it.role)));
        }
        places
    }
}
