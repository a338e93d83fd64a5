//! Turns a node's operations back into nested steps.

use super::document::{Aim, Choice, Command, Kind, Map, Say, Step};
use super::expression::all_of;
use super::lower::Lowering;
use crate::base::time::Micros;
use crate::base::value::Value;
use crate::model::markup::Part;
use crate::model::script::{
    Action, CommandStep, Gate, Invocation, LineStep, Logic, Metadata, Once, Otherwise, Rule,
    Sequence, Target, Text, TextId, Timing, Word,
};
use crate::story::{ForkOp, OpKind, Position};

/// The keys of a canonical command that cannot also be an argument's.
const RESERVED: [&str; 4] = ["type", "at", "blocking", "expressions"];

fn seconds(time: Micros) -> f64 {
    time.0 as f64 / 1e6
}

pub(super) fn key(text: &Text) -> Option<String> {
    text.id.as_deref().map(|(TextId::Own(id) | TextId::Shared(id))| id.to_string())
}

/// Steps that are taken only if a condition holds, in their one spelling.
pub(super) fn guarded(
    condition: Option<String>,
    mut steps: Vec<Step>,
    otherwise: Vec<Step>,
    at: Position,
) -> Vec<Step> {
    let Some(condition) = condition else { return steps };
    if let ([Step { kind: Kind::Goto(aim) | Kind::Detour(aim), .. }], []) =
        (&mut steps[..], &otherwise[..])
        && aim.condition.is_none()
    {
        aim.condition = Some(condition);
        return steps;
    }
    vec![Kind::If { condition, steps, otherwise }.at(at)]
}

impl Choice {
    /// Makes a jump at the end of an option's steps its target.
    pub(super) fn aimed(mut self) -> Self {
        let is_jump =
            |last: &mut Step| matches!(last.kind, Kind::Goto(Aim { condition: None, .. }));
        if let Some(Step { kind: Kind::Goto(aim), .. }) = self.steps.pop_if(is_jump) {
            self.target = Some(aim.target);
        }
        self
    }
}

