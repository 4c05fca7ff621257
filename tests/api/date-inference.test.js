// Dates in several languages, and the order of their numbers.
import assert from "node:assert/strict";
import { test } from "node:test";
import { open, role } from "../../dist/lib/index.js";

/** Returns the time of each of `dates` to the minute, and the option of each problem. */
async function parseDates(dates, options) {
  const bag = await open(
    dates.map((date) => ({ rating: 4, date })),
    options,
  );
  const [times, { problems }] = [await bag.map(role("time")).compute(), await bag.source()];
  await bag.close();
  return {
    times: times.map((time) => time && new Date(time).toISOString().slice(0, 16)),
    problems: problems.map(({ code, option }) => option ?? code),
  };
}

test("month names and afternoon hours are read in many languages", async () => {
  const dates = [
    "7 Ekim 2023 ÖS 3:05",
    "7 października 2023, 15:05",
    "7. října 2023 15:05",
    "7. lokakuuta 2023 klo 15.05",
    "7 жовтня 2023 р. 15:05",
    "7 octobre 2023 à 15h05",
    "7 de octubre de 2023, 3:05 p. m.",
    "2023年10月7日下午3:05",
    "2023年10月7日(土) 午後3時05分",
    "2023. 10. 7. 오후 3:05",
    "2023-10-07 PM 3:05",
    "Rezension vom 7. Oktober 2023 um 15:05",
    "23年10月7日 15:05",
  ];
  const { times } = await parseDates([...dates, "Oct 7, 2023 3 PM", "2023/10/7 上午12:30"]);
  const expected = [...dates.map(() => "2023-10-07T15:05"), "2023-10-07T15:00", "2023-10-07T00:30"];
  assert.deepEqual(times, expected);
});

test("a day before an unknown month is not read as a month", async () => {
  const { times, problems } = await parseDates(["2023-10-07", "3 Machi 2023"]);
  assert.deepEqual([times[1], problems], [null, ["odd-time"]]);
});

test("a two-digit year is found from all dates, or is reported as ambiguous", async () => {
  const days = ["02", "05", "11", "14", "19", "23", "28"];
  const expected = { times: days.map((day) => `2022-03-${day}T00:00`), problems: [] };
  for (const format of ["22.03.D", "22/03/D", "D.03.22", "D-03-22", "03/D/22"]) {
    assert.deepEqual(
      await parseDates(days.map((day) => format.replace("D", day))),
      expected,
      format,
    );
  }
  const dates = ["22.03.14", "21.04.15"];
  assert.deepEqual(await parseDates(dates), {
    times: [null, null],
    problems: ["yearFirst", "yearFirst"],
  });
  for (const [options, time] of [
    [{ yearFirst: true }, "2022-03-14T00:00"],
    [{ yearFirst: false }, "2014-03-22T00:00"],
    [{ dayFirst: true }, "2014-03-22T00:00"],
  ]) {
    assert.equal((await parseDates(dates, options)).times[0], time);
  }
});
