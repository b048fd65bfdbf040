"use strict";

// Text reaches the page only through here, as text nodes, with control characters made harmless.
function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  const visible = text => text.replace(/(?![\n\r\t])[\p{Cc}\p{Bidi_Control}]/gu, "\ufffd");
  element.append(...children.filter(Boolean).map(child => typeof child === "string" ? visible(child) : child));
  return element;
}

// A search ignores letter case, accents, and which kind of quotation mark or dash was typed.
function plain(text) {
  const letters = {ß: "ss", ø: "o", ł: "l", đ: "d", ı: "i", ς: "σ", æ: "ae", œ: "oe"};
  return text.normalize("NFKD").toLowerCase().replace(/[\u0300-\u036f\u00ad]/g, "").replace(/[ßøłđıςæœ]/g, letter => letters[letter])
    .replace(/[‘’‚ʼ]/g, "'").replace(/[“”„«»]/g, '"').replace(/\p{Pd}/gu, "-").normalize("NFC");
}

// A long table shows its first rows, and can be filtered and perhaps sorted.
function fold(table) {
  const body = table.tBodies[0], all = body.rows.length, most = Number(table.dataset.fold), noun = table.dataset.noun;
  const filter = make("input"), toggle = make("button");
  let open = false;
  function draw() {
    const wanted = plain(filter.value.trim());
    let found = 0;
    for (const row of body.rows) {
      const matches = !wanted || plain(row.textContent).includes(wanted);
      row.hidden = !matches || (++found > most && !open);
    }
    toggle.hidden = found <= most;
    toggle.textContent = open ? "Show fewer" : `Show all ${found} ${noun}`;
    toggle.setAttribute("aria-expanded", open);
  }
  if (all > most) {
    Object.assign(filter, {type: "search", placeholder: `Filter ${noun}`, hidden: all <= 2 * most, oninput: draw});
    filter.setAttribute("aria-label", filter.placeholder);
    toggle.onclick = () => { open = !open; draw(); toggle.scrollIntoView({block: "nearest"}); };
    (table.closest(".scroll") ?? table).after(make("div", "tools", toggle, filter));
    draw();
  }
  table.classList.add("folded");
  if ("sortable" in table.dataset) {
    for (const heading of table.tHead.rows[0].cells) {
      const button = make("button", "", heading.textContent);
      button.onclick = () => { sort(table, heading); draw(); };
      heading.replaceChildren(button);
    }
  }
}

function sort(table, heading) {
  const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1, column = heading.cellIndex;
  for (const other of heading.parentNode.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const key = row => row.cells[column].dataset.sort ?? row.cells[column].textContent;
  const order = (a, b) => column === 0 ? a.localeCompare(b) : parseFloat(a) - parseFloat(b);
  // Rows with no data come last either way.
  table.tBodies[0].append(...[...table.tBodies[0].rows].sort((a, b) => !key(a) - !key(b) || sign * order(key(a), key(b))));
}

// On a phone these tables become a block for each row, in which every cell needs its heading.
function label(table) {
  const headings = [...table.tHead.rows[0].cells].map(cell => cell.textContent);
  for (const cell of table.querySelectorAll("tbody td:not([colspan], :empty)")) cell.dataset.label = headings[cell.cellIndex];
}

document.querySelectorAll("table[data-fold]").forEach(fold);
document.querySelectorAll("table.stacks").forEach(label);

// A task that is running reloads itself, but not from under a reader who has opened or selected something.
if (document.querySelector("[data-refresh]")) {
  const timer = setInterval(() => {
    if (document.hidden || document.querySelector("details[open]") || !getSelection().isCollapsed) return;
    clearInterval(timer);
    location.reload();
  }, 1500);
}
