//! Keeps the stage in line with the scripts where play has not run them: after an edit, and on
//! starting in the middle of a story.

mod route;

use std::any::Any;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::core::Core;
use crate::base::key::Key;
use crate::base::time::Micros;
use crate::host::plugin::Staging;
use crate::host::{Host, Rehearsal};
use crate::model::command::{Command, HandlerKind, Mode};
use crate::model::controls::Stage;
use crate::model::line::Line;
use crate::model::script::{Action, LineStep, Sequence, Timing};
use crate::model::staging::{Direction, Scene, Setup};
use crate::play::conversation::Phase;
use crate::play::playback::{Playback, Tempo};
use crate::play::wording::{Cast, Memo};
use crate::story::{OpKind, Position, Story};

/// What the next update has to do to the stage. It waits for the game, whose variables scripts may read.
pub(super) enum Restage {
    /// Set it as the way to the conversation's place would have.
    Arrive,
    /// Take over what has been edited since the conversation was at this place of this story.
    FollowEdit(Arc<Story>, Position),
}

impl Core {
    /// Adds, changes or removes the plugin, as the manifest says.
    pub(super) fn adopt_staging(&mut self) {
        let wanted = self.project.manifest().staging.clone();
        match (self.services.plugins.find_mut::<Staging>(), wanted) {
            (Some(staging), Some(setup)) if staging.setup.verbs == setup.verbs => {
                staging.set_setup(setup);
            }
            (_, Some(setup)) => self.services.add_plugin(Box::new(Staging::new(setup))),
            (Some(_), None) => drop(self.services.remove_plugin(Staging::NAME)),
            (None, None) => {}
        }
    }

    /// Notes where the main conversation is in a story that is about to be replaced.
    pub(super) fn note_edit(&mut self, old: &Arc<Story>) {
        if self.restage.is_none() && self.project.manifest().staging.is_some() {
            let at = self.scripted(Stage::MAIN).map(|conversation| conversation.runner.at);
            self.restage = match self.services.plugins.find::<Staging>() {
                Some(_) => at.map(|at| Restage::FollowEdit(old.clone(), at)),
                None => at.map(|_| Restage::Arrive),
            };
        }
    }

    pub(super) fn restage(&mut self, game: &mut dyn Any) {
        let Some(restage) = self.restage.take() else { return };
        let Some(staging) = self.services.plugins.find::<Staging>() else { return };
        let Some(view) = self.stages.get(&Stage::MAIN).and_then(super::core::Slot::view) else {
            return;
        };
        if !view.conversation.is_scripted() {
            return;
        }
        let (story, at) = (self.project.shared_story(), view.conversation.runner.at);
        let fired = match view.phase() {
            _ if view.conversation.is_new() => None,
            Phase::Revealed => Some(Timing::AfterReveal),
            _ => Some(Timing::Show),
        };
        let (mut scene, trail) = (staging.scene().clone(), staging.trail.clone());
        match restage {
            Restage::Arrive => {
                scene = self.rehearse_scene(&story, &[at], fired, Faces::Follow, game);
            }
            Restage::FollowEdit(old, was_at) => {
                let [mut was, mut now] = in_both(&trail, [&old, &story]);
                was.push(was_at);
                now.push(at);
                let before = self.rehearse_scene(&old, &was, fired, Faces::Ignore, game);
                let after = self.rehearse_scene(&story, &now, fired, Faces::Ignore, game);
                scene.merge(&before, &after);
            }
        }
        if let Some(staging) = self.services.plugins.find_mut::<Staging>()
            && *staging.scene() != scene
        {
            staging.replace_scene(scene);
        }
    }

    /// What staging's commands come to on a way through `stops`. Nothing else on the way runs. Of a
    /// line at the last stop, the commands count whose timing is no later than `fired`.
    fn rehearse_scene(
        &mut self,
        story: &Story,
        stops: &[Position],
        fired: Option<Timing>,
        faces: Faces,
        game: &mut dyn Any,
    ) -> Scene {
        let manifest = self.project.manifest();
        let Some(setup) = manifest.staging.as_deref() else { return Scene::default() };
        let names = manifest.game.entries.iter().map(|entry| entry.name.as_str()).chain([""]);
        let starts = names.filter_map(|name| story.start(name).ok());
        let starts = Vec::from_iter(starts.flat_map(|start| start.nodes().to_vec()));

        let state = self.services.state.clone();
        self.services.rehearsal = Some(Rehearsal::default());
        let mut host = Host::new(story, &mut self.services, game);
        let steps = route::through(&starts, stops, &mut host);
        let (settings, text) = (&self.settings, &self.text);
        let playback = Playback { host, settings, text, tempo: Tempo::Stepping, own_pace: None };
        let mut walk = Walk { scene: Scene::default(), setup, playback };
        let last_lines =
            if faces == Faces::Follow { last_lines(&steps, story) } else { Vec::new() };
        for (index, at) in steps.iter().enumerate() {
            walk.step(*at, Timing::Advance, last_lines.contains(&index));
        }
        if let Some((at, fired)) = stops.last().zip(fired)
            && matches!(story.op(*at).kind, OpKind::Line(_))
        {
            walk.step(*at, fired, faces == Faces::Follow);
        }
        let scene = walk.scene;
        self.services.state = state;
        self.services.rehearsal = None;
        self.services.must_stop = false;
        scene
    }
}

