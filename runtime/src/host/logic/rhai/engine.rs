//! The Rhai engine, and how it reaches whatever lends it a host.

use std::sync::LazyLock;

use rhai::{Dynamic, Engine, EvalAltResult, ImmutableString};
use scoped_tls_hkt::scoped_thread_local;

use super::bounds;
use crate::base::limits;
use crate::base::time::{Micros, duration};
use crate::base::value::Value;
use crate::host::logic::stopwatch::Stopwatch;
use crate::host::state::Counts;
use crate::model::command::WAIT;
use crate::model::cue::{Cue, EMIT};

/// Cues in one sequence. The sequencer looks at each whenever any starts or ends.
const CUES: usize = 1000;

/// What Rhai can reach while it runs.
pub(super) trait RhaiHost {
    fn get(&mut self, name: &str) -> Result<Option<Value>, String>;

    fn set(&mut self, name: &str, value: Value) -> Result<(), String>;

    /// `None` if there is no such function.
    fn call(&mut self, name: &str, arguments: &[Value]) -> Option<Result<Value, String>>;

    /// Whether a function is the game's, and gives one of Rust's integers.
    fn gives_integer(&mut self, _function: &str) -> bool {
        false
    }

    /// The cues scheduled so far, if `name` is a cue or is empty.
    fn cues(&mut self, _name: &str) -> Option<&mut Vec<Cue>> {
        None
    }

    fn line_end(&self) -> Option<Micros> {
        None
    }

    /// The counts of an entry by its ids, or of the one whose logic this is.
    fn counts(&mut self, _entry: Option<(i64, i64)>) -> Option<Counts> {
        None
    }
}

