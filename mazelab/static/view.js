import { Board } from "./board.js";
import { commas, make, setSpans, setText } from "./dom.js";
import { Code, Entries, Finds } from "./panels.js";
import { Tree } from "./tree.js";
/** @typedef {import("./unpack.js").Cell} Cell */
/** @typedef {import("./run.js").Run} Run */

/** Everything shown of one run at one step. Both hosts draw through this. */
export class View {
  /** @param {Run} run @param {boolean} compact for a comparison, where stacks lie down */
  constructor(run, compact) {
    this.compact = compact;
    this.step = 0;
    this.letters = 0; // that fit on one line of the sentence
    this.run = run;
    this.board = new Board();
    this.tree = new Tree();
    this.observer = new ResizeObserver(() => this.refit());
    this.board.element.ontransitionend = () => this.refit(); // its ink fades to a new theme's
    this.code = new Code(run);
    /** @type {(Entries | Finds)[]} */
    this.panels = [];
    this.variables = make("div", "ml-variables");
    this.sentence = make("div", { class: "ml-sentence", role: "status" });
    this.counts = [1, 2, 3].map(() => make("span", "", make("b"), make("span")));
    this.side = make("div", "ml-side");
    this.name = make("div", "ml-heading");
    const stage = make("div", "ml-stage", this.board.element, this.side);
    this.element = make(
      "div",
      "ml-view",
      ...(compact ? [this.name] : []),
      stage,
      this.sentence,
      make("div", "ml-counters", ...this.counts),
    );
    this.load(run);

    this.board.canvas.addEventListener("pointermove", (event) => {
      if (this.tree.width) this.point(this.board.cellAt(event));
    });
    this.tree.canvas.addEventListener("pointermove", (event) => {
      const node = this.tree.nodeAt(event);
      this.point(node < 0 ? null : this.run.cellOf(node));
    });
    for (const { canvas } of [this.board, this.tree])
      canvas.addEventListener("pointerleave", () => this.point(null));
    for (const type of ["focus", "blur"])
      this.board.canvas.addEventListener(type, () => this.show());
  }

  /** @param {Run} run */
  load(run) {
    this.run = run;
    this.code = new Code(run);
    this.name.textContent = run.data.name;
    const shown = this.compact ? run.data.panels.slice(0, 1) : run.data.panels;
    const entries = shown.map(
      (panel) => new Entries(run, panel, !this.compact && panel.kind.endsWith("stack")),
    );
    const upright = entries.filter((panel) => panel.upright);
    const lying = [
      ...entries.filter((panel) => !panel.upright),
      ...(run.data.listsPaths ? [new Finds(run)] : []),
    ];
    this.panels = [...upright, ...lying];
    const program = make("div", "ml-program", this.code.element, this.variables);
    const row = make(
      "div",
      "ml-row",
      this.tree.element,
      program,
      ...upright.map((panel) => panel.element),
    );
    this.side.replaceChildren(row, ...lying.map((panel) => panel.element));
    for (const name of ["waiting", "visited"])
      this.element.style.setProperty(`--${name}`, run.data.palette[name]);
    this.element.style.setProperty("--shape", String((run.cols + 2) / (run.rows + 2)));
  }

  /** Follow the page's layout, or stop and let go of it. @param {boolean} attached */
  attach(attached) {
    if (!attached) return this.observer.disconnect();
    for (const { element } of [this.board, this.tree]) this.observer.observe(element);
  }

  /** @param {Cell | null} cell */
  point(cell) {
    const inside = cell && this.run.indexOf(...cell) >= 0 ? cell : null;
    if (String(inside) === String(this.board.pointed)) return;
    this.board.pointed = inside;
    this.show();
  }

  /** Sizes are read here and not at each step, where reading one would force a layout. */
  refit() {
    const { board, tree } = this;
    for (const surface of [board, tree]) surface.fit(surface.element);
    board.floor.lay(board.element, this.run);
    this.letters =
      this.sentence.clientWidth / (0.62 * parseFloat(getComputedStyle(this.sentence).fontSize));
    for (const panel of [this.code, ...this.panels]) if ("measure" in panel) panel.measure();
    this.show();
  }

  show(step = this.step) {
    this.write(step);
    this.draw();
  }

  /** The canvases. Text on one forces a layout, so they come after every change to the page. */
  draw() {
    const { run, step } = this;
    const states = run.statesAt(step);
    this.board.draw(run, step, states);
    this.tree.draw(run, step, states, this.board.pointed);
  }

  /** @param {number} step */
  write(step) {
    const { run } = this;
    this.step = step;
    const { events, kind, path, panels, failed } = run.data;
    this.code.show(step);
    for (const panel of this.panels) panel.show(step);

    const variables = run.variablesAt(step);
    setSpans(
      this.variables,
      variables.map(({ text, changed }) => [changed ? "ml-new" : "", text]),
    );
    const changes = variables.filter(({ changed }) => changed).map(({ text }) => text);
    const line = `Line ${run.data.code[run.data.lines[step]][0]}${changes.length ? `: ${changes.join(", ")}` : ""}.`;
    const sentence = run.sentenceAt(step) || line;
    setText(this.sentence, sentence);
    this.sentence.classList.toggle("ml-long", sentence.length > this.letters);
    this.sentence.classList.toggle("ml-failed", failed && step === run.last);

    const event = run.eventAt(step);
    const node = events.node[event];
    const nested = !kind && panels.some((panel) => panel.kind.endsWith("stack"));
    /** @type {[string, string][]} */
    const counts = [["visited", commas(events.visits[event])]];
    const holding = `${kind ? "waiting" : "on the stack"} (peak ${commas(events.peak[event])})`;
    if (kind || nested) counts.push([holding, commas(events.size[event])]);
    const searching = step < run.last || failed;
    const moves = searching ? (run.data.nodes.depth[node] ?? 0) : path.length / 2 - 1;
    if (moves >= 0 && (panels.some((panel) => panel.kind !== "output") || !searching))
      counts.push([
        `move${moves === 1 ? "" : "s"} ${searching ? "from S" : "in the path"}`,
        commas(moves),
      ]);
    this.counts.forEach(({ children: [number, words] }, i) => {
      setText(number, counts[i]?.[1] ?? "");
      setText(words, counts[i] ? ` ${counts[i][0]}` : "");
    });
    const here = node < 0 ? "" : `, now at ${run.nameOf(run.cellOf(node))}`;
    this.board.canvas.setAttribute(
      "aria-label",
      `A maze of ${run.rows} rows and ${run.cols} columns${here}`,
    );
  }
}

/** The key to the board's colours and shapes. @param {Run} run */
export function legend({ data: { palette } }) {
  const keys = [
    ["waiting", "○"],
    ["visited", "•"],
    ["dead_end", "×"],
    ["current", "▢"],
    ["path", "━"],
  ];
  const items = keys.map(([name, shape]) => {
    const swatch = make(
      "span",
      { class: `ml-swatch ml-key-${name}`, "aria-hidden": "true" },
      name === "current" ? "" : shape,
    );
    swatch.style.color = palette[`${name}_mark`] ?? palette[name];
    swatch.style.background = palette[name === "current" ? "visited" : name];
    return make("span", "", swatch, name.replace("_", " "));
  });
  return make("div", "ml-legend", ...items);
}
