"use strict";
const body = document.querySelector("#abstractions tbody");
const rows = body ? [...body.rows] : [];
const natural = new Intl.Collator(undefined, { numeric: true });

const headers = document.querySelectorAll("#abstractions th");
for (const header of headers) {
  const button = document.createElement("button");
  button.textContent = header.textContent;
  header.replaceChildren(button);
  button.addEventListener("click", () => {
    const was = header.ariaSort;
    const descending = was ? was === "ascending" : header.cellIndex > 0;
    headers.forEach((other) => { other.ariaSort = null; });
    header.ariaSort = descending ? "descending" : "ascending";
    const text = (row) => row.cells[header.cellIndex].textContent;
    body.append(...rows.sort((a, b) => natural.compare(text(a), text(b)) * (descending ? -1 : 1)));
  });
}

const filter = document.getElementById("filter");
function applyFilter() {
  const wanted = filter.value.trim().toLowerCase();
  for (const row of rows) {
    row.hidden = !row.cells[0].textContent.toLowerCase().includes(wanted);
    const link = row.querySelector("a");
    if (link) document.querySelector(link.hash).hidden = row.hidden;
  }
  document.getElementById("count").value = `${rows.filter((row) => !row.hidden).length} of ${rows.length}; a column's title sorts`;
}
filter.addEventListener("input", applyFilter);
applyFilter();
document.getElementById("controls").hidden = false;

function reveal(hash) {
  const target = document.getElementById(hash.slice(1));
  if (target instanceof HTMLDetailsElement) target.open = true;
}
body?.addEventListener("click", (event) => reveal(event.target.hash ?? ""));
reveal(location.hash);

let folded = [];
addEventListener("beforeprint", () => {
  folded = [...document.querySelectorAll("details:not([open])")];
  folded.forEach((details) => { details.open = true; });
});
addEventListener("afterprint", () => folded.forEach((details) => { details.open = false; }));
