//! Where variables live when the game owns them.

use std::any::Any;
use std::collections::{BTreeMap, HashMap};
use std::hash::BuildHasher;
use std::marker::PhantomData;

use super::typed::{FromValue, describe};
use crate::base::value::Value;
use crate::host::store::Holder;

/// A collection of the game's that holds variables of any name, such as a map.
pub trait Storage {
    /// The value under `name`, if there is one.
    fn get(&self, name: &str) -> Option<Value>;

    /// Stores a value. Null means that the variable is unset.
    fn set(&mut self, name: &str, value: Value);

    /// The name of every variable that it holds.
    fn names(&self) -> Vec<String>;
}

macro_rules! map_storage {
    ($($generics:ident: $bound:path)?; $map:ty) => {
        impl<$($generics: $bound)?> Storage for $map {
            fn get(&self, name: &str) -> Option<Value> {
                Self::get(self, name).cloned()
            }

            fn set(&mut self, name: &str, value: Value) {
                match value {
                    Value::Null => self.remove(name),
                    value => self.insert(name.to_owned(), value),
                };
            }

            fn names(&self) -> Vec<String> {
                self.keys().cloned().collect()
            }
        }
    };
}

map_storage!(S: BuildHasher; HashMap<String, Value, S>);
map_storage!(; BTreeMap<String, Value>);

/// One layer of the game's storage, with the game's type erased.
pub(crate) trait Layer: Send {
    /// Whether it takes a write to any variable.
    fn takes_all(&self) -> bool {
        false
    }

    fn get(&mut self, game: &mut dyn Any, name: &str) -> Option<Value>;

    fn set(&mut self, game: &mut dyn Any, name: &str, value: &Value) -> Written;

    fn names(&mut self, game: &mut dyn Any) -> Vec<String>;
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Written {
    Done(Holder),
    /// The next layer is asked.
    NotHere,
    ReadOnly,
    /// It takes what this describes.
    WrongType(String),
}

type Getter<G> = Box<dyn FnMut(&mut G) -> Value + Send>;
type Setter<G> = Box<dyn FnMut(&mut G, &Value) -> Written + Send>;

/// One variable, behind a getter and a setter.
pub(super) struct Cell<G> {
    name: String,
    get: Getter<G>,
    set: Setter<G>,
}

impl<G> Cell<G> {
    pub(super) fn read_only(name: &str, get: impl FnMut(&mut G) -> Value + Send + 'static) -> Self {
        Self {
            name: crate::model::expr::variable_name(name).into(),
            get: Box::new(get),
            set: Box::new(|_, _| Written::ReadOnly),
        }
    }

    pub(super) fn with_setter<T: FromValue>(
        self,
        holder: Holder,
        mut set: impl FnMut(&mut G, T) + Send + 'static,
    ) -> Self {
        let set = move |game: &mut G, value: &Value| match T::from_value(value) {
            Some(value) => {
                set(game, value);
                Written::Done(holder)
            }
            None => Written::WrongType(describe::<T>()),
        };
        Self { set: Box::new(set), ..self }
    }
}

impl<G: Any> Layer for Cell<G> {
    fn get(&mut self, game: &mut dyn Any, name: &str) -> Option<Value> {
        game.downcast_mut().filter(|_| name == self.name).map(&mut self.get)
    }

    fn set(&mut self, game: &mut dyn Any, name: &str, value: &Value) -> Written {
        game.downcast_mut()
            .filter(|_| name == self.name)
            .map_or(Written::NotHere, |game| (self.set)(game, value))
    }

    fn names(&mut self, _: &mut dyn Any) -> Vec<String> {
        vec![self.name.clone()]
    }
}

/// A [`Storage`] that `F` finds in the game. It takes every write.
pub(super) struct Inside<G, S, F>(pub(super) F, pub(super) PhantomData<fn(G) -> S>);

impl<G: Any, S: Storage, F: FnMut(&mut G) -> &mut S + Send> Layer for Inside<G, S, F> {
    fn takes_all(&self) -> bool {
        true
    }

    fn get(&mut self, game: &mut dyn Any, name: &str) -> Option<Value> {
        self.0(game.downcast_mut()?).get(name)
    }

    fn set(&mut self, game: &mut dyn Any, name: &str, value: &Value) -> Written {
        let Some(game) = game.downcast_mut() else { return Written::NotHere };
        self.0(game).set(name, value.clone());
        Written::Done(Holder::Game)
    }

    fn names(&mut self, game: &mut dyn Any) -> Vec<String> {
        game.downcast_mut().map(|game| self.0(game).names()).unwrap_or_default()
    }
}
