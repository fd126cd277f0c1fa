// Reads the fields, and shows what the model says. Text only ever goes in as text.

var data = JSON.parse(byId("model").textContent), words = data.words;
var MOST_REASONS = 5;

function byId(id) {
  return document.getElementById(id);
}

function all(selector, parent) {
  return [].slice.call((parent || document).querySelectorAll(selector));
}

function say(sentence, fields) {
  return sentence.replace(/\{(\w+)\}/g, function (_, name) { return fields[name]; });
}

function append(parent, tag, text, look) {
  var child = parent.appendChild(document.createElement(tag));
  child.textContent = text;
  child.className = look || "";
  return child;
}

// To three digits, and never rounded to none or all.
function percent(share) {
  var digits = 3;
  while (digits < 15 && share < 1 && Number((100 * share).toPrecision(digits)) === 100) digits++;
  return Number((100 * share).toPrecision(digits)) + "\u00a0%";
}

function readNumber(column, text) {
  var plain = text.replace(/[\u2212\u2013]/, "-");
  var found = /^(?:[<>]=?|[\u2264\u2265])? ?([+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[+-]?\d+)?) ?(.*)$/i.exec(plain);
  var value = found ? Number(found[1].replace(",", ".")) : NaN;
  if (!(Math.abs(value) < 1e307) || column.units.indexOf(found[2].toLowerCase()) < 0) {
    return { problem: words.notNumber };
  }
  // 1,000 and 1.000 are a thousand in some places, and one in others.
  var mark = /^[+-]?[1-9]\d?\d?([.,])\d{3}$/.exec(found[1]);
  if (mark && (1.5).toLocaleString().indexOf(mark[1]) < 0) return { problem: words.twoWays };
  return { value: column.missingCodes.indexOf(value) < 0 ? value : null };
}

function readDate(text) {
  var found = /^(\d{4}-\d\d-\d\d)(?:[ T](\d\d:\d\d)(:\d\d)?)?$/.exec(text);
  var moment = found && new Date(found[1] + "T" + (found[2] || "00:00") + (found[3] || ":00") + "Z");
  var real = moment && !isNaN(moment) && moment.toISOString().slice(0, 10) === found[1];
  return real ? { value: moment / 86400000 } : { problem: words.notDate };
}

// The value is undefined if it is not entered, and null if it was not measured.
function readField(column, field) {
  if (field.querySelector(".unmeasured input").checked) return { value: null };
  if (column.choices) {
    var picked = field.querySelector("[data-choice]:checked");
    return { value: picked ? column.choices[picked.getAttribute("data-choice")] : undefined };
  }
  var text = field.querySelector("[name]").value.replace(/\s+/g, " ").trim();
  var key = text.toLowerCase(), read;
  if (!text) return {};
  if (data.blanks[column.kind].concat(column.missingWords).indexOf(key) >= 0) return { value: null };
  if (column.kind === "text") read = { value: { text: text, key: key, level: key } };
  else read = column.kind === "date" ? readDate(text) : readNumber(column, text);
  if (column.isReading && isNaN(OF_TWO.part({ text: text }, 1))) read = { problem: words.notReading };
  return { value: read.value, problem: read.problem && say(read.problem, { name: column.label, text: text }) };
}

function valueText(column, value) {
  if (value === null) return words.notMeasured;
  if (typeof value !== "number") return value.label || value.text;
  if (column.kind === "date") return new Date(value * 86400000).toISOString().slice(0, 10);
  var choice = (column.choices || []).indexOf(value);
  return choice < 0 ? (Number(value.toPrecision(6)) + " " + column.unit).trim() : column.labels[choice];
}

// A value unlike any that the model learnt from is still scored, and is flagged.
function flagOf(column, value) {
  if (value === undefined) return "";
  if (value === null) return column.flags.blank;
  if (typeof value !== "number") return (column.levels || []).indexOf(value.level) < 0 ? column.flags.odd : "";
  return column.range && value >= column.range[0] && value <= column.range[1] ? "" : column.flags.odd;
}

function showPicture(risk, event) {
  var count = Math.round(100 * risk);
  all("#picture circle").forEach(function (dot, at) { dot.setAttribute("class", at < count ? "event" : ""); });
  var sentence = count === 0 ? words.fewest : count === 100 ? words.most : words.ofHundred;
  byId("hundred").textContent = say(sentence, { count: count, event: event });
}

