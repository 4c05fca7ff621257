//! Workbooks to CSV in bounded steps, for `www/lib/io/containers/workbook.ts`.
//!
//! The caller fills the memory from [`allocate`], [`open`]s it, and calls [`next`] until the event
//! is a final one. Nothing is freed: each workbook has its own instance of the module.

mod events;
mod sheet;
mod workbook;

use std::pin::Pin;
use std::task::{Context, Waker};

use events::{Event, EventSlot};

/// A conversion in progress.
pub struct Converter {
    task: Pin<Box<dyn Future<Output = ()>>>,
    events: &'static EventSlot,
}

/// Allocates the buffer for a file of `length` bytes.
#[unsafe(no_mangle)]
pub extern "C" fn allocate(length: usize) -> *mut u8 {
    vec![0; length].leak().as_mut_ptr()
}

/// Starts converting a file.
///
/// # Safety
/// `file` came from [`allocate`] with this `length`, and is not written to again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn open(file: *const u8, length: usize) -> Box<Converter> {
    // SAFETY: by the contract above, this is a leaked vector's whole content.
    let file = unsafe { std::slice::from_raw_parts(file, length) };
    let events = Box::leak(Box::default());
    Box::new(Converter { task: Box::pin(workbook::convert(file, events)), events })
}

/// Runs up to the next event.
#[unsafe(no_mangle)]
pub extern "C" fn next(converter: &mut Converter) -> Event {
    _ = converter.task.as_mut().poll(&mut Context::from_waker(Waker::noop()));
    converter.events.event.get()
}

/// The address of the last event's payload.
#[unsafe(no_mangle)]
pub extern "C" fn payload(converter: &Converter) -> *const u8 {
    converter.events.payload.borrow().as_ptr()
}

/// The length of the last event's payload.
#[unsafe(no_mangle)]
pub extern "C" fn payload_length(converter: &Converter) -> usize {
    converter.events.payload.borrow().len()
}
