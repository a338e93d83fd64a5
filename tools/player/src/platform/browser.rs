//! The player in a web page. `browser.js` is the other half.

#![expect(unsafe_code, reason = "it calls the page's script")]

use std::io::{self, Cursor};

use cueline::Failure;

use super::{Platform, Prompted};
use crate::{Bundle, Player, stored, window};

#[link(wasm_import_module = "env")]
unsafe extern "C" {
    /// Calls the function `name` of `browser.js` with two texts. Returns the length of its answer,
    /// or -1 for none. If it throws, the answer is the message, and -2 less its length is returned.
    fn page_call(
        name: *const u8,
        name_length: usize,
        first: *const u8,
        first_length: usize,
        second: *const u8,
        second_length: usize,
    ) -> isize;

    /// Copies the last answer to memory that has room for it.
    fn page_take(to: *mut u8);
}

fn call(name: &str, first: &str, second: &[u8]) -> io::Result<Option<Vec<u8>>> {
    let take = |length: isize| {
        let mut answer = vec![0; length.unsigned_abs()];
        // SAFETY: The page has just said that its answer is of this length.
        unsafe { page_take(answer.as_mut_ptr()) };
        answer
    };
    // SAFETY: Each pointer comes with its length, and the page only reads them during the call.
    let status = unsafe {
        page_call(
            name.as_ptr(),
            name.len(),
            first.as_ptr(),
            first.len(),
            second.as_ptr(),
            second.len(),
        )
    };
    match status {
        0.. => Ok(Some(take(status))),
        -1 => Ok(None),
        _ => Err(io::Error::other(String::from_utf8_lossy(&take(status + 2)))),
    }
}

/// Keeps a story's files in the browser's local storage, under keys that start with `prefix`.
struct Browser {
    prefix: String,
}

impl Platform for Browser {
    fn read(&self, name: &str) -> io::Result<Option<Vec<u8>>> {
        call("read", &format!("{}{name}", self.prefix), &[])
    }

    fn write(&mut self, name: &str, text: &[u8]) -> io::Result<()> {
        call("write", &format!("{}{name}", self.prefix), text).map(drop)
    }

    fn hand_over(&mut self, name: &str, text: &str) -> io::Result<String> {
        call("download", name, text.as_bytes()).map(|_| name.to_owned())
    }

    fn prompt(&mut self, question: &str) -> Prompted {
        match call("prompt", question, &[]) {
            Ok(text) => Prompted::Text(String::from_utf8_lossy(&text.unwrap_or_default()).into()),
            Err(_) => Prompted::Unsupported,
        }
    }

    fn show_title(&mut self, title: &str) {
        let _ = call("title", title, &[]);
    }

    fn can_fill_screen(&self) -> bool {
        call("can_fill_screen", "", &[]).is_ok_and(|answer| answer.is_some())
    }

    fn can_quit(&self) -> bool {
        false
    }
}

/// Plays the story that the page carries.
pub fn play_in_page() {
    let open = || -> Result<Player, Failure> {
        let bytes = call("story", "", &[])?.unwrap_or_default();
        let bundle = Bundle::at_end_of(Cursor::new(bytes))?.ok_or("the page has no story")?;
        Player::new(bundle, |id| {
            Ok(Browser { prefix: format!("cueline/{}/", stored::file_name(id)) })
        })
    };
    match open() {
        Ok(player) => window::run(player),
        Err(error) => _ = call("fail", &error.to_string(), &[]),
    }
}
