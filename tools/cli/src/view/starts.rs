//! The starts that `cueline preview` offers.

use cueline::{Director, Project, inspect, tools};

/// How many of them are named at once.
const SHOWN: usize = 7;

pub(super) struct Starts {
    names: Vec<String>,
    /// The one that was picked last, even if it refused to play.
    picked: Option<usize>,
}

impl Starts {
    pub(super) fn of(project: &Project) -> Self {
        Self { names: tools::starts(project), picked: None }
    }

    /// The one that is playing, by whatever name it was started.
    fn playing(&self, director: &Director) -> Option<usize> {
        let story = director.story();
        let node = story.node(inspect::last_start(director)?)?;
        self.names.iter().position(|name| story.node(name) == Some(node))
    }

    /// Moves to the next start, or back to the one before, and gives its name.
    pub(super) fn pick(&mut self, is_back: bool, director: &Director) -> Option<String> {
        let count = self.names.len();
        let step = if is_back { count.checked_sub(1)? } else { 1 };
        let next = self.picked.or_else(|| self.playing(director)).map_or(0, |now| now + step);
        self.picked = next.checked_rem(count);
        self.names.get(self.picked?).cloned()
    }

    /// A row that names those round the one that is playing. It is empty if there is no other.
    pub(super) fn offer(&self, director: &Director) -> String {
        let (count, playing) = (self.names.len(), self.playing(director));
        if count <= usize::from(playing.is_some()) {
            return String::new();
        }
        let first = playing.unwrap_or(0).saturating_sub(SHOWN / 2).min(count.saturating_sub(SHOWN));
        let name = |(index, name): (usize, &String)| {
            if Some(index) == playing { format!("[{name}]") } else { name.clone() }
        };
        let names = Vec::from_iter(self.names.iter().enumerate().skip(first).take(SHOWN).map(name));
        let total = if count > SHOWN { format!(" of {count}") } else { String::new() };
        format!("F6 plays the next start{total}:   {}", names.join("   "))
    }
}