impl Lowering<'_> {
    /// The steps from `at` up to the operation `end`.
    pub(super) fn steps(&mut self, mut at: Position, end: u32) -> Vec<Step> {
        let (story, mut steps) = (self.story, Vec::new());
        while at.op < end {
            self.at = at;
            let op = story.op(at);
            match &op.kind {
                OpKind::Line(line) if line.hints().is_optional && line.text.source.is_empty() => {}
                OpKind::Line(line) => {
                    let mut say = self.say(line);
                    say.text.get_or_insert_default();
                    steps.push(Kind::Say(say).at(at));
                }
                OpKind::Act(action) => {
                    steps.extend(self.commands(action).into_iter().map(|it| it.at(at)));
                }
                OpKind::Ask(ask) => {
                    let var = self.variable(&ask.variable.name, op.span);
                    steps.push(Kind::Ask { var, prompt: self.say(&ask.prompt) }.at(at));
                }
                OpKind::Jump(target) => {
                    steps.push(self.aim(target).map_or(Kind::End, Kind::Goto).at(at));
                }
                OpKind::Call(target) => {
                    steps.extend(self.aim(target).map(|aim| Kind::Detour(aim).at(at)));
                }
                OpKind::Return => steps.push(Kind::Return.at(at)),
                OpKind::End => steps.push(Kind::End.at(at)),
                OpKind::Unwind if self.called.contains(&at) => {
                    self.lose(op.span, "inside a detour this jump also cancels the way back, which a converted one keeps");
                }
                OpKind::Fork(fork) => {
                    steps.append(&mut self.fork(at, fork));
                    at.op = fork.after - 1;
                }
                OpKind::Unwind | OpKind::Enter(_) | OpKind::Branch(_) | OpKind::Goto(_) => {}
            }
            at = at.next();
        }
        steps
    }

    fn aim(&mut self, target: &Target) -> Option<Aim> {
        let (span, problem) = match target {
            Target::Named(node) => match self.story.resolve(self.at.unit, &node.name) {
                Some(to) => return Some(Aim { target: self.name_of(to), condition: None }),
                None => (node.span, "does not exist"),
            },
            Target::Computed(name) => (name.span, "is computed in play"),
        };
        self.lose(span, format!("this target {problem}, so the step is left out"));
        None
    }

    fn say(&mut self, line: &LineStep) -> Box<Say> {
        let (template, hints) = (&line.text.template, line.hints());
        let (prefix, words) = template.parts.split_at(template.words_start());
        let speaker = match (prefix.split_last(), template.speaker()) {
            (None, _) => line.speaker.as_ref().map(|id| self.speaker(&id.name)),
            (_, Some(name)) => (!name.is_empty()).then(|| self.speaker(&name)),
            (Some((last, name)), None) => {
                let name = match last {
                    Part::Speaker(_, Some(given)) => self.markup(&[Part::Hole(given.clone())]),
                    _ => self.markup(name).trim().to_owned(),
                };
                Some(self.named_speaker(name))
            }
        };
        // A tag that opens before the speaker's name still styles the words.
        let tags = prefix.iter().filter(|part| matches!(part, Part::Tag(_) | Part::CloseAll));
        let text = self.markup(&Vec::from_iter(tags.chain(words).cloned()));
        let mut commands = Vec::new();
        for (timing, action) in &hints.actions {
            let at = match timing {
                Timing::Show => None,
                Timing::AfterReveal => Some("afterReveal"),
                Timing::Advance => Some("advance"),
            };
            commands
                .extend(self.commands(action).into_iter().map(|command| Command { at, ..command }));
        }
        let name = |name: &Option<crate::base::value::Name>| name.as_deref().map(str::to_owned);
        Box::new(Say {
            speaker,
            text: Some(text).filter(|text| !text.is_empty()),
            key: key(&line.text),
            listener: hints.listener.as_ref().map(|id| self.speaker(&id.name)),
            expression: name(&hints.expression),
            view: name(&hints.view),
            voice: name(&hints.voice),
            speed: hints.speed.map(crate::base::value::widen),
            auto_advance: hints.auto_advance.map(seconds),
            sequence: hints.sequence.as_ref().and_then(|it| self.sequence(it, &line.text)),
            meta: self.meta(&hints.meta),
            commands,
        })
    }

    fn sequence(&mut self, sequence: &Sequence, line: &Text) -> Option<String> {
        let Sequence::Foreign(rhai) = sequence else {
            self.lose(line.span, "this line's cues are built in Rust, and are left out");
            return None;
        };
        Some(rhai.source.trim().lines().map(str::trim).collect::<Vec<_>>().join("\n"))
    }

    pub(super) fn commands(&mut self, action: &Action) -> Vec<Command> {
        match action {
            Action::Set(set) => {
                vec![Command::set(
                    self.variable(&set.variable.name, set.variable.span),
                    self.expression(&set.value),
                )]
            }
            Action::Command(step) => Vec::from_iter(self.command(step)),
            Action::Run(Logic::Expr(call)) => {
                self.note(call.span, "the result of this call is put in the variable `_`");
                vec![Command::set("_".to_owned(), self.expression(call))]
            }
            Action::Run(logic) => self.foreign_script(logic),
        }
    }

    fn command(&mut self, step: &CommandStep) -> Option<Command> {
        let Some(name) = step.name() else {
            self.lose(step.span, "this command's name is computed in play, so it is left out");
            return None;
        };
        let arguments = match &step.invocation {
            Invocation::Named(_, arguments) => {
                arguments.iter().map(|(key, value)| (key.to_string(), value.clone())).collect()
            }
            Invocation::Words(words) => {
                let values = Word::arguments(words, step.span);
                if let ("wait", [time]) = (name.as_str(), &values[..]) {
                    vec![("seconds".to_owned(), time.clone())]
                } else {
                    if !values.is_empty() {
                        self.note(step.span, "arguments by position are written `arg1` and so on, and keep their positions");
                    }
                    (1..).map(|nth| format!("arg{nth}")).zip(values).collect()
                }
            }
        };
        let mut command =
            Command { name: name.to_string(), blocking: step.is_blocking, ..Command::default() };
        for (key, value) in arguments {
            match value
                .as_literal()
                .filter(|it| **it != Value::Null && !RESERVED.contains(&key.as_str()))
            {
                Some(literal) => command.data.0.push((key, literal.clone())),
                None => command.expressions.0.push((key, self.expression(&value))),
            }
        }
        Some(command)
    }

    fn fork(&mut self, at: Position, fork: &ForkOp) -> Vec<Step> {
        let rule = match fork.rule {
            Rule::SpokenFirst { repeats } => return self.links(at, fork, repeats),
            Rule::Menu => return vec![self.menu(at, fork)],
            Rule::First => "first",
            Rule::Saliency => "saliency",
            Rule::Cycle => "cycle",
            Rule::Shuffle => "shuffle",
        };
        let options = self.branches(at, fork);
        if fork.rule == Rule::First && options.iter().all(|it| it.once.is_none()) {
            return options
                .into_iter()
                .rfold(Vec::new(), |otherwise, it| guarded(it.condition, it.steps, otherwise, at));
        }
        vec![Kind::Select { rule, options }.at(at)]
    }

    fn menu(&mut self, at: Position, fork: &ForkOp) -> Step {
        let hints = fork.menu.as_deref();
        let prompt = hints.map(|hints| self.say(&hints.prompt)).unwrap_or_default();
        let options: Vec<_> = self.branches(at, fork).into_iter().map(Choice::aimed).collect();
        if hints.is_some_and(|it| it.is_shown_empty)
            && options.iter().all(|it| it.condition.is_some())
        {
            self.lose(
                self.story.op(at).span,
                "when none of these options is enabled, the game is no longer told of the menu",
            );
        }
        Kind::Choice { prompt, timeout: hints.and_then(|it| it.timeout).map(seconds), options }
            .at(at)
    }

    fn branches(&mut self, at: Position, fork: &ForkOp) -> Vec<Choice> {
        let ends = fork.branches.iter().skip(1).chain([&fork.after]);
        let branch = |(start, end): (&u32, &u32)| {
            let start = at.with(*start);
            let mut choice = self.gate(start, self.story.op(start).gate()?);
            choice.steps.append(&mut self.steps(start.next(), *end));
            Some(choice)
        };
        fork.branches.iter().zip(ends).filter_map(branch).collect()
    }

    /// An option or a variant, without the steps of its own body.
    pub(super) fn gate(&mut self, at: Position, gate: &Gate) -> Choice {
        self.at = at;
        let mut choice = Choice {
            condition: gate.condition.as_ref().and_then(|it| self.condition(it)),
            priority: gate.priority,
            ..self.label(gate)
        };
        match gate.once {
            None => {}
            Some(Once::PerConversation) => choice.once = Some(true.into()),
            Some(Once::Ever) => choice.once = Some("ever".into()),
            Some(Once::AsCondition) => {
                let flag = format!("chosen_{}", &self.story.op(at).key.to_string()[..8]);
                self.note(
                    self.story.op(at).span,
                    format!("whether this option was chosen is kept in the variable `{flag}`"),
                );
                choice.condition = all_of([choice.condition.take(), Some(format!("not {flag}"))]);
                choice.steps.push(Command::set(flag.clone(), "true".to_owned()).at(at));
                self.document.declare.0.push((flag, false.into()));
            }
        }
        if let (Otherwise::Disable(reason), Some(_)) = (&gate.otherwise, &choice.condition) {
            choice.presentation = Some("disabled");
            choice.disabled_reason = reason.as_ref().map(|it| self.markup(&it.template.parts));
            if let Some(keyed) = reason.as_ref().filter(|it| it.id.is_some()) {
                self.lose(keyed.span, "this reason's own key is left out; its id is then its option's, with `:reason`");
            }
        }
        choice
    }

    /// What a menu shows of an option.
    pub(super) fn label(&mut self, gate: &Gate) -> Choice {
        let is_own = gate.label.is_some() || self.unit().head.rules.metadata == Metadata::Plain;
        let mut meta = if is_own { self.meta(&gate.meta) } else { Map::default() };
        meta.0.retain(|(key, _)| !(gate.is_default && key == "default"));
        let label = gate.label.as_deref();
        Choice {
            text: label.map(|it| self.markup(&it.template.parts)),
            key: label.and_then(key),
            default: gate.is_default,
            meta,
            ..Choice::default()
        }
    }
}
