// Every text of the plan goes into the page as textContent, so that no name becomes markup.

const byId = id => document.getElementById(id);
const element = (tag, properties = {}) => Object.assign(document.createElement(tag), properties);
const grouped = number => number.toLocaleString("en-US");

/** The sortable list of buffers. A narrow screen leaves out the "minor" columns, and paper the "long" one. */
class BufferTable {
  constructor(plan, onChoose) {
    this.plan = plan;
    this.onChoose = onChoose;
    this.columns = [
      {heading: "Key", of: buffer => buffer.key},
      {heading: "Layer", of: buffer => buffer.label},
      {heading: "Role", of: buffer => buffer.role, look: "minor"},
      {heading: "Arena", of: buffer => plan.arenas[buffer.arena]?.name ?? "", look: "minor"},
      {heading: "Bytes", of: buffer => buffer.size, look: "number"},
      {heading: "Offset", of: buffer => buffer.arena === null ? null : buffer.offset, look: "number minor"},
      {heading: "First", of: buffer => buffer.first, look: "number"},
      {heading: "Last", of: buffer => buffer.last, look: "number"},
      {heading: "Why", of: buffer => buffer.why, look: "minor long"},
    ];
    Object.assign(this, {column: this.columns[4], descending: true, shown: 200, selected: null, rows: new Map()});
    for (const column of this.columns) {
      const onclick = () => {
        Object.assign(this, {column, descending: column === this.column && !this.descending});
        this.fill();
      };
      column.cell = element("th", {className: column.look ?? ""});
      column.cell.append(element("button", {textContent: column.heading, onclick}));
      byId("buffers").tHead.rows[0].append(column.cell);
    }
    byId("filter").oninput = () => this.fill();
    byId("more").onclick = () => {
      this.shown *= 4;
      this.fill();
    };
    addEventListener("beforeprint", () => this.fill(Infinity));
    addEventListener("afterprint", () => this.fill());
    // After Back, the browser puts the old text into the filter without telling the page.
    addEventListener("pageshow", () => setTimeout(() => this.fill()));
    this.fill();
  }

  /** "30" and "step 30" keep the buffers that are alive in that step. Other words may come in any order. */
  matching() {
    const wanted = byId("filter").value.trim().toLowerCase(), step = /^(?:step\s*)?(\d+)$/.exec(wanted)?.[1];
    if (step) return this.plan.buffers.filter(({first, last}) => first <= +step && +step <= last);
    // The other tables put a size and a comma after a name.
    const words = wanted.replace(/\([\d.]+ \w*b\)/g, "").split(/[\s,()]+/);
    return this.plan.buffers.filter(({key, name, label, role}) => {
      const text = `${key} ${name} ${label} ${role}`.toLowerCase();
      return words.every(word => text.includes(word));
    });
  }

  fill(shown = this.shown) {
    const {of, look} = this.column;
    const rising = look?.includes("number") ? (a, b) => a - b : new Intl.Collator("en", {numeric: true}).compare;
    const buffers = this.matching().sort((a, b) => rising(of(a), of(b)) * (this.descending ? -1 : 1));
    this.rows = new Map(buffers.slice(0, shown).map(buffer => [buffer, this.rowOf(buffer)]));
    byId("buffers").tBodies[0].replaceChildren(...this.rows.values());
    for (const column of this.columns) {
      column.cell.ariaSort = column !== this.column ? "none" : this.descending ? "descending" : "ascending";
    }
    byId("more").hidden = buffers.length <= shown;
    byId("no-match").textContent = buffers.length ? "" : `No buffer matches \u201c${byId("filter").value}\u201d. Try a name, a key, a role, or a step's number.`;
    byId("more").textContent = `Show more of the ${grouped(buffers.length)} buffers`;
    this.mark(this.selected);
  }

  rowOf(buffer) {
    const row = element("tr", {tabIndex: 0, title: buffer.name});
    for (const {of, look = ""} of this.columns) {
      const value = of(buffer) ?? "";
      row.append(element("td", {textContent: look.includes("number") ? grouped(value) : value, className: look}));
    }
    row.onclick = () => getSelection().isCollapsed && this.onChoose(buffer);
    row.onkeydown = event => {
      const neighbour = {ArrowUp: row.previousSibling, ArrowDown: row.nextSibling}[event.key];
      if (neighbour) neighbour.focus();
      else if (event.key === "Enter" || event.key === " ") this.onChoose(buffer);
      else return;
      event.preventDefault();
    };
    return row;
  }

  mark(buffer) {
    this.rows.get(this.selected)?.classList.remove("selected");
    this.selected = buffer;
    this.rows.get(buffer)?.classList.add("selected");
  }
}
