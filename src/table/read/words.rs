//! Lines of bare numbers and words: what is a remark, and where one word ends.

use crate::table::cell::stands_for_blank;

/// A spreadsheet's errors, such as `#DIV/0!` and `#N/A`, also start with `#`.
pub(super) fn is_comment(line: &str) -> bool {
    let Some(rest) = line.trim_start().strip_prefix('#') else { return false };
    let first = rest.split(is_separator).next().unwrap_or("");
    !(first == "N/A"
        || first.starts_with(char::is_uppercase)
            && first.ends_with(['!', '?'])
            && first == first.to_uppercase())
}

/// The line of dashes under a header, in Markdown or in aligned columns.
pub(super) fn is_rule(line: &str) -> bool {
    let is_markdown = line.contains('|') && line.contains('-');
    line.chars().all(|c| "-:|+ \t".contains(c)) && (is_markdown || line.contains("---"))
}

/// Empty rows, comments, rules and Markdown fences.
pub(super) fn is_remark(line: &str) -> bool {
    let line = line.trim_start_matches(|c| is_separator(c) || c == '"');
    line.is_empty()
        || is_comment(line)
        || line.starts_with("```")
        || line.contains("--") && is_rule(line)
}

/// A heading starts with a word and is mostly words, so that a mistyped row is not taken for one.
pub(super) fn is_heading(line: &str) -> bool {
    let is_datum = |word: &&str| word.parse::<f64>().is_ok() || stands_for_blank(word);
    let words = || words(line, true);
    words().next().is_some_and(|word| word.starts_with(char::is_alphabetic))
        && 2 * words().filter(is_datum).count() < words().count()
}

/// Beside one of these, a comma is part of a number.
pub(super) fn has_strong_separator(line: &str) -> bool {
    line.contains([';', '\t', '|'])
}

/// The words between separators and brackets. A comma in quotes never separates.
pub(super) fn words(line: &str, commas_separate: bool) -> impl Iterator<Item = &str> + Clone {
    let parts = line.split('"').zip([commas_separate, false].into_iter().cycle());
    let words = parts.flat_map(|(part, commas_separate)| {
        part.split(move |c| if c == ',' { commas_separate } else { is_separator(c) })
    });
    words.map(str::trim).filter(|word| !word.is_empty())
}

fn is_separator(c: char) -> bool {
    c.is_ascii_whitespace() || matches!(c, ',' | ';' | '|' | '[' | ']' | '(' | ')' | '{' | '}')
}
