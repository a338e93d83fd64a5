//! The [`Plugin`] trait over `extern "C"`. Only [`export_plugin!`](crate::export_plugin) and
//! `cueline-hotreload` use this module; it is no part of the stable API.
//!
//! Calls and answers cross as JSON, and glyphs as a `repr(C)` slice. Each side frees only what it
//! allocated, nothing of the library's outlives a call, and no panic leaves either side.
#![expect(unsafe_code, reason = "this is the boundary to a shared library")]

use std::borrow::Cow;
use std::ffi::c_void;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::context::{Link, Request};
use super::{Context, Declaration, Glyph, Plugin};
use crate::base::value::Value;
use crate::host::guarded;
use crate::model::command::{Command, Failure, Life};
use crate::model::controls::{ConversationId, Stage};
use crate::model::event::Event;
use crate::model::markup::Tag;

/// The symbol that a plugin library exports, of type [`Entry`].
pub const SYMBOL: &[u8] = b"cueline_plugin\0";

/// Gives the library's table if it was built for this [`interface`], and null if not.
pub type Entry = unsafe extern "C" fn(interface: u64) -> *const Table;

/// Changes with the release and with the layout of anything that crosses.
pub fn interface() -> u64 {
    let layout = [size_of::<Table>(), size_of::<Exchange>(), size_of::<Glyph>()];
    xxhash_rust::xxh3::xxh3_64(format!("{} {layout:?}", env!("CARGO_PKG_VERSION")).as_bytes())
}

/// The functions of a plugin library.
#[derive(Debug, Clone, Copy)]
#[repr(C)]
pub struct Table {
    create: extern "C" fn() -> *mut c_void,
    invoke: unsafe extern "C" fn(*mut c_void, *const Exchange, Bytes, Sink),
    destroy: unsafe extern "C" fn(*mut c_void),
}

/// Borrowed bytes, valid until the call that they are passed to returns.
#[repr(C)]
struct Bytes(*const u8, usize);

/// Takes an answer, and copies it on the side that asked.
#[repr(C)]
struct Sink(*mut c_void, unsafe extern "C" fn(*mut c_void, Bytes));

/// What the game lends for one call.
#[repr(C)]
struct Exchange {
    context: *mut c_void,
    serve: unsafe extern "C" fn(*mut c_void, Bytes, Sink),
    glyphs: *mut Glyph,
    glyph_count: usize,
}

