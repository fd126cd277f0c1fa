// Shows what the model says, as the fields change. Text only ever goes in as text.

var data = JSON.parse(byId("model").textContent), words = data.words;
var fields = all(".field");
var MOST_REASONS = 5, MOST_FLAGS = 10;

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

function valueText(column, value) {
  if (value === null) return words.notMeasured;
  if (typeof value !== "number") return value.label || value.text;
  if (column.kind === "date") return new Date(value * 86400000).toISOString().slice(0, 10);
  var choice = (column.choices || []).indexOf(value);
  if (choice >= 0) return column.labels[choice];
  return (Number(value.toPrecision(6)) + " " + column.unit).trim();
}

function entryText(column, value) {
  return column.label + ": " + valueText(column, value);
}

function showPicture(risk, event) {
  var count = Math.round(100 * risk);
  all("#picture circle").forEach(function (dot, at) {
    dot.setAttribute("class", at < count ? "event" : "");
  });
  var sentence = count === 0 ? words.fewest : count === 100 ? words.most : words.ofHundred;
  byId("hundred").textContent = say(sentence, { count: count, event: event });
}

function showReasons(reasons, values) {
  var felt = reasons.filter(function (reason) { return Math.abs(reason.logOdds) >= 0.005; });
  felt.slice(0, MOST_REASONS).forEach(function (reason) {
    var names = reason.features.map(function (at) {
      var slot = data.model.features[at].slot;
      return entryText(data.columns[slot], values[slot]);
    });
    var up = reason.logOdds > 0, line = append(byId("reasons"), "li", "", up ? "up" : "down");
    var factor = Number(Math.exp(reason.logOdds).toPrecision(3));
    var share = Math.abs(reason.logOdds / felt[0].logOdds);
    append(line, "span", say(up ? words.raises : words.lowers, { factor: factor }), "way");
    append(line, "span", names.join(" \u00d7 "));
    append(line, "div", "", "bar").style.width = 100 * share + "%";
  });
}

// How low and high the fields that are still empty could take the risk.
function showSpan(span, hasCutoff) {
  var across = hasCutoff && span[0] < data.model.cutoff && data.model.cutoff <= span[1];
  var ends = { low: percent(span[0]), high: percent(span[1]) };
  byId("span").textContent = say(across ? words.spanAcross : words.span, ends);
  byId("span").setAttribute("data-value", span);
  byId("summary").textContent += " " + words.incomplete;
}

function showHeadline(text) {
  byId("risk").textContent = byId("summary").textContent = text;
}

function showResult(values) {
  var found = predict(data.model, values), two = found.risks.length === 2;
  var risk = found.risks[found.shown], event = data.titles[found.shown];
  showHeadline(say(words.risk, { risk: percent(risk), event: event }));
  byId("risk").setAttribute("data-value", risk);
  byId("risk").setAttribute("data-class", data.classes[found.shown]);
  var reached = data.boundaries.filter(function (boundary) {
    return found.risks[data.model.focus] >= boundary;
  });
  byId("group").textContent = data.groups[reached.length] || "";
  byId("call").textContent = data.calls[found.called];
  (two ? [] : found.risks).forEach(function (own, at) {
    var line = append(byId("classes"), "li", data.titles[at] + ": " + percent(own));
    line.setAttribute("data-value", own);
  });
  if (found.span[1] > found.span[0]) showSpan(found.span, two);
  showPicture(risk, event);
  showReasons(found.reasons, values);
}

// Under each field, and in one list beside the risk with the problems first.
function showRemarks(reads, values) {
  var remarks = [];
  data.columns.forEach(function (column, at) {
    var flag = flagOf(column, values[at]), problem = reads[at] && reads[at].problem;
    if (problem) remarks.unshift(problem);
    else if (flag) remarks.push(column.label + ": " + flag + ".");
    if (!fields[at]) return;  // a new column has no field
    fields[at].className = problem ? "field wrong" : flag ? "field odd" : "field";
    if (values[at] === null) fields[at].className += " blank";
    fields[at].querySelector(".remark").textContent = problem || flag;
    if (values[at] !== undefined) append(byId("entered"), "li", entryText(column, values[at]));
  });
  var more = remarks.splice(MOST_FLAGS, remarks.length).length;
  if (more) remarks.push(say(words.more, { count: more }));
  remarks.forEach(function (remark) { append(byId("flags"), "li", remark); });
}

function update() {
  all("#risk, #group, #call, #span, #classes, #flags, #reasons, #entered").forEach(function (part) {
    part.textContent = "";
    part.removeAttribute("data-value");
  });
  var reads = fields.map(function (field, at) { return readField(data.columns[at], field); });
  var values = reads.map(function (read) { return read.value; });
  var wrong = reads.some(function (read) { return read.problem; });
  var known = values.some(function (value) { return value !== undefined && value !== null; });
  if (data.derived.length) addNewColumns(data.derived, values);
  showRemarks(reads, values);
  byId("result").className = known && !wrong ? "" : "withheld";
  if (known && !wrong) return showResult(values);
  showHeadline(words.noRisk);
  byId("call").textContent = wrong ? words.correct : words.enter;
}

function empty(control) {
  if (control.type === "radio" || control.type === "checkbox") control.checked = false;
  else control.value = "";
}

// A value and "Not measured" put each other out.
fields.forEach(function (field) {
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
