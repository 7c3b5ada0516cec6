//! No flag, and no game that hits a limit, costs the user an input, a proof or the other rows.

use std::fs;

use itertools::Itertools;
use tempfile::{TempDir, tempdir};

use crate::common::{assert_refused_in, run_in, stdout, stdout_in};

/// Its values pass 32,767 at heap 65,537.
const TOO_LARGE: &str = "couples:32768";

fn read(folder: &TempDir, name: &str) -> String {
    fs::read_to_string(folder.path().join(name)).unwrap()
}

#[test]
fn a_shallow_run_forgets_nothing_of_a_deep_one() {
    for question in ["octal census --digits 3", "octal stats 0.156 0.6", "octal histogram 0.156"] {
        let folder = tempdir().unwrap();
        let run = |bound| {
            stdout_in(&folder, &format!("{question} --max-heap {bound} --checkpoint saved"))
        };
        let (deep, shallow) = (run(8000), run(300));
        assert_eq!(shallow, stdout(&format!("{question} --max-heap 300")));
        let units = read(&folder, "saved/units");
        assert_eq!([run(8000), run(300)], [deep, shallow]);
        assert!(read(&folder, "saved/units") == units, "{question} computed something again");
    }
}

#[test]
fn a_proof_outlives_a_shallow_run() {
    let folder = tempdir().unwrap();
    let run = |flags| stdout_in(&folder, &format!("octal solve 0.156 --checkpoint saved {flags}"));
    run("--max-heap 8000");
    assert!(run("--max-heap 100").contains("open"));
    assert!(run("--max-heap 9000 --memory 1").contains("periodic,349,3479"));
}

#[test]
fn no_command_writes_over_its_input() {
    let folder = tempdir().unwrap();
    stdout_in(&folder, "octal solve 0.77 0.6 --max-heap 200 --out a");
    stdout_in(&folder, "pure count --length 5 --shard 0/1 --out part");
    fs::write(folder.path().join("numbers"), "1 0\n1 0\n").unwrap();
    fs::write(folder.path().join("noted"), "code,note\n0.6,mine\n").unwrap();
    fs::write(folder.path().join("list"), "# mine\n0.6\n").unwrap();
    fs::hard_link(folder.path().join("a"), folder.path().join("twin")).unwrap();
    for (command, input) in [
        ("verify a", "./a"),
        ("verify twin", "a"),
        ("plot a", "a"),
        ("diff a noted", "noted"),
        ("merge part", "part"),
        ("merge part", "part.shard"),
        ("nim value --players 3 --file numbers", "numbers"),
        ("nim value --alliance numbers 1", "numbers"),
        ("nim table --alliance numbers --piles 1 --max-pile 2", "numbers"),
        ("octal solve --games noted --max-heap 9", "noted"),
        ("octal solve --games list --max-heap 9", "list"),
        ("octal solve --games a --max-heap 9 --shard 0/2", "a"),
        ("octal solve --games a --max-heap 9 --format latex", "a"),
    ] {
        let before = read(&folder, input);
        assert_refused_in(&folder, &format!("{command} --out {input}"), "would replace the input");
        assert_eq!(read(&folder, input), before);
    }
    let mut piped = crate::common::command(&folder, "verify - --out a");
    piped.stdin(fs::File::open(folder.path().join("a")).unwrap());
    assert_eq!(piped.output().unwrap().status.code(), Some(2));
}

#[test]
fn a_census_is_deepened_in_place() {
    let folder = tempdir().unwrap();
    let row = |game, bound| {
        stdout(&format!("octal solve {game} --max-heap {bound}")).lines().nth(1).unwrap().to_owned()
    };
    let deepen = |flags| {
        stdout_in(&folder, &format!("octal solve --games a --out a {flags}"));
        read(&folder, "a").lines().skip(1).map(String::from).collect_vec()
    };
    stdout_in(&folder, "octal solve 0.007 0.77 0.156 0.167 --max-heap 500 --out a");
    let deeper = [row("0.007", 1024), row("0.77", 500), row("0.156", 9000), row("0.167", 9000)];
    assert_eq!(deepen("--max-heap 9000 --max-rare 400"), deeper);
    assert_eq!(deepen("--max-heap 99 0.07"), [&deeper[..], &[row("0.07", 99)]].concat());
}

#[test]
fn the_output_may_be_in_the_checkpoint_but_not_of_it() {
    let folder = tempdir().unwrap();
    let question = "octal solve 0.6 --max-heap 99 --checkpoint new/saved";
    for (out, cause) in [
        ("new/saved", "folder"),
        ("new/saved/units", "of a checkpoint"),
        ("new/saved/a.pages", "of a checkpoint"),
    ] {
        assert_refused_in(&folder, &format!("{question} --out {out}"), cause);
        assert!(!folder.path().join("new/saved").exists());
    }
    stdout_in(&folder, &format!("{question} --out new/saved/report.csv"));
    assert_refused_in(&folder, "pure count --length 3 --out new/saved/question", "of a checkpoint");
    assert_eq!(stdout_in(&folder, question), read(&folder, "new/saved/report.csv"));
}

