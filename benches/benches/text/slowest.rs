//! Names the lines of a project that take longest to lay out.

use std::time::Instant;

use cueline::{Code, Project, Severity};
use cueline_benches::drawing::unseen_styles;

use crate::sample::{Stage, lines};

const NAMED: usize = 10;
const ROUNDS: usize = 3;

pub(crate) fn print(project: &Project) {
    let mut timed = Vec::new();
    for locale in project.story().locales() {
        let mut stage = Stage::new(project, locale);
        let (canvas, style) = stage.canvas();
        let mut unseen = unseen_styles(style);
        for proof in lines(project, locale) {
            let time = |_| {
                let start = Instant::now();
                std::hint::black_box(canvas.lay_out(proof.shown.line().text(), &unseen()));
                start.elapsed()
            };
            timed.push(((0..ROUNDS).map(time).min().unwrap_or_default(), locale, proof));
        }
    }
    timed.sort_by_key(|(time, ..)| std::cmp::Reverse(*time));
    println!("The slowest of {} lines to lay out, by the least of {ROUNDS} rounds:", timed.len());
    for (time, locale, proof) in timed.iter().take(NAMED) {
        let place = proof.diagnostic(Severity::Note, Code::Limit, "");
        let length = proof.shown.line().text().len();
        println!("{time:>10.1?}  {}:{}  {locale}, {length} graphemes", place.file, place.line);
    }
}
