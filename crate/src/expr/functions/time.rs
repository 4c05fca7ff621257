//! Time functions. A time is milliseconds since 1970, in UTC.

use jiff::civil::Date;

use super::arithmetic::map_numbers;
use super::text::text_value;
use super::{Definition, Function};
use crate::common::error::{Code, Result};
use crate::expr::{Evaluator, Expr};
use crate::table::Column;
use crate::value::Value;
use crate::value::date::{self, DAY, HOUR, MINUTE};
use crate::value::time::ParsedTime;

pub(super) const FUNCTIONS: &[Definition] = &[
    Definition::with_options("toTime", 1..=1, |name, options| {
        let day_first = options.get(0).as_number().map(|flag| flag == 1.0);
        let function = Function::new(name, move |evaluator, arguments| {
            parse_times(evaluator, &arguments[0], day_first)
        });
        Ok(function.cached().with_time_result(true))
    }),
    Definition::with_options("truncate", 1..=1, |name, options| {
        let truncate = find_truncation(&options.text(0))?;
        let function = Function::new(name, move |evaluator, arguments| {
            map_numbers(evaluator, arguments, &truncate)
        });
        Ok(function.with_time_result(true))
    }),
    Definition::new("year", 1..=1, |evaluator, arguments| {
        map_dates(evaluator, arguments, Date::year)
    }),
    Definition::new("month", 1..=1, |evaluator, arguments| {
        map_dates(evaluator, arguments, |date| date.month().into())
    }),
    Definition::new("day", 1..=1, |evaluator, arguments| {
        map_dates(evaluator, arguments, |date| date.day().into())
    }),
    Definition::new("weekday", 1..=1, |evaluator, arguments| {
        map_dates(evaluator, arguments, |date| date.weekday().to_monday_one_offset().into())
    }),
    Definition::new("hour", 1..=1, |evaluator, arguments| {
        map_numbers(evaluator, arguments, &|time| (time / HOUR).floor().rem_euclid(24.0))
    }),
    Definition::new("minute", 1..=1, |evaluator, arguments| {
        map_numbers(evaluator, arguments, &|time| (time / MINUTE).floor().rem_euclid(60.0))
    }),
    Definition::new("toDate", 1..=1, |evaluator, arguments| {
        let format =
            |time| date::from_timestamp(time).map(date::format_iso).map_or(Value::Null, text_value);
        evaluator.numbers(&arguments[0]).into_iter().map(format).collect()
    }),
];

fn map_dates(
    evaluator: &Evaluator,
    arguments: &[Expr],
    get_component: fn(Date) -> i16,
) -> Column<'static> {
    map_numbers(evaluator, arguments, &|time| {
        date::from_timestamp(time).map_or(f64::NAN, |date| get_component(date).into())
    })
}

fn parse_times(evaluator: &Evaluator, expr: &Expr, day_first: Option<bool>) -> Column<'static> {
    let column = evaluator.column(expr);
    let (mut times, mut ambiguous) = (Vec::with_capacity(column.len()), None);
    for value in column.iter() {
        let parsed = ParsedTime::parse(&value);
        let time = parsed.resolve(day_first);
        ambiguous = ambiguous.or((time.is_none() && parsed.is_time()).then_some(value));
        times.push(time.unwrap_or(f64::NAN));
    }
    if let Some(example) = ambiguous {
        let message = format!(
            "{} gives {example}, where the day or the month could come first. \
             Specify which with .toTime({{ dayFirst }})",
            expr.describe()
        );
        evaluator.record_error(Code::WrongType.with_message(message));
    }
    evaluator.record_coercions(expr, "dates or Unix times", &column, &|row| !times[row].is_nan());
    Column::Numbers(times)
}

fn find_truncation(unit: &str) -> Result<fn(f64) -> f64> {
    // 1970 began on a Thursday.
    const MONDAY: f64 = 4.0 * DAY;
    Ok(match unit {
        "minute" => |time| time - time.rem_euclid(MINUTE),
        "hour" => |time| time - time.rem_euclid(HOUR),
        "day" => |time| time - time.rem_euclid(DAY),
        "week" => |time| time - (time - MONDAY).rem_euclid(7.0 * DAY),
        "month" => |time| truncate_to_months(time, 1),
        "quarter" => |time| truncate_to_months(time, 3),
        "year" => |time| truncate_to_months(time, 12),
        _ => {
            let units = "year, quarter, month, week, day, hour or minute";
            return Err(
                Code::InvalidArgument.with_message(format!("truncate takes {units}, not {unit:?}"))
            );
        }
    })
}

fn truncate_to_months(time: f64, months: i8) -> f64 {
    let get_first_day =
        |day: Date| date::to_timestamp(day.year(), (day.month() - 1) / months * months + 1, 1);
    date::from_timestamp(time).and_then(get_first_day).unwrap_or(f64::NAN)
}
