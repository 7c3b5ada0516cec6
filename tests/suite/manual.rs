//! Runs the `console` examples of the README and the docs, and follows their links.
//!
//! A line that starts with `$ ` is a shell command, and the lines after it are its stdout. A line
//! `...` stands for any number of lines. The commands of one page share a folder.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use itertools::Itertools;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn pages() -> Vec<PathBuf> {
    let docs =
        fs::read_dir(Path::new(ROOT).join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let readmes = ["README.md", "results/README.md"].map(|page| Path::new(ROOT).join(page));
    docs.filter(|path| path.extension().is_some_and(|ending| ending == "md"))
        .chain(readmes)
        .collect()
}

fn matches(expected: &[&str], actual: &[&str]) -> bool {
    match expected {
        [] => actual.is_empty(),
        ["...", rest @ ..] => (0..=actual.len()).any(|skipped| matches(rest, &actual[skipped..])),
        [line, rest @ ..] => actual.first() == Some(line) && matches(rest, &actual[1..]),
    }
}

/// 0, unless the last command of the pipeline prints a negative answer.
fn expected_status(command: &str, stdout: &str) -> i32 {
    let last = command.rsplit(" | ").next().unwrap();
    let has_line = |start: &str| stdout.lines().any(|line| line.starts_with(start));
    let is_negative = if last.contains("mexhunt verify") {
        has_line("false: ") || has_line("missing: ")
    } else if last.contains("mexhunt diff") && last.contains("--fail-on") {
        stdout.to_lowercase().contains("contradiction")
    } else if last.contains("mexhunt diff") {
        stdout.lines().count() > 1
    } else {
        // A family that fails has no last two cells.
        last.contains("mexhunt pure family") && stdout.ends_with(",,\n")
    };
    i32::from(is_negative)
}

#[test]
fn examples_print_what_the_pages_show() {
    let binaries = Path::new(env!("CARGO_BIN_EXE_mexhunt")).parent().unwrap();
    let path = format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap());
    let mut examples = 0;
    for page in pages() {
        let folder = tempfile::tempdir().unwrap();
        std::os::unix::fs::symlink(Path::new(ROOT).join("results"), folder.path().join("results"))
            .unwrap();
        let text = fs::read_to_string(&page).unwrap();
        let blocks =
            text.split("```console").skip(1).map(|block| block.split("\n```").next().unwrap());
        for example in blocks.flat_map(|block| block.split("\n$ ").skip(1)) {
            let lines = example.lines().collect_vec();
            let output = Command::new("sh")
                .args(["-c", lines[0]])
                .env("PATH", &path)
                .current_dir(&folder)
                .output()
                .unwrap();
            let [stdout, stderr] =
                [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
            assert!(
                output.status.code() == Some(expected_status(lines[0], &stdout))
                    && matches(&lines[1..], &stdout.lines().collect_vec()),
                "{}: {} ({})\n{stdout}{stderr}",
                page.display(),
                lines[0],
                output.status
            );
            examples += 1;
        }
    }
    assert!(examples >= 20, "only {examples} examples were found");
}

/// The anchors that GitHub gives to the headings of a page.
fn anchors(page: &Path) -> Vec<String> {
    let text = fs::read_to_string(page).unwrap();
    let prose = text.split("```").step_by(2).flat_map(str::lines);
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.replace(|c: char| !c.is_alphanumeric() && !matches!(c, '-' | '_'), "")
    };
    prose.filter(|line| line.starts_with('#')).map(anchor).collect()
}

#[test]
fn links_lead_to_files_and_headings() {
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        let links = text.split("](").skip(1).map(|rest| rest.split(')').next().unwrap());
        for link in links.filter(|link| !link.contains("://")) {
            let (path, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if path.is_empty() { page.clone() } else { page.with_file_name(path) };
            let has_anchor = || anchor.is_empty() || anchors(&target).iter().any(|it| it == anchor);
            assert!(target.exists() && has_anchor(), "{}: {link}", page.display());
        }
    }
}
