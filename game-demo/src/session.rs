//! One run of the game: what the keys do, and who talks when.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use cueline::{Diagnostic, Errors, Event, EventKind, Events, Stage};
use cueline_presenters::{Bark, Dialogue, Urgency};
use game_demo::{Game, Scene, Slot, Thing};
use macroquad::input::{KeyCode, is_key_down, is_key_pressed};

use crate::guide;
use crate::hud::Hud;
use crate::options::Options;
use crate::paint::Painter;

/// The time between two talks among bystanders.
const LULL: Duration = Duration::from_secs(3);
/// How far from someone the player stands to talk.
const POLITE: f32 = 78.0;

/// What the game's own diagnostics are about. News of one leaves the others on screen.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Topic {
    Scene,
    Save,
    #[cfg(feature = "dylib")]
    Code,
}

pub(crate) struct Session {
    pub(crate) dialogue: Dialogue<Game>,
    game: Game,
    scene: Scene,
    /// The revision of the project that the scene was read from.
    revision: Option<u64>,
    new_game: Slot,
    save_file: PathBuf,
    problems: BTreeMap<Topic, Vec<Diagnostic>>,
    direction: f32,
    /// Where the player is stepping to, to face someone.
    goal: Option<f32>,
    painter: Painter,
    hud: Hud,
}

impl Session {
    pub(crate) fn new(mut dialogue: Dialogue<Game>, options: &Options) -> Result<Self, Errors> {
        let (mut game, scene) = (Game::default(), Scene::of(dialogue.project())?);
        let new_game = Slot::of(&game, &mut dialogue);
        if let Some((place, x)) = options.start.as_ref().and_then(|talk| scene.home_of(talk)) {
            (game.place, game.x) = (place.id.clone(), x - POLITE);
        }
        dialogue.play(options.start.as_deref().unwrap_or_default(), &mut game)?;
        let mut session = Self {
            dialogue,
            game,
            scene,
            revision: None,
            new_game,
            save_file: options.save(),
            problems: BTreeMap::new(),
            direction: 0.0,
            goal: None,
            painter: Painter::default(),
            hud: Hud::default(),
        };
        if options.self_voicing {
            session.toggle_voice();
        }
        Ok(session)
    }

    pub(crate) fn report(&mut self, topic: Topic, problems: Vec<Diagnostic>) {
        self.problems.insert(topic, problems);
        self.dialogue.report(self.problems.values().flatten().cloned());
    }

    pub(crate) fn update(&mut self, seconds: f32) -> Events {
        let events = self.dialogue.update(seconds, &mut self.game);
        let has_ended = |event: &Event| {
            event.kind == EventKind::Ended
                && event.conversation.is_some_and(|id| id.stage() == Stage::MAIN)
        };
        if events.iter().any(has_ended) && !self.game.is_over {
            guide::look_around(Urgency::Queue, &self.scene, &mut self.game, &mut self.dialogue);
        }
        self.follow_edits();
        if self.game.is_over {
            self.new_game.restore(&mut self.game, &mut self.dialogue);
            self.play("");
        }
        self.take_keys();
        self.walk(seconds);
        self.chatter();
        events
    }

    fn follow_edits(&mut self) {
        let project = self.dialogue.project();
        if self.revision.replace(project.revision()) != Some(project.revision()) {
            self.painter.reload(project);
            self.hud.reload(project);
            let mistake = Scene::of(project).map(|scene| self.scene = scene).err();
            self.report(Topic::Scene, Vec::from_iter(mistake));
        }
    }

    /// A script that the game cannot serve is shown over it, like any other mistake.
    fn play(&mut self, start: &str) {
        let _ = self.dialogue.play(start, &mut self.game);
    }

    fn is_free(&self) -> bool {
        !self.dialogue.is_active(Stage::MAIN)
            && !self.dialogue.is_input_used()
            && !self.dialogue.presenter().is_backlog_open()
    }

    fn take_keys(&mut self) {
        let is_typing = self.dialogue.views().any(|view| view.question().is_some());
        if [KeyCode::Space, KeyCode::Enter, KeyCode::E].into_iter().any(is_key_pressed) {
            self.talk();
        }
        if is_key_pressed(KeyCode::L) && !is_typing && !self.dialogue.is_input_used() {
            self.next_locale();
        }
        if is_key_pressed(KeyCode::F2) {
            self.dialogue.open_in_editor();
        }
        if !is_typing {
            self.take_settings_keys();
        }
        if is_key_pressed(KeyCode::F5) {
            let saved = Slot::of(&self.game, &mut self.dialogue).write(&self.save_file);
            self.tell("saved", saved.map(|()| Vec::new()));
        }
        if is_key_pressed(KeyCode::F9) {
            let slot = Slot::read(&self.save_file);
            let loaded = slot.map(|slot| slot.restore(&mut self.game, &mut self.dialogue));
            // A save of version 0.1 may have bystanders on this stage, who would wait for a key.
            self.dialogue.stop(Stage(1));
            self.goal = None;
            self.tell("loaded", loaded);
        }
    }

