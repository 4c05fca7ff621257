//! A sheet's values, and their CSV.

use std::collections::BTreeSet;
use std::fmt::{self, Write};
use std::ops::Range;

use calamine::{Data, DataRef, ExcelDateTime};

const CHUNK_BYTES: usize = 1 << 20;

struct Cell {
    row: u32,
    column: u32,
    text: Range<usize>,
}

/// The cells that hold a value. They are gathered before any row is written, since the size that a
/// sheet declares is often wrong and only the cells tell which columns are in use.
#[derive(Default)]
pub(crate) struct Sheet {
    cells: Vec<Cell>,
    columns: BTreeSet<u32>,
    text: String,
}

impl Sheet {
    pub fn set(&mut self, position: (u32, u32), value: &Data) {
        self.write(position, |text| match value {
            Data::DateTime(time) => write_time(text, time),
            Data::DurationIso(duration) => match parse_iso_duration(duration) {
                Some(seconds) => write_duration(text, seconds),
                None => text.write_str(duration),
            },
            // Plain digits would be read as an exact integer.
            Data::Float(number) if number.abs() >= 2_f64.powi(53) => write!(text, "{number:e}"),
            other => write!(text, "{other}"),
        });
    }

    /// As `set`, but faster for text and whole numbers, which nearly all cells hold.
    pub fn set_borrowed(&mut self, position: (u32, u32), value: &DataRef) {
        match *value {
            DataRef::String(ref owned) => self.write(position, |text| text.write_str(owned)),
            DataRef::SharedString(shared) => self.write(position, |text| text.write_str(shared)),
            DataRef::Float(number) if number == f64::from(number as i32) => {
                self.write(position, |text| write!(text, "{}", number as i32));
            }
            _ => self.set(position, &value.clone().into()),
        }
    }

    fn write(
        &mut self,
        (row, column): (u32, u32),
        format: impl FnOnce(&mut String) -> fmt::Result,
    ) {
        let start = self.text.len();
        _ = format(&mut self.text);
        if self.text.len() > start {
            self.cells.push(Cell { row, column, text: start..self.text.len() });
            self.columns.insert(column);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.cells.is_empty()
    }

    /// Chunks of whole rows. Empty columns are left out; an empty row is an empty line.
    pub fn into_csv(mut self) -> impl Iterator<Item = Vec<u8>> {
        self.cells.sort_by_key(|cell| (cell.row, cell.column));
        self.cells.dedup_by_key(|cell| (cell.row, cell.column));
        let mut cells = self.cells.into_iter().peekable();
        let mut row = 0;
        std::iter::from_fn(move || {
            let mut chunk = Vec::new();
            while chunk.len() < CHUNK_BYTES
                && let Some(next) = cells.peek()
            {
                if row < next.row {
                    chunk.push(b'\n');
                    row += 1;
                    continue;
                }
                // Making a writer takes longer than writing a row, so one serves a run of rows.
                let mut writer = csv::Writer::from_writer(&mut chunk);
                while writer.get_ref().len() < CHUNK_BYTES
                    && cells.peek().is_some_and(|next| next.row == row)
                {
                    let fields = self.columns.iter().map(|&column| {
                        let cell = cells.next_if(|cell| (cell.row, cell.column) == (row, column));
                        cell.map_or("", |cell| &self.text[cell.text])
                    });
                    writer.write_record(fields).ok()?;
                    row = row.saturating_add(1);
                }
            }
            (!chunk.is_empty()).then_some(chunk)
        })
    }
}

/// ISO 8601, with no more parts than the value has. A duration or a time of day is `hh:mm:ss`.
fn write_time(text: &mut String, time: &ExcelDateTime) -> fmt::Result {
    if time.is_duration() || time.as_f64() < 1.0 {
        return write_duration(text, time.as_f64() * 86_400.0);
    }
    let (year, month, day, hour, minute, second, milli) = time.to_ymd_hms_milli();
    write!(text, "{year:04}-{month:02}-{day:02}")?;
    if (hour, minute, second, milli) != (0, 0, 0, 0) {
        write!(text, "T{hour:02}:{minute:02}:{second:02}")?;
    }
    if milli != 0 {
        write!(text, ".{milli:03}")?;
    }
    Ok(())
}

fn write_duration(text: &mut String, seconds: f64) -> fmt::Result {
    let sign = if seconds < 0.0 { "-" } else { "" };
    let seconds = seconds.abs().round() as u64;
    write!(text, "{sign}{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
}

/// The seconds in a duration such as `PT18H30M00S`, the form in which ODS stores times of day.
/// `None` for years and months, which have no fixed length.
fn parse_iso_duration(duration: &str) -> Option<f64> {
    let (sign, fields) = duration.split_once('P')?;
    let (date, time) = fields.split_once('T').unwrap_or((fields, ""));
    let mut seconds = 0.0;
    if !date.is_empty() {
        seconds += date.strip_suffix('D')?.parse::<f64>().ok()? * 86_400.0;
    }
    let mut rest = time;
    for (unit, unit_seconds) in [('H', 3600.0), ('M', 60.0), ('S', 1.0)] {
        if let Some((count, after)) = rest.split_once(unit) {
            seconds += count.parse::<f64>().ok()? * unit_seconds;
            rest = after;
        }
    }
    Some(if sign == "-" { -seconds } else { seconds })
}
