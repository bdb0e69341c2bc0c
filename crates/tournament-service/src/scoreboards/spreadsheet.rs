//! CSV as spreadsheets read it.

/// Without it, Excel takes the file for the machine's own code page.
pub const BYTE_ORDER_MARK: char = '\u{feff}';

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

pub fn row(cells: impl IntoIterator<Item = String>) -> String {
    cells.into_iter().collect::<Vec<_>>().join(",") + "\r\n"
}

/// A cell that stays text. Quotes alone would not stop a formula, a number or a date.
pub fn text(value: &str) -> String {
    let guard = if is_plain(value) { "" } else { "'" };
    // Where a spreadsheet splits at semicolons, whatever follows one begins a cell.
    let value = value.replace('"', "\"\"").replace([';', '\t'], ",");
    format!("\"{guard}{value}\"")
}

fn is_plain(value: &str) -> bool {
    let value = value.to_lowercase();
    let word = value
        .split(|c: char| !c.is_alphabetic())
        .next()
        .unwrap_or_default();
    let is_month = word.len() >= 3 && MONTHS.iter().any(|month| month.starts_with(word));
    let is_date = is_month && value.contains(|c: char| c.is_ascii_digit());
    value.is_empty() || !(word.is_empty() || is_date || matches!(&*value, "true" | "false"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_a_spreadsheet_would_convert_gets_an_apostrophe() {
        for name in [
            "=1+1", "+ada", "-ada", "@ada", " =1", "007", "1e5", "Mar-1", "sept2", "TRUE", "＝1",
        ] {
            assert_eq!(text(name), format!("\"'{name}\""));
        }
        for name in ["ada", "Mark7", "May", "李明", "a,b", ""] {
            assert_eq!(text(name), format!("\"{name}\""));
        }
        assert_eq!(text("a\",=1;=2"), "\"a\"\",=1,=2\"");
    }
}