    fn take_settings_keys(&mut self) {
        if is_key_pressed(KeyCode::V) {
            self.toggle_voice();
        }
        if is_key_pressed(KeyCode::C) {
            let mut wishes = self.dialogue.presenter().preferences();
            wishes.captions = !wishes.captions;
            self.dialogue.presenter_mut().set_preferences(wishes);
        }
        if is_key_pressed(KeyCode::R) && self.dialogue.is_active(Stage::MAIN) {
            self.dialogue.presenter_mut().announce_again();
        } else if is_key_pressed(KeyCode::R) {
            guide::look_around(Urgency::Interrupt, &self.scene, &mut self.game, &mut self.dialogue);
        }
    }

    fn toggle_voice(&mut self) {
        let mut wishes = self.dialogue.presenter().preferences();
        wishes.self_voicing = !wishes.self_voicing;
        self.dialogue.presenter_mut().set_preferences(wishes);
        guide::say(&["voice"], Urgency::Interrupt, &mut self.game, &mut self.dialogue);
    }

    fn tell(&mut self, notice: &'static str, outcome: Result<Vec<Diagnostic>, Diagnostic>) {
        if outcome.is_ok() {
            self.hud.announce(notice);
            guide::say(&[notice], Urgency::Interrupt, &mut self.game, &mut self.dialogue);
        }
        self.report(Topic::Save, outcome.unwrap_or_else(|refusal| vec![refusal]));
    }

    fn next_locale(&mut self) {
        let locales = self.dialogue.story().locales();
        let mut later = locales.iter().skip_while(|it| **it != self.dialogue.locale()).skip(1);
        let next = later.next().or(locales.first()).map(ToString::to_string);
        self.dialogue.request_locale(next.as_deref());
    }

    fn talk(&mut self) {
        let place = self.scene.place(&self.game.place);
        let things = place.present(self.dialogue.variables(&mut self.game));
        let near = Thing::near(&things, self.game.x).map(|it| (it.talk.clone(), it.at[0]));
        if let Some((Some(start), x)) = near.filter(|_| self.is_free()) {
            self.goal = Some(x + POLITE.copysign(self.game.x - x));
            self.play(&start);
        }
    }

    fn walk(&mut self, seconds: f32) {
        let is_free = self.is_free();
        let is_guided = self.dialogue.presenter().preferences().self_voicing;
        let is_active = if is_guided { is_key_pressed } else { is_key_down };
        let held = |keys: [KeyCode; 2]| f32::from(is_free && keys.into_iter().any(is_active));
        let mut wanted = held([KeyCode::Right, KeyCode::D]) - held([KeyCode::Left, KeyCode::A]);
        if is_guided && wanted != 0.0 {
            let direction = std::mem::take(&mut wanted);
            self.goal = None;
            guide::step(direction, &self.scene, &mut self.game, &mut self.dialogue);
        }
        let (place, from) = (self.game.place.clone(), self.game.x);
        self.direction = self.goal.map_or(wanted, |goal| (goal - from).signum());
        self.game.update(seconds, self.direction, &self.scene);
        let is_there = |goal: &mut f32| (self.game.x - from).abs() >= (*goal - from).abs();
        if let Some(goal) = self.goal.take_if(is_there) {
            self.game.x = goal;
        }
        if place != self.game.place || is_free {
            self.goal = None;
        }
        if place != self.game.place {
            self.dialogue.stop_barks();
        }
    }

    /// Bystanders talk whenever it has been quiet for a while, and hush for the player.
    fn chatter(&mut self) {
        if !self.is_free() {
            self.dialogue.stop_barks();
        } else if let Some(start) = &self.scene.place(&self.game.place).ambient {
            let _ = self.dialogue.bark(Bark::node(start).cooldown(LULL), &mut self.game);
        }
    }

    pub(crate) fn draw(&mut self) {
        let Self { dialogue, game, scene, painter, hud, .. } = self;
        let things = scene.place(&game.place).present(dialogue.variables(game));
        painter.draw(scene, &things, game, self.direction, dialogue);
        hud.draw(Thing::near(&things, game.x), game, dialogue);
        dialogue.draw();
        for problem in Vec::from_iter(self.painter.problems()) {
            self.problems.entry(Topic::Scene).or_default().push(problem);
            self.dialogue.report(self.problems.values().flatten().cloned());
        }
    }
}
