//! `diff`, `verify` and the formats, on reports that the binary wrote and on tables that people type.

use std::fs;

use itertools::Itertools;

use crate::common::{Run, assert_refused_in, run_in, stdout, stdout_in};

fn on_files(files: &[(&str, &str)], arguments: &str) -> Run {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    run_in(&folder, arguments)
}

/// The exit status, and the rows below the header.
fn diff(old: &str, new: &str, flags: &str) -> (i32, Vec<String>) {
    let run = on_files(&[("old", old), ("new", new)], &format!("diff old new {flags}"));
    (run.status.unwrap(), run.stdout.lines().skip(1).map(String::from).collect())
}

#[test]
fn the_order_of_rows_and_columns_means_nothing() {
    let report = stdout("octal census --digits 2 --lead 0,4 --max-heap 100");
    let lines = report.lines().take(1).chain(report.lines().rev().dropping_back(1));
    let mirrored = lines.map(|line| line.rsplit(',').join("\t").replace('.', ",")).join("\r\n");
    assert_eq!(
        diff(&report, &format!("\u{feff}A census\r\n\r\n{}", mirrored.to_uppercase()), ""),
        (0, vec![])
    );
}

#[test]
fn a_deeper_census_is_progress_and_nothing_else() {
    let [shallow, deep] =
        [100, 3000].map(|heap| stdout(&format!("octal census --digits 3 --max-heap {heap}")));
    let changes = |(_, rows): (_, Vec<String>)| {
        rows.iter().map(|row| row.split(',').next().unwrap().to_owned()).dedup().collect_vec()
    };
    assert_eq!(changes(diff(&shallow, &deep, "")), ["progress"]);
    assert_eq!(changes(diff(&deep, &shallow, "")), ["regress"]);
    assert_eq!(
        [diff(&shallow, &deep, "").0, diff(&shallow, &deep, "--fail-on contradiction").0],
        [1, 0]
    );
}

#[test]
fn census_rows_that_cannot_both_be_true_are_contradictions() {
    let header = "code,status,period,preperiod,max_value,max_heap,digest\n";
    for (old, new, column) in [
        ("periodic,12,71,8,200,xa", "periodic,24,71,8,900,xa", "period"),
        ("periodic,12,71,8,200,xa", "periodic,12,71,8,900,xb", "digest"),
        ("open,,,8,167,xa", "periodic,12,71,8,900,xb", "status"),
        ("periodic,12,71,8,900,xb", "open,,,8,167,xa", "status"),
        ("open,,,9,100,xa", "periodic,12,71,8,900,xb", "max_value"),
        ("open,,,8,100,xa", "open,,,7,150,xb", "max_value"),
        ("open,,,8,100,xa", "open,,,8,100,xb", "digest"),
    ] {
        let (status, rows) = diff(
            &format!("{header}0.77,{old}"),
            &format!("{header}0.77,{new}"),
            "--fail-on contradiction",
        );
        assert!(
            status == 1 && rows[0].starts_with(&format!("contradiction,code=0.77,{column},")),
            "{rows:?}"
        );
    }
}

#[test]
fn what_matters_comes_first() {
    let old = "length,periods,counterexamples\n1,1,0\n11,50,0\n";
    let new = "length,periods,counterexamples\n2,2,0\n11,51,0\n18,3942,156\n";
    let expected = [
        "counterexample,length=18,,,",
        "contradiction,length=11,periods,50,51",
        "only-old,length=1,,,",
        "only-new,length=2,,,",
    ];
    assert_eq!(diff(old, new, ""), (1, expected.map(String::from).to_vec()));
    assert_eq!(diff(old, new, "--format table").1[..3], ["  length=18", "", "Contradictions (1)"]);
}

#[test]
fn typed_tables_and_bfiles_can_be_compared() {
    let typed = "Table 1\nCode;Period\n,77;12\nDawson's Kayles;34\n0,6;\n";
    assert_eq!(diff(typed, &stdout("octal solve 0.77 0.07 0.6 --max-heap 999"), ""), (0, vec![]));
    let [values, bfile] = ["csv", "bfile"]
        .map(|format| stdout(&format!("octal values grundy --max-heap 50 --format {format}")));
    assert_eq!(diff(&format!("# A002188\n{bfile}"), &values, ""), (0, vec![]));
    assert_eq!(
        diff(&bfile.replace("\n5 2\n", "\n5 3\n"), &values, "").1,
        ["contradiction,\"code=grundy, heap=5\",value,3,2"]
    );
}

