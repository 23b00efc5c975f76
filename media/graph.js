// Draws what client/src/graph-layout.ts laid out. Users' text is only ever set as text.
const vscode = acquireVsCodeApi();
const [main, aside, footer, search, matches, actual] = [
  "main",
  "aside",
  "footer",
  "#search",
  "#matches",
  "#actual",
].map((selector) => document.querySelector(selector));
/** Text is 11 px at this zoom. A larger graph starts here and scrolls. */
const LEGIBLE = 0.92;
const HEADING = 28;
const HINT = "Numbered in the order of creation. Select a resource to see its dependencies.";

let file;
let picture = svg("svg", {});
let size = { width: 1, height: 1 };
/** Those of all the file's graphs. Each has its `element`, and the nodes that it `needs`, is `neededBy` and `holds`. */
let nodes = [];
let arrows = [];
let selected;
let zoom = 1;
/** The zoom follows the panel's size until the user chooses one. */
let automaticZoom = legibleZoom;

// Drawing

function html(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

function svg(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/** The lines that tell of a node, each with its class. */
function describe({ box, needs, neededBy, holds }) {
  const list = (role, words, others) =>
    others.length > 0 ? [[role, `${words} ${others.map((other) => other.box.id).join(", ")}`]] : [];
  return [
    ["name", [box.id, box.kind, ...box.traits].filter(Boolean).join(", ")],
    ...box.errors.map((message) => ["error", `Error: ${message}`]),
    ...box.warnings.map((message) => ["warning", `Warning: ${message}`]),
    ...list("kind", "Holds", holds),
    ...list("needed", "Needs", needs),
    ...list("dependent", "Needed by", neededBy),
    ...box.conditions.map((condition) => ["condition", `Only if ${condition}`]),
  ];
}

function drawNode(node) {
  const { id, traits, conditions, errors, warnings, lines, left, top, width, height } = node.box;
  const marks = { conditional: conditions, failed: errors, warned: warnings };
  const classes = ["node", ...traits, ...Object.keys(marks).filter((name) => marks[name].length > 0)];
  const outline = (offset) =>
    svg("rect", { x: offset, y: offset, width, height, rx: traits.includes("external") ? 12 : 3 });
  const description = describe(node)
    .map(([, text]) => text)
    .join("\n");
  const element = svg(
    "g",
    { class: classes.join(" "), transform: `translate(${left} ${top})`, role: "button", tabindex: 0, "data-id": id },
    svg("title", {}, description),
    ...(traits.includes("collection") ? [outline(3)] : []),
    outline(0),
    ...lines.map(({ role, text, x, y }) => svg("text", { class: role, x, y }, text)),
    svg("text", { class: "order", x: width - lines[0].x, y: lines[0].y }, String(node.index + 1)),
  );
  const open = (preserveFocus) =>
    vscode.postMessage({ type: "open", graph: node.graph, node: node.index, preserveFocus });
  element.addEventListener("focus", () => select(node));
  element.onclick = () => {
    select(node);
    open(true);
  };
  element.ondblclick = () => open(false);
  element.onkeydown = (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key === "Enter") return open(false);
    const at = nodes.indexOf(node);
    const moves = {
      ArrowDown: nodes[at + 1],
      ArrowUp: nodes[at - 1],
      ArrowLeft: node.needs[0],
      ArrowRight: node.neededBy[0],
      Home: nodes[0],
      End: nodes.at(-1),
    };
    if (!(event.key in moves)) return;
    event.preventDefault();
    moves[event.key]?.element.focus({ preventScroll: true });
    reveal(selected);
  };
  return element;
}

/** Level at each point. The tip is part of the arrow, so that it takes the arrow's colour. */
function drawArrow(given, downwards) {
  // One that leads down is drawn as if it led to the right, and then mirrored in the diagonal.
  const points = downwards ? given.map(({ x, y }) => ({ x: y, y: x })) : given;
  const transform = downwards ? "matrix(0 1 1 0 0 0)" : "";
  const steps = points.map(({ x, y }, index) => {
    const before = points[index - 1];
    const middle = before && (before.x + x) / 2;
    return before ? `C${middle},${before.y} ${middle},${y} ${x},${y}` : `M${x},${y}`;
  });
  const end = points.at(-1);
  const back = 6 * Math.sign(points.findLast(({ x }) => x !== end.x).x - end.x);
  const tip = svg("path", { class: "tip", d: `M${end.x},${end.y} l${back},-3.5 v7 z` });
  return svg("g", { class: "arrow", transform }, svg("path", { d: steps.join(" ") }), tip);
}

function drawGraph(drawing, graph) {
  const own = drawing.boxes.map((box, index) => ({ box, graph, index, needs: [], neededBy: [], holds: [] }));
  for (const node of own) own[node.box.parent]?.holds.push(node);
  const links = drawing.arrows.map(({ from, to, points }) => ({
    from: own[from],
    to: own[to],
    element: drawArrow(points, drawing.downwards),
  }));
  for (const { from, to } of links) {
    to.needs.push(from);
    from.neededBy.push(to);
  }
  for (const node of own) node.element = drawNode(node);
  nodes.push(...own);
  arrows.push(...links);
  const group = svg(
    "g",
    { transform: `translate(0 ${size.height + HEADING})` },
    svg("text", { class: "name", x: 16, y: -4 }, nameOf(drawing)),
    ...drawing.frames.map(({ left: x, top: y, width, height }) =>
      svg("rect", { class: "frame", x, y, width, height, rx: 8 }),
    ),
    ...[...links, ...own].map(({ element }) => element),
  );
  picture.append(group);
  const width = Math.max(size.width, drawing.width, group.firstChild.getComputedTextLength() + 32);
  size = { width, height: size.height + HEADING + drawing.height };
}

const nameOf = ({ name }) => name || "Unnamed kind";

function draw({ file: drawnFile, drawings }) {
  const isNew = drawnFile !== file;
  const before = isNew ? undefined : selected;
  const hadFocus = document.hasFocus() && picture.contains(document.activeElement);
  const { scrollLeft, scrollTop } = main;
  [file, nodes, arrows, size] = [drawnFile, [], [], { width: 1, height: 1 }];
  picture = svg("svg", {}, svg("rect", { class: "paper", width: "100%", height: "100%" }));
  main.replaceChildren(picture);
  aside.replaceChildren(drawings.length === 0 ? "This file now holds no RGD or composition." : "");
  for (const [graph, drawing] of drawings.entries()) {
    if (drawing.refusal) aside.append(html("p", "", `${nameOf(drawing)}: ${drawing.refusal}`));
    else drawGraph(drawing, graph);
  }
  picture.setAttribute("viewBox", `0 0 ${size.width} ${size.height}`);
  if (isNew) [automaticZoom, search.value] = [legibleZoom, ""];
  setZoom(automaticZoom?.() ?? zoom);
  const namesakes = nodes.filter(({ graph, box }) => graph === before?.graph && box.id === before.box.id);
  select(namesakes.find(({ index }) => index === before.index) ?? namesakes[0]);
  if (hadFocus) selected?.element.focus({ preventScroll: true });
  if (isNew) reveal(nodes[0]);
  else main.scrollTo(scrollLeft, scrollTop);
}

// Selection and search

/** The node and all that it leads to. A set's iterator also visits what is added on the way. */
function reach(start, direction) {
  const reached = new Set(start ? [start] : []);
  for (const node of reached) for (const next of node[direction]) reached.add(next);
  return reached;
}

function found() {
  const wanted = search.value.trim().toLowerCase();
  return wanted ? nodes.filter(({ box }) => `${box.id} ${box.kind ?? ""}`.toLowerCase().includes(wanted)) : [];
}

function select(node) {
  selected = node;
  const hits = found();
  light(node, hits);
  const position = hits.includes(node) ? `${hits.indexOf(node) + 1} of ` : "";
  matches.value = search.value.trim() ? `${position}${hits.length} found` : "";
  footer.replaceChildren(...(node ? describe(node).map(([role, text]) => html("p", role, text)) : [HINT]));
}

function light(chosen, hits) {
  const sides = { needed: reach(chosen, "needs"), dependent: reach(chosen, "neededBy") };
  for (const [side, members] of Object.entries(sides)) {
    for (const node of nodes) node.element.classList.toggle(side, node !== chosen && members.has(node));
    for (const { from, to, element } of arrows) element.classList.toggle(side, members.has(from) && members.has(to));
  }
  const held = reach(chosen, "holds");
  for (const node of nodes) {
    node.element.classList.toggle("held", held.has(node));
    node.element.classList.toggle("selected", node === chosen);
    node.element.classList.toggle("found", hits.includes(node));
  }
  picture.classList.toggle("lit", chosen !== undefined);
}

/** Centres a node, unless it is in view already. */
function reveal(node) {
  if (!node) return;
  const [box, view] = [node.element, main].map((element) => element.getBoundingClientRect());
  const across = box.left < view.left || box.right > view.left + main.clientWidth;
  const down = box.top < view.top || box.bottom > view.top + main.clientHeight;
  if (across || down) node.element.scrollIntoView({ block: "center", inline: "center" });
}

function goTo(node) {
  select(node);
  reveal(node);
}

search.oninput = () => goTo(found()[0]);
search.onkeydown = ({ key, shiftKey }) => {
  const hits = found();
  if (key === "Enter") goTo(hits.at((hits.indexOf(selected) + (shiftKey ? -1 : 1)) % hits.length));
};

// Zoom and pan

function fittingZoom() {
  return Math.min(1, (main.offsetWidth - 2) / size.width, (main.offsetHeight - 2) / size.height);
}

function legibleZoom() {
  return Math.max(LEGIBLE, fittingZoom());
}

function setZoom(wanted) {
  zoom = Math.min(3, Math.max(0.02, wanted));
  picture.setAttribute("width", size.width * zoom);
  picture.setAttribute("height", size.height * zoom);
  actual.textContent = `${Math.round(zoom * 100)}%`;
}

/** What lies under the pointer, or else in the middle of the view, stays there. */
function zoomBy(factor, pointer) {
  const view = main.getBoundingClientRect();
  const { x, y } = pointer ?? { x: view.left + view.width / 2, y: view.top + view.height / 2 };
  const before = picture.getBoundingClientRect();
  automaticZoom = undefined;
  setZoom(zoom * factor);
  const after = picture.getBoundingClientRect();
  const scale = after.width / before.width;
  main.scrollBy(after.left + (x - before.left) * scale - x, after.top + (y - before.top) * scale - y);
}

function fit() {
  automaticZoom = fittingZoom;
  setZoom(fittingZoom());
}

main.addEventListener(
  "wheel",
  (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    zoomBy(2 ** (-event.deltaY / 400), event);
  },
  { passive: false },
);

main.onpointerdown = (down) => {
  const { scrollLeft, scrollTop } = main;
  const onScrollbar = down.target === main && (down.offsetX >= main.clientWidth || down.offsetY >= main.clientHeight);
  if (down.button !== 0 || onScrollbar || down.target.closest(".node")) return;
  main.setPointerCapture(down.pointerId);
  main.onpointermove = ({ x, y }) => main.scrollTo(scrollLeft + down.x - x, scrollTop + down.y - y);
  main.onlostpointercapture = () => {
    main.onpointermove = null;
    if (main.scrollLeft === scrollLeft && main.scrollTop === scrollTop) select(undefined);
  };
};

// Export

const STYLES = ["fill", "fill-opacity", "stroke", "stroke-width", "stroke-opacity", "stroke-dasharray", "text-anchor"];
const FONT = ["font-family", "font-size", "font-style", "font-weight"];

/** The whole picture at its actual size, with the theme's colours written in, as a file has no style sheet. */
function exported() {
  light(undefined, []);
  const copy = picture.cloneNode(true);
  const copies = copy.querySelectorAll("rect, path, text");
  for (const [index, original] of picture.querySelectorAll("rect, path, text").entries()) {
    const style = getComputedStyle(original);
    for (const name of original.tagName === "text" ? [...STYLES, ...FONT] : STYLES)
      copies[index].setAttribute(name, style.getPropertyValue(name));
  }
  select(selected);
  for (const [name, value] of Object.entries(size)) copy.setAttribute(name, value);
  // XML has no way to write most control characters.
  return new XMLSerializer().serializeToString(copy).replace(/(?!\n)[\p{Cc}\p{Cs}\ufffe\uffff]/gu, "\ufffd");
}

const BUTTONS = {
  smaller: () => zoomBy(1 / 1.25),
  larger: () => zoomBy(1.25),
  actual: () => zoomBy(1 / zoom),
  fit,
  export: () => vscode.postMessage({ type: "export", svg: exported() }),
};
for (const [id, action] of Object.entries(BUTTONS)) document.getElementById(id).onclick = action;

const KEYS = { "-": BUTTONS.smaller, "+": BUTTONS.larger, "=": BUTTONS.larger, 0: fit, "/": () => search.focus() };
window.addEventListener("keydown", (event) => {
  if (event.key === "Escape") {
    search.value = "";
    return select(undefined);
  }
  if (event.target === search || event.altKey || event.ctrlKey || event.metaKey || !(event.key in KEYS)) return;
  event.preventDefault();
  KEYS[event.key]();
});
window.addEventListener("resize", () => setZoom(automaticZoom?.() ?? zoom));
window.addEventListener("message", ({ data }) => {
  if (data.type === "draw") draw(data);
  else if (data.type === "cursor")
    goTo(nodes.find(({ graph, index }) => graph === data.at?.graph && index === data.at.node));
});
vscode.postMessage({ type: "ready" });
