// @ts-check
// The page of a picture: a tree of variables, and a panel for each unit, with a common zoom and cursor.
"use strict";

/**
 * @typedef {{name: string, description: string, unit: string, times: number, values: number, scale: number,
 *            offset: number, shown: boolean, dashed: boolean, colour?: string}} Curve
 * @typedef {{unit: string, curves: Curve[], canvas: HTMLCanvasElement, image: HTMLCanvasElement,
 *            outputs: HTMLOutputElement[]}} Panel
 */

const PALETTE = ["#1f6fc4", "#e8710a", "#1e9150", "#d23232", "#8452c2", "#11a0ad", "#d1479a", "#8a5a3c", "#9a9a12"];
const LEFT = 72, RIGHT = 20, TOP = 8, BOTTOM = 38, BATCH = 500;

/** @type {(id: string) => HTMLElement} */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {{timeUnit: string, curves: Curve[], arrays: (string | Float64Array)[]}} */
const data = JSON.parse(byId("data").textContent || "");

/** @type {{panels: Panel[], whole: number[], span: number[], cursor: number, anchor: number, colours: number}} */
const view = { panels: [], whole: [0, 1], span: [0, 1], cursor: NaN, anchor: NaN, colours: 0 };

/** @type {<K extends keyof HTMLElementTagNameMap>(parent: Element, tag: K, text?: string) => HTMLElementTagNameMap[K]} */
const add = (parent, tag, text = "") => {
  const element = parent.appendChild(document.createElement(tag));
  element.textContent = text;
  return element;
};

/** Decoded on first use. @param {number} index @returns {Float64Array} */
function array(index) {
  const stored = data.arrays[index];
  if (typeof stored !== "string") return stored;
  const text = atob(stored), bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return (data.arrays[index] = new Float64Array(bytes.buffer));
}

/** @param {Curve} curve @param {number} row @returns {number} */
function valueAt(curve, row) {
  const values = array(curve.values);
  return curve.scale * values[Math.min(row, values.length - 1)] + curve.offset;
}

/** The last row at or before a time, or else the first. @param {Float64Array} times @param {number} time @returns {number} */
function rowAt(times, time) {
  let low = 0, high = times.length;
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (times[middle] <= time) low = middle;
    else high = middle;
  }
  return low;
}

/** @param {Curve} curve @returns {number[]} */
function visibleRows(curve) {
  const times = array(curve.times);
  return [rowAt(times, view.span[0] - 1e-9 * (view.span[1] - view.span[0])), Math.min(rowAt(times, view.span[1]) + 1, times.length - 1)];
}

/** @param {number} value @param {number} digits @returns {string} */
function format(value, digits) {
  const rounded = Number(value.toPrecision(digits)), size = Math.abs(rounded);
  return size !== 0 && (size < 1e-4 || size >= 1e7) ? rounded.toExponential() : String(rounded);
}

/** @param {number} low @param {number} high @param {number} most @returns {number[]} */
function ticks(low, high, most) {
  const rough = (high - low) / most, power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => rough <= factor * power) || 10), first = Math.ceil(low / step - 1e-6);
  return Array.from({ length: Math.floor(high / step + 1e-6) - first + 1 }, (_, i) => (first + i) * step);
}

/** @param {Curve[]} curves @returns {number[]} */
function valueRange(curves) {
  let low = Infinity, high = -Infinity;
  for (const curve of curves) {
    const [first, last] = visibleRows(curve);
    for (let row = first; row <= last; row++) {
      const value = valueAt(curve, row);
      if (!Number.isFinite(value)) continue;
      low = Math.min(low, value);
      high = Math.max(high, value);
    }
  }
  if (low > high) return [-1, 1];
  const size = Math.max(Math.abs(low), Math.abs(high));
  const padding = high - low > 1e-11 * size ? 0.04 * (high - low) : 0.1 * size || 1;
  return [low - padding, high + padding];
}

/** @type {(canvas: HTMLCanvasElement, time: number) => number} */
const xOf = (canvas, time) => LEFT + ((canvas.clientWidth - LEFT - RIGHT) * (time - view.span[0])) / (view.span[1] - view.span[0]);

/** @type {(canvas: HTMLCanvasElement, x: number) => number} */
const timeOf = (canvas, x) => view.span[0] + ((view.span[1] - view.span[0]) * (x - LEFT)) / (canvas.clientWidth - LEFT - RIGHT);

/** @type {(canvas: HTMLCanvasElement) => CanvasRenderingContext2D} */
const penOf = (canvas) => /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));

/**
 * The rows within one pixel's width become one stroke from their least to their greatest value.
 * @param {CanvasRenderingContext2D} pen @param {Curve} curve @param {number} width @param {(value: number) => number} yOf
 */
