//! What menus and questions do to the state, whether a conversation or a cursor plays them.

use super::playback::Playback;
use super::runner::{Candidate, Decision, Runner};
use crate::base::value::{Type, Value};
use crate::model::script::Ask;
use crate::story::{OpKind, Position};

impl Playback<'_> {
    /// Counts that the menu at `fork` offers these options.
    pub(crate) fn count_offers(&mut self, fork: Position, candidates: &[Candidate]) {
        let story = self.host.story;
        let menu = story.op(fork);
        let prompt = menu.text().is_some_and(|it| it.template.takes_turns()).then_some(menu);
        for op in candidates.iter().map(|candidate| story.op(candidate.at)).chain(prompt) {
            self.host.count(op.key, |counts| &mut counts.offered);
        }
    }

    /// Whether an option can still be taken, in a menu that tests its condition again as it is chosen.
    /// `seed` is the random generator as it was before the menu's conditions first ran.
    pub(crate) fn is_still_offered(
        &mut self,
        runner: &Runner,
        chosen: &Candidate,
        seed: u64,
    ) -> bool {
        let story = self.host.story;
        let rechecks = matches!(&story.op(runner.at).kind, OpKind::Fork(fork) if fork.menu.as_ref().is_some_and(|it| it.rechecks));
        if !rechecks || story.op(chosen.at).gate().is_none_or(|gate| gate.condition.is_none()) {
            return true;
        }
        let now =
            self.unbarred(|playback| playback.replay(seed, |playback| playback.decide(runner)));
        matches!(now, Decision::Offer(open) if open.iter().any(|it| it.at == chosen.at && it.is_enabled))
    }

    /// The seed of a question's words. They are drawn beside the generator, which moves on only
    /// with the answer, so they are the same after a reload or a restore.
    pub(crate) fn question_seed(&mut self) -> u64 {
        !self.host.state().rng.get_seed()
    }

    /// Stores an answer: as a number or a bool if the variable is one and the answer spells one.
    pub(crate) fn store_answer(&mut self, at: Position, ask: &Ask, answer: &str) {
        let host = &mut self.host;
        if ask.prompt.text.template.takes_turns() {
            host.count(host.story.op(at).key, |counts| &mut counts.displayed);
        }
        let (name, typed) = (&ask.variable.name, Value::from_word(answer.trim()));
        let held = host.store().get(name).map_or(Type::String, |value| value.type_of());
        let is_typed = held != Type::Any && held != Type::String && typed.type_of() == held;
        if let Err(fault) = host.set(name, if is_typed { typed } else { answer.into() }) {
            host.fail_step(fault, at.span(ask.variable.span), "the answer is lost");
        }
        // The next question's words must not draw the same numbers.
        host.state().rng.u64(..);
    }
}
