//! The engines that a Rust game could use instead, with their default features.

use yarnspinner::prelude::{Dialogue, DialogueEvent, YarnCompiler, YarnFile};
use yarnspinner::runtime::{MemoryVariableStorage, StringTableTextProvider};

use super::{Engine, Told};
use crate::Format;

/// The Rust port of Yarn Spinner.
pub struct YarnSpinner(Dialogue);

impl Engine for YarnSpinner {
    const NAME: &str = "yarnspinner";
    const FORMAT: Format = Format::Yarn;

    fn load(source: &str) -> Self {
        let file = YarnFile { file_name: "story.yarn".into(), source: source.into() };
        let compiled = YarnCompiler::new().add_file(file).compile().unwrap();
        let mut texts = StringTableTextProvider::new();
        texts.extend_base_language(compiled.string_table.into_iter().map(|(id, it)| (id, it.text)));
        let mut dialogue = Dialogue::new(Box::new(MemoryVariableStorage::new()), Box::new(texts));
        dialogue.add_program(compiled.program.unwrap()).set_node("n0").unwrap();
        Self(dialogue)
    }

    fn play(&mut self, mut lines: usize, hear: &mut dyn FnMut(Told, &[&str])) {
        while lines > 0 {
            for event in self.0.continue_().unwrap() {
                match event {
                    DialogueEvent::Line(line) => {
                        hear(Told::Line, &[&line.text]);
                        lines -= 1;
                    }
                    DialogueEvent::Options(options) => {
                        options.iter().for_each(|it| hear(Told::Option, &[&it.line.text]));
                        self.0.set_selected_option(options[options.len() - 1].id).unwrap();
                    }
                    _ => {}
                }
            }
        }
    }
}

/// The Rust port of ink, with its compiler.
pub struct Bladeink(bladeink::story::Story);

impl Bladeink {
    /// The JSON that an ink game ships.
    pub fn compile(source: &str) -> String {
        bladeink_compiler::Compiler::new().compile(source).unwrap()
    }

    /// Opens that.
    pub fn open(compiled: &str) -> Self {
        Self(bladeink::story::Story::new(compiled).unwrap())
    }
}

impl Engine for Bladeink {
    const NAME: &str = "bladeink";
    const FORMAT: Format = Format::Ink;

    fn load(source: &str) -> Self {
        Self::open(&Self::compile(source))
    }

    fn play(&mut self, mut lines: usize, hear: &mut dyn FnMut(Told, &[&str])) {
        while lines > 0 {
            if self.0.can_continue() {
                hear(Told::Line, &[self.0.cont().unwrap().trim_end()]);
                lines -= 1;
            } else {
                let options = self.0.get_current_choices();
                options.iter().for_each(|it| hear(Told::Option, &[&it.text]));
                self.0.choose_choice_index(options.len() - 1).unwrap();
            }
        }
    }
}
