// From a field to its value, or to the problem with it.

// A number, after any "<" or ">", and then whatever follows it.
var NUMBER = /^(?:[<>]=?|[\u2264\u2265])? ?([+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[+-]?\d+)?) ?(.*)$/i;
var DATE = /^(\d{4}-\d\d-\d\d)(?:[ T](\d\d:\d\d)(:\d\d)?)?$/;

function readNumber(column, text) {
  var found = NUMBER.exec(text.replace(/[\u2212\u2013]/, "-"));
  var value = found ? Number(found[1].replace(",", ".")) : NaN;
  if (!(Math.abs(value) < 1e307) || column.units.indexOf(found[2].toLowerCase()) < 0) {
    return { problem: words.notNumber };
  }
  // 1,000 and 1.000 are a thousand in some places, and one in others.
  var mark = /^[+-]?[1-9]\d?\d?([.,])\d{3}$/.exec(found[1]);
  if (mark && (1.5).toLocaleString().indexOf(mark[1]) < 0) return { problem: words.twoWays };
  return { value: column.missingCodes.indexOf(value) < 0 ? value : null };
}

function readDate(column, text) {
  var found = DATE.exec(text) || [];
  var moment = new Date(found[1] + "T" + (found[2] || "00:00") + (found[3] || ":00") + "Z");
  var real = !isNaN(moment) && moment.toISOString().slice(0, 10) === found[1];  // not 30 February
  return real ? { value: moment / 86400000 } : { problem: words.notDate };
}

function readText(column, text) {
  var value = { text: text, key: text.toLowerCase(), level: text.toLowerCase() };
  var unreadable = column.isReading && isNaN(OF_TWO.part(value, 1));
  return unreadable ? { problem: words.notReading } : { value: value };
}

// The value is undefined if it is not entered, and null if it was not measured.
function readField(column, field) {
  if (field.querySelector(".unmeasured input").checked) return { value: null };
  if (column.choices) {
    var picked = field.querySelector("[data-choice]:checked");
    return picked ? { value: column.choices[picked.getAttribute("data-choice")] } : {};
  }
  var text = field.querySelector("[name]").value.replace(/\s+/g, " ").trim();
  var blanks = data.blanks[column.kind].concat(column.missingWords);
  if (!text) return {};
  if (blanks.indexOf(text.toLowerCase()) >= 0) return { value: null };
  var read = { number: readNumber, date: readDate, text: readText }[column.kind](column, text);
  return read.problem ? { problem: say(read.problem, { name: column.label, text: text }) } : read;
}

// A value unlike any that the model learnt from is still scored, and is flagged.
function flagOf(column, value) {
  if (value === undefined) return "";
  if (value === null) return column.flags.blank;
  var known = typeof value === "number"
    ? column.range && value >= column.range[0] && value <= column.range[1]
    : column.levels && column.levels.indexOf(value.level) >= 0;
  return known ? "" : column.flags.odd;
}
