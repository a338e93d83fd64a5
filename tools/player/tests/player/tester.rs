//! A tester who presses what the player paints, and the story that most tests play.

use std::path::{Path, PathBuf};
use std::time::Duration;

use cueline::{Bindings, Changes, Director, Plan, Project, Stage, Value};
use cueline_player::{Bundle, Desktop, Input, Player};
use cueline_presenters::Viewport;
use cueline_presenters::cueline_view::math::vec2;

pub(crate) const MANIFEST: &str = "[player]\ntitle = \"The Ferry\"\nid = \"ferry\"\n[going_back]\n";

pub(crate) const FERRY: &str = "@ oda Oda
declare coins = 4
declare name = \"\"
:: quay
oda: You have {coins}. #line:purse
? Pay #line:pay
    set coins -= 3
    oda: The die says {dice(1000)}.
? Swim #line:swim
    oda: Brave.
set name = ask \"Who goes there?\"
oda: Welcome, {name}.
Fog.
";

pub(crate) const GERMAN: &str =
    "msgctxt \"purse\"\nmsgid \"You have {coins}.\"\nmsgstr \"Du hast {coins}.\"

msgctxt \"pay\"\nmsgid \"Pay\"\nmsgstr \"Zahlen\"

msgctxt \"player.title\"\nmsgid \"The Ferry\"\nmsgstr \"Die Fähre\"

msgctxt \"player.new_game\"\nmsgid \"New game\"\nmsgstr \"Neues Spiel\"
";

/// The ferry, with some files added or replaced.
pub(crate) fn project(files: &[(&str, &str)]) -> Project {
    let usual = [("cueline.toml", MANIFEST), ("ferry.dlg", FERRY), ("locales/de.po", GERMAN)];
    let all = usual.iter().chain(files);
    Project::new(all.fold(Changes::new(), |all, (path, text)| all.write(path, *text))).unwrap()
}

/// The visual novel of `cueline new --novel`.
pub(crate) fn novel() -> Project {
    let drafts = cueline::tools::new_novel().into_iter();
    Project::new(drafts.fold(Changes::new(), |all, it| all.write(&it.path, it.bytes))).unwrap()
}

pub(crate) struct Tester {
    pub(crate) player: Player,
    pub(crate) window: Viewport,
    home: PathBuf,
}

impl Tester {
    /// Starts an export of `project`, which keeps its files in `home`.
    pub(crate) fn start(home: &Path, project: &Project) -> Self {
        Self::of_bundle(home, Bundle { name: "folder".into(), pack: project.to_pack().unwrap() })
    }

    pub(crate) fn of_bundle(home: &Path, bundle: Bundle) -> Self {
        let desktop = Desktop { saves: home.join("saves"), downloads: Some(home.to_owned()) };
        let player = Player::new(bundle, |_| Ok(desktop)).unwrap();
        let mut tester = Self { player, window: Viewport::default(), home: home.to_owned() };
        tester.wait();
        tester
    }

    pub(crate) fn frame(&mut self, elapsed: Duration, change: impl FnOnce(&mut Input)) {
        let mut input = Input::default();
        change(&mut input);
        self.player.update(elapsed, &input, self.window);
        self.player.paint();
    }

    /// Lets any line type out.
    pub(crate) fn wait(&mut self) {
        (0..3).for_each(|_| self.frame(Duration::from_secs(2), |_| {}));
    }

    pub(crate) fn press(&mut self, change: impl FnOnce(&mut Input)) {
        self.frame(Duration::ZERO, change);
        self.wait();
    }

    pub(crate) fn buttons(&self) -> Vec<&str> {
        self.player.buttons().map(|(text, _)| text).collect()
    }

    /// Taps each of these buttons in turn.
    #[track_caller]
    pub(crate) fn tap(&mut self, texts: &[&str]) {
        for text in texts {
            let Some((_, area)) = self.player.buttons().find(|(own, _)| own == text) else {
                panic!("`{text}` is not among {:?}", self.buttons())
            };
            self.press(|input| {
                input.presses.pointer = Some(vec2(area.x + area.w * 0.3, area.center().y));
                input.presses.click = true;
            });
        }
    }

    pub(crate) fn advance(&mut self) {
        self.press(|input| input.presses.advance = true);
    }

    /// Goes on to the menu if it is not open yet, and chooses a row, counted from 0.
    pub(crate) fn choose(&mut self, row: usize) {
        let selected = |tester: &Self| Some(tester.player.director().view(Stage::MAIN)?.menu()?.1);
        if selected(self).is_none() {
            self.advance();
        }
        let by = row as i32 - selected(self).unwrap() as i32;
        self.press(|input| input.presses.moved = by);
        self.advance();
    }

    pub(crate) fn type_in(&mut self, text: &str) {
        self.press(|input| input.presses.typed = format!("{text}\n"));
    }

    pub(crate) fn note(&mut self, text: &str) {
        self.tap(&["Note"]);
        self.type_in(text);
    }

    pub(crate) fn line(&self) -> String {
        let view = self.player.director().view(Stage::MAIN);
        view.and_then(|view| view.line()).map(|(line, _)| line.to_string()).unwrap_or_default()
    }

    pub(crate) fn saved(&self, variable: &str) -> Value {
        let file = std::fs::read(self.home.join("saves/autosave.json")).unwrap();
        let slot: serde_json::Value = serde_json::from_slice(&file).unwrap();
        let save: cueline::Save = serde_json::from_value(slot["save"].clone()).unwrap();
        save.variable(variable).unwrap().clone()
    }

    /// Exports the notes from wherever play is, and returns the file.
    pub(crate) fn export_notes(&mut self) -> String {
        if self.buttons().contains(&"Menu") {
            self.tap(&["Menu"]);
        }
        self.tap(&["Export notes", "Close"]);
        if self.buttons().contains(&"Resume") {
            self.tap(&["Resume"]);
        }
        let mut files = self.home.read_dir().unwrap().map(|it| it.unwrap().path());
        let plan = files.find(|it| it.extension().is_some_and(|ending| ending == "testplan"));
        std::fs::read_to_string(plan.unwrap()).unwrap()
    }
}

/// Asserts that a plan passes, as under `cueline test`.
#[track_caller]
pub(crate) fn replays(plan: &str, project: &Project) {
    let mut director = Director::new(project.clone());
    director.bind(Bindings::new().fallback_command(|_, _| ()));
    let outcome = Plan::parse("notes.testplan", plan.as_bytes())
        .and_then(|it| it.run(&mut director, &mut ()));
    outcome.unwrap_or_else(|errors| panic!("{errors}\n{plan}"));
}
