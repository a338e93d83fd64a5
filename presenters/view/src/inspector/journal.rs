//! What has happened so far: recent events, states to step back to, and the plan of it all.

use std::any::Any;
use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use cueline::{Director, EventKind, Events, Question, Recorder, Save, Value, inspect};

/// The events, and the lines and menus, that are remembered.
const KEPT: usize = 200;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Stop {
    Line,
    Menu,
}

/// The state as it was when a line or menu appeared.
struct Snapshot {
    stop: Stop,
    save: Save,
    /// Every variable, since a save leaves out those that the game binds.
    variables: BTreeMap<String, Value>,
    recording: Recording,
}

#[derive(Clone, Default)]
struct Recording {
    /// `None` while a conversation plays whose start is not known, as one from a save.
    plan: Option<Recorder>,
    /// The variables as the plan so far leaves them.
    variables: BTreeMap<String, Value>,
}

/// What the journal takes the next conversation that starts to be.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
enum Expecting {
    #[default]
    Nothing,
    /// The conversation whose start the journal has noted.
    Start,
    /// A conversation that is back on the same line or menu.
    Return,
}

#[derive(Default)]
pub(super) struct Journal {
    /// The newest is first.
    pub(super) events: VecDeque<EventKind>,
    snapshots: VecDeque<Snapshot>,
    /// Whether the last snapshot is what is on screen.
    is_at_last: bool,
    recording: Recording,
    expecting: Expecting,
    /// The question that is open. No event says what its answer is.
    asking: Option<Arc<Question>>,
}

impl Journal {
    /// Notes that a conversation is about to start, and what the game has changed since the last.
    pub(super) fn start<G: Any>(&mut self, start: &str, director: &mut Director<G>, game: &mut G) {
        let (now, Recording { plan, variables }) =
            (director.variables(game).all(), &mut self.recording);
        let (plan, known) = (plan.get_or_insert_default(), director.story().variable_names());
        now.iter()
            .filter(|(name, value)| {
                known.contains(name.as_str()) && variables.get(*name) != Some(value)
            })
            .for_each(|(name, value)| plan.set(name, value));
        plan.locale(director.locale());
        plan.seed(inspect::seed(director));
        plan.start(start);
        (*variables, self.expecting) = (now, Expecting::Start);
    }

    /// Adds a step to the plan, if there is one.
    pub(super) fn record(&mut self, step: impl FnOnce(&mut Recorder)) {
        if let Some(plan) = &mut self.recording.plan {
            step(plan);
        }
    }

    pub(super) fn plan(&self) -> Option<String> {
        self.recording.plan.as_ref().map(Recorder::to_string)
    }

    /// Treats the next line or menu as a return to the one that is on screen now.
    pub(super) fn expect_return(&mut self) {
        self.expecting = Expecting::Return;
    }

    pub(super) fn handle_events<G: Any>(
        &mut self,
        events: &Events,
        director: &mut Director<G>,
        game: &mut G,
    ) {
        let mut arrived = None;
        for event in events.iter().filter(|event| !matches!(event.kind, EventKind::Tick(_))) {
            self.events.truncate(KEPT);
            self.events.push_front(event.kind.clone());
            // Talk in the background is no part of a play-through.
            if event.conversation.is_some_and(|id| director.controls(id.stage()).focused) {
                arrived = self.follow(&event.kind).or(arrived);
            }
        }
        if let Some(stop) = arrived.filter(|_| self.is_at_last) {
            self.snapshots.drain(..self.snapshots.len().saturating_sub(KEPT));
            let (save, recording) = (director.save(), self.recording.clone());
            let variables = director.variables(game).all();
            self.snapshots.push_back(Snapshot { stop, save, variables, recording });
        }
    }

    /// Returns whether the event brings a new line or menu.
    fn follow(&mut self, event: &EventKind) -> Option<Stop> {
        let stop = match event {
            EventKind::Line(_) => Some(Stop::Line),
            EventKind::Menu(_) if !self.is_at_menu() => Some(Stop::Menu),
            _ => None,
        };
        match (self.expecting, event) {
            (Expecting::Return, EventKind::Line(_) | EventKind::Menu(_)) => {
                self.expecting = Expecting::Nothing;
                return None;
            }
            (Expecting::Return, _) => return None,
            (Expecting::Start, EventKind::Started { .. }) => self.expecting = Expecting::Nothing,
            (_, EventKind::Started { .. }) => self.recording = Recording::default(),
            (_, EventKind::VariableChanged { name, value, .. }) => {
                self.recording.variables.insert(name.clone(), value.clone());
            }
            (_, EventKind::WentBack { .. }) => (self.is_at_last, self.asking) = (false, None),
            (_, EventKind::Left | EventKind::Chosen { .. } | EventKind::Stopped) => {
                self.is_at_last = false;
            }
            _ => {}
        }
        self.follow_question(event);
        self.is_at_last |= stop.is_some();
        self.record(|plan| plan.event(event));
        stop
    }

    /// An answer shows as a change of its variable, or else by play going on without one.
    fn follow_question(&mut self, event: &EventKind) {
        let answer = match (&self.asking, event) {
            (_, EventKind::Question(question)) => return self.asking = Some(question.clone()),
            (_, EventKind::Started { .. } | EventKind::Stopped) => return self.asking = None,
            (Some(open), EventKind::VariableChanged { name, value, .. })
                if *name == open.variable =>
            {
                value.to_string()
            }
            (
                Some(open),
                EventKind::Line(_) | EventKind::Menu(_) | EventKind::Command(_) | EventKind::Ended,
            ) => open.current.clone(),
            _ => return,
        };
        self.asking = None;
        self.record(|plan| plan.answer(&answer));
    }

    /// A menu that changes while it is open is announced again, and is still the same stop.
    fn is_at_menu(&self) -> bool {
        self.is_at_last && self.snapshots.back().is_some_and(|snapshot| snapshot.stop == Stop::Menu)
    }

    /// The latest snapshot before now that is at a menu, or with `None` at anything.
    fn before(&self, stop: Option<Stop>) -> Option<usize> {
        let mut earlier =
            self.snapshots.range(..self.snapshots.len().saturating_sub(self.is_at_last.into()));
        earlier.rposition(|snapshot| stop.is_none_or(|stop| snapshot.stop == stop))
    }

    pub(super) fn can_go_back(&self, stop: Option<Stop>) -> bool {
        self.before(stop).is_some()
    }

    /// Restores the dialogue, its plugins and the variables that the game binds to that snapshot.
    pub(super) fn go_back<G: Any>(
        &mut self,
        stop: Option<Stop>,
        director: &mut Director<G>,
        game: &mut G,
    ) {
        let Some(index) = self.before(stop) else { return };
        self.snapshots.truncate(index + 1);
        let Snapshot { save, variables, recording, .. } = &self.snapshots[index];
        let notes = director.restore(save);
        let mut now = director.variables(game);
        for (name, value) in variables {
            if now.get(name).as_ref() != Some(value) {
                // One that is read-only is the game's alone.
                let _ = now.set(name, value.clone());
            }
        }
        notes.into_iter().for_each(|note| self.events.push_front(EventKind::Diagnostic(note)));
        self.recording = recording.clone();
        self.is_at_last = true;
        self.asking = None;
        self.expect_return();
    }
}
