//! Variables, functions and conditions: how logic reaches the state, the game and the plugins.

use std::any::Any;

use super::{Pacing, World, guarded};
use crate::diagnostic::Code;
use crate::director::{Layer, Variables, Written};
use crate::event::EventKind;
use crate::expr::{Environment, Expr, Fault, builtins};
use crate::limits;
use crate::script::Logic;
use crate::source::Span;
use crate::story::Declared;
use crate::value::Value;

impl World<'_> {
    /// The game's storage, first layer first. A conversation's own replaces the director's.
    pub(crate) fn layers(&mut self) -> (&mut [Box<dyn Layer>], &mut dyn Any) {
        let (mut handlers, game) = self.handlers();
        (
            handlers
                .find(|handlers| !handlers.layers.is_empty())
                .map_or(&mut [], |handlers| &mut handlers.layers),
            game,
        )
    }

    /// What is stored under `name`, anywhere.
    pub(crate) fn stored(&mut self, name: &str) -> Option<Value> {
        if let Pacing::Rehearsing { written, .. } = &self.commons.pacing
            && let Some(value) = written.get(name)
        {
            return Some(value.clone());
        }
        let (layers, game) = self.layers();
        let bound = layers.iter_mut().find_map(|layer| layer.get(game, name));
        // A conversation with a whole store of its own does not see the director's memory.
        if bound.is_some()
            || layers.iter().any(|it| it.takes_all()) && self.conversation_has_storage()
        {
            return bound;
        }
        self.state().variables.get(name).cloned()
    }

    /// The value of a variable, stored or computed.
    pub(crate) fn get(&mut self, name: &str) -> Result<Option<Value>, Fault> {
        match self.story.variables.get(name).map(|variable| (variable.unit, &variable.value)) {
            Some((unit, Declared::Computed(expr))) => self.compute(name, unit, expr).map(Some),
            _ => Ok(self.stored(name)),
        }
    }

    fn compute(&mut self, name: &str, unit: u32, expr: &Expr) -> Result<Value, Fault> {
        /// Each level may hold an expression as deep as the limit, and all of it is on the stack.
        const CHAIN: usize = 32;
        self.computed = if self.depth == 0 { 0 } else { self.computed + 1 };
        if self.depth >= CHAIN || self.computed > limits::SILENT_STEPS {
            let steps = limits::SILENT_STEPS;
            return Err(Fault::limit(format!(
                "`{name}` is computed through more than the limit of {CHAIN} levels or {steps} variables"
            )));
        }
        let outer = std::mem::replace(&mut self.unit, unit);
        self.depth += 1;
        let value = expr.evaluate(self);
        self.depth -= 1;
        self.unit = outer;
        // The span is in another unit, so the reader's own takes its place.
        value.map_err(|fault| Fault { span: None, ..fault })
    }

    /// Writes a variable, and says so if that changed it.
    pub(crate) fn set(&mut self, name: &str, value: Value) -> Result<(), Fault> {
        if value.as_str().is_some_and(|text| text.len() > limits::STRING_BYTES) {
            return Err(Fault::limit(limits::string_too_long()));
        }
        if self
            .story
            .variables
            .get(name)
            .is_some_and(|variable| matches!(variable.value, Declared::Computed(_)))
        {
            return Err(read_only(name));
        }
        let before = self.stored(name);
        self.store(name, value)?;
        let now = self.stored(name).unwrap_or_default();
        if before.unwrap_or_default() != now {
            self.emit(EventKind::VariableChanged { name: name.to_owned(), value: now });
        }
        Ok(())
    }

    fn store(&mut self, name: &str, value: Value) -> Result<(), Fault> {
        if let Pacing::Rehearsing { written, .. } = &mut self.commons.pacing {
            written.insert(name.into(), value);
            return Ok(());
        }
        let (layers, game) = self.layers();
        match layers
            .iter_mut()
            .map(|layer| layer.set(game, name, &value))
            .find(|written| *written != Written::NotHere)
        {
            Some(Written::ReadOnly) => return Err(read_only(name)),
            Some(Written::WrongType(wanted)) => {
                return Err(Fault::coded(
                    Code::Type,
                    format!("the game's `{name}` cannot hold `{value}`: it takes {wanted}"),
                ));
            }
            // A stale copy would show through once the game's is unset.
            Some(_) if self.conversation_has_storage() => {}
            Some(_) => drop(self.state().variables.remove(name)),
            None => drop(self.state().variables.insert(name.into(), value)),
        }
        Ok(())
    }

    fn conversation_has_storage(&self) -> bool {
        self.commons
            .overrides
            .iter()
            .any(|(id, handlers)| Some(*id) == self.conversation && !handlers.layers.is_empty())
    }

    /// Gives each declared variable that nothing holds its default, and runs each script's setup once.
    pub(crate) fn seed(&mut self) {
        let story = self.story;
        for (name, variable) in &story.variables {
            if let Declared::Default(value) = &variable.value
                && self.stored(name).is_none()
                && let Err(fault) = self.store(name, value.clone())
            {
                self.unit = variable.unit;
                self.fail(fault, variable.span, "its default is not set");
            }
        }
        for (unit, index) in story.units.iter().zip(0..) {
            let done = ecow::eco_format!("{}/setup", unit.id());
            if let Some(setup) =
                unit.head.setup.as_ref().filter(|_| !self.commons.state.tables.contains_key(&done))
            {
                self.unit = index;
                self.state().tables.insert(done, Value::Bool(true));
                self.run_foreign(setup);
            }
        }
    }

    /// The value of an expression. One that fails is reported, and is null.
    pub(crate) fn value(&mut self, expr: &Expr) -> Value {
        expr.evaluate(self).unwrap_or_else(|fault| {
            self.fail(fault, expr.span, "the value is null");
            Value::Null
        })
    }

    /// Whether a condition holds. One that fails is reported, and holds.
    pub(crate) fn holds(&mut self, condition: &Logic) -> bool {
        let outcome = match condition {
            Logic::Expr(expr) => expr.evaluate(self).map(|value| value.is_truthy()),
            Logic::Predicate(predicate, _) => {
                guarded(|| Ok(predicate.0(&mut Variables::new(Some(self.reborrow())))))
                    .map_err(|failure| Fault::new(format!("the predicate failed: {failure}")))
            }
            Logic::Foreign(foreign) => self.test_foreign(foreign),
        };
        outcome.unwrap_or_else(|fault| {
            self.fail(fault, condition.span(), "the condition counts as true");
            true
        })
    }

    /// Whether the game, a plugin or the runtime has a function of this name.
    pub(crate) fn has_function(&mut self, name: &str) -> bool {
        let from_game = self.handlers().0.any(|handlers| handlers.functions.contains_key(name));
        from_game
            || self.commons.plugins.with_function(name).is_some()
            || builtins::signature(name).is_some()
    }

    /// Whether a function is the game's, and gives one of Rust's integers.
    #[cfg(feature = "rhai")]
    pub(crate) fn gives_integer(&mut self, name: &str) -> bool {
        let function = self.handlers().0.find_map(|handlers| handlers.functions.get(name));
        function.is_some_and(|function| function.signature.is_integer)
    }

    fn call_game(
        &mut self,
        name: &str,
        arguments: &[Value],
    ) -> Option<Result<Value, crate::Failure>> {
        let is_silenced =
            matches!(self.commons.pacing, Pacing::Rehearsing { is_in_script: true, .. });
        let (mut handlers, game) = self.handlers();
        if let Some(function) = handlers.find_map(|handlers| handlers.functions.get_mut(name)) {
            return Some(if is_silenced {
                Ok(function.signature.result.zero())
            } else {
                guarded(|| (function.run)(game, arguments))
            });
        }
        drop(handlers);
        let plugin = self.commons.plugins.with_function(name)?;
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
            || node().map_or(0, |node| self.commons.state.counts(story.visit_key(node)).visited);
        match name {
            "visited" => Ok((visits() > 0).into()),
            "visited_count" => Ok(visits().into()),
            "has_any_content" if self.depth >= limits::DEPTH / 4 => {
                Err(Fault::limit("`has_any_content` depends on itself"))
            }
            "has_any_content" => {
                let (node, unit) = (node(), self.unit);
                self.computed = if self.depth == 0 { 0 } else { self.computed + 1 };
                self.depth += 1;
                let has_any = self.computed > limits::SILENT_STEPS
                    || node.is_some_and(|node| crate::runner::has_content(node, self));
                self.depth -= 1;
                self.unit = unit;
                Ok(has_any.into())
            }
            _ => builtins::random(name, arguments, &mut self.state().rng)
                .or_else(|| builtins::pure(name, arguments))
                .unwrap_or_else(|| Err(Fault::unknown_function(name))),
        }
    }
}

fn read_only(name: &str) -> Fault {
    Fault::coded(Code::ReadOnly, format!("`{name}` is read-only"))
}

impl Environment for World<'_> {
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
            .get(&(self.unit, span))
            .cloned()
            .ok_or_else(|| Fault::new(format!("`{name}` is no enum case")))
    }
}
