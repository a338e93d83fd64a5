//! Scripts that are built in Rust. They go through the same parsers and checks as those in files.

use std::fmt;
use std::panic::Location;
use std::sync::Arc;
use std::time::Duration;

use crate::base::color::Color;
use crate::base::diagnostic::{Code, Diagnostic, Origin, Report};
use crate::base::source::{Source, Span};
use crate::base::value::{Name, Value};
use crate::formats::Parsed;
use crate::model::cue::Cue;
use crate::model::expr::{self, Dialect, Expr, variable_name};
use crate::model::line::Avatar;
use crate::model::script::{
    Action, Ask, Body, Branch, CommandStep, Declaration, Fork, Gate, Head, Hints, Initial,
    Invocation, LineStep, Logic, MenuHints, Named, Node, NodeHead, Once, Otherwise, Predicate,
    Rule, Script, Sequence, Set, SpeakerDef, Step, StepKind, Target, Text, Timing,
};

/// The text of every call so far, so that a problem is reported at the line of Rust that gave it.
#[derive(Debug)]
struct Ledger {
    source: Source,
    found: Vec<Diagnostic>,
}

impl Ledger {
    #[track_caller]
    fn read<T>(&mut self, text: &str, read: impl FnOnce(&str, Span, &mut Report<'_>) -> T) -> T {
        let span = self.source.append(text, Location::caller().line());
        let mut report = Report::new(&self.source);
        let result = read(text, span, &mut report);
        self.found.append(&mut report.found);
        result
    }

    fn refuse(&mut self, code: Code, span: Span, message: &str) {
        self.found.push(self.source.diagnostic(
            crate::base::diagnostic::Severity::Error,
            code,
            span.range(),
            message,
        ));
    }

    #[track_caller]
    fn named(&mut self, name: &str) -> Named {
        self.read(name, |name, span, _| Named::new(name, span))
    }

    #[track_caller]
    fn variable(&mut self, name: &str) -> Named {
        self.named(&variable_name(name))
    }

    #[track_caller]
    fn expression(&mut self, text: &str) -> Expr {
        self.read(text, |text, span, report| {
            expr::parse(text, Origin::At(span.range().start), Dialect::Cueline, report)
                .unwrap_or_else(|| Expr::literal((), span))
        })
    }

    #[track_caller]
    fn condition(&mut self, Condition(condition): Condition) -> Logic {
        match condition {
            Ok(text) => Logic::Expr(self.expression(&text)),
            Err(predicate) => Logic::Predicate(predicate, self.named("<predicate>").span),
        }
    }
}

/// Builds a script in Rust. Give it to a project with [`Changes::script`](crate::Changes::script).
///
/// ```
/// use cueline::builder::{Condition, ScriptBuilder};
/// use cueline::{Changes, Project};
///
/// let script = ScriptBuilder::new("toll").speaker("oda", "Oda").declare("coins", 5).node("quay", |node| {
///     node.say("oda", "Three coins.").menu(|menu| {
///         menu.option("Pay", |pay| pay.when("coins >= 3").then(|body| body.set("coins", "coins - 3")))
///             .option("Swim", |swim| swim.when(Condition::predicate(|vars| vars.flag("brave"))))
///     })
/// });
/// let project = Project::new(Changes::new().script(script))?;
/// # Ok::<(), cueline::Errors>(())
/// ```
#[derive(Debug)]
#[must_use]
pub struct ScriptBuilder {
    ledger: Ledger,
    script: Script,
}

impl ScriptBuilder {
    /// An empty script. It starts at its first node.
    #[track_caller]
    pub fn new(id: &str) -> Self {
        let mut ledger = Ledger {
            source: Source::new(Location::caller().file(), String::new()),
            found: Vec::new(),
        };
        let head = Head { id: ledger.named(id), ..Head::default() };
        Self { ledger, script: Script { head, nodes: Vec::new() } }
    }

