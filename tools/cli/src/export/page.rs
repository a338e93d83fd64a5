//! The HTML of an export.
//!
//! A page is the web player, which is the same for every story, and then the story in base64. So
//! nothing that a project says can be read as markup or as script.

use std::io::{self, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use cueline_player::Bundle;
use flate2::Compression;
use flate2::write::GzEncoder;

/// All of a page but its story. `loader` is the `gl.js` of the miniquad in `wasm`.
pub(super) fn player(loader: &str, wasm: &[u8]) -> io::Result<Vec<u8>> {
    let scripts = [loader, cueline_presenters::PAGE_SCRIPT].map(script);
    Ok([include_str!("page.html"), &scripts.concat(), &data("player", wasm)?].concat().into())
}

/// Makes a whole page of what [`player`] gave.
pub(super) fn with_story(mut page: Vec<u8>, story: &Bundle) -> io::Result<Vec<u8>> {
    page.write_all(data("story", &story.to_bytes())?.as_bytes())?;
    writeln!(page, "{}  </body>\n</html>", script(cueline_player::PAGE_SCRIPT))?;
    Ok(page)
}

fn script(source: &str) -> String {
    format!("<script>\n{source}</script>\n")
}

/// A block that a browser keeps and does not run.
fn data(id: &str, bytes: &[u8]) -> io::Result<String> {
    let mut gzip = GzEncoder::new(Vec::new(), Compression::default());
    gzip.write_all(bytes)?;
    let text = BASE64_STANDARD.encode(gzip.finish()?);
    Ok(format!("<script id=\"{id}\" type=\"application/gzip\">{text}</script>\n"))
}
