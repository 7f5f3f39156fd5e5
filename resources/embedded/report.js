const plan = JSON.parse(byId("plan").textContent);
const timeline = new Timeline(byId("timeline"), plan);
const table = new BufferTable(plan, buffer => goTo(buffer));
const linesOf = texts => texts.filter(Boolean).map(textContent => element("div", {textContent}));
const stepLine = index => `Step ${index}, ${plan.steps[index].label}: ${roundedSize(plan.steps[index].live)} alive`;

function bufferLines(buffer) {
  const size = buffer.size === null ? "Size not known" : `${grouped(buffer.size)} bytes`;
  const place = buffer.arena === null ? "" : ` at ${grouped(buffer.offset)} in ${plan.arenas[buffer.arena].name}`;
  const wholeName = buffer.name !== buffer.label && buffer.name;
  return [`${buffer.label} (${buffer.key})`, wholeName, [buffer.role, buffer.tensor].filter(Boolean).join(", "), size + place, buffer.why, buffer.reason];
}

function linesAt(x, y) {
  const buffer = timeline.bufferAt(x, y), step = timeline.stepAt(x), part = timeline.partAt(y);
  if (!plan.steps[step] || x < timeline.area.left) return [];
  if (part) {
    return [`${part.name}: ${part.exact ? "" : "about "}${grouped(part.bytes)} bytes`, part.why,
            ...part.causes.map(({text, bytes}) => `${roundedSize(bytes)}: ${text}`)];
  }
  return [...buffer ? bufferLines(buffer) : [], stepLine(step)];
}

function select(buffer, lines = buffer ? bufferLines(buffer) : [], step = null) {
  Object.assign(timeline, {selected: buffer, markedStep: step});
  timeline.draw();
  table.mark(buffer);
  byId("details").replaceChildren(...linesOf(lines));
}

function goTo(...selection) {
  timeline.fit();
  if (selection[0]) timeline.bringIntoSight(selection[0]);
  select(...selection);
  timeline.canvas.scrollIntoView({block: "nearest"});
  byId("details").scrollIntoView({block: "nearest"});
}

function selectNeighbour(direction) {
  const inOrder = [...timeline.placed].sort((a, b) => a.first - b.first);
  const next = inOrder[Math.max(inOrder.indexOf(timeline.selected) + direction, 0)];
  if (!next) return;
  timeline.bringIntoSight(next);
  select(next);
}

function showTip(event) {
  const tip = byId("tip");
  tip.replaceChildren(...linesOf(linesAt(event.offsetX, event.offsetY)));
  tip.hidden = !tip.hasChildNodes();
  const beside = (at, length, room) => `${Math.max(at + 14 + length < room ? at + 14 : at - 14 - length, 0)}px`;
  tip.style.left = beside(event.clientX, tip.offsetWidth, innerWidth);
  tip.style.top = beside(event.clientY, tip.offsetHeight, innerHeight);
}

const zoomStep = 1.4;

function setUpPointer() {
  const {canvas} = timeline;
  let dragged = 0, last = null, held = null;
  canvas.onpointerdown = event => { [dragged, last, held] = [0, event, timeline.trackAt(event.offsetY)]; };
  canvas.onpointerleave = () => { byId("tip").hidden = true; };
  canvas.onpointermove = event => {
    if (event.buttons && last) {
      const x = event.clientX - last.clientX, y = event.clientY - last.clientY;
      dragged += Math.abs(x) + Math.abs(y);
      last = event;
      timeline.pan(x, y, held);
    }
    if (event.pointerType === "mouse") showTip(event);
  };
  canvas.onclick = ({offsetX, offsetY}) => {
    if (offsetX < timeline.area.left && timeline.trackAt(offsetY)) timeline.fold(timeline.trackAt(offsetY));
    else if (dragged < 8) select(timeline.bufferAt(offsetX, offsetY), linesAt(offsetX, offsetY));
  };
  canvas.addEventListener("wheel", event => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    const factor = zoomStep ** (-(event.deltaY || event.deltaX) / 100);
    timeline.zoom(factor, timeline.sharesAt(event.offsetX, event.offsetY), event.shiftKey);
  }, {passive: false});
}

function setUpKeys() {
  const anywhere = {
    "f": byId("fit").onclick = () => timeline.fit(),
    "+": byId("zoom-in").onclick = () => timeline.zoomOnFocus(zoomStep),
    "-": byId("zoom-out").onclick = () => timeline.zoomOnFocus(1 / zoomStep),
    "escape": () => select(null),
  };
  // Elsewhere the arrows scroll the page.
  const onCanvas = {
    ...anywhere,
    "arrowleft": () => timeline.pan(80, 0), "arrowright": () => timeline.pan(-80, 0),
    "arrowup": () => selectNeighbour(-1), "arrowdown": () => selectNeighbour(1),
  };
  document.onkeydown = event => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.target === byId("filter")) return;
    const action = (event.target === timeline.canvas ? onCanvas : anywhere)[event.key.toLowerCase()];
    if (action) {
      event.preventDefault();
      action();
    }
  };
}

/** Each finding with a step or a buffer gets a link to its place, and a red badge leads to the first error or to the ways to fit. */
function linkFindings() {
  const items = byId("findings")?.querySelectorAll("li");
  const actions = plan.findings.map(({buffers, step}, index) => {
    const item = items[index], text = item.textContent, buffer = plan.buffers[buffers[0]];
    if (!buffer && step === null) return () => item.scrollIntoView({block: "center"});
    const onclick = () => goTo(buffer, [text, plan.steps[step] && stepLine(step)], step);
    item.append(" ", element("button", {textContent: "Show", className: "link", onclick}));
    return onclick;
  });
  const badge = document.querySelector(".badge");
  const toRemedies = byId("remedies") && (() => byId("remedies").scrollIntoView());
  const onclick = plan.findings[0]?.error ? actions[0] : toRemedies;
  if (onclick) {
    badge.replaceWith(element("button", {className: badge.className, textContent: `${badge.textContent} \u2192`, onclick}));
  }
}

/** Filled when it is first opened, since it may have thousands of rows. */
function fillLedger() {
  const rows = plan.ledger.map(({step, kind, buffer, cause, by}) => {
    const row = element("tr", {onclick: () => goTo(plan.buffers[buffer], undefined, step)});
    const cells = [step === null ? "start" : `${step} ${plan.steps[step].name}`, kind, plan.buffers[buffer].label, cause, by];
    row.append(...cells.map(textContent => element("td", {textContent})));
    return row;
  });
  byId("ledger").querySelector("tbody").replaceChildren(...rows);
  const more = plan.entries - rows.length;
  byId("ledger-rest").textContent = more > 0 ? `${grouped(more)} more follow. A .ledger.csv report has every claim and release.` : "";
}

for (const role of new Set(timeline.placed.map(buffer => buffer.role))) {
  const entry = element("span");
  entry.append(element("i", {style: `background: ${roleColours[role]}`}), role);
  byId("legend").append(entry, " ");
}
setUpPointer();
setUpKeys();
linkFindings();
byId("ledger").addEventListener("toggle", fillLedger, {once: true});
onresize = matchMedia("(prefers-color-scheme: dark)").onchange = matchMedia("print").onchange = () => timeline.draw();
timeline.draw();
