// Sorts a table by the column whose heading is pressed. A cell's `data-value` is its number.
const collator = new Intl.Collator(document.documentElement.lang, { numeric: true });
const compareCells = (first, second) =>
  "value" in first.dataset
    ? first.dataset.value - second.dataset.value
    : collator.compare(first.textContent.trim(), second.textContent.trim());

for (const heading of document.querySelectorAll("table.sortable th")) {
  const { tHead, tBodies: [body] } = heading.closest("table");
  const button = document.createElement("button");
  button.append(...heading.childNodes);
  heading.append(button);
  button.onclick = () => {
    const sign = heading.ariaSort === "ascending" ? -1 : 1;
    for (const other of tHead.rows[0].cells) other.ariaSort = null;
    heading.ariaSort = sign > 0 ? "ascending" : "descending";
    const rows = [...body.rows].map((row) => [row, row.cells[heading.cellIndex]]);
    rows.sort((first, second) => sign * compareCells(first[1], second[1]));
    for (const [row] of rows) body.append(row);
  };
}
