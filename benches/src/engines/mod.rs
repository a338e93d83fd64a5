//! Cueline and its peers behind one face, each used as its own documentation says.

#[cfg(feature = "peers")]
mod peers;

use cueline::{Changes, Director, EventKind, Input, Next, Project, Save, Stage};
#[cfg(feature = "peers")]
pub use peers::{Bladeink, YarnSpinner};

use crate::{Corpus, Format};

/// What a text is to the player.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Told {
    /// A line, with its speaker if the engine takes that out of the text.
    Line,
    /// An option's label.
    Option,
}

/// A dialogue engine.
pub trait Engine: Sized {
    /// Its name in the results.
    const NAME: &str;
    /// The format that it is given.
    const FORMAT: Format;

    /// From source to a story that is ready for its first line.
    fn load(source: &str) -> Self;

    /// Plays so many lines, taking the last option of each menu. `hear` gets each text in pieces.
    fn play(&mut self, lines: usize, hear: &mut dyn FnMut(Told, &[&str]));
}

/// Cueline, through the director that games use.
#[derive(Debug)]
pub struct Cueline(pub Director);

impl Cueline {
    /// Loads a project, and starts it.
    pub fn of(files: Changes) -> Self {
        let mut director = Director::new(Project::new(files).unwrap());
        director.play("", &mut ()).unwrap();
        Self(director)
    }

    /// Takes in an edit, and shows the line again.
    pub fn reload(&mut self, changes: Changes) {
        self.0.apply(changes).unwrap();
        self.0.step(&mut ());
    }

    /// Writes a save as text, reads that, and resumes it.
    pub fn save_and_restore(&mut self) {
        let save = Save::from_json("", self.0.save().to_json().as_bytes()).unwrap();
        assert!(self.0.restore(&save).is_empty());
        self.0.step(&mut ());
    }
}

impl Engine for Cueline {
    const NAME: &str = "Cueline";
    const FORMAT: Format = Format::Yarn;

    fn load(source: &str) -> Self {
        Self::of(Changes::new().write("story.yarn", source))
    }

    fn play(&mut self, mut lines: usize, hear: &mut dyn FnMut(Told, &[&str])) {
        while lines > 0 {
            let mut input = Input::Advance;
            for event in self.0.step(&mut ()) {
                match event.kind {
                    EventKind::Line(line) => {
                        let speaker = line.speaker().map_or("", |speaker| speaker.name());
                        hear(Told::Line, &[speaker, ": ", line.text().as_str()]);
                        lines -= 1;
                    }
                    EventKind::Menu(menu) => {
                        menu.options.iter().for_each(|it| hear(Told::Option, &[it.text.as_str()]));
                        input = Input::Choose(menu.options.len() - 1);
                    }
                    EventKind::Ended | EventKind::Stopped => panic!("a corpus has no end"),
                    _ => {}
                }
            }
            self.0.input(Stage::MAIN, input);
        }
    }
}

/// Cueline, through a cursor. Each call of `play` starts the story again, since a cursor borrows its director.
#[derive(Debug)]
pub struct CuelineCursor(Director);

impl Engine for CuelineCursor {
    const NAME: &str = "Cueline's cursor";
    const FORMAT: Format = Format::Yarn;

    fn load(source: &str) -> Self {
        Self(Director::new(Project::new(Changes::new().write("story.yarn", source)).unwrap()))
    }

    fn play(&mut self, mut lines: usize, hear: &mut dyn FnMut(Told, &[&str])) {
        let game = &mut ();
        let mut cursor = self.0.cursor("", game).unwrap();
        while lines > 0 {
            match cursor.step() {
                Next::Line(line) => {
                    hear(Told::Line, &[line.speaker.unwrap_or_default(), ": ", line.text]);
                    lines -= 1;
                }
                Next::Menu(menu) => {
                    menu.options().for_each(|option| hear(Told::Option, &[option.text]));
                    let last = menu.options().len() - 1;
                    cursor.choose(last);
                }
                other => panic!("a corpus has only lines and menus, and no {other:?}"),
            }
        }
    }
}

/// What an engine shows until it has shown so many lines.
pub fn transcript(engine: &mut impl Engine, lines: usize) -> Vec<String> {
    let mut rows = Vec::new();
    engine.play(lines, &mut |told, pieces| {
        rows.push(
            if told == Told::Option { "? " } else { "" }.to_owned() + pieces.concat().as_str(),
        );
    });
    rows
}

/// The transcript of a corpus, after making sure that every engine gives the same.
pub fn agreed_transcript(corpus: &Corpus, lines: usize) -> Vec<String> {
    fn of<E: Engine>(corpus: &Corpus, lines: usize) -> Vec<String> {
        transcript(&mut E::load(&corpus.text(E::FORMAT)), lines)
    }
    let ours = of::<Cueline>(corpus, lines);
    assert_eq!(of::<CuelineCursor>(corpus, lines), ours);
    assert_eq!(transcript(&mut Cueline::of(corpus.files(Format::Compact)), lines), ours);
    #[cfg(feature = "peers")]
    {
        assert_eq!(of::<YarnSpinner>(corpus, lines), ours);
        let stripped =
            of::<Bladeink>(corpus, lines).into_iter().map(|row| cueline::strip_markup(&row));
        assert_eq!(Vec::from_iter(stripped), ours);
    }
    ours
}
