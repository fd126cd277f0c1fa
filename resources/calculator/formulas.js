// New columns, worked out from their trees. Texts are equal when their keys are.

var DAY = 86400;

// To the nearest whole number, and a half to the even one.
function rint(x) {
  var near = Math.round(x);
  return near - x === 0.5 && near % 2 ? near - 1 : near;
}

// A sum this small beside its first term is only rounding.
function sum(a, b) {
  return Math.abs(a + b) < 1e-14 * Math.abs(a) ? 0 : a + b;
}

function inCalendar(days) {
  return days >= -719162 && days < 2932897;
}

// Calendar months and the share of the next. A month after 31 January is February's last day.
function months(start, end) {
  if (!inCalendar(start) || !inCalendar(end)) return NaN;
  var first = new Date(Math.floor(start) * DAY * 1000);
  var last = new Date(Math.floor(end) * DAY * 1000);
  function later(count) {
    var day = new Date(0);
    day.setUTCFullYear(first.getUTCFullYear(), first.getUTCMonth() + count + 1, 0);
    return day.setUTCDate(Math.min(first.getUTCDate(), day.getUTCDate()));
  }
  var whole = 12 * (last.getUTCFullYear() - first.getUTCFullYear());
  whole += last.getUTCMonth() - first.getUTCMonth();
  if (later(whole) > last) whole--;
  return whole + (last - later(whole)) / (later(whole + 1) - later(whole));
}

var OF_ONE = {
  log: Math.log,
  exp: Math.exp,
  abs: Math.abs,
  floor: Math.floor,
  round: function (x) { return x < 0 ? Math.ceil(x - 0.5) : Math.floor(x + 0.5); },
  tidy: function (x) {  // to 12 digits
    var decimals = 11 - x.toExponential().split("e")[1], scale = Number("1e" + decimals);
    return decimals >= 0 && decimals <= 22 ? rint(x * scale) / scale : x;
  }
};

var OF_TWO = {
  add: sum,
  subtract: function (a, b) { return sum(a, -b); },
  multiply: function (a, b) { return a * b; },
  divide: function (a, b) { return a / b; },
  power: Math.pow,
  min: Math.min,
  max: Math.max,
  less: function (a, b) { return +(a < b); },
  at_most: function (a, b) { return +(a <= b); },
  days: function (a, b) { return rint((b - a) * DAY) / DAY; },
  months: months,
  part: function (reading, which) {  // of 120/80
    var number = "([0-9]{1,15}(?:[.,][0-9]{1,15})?)";
    var pattern = "^" + number + " ?[/\\\\\uff0f] ?" + number + "[^0-9/]*$";
    var found = RegExp(pattern).exec(reading.text);
    return found ? Number(found[which].replace(",", ".")) : NaN;
  }
};

function evaluate(node, values) {
  if (node.op === "column") return values[node.value];
  if (node.op === "constant") return node.value;
  var args = node.args.map(function (arg) { return evaluate(arg, values); });
  if (args.indexOf(undefined) >= 0) return undefined;  // it waits for all of its inputs
  var known = args.filter(function (arg) { return arg !== null; });
  if (node.op === "isblank") return +!known.length;
  if (node.op === "firstknown") return known.length ? known[0] : null;
  if (node.op === "if") {
    var at = 0;
    while (at + 1 < args.length && args[at] === 0) at += 2;
    return at + 1 === args.length ? args[at] : args[at] === 1 ? args[at + 1] : null;
  }
  if (known.length < args.length) return null;
  if (node.op === "equal") {
    var keys = args.map(function (arg) { return typeof arg === "number" ? arg : arg.key; });
    return +(keys.lastIndexOf(keys[0]) > 0);
  }
  var result = OF_ONE[node.op] ? OF_ONE[node.op](args[0]) : args.reduce(function (a, b) {
    return OF_TWO[node.op](a, b);
  });
  return isFinite(result) ? result : null;
}

// Each new column takes the next slot, after the inputs and the new columns before it.
function addNewColumns(derived, values) {
  derived.forEach(function (column) {
    var value = evaluate(column.tree, values);
    values.push(column.kind === "date" && value && !inCalendar(value) ? null : value);
  });
}
