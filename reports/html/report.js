"use strict";
document.documentElement.classList.add("scripted");

const byId = (id) => document.getElementById(id);
const PRINTED_PAGES = 25;

function setUpTheme() {
  const button = byId("theme");
  const system = matchMedia("(prefers-color-scheme: dark)");
  const root = document.documentElement.dataset;
  const isDark = () => (root.theme ? root.theme === "dark" : system.matches);
  const showState = () => button.setAttribute("aria-pressed", isDark());
  button.addEventListener("click", () => {
    root.theme = isDark() ? "light" : "dark";
    showState();
  });
  system.addEventListener("change", showState);
  showState();
}

// Returns a function that gives the ids of the skills that pass the filters, in the table's order.
function setUpTable(table) {
  const form = byId("filters");
  const more = byId("more");
  const pageSize = Number(table.dataset.pageSize);
  const rows = [...table.tBodies[0].rows].map((element, index) => {
    const link = element.querySelector("a");
    const number = (column) => parseInt(element.cells[column].textContent, 10);
    return {
      element,
      id: link.hash.slice(1),
      words: `${element.textContent} ${element.dataset.words}`.toLowerCase(),
      skill: link.textContent.toLowerCase(),
      verdict: index,
      score: number(2),
      critical: number(3),
      warnings: number(4),
    };
  });
  let showAll = false;

  function matching() {
    const { text, standing, category, onefix } = form.elements;
    const words = text.value.toLowerCase().split(/\s+/);
    return rows.filter(({ element: { dataset }, words: known }) =>
      words.every((word) => known.includes(word)) &&
      (!standing.value || dataset.standing === standing.value) &&
      (!category.value || dataset.categories.split(" ").includes(category.value)) &&
      (!onefix.checked || "onefix" in dataset));
  }

  function update() {
    const found = matching();
    const position = new Map(found.map((row, index) => [row, index]));
    for (const row of rows) {
      row.element.hidden = !position.has(row);
      row.element.classList.toggle("later", !showAll && position.get(row) >= pageSize);
    }
    const [some, all] = [found, rows].map((list) => list.length.toLocaleString("en"));
    byId("matches").textContent = some === all ? all : `${some} of ${all}`;
    byId("no-match").hidden = found.length > 0;
    more.hidden = showAll || found.length <= pageSize;
    more.textContent = `Show all ${some}`;
  }

  function sortBy(button) {
    const key = button.dataset.sort;
    const header = button.parentElement;
    const current = header.getAttribute("aria-sort");
    const descending = current ? current === "ascending" : ["critical", "warnings"].includes(key);
    table.querySelector("[aria-sort]").removeAttribute("aria-sort");
    header.setAttribute("aria-sort", descending ? "descending" : "ascending");
    const order = (a, b) => (a > b) - (a < b);
    // A skill with no score goes last in both directions.
    rows.sort((a, b) =>
      Number.isNaN(a[key]) - Number.isNaN(b[key]) ||
      order(a[key], b[key]) * (descending ? -1 : 1) ||
      a.verdict - b.verdict);
    table.tBodies[0].append(...rows.map((row) => row.element));
    update();
  }

  for (const button of table.querySelectorAll("[data-sort]")) {
    button.addEventListener("click", () => sortBy(button));
  }
  for (const link of document.querySelectorAll("[data-filter]")) {
    link.addEventListener("click", () => {
      form.reset();
      const control = form.elements[link.dataset.filter];
      if (control.type === "checkbox") control.checked = true;
      else control.value = link.dataset.value;
      update();
    });
  }
  form.addEventListener("input", update);
  form.addEventListener("submit", (event) => event.preventDefault());
  // The event comes before the controls are cleared.
  form.addEventListener("reset", () => setTimeout(update));
  more.addEventListener("click", () => {
    showAll = true;
    update();
    matching()[pageSize].element.querySelector("a").focus();
  });
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || byId("overview").hidden || event.target === form.elements.text) return;
    event.preventDefault();
    form.elements.text.focus();
  });
  // A browser restores the controls after the document has loaded.
  addEventListener("pageshow", update);
  update();
  return () => matching().map((row) => row.id);
}

// The address is #skill-NAME for a skill's page, and #skill-NAME.N for one of its findings.
function setUpPages(matchingIds) {
  const overview = byId("overview");
  const page = byId("page");
  const title = document.title;
  const stored = [...document.querySelectorAll("noscript[data-page]")];
  const pages = new Map(stored.map((element) => [element.dataset.page, element]));
  let open = null;
  let left = { top: 0, focus: null };

  function route() {
    const target = location.hash.slice(1);
    const id = target.split(".")[0];
    if (!pages.has(id)) return showOverview();
    if (!open) left = { top: scrollY, focus: left.clicked };
    if (id !== open) page.innerHTML = pages.get(id).textContent;
    open = id;
    overview.hidden = true;
    const heading = page.querySelector("h1");
    document.title = `${heading.textContent}: ${title}`;
    const finding = target === id ? null : byId(target);
    if (!finding) scrollTo(0, 0);
    (finding ?? heading).focus();
  }

  function showOverview() {
    if (!open) return;
    open = null;
    page.replaceChildren();
    overview.hidden = false;
    document.title = title;
    scrollTo(0, left.top);
    (left.focus ?? overview.querySelector("h1")).focus({ preventScroll: true });
  }

  history.scrollRestoration = "manual";
  overview.addEventListener("click", (event) => (left.clicked = event.target.closest("a")));
  addEventListener("hashchange", route);
  addEventListener("keydown", (event) => {
    if (event.key === "Escape" && open) location.hash = "overview";
  });
  addEventListener("beforeprint", () => {
    const ids = matchingIds();
    if (open || ids.length > PRINTED_PAGES) return;
    page.innerHTML = ids.map((id) => pages.get(id).textContent).join("");
  });
  addEventListener("afterprint", () => open || page.replaceChildren());
  route();
}

addEventListener("DOMContentLoaded", () => {
  setUpTheme();
  if (byId("table")) setUpPages(setUpTable(byId("table")));
});