#[test]
fn a_game_that_hits_a_limit_is_named_and_the_others_are_written() {
    for command in ["solve", "stats"] {
        for (limited, flags, status) in
            [(TOO_LARGE, "--max-heap 66k", 2), ("0.167", "--max-heap 3M --memory 2M", 3)]
        {
            let folder = tempdir().unwrap();
            let others = stdout(&format!("octal {command} 0.77 0.07 {flags}"));
            let question = format!("octal {command} 0.77 {limited} 0.07 {flags}");
            let run = run_in(&folder, &format!("{question} --checkpoint saved --out all"));
            assert_eq!((run.status, read(&folder, "all")), (Some(status), others.clone()));
            assert!(run.stderr.contains(&format!("{limited}: ")), "{}", run.stderr);

            let alone = run_in(&folder, &format!("octal {command} {limited} {flags} --out all"));
            assert_eq!((alone.status, read(&folder, "all")), (Some(status), others.clone()));

            (0..2).for_each(|shard| {
                drop(run_in(&folder, &format!("{question} --shard {shard}/2 --out {shard}")))
            });
            let merged = run_in(&folder, "merge 0 1");
            assert_eq!((merged.status, merged.stdout), (Some(2), others));
            assert!(merged.stderr.contains(&format!("{limited}: ")), "{}", merged.stderr);
        }
    }
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
    use std::os::unix::process::CommandExt;
    use std::process::Command;

    use super::*;

    const QUESTION: &str = "pure count --length 4";
    /// It would not end, so a refusal comes before the work.
    const ENDLESS: &str = "pure count --length 64";

    fn set_mode(folder: &TempDir, name: &str, mode: u32) {
        fs::set_permissions(folder.path().join(name), fs::Permissions::from_mode(mode)).unwrap();
    }

    #[test]
    fn an_open_descriptor_is_appended_to() {
        for (out, redirection) in
            [("/dev/stdout", ">>"), ("/dev/stderr", "2>>"), ("/dev/fd/5", "5>>")]
        {
            let folder = tempdir().unwrap();
            let line =
                format!("echo earlier > log; \"$0\" {QUESTION} --out {out} {redirection} log");
            Command::new("sh")
                .args(["-c", &line, env!("CARGO_BIN_EXE_mexhunt")])
                .current_dir(&folder)
                .status()
                .unwrap();
            assert_eq!(read(&folder, "log"), format!("earlier\n{}", stdout(QUESTION)));
        }
    }

    #[test]
    fn a_dangling_link_is_followed() {
        let folder = tempdir().unwrap();
        fs::create_dir(folder.path().join("links")).unwrap();
        symlink("../report", folder.path().join("links/latest")).unwrap();
        stdout_in(&folder, &format!("{QUESTION} --out links/latest"));
        assert_eq!(read(&folder, "report"), stdout(QUESTION));
        assert_eq!(fs::metadata(folder.path().join("report")).unwrap().mode() & 0o111, 0);
        symlink("loop", folder.path().join("loop")).unwrap();
        assert_refused_in(&folder, &format!("{ENDLESS} --out loop"), "cannot write loop");
    }

    #[test]
    fn a_read_only_file_is_refused_at_the_start() {
        let folder = tempdir().unwrap();
        fs::write(folder.path().join("kept"), "old").unwrap();
        set_mode(&folder, "kept", 0o444);
        assert_refused_in(&folder, &format!("{ENDLESS} --out kept"), "read-only");
    }

    #[test]
    #[ignore = "it needs root, to run the command as another user"]
    fn the_file_of_another_user_is_refused_at_the_start() {
        const NOBODY: u32 = 65534;
        let folder = tempdir().unwrap();
        let binary = folder.path().join("mexhunt");
        fs::copy(env!("CARGO_BIN_EXE_mexhunt"), &binary).unwrap();
        fs::write(folder.path().join("theirs"), "old").unwrap();
        for (folder_mode, file_mode) in [(0o777, 0o644), (0o1777, 0o666)] {
            set_mode(&folder, ".", folder_mode);
            set_mode(&folder, "theirs", file_mode);
            let mut run = Command::new(&binary);
            run.args(ENDLESS.split(' '))
                .args(["--out", "theirs", "--time-limit", "5s"])
                .current_dir(&folder);
            assert_eq!(run.uid(NOBODY).output().unwrap().status.code(), Some(2));
        }
    }
}
