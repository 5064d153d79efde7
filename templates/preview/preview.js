"use strict";
const bar = document.currentScript.previousElementSibling;
let shown = document.currentScript.dataset.version;
let updating = Promise.resolve();

// folds names each <details> by its summary, which outlasts edits around it.
function folds(root) {
  const counts = new Map();
  return new Map([...root.querySelectorAll("details")].map(fold => {
    const title = fold.querySelector("summary")?.textContent.replace(/\d+/g, "");
    counts.set(title, (counts.get(title) ?? 0) + 1);
    return [counts.get(title) + " " + title, fold];
  }));
}

// The reader's own choices are kept even while their folds are off the page.
const chosen = new Map();
let defaults = new Map([...folds(document)].map(([name, fold]) => [name, fold.open]));

function keepFolds(next) {
  for (const [name, fold] of folds(document)) {
    if (fold.open === defaults.get(name)) chosen.delete(name);
    else chosen.set(name, fold.open);
  }
  defaults = new Map();
  for (const [name, fold] of folds(next)) {
    defaults.set(name, fold.open);
    fold.open = chosen.get(name) ?? fold.open;
  }
}

async function update(version) {
  if (version === shown) return;
  const next = new DOMParser().parseFromString(await (await fetch("/")).text(), "text/html");
  const main = document.querySelector("main"), {scrollX, scrollY} = window;
  keepFolds(next);
  shown = next.querySelector("script[data-version]").dataset.version;
  document.title = next.title;
  document.head.querySelector("style").textContent = next.head.querySelector("style").textContent;
  // While results are pending the page is shorter, which would move the reader.
  document.body.style.minHeight = scrollY ? scrollY + innerHeight + "px" : "";
  main.replaceWith(next.querySelector("main"));
  scrollTo(scrollX, scrollY);
}

function show({activity = "", done = 0, total = 0, error = ""}) {
  const [status, alert] = bar.querySelectorAll("div");
  Object.assign(status.querySelector("progress"), {hidden: !total, max: total || 1, value: done});
  status.querySelector("span").textContent = activity;
  alert.querySelector("pre").textContent = error;
  status.hidden = !activity;
  alert.hidden = !error;
  bar.hidden = !activity && !error;
  document.body.style.paddingBottom = bar.offsetHeight + "px";
}

const stopped = {activity: "assay serve has stopped, so this page no longer updates."};

function receive(state) {
  updating = updating.then(() => update(state.version ?? shown)).then(() => show(state), () => show(stopped));
}

// A browser opens only six connections to a server, so one tab listens for all.
// When it closes, the lock passes to another. A new tab asks with null.
const tabs = new BroadcastChannel("assay");
let heard;
tabs.onmessage = ({data}) => data ? receive(data) : heard && tabs.postMessage(heard);
tabs.postMessage(null);
navigator.locks.request("assay", () => new Promise(() => {
  const tell = state => {
    tabs.postMessage(heard = state);
    receive(state);
  };
  const events = new EventSource("/events");
  events.onerror = () => tell(stopped);
  events.onmessage = message => tell(JSON.parse(message.data));
}));
