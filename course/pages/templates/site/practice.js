const $ = (id) => document.getElementById(id);
const families = JSON.parse($("bank").textContent);
const rows = [...$("progress").querySelectorAll("tr")];
const verdicts = document.querySelectorAll(".verdicts");
const STORE = "practica-clasificadores-1";
const BETWEEN = 2; // Other problems before a missed family comes back.
const NEAR = 10; // In tolerances.

// `turn` counts the problems shown. `open` is the one on screen, which outlasts a visit to a lesson.
const blank = () => ({ turn: 0, records: {}, open: null });
let state = load();

function load() {
  try {
    const stored = JSON.parse(localStorage.getItem(STORE));
    if (stored.records && stored.turn >= 0) return stored;
  } catch {} // Nothing is stored, or the browser forbids it.
  return blank();
}

function save() {
  try {
    localStorage.setItem(STORE, JSON.stringify(state));
  } catch {} // Progress then lasts as long as the page.
}

function recordOf(family) {
  // Each student starts at a different variant.
  const variant = Math.floor(Math.random() * family.variants.length);
  return (state.records[family.key] ??= { variant, shown: 0, tried: 0, right: 0, missed: false });
}

const chosen = () => families.filter((family) => ["", family.unit].includes($("unit").value));
const openFamily = () => families.find((family) => family.key === state.open?.key);
const variantOf = (family) => family.variants[state.open.variant % family.variants.length];

/** A missed family whose wait is over, or else the one that was shown longest ago. */
function nextFamily() {
  const waiting = chosen().sort((a, b) => recordOf(a).shown - recordOf(b).shown);
  const isDue = ({ missed, shown }) => missed && state.turn - shown >= BETWEEN;
  // Never twice running, so that a hard family cannot keep the others out.
  return (!state.open?.again && waiting.find((family) => isDue(recordOf(family)))) || waiting[0];
}

function pose(family) {
  const record = recordOf(family);
  record.shown = ++state.turn;
  state.open = { key: family.key, variant: ++record.variant, again: record.missed, counted: false, typed: "" };
  show();
  $("title").focus({ preventScroll: true });
  scrollTo(0, 0);
}

function numberIn(typed, decimals) {
  let text = typed.replace(/\s/g, "").replace("−", "-").replace(/[%€]$/, "");
  if (decimals === 0 && /^-?[1-9]\d{0,2}([.,]\d{3})+$/.test(text)) text = text.replace(/[.,]/g, "");
  text = text.replace(/[,'’]/, ".");
  return /^[-+]?(\d+\.?\d*|\.\d+)$/.test(text) ? Number(text) : NaN;
}

function verdictOn(typed, { answer, tolerance, decimals, mistakes }) {
  const value = numberIn(typed, decimals);
  const fits = (target, margin) => Math.abs(value - target) <= margin + 1e-9;
  if (Number.isNaN(value)) return "unreadable";
  if (fits(answer, tolerance)) return "right";
  const mistake = mistakes.find(([target, margin]) => fits(target, margin));
  if (mistake) return `mistake ${mistake[2]}`;
  return fits(answer, NEAR * tolerance) ? "near" : "wrong";
}

/** Only a problem's first outcome counts. */
function count(isRight) {
  if (state.open.counted) return;
  const record = recordOf(openFamily());
  state.open.counted = true;
  record.tried += 1;
  record.right += isRight;
  record.missed = !isRight;
}

function show() {
  const family = openFamily(), variant = variantOf(family);
  $("again").hidden = !state.open.again;
  $("title").textContent = rows[families.indexOf(family)].cells[0].textContent;
  $("statement").innerHTML = variant.statement;
  $("solution").innerHTML = variant.solution;
  $("instruction").textContent = variant.instruction;
  $("figure").hidden = !variant.figure;
  if (variant.figure) $("figure").src = `data:image/png;base64,${variant.figure}`;
  // A phone's numeric keypad may have no minus sign.
  $("typed").inputMode = family.variants.some(({ answer }) => answer < 0) ? "text" : "decimal";
  $("typed").value = state.open.typed;
  $("worked").open = false;
  $("verdict").replaceChildren();
  if (state.open.typed) judge();
  showProgress();
}

function judge() {
  const family = openFamily(), name = verdictOn(state.open.typed, variantOf(family));
  const cards = [...verdicts[families.indexOf(family)].content.children];
  $("verdict").replaceChildren(cards.find((card) => card.dataset.name === name).cloneNode(true));
  if (name !== "unreadable") count(name === "right");
  if (name === "right") $("worked").open = true;
}

function showProgress() {
  families.forEach((family, n) => {
    const { tried, right, missed } = recordOf(family);
    rows[n].hidden = !chosen().includes(family);
    rows[n].cells[1].textContent = tried ? `${missed ? "↻" : "✓"} ${right} de ${tried}` : "";
    rows[n].cells[1].className = `points ${missed ? "bad" : "good"}`;
  });
  const tried = chosen().map(recordOf).filter((record) => record.tried);
  const missed = tried.filter((record) => record.missed).length;
  $("summary").textContent = `${tried.length - missed} de ${chosen().length} tipos` + (missed ? `, ${missed} por repasar` : "");
  save();
}

function openUnit() {
  const option = [...$("unit").options].find(({ value }) => `#${encodeURIComponent(value)}` === location.hash);
  $("unit").value = option?.value ?? "";
  if (chosen().includes(openFamily())) show();
  else pose(nextFamily());
}

$("form").onsubmit = (event) => {
  event.preventDefault();
  state.open.typed = $("typed").value;
  judge();
  showProgress();
  $("verdict").scrollIntoView({ block: "nearest" });
};
$("worked").querySelector("summary").onclick = () => {
  count(false);
  showProgress();
};
$("next").onclick = () => pose(nextFamily());
rows.forEach((row, n) => (row.querySelector("button").onclick = () => pose(families[n])));
$("forget").onclick = () => {
  if (!confirm("¿Borrar todo tu progreso?")) return;
  state = blank();
  pose(nextFamily());
};
$("unit").onchange = () => location.replace(`#${encodeURIComponent($("unit").value)}`);
addEventListener("hashchange", openUnit);
// Another tab has moved on: follow it, or its progress would be written over.
addEventListener("storage", (event) => {
  if (event.key === STORE) state = { ...load(), open: state.open };
});
openUnit();
// Refused for a page that is opened as a file, which has no need of it.
navigator.serviceWorker?.register("practica-sw.js", { scope: "practica.html" }).catch(() => {});
