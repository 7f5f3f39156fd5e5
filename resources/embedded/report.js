// Every text of the plan goes into the page as textContent, so that no name becomes markup.

const byId = id => document.getElementById(id);
const plan = JSON.parse(byId("plan").textContent);
const timeline = new Timeline(byId("timeline"), plan);
const element = (tag, properties = {}) => Object.assign(document.createElement(tag), properties);
const grouped = number => number.toLocaleString("en-US");

const columns = [
  {heading: "Buffer", of: buffer => buffer.key},
  {heading: "Name", of: buffer => buffer.name},
  {heading: "Role", of: buffer => buffer.role},
  {heading: "Arena", of: buffer => plan.arenas[buffer.arena]?.name ?? ""},
  {heading: "Bytes", of: buffer => buffer.size, number: true},
  {heading: "Offset", of: buffer => buffer.arena === null ? null : buffer.offset, number: true},
  {heading: "First", of: buffer => buffer.first, number: true},
  {heading: "Last", of: buffer => buffer.last, number: true},
  {heading: "Why", of: buffer => buffer.why},
];
const rowsAtOnce = 200;
const table = {column: columns[4], descending: true, shown: rowsAtOnce};

function select(buffer) {
  timeline.selected = buffer;
  timeline.draw();
  fillTable();
}

function rowOf(buffer) {
  const row = element("tr", {className: buffer === timeline.selected ? "selected" : ""});
  for (const {of, number} of columns) {
    const value = of(buffer) ?? "";
    row.append(element("td", number ? {textContent: grouped(value), className: "number"} : {textContent: value}));
  }
  row.onclick = () => {
    if (!getSelection().isCollapsed) return;
    timeline.fit();
    select(buffer);
    timeline.canvas.scrollIntoView({block: "nearest"});
  };
  return row;
}

function fillTable() {
  const wanted = byId("filter").value.toLowerCase(), {of, number} = table.column;
  const rising = number ? (a, b) => a - b : new Intl.Collator("en", {numeric: true}).compare;
  const buffers = plan.buffers
    .filter(({key, name, role}) => `${key} ${name} ${role}`.toLowerCase().includes(wanted))
    .sort((a, b) => rising(of(a), of(b)) * (table.descending ? -1 : 1));
  byId("buffers").tBodies[0].replaceChildren(...buffers.slice(0, table.shown).map(rowOf));
  for (const column of columns) {
    column.cell.ariaSort = column !== table.column ? "none" : table.descending ? "descending" : "ascending";
  }
  byId("more").hidden = buffers.length <= table.shown;
  byId("more").textContent = `Show more of the ${grouped(buffers.length)} buffers`;
}

function setUpTable() {
  for (const column of columns) {
    const onclick = () => {
      Object.assign(table, {column, descending: column === table.column && !table.descending});
      fillTable();
    };
    column.cell = element("th", {className: column.number ? "number" : ""});
    column.cell.append(element("button", {textContent: column.heading, onclick}));
    byId("buffers").tHead.rows[0].append(column.cell);
  }
  byId("filter").oninput = fillTable;
  byId("more").onclick = () => {
    table.shown *= 4;
    fillTable();
  };
  fillTable();
}

function detailsAt(x, y) {
  const buffer = timeline.bufferAt(x, y), index = timeline.stepAt(x), step = plan.steps[index];
  if (!step || x < timeline.area.left) return [];
  const stepLine = `Step ${index}, ${step.label}: ${roundedSize(step.live)} alive`;
  const part = timeline.partAt(x, y);
  if (part) {
    return [`${part.name}: ${part.exact ? "" : "about "}${grouped(part.bytes)} bytes`, part.why,
            ...part.causes.map(({text, bytes}) => `${roundedSize(bytes)}: ${text}`)];
  }
  return !buffer ? [stepLine] : [
    `${buffer.key} ${buffer.label}`,
    [buffer.role, buffer.tensor].filter(Boolean).join(", "),
    `${grouped(buffer.size)} bytes at ${grouped(buffer.offset)} in ${plan.arenas[buffer.arena].name}`,
    buffer.why,
    stepLine,
  ];
}

function showTip(event) {
  const tip = byId("tip"), lines = detailsAt(event.offsetX, event.offsetY);
  tip.replaceChildren(...lines.map(textContent => element("div", {textContent})));
  tip.hidden = lines.length === 0;
  const beside = (at, length, room) => `${at + 14 + length < room ? at + 14 : at - 14 - length}px`;
  tip.style.left = beside(event.clientX, tip.offsetWidth, innerWidth);
  tip.style.top = beside(event.clientY, tip.offsetHeight, innerHeight);
}

function setUpTimeline() {
  const {canvas} = timeline, zoomStep = 1.4;
  let dragged = 0;
  canvas.onpointerdown = () => { dragged = 0; };
  canvas.onpointerleave = () => { byId("tip").hidden = true; };
  canvas.onpointermove = event => {
    if (event.buttons) {
      dragged += Math.abs(event.movementX) + Math.abs(event.movementY);
      timeline.pan(event.movementX, event.movementY);
    }
    showTip(event);
  };
  canvas.onclick = event => {
    if (dragged < 4) select(timeline.bufferAt(event.offsetX, event.offsetY));
  };
  canvas.addEventListener("wheel", event => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    const factor = zoomStep ** (-(event.deltaY || event.deltaX) / 100);
    timeline.zoom(factor, timeline.sharesAt(event.offsetX, event.offsetY), event.shiftKey);
  }, {passive: false});
  const keys = {
    "f": byId("fit").onclick = () => timeline.fit(),
    "+": byId("zoom-in").onclick = () => timeline.zoom(zoomStep),
    "-": byId("zoom-out").onclick = () => timeline.zoom(1 / zoomStep),
    "arrowleft": () => timeline.pan(80, 0), "arrowright": () => timeline.pan(-80, 0),
    "arrowup": () => timeline.pan(0, 60), "arrowdown": () => timeline.pan(0, -60),
  };
  canvas.onkeydown = event => {
    const action = event.ctrlKey || event.metaKey ? null : keys[event.key.toLowerCase()];
    if (action) {
      event.preventDefault();
      action();
    }
  };
  for (const role of new Set(timeline.placed.map(buffer => buffer.role))) {
    const entry = element("span");
    entry.append(element("i", {style: `background: ${roleColours[role]}`}), role);
    byId("legend").append(entry, " ");
  }
  onresize = matchMedia("(prefers-color-scheme: dark)").onchange = () => timeline.draw();
  timeline.draw();
}

setUpTimeline();
setUpTable();
