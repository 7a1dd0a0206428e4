// Keeps the last copy of the practice page, and gives it when the network fails.
const page = self.registration.scope;

async function fetchAndKeep() {
  const response = await fetch(page);
  if (response.ok) await (await caches.open("practica")).put(page, response.clone());
  return response;
}

self.addEventListener("install", (event) => event.waitUntil(fetchAndKeep()));
self.addEventListener("fetch", (event) => {
  if (event.request.mode === "navigate") event.respondWith(fetchAndKeep().catch(() => caches.match(page)));
});