function drawCurve(pen, curve, width, yOf) {
  const times = array(curve.times), [first, last] = visibleRows(curve), scale = width / (view.span[1] - view.span[0]);
  pen.beginPath();
  for (let row = first; row <= last; ) {
    const x = LEFT + scale * (times[row] - view.span[0]), start = valueAt(curve, row);
    let low = start, high = start, end = start;
    for (row++; row <= last && LEFT + scale * (times[row] - view.span[0]) - x < 0.5; row++) {
      end = valueAt(curve, row);
      if (end < low) low = end;
      if (end > high) high = end;
    }
    for (const value of low === high ? [start] : [start, low, high, end]) pen.lineTo(x, yOf(value));
  }
  // Browsers draw a hairline much faster, and a dense curve looks the same.
  pen.lineWidth = last - first > 8 * width ? 1 / devicePixelRatio : 1.6;
  pen.strokeStyle = curve.colour || "";
  pen.setLineDash(curve.dashed ? [7, 4] : []);
  pen.stroke();
}

/** Into the panel's image, so that moving the cursor costs little. @param {Panel} panel */
function drawPanel({ unit, curves, canvas, image }) {
  image.width = canvas.width = canvas.clientWidth * devicePixelRatio;
  image.height = canvas.height = canvas.clientHeight * devicePixelRatio;
  const pen = penOf(image), width = canvas.clientWidth - LEFT - RIGHT, height = canvas.clientHeight - TOP - BOTTOM;
  const [low, high] = valueRange(curves);
  /** @type {(value: number) => number} */
  const yOf = (value) => TOP + (height * (high - value)) / (high - low);
  pen.scale(devicePixelRatio, devicePixelRatio);
  Object.assign(pen, { font: "12px system-ui, sans-serif", fillStyle: "#20262e", strokeStyle: "#e3e6ea", textAlign: "right" });
  for (const tick of ticks(low, high, height / 36)) {
    pen.strokeRect(LEFT, yOf(tick), width, 0);
    pen.fillText(format(tick, 13), LEFT - 6, yOf(tick) + 4);
  }
  pen.textAlign = "center";
  for (const tick of ticks(view.span[0], view.span[1], width / 90)) {
    pen.strokeRect(xOf(canvas, tick), TOP, 0, height);
    pen.fillText(format(tick, 13), xOf(canvas, tick), TOP + height + 16);
  }
  pen.fillText(data.timeUnit ? `time [${data.timeUnit}]` : "time", LEFT + width / 2, TOP + height + 33);
  pen.rotate(-Math.PI / 2);
  pen.fillText(unit, -TOP - height / 2, 11);
  pen.rotate(Math.PI / 2);
  pen.strokeStyle = "#8b939e";
  pen.rect(LEFT, TOP, width, height);
  pen.stroke();
  pen.clip();
  pen.lineJoin = "bevel";
  for (const curve of curves) drawCurve(pen, curve, width, yOf);
}

/** The read-out is of the row nearest to the cursor, or of the last one in view. */
function drawCursor() {
  const time = Number.isNaN(view.cursor) ? view.span[1] : view.cursor;
  for (const { curves, canvas, image, outputs } of view.panels) {
    const pen = penOf(canvas), x = xOf(canvas, view.cursor), height = canvas.clientHeight - TOP - BOTTOM;
    pen.resetTransform();
    pen.clearRect(0, 0, canvas.width, canvas.height);
    if (image.width > 0) pen.drawImage(image, 0, 0);
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.fillStyle = "#20262e";
    pen.fillRect(x, TOP, 1, height);
    pen.fillStyle = "#1f6fc428";
    pen.fillRect(x, TOP, xOf(canvas, view.anchor) - x, height);
    curves.forEach((curve, i) => {
      const times = array(curve.times), before = rowAt(times, time);
      const row = times[before + 1] - time < time - times[before] ? before + 1 : before;
      outputs[i].value = `${format(valueAt(curve, row), 7)} ${curve.unit}`;
      if (i === 0) outputs[curves.length].value = `${format(times[row] || 0, 9)} ${data.timeUnit}`;
    });
  }
}

/** @param {number} from @param {number} to */
function zoom(from, to) {
  const length = Math.min(to - from, view.whole[1] - view.whole[0]);
  const start = Math.max(view.whole[0], Math.min(from, view.whole[1] - length));
  if (length > 1e-11 * Math.abs(start)) view.span = [start, start + length];
  view.panels.forEach(drawPanel);
  drawCursor();
}

/** @param {HTMLCanvasElement} canvas */
function listen(canvas) {
  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    view.anchor = timeOf(canvas, event.offsetX);
  };
  canvas.onpointermove = (event) => {
    view.cursor = Math.max(view.span[0], Math.min(timeOf(canvas, event.offsetX), view.span[1]));
    const shift = view.anchor - view.cursor;
    if (event.shiftKey && shift) zoom(view.span[0] + shift, view.span[1] + shift);
    else drawCursor();
  };
  canvas.onpointerup = (event) => {
    const anchor = view.anchor, isDrag = Math.abs(xOf(canvas, anchor) - event.offsetX) > 4;
    view.anchor = NaN;
    if (isDrag && !event.shiftKey) zoom(Math.min(anchor, view.cursor), Math.max(anchor, view.cursor));
  };
  canvas.onpointerleave = () => {
    view.cursor = NaN;
    drawCursor();
  };
  canvas.onwheel = (event) => {
    if (!event.ctrlKey) return;
    event.preventDefault();
    const centre = timeOf(canvas, event.offsetX), factor = event.deltaY < 0 ? 0.8 : 1.25;
    zoom(centre + factor * (view.span[0] - centre), centre + factor * (view.span[1] - centre));
  };
  canvas.ondblclick = () => zoom(view.whole[0], view.whole[1]);
}

