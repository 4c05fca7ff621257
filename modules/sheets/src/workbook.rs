//! Opens a workbook and reads its sheets.

use std::io::Cursor;

use calamine::{
    Error, Ods, OdsError, Reader, SheetType, SheetVisible, Sheets, Xls, XlsError, Xlsb, Xlsx,
    XlsxError,
};
use zip::ZipArchive;

use crate::events::{Event, EventSlot};
use crate::sheet::Sheet;

type Workbook<'a> = Sheets<Cursor<&'a [u8]>>;

/// Some tens of milliseconds of XML.
const CELLS_PER_STEP: usize = 20_000;
const MAX_HEAP_GROWTH_BYTES: u64 = 1 << 30;

pub(crate) async fn convert(file: &[u8], events: &EventSlot) {
    let (event, reason) = match send_sheets(file, events).await {
        Ok(event) => (event, String::new()),
        Err(Error::Xlsx(XlsxError::Password))
        | Err(Error::Xls(XlsError::Password))
        | Err(Error::Ods(OdsError::Password)) => (Event::Encrypted, String::new()),
        Err(error) => (Event::Corrupt, error.to_string()),
    };
    events.send(event, reason).await;
}

async fn send_sheets(file: &[u8], events: &EventSlot) -> Result<Event, Error> {
    let Some(mut workbook) = open(file, events).await? else { return Ok(Event::NoWorkbook) };
    let format = match workbook {
        Sheets::Xls(_) => "xls",
        Sheets::Xlsx(_) => "xlsx",
        Sheets::Xlsb(_) => "xlsb",
        Sheets::Ods(_) => "ods",
    };
    events.send(Event::Format, format).await;
    let mut sheets = Vec::new();
    for metadata in workbook.sheets_metadata().to_vec() {
        if metadata.visible != SheetVisible::Visible {
            events.send(Event::HiddenSheet, metadata.name).await;
        } else if metadata.typ == SheetType::WorkSheet {
            sheets.push((read_sheet(&mut workbook, &metadata.name, events).await?, metadata.name));
        }
    }
    sheets.retain(|(sheet, _)| !sheet.is_empty());

    let start = if sheets.len() == 1 { Event::OnlySheet } else { Event::Sheet };
    for (sheet, name) in sheets {
        events.send(start, name).await;
        for rows in sheet.into_csv() {
            events.send(Event::Csv, rows).await;
        }
        events.send(Event::SheetEnd, "").await;
    }
    Ok(Event::Done)
}

/// Chooses the reader by the file's parts. Trying each in turn would lose the right one's error.
async fn open<'a>(file: &'a [u8], events: &EventSlot) -> Result<Option<Workbook<'a>>, Error> {
    let bytes = Cursor::new(file);
    if !file.starts_with(b"PK") {
        // An encrypted xlsx is wrapped in the container that xls uses.
        if let Err(error @ XlsxError::Password) = Xlsx::new(bytes.clone()) {
            return Err(error.into());
        }
        return match Xls::new(bytes) {
            Err(XlsError::Cfb(error)) if error.to_string().contains("stream") => Ok(None),
            other => Ok(Some(Sheets::Xls(other?))),
        };
    }

    let mut zip = ZipArchive::new(bytes.clone()).map_err(XlsxError::Zip)?;
    let size = (0..zip.len()).filter_map(|i| Some(zip.by_index_raw(i).ok()?.size()));
    let size = size.fold(0, u64::saturating_add);
    events.send(Event::UncompressedSize, size.to_string()).await;
    grow_heap(size);

    let has_part = |part| zip.index_for_name(part).is_some();
    Ok(if has_part("xl/workbook.bin") {
        Some(Sheets::Xlsb(Xlsb::new(bytes)?))
    } else if has_part("mimetype") {
        match Ods::new(bytes) {
            Err(OdsError::InvalidMime(_)) => None,
            other => Some(Sheets::Ods(other?)),
        }
    } else if has_part("word/document.xml") || has_part("ppt/presentation.xml") {
        None
    } else {
        Some(Sheets::Xlsx(Xlsx::new(bytes)?))
    })
}

/// By default the heap grows in steps of 64 KB, and each step triggers a garbage collection in the
/// host. The memory freed here stays in the heap, and costs nothing until it is used.
fn grow_heap(bytes: u64) {
    let mut buffer = Vec::<u8>::new();
    _ = buffer.try_reserve_exact(bytes.min(MAX_HEAP_GROWTH_BYTES) as usize);
    std::hint::black_box(buffer);
}

async fn read_sheet(
    workbook: &mut Workbook<'_>,
    name: &str,
    events: &EventSlot,
) -> Result<Sheet, Error> {
    let mut sheet = Sheet::default();
    if let Sheets::Xlsx(xlsx) = workbook {
        let mut cells = xlsx.worksheet_cells_reader(name)?;
        for count in 1.. {
            let Some(cell) = cells.next_cell()? else { break };
            sheet.set_borrowed(cell.get_position(), cell.get_value());
            if count % CELLS_PER_STEP == 0 {
                events.send(Event::Busy, "").await;
            }
        }
    } else {
        let range = workbook.worksheet_range(name)?;
        let (top, left) = range.start().unwrap_or_default();
        for (row, column, value) in range.used_cells() {
            sheet.set((top + row as u32, left + column as u32), value);
        }
    }
    Ok(sheet)
}