#[derive(Serialize, Deserialize)]
enum Message<'a> {
    Declare,
    Call(Cow<'a, str>, Cow<'a, [Value]>),
    Command(Cow<'a, Command>),
    Cue(Cow<'a, Command>),
    Event(Cow<'a, Event>),
    Update(Duration),
    Hold(ConversationId),
    Effect(Cow<'a, Tag>, f32),
    Save,
    Restore(serde_json::Value),
    Checkpoint(Stage),
    GoBack(serde_json::Value),
}

/// Sends `question` through `send`, and reads the answer.
fn ask<T: DeserializeOwned>(
    question: &impl Serialize,
    send: impl FnOnce(Bytes, Sink),
) -> Result<T, Failure> {
    unsafe extern "C" fn keep(answer: *mut c_void, bytes: Bytes) {
        // SAFETY: `answer` is the vector below, which outlives `send`, and the bytes are valid for this call.
        unsafe {
            (*answer.cast::<Vec<u8>>())
                .extend_from_slice(std::slice::from_raw_parts(bytes.0, bytes.1));
        }
    }
    let (question, mut answer) = (serde_json::to_vec(question)?, Vec::<u8>::new());
    send(Bytes(question.as_ptr(), question.len()), Sink((&raw mut answer).cast(), keep));
    Ok(serde_json::from_slice::<Result<T, String>>(&answer)??)
}

/// Reads a question, and sends what `respond` makes of it, a panic included.
///
/// # Safety
/// Both arguments come from a call to [`ask`] that has not returned.
unsafe fn answer<Q: DeserializeOwned>(
    question: &Bytes,
    sink: &Sink,
    respond: impl FnOnce(Q) -> Result<serde_json::Value, Failure>,
) {
    // SAFETY: `ask` keeps the question alive until it has its answer.
    let question = unsafe { std::slice::from_raw_parts(question.0, question.1) };
    let outcome = guarded(|| respond(serde_json::from_slice(question)?))
        .map_err(|failure| failure.to_string());
    let bytes = serde_json::to_vec(&outcome).unwrap_or_default();
    // SAFETY: the sink is `ask`'s own, and copies the bytes before it returns.
    unsafe { (sink.1)(sink.0, Bytes(bytes.as_ptr(), bytes.len())) }
}

impl Link for &Exchange {
    fn serve(&mut self, request: Request) -> Result<Value, String> {
        // SAFETY: the game keeps `context` valid for `serve` until the call that lent it returns.
        ask(&request, |question, sink| unsafe { (self.serve)(self.context, question, sink) })
            .map_err(|failure| failure.to_string())
    }
}

/// The table of a library whose plugin is a `P`, if the game was built for the same `interface`.
pub fn table<P: Plugin + Default>(interface: u64) -> *const Table {
    extern "C" fn create<P: Default>() -> *mut c_void {
        guarded(|| Ok(Box::into_raw(Box::<P>::default()).cast())).unwrap_or(std::ptr::null_mut())
    }

    unsafe extern "C" fn destroy<P>(plugin: *mut c_void) {
        // SAFETY: the game passes what `create` gave, once.
        let plugin = unsafe { Box::from_raw(plugin.cast::<P>()) };
        let _ = guarded(|| {
            drop(plugin);
            Ok(())
        });
    }

    unsafe extern "C" fn invoke<P: Plugin>(
        plugin: *mut c_void,
        exchange: *const Exchange,
        question: Bytes,
        sink: Sink,
    ) {
        // SAFETY: `Proxy::send` passes a live plugin that is not running, and lends the rest for this call.
        unsafe { attend(&mut *plugin.cast::<P>(), &*exchange, &question, &sink) }
    }

    let table: &'static Table =
        const { &Table { create: create::<P>, invoke: invoke::<P>, destroy: destroy::<P> } };
    if interface == self::interface() { table } else { std::ptr::null() }
}

/// Answers one message. It is not generic, so a plugin's rebuild does not compile it again.
///
/// # Safety
/// All but the plugin comes from a call to [`Proxy::send`] that has not returned.
#[inline(never)]
unsafe fn attend(plugin: &mut dyn Plugin, mut exchange: &Exchange, question: &Bytes, sink: &Sink) {
    // SAFETY: `send` lends its glyphs for the call, and the question and the sink are its `ask`'s.
    unsafe {
        let glyphs = std::slice::from_raw_parts_mut(exchange.glyphs, exchange.glyph_count);
        answer(question, sink, |message| {
            respond(plugin, message, &mut Context(&mut exchange), glyphs)
        });
    }
}

fn respond(
    plugin: &mut dyn Plugin,
    message: Message<'_>,
    context: &mut Context<'_>,
    glyphs: &mut [Glyph],
) -> Result<serde_json::Value, Failure> {
    use serde_json::to_value;
    Ok(match message {
        Message::Declare => to_value(plugin.declare())?,
        Message::Call(name, arguments) => to_value(plugin.call(&name, &arguments, context)?)?,
        Message::Command(command) => to_value(plugin.command(&command, context)?)?,
        Message::Cue(cue) => to_value(plugin.cue(&cue, context)?)?,
        Message::Event(event) => plugin.event(&event, context)?.into(),
        Message::Update(elapsed) => plugin.update(elapsed, context)?.into(),
        Message::Hold(conversation) => to_value(plugin.hold(conversation))?,
        Message::Effect(tag, time) => plugin.effect(&tag, time, glyphs)?.into(),
        Message::Save => plugin.save()?,
        Message::Restore(state) => plugin.restore(state)?.into(),
        Message::Checkpoint(stage) => plugin.checkpoint(stage)?,
        Message::GoBack(checkpoint) => plugin.go_back(checkpoint)?.into(),
    })
}

/// A plugin in a shared library, as the game sees it.
#[derive(Debug)]
pub struct Proxy<L> {
    table: Table,
    plugin: *mut c_void,
    declaration: Declaration,
    /// Keeps the code loaded. Fields drop after [`Drop::drop`] has destroyed the plugin.
    _library: L,
}

// SAFETY: it alone holds the pointer, which is to a `Plugin`, and each of those is `Send`.
unsafe impl<L: Send> Send for Proxy<L> {}

impl<L> Proxy<L> {
    /// Creates the plugin of a library.
    ///
    /// # Errors
    /// The library was built against another release, or its plugin panics while starting.
    ///
    /// # Safety
    /// `entry` was made by [`export_plugin!`](crate::export_plugin), and stays valid while `library` lives.
    pub unsafe fn new(entry: Entry, library: L) -> Result<Self, Failure> {
        // SAFETY: the caller vouches for `entry`, which gives null or a table that lives with the library.
        let table = *unsafe { entry(interface()).as_ref() }
            .ok_or("it was built against another release of Cueline")?;
        let plugin = Some((table.create)())
            .filter(|plugin| !plugin.is_null())
            .ok_or("its plugin panicked while starting")?;
        let mut proxy =
            Self { table, plugin, declaration: Declaration::default(), _library: library };
        proxy.declaration = proxy.send(&Message::Declare, None, &mut [])?;
        Ok(proxy)
    }

    fn send<T: DeserializeOwned>(
        &self,
        message: &Message<'_>,
        mut context: Option<&mut Context<'_>>,
        glyphs: &mut [Glyph],
    ) -> Result<T, Failure> {
        unsafe extern "C" fn serve(context: *mut c_void, question: Bytes, sink: Sink) {
            // SAFETY: `context` is the local below, and the rest comes from the library's `ask`.
            unsafe {
                let context = &mut *context.cast::<Option<&mut Context<'_>>>();
                answer(&question, &sink, |request| {
                    Ok(serde_json::to_value(
                        context
                            .as_mut()
                            .ok_or("the game is out of reach in this call")?
                            .0
                            .serve(request)?,
                    )?)
                });
            }
        }
        let exchange = Exchange {
            context: (&raw mut context).cast(),
            serve,
            glyphs: glyphs.as_mut_ptr(),
            glyph_count: glyphs.len(),
        };
        // SAFETY: the plugin lives until `drop`; a proxy is not `Sync`, and is never entered while it runs.
        ask(message, |question, sink| unsafe {
            (self.table.invoke)(self.plugin, &raw const exchange, question, sink);
        })
    }
}

impl<L> Drop for Proxy<L> {
    fn drop(&mut self) {
        // SAFETY: `create` gave this pointer, and the library is still loaded.
        unsafe { (self.table.destroy)(self.plugin) }
    }
}

impl<L: Send + 'static> Plugin for Proxy<L> {
    fn declare(&self) -> Declaration {
        self.declaration.clone()
    }

    fn call(
        &mut self,
        name: &str,
        arguments: &[Value],
        context: &mut Context<'_>,
    ) -> Result<Value, Failure> {
        self.send(&Message::Call(name.into(), arguments.into()), Some(context), &mut [])
    }

    fn command(&mut self, command: &Command, context: &mut Context<'_>) -> Result<Life, Failure> {
        self.send(&Message::Command(Cow::Borrowed(command)), Some(context), &mut [])
    }

    fn cue(&mut self, cue: &Command, context: &mut Context<'_>) -> Result<Life, Failure> {
        self.send(&Message::Cue(Cow::Borrowed(cue)), Some(context), &mut [])
    }

    fn event(&mut self, event: &Event, context: &mut Context<'_>) -> Result<(), Failure> {
        self.send(&Message::Event(Cow::Borrowed(event)), Some(context), &mut [])
    }

    fn update(&mut self, elapsed: Duration, context: &mut Context<'_>) -> Result<(), Failure> {
        self.send(&Message::Update(elapsed), Some(context), &mut [])
    }

    fn hold(&self, conversation: ConversationId) -> Duration {
        self.send(&Message::Hold(conversation), None, &mut []).unwrap_or_default()
    }

    fn effect(&mut self, effect: &Tag, time: f32, glyphs: &mut [Glyph]) -> Result<(), Failure> {
        self.send(&Message::Effect(Cow::Borrowed(effect), time), None, glyphs)
    }

    fn save(&self) -> Result<serde_json::Value, Failure> {
        self.send(&Message::Save, None, &mut [])
    }

    fn restore(&mut self, state: serde_json::Value) -> Result<(), Failure> {
        self.send(&Message::Restore(state), None, &mut [])
    }

    fn checkpoint(&self, stage: Stage) -> Result<serde_json::Value, Failure> {
        self.send(&Message::Checkpoint(stage), None, &mut [])
    }

    fn go_back(&mut self, checkpoint: serde_json::Value) -> Result<(), Failure> {
        self.send(&Message::GoBack(checkpoint), None, &mut [])
    }
}

/// Exports a [`Plugin`] that is [`Default`], so that `cueline_hotreload::LivePlugin` can reload its code.
///
/// The same crate can still be linked statically. A program can hold one such export.
#[macro_export]
macro_rules! export_plugin {
    ($plugin:ty) => {
        const _: () = {
            #[allow(unsafe_code)]
            #[unsafe(no_mangle)]
            extern "C" fn cueline_plugin(interface: u64) -> *const $crate::ffi::Table {
                $crate::ffi::table::<$plugin>(interface)
            }
        };
    };
}