/** @param {string} unit @param {Curve[]} curves @param {number} height @returns {Panel} */
function addPanel(unit, curves, height) {
  const legend = add(byId("panels"), "div"), canvas = add(byId("panels"), "canvas");
  legend.className = "legend";
  const outputs = curves.map((curve) => {
    const entry = add(legend, "span");
    curve.colour ||= PALETTE[view.colours++ % PALETTE.length];
    add(entry, "i").style.color = curve.colour;
    entry.append(curve.name);
    entry.title = curve.description;
    return add(entry, "output");
  });
  outputs.push(add(add(legend, "small", "at time"), "output"));
  canvas.style.height = `${height}px`;
  listen(canvas);
  return { unit, curves, canvas, image: document.createElement("canvas"), outputs };
}

function layOut() {
  const shown = data.curves.filter((curve) => curve.shown), units = [...new Set(shown.map((curve) => curve.unit))];
  const height = Math.max(200, Math.min(480, (innerHeight - 120) / units.length - 34));
  byId("panels").replaceChildren();
  view.panels = units.map((unit) => addPanel(unit, shown.filter((curve) => curve.unit === unit), height));
  zoom(view.span[0], view.span[1]);
}

/** @param {Element} parent @param {Curve} curve @param {string} text */
function addLeaf(parent, curve, text) {
  const label = add(parent, "label"), box = add(label, "input");
  Object.assign(box, { type: "checkbox", checked: curve.shown });
  label.append(` ${text} `);
  label.title = curve.description;
  add(label, "small", curve.unit);
  box.onchange = () => {
    curve.shown = box.checked;
    layOut();
  };
}

/** A long list comes in batches. @param {Element} parent @param {(() => void)[]} makers */
function addBatch(parent, makers) {
  for (const make of makers.slice(0, BATCH)) make();
  if (makers.length <= BATCH) return;
  const button = add(parent, "button", `${makers.length - BATCH} more`);
  button.onclick = () => {
    button.remove();
    addBatch(parent, makers.slice(BATCH));
  };
}

/** A branch is filled when it opens. @param {Element} parent @param {{curve: Curve, path: string[]}[]} items */
function addBranches(parent, items) {
  /** @type {Map<string, {curve: Curve, path: string[]}[]>} */
  const branches = new Map();
  /** @type {(() => void)[]} */
  const makers = [];
  for (const { curve, path: [head, ...path] } of items) {
    if (path.length === 0) {
      makers.push(() => addLeaf(parent, curve, head));
      continue;
    }
    const members = branches.get(head) || [];
    if (members.push({ curve, path }) > 1) continue;
    branches.set(head, members);
    makers.push(() => {
      const details = add(parent, "details");
      add(details, "summary", head);
      details.addEventListener("toggle", () => addBranches(details, members), { once: true });
      details.open = members.length < BATCH && members.some((member) => member.curve.shown);
    });
  }
  addBatch(parent, makers);
}

/** der(a.b[2]) is filed as der(b[2]) under a. @param {string} name @returns {string[]} */
function pathOf(name) {
  const inner = /^der\((.*)\)$/.exec(name);
  const path = inner ? pathOf(inner[1]) : name.match(/('(\\.|[^'])*'|\[[^\]]*\]|[^.])+/g) || [name];
  return inner ? [...path.slice(0, -1), `der(${path[path.length - 1]})`] : path;
}

function fillTree() {
  const wanted = /** @type {HTMLInputElement} */ (byId("filter")).value.toLowerCase();
  const matches = data.curves.filter((curve) => `${curve.name} ${curve.description}`.toLowerCase().includes(wanted));
  byId("tree").replaceChildren();
  addBranches(byId("tree"), matches.map((curve) => ({ curve, path: wanted ? [curve.name] : pathOf(curve.name) })));
}

function start() {
  const axes = [...new Set(data.curves.map((curve) => curve.times))].map(array).filter((times) => times.length > 0);
  const first = Math.min(...axes.map((times) => times[0])), last = Math.max(...axes.map((times) => times[times.length - 1]));
  if (axes.length > 0) view.span = view.whole = [first, last > first ? last : first + 1];
  byId("filter").oninput = fillTree;
  byId("reset").onclick = () => zoom(view.whole[0], view.whole[1]);
  onresize = layOut;
  fillTree();
  layOut();
}

start();