#[test]
fn files_that_cannot_be_compared_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    stdout_in(&folder, "pure count --length 3 --out counts");
    for (text, cause) in [
        ("", "other is not a report"),
        ("code,period\n0.77,12\n", "`octal census`"),
        (
            "length,periods\n3,1\n\n3.0,1\n",
            "other, line 4: the key length=3 is repeated from line 2",
        ),
        ("length,periods\n3,1.000\n", "other, line 2: column `periods`: `1.000` may mean"),
    ] {
        fs::write(folder.path().join("other"), text).unwrap();
        assert_refused_in(&folder, "diff other counts", cause);
    }
}

#[test]
fn text_from_a_file_stays_text() {
    let [old, new] = ["a", "=cmd|\\input{x}<b>"].map(|note| format!("claim,note\nc,{note}\n"));
    for (format, expected) in [
        ("csv", ",'=cmd|\\input{x}<b>"),
        ("markdown", "=cmd\\|\\\\input{x}\\<b\\>"),
        ("latex", "=cmd\\textbar{}\\textbackslash{}input\\{x\\}\\textless{}b\\textgreater{}"),
    ] {
        let rows = diff(&old, &new, &format!("--format {format}")).1.concat();
        assert!(rows.contains(expected), "{rows}");
    }
}

/// Another cell of the same sort.
fn falsified(cell: &str) -> String {
    let swaps = [
        ("true", "false"),
        ("open", "periodic"),
        ("holds", "fails"),
        ("cycle", "exception"),
        ("next", "previous"),
    ];
    let swapped =
        swaps.iter().find_map(|&(a, b)| [(a, b), (b, a)].into_iter().find(|pair| pair.0 == cell));
    swapped.map_or_else(|| format!("{cell}1"), |pair| pair.1.to_owned())
}

#[test]
fn verify_finds_every_wrong_cell() {
    for (question, facts) in [
        ("pure list --length 5", 2..5),
        ("pure count --length 6", 2..7),
        ("pure check 2 3 3 2 1", 2..5),
        ("octal solve 0.07 --max-heap 200", 1..7),
        ("octal solve 0.6 --max-heap 200", 1..9),
        ("octal values couples --max-heap 30", 2..3),
        ("octal period 0.77 --max-heap 200", 2..4),
        ("octal histogram grundy --min-heap 3 --max-heap 200", 4..7),
        ("octal stats 0.104 --max-heap 2000", 3..11),
        ("octal play 0.77 3 1e15", 2..5),
    ] {
        let report = stdout(question);
        let run = on_files(&[("report", &report)], "verify report");
        let rows = report.lines().count() - 1;
        assert!(
            run.status == Some(0) && run.stdout.contains(&format!("0 false, {rows} confirmed")),
            "{}",
            run.stdout
        );
        for column in facts {
            let mut lines = report
                .lines()
                .map(|line| line.split(',').map(String::from).collect_vec())
                .collect_vec();
            lines[1][column] = falsified(&lines[1][column]);
            let wrong = lines.iter().map(|cells| cells.join(",")).join("\n");
            let run = on_files(&[("report", &wrong)], "verify report");
            assert!(
                run.status == Some(1) && run.stdout.starts_with("false: line 2,"),
                "{wrong}\n{}",
                run.stdout
            );
        }
    }
}

#[test]
fn verify_says_what_its_budget_left_unchecked() {
    let report = stdout("octal solve 0.56 0.77 --max-heap 1M");
    let run = on_files(&[("report", &report)], "verify report --budget 1M");
    assert!(
        run.status == Some(3) && run.stderr.contains("mexhunt verify --strict report`"),
        "{}",
        run.stderr
    );
    assert!(
        run.stdout.contains("1 confirmed, 0 partly confirmed, 1 unchecked")
            && run.stdout.contains("for want of budget"),
        "{}",
        run.stdout
    );
    let not_a_period = on_files(&[("list", "sequence\n2 3 3 2 2\n")], "verify list");
    assert!(
        not_a_period.status == Some(1)
            && not_a_period.stdout.contains("not checked: that the list is complete")
    );
}
