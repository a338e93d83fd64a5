//! Compiles Lua: the conditions and scripts of ChatMapper exports.

use mlua::chunk::ChunkMode;
use mlua::{Lua, LuaOptions, StdLib};

use crate::base::limits;
use crate::model::script::Program;

/// Checks the syntax of a condition or a script.
pub(crate) fn compile(source: &str, is_condition: bool) -> Result<Program, String> {
    thread_local! {
        static CHECKER: mlua::Result<Lua> = Lua::new_with(StdLib::NONE, LuaOptions::new());
    }
    let chunk = if is_condition { format!("return {source}") } else { source.to_owned() };
    let checked = CHECKER.with(|lua| {
        lua.clone()?
            .load(&chunk)
            .set_name("=Lua")
            .set_mode(ChunkMode::Text)
            .into_function()
            .map(drop)
    });
    checked
        .map(|()| Program::Lua(chunk.into()))
        .map_err(|error| format!("the Lua does not compile: {}", describe(&error)))
}

/// An error without its traceback.
pub(crate) fn describe(error: &mlua::Error) -> String {
    match error {
        mlua::Error::CallbackError { cause, .. } => describe(cause),
        mlua::Error::MemoryError(_) => {
            format!("the Lua needs more than the limit of {} MiB", limits::LUA_BYTES >> 20)
        }
        mlua::Error::RuntimeError(message) if first_line(message).ends_with("stack overflow") => {
            "the Lua's calls are nested past the limit of its stack".into()
        }
        mlua::Error::RuntimeError(message) | mlua::Error::SyntaxError { message, .. } => {
            first_line(message).to_owned()
        }
        other => other.to_string(),
    }
}

fn first_line(message: &str) -> &str {
    message.lines().next().unwrap_or_default()
}
