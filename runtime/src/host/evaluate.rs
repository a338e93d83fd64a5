//! Variables, functions and conditions: how logic reaches the state, the game and the plugins.

use super::bindings::Closure;
use super::store::read_only;
use super::variables::PredicateFn;
use super::{Host, Variables, guarded};
use crate::base::diagnostic::Code;
use crate::base::limits;
use crate::base::source::Span;
use crate::base::value::Value;
use crate::model::event::EventKind;
use crate::model::expr::{Environment, Expr, Fault, builtins};
use crate::model::script::Logic;
use crate::story::{Declared, FileSpan, Position};

impl Host<'_> {
    /// The value of a variable, stored or computed.
    pub(crate) fn get(&mut self, name: &str) -> Result<Option<Value>, Fault> {
        match self.story.computed(name) {
            Some((unit, expr)) => self.compute(name, unit, expr).map(Some),
            None => Ok(self.store().get(name)),
        }
    }

    fn compute(&mut self, name: &str, unit: u32, expr: &Expr) -> Result<Value, Fault> {
        /// Each level may hold an expression as deep as the limit, and all of it is on the stack.
        const CHAIN: u32 = 32;
        let mut inner = self.nested(unit);
        if inner.depth > CHAIN || inner.services.nested_evaluations > limits::SILENT_STEPS {
            let steps = limits::SILENT_STEPS;
            return Err(Fault::limit(format!(
                "`{name}` is computed through more than the limit of {CHAIN} levels or {steps} variables"
            )));
        }
        let value = expr.evaluate(&mut inner);
        // The span is in another unit, so the reader's own takes its place.
        value.map_err(|fault| Fault { span: None, ..fault })
    }

    /// A host for logic that other logic asks for, which counts towards the limits on that.
    fn nested(&mut self, unit: u32) -> Host<'_> {
        let count = &mut self.services.nested_evaluations;
        *count = if self.depth == 0 { 0 } else { count.saturating_add(1) };
        Host { depth: self.depth + 1, ..self.in_unit(unit) }
    }

    /// Writes a variable, and says so if that changed it.
    pub(crate) fn set(&mut self, name: &str, value: Value) -> Result<(), Fault> {
        if value.as_str().is_some_and(|text| text.len() > limits::STRING_BYTES) {
            return Err(Fault::limit(limits::string_too_long()));
        }
        if value.is_collection() {
            return Err(Fault::coded(
                Code::Type,
                "variables hold no values of the type array or map",
            ));
        }
        if self.story.computed(name).is_some() {
            return Err(read_only(name));
        }
        let (before, holder, now) = self.store().replace(name, value)?;
        self.record_variable(name, holder, &before, &now);
        let now = now.unwrap_or_default();
        if before.unwrap_or_default() != now {
            self.emit(EventKind::VariableChanged { name: name.to_owned(), value: now });
        }
        Ok(())
    }

    /// Gives each declared variable that nothing holds its default, and runs each script's setup once.
    pub(crate) fn seed(&mut self) {
        let story = self.story;
        for (name, variable) in &story.variables {
            if let Declared::Default(value) = &variable.value
                && self.store().get(name).is_none()
                && let Err(fault) = self.store().set(name, value.clone())
            {
                let at = FileSpan { unit: variable.unit, span: variable.span };
                self.fail(fault, at, "its default is not set");
            }
        }
        for (unit, index) in story.units.iter().zip(0..) {
            let done = ecow::eco_format!("{}/setup", unit.id());
            if let Some(setup) =
                unit.head.setup.as_ref().filter(|_| !self.services.state.tables.contains_key(&done))
            {
                self.state().tables.insert(done, Value::Bool(true));
                if let Err(fault) = self.in_unit(index).run_foreign(setup) {
                    self.fail(
                        fault,
                        FileSpan { unit: index, span: setup.span },
                        "the script is skipped",
                    );
                }
            }
        }
    }

    /// The value of an expression of this unit. One that fails is reported, and is null.
    pub(crate) fn value(&mut self, unit: u32, expr: &Expr) -> Value {
        expr.evaluate(&mut self.in_unit(unit)).unwrap_or_else(|fault| {
            self.fail(fault, FileSpan { unit, span: expr.span }, "the value is null");
            Value::Null
        })
    }

    /// Whether a condition of the step at `at` holds. One that fails is reported, and holds.
    pub(crate) fn holds(&mut self, at: Position, condition: &Logic) -> bool {
        let mut host = self.in_unit(at.unit);
        let outcome = match condition {
            Logic::Expr(expr) => expr.evaluate(&mut host).map(|value| value.is_truthy()),
            Logic::Predicate(predicate, _) => {
                guarded(|| PredicateFn::test(predicate, &mut Variables::new(Some(host))))
                    .map_err(|failure| Fault::new(format!("the predicate failed: {failure}")))
            }
            Logic::Foreign(foreign) => host.test_foreign(foreign),
        };
        outcome.unwrap_or_else(|fault| self.fail_condition(fault, at.span(condition.span())))
    }

    /// Whether the game, a plugin or the runtime has a function of this name.
    pub(crate) fn has_function(&mut self, name: &str) -> bool {
        let from_game = self
            .services
            .handlers
            .of(self.conversation)
            .any(|handlers| handlers.functions.contains_key(name));
        from_game
            || self.services.plugins.with_function(name).is_some()
            || builtins::signature(name).is_some()
    }

    /// Whether a function is the game's, and gives one of Rust's integers.
    #[cfg(feature = "rhai")]
    pub(crate) fn gives_integer(&mut self, name: &str) -> bool {
        let function = self
            .services
            .handlers
            .of(self.conversation)
            .find_map(|handlers| handlers.functions.get(name));
        function.is_some_and(|function| function.signature.is_integer)
    }

    fn call_game(
        &mut self,
        name: &str,
        arguments: &[Value],
    ) -> Option<Result<Value, crate::model::command::Failure>> {
        let is_silenced = self.services.rehearsal.as_ref().is_some_and(|it| it.is_in_script);
        let mut handlers = self.services.handlers.of(self.conversation);
        if let Some(function) = handlers.find_map(|handlers| handlers.functions.get_mut(name)) {
            return Some(match &mut function.run {
                _ if is_silenced => Ok(function.signature.result.zero()),
                Closure::OverGame(run) => guarded(|| run(self.game, arguments)),
                Closure::OverHost(run) => {
                    let run = run.clone();
                    drop(handlers);
                    run.call(|run| run(self.reborrow(), arguments))
                }
            });
        }
        drop(handlers);
        let plugin = self.services.plugins.with_function(name)?;
        Some(if is_silenced {
            Ok(Value::Null)
        } else {
            self.with_plugin(plugin, |plugin, context| plugin.call(name, arguments, context))
        })
    }

    fn call_built_in(&mut self, name: &str, arguments: &[Value]) -> Result<Value, Fault> {
        builtins::check_arity(name, arguments)?;
        let story = self.story;
        let node = || arguments.first().and_then(|name| story.resolve(self.unit, name.as_str()?));
        let visits =
            || node().map_or(0, |node| self.services.state.counts(story.visit_key(node)).visited);
        match name {
            "visited" => Ok((visits() > 0).into()),
            "visited_count" => Ok(visits().into()),
            "has_any_content" if self.depth as usize >= limits::DEPTH / 4 => {
                Err(Fault::limit("`has_any_content` depends on itself"))
            }
            "has_any_content" => {
                let node = node();
                let mut inner = self.nested(self.unit);
                let has_any = inner.services.nested_evaluations > limits::SILENT_STEPS
                    || node.is_some_and(|node| inner.has_content(node));
                Ok(has_any.into())
            }
            _ => builtins::random(name, arguments, &mut self.state().rng)
                .or_else(|| builtins::pure(name, arguments))
                .unwrap_or_else(|| Err(Fault::unknown_function(name))),
        }
    }
}

impl Environment for Host<'_> {
    fn variable(&mut self, name: &str) -> Result<Value, Fault> {
        let value = self.get(name)?;
        let is_known =
            || self.story.variables.contains_key(name) || self.story.written().contains(name);
        match value {
            None if !is_known() => Err(Fault::coded(
                Code::UnknownVariable,
                format!("nothing provides the variable `{name}`"),
            )),
            value => Ok(value.unwrap_or_default()),
        }
    }

    fn function(&mut self, name: &str, arguments: &[Value]) -> Result<Value, Fault> {
        self.record_call(name);
        match self.call_game(name, arguments) {
            Some(result) => {
                result.map_err(|failure| Fault::new(format!("`{name}` failed: {failure}")))
            }
            None => self.call_built_in(name, arguments),
        }
    }

    fn case(&mut self, name: &str, span: Span) -> Result<Value, Fault> {
        self.story
            .cases
            .get(&self.own(span))
            .cloned()
            .ok_or_else(|| Fault::new(format!("`{name}` is no enum case")))
    }
}