    /// Declares a speaker.
    #[track_caller]
    pub fn speaker(self, id: &str, name: &str) -> Self {
        self.speaker_with(id, name, |speaker| speaker)
    }

    /// Declares a speaker with a colour or an avatar.
    #[track_caller]
    pub fn speaker_with(
        mut self,
        id: &str,
        name: &str,
        build: impl FnOnce(SpeakerBuilder) -> SpeakerBuilder,
    ) -> Self {
        let (id, name) = (self.ledger.named(id), self.ledger.read(name, Text::spoken));
        let speaker = SpeakerBuilder(SpeakerDef { id, name, ..SpeakerDef::default() });
        self.script.head.speakers.push(build(speaker).0);
        self
    }

    /// Gives a variable its default.
    #[track_caller]
    pub fn declare(mut self, variable: &str, default: impl Into<Value>) -> Self {
        self.script.head.declarations.push(Declaration {
            variable: self.ledger.variable(variable),
            initial: Initial::Value(default.into()),
        });
        self
    }

    /// Adds a node.
    #[track_caller]
    pub fn node(
        mut self,
        name: &str,
        steps: impl FnOnce(NodeBuilder<'_>) -> NodeBuilder<'_>,
    ) -> Self {
        let id = self.ledger.named(name);
        let steps = NodeBuilder::run(&mut self.ledger, steps);
        if steps.is_empty() {
            self.ledger.read(name, |_, span, report| {
                _ = report.error(Code::Missing, span, format!("the node `{name}` has no steps"));
            });
        }
        self.script.nodes.push(Node { head: NodeHead { id, ..NodeHead::default() }, steps });
        self
    }

    pub(crate) fn finish(self) -> (Name, Parsed) {
        let Self { ledger: Ledger { source, mut found }, script } = self;
        if script.nodes.is_empty() {
            found.push(source.diagnostic(
                crate::base::diagnostic::Severity::Error,
                Code::Missing,
                script.head.id.span.range(),
                "the script has no nodes",
            ));
        }
        (script.head.id.name.clone(), Parsed { source, script: Some(script), found })
    }
}

/// A condition in a [`ScriptBuilder`]: an expression, which any `&str` is, or a Rust predicate.
pub struct Condition(Result<String, Predicate>);

impl Condition {
    pub(crate) fn in_rust(predicate: Predicate) -> Self {
        Self(Err(predicate))
    }
}

impl From<&str> for Condition {
    fn from(expression: &str) -> Self {
        Self(Ok(expression.to_owned()))
    }
}

impl fmt::Debug for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.as_deref().unwrap_or("<predicate>"))
    }
}

/// Builds the steps of a node, or of a body inside one.
#[derive(Debug)]
#[must_use]
pub struct NodeBuilder<'a> {
    ledger: &'a mut Ledger,
    steps: Vec<Step>,
}

