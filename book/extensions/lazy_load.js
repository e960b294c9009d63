// Loads the script at `data-src` when an element matching `data-selector` nears the viewport.

const { selector, src } = document.currentScript.dataset;
const observer = new IntersectionObserver(
  (entries) => {
    if (!entries.some((entry) => entry.isIntersecting)) return;
    observer.disconnect();
    document.head.append(Object.assign(document.createElement("script"), { src }));
  },
  { rootMargin: "800px" },
);
document.querySelectorAll(selector).forEach((element) => observer.observe(element));
