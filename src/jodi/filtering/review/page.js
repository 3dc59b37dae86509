
// The page's controls: the threshold, the choice of rows, and marking.

const ROWS_ON_PAGE = 50;
const STEPS = 10000;
const UNKNOWN = "unknown";

const element = (id) => document.getElementById(id);
const data = JSON.parse(element("data").textContent);
const marks = new Marks(data.corpus);
const list = element("rows");
// `moved` is null until the threshold is moved, and the job's own verdicts stand. `current` indexes `chosen`.
let moved = null;
let chosen = [];
let current = 0;

const threshold = () => moved ?? data.threshold;
const pageStart = () => current - (current % ROWS_ON_PAGE);
const commas = (number) => number.toLocaleString("en");
const categoryOf = (reason) => reason.split(":")[0];
const languageOf = (row) => data.languages[row.language]?.name ?? UNKNOWN;
const searchable = (text) => text.normalize("NFKC").toLowerCase().replace(/\p{Cf}/gu, "");

function verdictOf(row) {
  const keep = moved === null || row.isSettled ? row.keep : row.score >= moved;
  return keep === row.keep ? row : { keep, reason: keep ? "" : "low score" };
}

function isChosen(row, wanted) {
  const { keep, reason } = verdictOf(row);
  const label = marks.labelOf(row);
  const verdicts = { kept: keep, rejected: !keep, changed: keep !== row.keep };
  const marked = { none: row.pair && label === undefined, right: label === 1, wrong: label === 0, against: label === +!keep };
  return (
    (!wanted.reason || categoryOf(reason || row.reason) === wanted.reason) &&
    (!wanted.language || languageOf(row) === wanted.language) &&
    (!wanted.verdict || verdicts[wanted.verdict]) &&
    (!wanted.marked || marked[wanted.marked]) &&
    wanted.words.every((word) => (row.searched ??= searchable([...row.texts, row.reason, row.place].join(" "))).includes(word))
  );
}

// Marking does not call this, so that a row does not vanish from under the person who marks it.
function choose() {
  const wanted = Object.fromEntries([...element("choices").querySelectorAll("select")].map(({ id, value }) => [id, value]));
  wanted.words = searchable(element("search").value).split(/\s+/).filter(Boolean);
  const rank = {
    close: (row) => (row.isSettled || !row.score ? 2 : Math.abs(row.score - threshold())),
    low: (row) => row.score ?? 2,
    input: () => 0,
  }[wanted.order];
  chosen = data.rows.filter((row) => isChosen(row, wanted)).sort((first, second) => rank(first) - rank(second));
  // Someone who comes back goes on from the first row that still needs a mark.
  current = wanted.marked ? 0 : Math.max(0, chosen.findIndex((row) => row.pair && marks.labelOf(row) === undefined));
  showPage();
}

function showPage() {
  const start = pageStart();
  const rows = chosen.slice(start, start + ROWS_ON_PAGE);
  list.replaceChildren(...rows.map((row) => rowElement(row, verdictOf(row), data)));
  element("showing").textContent = rows.length
    ? `${commas(start + 1)} to ${commas(start + rows.length)} of ${commas(chosen.length)}`
    : "No row matches.";
  element("earlier").disabled = start === 0;
  element("later").disabled = start + ROWS_ON_PAGE >= chosen.length;
  showMarks();
}

function showMarks() {
  [...list.children].forEach((item, index) => {
    const place = pageStart() + index;
    item.setAttribute("aria-current", place === current);
    for (const button of item.querySelectorAll("button")) {
      button.setAttribute("aria-pressed", marks.labelOf(chosen[place]) === +button.dataset.label);
    }
  });
  const right = [...marks.byPair.values()].filter((mark) => mark.label).length;
  element("marks").textContent = `${commas(right)} right, ${commas(marks.byPair.size - right)} wrong`;
  element("undo").disabled = !marks.history.length;
  element("download").disabled = !marks.byPair.size;
  element("unsaved").hidden = marks.isSaved;
  const judged = data.rows.filter((row) => !row.isSettled && marks.labelOf(row) !== undefined);
  const agreed = judged.filter((row) => marks.labelOf(row) === +verdictOf(row).keep);
  element("agreement").textContent = judged.length
    ? `It agrees with ${commas(agreed.length)} of the ${commas(judged.length)} rows here that you marked.`
    : "";
}

function goTo(place) {
  if (!chosen.length) return showMarks();
  const start = pageStart();
  current = Math.max(0, Math.min(place, chosen.length - 1));
  if (pageStart() === start) showMarks();
  else showPage();
  const item = list.children[current - pageStart()];
  item.focus({ preventScroll: true });
  item.scrollIntoView({ block: "nearest" });
}

