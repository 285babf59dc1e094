"use strict";
const collator = new Intl.Collator("en", { numeric: true });

function sortBy(heading) {
  const body = heading.closest("table").tBodies[0];
  const numeric = heading.classList.contains("n");
  const before = heading.getAttribute("aria-sort");
  const descending = before ? before === "ascending" : numeric;
  const keyed = Array.from(body.rows, (row) => {
    const text = row.cells[heading.cellIndex].textContent;
    return { row, key: numeric ? parseFloat(text.replaceAll(",", "")) : text };
  });
  const compare = numeric ? (a, b) => a - b : collator.compare;
  // n/a goes last in both directions.
  keyed.sort((a, b) => Number.isNaN(a.key) - Number.isNaN(b.key) || compare(a.key, b.key) * (descending ? -1 : 1));
  body.replaceChildren(...keyed.map(({ row }) => row));
  for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", descending ? "descending" : "ascending");
}

const evidence = Array.from(document.querySelectorAll(".evidence"), (part) => ({ part, wasOpen: part.open }));

function search(wanted) {
  const words = wanted.normalize().toLowerCase().split(/\s+/).filter(Boolean);
  let found = 0;
  for (const { part, wasOpen } of evidence) {
    let here = 0;
    for (const row of part.querySelector("tbody").rows) {
      const text = row.textContent.toLowerCase();
      row.hidden = !words.every((word) => text.includes(word));
      here += !row.hidden;
      for (const list of row.querySelectorAll("details")) {
        const first = list.firstChild.textContent.toLowerCase();
        const rest = list.textContent.toLowerCase();
        list.open = !row.hidden && words.some((word) => rest.includes(word) && !first.includes(word));
      }
    }
    part.open = words.length ? here > 0 : wasOpen;
    part.classList.toggle("no-match", !here);
    found += here;
  }
  for (const group of document.querySelectorAll("section, .step")) {
    group.classList.toggle("no-match", !group.querySelector(".evidence:not(.no-match)"));
  }
  document.body.classList.toggle("searching", words.length > 0);
  const rows = found === 1 ? "1 row matches" : `${found.toLocaleString("en")} rows match`;
  const cut = document.querySelector(".cut") ? ". Long tables are cut, so the JSON may hold more" : "";
  document.querySelector("output").textContent = words.length ? `${rows}${cut}.` : "";
}

function showLinksOf(dot) {
  const map = document.querySelector(".map");
  for (const line of map.querySelectorAll(".near")) line.classList.remove("near");
  map.classList.toggle("pointing", Boolean(dot));
  if (!dot) return;
  const number = Array.from(dot.parentElement.children).indexOf(dot);
  for (const line of map.querySelectorAll(`[data-ends~="${number}"]`)) line.classList.add("near");
}

function showPassage(button, isChosen) {
  const notes = button.closest(".beside").querySelector("aside");
  const note = Array.from(notes.children).find((one) => one.dataset.note === button.dataset.note);
  const line = `[data-line="${button.value}"]`;
  const row = note?.querySelector(`${line}:has(mark)`) ?? note?.querySelector(line);
  if (!row) return;
  note.open = true;
  notes.scrollTop += row.getBoundingClientRect().top - notes.getBoundingClientRect().top - notes.clientHeight / 3;
  if (!isChosen) return;
  notes.querySelector(".chosen")?.classList.remove("chosen");
  row.classList.add("chosen");
  row.scrollIntoView({ block: "nearest" });
}

for (const sheet of document.querySelectorAll(".sheet")) {
  const buttons = sheet.querySelectorAll(".remark button");
  for (const button of buttons) button.addEventListener("click", () => showPassage(button, true));
  if (buttons.length) showPassage(buttons[0], false);
}
document.querySelector(".dots")?.addEventListener("pointerover", (event) => showLinksOf(event.target));
document.querySelector(".dots")?.addEventListener("pointerout", () => showLinksOf(null));
for (const heading of document.querySelectorAll("th")) heading.addEventListener("click", () => sortBy(heading));
document.querySelector("#search")?.addEventListener("input", (event) => search(event.target.value));
