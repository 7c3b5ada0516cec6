//! The top-level modules form layers, and each imports only from the layers before its own.

use std::fs;
use std::path::{Path, PathBuf};

/// The modules of one layer do not import each other. `octal` is another name for `heap`.
const LAYERS: [&[&str]; 12] = [
    &["base"],
    &["rules"],
    &["batch"],
    &["heap", "nim", "pure"],
    &["octal"],
    &["check"],
    &["figure", "number"],
    &["table"],
    &["verify"],
    &["reports"],
    &["papers"],
    &["cli"],
];

fn layer(module: &str) -> Option<usize> {
    LAYERS.iter().position(|layer| layer.contains(&module))
}

/// The source files at or below a path, without those that hold only tests.
fn sources(path: &Path) -> Vec<PathBuf> {
    if path.file_name().unwrap().to_string_lossy().starts_with("test") {
        return Vec::new();
    }
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.to_owned()],
    }
}

/// The first name of each path from `crate`, outside comments and a closing module of tests.
fn imports(source: &str) -> Vec<String> {
    let lines = source.lines().take_while(|line| *line != "mod tests {");
    let code =
        lines.filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join(" ");
    let name = |path: &str| {
        path.trim_start().chars().take_while(|&c| c.is_alphanumeric() || c == '_').collect()
    };
    let names = |rest: &str| match rest.strip_prefix('{') {
        Some(list) => list.split(';').next().unwrap().split(',').map(name).collect(),
        None => vec![name(rest)],
    };
    code.split("crate::").skip(1).flat_map(names).collect()
}

#[test]
fn modules_import_only_from_earlier_layers() {
    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("src")).unwrap() {
        let path = entry.unwrap().path();
        let module = path.file_stem().unwrap().to_str().unwrap();
        if ["lib", "main"].contains(&module) {
            continue;
        }
        let own = layer(module).unwrap_or_else(|| panic!("`{module}` has no layer"));
        for file in sources(&path) {
            for import in imports(&fs::read_to_string(&file).unwrap()) {
                // Other names, such as `Error`, are those of `base`. The checker must stand alone.
                let is_earlier = module != "check" && layer(&import).is_none_or(|it| it < own);
                assert!(import == module || is_earlier, "{} imports `{import}`", file.display());
            }
        }
    }
}
