//! The types of a function, command or cue.

use std::fmt;

use crate::base::value::{Name, Type};

/// What a function, command or cue takes and gives. It prints as `(string, number?) -> bool`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Signature {
    pub(crate) parameters: Vec<Type>,
    /// The name of each parameter, as far as they are known. One without a name has an empty one.
    pub(crate) names: Vec<Name>,
    /// How many of the parameters must be given.
    pub(crate) required: usize,
    /// The type of any further arguments, if there may be more.
    pub(crate) rest: Option<Type>,
    pub(crate) result: Type,
    /// Whether the result is an integer in Rust, and so in Rhai.
    pub(crate) is_integer: bool,
}

impl Signature {
    pub(crate) fn any() -> Self {
        Self {
            parameters: Vec::new(),
            names: Vec::new(),
            required: 0,
            rest: Some(Type::Any),
            result: Type::Any,
            is_integer: false,
        }
    }

    /// That of the built-in function with this name.
    pub(crate) fn of_built_in(name: &str) -> Option<Self> {
        let (parameters, result) = crate::model::expr::builtins::signature(name)?;
        let required = parameters.len();
        Some(Self { parameters: parameters.into(), required, rest: None, result, ..Self::any() })
    }

    /// The type of the result.
    pub fn result(&self) -> Type {
        self.result
    }

    /// Reads `(id: string, number?, ...any) -> bool`. Names and the result are optional.
    pub(crate) fn parse(text: &str) -> Result<Self, String> {
        let shape =
            || format!("`{text}` is no signature; write it like \"(string, number) -> bool\"");
        let named = |name: &str| {
            Type::named(name.trim()).ok_or_else(|| {
                format!("`{}` is no type; use string, number, bool or any", name.trim())
            })
        };
        let (parameters, result) = text
            .trim()
            .strip_prefix('(')
            .and_then(|rest| rest.split_once(')'))
            .ok_or_else(shape)?;
        let result = match result.trim() {
            "" => Type::Any,
            arrow => named(arrow.strip_prefix("->").ok_or_else(shape)?)?,
        };
        let mut signature = Self { rest: None, result, ..Self::any() };
        for parameter in parameters.split(',').filter(|parameter| !parameter.trim().is_empty()) {
            let (name, kind) = parameter.rsplit_once(':').unwrap_or(("", parameter));
            let kind = kind.trim();
            signature.names.push(name.trim().into());
            match (kind.strip_prefix("..."), kind.strip_suffix('?')) {
                _ if signature.rest.is_some() => return Err(shape()),
                (Some(rest), _) => signature.rest = Some(named(rest)?),
                (None, Some(optional)) => signature.parameters.push(named(optional)?),
                (None, None) => {
                    signature.parameters.push(named(kind)?);
                    signature.required = signature.parameters.len();
                }
            }
        }
        Ok(signature)
    }

    /// Whether a call may have so many arguments.
    pub(crate) fn takes(&self, count: usize) -> bool {
        count >= self.required && (count <= self.parameters.len() || self.rest.is_some())
    }

    pub(crate) fn parameter(&self, index: usize) -> Option<Type> {
        self.parameters.get(index).copied().or(self.rest)
    }

    /// Whether a handler of this signature can take every call that `declared` allows.
    pub(crate) fn serves(&self, declared: &Self) -> bool {
        let fits = |(index, wanted): (usize, &Type)| {
            self.parameter(index).is_some_and(|own| own.agrees_with(*wanted))
        };
        self.required <= declared.required
            && declared.parameters.iter().enumerate().all(fits)
            && self.result.agrees_with(declared.result)
    }
}

impl fmt::Display for Signature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let fixed =
            self.parameters.iter().enumerate().map(|(index, kind)| {
                format!("{kind}{}", if index < self.required { "" } else { "?" })
            });
        let parameters: Vec<_> = fixed.chain(self.rest.map(|rest| format!("...{rest}"))).collect();
        write!(f, "({})", parameters.join(", "))?;
        if self.result == Type::Any { Ok(()) } else { write!(f, " -> {}", self.result) }
    }
}
