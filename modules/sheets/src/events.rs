//! The events of a conversion. It is an `async fn` only so that it can suspend in the middle
//! of a sheet, where calamine's cell reader borrows the workbook.

use std::cell::{Cell, RefCell};
use std::future::poll_fn;
use std::task::Poll;

/// A point at which the conversion suspends. `Done` and those after it are final.
#[derive(Clone, Copy, Default)]
#[repr(u32)]
pub enum Event {
    /// Some cells were read.
    #[default]
    Busy,
    /// The workbook is about to be decompressed to this many bytes, in decimal.
    UncompressedSize,
    /// The workbook has this format: `xlsx`, `xlsb`, `xls` or `ods`.
    Format,
    /// The sheet of this name is hidden, and is skipped.
    HiddenSheet,
    /// The sheet of this name starts.
    Sheet,
    /// The one sheet with values starts.
    OnlySheet,
    /// Rows of the current sheet.
    Csv,
    /// The current sheet has no more rows.
    SheetEnd,
    /// There are no more sheets.
    Done,
    /// The workbook needs a password.
    Encrypted,
    /// The file is another kind of office document.
    NoWorkbook,
    /// The workbook is corrupt, for this reason.
    Corrupt,
}

#[derive(Default)]
pub(crate) struct EventSlot {
    pub event: Cell<Event>,
    pub payload: RefCell<Vec<u8>>,
}

impl EventSlot {
    /// Suspends until the caller polls again.
    pub async fn send(&self, event: Event, payload: impl Into<Vec<u8>>) {
        self.event.set(event);
        self.payload.replace(payload.into());
        let mut is_resumed = false;
        poll_fn(|_| {
            if std::mem::replace(&mut is_resumed, true) { Poll::Ready(()) } else { Poll::Pending }
        })
        .await;
    }
}
