import { expect, test } from "vitest";
import { layOut } from "../../client/src/graph-layout";
import { seeded } from "../support/random";

const node = (...needs) => ({ id: "a", traits: [], conditions: [], errors: [], warnings: [], needs });

/** One graph in three has cycles, and every second one has nested graphs. */
function randomGraph(seed) {
  const { below, pick } = seeded(seed * 7919);
  const length = 2 + below(20);
  const nodes = Array.from({ length }, (_, index) => {
    const candidates = seed % 3 === 0 ? length : index;
    const needs = Array.from({ length: candidates && below(4) }, () => below(candidates));
    return {
      ...node(...new Set(needs)),
      id: pick(["a", "W", "語"]).repeat(1 + below(40)),
      kind: pick([undefined, "Pod", "ValidatingAdmissionPolicyBinding"]),
      conditions: pick([[], [], ["a.b.c && ".repeat(below(9)) + "x".repeat(below(70))]]),
      errors: pick([[], ["wrong"]]),
      parent: seed % 2 && index > 0 ? pick([undefined, below(Math.min(index, 4))]) : undefined,
    };
  });
  return { name: "A", nodes };
}

const between = (a, b) => ({
  left: Math.min(a.x, b.x),
  top: Math.min(a.y, b.y),
  width: Math.abs(a.x - b.x),
  height: Math.abs(a.y - b.y),
});
const overlap = (a, b) =>
  a.left < b.left + b.width && b.left < a.left + a.width && a.top < b.top + b.height && b.top < a.top + a.height;
const within = (a, { width, height }) =>
  a.left >= 0 && a.top >= 0 && a.left + a.width <= width && a.top + a.height <= height;
const onSide = ({ x, y }, { left, top, width, height }, downwards) =>
  downwards
    ? (y === top || y === top + height) && x > left && x < left + width
    : (x === left || x === left + width) && y > top && y < top + height;

test.each(Array.from({ length: 24 }, (_, seed) => seed))("graph %i has nothing hidden or cut off", (seed) => {
  const drawing = layOut(randomGraph(seed));
  const { boxes, arrows, frames, downwards } = drawing;
  const steps = arrows.flatMap(({ points }) => points.slice(1).map((point, index) => between(points[index], point)));
  const parts = [...boxes, ...steps];
  expect(parts.filter((part) => boxes.some((box) => box !== part && overlap(part, box)))).toEqual([]);
  expect([...parts, ...frames].filter((part) => !within(part, drawing))).toEqual([]);
  const isIn = (index, parent) => index !== undefined && (index === parent || isIn(boxes[index].parent, parent));
  const parents = [...new Set(boxes.flatMap(({ parent }) => parent ?? []))];
  expect(frames).toHaveLength(parents.length);
  for (const [at, frame] of frames.entries()) {
    const members = boxes.filter((_, index) => isIn(index, parents[at]));
    expect(boxes.filter((box) => overlap(box, frame))).toEqual(members);
    for (const box of members)
      expect(within({ ...box, left: box.left - frame.left, top: box.top - frame.top }, frame)).toBe(true);
  }
  for (const { from, to, points } of arrows)
    expect([onSide(points[0], boxes[from], downwards), onSide(points.at(-1), boxes[to], downwards)]).toEqual([
      true,
      true,
    ]);
  for (const { id, conditions, lines, width, height } of boxes) {
    // At 12 px, the widest of the page's fonts takes 7.23 px for a letter, and an ideograph takes 12 px.
    const end = ({ x, text }) => [...text].reduce((sum, char) => sum + (char === "語" ? 12 : 7.23), x);
    expect(lines.filter((line) => end(line) > width || line.y > height)).toEqual([]);
    const shown = lines.map(({ text }) => text).join("");
    for (const text of [id, ...conditions]) expect(shown.replaceAll(" ", "")).toContain(text.replaceAll(" ", ""));
  }
});

test("the layout leads from left to right, and refuses a huge graph", () => {
  const { boxes } = layOut({ name: "A", nodes: [node(), node(0), node(0, 1)] });
  expect(boxes[0].left < boxes[1].left && boxes[1].left < boxes[2].left).toBe(true);
  expect(layOut({ name: "A", nodes: Array(201).fill(node()) }).refusal).toContain("more than 200 resources");
});

test("a long chain leads down, and so fits beside the editor", () => {
  const nodes = Array.from({ length: 8 }, (_, index) => (index ? node(index - 1) : node()));
  const { boxes, width, downwards } = layOut({ name: "A", nodes });
  expect(downwards).toBe(true);
  expect(width).toBeLessThan(200);
  expect(boxes.slice(1).every(({ top }, index) => top > boxes[index].top)).toBe(true);
});

test("what reads a nested graph stands past its frame, and no kind is asked of it", () => {
  const nodes = [{ ...node(), traits: ["graph"] }, { ...node(), parent: 0 }, { ...node(1), parent: 0 }, node(0)];
  const { boxes, frames } = layOut({ name: "A", nodes });
  expect(boxes[3].left).toBeGreaterThan(frames[0].left + frames[0].width);
  expect(boxes[0].lines[1].text).toBe("graph");
});

test("an edit gives the same drawing with the earlier one as without", () => {
  const graph = (change) => ({ name: "A", nodes: [node(), { ...node(0), ...change }] });
  for (const change of [{ id: "b" }, { id: "b".repeat(30) }, { needs: [] }, { parent: 0 }, { errors: ["wrong"] }])
    expect(layOut(graph(change), layOut(graph({})))).toEqual(layOut(graph(change)));
});