function markCurrent(label, step) {
  if (chosen[current]?.pair) marks.set(chosen[current], label);
  goTo(current + step);
}

function undo() {
  const place = chosen.indexOf(marks.undo());
  goTo(place < 0 ? current : place);
}

// Null goes back to the job's own verdicts. No threshold is under one step, which would keep what an exact check rejected.
function moveThreshold(value, typedIn = null) {
  moved = value === null ? null : Math.min(Math.max(Math.round(value * STEPS), 1), STEPS) / STEPS;
  for (const input of [element("slider"), element("threshold")]) if (input !== typedIn) input.value = threshold();
  for (const end of ["x1", "x2"]) element("threshold-line").setAttribute(end, `${threshold() * 100}%`);
  const kept = moved === null ? data.kept : data.keptAtStep[Math.round(moved * STEPS)];
  const share = `${commas(kept)} of all ${commas(data.total)} rows (${((100 * kept) / data.total).toFixed(1)}%)`;
  const change = kept === data.kept ? "as many as" : `${commas(Math.abs(kept - data.kept))} ${kept > data.kept ? "more" : "fewer"} than`;
  element("outcome").textContent =
    moved === null ? `The job kept ${share}.` : `${moved} would keep ${data.isEstimate ? "about " : ""}${share}, ${change} the job.`;
  element("command").textContent = data.command ? `${data.command} ${threshold()}` : `threshold=${threshold()}`;
  element("reset").disabled = moved === null;
  choose();
}

function download() {
  const href = URL.createObjectURL(new Blob([marks.tsv()], { type: "text/tab-separated-values" }));
  Object.assign(document.createElement("a"), { href, download: "marks.tsv" }).click();
}

function addOptions(select, values) {
  for (const value of [...new Set(values)].filter(Boolean).sort()) select.add(new Option(value));
}

const MOVES = { j: 1, k: -1, arrowdown: 1, arrowup: -1 };
const ACTIONS = {
  r: () => markCurrent(1, 1),
  w: () => markCurrent(0, 1),
  x: () => markCurrent(undefined, 0),
  u: undo,
  "/": () => element("search").focus(),
};

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (event.target.matches("input:not([type=range])")) {
    if (event.key === "Enter") goTo(current);
    return;
  }
  // With an Indic keyboard layout, the keys go by their places.
  const isLatin = /^[ -~]+$/.test(event.key);
  const key = (isLatin ? event.key : event.code.replace("Key", "").replace("Slash", "/")).toLowerCase();
  if (key.startsWith("arrow") && !list.contains(event.target)) return;
  if (!(key in MOVES || key in ACTIONS)) return;
  event.preventDefault();
  if (key in MOVES) goTo(current + MOVES[key]);
  else if (!event.repeat) ACTIONS[key]();
}

function onRowChosen(event) {
  const item = event.target.closest("li");
  if (!item) return;
  current = pageStart() + [...list.children].indexOf(item);
  const label = event.type === "click" && event.target.dataset.label;
  if (label) marks.set(chosen[current], marks.labelOf(chosen[current]) === +label ? undefined : +label);
  showMarks();
}

document.addEventListener("keydown", onKey);
list.addEventListener("click", onRowChosen);
list.addEventListener("focusin", onRowChosen);
element("choices").addEventListener("input", choose);
element("slider").addEventListener("input", ({ target }) => moveThreshold(+target.value));
element("threshold").addEventListener("input", ({ target }) => target.value && moveThreshold(+target.value, target));
element("reset").addEventListener("click", () => moveThreshold(null));
element("undo").addEventListener("click", undo);
element("download").addEventListener("click", download);
element("earlier").addEventListener("click", () => goTo(pageStart() - ROWS_ON_PAGE));
element("later").addEventListener("click", () => goTo(pageStart() + ROWS_ON_PAGE));
for (const link of document.querySelectorAll("[data-reason]")) {
  link.addEventListener("click", () => {
    element("reason").value = link.dataset.reason;
    choose();
  });
}
window.addEventListener("storage", ({ key, newValue }) => {
  marks.take(key, newValue);
  showMarks();
});
window.addEventListener("beforeunload", (event) => marks.isSaved || !marks.byPair.size || event.preventDefault());

addOptions(element("reason"), data.rows.map((row) => categoryOf(row.reason)));
addOptions(element("language"), data.rows.map(languageOf));
moveThreshold(null);
