use super::{Document, Entry};

fn first(document: &Document) -> Entry<'_> {
    document.entries().next().unwrap()
}

#[test]
fn strings_come_through_unrepaired() {
    let python = "def f(grid):\n    \"\"\"Sum\u{a0}it.\"\"\"\n    # \"\"\"\n    if a == b:\n        z = '\\n'\n";
    let quotes = "'".repeat(3);
    let text = format!("# {quotes}\nsource\u{a0}=\u{a0}{quotes}\n{python}{quotes}\nempty\u{a0}cells = 1");
    let document = Document::parse("f", &text).unwrap();
    assert_eq!(first(&document).text().unwrap(), python);
    assert_eq!(document.entries().last().unwrap().key(), "empty_cells");
}

#[test]
fn a_users_own_names_may_differ_only_in_case() {
    let document = Document::parse("f", "[heuristic.weights]\nEMPTY = 1\nempty = 2").unwrap();
    let weights = first(&document).table().unwrap()[0];
    assert!(weights.table_as_typed().unwrap().into_iter().map(Entry::typed_key).eq(["EMPTY", "empty"]));
    assert!(weights.table().is_err());
}

#[test]
fn capitals_may_or_may_not_part_the_words_of_a_key() {
    let document = Document::parse("f", "maxInCorner = 1\nDepthOffset = 1\ncutOff = 1").unwrap();
    assert!(document.entries().map(Entry::key).eq(["max_in_corner", "depth_offset", "cutoff"]));
}

#[test]
fn a_path_whose_backslashes_became_escapes_is_refused() {
    let read = |value: &str| first(&Document::parse("f", &format!("a = {value}")).unwrap()).text();
    for path in [r#""target\release\bot.exe""#, r#""bots\new.py""#, r#""C:\temp (2)\bot""#] {
        assert!(read(path).unwrap_err().advice().unwrap().contains("single quotes"), "{path}");
    }
    for text in [r"'target\release'", r#""a\\run""#, r#""\t""#, r#""%d\n""#, r#""read line\necho 1""#] {
        assert!(read(text).is_ok(), "{text}");
    }
}
