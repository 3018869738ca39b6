//! Aligned columns for a terminal.

use std::fmt;

pub(crate) struct Table {
    right: Vec<bool>,
    rows: Vec<Vec<String>>,
}

impl Table {
    /// A heading that starts with `>` is that of a column aligned to the right.
    pub fn new(headings: &[&str]) -> Table {
        let right = headings.iter().map(|heading| heading.starts_with('>')).collect();
        Table { right, rows: vec![headings.iter().map(|heading| heading.trim_start_matches('>').into()).collect()] }
    }

    /// Control characters in users' names are shown as escapes, so that they cannot drive the terminal.
    pub fn row(&mut self, cells: impl IntoIterator<Item = String>) {
        let visible =
            |cell: String| if cell.contains(char::is_control) { cell.escape_debug().to_string() } else { cell };
        self.rows.push(cells.into_iter().map(visible).collect());
    }
}

/// A cell that may have nothing to show.
pub(crate) fn cell(value: Option<impl fmt::Display>) -> String {
    value.map_or("-".into(), |value| value.to_string())
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width =
            |column: usize| self.rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.chars().count()).max();
        let widths: Vec<usize> = (0..self.right.len()).map(|column| width(column).unwrap_or(0).min(200)).collect();
        for row in &self.rows {
            let cells = row.iter().zip(&widths).zip(&self.right);
            let padded: Vec<_> = cells
                .map(
                    |((cell, &width), &right)| {
                        if right { format!("{cell:>width$}") } else { format!("{cell:<width$}") }
                    },
                )
                .collect();
            writeln!(f, "{}", padded.join("  ").trim_end())?;
        }
        Ok(())
    }
}
