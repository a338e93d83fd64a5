//! The workloads that the benchmarks share. Each comes from a seeded generator, so every run times
//! the same text.
#![allow(missing_debug_implementations, reason = "the peers' own types have none")]

mod corpus;
pub mod drawing;
pub mod engines;
mod write;

pub use corpus::{Corpus, Shape};
pub use write::Format;

#[cfg(test)]
mod tests {
    use cueline::{Director, Project};

    use super::*;
    use crate::engines::{Cueline, Engine, transcript};

    #[test]
    fn every_engine_and_script_format_tells_the_same_story() {
        let corpus = Corpus::new(Shape::Story, 100);
        let wanted = engines::agreed_transcript(&corpus, 80);
        assert_eq!(wanted.iter().filter(|row| row.starts_with("Ida: So ")).count(), 80);
        assert!(wanted.iter().any(|row| row.ends_with("You have 6 coins.")));
        for format in [Format::Compact, Format::Json, Format::Yaml, Format::Toml] {
            let mut engine = Cueline::of(corpus.files(format));
            assert_eq!(transcript(&mut engine, 80), wanted, "{format:?}");
        }
    }

    #[test]
    fn every_shape_plays_in_every_format_and_only_one_has_mistakes() {
        for (shape, format) in Shape::ALL.iter().flat_map(|it| Format::OURS.map(|to| (*it, to))) {
            let mut project = Project::default();
            let outcome = project.apply(Corpus::new(shape, 200).files(format));
            if shape == Shape::AllErrors {
                assert!(project.diagnostics().len() >= 50, "{format:?}");
                continue;
            }
            outcome.unwrap_or_else(|errors| panic!("{shape:?} in {format:?}: {errors}"));
            let mut engine = Cueline(Director::new(project));
            engine.0.play("", &mut ()).unwrap();
            engine.play(30, &mut |_, _| {});
        }
    }

    #[test]
    fn the_workloads_have_the_sizes_that_they_claim() {
        let corpus = Corpus::new(Shape::Story, 1000);
        let lines =
            [Format::Compact, Format::Yarn, Format::Ink].map(|it| corpus.text(it).lines().count());
        assert_eq!(lines, [1002, 1001, 1002]);
        assert_eq!(drawing::styled_line().len(), 200);
        assert_eq!(drawing::words(10_000).replace(' ', "").len(), 10_000);
    }
}
