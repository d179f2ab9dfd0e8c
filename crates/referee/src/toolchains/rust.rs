//! Builds Rust: a package with Cargo, and loose sources each as the root of a crate.

use super::diagnostics::dependencies;
use super::project::{make_runnable, words, Built, Project};
use crate::verdict::Fault;
use grid::Failure;
use itertools::Itertools;
use serde::Deserialize;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

/// How rustc says that a crate is no program.
const NO_MAIN: &str = "error[E0601]";

/// `EXDEV`, as Rust writes it.
const MOVE_REFUSED: &str = "(os error 18)";

/// A line of Cargo's about something that it has built.
#[derive(Deserialize)]
struct Artifact {
    executable: PathBuf,
    target: Target,
}

#[derive(Deserialize)]
struct Target {
    src_path: PathBuf,
}

fn rustc(edition: &str, source: &Path, listing: &Path) -> Vec<OsString> {
    let mut emit = OsString::from("--emit=dep-info=");
    emit.push(listing);
    [words(&format!("rustc -O --edition {edition} --crate-name player")), vec![source.into(), emit]].concat()
}

/// Lists the files of a source's modules.
pub(super) fn listing_command(source: &Path, listing: &Path) -> Vec<OsString> {
    rustc("2021", source, listing)
}

pub(super) fn candidates(project: &Project, sources: &[&Path], files: &[PathBuf]) -> Vec<Built> {
    let manifest = files.iter().filter(|file| file.ends_with("Cargo.toml")).min_by_key(|file| file.iter().count());
    let Some(manifest) = manifest.filter(|_| !sources.is_empty() && which::which("cargo").is_ok()) else {
        return loose(project, sources);
    };
    package(project, manifest).unwrap_or_else(|fault| {
        // Cargo fails on a dependency that it cannot fetch, even if the program does not use it.
        let mut found = loose(project, sources);
        found.iter_mut().filter(|built| built.command.is_err()).for_each(|built| built.command = Err(fault.clone()));
        found
    })
}

fn package(project: &Project, manifest: &Path) -> Result<Vec<Built>, Fault> {
    let target = project.output("target");
    let mut command =
        words("cargo build --release --offline --workspace --bins --quiet --message-format json-render-diagnostics");
    command.extend(["--manifest-path".into(), manifest.into(), "--target-dir".into(), target.clone().into()]);
    let mut output = project.try_compile(command.clone())?;
    if output.as_ref().is_err_and(|errors| errors.contains(MOVE_REFUSED)) {
        output = project.try_compile([moving_by_copy(project)?, command].concat())?;
    }
    let (Ok(text) | Err(text)) = &output;
    let (messages, errors): (Vec<&str>, Vec<&str>) = text.lines().partition(|line| line.starts_with('{'));
    // The entry's own macros can write such lines too, so the file must really be in the target folder.
    let keep = |Artifact { executable, target: Target { src_path } }| {
        let binary = project.output("x");
        fs::rename(executable.canonicalize().ok().filter(|real| real.starts_with(&target))?, &binary).ok()?;
        make_runnable(&binary);
        Some(Built::of(&src_path, Ok(vec![binary.into()]))).filter(|_| src_path.starts_with(&project.root))
    };
    let found = messages.iter().filter_map(|line| serde_json::from_str(line).ok()).filter_map(keep).collect_vec();
    let _ = fs::remove_dir_all(&target);
    if output.is_err() || found.is_empty() {
        return Err(project.error_in(&errors.join("\n")));
    }
    Ok(found)
}

/// The words that go in front of a command, so that it copies the files that the kernel won't let it move.
fn moving_by_copy(project: &Project) -> Result<Vec<OsString>, Fault> {
    let source = project.output("c");
    let library = project.output("so");
    fs::write(&source, include_str!("move_by_copy.c")).map_err(|error| Failure::cannot("write a source", error))?;
    project.compile([words("gcc -shared -fPIC -o"), vec![library.clone().into(), source.into()]].concat())?;
    Ok(vec!["env".into(), format!("LD_PRELOAD={}", library.display()).into()])
}

fn loose(project: &Project, sources: &[&Path]) -> Vec<Built> {
    let edition = project.builder.judge().map_or("2021", |judge| judge.rust_edition);
    let mut found = Vec::new();
    for source in sources {
        let binary = project.output("x");
        let listing = binary.with_extension("d");
        let command =
            [rustc(edition, source, &listing), vec!["--emit=link".into(), "-o".into(), binary.clone().into()]];
        let command = match project.try_compile(command.concat()) {
            Ok(Ok(_)) => Ok(vec![binary.clone().into()]),
            Ok(Err(output)) if output.contains(NO_MAIN) => continue,
            Ok(Err(output)) => Err(project.error_in(&output)),
            Err(fault) => Err(fault),
        };
        make_runnable(&binary);
        found.push(Built { modules: dependencies(&listing), ..Built::of(source, command) });
    }
    found
}
