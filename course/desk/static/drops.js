// Files and folders dropped on the page. Safari unzips downloads, so it has only the folder.

const MOST_FILES = 5000;
export const droppedFolders = new WeakMap();  // By the field that took each.

// Each file, with its path in the folder.
export async function filesIn(folder) {
  const [files, entries] = [[], [folder]];
  for (const entry of entries) {
    if (entries.length > MOST_FILES) throw new Error(`«${folder.name}» tiene más de ${MOST_FILES} archivos y carpetas. Suelta solo la de las entregas.`);
    if (entry.isFile) files.push([entry.fullPath.slice(folder.fullPath.length + 1), await promised(entry, "file")]);
    else entries.push(...await entriesOf(entry));
  }
  if (!files.length) throw new Error(`La carpeta «${folder.name}» está vacía.`);
  return files;
}

async function entriesOf(folder) {
  const [reader, entries] = [folder.createReader(), []];
  for (let some; (some = await promised(reader, "readEntries")).length;) entries.push(...some);
  return entries;
}

function promised(source, method) {
  const failure = "No se ha podido leer la carpeta. Suéltala otra vez, o comprímela en un ZIP.";
  return new Promise((resolve, reject) => source[method](resolve, () => reject(new Error(failure))));
}

function showChoice(input) {
  const name = (droppedFolders.get(input) ?? input.files[0])?.name;
  if (name) input.parentElement.dataset.file = name;
  else delete input.parentElement.dataset.file;
}

// The form under the pointer, or else the one in that section, or else the page's main one.
function formFor({ target }) {
  const holder = target.closest?.("[data-drop], :is(section, details):has([data-drop])");
  const [own, all] = [holder?.closest("[data-drop]") ?? holder?.querySelector("[data-drop]"), document.querySelectorAll("[data-drop]")];
  return own ?? (all.length === 1 ? all[0] : document.querySelector("[data-drop=page]"));
}

// Each goes to the field that accepts its ending. A folder counts as a ZIP.
function take(form, item) {
  const [file, entry] = [item.getAsFile(), item.webkitGetAsEntry()];
  const ending = entry?.isDirectory ? ".zip" : `.${file.name.toLowerCase().split(".").pop()}`;
  const accepts = (input) => input.accept.split(",").includes(ending);
  const inputs = [...form.querySelectorAll("[type=file]")];
  const input = inputs.find(accepts) ?? [...document.querySelectorAll("[type=file]")].find(accepts) ?? inputs[0];
  const transfer = new DataTransfer();
  droppedFolders.delete(input);
  if (entry?.isDirectory) droppedFolders.set(input, entry);
  else transfer.items.add(file);
  input.files = transfer.files;
  showChoice(input);
  for (let details = input.closest("details"); details; details = details.parentElement.closest("details")) details.open = true;
  input.parentElement.scrollIntoView({ block: "nearest" });
}

export function takeDrops(say) {
  const highlight = (form) => document.querySelectorAll("[data-drop]").forEach((one) => one.classList.toggle("over", one === form));
  const on = (kind, handle) => addEventListener(kind, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();  // Otherwise the browser would open the file.
    handle(formFor(event), event);
  });
  on("dragover", highlight);
  on("dragleave", () => highlight(null));
  on("drop", (form, { dataTransfer }) => {
    highlight(null);
    if (!form) return say("Suéltalo sobre el recuadro que le corresponda. Las entregas van en la página de su unidad.");
    for (const item of dataTransfer.items) if (item.kind === "file") take(form, item);
  });
  addEventListener("change", ({ target }) => {
    if (target.type !== "file") return;
    droppedFolders.delete(target);
    showChoice(target);
  });
}