function showReasons(reasons, values) {
  var felt = reasons.filter(function (reason) { return Math.abs(reason.logOdds) >= 0.005; });
  felt.slice(0, MOST_REASONS).forEach(function (reason) {
    var names = reason.features.map(function (at) {
      var slot = data.model.features[at].slot, column = data.columns[slot];
      return column.label + ": " + valueText(column, values[slot]);
    });
    var up = reason.logOdds > 0, line = append(byId("reasons"), "li", "", up ? "up" : "down");
    var factor = Number(Math.exp(reason.logOdds).toPrecision(3));
    append(line, "span", say(up ? words.raises : words.lowers, { factor: factor }), "way");
    append(line, "span", names.join(" \u00d7 "));
    append(line, "div", "", "bar").style.width = 100 * Math.abs(reason.logOdds / felt[0].logOdds) + "%";
  });
}

function showResult(values) {
  var found = predict(data.model, values), risk = found.risks[found.shown], two = found.risks.length === 2;
  var event = data.titles[found.shown], cutoff = data.model.cutoff;
  byId("risk").textContent = byId("summary").textContent = say(words.risk, { risk: percent(risk), event: event });
  byId("risk").setAttribute("data-value", risk);
  byId("risk").setAttribute("data-class", data.classes[found.shown]);
  var reached = data.boundaries.filter(function (boundary) { return found.risks[data.model.focus] >= boundary; });
  byId("group").textContent = data.groups[reached.length] || "";
  byId("call").textContent = data.calls[found.called];
  (two ? [] : found.risks).forEach(function (own, at) {
    var line = append(byId("classes"), "li", data.titles[at] + ": " + percent(own));
    line.setAttribute("data-value", own);
  });
  if (found.span[1] > found.span[0]) {
    var across = two && found.span[0] < cutoff && cutoff <= found.span[1];
    var ends = { low: percent(found.span[0]), high: percent(found.span[1]) };
    byId("span").textContent = say(across ? words.spanAcross : words.span, ends);
    byId("span").setAttribute("data-value", found.span);
    byId("summary").textContent += " " + words.incomplete;
  }
  showPicture(risk, event);
  showReasons(found.reasons, values);
}

function update() {
  all("#group, #call, #span, #classes, #flags, #reasons, #entered").forEach(function (part) { part.textContent = ""; });
  all("#risk, #span").forEach(function (part) { part.removeAttribute("data-value"); });
  var fields = all(".field"), reads = fields.map(function (field, at) { return readField(data.columns[at], field); });
  var values = reads.map(function (read) { return read.value; });
  if (data.derived.length) addNewColumns(data.derived, values);
  data.columns.forEach(function (column, at) {
    var flag = flagOf(column, values[at]), problem = reads[at] && reads[at].problem;
    if (problem || flag) append(byId("flags"), "li", problem || column.label + ": " + flag + ".");
    if (!fields[at]) return;
    fields[at].className = problem ? "field wrong" : flag ? "field odd" : "field";
    if (values[at] === null) fields[at].className += " blank";
    fields[at].querySelector(".remark").textContent = problem || flag;
    if (values[at] !== undefined) append(byId("entered"), "li", column.label + ": " + valueText(column, values[at]));
  });
  var wrong = reads.some(function (read) { return read.problem; });
  var known = reads.some(function (read) { return read.value !== undefined && read.value !== null; });
  byId("result").className = known && !wrong ? "" : "withheld";
  if (known && !wrong) return showResult(values);
  byId("risk").textContent = byId("summary").textContent = words.noRisk;
  byId("call").textContent = wrong ? words.correct : words.enter;
}

function empty(control) {
  if (control.type === "radio" || control.type === "checkbox") control.checked = false;
  else control.value = "";
}

// A value and "Not measured" put each other out.
all(".field").forEach(function (field) {
  function changed(event) {
    var box = field.querySelector(".unmeasured input");
    if (event.target === box) all("[name]", field).forEach(empty);
    else if (event.target.value || event.target.checked) box.checked = false;
    update();
  }
  field.addEventListener("input", changed);
  field.addEventListener("change", changed);
});
byId("clear").addEventListener("click", function () {
  all("input, select").forEach(empty);
  update();
});
byId("print").addEventListener("click", function () { window.print(); });
update();
