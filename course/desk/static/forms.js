// Sends every form without leaving the page, so that an error loses nothing that was typed.

const UNREACHABLE = "La mesa no responde. Comprueba que su ventana sigue abierta, y repítelo.";

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// Resolves with the reply. Rejects with an error in Spanish, which has the status if one came.
export async function request(address, method = "GET", body = undefined) {
  const headers = { "X-XSRFToken": document.cookie.match(/\b_xsrf=([^;]*)/)?.[1] ?? "" };
  let response, reply;
  try {
    response = await fetch(address, { method, body, headers });
    reply = await response.json();
  } catch {
    throw new Error(UNREACHABLE);
  }
  if (!response.ok) throw Object.assign(new Error(reply.error), { status: response.status });
  return reply;
}

async function upload(file) {
  const largest = 2e9;  // The server's limit. It would cut a larger file off without a reply.
  if (file.size > largest) throw new Error(`«${file.name}» pasa de 2 GB. Descarga las entregas por grupos.`);
  return (await request(`/subida?nombre=${encodeURIComponent(file.name)}`, "PUT", file)).ticket;
}

async function send(form, submitter) {
  const result = form.querySelector(":scope > .result") ?? form.appendChild(element("div", { className: "result", role: "status" }));
  const body = new URLSearchParams();
  const fields = new FormData(form, submitter);  // The last reply may have asked for more.
  form.ariaBusy = "true";
  result.replaceChildren(element("span", { className: "soft" }, "Un momento…"));
  try {
    for (const [name, value] of fields) {
      if (!(value instanceof File)) body.append(name, value);
      else if (value.name) body.append(name, await upload(value));
    }
    const reply = await request(form.getAttribute("action"), "POST", body);
    if (reply.html) result.innerHTML = reply.html;
    else reload(reply);
  } catch (error) {
    result.replaceChildren(element("p", { className: "box bad" }, error.message));
  }
  result.scrollIntoView({ block: "nearest" });
  form.ariaBusy = "false";
}

function reload({ said = [], go = "" } = {}) {
  const open = [...document.querySelectorAll("details[id][open]")].map((details) => details.id);
  sessionStorage.carried = JSON.stringify({ said, open });
  if (go) location.assign(go);
  else location.reload();
}

function openDetails(ids) {
  for (const id of ids) document.querySelector(`details[id="${CSS.escape(id)}"]`)?.setAttribute("open", "");
}

function restore() {
  const { said = [], open = [] } = JSON.parse(sessionStorage.carried ?? "{}");
  delete sessionStorage.carried;
  openDetails([...open, location.hash.slice(1)]);
  const toast = document.getElementById("said");
  toast.append(...said.map((text) => element("p", {}, text)));
  toast.onclick = () => toast.replaceChildren();
  setTimeout(toast.onclick, 4000 + 80 * said.join("").length);
  if (location.search.startsWith("?token=")) history.replaceState(null, "", location.pathname);
}

// A file dropped anywhere on a form goes to the field that accepts its ending.
function takeDrops(form) {
  const inputs = [...form.querySelectorAll("[type=file]")];
  for (const input of inputs) {
    input.onchange = () => {
      if (input.files[0]) input.parentElement.dataset.file = input.files[0].name;
      else delete input.parentElement.dataset.file;
    };
  }
  form.ondragover = () => form.classList.add("over");
  form.ondragleave = () => form.classList.remove("over");
  form.ondrop = (event) => {
    form.ondragleave();
    for (const file of event.dataTransfer.files) {
      const ending = `.${file.name.toLowerCase().split(".").pop()}`;
      const input = inputs.find((one) => one.accept.split(",").includes(ending)) ?? inputs[0];
      const transfer = new DataTransfer();
      transfer.items.add(file);
      input.files = transfer.files;
      input.onchange();
    }
  };
}

async function watch(box) {
  const [bar, text] = [box.querySelector("progress"), box.querySelector("span")];
  try {
    const { running, done, total } = await request("/progreso");
    if (!running) return reload();
    if (total) Object.assign(bar, { max: total, value: done });
    text.textContent = total ? `${done} de ${total}` : "Leyendo las entregas…";
  } catch (error) {
    text.textContent = error.message;
  }
  setTimeout(watch, 700, box);
}

// What is long to prepare, and seldom opened, is fetched when it is.
function loadWhenOpened(details) {
  details.addEventListener("toggle", async () => {
    if (!details.open || details.children.length > 1) return;
    const content = details.appendChild(element("div"));
    try {
      content.innerHTML = (await request(details.dataset.load)).html;
    } catch (error) {
      content.append(element("p", { className: "box bad" }, error.message));
    }
  });
}

function filterRows({ target }) {
  const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  for (const row of document.querySelectorAll("tbody tr")) {
    row.hidden = !plain(row.textContent).includes(plain(target.value));
  }
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (event.submitter?.formMethod === "dialog") return;
  event.preventDefault();
  if (form.ariaBusy !== "true" && (!form.dataset.confirm || confirm(form.dataset.confirm))) send(form, event.submitter);
});
// Otherwise the browser would open a file that misses its form.
for (const kind of ["dragover", "drop"]) {
  addEventListener(kind, (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
}
// Ticking a box chooses the option that it belongs to.
document.addEventListener("change", ({ target }) => {
  if (target.dataset.implies) target.form.querySelector(`[value=${target.dataset.implies}]`).checked = true;
});
addEventListener("hashchange", () => openDetails([location.hash.slice(1)]));
document.querySelectorAll("[data-drop]").forEach(takeDrops);
document.querySelectorAll("[data-load]").forEach(loadWhenOpened);
document.querySelectorAll("#progress").forEach(watch);
document.getElementById("filter")?.addEventListener("input", filterRows);
restore();
