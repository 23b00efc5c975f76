// Draws what client/src/graph-layout.ts laid out. Users' text is only ever set as text.
const vscode = acquireVsCodeApi();
const main = document.querySelector("main");
/** Below this, text cannot be read, so a wider graph scrolls unless Fit is pressed. */
const LEGIBLE = 0.7;
let drawings = [];
let chosenZoom = vscode.getState()?.zoom;

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

function svg(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/** From one box's right side to the other's left, through the layout's bends, level at each of them. */
function curve({ from, to, points }, boxes) {
  const side = ({ left, top, width, height }, right) => ({ x: left + (right ? width : 0), y: top + height / 2 });
  const forward = boxes[from].left < boxes[to].left;
  const stops = forward ? [side(boxes[from], true), ...points.slice(2, -2), side(boxes[to], false)] : points;
  const steps = stops.map(({ x, y }, index) => {
    const before = stops[index - 1];
    const middle = before && (before.x + x) / 2;
    return before ? `C${middle},${before.y} ${middle},${y} ${x},${y}` : `M${x},${y}`;
  });
  return steps.join(" ");
}

function describe({ id, kind, traits, conditions, errors, needs }, boxes) {
  return [
    [id, kind, ...traits].filter(Boolean).join(", "),
    ...(needs.length > 0 ? [`Depends on ${needs.map((need) => boxes[need].id).join(", ")}`] : []),
    ...conditions.map((condition) => `Only if ${condition}`),
    ...errors.map((error) => `Error: ${error}`),
  ].join("\n");
}

function drawBox(box, index, boxes) {
  const { id, kind, traits, conditions, errors, left, top, width, height } = box;
  const button = element(
    "button",
    ["node", ...traits].join(" "),
    element("span", "name", element("span", "order", String(index + 1)), id),
    element("span", "kind", ...traits.map((trait) => element("span", "trait", trait)), kind ?? "unknown kind"),
  );
  const short = conditions.map((condition) => condition.replaceAll("schema.spec.", ""));
  if (conditions.length > 0) button.append(element("span", "condition", `if ${short.join(" && ")}`));
  if (errors.length > 0)
    button.append(element("span", "errors", `${errors.length} error${errors.length > 1 ? "s" : ""}`));
  button.classList.toggle("conditional", conditions.length > 0);
  button.classList.toggle("failed", errors.length > 0);
  button.title = describe(box, boxes);
  button.ariaLabel = `${index + 1}. ${button.title}`;
  button.dataset.id = id;
  Object.assign(button.style, { left: `${left}px`, top: `${top}px`, width: `${width}px`, height: `${height}px` });
  return button;
}

function drawGraph({ name, refusal, width, height, boxes, arrows }, graph) {
  const heading = element("h2", "", name || "Unnamed kind");
  if (refusal) return element("section", "", heading, element("p", "", refusal));
  const paths = arrows.map((arrow) =>
    svg("path", { class: "arrow", d: curve(arrow, boxes), "marker-end": `url(#tip${graph})` }),
  );
  const tip = svg(
    "marker",
    {
      id: `tip${graph}`,
      markerUnits: "userSpaceOnUse",
      markerWidth: 7,
      markerHeight: 8,
      refX: 7,
      refY: 4,
      orient: "auto",
    },
    svg("path", { class: "tip", d: "M0,0 L7,4 L0,8 z" }),
  );
  const buttons = boxes.map(drawBox);
  const light = (index) => {
    for (const [at, { from, to }] of arrows.entries())
      paths[at].classList.toggle("lit", from === index || to === index);
  };
  for (const [node, button] of buttons.entries()) {
    const moves = {
      ArrowDown: node + 1,
      ArrowUp: node - 1,
      ArrowLeft: boxes[node].needs[0],
      ArrowRight: boxes.findIndex(({ needs }) => needs.includes(node)),
      Home: 0,
      End: boxes.length - 1,
    };
    button.onclick = () => vscode.postMessage({ type: "open", graph, node });
    button.onfocus = button.onmouseenter = () => light(node);
    button.onblur = button.onmouseleave = () => light(buttons.indexOf(document.activeElement));
    button.onkeydown = (event) => {
      if (!(event.key in moves) || event.altKey || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      buttons[moves[event.key]]?.focus();
    };
  }
  const canvas = element(
    "div",
    "canvas",
    svg("svg", { width, height, "aria-hidden": true }, tip, ...paths),
    ...buttons,
  );
  return element("section", "", heading, canvas);
}

const fitting = () => Math.min(1, ...drawings.map(({ width }) => (main.clientWidth - 16) / width));
const currentZoom = () => chosenZoom ?? Math.max(LEGIBLE, fitting());

function applyZoom() {
  for (const canvas of main.querySelectorAll(".canvas")) canvas.style.zoom = currentZoom();
}

function zoomTo(zoom) {
  chosenZoom = Math.min(2, Math.max(0.1, zoom));
  vscode.setState({ zoom: chosenZoom });
  applyZoom();
}

document.querySelector("#smaller").onclick = () => zoomTo(currentZoom() / 1.2);
document.querySelector("#larger").onclick = () => zoomTo(currentZoom() * 1.2);
document.querySelector("#fit").onclick = () => zoomTo(fitting());
window.addEventListener("resize", applyZoom);
window.addEventListener("message", ({ data }) => {
  const focused = document.hasFocus() ? document.activeElement?.dataset.id : undefined;
  const { scrollLeft, scrollTop } = main;
  drawings = data;
  main.replaceChildren(...drawings.map(drawGraph));
  if (drawings.length === 0) main.append(element("p", "", "This file now holds no RGD or composition."));
  applyZoom();
  main.scrollTo(scrollLeft, scrollTop);
  [...main.querySelectorAll(".node")].find(({ dataset }) => dataset.id === focused)?.focus();
});
vscode.postMessage({ type: "ready" });
