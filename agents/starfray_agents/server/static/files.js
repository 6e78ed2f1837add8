// The replay file that was last opened, kept in the browser so that it outlives a reload.

const STORE = "files";
const KEY = "replay";

const settled = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

async function store(mode) {
  const opening = indexedDB.open("starfray");
  opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
  return (await settled(opening)).transaction(STORE, mode).objectStore(STORE);
}

/** By its text, since the file itself may move. A browser that has no room only forgets it. */
export async function keepFile(file) {
  const kept = { name: file.name, text: await file.text() };
  await store("readwrite")
    .then((files) => settled(files.put(kept, KEY)))
    .catch(() => {});
}

export async function keptFile() {
  const kept = await settled((await store("readonly")).get(KEY));
  if (!kept) throw new Error("The replay's file is no longer at hand. Open it again.");
  return new File([kept.text], kept.name);
}