/// Whether figures take the expressions of the lines on the way.
#[derive(Clone, Copy, PartialEq)]
enum Faces {
    Follow,
    Ignore,
}

/// Where each of two stories has the steps of `trail`. One that either lacks is left out.
fn in_both(trail: &[Key], stories: [&Story; 2]) -> [Vec<Position>; 2] {
    let wanted = HashSet::from_iter(trail);
    let found = stories.map(|story| {
        let keyed = story.positions().map(|at| (story.op(at).key, at));
        HashMap::from_iter(keyed.filter(|(key, _)| wanted.contains(key)))
    });
    let shared = trail.iter().filter(|key| found.iter().all(|it| it.contains_key(key)));
    found.each_ref().map(|positions| shared.clone().map(|key| positions[key]).collect())
}

/// The index of each speaker's last line among `steps`, and of the last narration. Only those
/// decide a face, and wording a line may call the game.
fn last_lines(steps: &[Position], story: &Story) -> Vec<usize> {
    let speakers = steps.iter().enumerate().filter_map(|(index, at)| match &story.op(*at).kind {
        OpKind::Line(line) => Some((line.speaker.as_ref().map(|it| &it.name), index)),
        _ => None,
    });
    HashMap::from_iter(speakers).into_values().collect()
}

/// Does staging's part of the steps on a way.
struct Walk<'a> {
    scene: Scene,
    setup: &'a Setup,
    playback: Playback<'a>,
}

impl Walk<'_> {
    fn step(&mut self, at: Position, until: Timing, is_worded: bool) {
        match &self.playback.host.story.op(at).kind {
            OpKind::Act(action) => self.act(at, action),
            OpKind::Line(step) => self.line(at, step, until, is_worded),
            OpKind::Ask(_) => self.scene.end_turn(),
            OpKind::Fork(fork) if fork.menu.is_some() => self.scene.end_turn(),
            _ => {}
        }
    }

    fn line(&mut self, at: Position, step: &LineStep, until: Timing, is_worded: bool) {
        if is_worded {
            let line = self.playback.wording().line(at, step, &Cast::new(), &mut Memo::default());
            self.say(&line);
        }
        for timing in [Timing::Show, Timing::AfterReveal, Timing::Advance] {
            if timing == Timing::Advance && until == timing {
                self.cues(at, step);
                self.scene.leave_line();
            }
            let actions =
                step.hints().actions.iter().filter(|it| it.0 == timing && timing <= until);
            actions.for_each(|(_, action)| self.act(at, action));
        }
    }

    fn say(&mut self, line: &Line) {
        self.scene.begin_line(line);
        line.marked_expressions().for_each(|it| self.scene.mark_expression(Some(it)));
    }

    fn cues(&mut self, at: Position, step: &LineStep) {
        let mut cues = match &step.hints().sequence {
            Some(Sequence::Cues(cues)) => cues.clone(),
            // Only a sequence that names one of staging's cues is run, since it may call the game.
            Some(Sequence::Foreign(foreign))
                if self
                    .setup
                    .verbs
                    .iter()
                    .any(|(_, verb)| foreign.source.contains(verb.name())) =>
            {
                self.playback.host.schedule_foreign(at, foreign, Micros::ZERO).unwrap_or_default()
            }
            _ => Vec::new(),
        };
        cues.sort_by_key(|cue| cue.at);
        for cue in cues {
            let command =
                Command { positional: cue.arguments, ..Command::new(cue.name, Mode::Skip) };
            self.direct(HandlerKind::Cue, &command);
        }
    }

    fn act(&mut self, at: Position, action: &Action) {
        if let Action::Command(step) = action
            && step.name().is_some_and(|it| self.setup.verb(HandlerKind::Command, it).is_some())
        {
            let command = self.playback.host.in_unit(at.unit).spell_out(step, Mode::Skip);
            self.direct(HandlerKind::Command, &command);
        }
    }

    /// A command with a mistake does nothing here, as in play. `check` and play report it.
    fn direct(&mut self, kind: HandlerKind, command: &Command) {
        if let Some(verb) = self.setup.verb(kind, command.name())
            && let Ok((direction, _)) = Direction::read(verb, command, self.setup)
        {
            let _ = self.scene.direct(&direction, self.setup);
        }
    }
}
