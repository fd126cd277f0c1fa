// The model's arithmetic. This is ECMAScript 5, so that old browsers run it.
// A value is a number (a date is days since 1970), a text, or null for a blank.

// Code 0 is a blank. Code k holds the values above edge k - 2, up to and including edge k - 1.
function codeOf(value, edges) {
  if (value === null) return 0;
  var code = 1;
  while (code <= edges.length && value > edges[code - 1]) code++;
  return code;
}

// A number stays as it is. A category becomes its position among the levels, or the one after.
function encode(feature, value) {
  if (value === null || !feature.levels) return value;
  var position = feature.levels.indexOf(value.level);
  return position < 0 ? feature.levels.length : position;
}

// The cells of a term's table that the case could be in: one, once its predictors are entered.
function cellsOf(term, encoded) {
  var cells = [0];
  term.features.forEach(function (feature, axis) {
    var size = term.edges[axis].length + 2, value = encoded[feature], next = [];
    var first = value === undefined ? 0 : codeOf(value, term.edges[axis]);
    var last = value === undefined ? size - 1 : first;
    cells.forEach(function (cell) {
      for (var code = first; code <= last; code++) next.push(cell * size + code);
    });
    cells = next;
  });
  return cells;
}

// A split's branches are: blank, low, high, and the mean for a category that training never met.
function branchOf(split, value) {
  if (value === null) return split.branches[0];
  if (split.levels) return split.branches[split.levels[value]];
  return split.branches[split.threshold !== null && value > split.threshold ? 2 : 1];
}

function meanOf(node) {
  return typeof node === "number" ? node : node.branches[3];
}

// Every vote that the case could still get from here.
function votesOf(node, encoded) {
  if (typeof node === "number") return [node];
  var value = encoded[node.feature];
  var open = value === undefined ? node.branches : [branchOf(node, value)];
  return open.reduce(function (votes, next) { return votes.concat(votesOf(next, encoded)); }, []);
}

// One booster's score, how low and high it could still go, and what each term adds to it.
// `encoded` is undefined for a predictor that is not entered, which adds its average: nothing.
function scoreOf(booster, encoded) {
  var found = { score: booster.mean, low: booster.mean, high: booster.mean, parts: {} };
  function add(features, amount) {
    found.parts[features] = (found.parts[features] || 0) + amount;
    found.score += amount;
    found.low += amount;
    found.high += amount;
  }
  function widen(amounts) {
    found.low += amounts.reduce(function (a, b) { return Math.min(a, b); });
    found.high += amounts.reduce(function (a, b) { return Math.max(a, b); });
  }
  booster.terms.forEach(function (term) {
    var amounts = cellsOf(term, encoded).map(function (cell) { return term.values[cell]; });
    if (amounts.length === 1) add(term.features, amounts[0]);
    else widen(amounts);
  });
  booster.trees.forEach(function (node) {
    while (typeof node !== "number" && encoded[node.feature] !== undefined) {
      var next = branchOf(node, encoded[node.feature]);
      add([node.feature], meanOf(next) - meanOf(node));
      node = next;
    }
    widen(votesOf(node, encoded).map(function (vote) { return vote - meanOf(node); }));
  });
  return found;
}

// From one score a booster to one risk a class. Two classes have one booster, for the event.
function risksOf(model, scores) {
  var risks = model.boosters.map(function (booster, at) {
    return 1 / (1 + Math.exp(Math.min(-(booster.factor * scores[at] + booster.offset), 700)));
  });
  var total = risks.reduce(function (a, b) { return a + b; });
  if (risks.length === 1) risks = [1 - risks[0], risks[0]];
  else risks = risks.map(function (risk) { return risk / total; });
  if (model.oddsShift === 1) return risks;
  // At another prevalence the focus class's odds move, and the others share what is left.
  var before = risks[model.focus], after = 1 / (1 + model.oddsShift * (1 / before - 1));
  return risks.map(function (risk, at) {
    return at === model.focus ? after : risk * (1 - after) / (before < 1 ? 1 - before : 1);
  });
}

// The risks, the predicted class, and for the class that is shown its span and its reasons.
function predict(model, values) {
  var encoded = model.features.map(function (feature) {
    return values[feature.slot] === undefined ? undefined : encode(feature, values[feature.slot]);
  });
  var scored = model.boosters.map(function (booster) { return scoreOf(booster, encoded); });
  var risks = risksOf(model, scored.map(function (one) { return one.score; }));
  var two = risks.length === 2;
  var called = two ? +(risks[1] >= model.cutoff) : risks.indexOf(Math.max.apply(null, risks));
  var shown = two ? 1 : called, own = two ? 0 : called;
  // A class's risk is highest when its own log-odds are high and the other classes' are low.
  var span = [false, true].map(function (highest) {
    return risksOf(model, scored.map(function (one, at) {
      var rising = (at === own) === (model.boosters[at].factor >= 0);
      return rising === highest ? one.high : one.low;
    }))[shown];
  });
  var reasons = Object.keys(scored[own].parts).map(function (features) {
    var logOdds = model.boosters[own].factor * scored[own].parts[features];
    return { features: features.split(","), logOdds: logOdds };
  });
  reasons.sort(function (a, b) { return Math.abs(b.logOdds) - Math.abs(a.logOdds); });
  return { risks: risks, called: called, shown: shown, span: span, reasons: reasons };
}
