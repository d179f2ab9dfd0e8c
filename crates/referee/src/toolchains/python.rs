//! Checks Python. Every file that compiles can start, as a script or as a module of its package.

use super::project::{words, Built, Project};
use itertools::Itertools;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// Writes a `Checked` for the files that it is given.
const CHECK: &str = "
import ast, json, sys, traceback
errors, imports = {}, {}
for number, path in enumerate(sys.argv[1:]):
    try:
        with open(path, 'rb') as source:
            tree = ast.parse(source.read(), path)
        compile(tree, path, 'exec')
        imports[number] = [(getattr(node, 'module', None) or '') + '.' + alias.name
            for node in ast.walk(tree) if isinstance(node, (ast.Import, ast.ImportFrom)) for alias in node.names]
    except Exception as error:
        text = ''.join(line[:300] + '\\n' for line in ''.join(traceback.format_exception_only(type(error), error)).splitlines())
        errors[number] = text.encode(errors='replace').decode() if len(errors) < 200 else 'SyntaxError'
print(json.dumps({'interpreter': sys.executable, 'errors': errors, 'imports': imports}))
";

#[derive(Deserialize)]
struct Checked {
    interpreter: String,
    /// By the number of the file.
    errors: BTreeMap<usize, String>,
    imports: BTreeMap<usize, Vec<String>>,
}

pub(super) fn candidates(project: &Project, sources: &[&Path]) -> Vec<Built> {
    if sources.is_empty() {
        return Vec::new();
    }
    let mut command = [words("python3 -I -W ignore -c"), vec![CHECK.into()]].concat();
    command.extend(sources.iter().map(OsString::from));
    let checked = project.compile(command).and_then(|output| {
        let last_line = output.lines().last().unwrap_or_default();
        serde_json::from_str::<Checked>(last_line).map_err(|_| project.error_in(&output))
    });
    let command = |number: usize, source: &Path| {
        let Checked { interpreter, errors, .. } = checked.as_ref().map_err(Clone::clone)?;
        // `python3` may be a script that finds the real one, and a judge allows that script no process.
        let interpreter = if project.builder.rules.judge.is_some() { interpreter } else { "python3" };
        errors.get(&number).map_or(Ok(vec![interpreter.into(), source.into()]), |error| Err(project.error_in(error)))
    };
    let built = |(number, source): (usize, &&Path)| {
        let imports = checked.iter().filter_map(|checked| checked.imports.get(&number)).flatten();
        let modules = imports.filter_map(|name| imported(name, source, sources)).collect();
        Built { modules, ..Built::of(source, command(number, source)) }
    };
    sources.iter().enumerate().map(built).collect()
}

/// The source nearest to the importer that a dotted name means. The name may end in a member of that module.
fn imported(name: &str, importer: &Path, sources: &[&Path]) -> Option<PathBuf> {
    let path: PathBuf = name.split('.').collect();
    let places = importer.ancestors().skip(1).cartesian_product(path.ancestors().take(2));
    places
        .map(|(folder, module)| folder.join(module).with_extension("py"))
        .find(|file| sources.contains(&file.as_path()))
}

/// Takes a way to start the file for each folder from its own upwards. From those above, it starts as a module too.
pub(super) fn start_as_modules(file: &Path, ways: &mut Vec<(Vec<OsString>, &Path)>) {
    let mut modules = Vec::new();
    for (command, folder) in ways.iter().skip(1) {
        let module = file.strip_prefix(folder).unwrap_or(file).with_extension("");
        let module = module.iter().map(|part| part.to_string_lossy()).join(".");
        modules.push((vec![command[0].clone(), "-m".into(), module.into()], *folder));
    }
    // The folder above a package is the usual place to start from.
    let packages = ways.iter().take_while(|(_, folder)| folder.join("__init__.py").exists()).count();
    if (1..=modules.len()).contains(&packages) {
        ways.insert(0, modules.remove(packages - 1));
    }
    ways.extend(modules);
}
