// Marks the answers by keyboard, keeps drafts in the browser, and saves the marks as adjustments.
const toolbar = document.querySelector(".toolbar");
const maxPoints = Number(toolbar.dataset.points);
let hasUnsavedMarks = false;

class Answer {
  constructor(card) {
    this.card = card;
    this.items = [...card.querySelectorAll(".rubric input")];
    [this.scoreInput, this.commentInput] = card.querySelectorAll(".fields :is(input, textarea)");
    this.storageKey = `linreg-marking:${card.dataset.draftKey}`;
    this.showMark(this.readDraft() ?? card.dataset);
    card.oninput = ({ target }) => (this.items.includes(target) ? this.applyRubric() : this.storeDraft());
  }

  /** The score as text, which is empty while there is none, and the comment with its rubric items. */
  get mark() {
    const lines = this.items.filter((item) => item.checked).map((item) => item.dataset.line);
    return { score: this.scoreInput.value.normalize("NFKC").trim().replace(/[,。]/, "."), comment: [...lines, this.commentInput.value].join("\n").trim() };
  }

  showMark({ score, comment }) {
    const lines = new Set(comment.split("\n"));
    for (const item of this.items) item.checked = lines.has(item.dataset.line);
    const isRubricLine = (line) => this.items.some((item) => item.dataset.line === line);
    this.commentInput.value = comment.split("\n").filter((line) => !isRubricLine(line)).join("\n");
    this.scoreInput.value = score;
  }

  /** A rubric of deductions alone starts from full marks. With no item chosen, the answer is unmarked. */
  applyRubric() {
    const chosen = this.items.filter((item) => item.checked);
    const start = this.items.some((item) => item.value > 0) ? 0 : maxPoints;
    const total = chosen.reduce((sum, item) => sum + Number(item.value), start);
    this.scoreInput.value = chosen.length ? Number(Math.min(maxPoints, Math.max(0, total)).toFixed(2)) : "";
    this.storeDraft();
  }

  setScore(score) {
    for (const item of this.items) item.checked &&= score > 0 === item.value > 0;
    this.scoreInput.value = score;
    this.storeDraft();
  }

  readDraft() {
    try {
      return JSON.parse(localStorage.getItem(this.storageKey));
    } catch {
      return null; // Storage is blocked.
    }
  }

  storeDraft() {
    hasUnsavedMarks = true;
    updateStatus();
    try {
      localStorage.setItem(this.storageKey, JSON.stringify(this.mark));
    } catch {
      // Without storage, the prompt on leaving the page protects the marks.
    }
  }
}

const answers = [...document.querySelectorAll(".answer")].map((card) => new Answer(card));

function updateStatus() {
  for (const { scoreInput, mark } of answers) {
    const isValid = /^\d*\.?\d*$/.test(mark.score) && Number(mark.score) <= maxPoints;
    scoreInput.setCustomValidity(isValid ? "" : scoreInput.dataset.error);
  }
  const marked = answers.filter(({ card, scoreInput }) => card.classList.toggle("marked", scoreInput.value !== ""));
  toolbar.querySelector(".marked-count").textContent = marked.length;
}

function saveMarks() {
  if (!answers.every(({ scoreInput }) => scoreInput.reportValidity())) return;
  const { question } = toolbar.dataset;
  const rows = answers
    .map(({ card, mark }) => [card.dataset.id, question, mark.score, mark.comment.replace(/^(?=[-+=@])/, "'")])
    .filter(([, , score, comment]) => score || comment)
    .map((cells) => cells.map((cell) => `"${cell.replaceAll('"', '""')}"`).join(","));
  const blob = new Blob(["\ufeff", ["id,exercise,score,comment", ...rows, ""].join("\r\n")], { type: "text/csv" });
  const link = { href: URL.createObjectURL(blob), download: `adjustments-${question}.csv` };
  Object.assign(document.createElement("a"), link).click();
  hasUnsavedMarks = false;
}

function focusAnswer(index) {
  answers[index]?.card.focus({ preventScroll: true });
  answers[index]?.card.scrollIntoView();
}

addEventListener("keydown", (event) => {
  const index = answers.findIndex(({ card }) => card.contains(event.target));
  const answer = answers[index];
  if (event.key === "Escape" && !event.isComposing) return answer?.card.focus();
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("textarea, [type=text]")) return;
  const actions = {
    j: () => focusAnswer(index + 1),
    k: () => focusAnswer(index - 1),
    s: saveMarks,
    0: () => answer?.setScore(0),
    f: () => answer?.setScore(maxPoints),
    c: () => answer?.commentInput.focus(),
    p: () => (answer?.scoreInput.focus(), answer?.scoreInput.select()),
  };
  const action = /^[1-9]$/.test(event.key) ? () => answer?.items[event.key - 1]?.click() : actions[event.key.toLowerCase()];
  if (!action) return;
  event.preventDefault();
  action();
});
addEventListener("beforeunload", (event) => hasUnsavedMarks && event.preventDefault());
toolbar.querySelector("button").onclick = saveMarks;
updateStatus();
answers.find(({ scoreInput }) => scoreInput.value === "")?.card.focus({ preventScroll: true });
