//! The languages that the referee builds, by the ending of a file's name.

use std::path::Path;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Language {
    Cpp,
    C,
    Rust,
    Python,
    Java,
    JavaScript,
}

impl Language {
    pub fn of(path: &Path) -> Option<Language> {
        let extension = path.extension()?.to_str()?;
        match extension.to_lowercase().as_str() {
            "cpp" | "cc" | "cxx" | "c++" => Some(Language::Cpp),
            "c" if extension == "C" => Some(Language::Cpp),
            "c" => Some(Language::C),
            "rs" => Some(Language::Rust),
            "py" => Some(Language::Python),
            "java" => Some(Language::Java),
            "js" | "mjs" | "cjs" => Some(Language::JavaScript),
            _ => None,
        }
    }
}

pub(crate) fn is_source(path: &Path) -> bool {
    Language::of(path).is_some()
}

pub(crate) fn is_header(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    ["h", "hh", "hpp", "hxx", "inc", "tpp"].iter().any(|known| extension == *known)
}
