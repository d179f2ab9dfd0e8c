//! What the replay and the animation share. Not a stable interface.

use std::path::{Path, PathBuf};

/// The layout and the look of both pages.
pub const STYLE: &str = include_str!("../page/viewer.css");
/// The buttons and sliders that `playback.js` and `viewport.js` serve.
pub const CONTROLS: &str = include_str!("../page/controls.html");
const SCRIPTS: [&str; 6] = [
    include_str!("../page/dom.js"),
    include_str!("../page/keys.js"),
    include_str!("../page/address.js"),
    include_str!("../page/playback.js"),
    include_str!("../page/painting.js"),
    include_str!("../page/viewport.js"),
];

/// The shared modules and a page's own as one, which needs no imports. Each import must be on one line.
pub fn join_scripts(own: &[&str]) -> String {
    let lines = SCRIPTS.iter().chain(own).flat_map(|script| script.split_inclusive('\n'));
    lines.filter(|line| !line.starts_with("import ")).collect()
}

/// Where a page goes if the user does not say: beside its input, or under `name` for standard input. It replaces only
/// a page of its own kind, which `is_own_title` tells.
pub fn path_beside(input: &Path, name: &str, is_own_title: impl Fn(&str) -> bool) -> PathBuf {
    let wanted = if input.as_os_str() == "-" { Path::new(name) } else { input }.with_extension("html");
    super::untaken_name(&wanted, |path| title_of(path).map_or(false, |title| is_own_title(&title)))
}

/// The title of the page in this file, if it holds one.
pub fn title_of(path: &Path) -> Option<String> {
    let start = super::start_of(path);
    let start = String::from_utf8_lossy(&start);
    let (_, title) = start.strip_prefix("<!doctype html>")?.split_once("<title>")?;
    title.split("</title>").next().map(String::from)
}
