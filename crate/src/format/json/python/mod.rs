//! Python literals, as `repr` and `pprint` write them. They are translated to JSON and never run.

mod rewrite;

pub(in crate::format) use self::rewrite::to_json;
use self::rewrite::translate;
use crate::format::{Boundary, Edges, Format};

/// [`Format::find_record_boundary`] in Python literals whose translation has the JSON `format`.
pub(in crate::format) fn find_record_boundary(
    format: &dyn Format,
    python: &[u8],
    min_offset: usize,
    edges: &Edges,
) -> Option<Boundary> {
    let (mut json, mut points) = (Vec::new(), Vec::new());
    translate(python, &mut json, &mut |point| points.push(point));
    if !edges.last {
        // The text after the last point may translate differently once there is more of it.
        json.truncate(points.last()?.json_offset);
    }
    let mut points =
        points.into_iter().skip_while(|point| point.python_offset < min_offset).peekable();
    let (mut end, mut edges) = (0, edges.clone());
    // After an invalid record, the next can seem to end inside a string, which is no boundary.
    loop {
        let boundary =
            format.find_record_boundary(&json[end..], points.peek()?.json_offset - end, &edges)?;
        end += boundary.offset;
        (edges.first, edges.json_path) = (false, boundary.json_path);
        while points.next_if(|point| point.json_offset < end).is_some() {}
        if let Some(point) = points.next_if(|point| point.json_offset == end) {
            return Some(Boundary { offset: point.python_offset, json_path: edges.json_path });
        }
    }
}
