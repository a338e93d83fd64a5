//! Plays whatever loads, as a restless player would.

use cueline::{Bindings, Changes, Director, EventKind, Input, Project, Save, Stage, Value};
use fastrand::Rng;

/// The project of these files, errors and all. Each diagnostic has been shown, and has a place.
pub(crate) fn load(files: Changes) -> Project {
    let mut project = Project::default();
    _ = project.apply(files);
    for problem in project.diagnostics() {
        assert!(problem.line > 0 && problem.column > 0, "{problem:?}");
        assert!(!problem.to_string().contains(|c: char| c.is_control() && c != '\n'));
    }
    project
}

/// Has a director take every command and cue, and gives it one function.
pub(crate) fn equip(director: &mut Director) {
    let first = |_: &mut (), values: &[Value]| values.first().cloned();
    let bindings = Bindings::new().untyped_function("first", first);
    director.bind(bindings.fallback_command(|_, _| ()).fallback_cue(|_, _| ()));
}

pub(crate) struct Player {
    pub(crate) director: Director,
    rng: Rng,
}

impl Player {
    /// At the start of the story, if it has one. The same `input` always plays the same way.
    pub(crate) fn new(project: Project, input: &[u8]) -> Self {
        let mut director = Director::new(project);
        equip(&mut director);
        _ = director.play("", &mut ());
        Self { director, rng: Rng::with_seed(xxhash_rust::xxh3::xxh3_64(input)) }
    }

    /// Makes up to so many moves, with and without time.
    pub(crate) fn play(&mut self, moves: usize) {
        let Self { director, rng } = self;
        for _ in 0..moves {
            let events = match rng.u8(..3) {
                0 => director.update(rng.f32(), &mut ()),
                _ => director.step(&mut ()),
            };
            for event in events {
                match event.kind {
                    EventKind::Line(line) => _ = line.to_string(),
                    EventKind::Diagnostic(problem) => _ = problem.to_string(),
                    _ => {}
                }
            }
            let Some(view) = director.view(Stage::MAIN) else { return };
            let input = match (view.menu(), view.question(), rng.u8(..16)) {
                (Some((menu, _)), _, 2..) => Input::Choose(rng.usize(..=menu.options.len())),
                (Some(_), ..) => Input::Move(rng.i32(..)),
                (_, Some(_), _) => Input::Answer(["", "7", "[b]Al"][rng.usize(..3)].into()),
                (.., 0) => Input::Complete,
                (.., 1) => Input::Leave,
                (.., 2) => Input::SkipSeen,
                _ => Input::Advance,
            };
            director.input(Stage::MAIN, input);
        }
    }

    /// Whatever state play has come to, its save must be read again.
    pub(crate) fn save(&mut self) -> Save {
        Save::from_json("save.json", self.director.save().to_json().as_bytes()).unwrap()
    }

    /// Plays, looks ahead, saves, restores, and plays on in each locale.
    pub(crate) fn exercise(&mut self) {
        self.play(12);
        self.director.upcoming(Stage::MAIN, 4, &mut ());
        let save = self.save();
        self.director.restore(&save);
        let locales =
            Vec::from_iter(self.director.story().locales().into_iter().map(str::to_owned));
        for locale in
            locales.iter().rev().take(2).map(String::as_str).chain([cueline::PSEUDO_LOCALE])
        {
            self.director.set_locale(Some(locale));
            self.play(8);
        }
    }
}
