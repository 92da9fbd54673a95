"use strict";
document.documentElement.classList.add("scripted");

const byId = (id) => document.getElementById(id);
const PRINTED_PAGES = 25;
const USUAL_SORT = "verdict";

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

// The filters and the order live in the address, as in #skills?standing=blocked&sort=-score.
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
      fixes: number(5),
    };
  });
  const buttons = new Map([...table.querySelectorAll("[data-sort]")].map((b) => [b.dataset.sort, b]));
  let showAll = false;
  let sort = USUAL_SORT;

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

  function sortBy(wanted) {
    const button = buttons.get(wanted.replace(/^-/, ""));
    sort = button ? wanted : USUAL_SORT;
    const descending = sort.startsWith("-");
    const key = sort.slice(Number(descending));
    table.querySelector("[aria-sort]").removeAttribute("aria-sort");
    buttons.get(key).parentElement.setAttribute("aria-sort", descending ? "descending" : "ascending");
    const order = (a, b) => (a > b) - (a < b);
    // A skill with no score goes last in both directions.
    rows.sort((a, b) =>
      Number.isNaN(a[key]) - Number.isNaN(b[key]) ||
      order(a[key], b[key]) * (descending ? -1 : 1) ||
      a.verdict - b.verdict);
    table.tBodies[0].append(...rows.map((row) => row.element));
  }

  function address() {
    const query = new URLSearchParams([...new FormData(form)].filter(([, value]) => value));
    if (sort !== USUAL_SORT) query.set("sort", sort);
    return query.size ? `#skills?${query}` : "#overview";
  }

  function restore(query) {
    const { text, standing, category, onefix } = form.elements;
    for (const control of [text, standing, category]) {
      control.value = query.get(control.name) ?? "";
      if (control.selectedIndex < 0) control.value = "";
    }
    onefix.checked = query.has("onefix");
    const wanted = query.get("sort") ?? USUAL_SORT;
    if (wanted !== sort) sortBy(wanted);
    update();
  }

  function save() {
    update();
    history.replaceState(null, "", address());
  }

  for (const [key, button] of buttons) {
    button.addEventListener("click", () => {
      const mostFirst = sort !== `-${key}` && ["critical", "warnings"].includes(key);
      sortBy(sort === key || mostFirst ? `-${key}` : key);
      save();
    });
  }
  for (const link of document.querySelectorAll("[data-filter]")) {
    link.href = `#skills?${new URLSearchParams({ [link.dataset.filter]: link.dataset.value })}`;
    link.addEventListener("click", () => byId("skills").focus());
  }
  document.querySelector(".skip").addEventListener("click", (event) => {
    event.preventDefault();
    byId("skills").focus();
  });
  form.addEventListener("input", save);
  form.addEventListener("submit", (event) => event.preventDefault());
  // The event comes before the controls are cleared.
  form.addEventListener("reset", () => setTimeout(save));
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
  update();
  return { address, restore, matchingIds: () => matching().map((row) => row.id) };
}

function notify(text) {
  byId("notice").textContent = text;
  byId("notice").hidden = !text;
}

// The address is #skill:PATH for a skill's page, and #skill:PATH:N for one of its findings.
// PATH may end in /SKILL.md, as every report prints it.
// #skill-NAME and #skill-NAME.N also work, unless two skills have the name.
function linkedSkill() {
  const hash = location.hash.slice(1);
  const match = hash.match(/^(skill:[^:]*)(?::(\d+))?$/) ?? hash.match(/^(skill-[^.]*)(?:\.(\d+))?$/);
  return match && { id: match[1].replace(/\/(SKILL\.md)?$/, ""), finding: match[2] };
}

function pathOf(id) {
  return new URLSearchParams(`path=${id.slice("skill:".length)}`).get("path");
}

function missing(id) {
  return id.startsWith("skill:")
    ? `This report has no skill at ${pathOf(id)}. It may have been moved or removed.`
    : `This report has no skill named ${pathOf(id)}, or has more than one.`;
}

function setUpSinglePage(article) {
  function route() {
    const link = linkedSkill();
    const found = link && [article.id, article.dataset.short].includes(link.id);
    notify(link && !found ? missing(link.id) : "");
    if (found && link.finding) byId(`${article.id}:${link.finding}`)?.focus();
  }
  addEventListener("hashchange", route);
  route();
}

function setUpPages(table) {
  const overview = byId("overview");
  const page = byId("page");
  const title = document.title;
  const pages = new Map();
  for (const element of document.querySelectorAll("noscript[data-page]")) {
    const { page: id, short = "", copies = "" } = element.dataset;
    for (const name of [id, short, ...copies.split(" ")]) pages.set(name, element);
  }
  let open = null;
  let left = { top: 0, focus: null };

  function route() {
    const link = linkedSkill();
    const stored = link && pages.get(link.id);
    notify(link && !stored ? missing(link.id) : "");
    if (stored) return showPage(stored, link);
    if (!link) table.restore(new URLSearchParams(location.hash.replace(/^[^?]*/, "")));
    showOverview();
    if (link) scrollTo(0, 0);
  }

  function showPage(stored, link) {
    const id = stored.dataset.page;
    if (!open) left = { top: scrollY, focus: left.clicked };
    if (id !== open) page.innerHTML = stored.textContent;
    open = id;
    overview.hidden = true;
    if (![id, stored.dataset.short].includes(link.id)) {
      notify(`${pathOf(link.id)} is an exact copy of this skill.`);
    }
    page.querySelector(".back").href = table.address();
    const heading = page.querySelector("h1");
    document.title = `${heading.textContent}: ${title}`;
    const finding = byId(`${id}:${link.finding}`);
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
    if (event.key === "Escape" && open) location.hash = table.address();
  });
  addEventListener("beforeprint", () => {
    const ids = table.matchingIds();
    if (open || ids.length > PRINTED_PAGES) return;
    page.innerHTML = ids.map((id) => pages.get(id).textContent).join("");
  });
  addEventListener("afterprint", () => open || page.replaceChildren());
  route();
  if (location.hash.startsWith("#skills?")) byId("skills").scrollIntoView();
}

addEventListener("DOMContentLoaded", () => {
  setUpTheme();
  if (byId("table")) setUpPages(setUpTable(byId("table")));
  else if (document.querySelector("article")) setUpSinglePage(document.querySelector("article"));
});