// What the engine calls must be `'static`, so the borrowed host reaches it through the thread.
scoped_thread_local!(static mut HOST: for<'a> &'a mut (dyn RhaiHost + 'a));

type Outcome<T> = Result<T, Box<EvalAltResult>>;

/// Runs Rhai with `host` in reach, and puts any failure into words.
pub(super) fn lend(
    host: &mut dyn RhaiHost,
    run: impl FnOnce() -> Outcome<Dynamic>,
) -> Result<Dynamic, String> {
    crate::base::effort::spend(crate::base::effort::STEP);
    let _stopwatch = Stopwatch::start();
    HOST.set(host, || bounds::with_stack(run)).map_err(|error| match error.unwrap_inner() {
        error if let Some(limit) = bounds::passed(error) => limit,
        EvalAltResult::ErrorRuntime(thrown, _) => thrown.to_string(),
        EvalAltResult::ErrorFunctionNotFound(function, _) => {
            format!("nothing provides the function `{function}`")
        }
        other => other.to_string(),
    })
}

fn with_host<T>(reach: impl FnOnce(&mut dyn RhaiHost) -> Result<T, String>) -> Outcome<T> {
    if HOST.is_set() {
        HOST.with(|host| reach(host)).map_err(Into::into)
    } else {
        Err("nothing is playing".into())
    }
}

/// A number becomes a float.
pub(super) fn to_rhai(value: Value) -> Dynamic {
    match value {
        Value::Null => Dynamic::UNIT,
        Value::Bool(flag) => flag.into(),
        Value::Number(number) => number.into(),
        Value::Text(text) => text.into(),
        Value::Array(items) => Dynamic::from_array(items.iter().cloned().map(to_rhai).collect()),
        Value::Map(fields) => Dynamic::from_map(
            fields.iter().map(|(name, value)| (name.into(), to_rhai(value.clone()))).collect(),
        ),
    }
}

pub(super) fn from_rhai(value: &Dynamic) -> Result<Value, String> {
    from_nested(value, limits::DEPTH)
}

/// A value that may hold arrays and maps so many levels deep.
fn from_nested(value: &Dynamic, room: usize) -> Result<Value, String> {
    let inner = |item: &Dynamic| {
        from_nested(item, room.checked_sub(1).ok_or_else(|| limits::too_deep("a value is"))?)
    };
    if let Ok(items) = &value.as_array_ref() {
        return items.iter().map(inner).collect::<Result<_, _>>().map(Value::Array);
    }
    if let Ok(map) = &value.as_map_ref() {
        let fields = map.iter().map(|(name, value)| Ok((name.as_str(), inner(value)?)));
        return fields.collect::<Result<_, _>>().map(Value::Map);
    }
    let text = || (value.is_string() || value.is_char()).then(|| value.to_string().into());
    let number =
        || value.as_float().map(Value::from).or_else(|_| value.as_int().map(Value::from)).ok();
    let plain =
        || value.as_bool().map(Value::from).or_else(|_| value.as_unit().map(Value::from)).ok();
    text().or_else(number).or_else(plain).ok_or_else(|| {
        format!("dialogue has no values of the type {}", ENGINE.map_type_name(value.type_name()))
    })
}

pub(super) const VARS: &str = "vars";

/// The value of `vars`, through which Rhai reaches the dialogue's variables.
#[derive(Clone, Copy)]
pub(super) struct Vars;

/// What a call to a cue gives: its place in the sequence, for the timing methods.
#[derive(Clone, Copy)]
struct Scheduled(usize);

pub(super) static ENGINE: LazyLock<Engine> = LazyLock::new(new_engine);

pub(super) fn new_engine() -> Engine {
    let mut engine = bounds::confined_engine();
    add_variables(&mut engine);
    add_cues(&mut engine);
    #[allow(deprecated, reason = "Rhai marks this as volatile, not as going away")]
    engine.on_missing_function(|name, arguments, _, _| {
        // Rhai also asks here when a function of its own has failed, and while it tries a closure
        // with several numbers of arguments. Then its own error must stand.
        let Some(arguments) = to_values(arguments).ok().filter(|_| !name.starts_with("anon$"))
        else {
            return Ok(None);
        };
        let has_collection = arguments.iter().any(Value::is_collection);
        let outcome = call_host(name, arguments);
        let is_own = || {
            let same = |it: rhai::FuncInfo<'_>| (it.metadata.name == name).then_some(());
            !ENGINE.collect_fn_metadata(None, same, true).is_empty()
        };
        if outcome.is_err() && has_collection && is_own() { Ok(None) } else { outcome }
    });
    engine
}

pub(super) fn to_values(arguments: &[&mut Dynamic]) -> Result<Vec<Value>, String> {
    arguments.iter().map(|it| from_rhai(it)).collect()
}

/// Calls a function of the host's, or schedules a cue. `None` if it has neither of this name.
pub(super) fn call_host(name: &str, arguments: Vec<Value>) -> Outcome<Option<Dynamic>> {
    with_host(|host| match host.call(name, &arguments) {
        Some(Ok(Value::Number(number))) if host.gives_integer(name) => {
            Ok(Some((number as i64).into()))
        }
        Some(result) => result.map(to_rhai).map(Some),
        None => host
            .cues(name)
            .map(|cues| schedule(cues, name, arguments).map(Dynamic::from))
            .transpose(),
    })
}

/// The functions that Rhai itself has for dialogue's values, which come before a game's.
#[cfg(feature = "tools")]
pub(crate) fn own_functions() -> std::collections::HashSet<String> {
    use std::any::TypeId;
    let plain = [
        TypeId::of::<bool>(),
        TypeId::of::<i64>(),
        TypeId::of::<f64>(),
        TypeId::of::<ImmutableString>(),
        TypeId::of::<Dynamic>(),
    ];
    let name = |function: rhai::FuncInfo<'_>| {
        let takes_plain = function.metadata.param_types.iter().all(|it| plain.contains(it));
        takes_plain.then(|| function.metadata.name.to_string())
    };
    ENGINE.collect_fn_metadata(None, name, true).into_iter().collect()
}

fn add_variables(engine: &mut Engine) {
    engine.register_type_with_name::<Vars>(VARS);
    engine.register_indexer_get(|_: &mut Vars, name: &str| {
        with_host(|host| {
            host.get(name)?.map(to_rhai).ok_or_else(|| format!("there is no variable `{name}`"))
        })
    });
    engine.register_indexer_set(|_: &mut Vars, name: &str, value: Dynamic| {
        with_host(|host| host.set(name, from_rhai(&value)?))
    });
    engine.register_fn("has", |_: &mut Vars, name: &str| {
        with_host(|host| Ok(host.get(name)?.is_some_and(|value| value != Value::Null)))
    });
    // Resolved when first used, so that functions see them as well as the top level.
    #[allow(deprecated, reason = "Rhai marks this as volatile, not as going away")]
    engine.on_var(|name, _, mut context| match name {
        VARS | "line_end" if context.scope().contains(name) => Ok(None),
        VARS => {
            context.scope_mut().push(VARS, Vars);
            Ok(None)
        }
        "line_end" => with_host(|host| {
            Ok(host.line_end().map(|time| std::time::Duration::from(time).as_secs_f64().into()))
        }),
        _ => bounds::check_nesting(context.scope().get(name)).map(|()| None),
    });
    type Which = fn(Counts) -> u32;
    let counts: [(_, Which); 2] =
        [("displayed", |counts| counts.displayed), ("offered", |counts| counts.offered)];
    for (name, which) in counts {
        let count = move |entry| {
            with_host(|host| {
                host.counts(entry)
                    .map(|counts| i64::from(which(counts)))
                    .ok_or_else(|| "there is no such entry".into())
            })
        };
        engine
            .register_fn(name, move || count(None))
            .register_fn(name, move |conversation: i64, entry: i64| {
                count(Some((conversation, entry)))
            });
    }
}

fn schedule(cues: &mut Vec<Cue>, name: &str, arguments: Vec<Value>) -> Result<Scheduled, String> {
    if cues.len() >= CUES {
        return Err(format!("the sequence has more than the limit of {CUES} cues"));
    }
    cues.push(arguments.into_iter().fold(Cue::new(name), Cue::arg));
    Ok(Scheduled(cues.len() - 1))
}

fn with_cues<T>(change: impl FnOnce(&mut Vec<Cue>) -> Result<T, String>) -> Outcome<T> {
    with_host(|host| change(host.cues("").ok_or("only a sequence can schedule cues")?))
}

fn retime(cue: Scheduled, change: impl FnOnce(Cue) -> Cue) -> Outcome<Scheduled> {
    with_cues(|cues| {
        let scheduled = cues.get_mut(cue.0).ok_or("this cue is of another sequence")?;
        *scheduled = change(scheduled.clone());
        Ok(cue)
    })
}

fn add_cues(engine: &mut Engine) {
    let seconds = |time: Dynamic| -> Outcome<f64> {
        Ok(from_rhai(&time)?.as_number().ok_or("a time is a number of seconds")?)
    };
    engine.register_type_with_name::<Scheduled>("cue");
    engine.register_fn(WAIT, move |time: Dynamic| {
        seconds(time).and_then(|time| with_cues(|cues| schedule(cues, WAIT, vec![time.into()])))
    });
    engine.register_fn(EMIT, |message: ImmutableString| {
        with_cues(|cues| schedule(cues, EMIT, vec![message.as_str().into()]))
    });
    engine.register_fn("at", move |cue: Scheduled, time: Dynamic| {
        seconds(time).and_then(|time| retime(cue, |cue| cue.at(duration(time))))
    });
    engine.register_fn("after", |cue: Scheduled, message: &str| {
        retime(cue, |cue| cue.after(message))
    });
    engine.register_fn("emits", |cue: Scheduled, message: &str| {
        retime(cue, |cue| cue.emits(message))
    });
    engine.register_fn("required", |cue: Scheduled| retime(cue, Cue::required));
}
