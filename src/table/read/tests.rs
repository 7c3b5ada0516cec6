//! The reader on a small kind of its own, with the forms that people save and paste.

use itertools::Itertools;
use proptest::prelude::*;

use super::*;
use crate::table::{Format, Kind, Listed, Output, kind, write};

kind! {
    #[derive(Debug)]
    Terms "terms" {
        key heap: u64 | "n",
        fact value: Option<u64> | "g" | "gn",
        fact list: Option<Vec<u64>>,
        fact max_note: String,
    }
}

impl Listed for Terms {}
impl Kind for Terms {}

fn table(bytes: &[u8], first: Option<u64>) -> Result<Table> {
    let sheet = match Sheet::with_header(Text::decode("f".into(), bytes)?, &[Terms::SCHEMA]) {
        Ok(sheet) => sheet,
        Err(text) => Sheet::of_sequence(text, ["heap", "value"], first)?.0,
    };
    let table = Table::read(&sheet, sheet.kinds(&[Terms::SCHEMA])?[0], &[])?;
    table.require_unique_keys().map(|()| table)
}

/// The rows as `heap:value`, or the message.
fn read(bytes: impl AsRef<[u8]>, first: Option<u64>) -> String {
    match table(bytes.as_ref(), first) {
        Ok(table) => table.untyped().iter().map(|row| row.cells().take(2).join(":")).join(" "),
        Err(error) => error.to_string(),
    }
}

#[test]
fn saved_tables_read_alike() {
    for text in [
        "heap,value\n7,100\n4,\n",
        "My values, by heap\n\nValue ; HEAP\n100;7\n;\n;4\n",
        "sep=\t\n\theap\tvalue\t\n\t7\t1E+02\t\n\t4.\t\t\n",
        "heap,value\n\"7\",100.0\nheap,value\n# a remark\n4,",
        "n,G(n)\r7,100\r4,NA\r\u{1a}",
        "# heap value\n7 100\n4 -\n",
        "# heap,value\n7,100\n4,\n",
        "The value of each heap\nheap value\n7 100\n4 -",
        "\"max\nnote\",heap,value\n\"two\nlines, no more\",7,100\n,4,\n",
        "```\nheap | **value**\n:-- | --:\n`7` | 100\n4 | |\n```\n",
        "|heap|value|\n|7|100|\n|4||\n",
        "heap  value\n----  -----\n7  100\n   4\n",
    ] {
        assert_eq!(read(text, None), "7:100 4:", "{text}");
    }
}

#[test]
fn every_encoding_gives_the_same_cells() {
    let text = "heap;value;max note\r\n1\u{a0}500;-;café\r\n";
    let marked = format!("\u{feff}{text}");
    let little = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect_vec();
    let big = |text: &str| text.encode_utf16().flat_map(u16::to_be_bytes).collect_vec();
    let latin = b"heap;value;max note\r1\xa0500;\x96;caf\xe9".to_vec();
    let wide = [little(text), little(&marked), big(text), big(&marked)];
    for bytes in wide.into_iter().chain([text.into(), marked.into(), latin]) {
        assert_eq!(read(bytes, None), "1500:");
    }
    assert_eq!(read(b"PK\x03\x04\0\0", None), "f is not a text file: save it as CSV");
}

#[test]
fn pasted_sequences_read_alike() {
    for text in [
        "0 3\n1 0\n2 12 # a record\n3 1\n",
        "# n, value\n0 3\n1 0\n2 12\n3 1",
        "# heap: first\n0\t3\n1\t0\n2\t12\n3\t1",
        "0,3\n1,0\n2,12\n3,1\n",
        "[(0, 3), (1, 0), (2, 12), (3, 1)]",
        "G = {{0,3},{1,0},\n{2,12},{3,1}}",
        "0+ 3 0\n2+ 12 1",
        "0: 3, 0, 12\n3: 1",
        "G(0) = 3\nG(1) = 0\nG(2) = 12\nG(3) = 1",
        "n 0 1 2 3\nG(n) 3 0 12 1",
        "| heap | 0 | 1 | 2 | 3 |\n|---|---|---|---|---|\n| value | 3 | 0 | 12 | 1 |",
        "G( 0)= 3  G( 1)= 0\nG( 2)=12  G( 3)= 1",
        "a(0)=3, a(1)=0, a(2)=12, a(3)=1.",
        "heap,0,1\n0+,*3,0\n2+,12,1\n",
        "\"heap\",\"0\",\"1\"\n\"0+\",\"*3\",0\n\"2+\",12,1\n",
        "heap,0\n0+,*3\n1+,*0\n2+,*12\n3+,1\n",
        "%I A000001\n%S A000001 3,0,\n%T A000001 12,\n%U A000001 1\n%N A000001 heap, value\n%O A000001 0,1",
    ] {
        assert_eq!(read(text, None), "0:3 1:0 2:12 3:1", "{text}");
    }
    for text in [
        "3 0 12 1",
        "3, 0, 12,\n1, ...",
        "A000000: 3, 0, 12, 1.",
        "Out[4]= {3, 0, 12, 1}",
        "[1]  3  0 12\n[4]  1",
        "The values of my game\n\n3\n0\n12\n1\n",
        "value\n3\n0\n12\n1\n",
    ] {
        assert_eq!(read(text, None), "1:3 2:0 3:12 4:1", "{text}");
    }
    assert_eq!(read("0, 3, 1", None), "0:0 1:3 2:1");
    assert_eq!(read("%S 0,3\n%O 5,2", None), "5:0 6:3");
    assert_eq!(read("%S 0,3\n%O 5,2", Some(6)), "6:0 7:3");
    assert_eq!(read("3, ?, 1", Some(5)), "5:3 6:? 7:1");
    assert_eq!(read("0 3 0\n2 12 1", Some(1)), "1:0 2:3 3:0 4:2 5:12 6:1");
}

