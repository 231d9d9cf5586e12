/**
 * Build an element. Strings become text nodes, so nothing a user wrote is ever read as HTML.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | Record<string, string>} attributes a class name, or attributes by name
 * @param {(Node | string)[]} children
 */
export function make(tag, attributes = "", ...children) {
  const element = document.createElement(tag);
  const named = typeof attributes === "string" ? { class: attributes } : attributes;
  for (const [name, value] of Object.entries(named)) if (value) element.setAttribute(name, value);
  // JupyterLab takes keys for itself unless the focused element asks it not to.
  if (element.tabIndex >= 0) element.setAttribute("data-lm-suppress-shortcuts", "true");
  element.append(...children);
  return element;
}

/** @param {string} label @param {() => void} action */
export function button(label, action) {
  const element = make("button", { type: "button" }, label);
  element.onclick = action;
  return element;
}

/** @param {HTMLElement} element @param {string} text */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @param {number} number */
export const commas = (number) => String(number).replace(/\B(?=(\d{3})+$)/g, ",");

/** A canvas that fills its box and stays sharp. Its pen works in CSS pixels. */
export class Surface {
  /** @param {string} name @param {() => void} redraw */
  constructor(name, redraw) {
    this.canvas = make("canvas", { role: "img" });
    this.element = make("div", `ml-surface ml-${name}`, this.canvas);
    this.pen = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));
    this.width = this.height = this.type = 0;
    this.ink = "";
    this.style = getComputedStyle(this.element);
    this.element.ontransitionend = redraw; // the stylesheet fades the ink when the theme changes
    this.observer = new ResizeObserver(([{ contentRect }]) => {
      [this.width, this.height] = [Math.floor(contentRect.width), Math.floor(contentRect.height)];
      Object.assign(this.canvas.style, { width: `${this.width}px`, height: `${this.height}px` });
      this.canvas.width = Math.round(this.width * devicePixelRatio);
      this.canvas.height = Math.round(this.height * devicePixelRatio);
      redraw();
    });
  }

  /** Returns false while the canvas is hidden. */
  clear() {
    if (!this.width || !this.height) return false;
    const scale = this.canvas.width / this.width;
    this.pen.setTransform(scale, 0, 0, scale, 0, 0);
    this.pen.clearRect(0, 0, this.width, this.height);
    this.pen.lineCap = this.pen.lineJoin = "round";
    this.pen.textAlign = "center";
    this.pen.textBaseline = "middle";
    this.ink = this.style.color;
    this.type = 0.8 * parseFloat(this.style.fontSize);
    return true;
  }

  /** @param {string} colour @param {number} width zero to fill @param {() => void} outline */
  paint(colour, width, outline) {
    const { pen } = this;
    pen.beginPath();
    outline();
    pen.strokeStyle = pen.fillStyle = colour;
    pen.lineWidth = width;
    if (width) pen.stroke();
    else pen.fill();
  }

  /** @param {number} x @param {number} y @param {number} radius */
  circle(x, y, radius) {
    this.pen.moveTo(x + radius, y);
    this.pen.arc(x, y, radius, 0, 2 * Math.PI);
  }

  /** @param {number[]} points x, y, x, y, ... */
  line(...points) {
    this.pen.moveTo(points[0], points[1]);
    for (let i = 2; i < points.length; i += 2) this.pen.lineTo(points[i], points[i + 1]);
  }

  /** @param {string} colour @param {number} size */
  font(colour, size, weight = 500) {
    this.pen.fillStyle = colour;
    this.pen.font = `${weight} ${Math.round(size)}px system-ui, sans-serif`;
  }
}
