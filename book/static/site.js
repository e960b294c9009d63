// Runs before the first paint, so that a page never flashes in the wrong theme.
const root = document.documentElement;
const prefersDark = matchMedia("(prefers-color-scheme: dark)");

function readSavedTheme() {
  try {
    return localStorage.getItem("linreg-theme");
  } catch {
    return null; // The reader has blocked storage.
  }
}

function applyTheme(theme = readSavedTheme() ?? (prefersDark.matches ? "dark" : "light")) {
  root.dataset.theme = theme;
  document.querySelector(".navbar .theme")?.setAttribute("aria-pressed", theme === "dark");
}

function enableThemeButton() {
  const button = document.querySelector(".navbar .theme");
  button.hidden = false;
  button.addEventListener("click", () => {
    applyTheme(root.dataset.theme === "dark" ? "light" : "dark");
    localStorage.setItem("linreg-theme", root.dataset.theme);
  });
  applyTheme();
}

/** Put each element that scrolls horizontally in the tab order. */
function makeOverflowFocusable() {
  const observer = new ResizeObserver((entries) => {
    for (const { target } of entries) {
      if (target.scrollWidth > target.clientWidth) target.tabIndex = 0;
      else target.removeAttribute("tabindex");
    }
  });
  const elements = document.querySelectorAll("main :is(pre, div.math, table)");
  document.fonts.ready.then(() => elements.forEach((element) => observer.observe(element)));
}

function highlightCurrentSection() {
  const observer = new IntersectionObserver(
    (entries) => {
      for (const { target, isIntersecting } of entries) {
        const link = document.querySelector(`.outline a[href="#${target.id}"]`);
        link?.classList.toggle("current", isIntersecting);
      }
    },
    { rootMargin: "-20% 0px -80% 0px" },
  );
  document.querySelectorAll("section:has(> h2)").forEach((section) => observer.observe(section));
}

/** Make each language link open the part of the page that the reader is looking at. */
function keepPositionInLanguageLinks() {
  const updateLink = ({ currentTarget: link }) => {
    const readingLine = parseFloat(getComputedStyle(root).scrollPaddingTop) + innerHeight / 5;
    const targets = [...document.querySelectorAll("article section section[id], dt[id], .entry[id]")];
    const isCurrent = (target) => {
      const { top, bottom } = target.getBoundingClientRect();
      return top <= readingLine && (target.matches("dt") || bottom > readingLine);
    };
    const linkedTarget = targets.find((target) => target.matches(":target"));
    const linkedTop = linkedTarget?.getBoundingClientRect().top;
    link.hash = (linkedTop > 0 && linkedTop < innerHeight ? linkedTarget : targets.findLast(isCurrent))?.id ?? "";
    link.search = location.search;
  };
  for (const link of document.querySelectorAll(".language-link")) {
    for (const type of ["pointerdown", "focus", "click"]) link.addEventListener(type, updateLink);
  }
}

/** Mark this page in the table of contents, and scroll its link into view. */
function highlightCurrentPage() {
  const contents = document.querySelector("#site-contents");
  const link = contents.querySelector("a.current");
  if (!link) return;
  link.setAttribute("aria-current", "page");
  contents.scrollTop = link.offsetTop + 3 * link.offsetHeight - contents.clientHeight;
}

applyTheme();
prefersDark.addEventListener("change", () => applyTheme());
addEventListener("DOMContentLoaded", () => {
  enableThemeButton();
  makeOverflowFocusable();
  highlightCurrentSection();
  highlightCurrentPage();
  keepPositionInLanguageLinks();
});
addEventListener("beforeprint", () => {
  for (const details of document.querySelectorAll("details:not([open])")) {
    details.open = true;
    addEventListener("afterprint", () => (details.open = false), { once: true });
  }
});