impl NodeBuilder<'_> {
    fn run(
        ledger: &mut Ledger,
        steps: impl FnOnce(NodeBuilder<'_>) -> NodeBuilder<'_>,
    ) -> Vec<Step> {
        steps(NodeBuilder { ledger, steps: Vec::new() }).steps
    }

    fn with(mut self, step: Step) -> Self {
        self.steps.push(step);
        self
    }

    /// A line of narration.
    #[track_caller]
    pub fn narrate(self, text: &str) -> Self {
        self.line(text, |line| line)
    }

    /// A speaker's line.
    #[track_caller]
    pub fn say(self, speaker: &str, text: &str) -> Self {
        let (speaker, text) = (self.ledger.named(speaker), self.ledger.read(text, Text::spoken));
        let span = text.span;
        self.with(LineStep::new(Some(speaker), text).at(span))
    }

    /// A line with hints, commands or cues.
    #[track_caller]
    pub fn line(self, text: &str, hints: impl FnOnce(LineBuilder<'_>) -> LineBuilder<'_>) -> Self {
        let line = LineBuilder::run(self.ledger, text, hints);
        let span = line.text.span;
        self.with(line.at(span))
    }

    /// Sets a variable to the value of an expression.
    #[track_caller]
    pub fn set(self, variable: &str, expression: &str) -> Self {
        let set = Set {
            variable: self.ledger.variable(variable),
            value: self.ledger.expression(expression),
        };
        self.with(Action::Set(set).into_step())
    }

    /// Fires a command.
    #[track_caller]
    pub fn command(self, name: &str, arguments: &[(&str, Value)]) -> Self {
        self.fire(name, arguments, false)
    }

    /// Fires a command, and waits for as long as its handler says that it lasts.
    #[track_caller]
    pub fn blocking_command(self, name: &str, arguments: &[(&str, Value)]) -> Self {
        self.fire(name, arguments, true)
    }

    #[track_caller]
    fn fire(self, name: &str, arguments: &[(&str, Value)], is_blocking: bool) -> Self {
        let Named { name, span } = self.ledger.named(name);
        let arguments = arguments
            .iter()
            .map(|(key, value)| ((*key).into(), Expr::literal(value.clone(), span)))
            .collect();
        self.with(
            Action::Command(CommandStep {
                invocation: Invocation::Named(name, arguments),
                is_blocking,
                span,
            })
            .into_step(),
        )
    }

    /// Asks the player to type a variable's value.
    #[track_caller]
    pub fn ask(self, variable: &str, prompt: &str) -> Self {
        let (variable, prompt) =
            (self.ledger.variable(variable), LineBuilder::run(self.ledger, prompt, |line| line));
        let span = variable.span;
        self.with(StepKind::Ask(Box::new(Ask { variable, prompt })).at(span))
    }

    /// Opens a menu.
    #[track_caller]
    pub fn menu(self, options: impl FnOnce(MenuBuilder<'_>) -> MenuBuilder<'_>) -> Self {
        let (span, hints) =
            (self.ledger.named("menu").span, MenuHints { rechecks: true, ..MenuHints::default() });
        let MenuBuilder { hints, branches, .. } =
            options(MenuBuilder { ledger: self.ledger, hints, branches: Vec::new() });
        if branches.is_empty() {
            self.ledger.refuse(Code::Missing, span, "this menu has no options");
        }
        self.with(Fork::menu(branches, hints).at(span))
    }

    /// Takes some steps only if a condition holds.
    #[track_caller]
    pub fn when(
        self,
        condition: impl Into<Condition>,
        steps: impl FnOnce(NodeBuilder<'_>) -> NodeBuilder<'_>,
    ) -> Self {
        let condition = self.ledger.condition(condition.into());
        let (span, body) = (condition.span(), Body::Steps(NodeBuilder::run(self.ledger, steps)));
        self.with(
            Fork::new(
                Rule::First,
                vec![Branch {
                    gate: Gate { condition: Some(condition), ..Gate::default() },
                    body,
                    span,
                }],
            )
            .at(span),
        )
    }

    /// Goes to a node.
    #[track_caller]
    pub fn jump(self, node: &str) -> Self {
        self.aimed(StepKind::Jump, node)
    }

    /// Plays a node, and comes back.
    #[track_caller]
    pub fn call(self, node: &str) -> Self {
        self.aimed(StepKind::Call, node)
    }

    #[track_caller]
    fn aimed(self, kind: fn(Box<Target>) -> StepKind, node: &str) -> Self {
        let target = self.ledger.named(node);
        let span = target.span;
        self.with(kind(Target::named(target)).at(span))
    }

    /// Returns from a [`call`](Self::call) before the node's end.
    #[track_caller]
    pub fn back(self) -> Self {
        let span = self.ledger.named("return").span;
        self.with(StepKind::Return.at(span))
    }

    /// Ends the conversation.
    #[track_caller]
    pub fn end(self) -> Self {
        let span = self.ledger.named("end").span;
        self.with(StepKind::End.at(span))
    }
}

/// Builds what a line carries beside its words.
#[derive(Debug)]
#[must_use]
pub struct LineBuilder<'a> {
    ledger: &'a mut Ledger,
    line: LineStep,
}

impl LineBuilder<'_> {
    #[track_caller]
    fn run(
        ledger: &mut Ledger,
        text: &str,
        hints: impl FnOnce(LineBuilder<'_>) -> LineBuilder<'_>,
    ) -> LineStep {
        let line = LineStep::new(None, ledger.read(text, Text::spoken));
        hints(LineBuilder { ledger, line }).line
    }

    fn hint(mut self, set: impl FnOnce(&mut Hints)) -> Self {
        set(self.line.hints_mut());
        self
    }

    /// Who says it.
    #[track_caller]
    pub fn speaker(mut self, id: &str) -> Self {
        self.line.speaker = Some(self.ledger.named(id));
        self
    }

    /// Who it is said to.
    #[track_caller]
    pub fn listener(self, id: &str) -> Self {
        let listener = self.ledger.named(id);
        self.hint(|hints| hints.listener = Some(listener))
    }

    /// The id under which it is translated, and by which it is known after any edit.
    pub fn id(mut self, id: &str) -> Self {
        self.line.text = std::mem::take(&mut self.line.text).with_id(Some(id.into()));
        self
    }

    /// The speaker's face.
    pub fn expression(self, expression: &str) -> Self {
        self.hint(|hints| hints.expression = Some(expression.into()))
    }

    /// The presenter to show it in.
    pub fn view(self, view: &str) -> Self {
        self.hint(|hints| hints.view = Some(view.into()))
    }

    /// Its voice clip.
    pub fn voice(self, clip: &str) -> Self {
        self.hint(|hints| hints.voice = Some(clip.into()))
    }

    /// A multiple of the pace at which it types.
    pub fn speed(self, speed: f32) -> Self {
        self.hint(|hints| hints.speed = Some(speed))
    }

    /// Moves on by itself so long after it is revealed.
    pub fn auto_advance(self, delay: Duration) -> Self {
        self.hint(|hints| hints.auto_advance = Some(delay.into()))
    }

    /// Adds metadata, as a hashtag does.
    pub fn meta(self, key: &str, value: impl Into<Value>) -> Self {
        self.hint(|hints| hints.meta.push(key, value))
    }

    /// Adds `set`s and commands that fire at a point in the line's life. Any other step is an error.
    pub fn on(
        self,
        timing: Timing,
        actions: impl FnOnce(NodeBuilder<'_>) -> NodeBuilder<'_>,
    ) -> Self {
        let ledger = &mut *self.ledger;
        let actions =
            NodeBuilder::run(ledger, actions).into_iter().filter_map(|Step { kind, span }| {
                match kind {
                    StepKind::Act(action) => Some((timing, *action)),
                    _ => {
                        ledger.refuse(
                            Code::BadValue,
                            span,
                            "a line can only carry `set`s and commands",
                        );
                        None
                    }
                }
            });
        let actions: Vec<_> = actions.collect();
        self.hint(|hints| hints.actions.extend(actions))
    }

    /// Gives it a sequence of these cues.
    pub fn cues(self, cues: impl IntoIterator<Item = Cue>) -> Self {
        self.hint(|hints| hints.sequence = Some(Sequence::Cues(cues.into_iter().collect())))
    }

    /// Gives it a sequence in Rhai.
    #[cfg(feature = "rhai")]
    #[track_caller]
    pub fn sequence(self, rhai: &str) -> Self {
        let sequence = self.ledger.read(rhai, crate::formats::logic::rhai_sequence);
        self.hint(|hints| hints.sequence = Some(sequence))
    }
}

/// Builds a menu.
#[derive(Debug)]
#[must_use]
pub struct MenuBuilder<'a> {
    ledger: &'a mut Ledger,
    hints: MenuHints,
    branches: Vec<Branch>,
}

impl MenuBuilder<'_> {
    /// The words above the options. Their speaker and metadata are the menu's.
    #[track_caller]
    pub fn prompt(
        mut self,
        text: &str,
        hints: impl FnOnce(LineBuilder<'_>) -> LineBuilder<'_>,
    ) -> Self {
        self.hints.prompt = LineBuilder::run(self.ledger, text, hints);
        self
    }

    /// Chooses the [default](OptionBuilder::by_default) after so long.
    pub fn timeout(mut self, time: Duration) -> Self {
        self.hints.timeout = Some(time.into());
        self
    }

    /// Adds an option.
    #[track_caller]
    pub fn option(
        mut self,
        text: &str,
        rest: impl FnOnce(OptionBuilder<'_>) -> OptionBuilder<'_>,
    ) -> Self {
        let label = self.ledger.read(text, Text::label);
        let (span, gate) = (label.span, Gate { label: Some(Box::new(label)), ..Gate::default() });
        let OptionBuilder { gate, steps, .. } =
            rest(OptionBuilder { ledger: self.ledger, gate, steps: Vec::new() });
        self.branches.push(Branch { gate, body: Body::Steps(steps), span });
        self
    }
}

/// Builds one option of a menu.
#[derive(Debug)]
#[must_use]
pub struct OptionBuilder<'a> {
    ledger: &'a mut Ledger,
    gate: Gate,
    steps: Vec<Step>,
}

impl OptionBuilder<'_> {
    /// Offers it only while a condition holds.
    #[track_caller]
    pub fn when(mut self, condition: impl Into<Condition>) -> Self {
        self.gate.condition = Some(self.ledger.condition(condition.into()));
        self
    }

    /// Shows it disabled while the condition does not hold, with a reason unless that is empty.
    #[track_caller]
    pub fn else_disabled(mut self, reason: &str) -> Self {
        let reason =
            Some(self.ledger.read(reason, Text::spoken)).filter(|reason| !reason.source.is_empty());
        self.gate.otherwise = Otherwise::Disable(reason.map(Box::new));
        self
    }

    /// Hides it for the rest of the conversation once it is chosen.
    pub fn once(mut self) -> Self {
        self.gate.once = Some(Once::PerConversation);
        self
    }

    /// Hides it for good once it is chosen.
    pub fn once_ever(mut self) -> Self {
        self.gate.once = Some(Once::Ever);
        self
    }

    /// Makes it the one that is chosen when the menu's time runs out.
    pub fn by_default(mut self) -> Self {
        self.gate.is_default = true;
        self
    }

    /// The id under which it is translated, and by which it is known after any edit.
    pub fn id(mut self, id: &str) -> Self {
        self.gate.label = self.gate.label.map(|label| Box::new(label.with_id(Some(id.into()))));
        self
    }

    /// Adds metadata, as a hashtag does.
    pub fn meta(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.gate.meta.push(key, value);
        self
    }

    /// The steps that choosing it takes, before play goes on after the menu.
    pub fn then(mut self, steps: impl FnOnce(NodeBuilder<'_>) -> NodeBuilder<'_>) -> Self {
        self.steps.extend(NodeBuilder::run(self.ledger, steps));
        self
    }
}

/// What a speaker has besides a name. See [`ScriptBuilder::speaker_with`].
#[derive(Debug)]
#[must_use]
pub struct SpeakerBuilder(SpeakerDef);

impl SpeakerBuilder {
    /// The colour of their nameplate.
    pub fn color(self, color: Color) -> Self {
        Self(SpeakerDef { color: Some(color), ..self.0 })
    }

    /// How they are pictured.
    pub fn avatar(self, avatar: Avatar) -> Self {
        Self(SpeakerDef { avatar: Some(Arc::new(avatar)), ..self.0 })
    }
}