#[test]
fn doubts_name_the_file_line_and_cause() {
    for (text, message) in [
        ("T\nheap\n7\n\n\n7.0\n", "line 6: the key heap=7 is repeated from line 3"),
        ("heap,value\n1,500,34\n", "line 2: the row has 3 cells, and the header 2"),
        ("heap,value\n7\n", "line 2: the row has 1 cells, and the header 2"),
        ("heap,value\n7,x\n", "line 2: column `value`: `x` is not a whole number"),
        ("heap,value,Value\n", "line 1: two columns are `value`"),
        ("heap,value\n,4\n", "line 2: the row has no key"),
        ("heap,value\n#N/A,4\n", "line 2: the row has no key"),
        ("value,heap\n#REF!,4\n", "line 2: column `value`: `#REF!` is not a whole number"),
        ("heap,value,x\n1,1,a\n2,2,\"b\n3,3,c\n", "line 3: a quote opens here"),
        ("heap,x,value\n2,\"b,2\n3,c\",3\n", "line 2: a quote opens here"),
        ("heap,value\n# see,\"this\n3,3\n", "line 2: a quote opens here"),
        ("0 3\n1 0 5\n2 12", "line 2: the line is not a pair"),
        ("0 3 5\n1 0\n2 12", "line 1: the line is not a pair"),
        ("0+ 3 0\n12 1", "line 2: the line has no offset"),
        ("0+ 3 0 5\n2+ 12 1", "line 2: the key heap=2 is repeated"),
        ("0 3 0\n2 12 1", "line 1: each line may start with an index"),
        ("0,0,3\n1,1,0\n2,2,12", "line 1: each line may start with an index"),
        ("0 1 2 3\n3 0 12 1\n", "line 1: "),
        ("n 0 1 2\nG 3 0", "line 2: the line has another length"),
        ("heap 1 2\n0+ 3 0\n2+ 12 1", "line 2: the line has an offset"),
        ("G(0) = 0\nG(1) = G(2) = 1", "line 2: "),
        ("%S 1,2,3", "line 1: the entry has no offset"),
        ("%S 1,2,3\n%O -1,2", "line 2: `-1` is not a whole number"),
        ("%S 1,2,3\n%O 1,2\n%S 4,5", "line 3: a second entry"),
        ("heap,0,1\n0+,,3\n2+,12,1", "line 2: an empty cell"),
        ("*3 0 12", "line 1: column `value`: `*3` is not a whole number"),
        ("{\"heap\":1,\"value\":2,\"value\":3}", "line 1: two columns are `value`"),
        ("{\"heap\":1}\n{\"heap\":2,\"heap\":3}", "line 2: the object has other keys"),
        ("3,0,,1", "line 1: an empty cell"),
        ("3 0 12\n0102", "line 2: `0102` may be several values"),
        ("1022103", "line 1: one number may be several values"),
        ("3, 0, ..., 1", "line 1: column `value`: `...` is not a whole number"),
    ] {
        let found = read(text, None);
        assert!(found.starts_with(&format!("f, {message}")), "{text}: {found}");
    }
    assert_eq!(read("value,list\n1,2\n", None), "f has no column `heap`");
}

#[test]
fn what_is_past_a_limit_gets_a_short_refusal() {
    for (row, message) in [
        (",".repeat(20_000), "the row has more than the limit of 16384 cells"),
        ("x".repeat(LONGEST_LINE + 1), "the line is longer than the limit of 32 MiB"),
        (format!("1,{}", "x".repeat(100_000)), "x` is not a whole number"),
    ] {
        let found = read(format!("heap,value\n{row}\n"), None);
        assert!(found.starts_with("f, line 2: ") && found.ends_with(message) && found.len() < 500);
    }
}

fn rows() -> impl Strategy<Value = Vec<Terms>> {
    let list = prop::collection::vec(any::<u64>(), 1..9);
    let cells =
        (any::<Option<u64>>(), prop::option::of(list), "([a-z|*`\\\\,\"<é_-]{1,40} ?){0,3}x|");
    prop::collection::vec(cells, 0..6).prop_map(|rows| {
        let row = |(heap, (value, list, max_note))| Terms { heap, value, list, max_note };
        (995..).zip(rows).map(row).collect()
    })
}

proptest! {
    #![proptest_config(crate::seeded(200))]

    #[test]
    fn what_is_written_reads_back(rows in rows()) {
        let (written, folder) = (Table::of("f", Terms::SCHEMA, rows), tempfile::tempdir().unwrap());
        let path = folder.path().join("f");
        // With no rows, JSON Lines name no columns.
        let json = (!written.text.is_empty()).then_some(Format::Jsonl);
        for format in [Format::Csv, Format::Table, Format::Markdown].into_iter().chain(json) {
            write(&written, Output::open(Some(&path)).unwrap(), &format.into()).unwrap();
            let found = table(&std::fs::read(&path).unwrap(), None).unwrap();
            prop_assert_eq!((&found.text, &found.starts), (&written.text, &written.starts));
        }
    }

    #[test]
    fn any_text_gives_rows_or_an_error_with_the_name(
        header in "|heap,value\n|heap  value\n----  -----\n|n \\| G\n-\\|-\n",
        body in "[0-9.,;\"\n #é+:=()\\[|G*-]{0,40}",
    ) {
        match table(format!("{header}{body}").as_bytes(), None) {
            Ok(table) => prop_assert!(table.typed::<Terms>().iter().all(|row| row.get(Terms::heap).is_some())),
            Err(error) => prop_assert!(error.to_string().starts_with('f')),
        }
    }
}
