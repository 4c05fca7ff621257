//! Writes CSV that round-trips, and that a spreadsheet does not evaluate as formulas.

use std::borrow::Cow;

use csv_core::{Writer, WriterBuilder};
use serde::{Deserialize, Serialize};

use crate::common::error::Result;
use crate::expr::Expr;
use crate::plan::PartitionView;
use crate::value::Value;

/// The columns and dialect of a CSV file.
#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "CsvLayout"))]
#[serde(rename_all = "camelCase")]
pub struct Csv {
    /// Each column's header and values.
    pub columns: Vec<(String, Expr)>,
    pub delimiter: u8,
    /// Whether an apostrophe goes before text that a spreadsheet would evaluate as a formula.
    pub guard_formulas: bool,
}

impl Csv {
    /// A line for each of the view's records. Nested values are written as JSON.
    pub(super) fn write(&self, view: Option<&PartitionView>, with_header: bool) -> Result<Vec<u8>> {
        let (mut writer, mut output) =
            (WriterBuilder::new().delimiter(self.delimiter).build(), vec![]);
        if with_header && !self.columns.is_empty() {
            let mut headers = self.columns.iter().map(|(header, _)| header.as_str().into());
            self.write_line(&mut headers, &mut writer, &mut output);
        }
        let Some(view) = view else { return Ok(output) };
        let columns = self.columns.iter().map(|(_, expr)| view.column(expr));
        let columns = columns.collect::<Result<Vec<_>>>()?;
        for row in 0..view.len() {
            self.write_line(
                &mut columns.iter().map(|column| column.get(row)),
                &mut writer,
                &mut output,
            );
        }
        Ok(output)
    }

    fn write_line(
        &self,
        cells: &mut dyn Iterator<Item = Value>,
        writer: &mut Writer,
        output: &mut Vec<u8>,
    ) {
        for (index, cell) in cells.enumerate() {
            if index > 0 {
                append_with(output, 0, |buffer| writer.delimiter(buffer).1);
            }
            let text = self.format_cell(cell);
            append_with(output, text.len(), |buffer| writer.field(text.as_bytes(), buffer).2);
        }
        append_with(output, 0, |buffer| writer.terminator(buffer).1);
    }

    fn format_cell<'a>(&self, cell: Value<'a>) -> Cow<'a, str> {
        match cell {
            Value::Null => "".into(),
            Value::Text(text) if self.guard_formulas && is_formula(&text) => {
                format!("'{text}").into()
            }
            Value::Text(text) => text,
            other => other.to_string().into(),
        }
    }
}

fn is_formula(text: &str) -> bool {
    let is_number = || Value::from(text).as_number().is_some();
    text.starts_with(['\t', '\r'])
        || text.trim_start().starts_with(['=', '+', '-', '@']) && !is_number()
}

/// Gives `write` a buffer for `length` bytes, even if all need escaping, and keeps the used part.
fn append_with(output: &mut Vec<u8>, length: usize, write: impl FnOnce(&mut [u8]) -> usize) {
    let start = output.len();
    output.resize(start + 2 * length + 4, 0);
    let written = write(&mut output[start..]);
    output.truncate(start + written);
}
