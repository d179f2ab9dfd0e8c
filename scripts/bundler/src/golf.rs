//! Fills in the post that goes with the golfed entry.

use crate::read;
use anyhow::{Context, Result};
use std::path::Path;

pub fn post(entry: &str) -> Result<String> {
    let folder = Path::new("crates/pallets/golf");
    let code = marked(entry, "golf")?;
    let readable = read(&folder.join("readable.rs"))?;
    Ok(read(&folder.join("post.md"))?
        .replace("{bytes}", &code.len().to_string())
        .replace("{readable}", marked(&readable, "readable")?)
        .replace("{code}", code))
}

fn marked<'a>(source: &'a str, mark: &str) -> Result<&'a str> {
    let after = source.split_once(&format!("// {mark}-begin\n"));
    let inside = after.and_then(|(_, rest)| rest.split_once(&format!("\n// {mark}-end")));
    inside.map(|(text, _)| text).with_context(|| format!("expected the lines `// {mark}-begin` and `// {mark}-end`"))
}
