"use strict";

const roleColours = {
  "activation": "#4a8bdb", "input": "#2fa583", "output": "#7fd0e8", "scratch": "#8b93a1", "state": "#8a6a3a",
  "weight": "#6854d3", "target": "#b5cf6b", "loss": "#c2501e", "back-propagated": "#e9a23b",
  "gradient": "#b04f96", "optimizer-state": "#d9b8d4", "bookkeeping": "#ffd500",
};

/** Black or white, by the green of a "#rrggbb" colour, which makes most of its lightness. */
const inkOn = colour => parseInt(colour.slice(3, 5), 16) > 150 ? "#1b2230" : "#ffffff";

const unitNames = ["B", "KiB", "MiB", "GiB", "TiB"];
const unitPower = bytes => Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), 4);

function roundedSize(bytes) {
  const power = unitPower(bytes);
  return `${(bytes / 1024 ** power).toFixed(power === 0 ? 0 : 1)} ${unitNames[power]}`;
}

/** The visible part of one axis, from `start` to `start + span`, inside 0 to `whole`. */
class Axis {
  constructor(whole) {
    this.whole = Math.max(whole, 1);
    this.show(0, this.whole);
  }
  show(start, span) {
    this.span = Math.min(Math.max(span, 1), this.whole);
    this.start = Math.min(Math.max(start, 0), this.whole - this.span);
  }
  zoom(factor, share) {
    const span = Math.max(this.span / factor, 1);
    this.show(this.valueAt(share) - share * span, span);
  }
  centreOn(value) { this.show(value - this.span / 2, this.span); }
  shareOf(value) { return (value - this.start) / this.span; }
  valueAt(share) { return this.start + share * this.span; }
  /** Multiples of a power of two, at most `most` of them. */
  ticks(most) {
    const gap = 2 ** Math.max(Math.ceil(Math.log2(this.span / most)), 0);
    const ticks = [];
    for (let at = Math.ceil(this.start / gap) * gap; at <= this.start + this.span; at += gap) ticks.push(at);
    return ticks;
  }
}

/** Draws the arenas one above another, then the parts that no planner places, then the strip of live bytes. */
class Timeline {
  constructor(canvas, plan) {
    this.canvas = canvas;
    this.plan = plan;
    this.total = 0;
    this.bases = plan.arenas.map(arena => (this.total += arena.bytes) - arena.bytes);
    this.scaleEnd = plan.toScale ? Infinity : this.total;
    this.parts = plan.parts;
    this.total = this.parts.at(-1)?.top ?? this.total;
    this.placed = plan.buffers.filter(buffer => buffer.arena !== null && buffer.last >= 0);
    this.faulty = new Set(plan.findings.flatMap(({error, buffers}) => error ? buffers : []).map(id => plan.buffers[id]));
    this.room = plan.roomAt ?? 0;
    this.time = new Axis(plan.steps.length);
    this.address = new Axis(Math.max(this.total, this.room) * 1.03);
    this.selected = null;
    this.markedStep = null;
  }

  get area() {
    return {left: 66, top: 84, width: this.canvas.clientWidth - 68, height: this.canvas.clientHeight - 170};
  }
  /** A point of the canvas as shares of the two axes. */
  sharesAt(x, y) {
    const {left, top, width, height} = this.area;
    return [(x - left) / width, 1 - (y - top) / height];
  }
  bottomOf(buffer) { return this.bases[buffer.arena] + buffer.offset; }
  stepAt(x) { return Math.floor(this.time.valueAt(this.sharesAt(x, 0)[0])); }
  bufferAt(x, y) {
    const [across, up] = this.sharesAt(x, y), step = this.stepAt(x), address = this.address.valueAt(up);
    return across < 0 || up < 0 || up > 1 ? undefined : this.placed.findLast(buffer =>
      buffer.first <= step && step <= buffer.last &&
      this.bottomOf(buffer) <= address && address < this.bottomOf(buffer) + buffer.size);
  }
  partAt(x, y) {
    const [across, up] = this.sharesAt(x, y), address = this.address.valueAt(up);
    return across < 0 || up > 1 ? undefined : this.parts.find(({base, top}) => base <= address && address < top);
  }

  zoom(factor, [across, up] = [0.5, 0.5], timeOnly = false) {
    this.time.zoom(factor, across);
    if (!timeOnly) this.address.zoom(factor, up);
    this.draw();
  }
  /** Zooms about the selected buffer; without one, about the peak and in time only, so that all of it stays in sight. */
  zoomOnFocus(factor) {
    const buffer = this.placed.includes(this.selected) && this.selected;
    const step = buffer ? Math.max(buffer.first, 0) : this.plan.peak;
    this.time.zoom(factor, 0.5);
    this.time.centreOn(step + 0.5);
    if (buffer || factor < 1) this.address.zoom(factor, 0.5);
    if (buffer) this.address.centreOn(this.bottomOf(buffer) + buffer.size / 2);
    this.draw();
  }
  bringIntoSight(buffer) {
    for (const [axis, value] of [[this.time, Math.max(buffer.first, 0) + 0.5], [this.address, this.bottomOf(buffer)]]) {
      if (axis.shareOf(value) < 0 || axis.shareOf(value) > 1) axis.centreOn(value);
    }
  }
  pan(x, y) {
    this.time.show(this.time.valueAt(-x / this.area.width), this.time.span);
    this.address.show(this.address.valueAt(y / this.area.height), this.address.span);
    this.draw();
  }
  fit() {
    for (const axis of [this.time, this.address]) axis.show(0, axis.whole);
    this.draw();
  }

  draw() {
    const {left, top, width, height} = this.area, style = getComputedStyle(this.canvas);
    this.canvas.width = this.canvas.clientWidth * devicePixelRatio;
    this.canvas.height = this.canvas.clientHeight * devicePixelRatio;
    this.pen = this.canvas.getContext("2d");
    this.pen.scale(devicePixelRatio, devicePixelRatio);
    this.pen.font = `11px ${style.fontFamily}`;
    this.pen.textBaseline = "middle";
    this.ink = name => style.getPropertyValue(`--${name}`);
    this.x = step => left + width * this.time.shareOf(step);
    this.y = address => top + height * (1 - this.address.shareOf(address));
    this.drawAxes();
    this.clipped(0, top, () => this.drawLive());
    this.clipped(top, height, () => {
      this.parts.forEach(part => this.drawPart(part));
      this.placed.forEach(buffer => this.drawBuffer(buffer));
      this.faulty.forEach(buffer => this.outline(buffer, "bad"));
      if (this.markedStep !== null) this.drawStepMark(this.markedStep);
      if (this.selected) this.outline(this.selected, "ink");
      this.drawLevels();
    });
  }
  clipped(top, height, paint) {
    this.pen.save();
    this.pen.beginPath();
    this.pen.rect(this.area.left, top, this.area.width, height);
    this.pen.clip();
    paint();
    this.pen.restore();
  }
  label(text, x, y, colour, alignment = "left") {
    Object.assign(this.pen, {fillStyle: colour, textAlign: alignment});
    this.pen.fillText(text, x, y);
  }

  drawAxes() {
    const {left, top, width, height} = this.area;
    const power = unitPower(this.address.span), unit = {bytes: 1024 ** power, name: unitNames[power]};
    for (const address of this.address.ticks(8).filter(address => address <= this.scaleEnd)) {
      this.label(`${+(address / unit.bytes).toFixed(3)} ${unit.name}`, left - 8, this.y(address), this.ink("quiet"), "right");
      this.pen.fillStyle = this.ink("line");
      this.pen.fillRect(left, this.y(address), width, 1);
    }
    const middleOfBands = (this.y(this.total) + this.y(this.scaleEnd)) / 2;
    if (middleOfBands > top && middleOfBands < top + height) {
      this.label("not to", left - 8, middleOfBands - 7, this.ink("quiet"), "right");
      this.label("scale", left - 8, middleOfBands + 7, this.ink("quiet"), "right");
    }
    for (const step of this.time.ticks(width / 20).filter(step => step < this.plan.steps.length)) {
      if (this.x(step + 0.5) <= left + width) this.drawStepName(step, top + height + 8);
    }
    this.label("live", left - 8, top / 2, this.ink("quiet"), "right");
  }
  /** "CONV_2D 3", slanted so that a narrow step has room for it. */
  drawStepName(step, y) {
    const {type} = this.plan.steps[step];
    this.pen.save();
    this.pen.translate(this.x(step + 0.5), y);
    this.pen.rotate(-Math.PI / 4);
    this.label(`${type.length > 12 ? `${type.slice(0, 11)}\u2026` : type} ${step}`, 0, 0, this.ink("quiet"), "right");
    this.pen.restore();
  }
  drawStepMark(step) {
    const {top, height} = this.area;
    this.pen.fillStyle = `${this.ink("bad").trim()}26`;
    this.pen.fillRect(this.x(step), top, Math.max(this.x(step + 1) - this.x(step), 2), height);
  }
  drawLive() {
    const {steps, peak} = this.plan, floor = this.area.top - 12, most = Math.max(steps[peak]?.live ?? 0, 1);
    for (const [index, {live}] of steps.entries()) {
      const from = Math.floor(this.x(index)), to = Math.max(Math.floor(this.x(index + 1)), from + 1);
      this.pen.fillStyle = this.ink("line");
      this.pen.fillRect(from, floor, to - from, -54 * live / most);
    }
    this.pen.fillStyle = this.ink("accent");
    for (const [index, {live}] of steps.entries()) {
      if (live === most) this.pen.fillRect(this.x(index), floor, Math.max(this.x(index + 1) - this.x(index), 2), -54);
    }
    if (this.time.shareOf(peak + 1) > 0 && this.time.shareOf(peak) < 1) {
      const middle = Math.min(Math.max(this.x(peak + 0.5), this.area.left + 16), this.canvas.clientWidth - 18);
      this.label("peak", middle, 9, this.ink("accent"), "center");
    }
  }
  boxOf(buffer, first = Math.max(buffer.first, 0), last = buffer.last) {
    const x = this.x(first), y = this.y(this.bottomOf(buffer) + buffer.size);
    const inset = length => length > 4 ? length - 1 : Math.max(length, 0.5);
    return [x, y, inset(this.x(last + 1) - x), inset(this.y(this.bottomOf(buffer)) - y)];
  }
  drawBuffer(buffer) {
    const [x, y, width, height] = this.boxOf(buffer), colour = roleColours[buffer.role], {left, top} = this.area;
    if (x + width < left || x > this.canvas.clientWidth || y + height < top || y > this.canvas.clientHeight) return;
    this.pen.fillStyle = buffer.uses.length ? `${colour}59` : colour;
    this.pen.fillRect(x, y, width, height);
    this.pen.fillStyle = colour;
    // Uses that follow each other are one piece, so that a gap always means another buffer.
    for (let from = 0, to = 0; from < buffer.uses.length; from = ++to) {
      while (buffer.uses[to + 1] === buffer.uses[to] + 1) ++to;
      this.pen.fillRect(...this.boxOf(buffer, buffer.uses[from], buffer.uses[to]));
    }
    const room = x + width - Math.max(x, left) - 6;
    const text = height > 13 && [buffer.label, buffer.key].find(text => this.pen.measureText(text).width < room);
    if (text) {
      const solid = !buffer.uses.length || buffer.uses.includes(Math.max(buffer.first, Math.floor(this.time.start)));
      this.label(text, Math.max(x, left) + 3, y + height / 2, solid ? inkOn(colour) : this.ink("ink"));
    }
  }
  drawPart({name, bytes, exact, base, top: end, causes}) {
    const {left, width} = this.area, top = this.y(end), height = this.y(base) - top;
    this.pen.fillStyle = `${roleColours.scratch}55`;
    this.pen.fillRect(left, top, width, Math.max(height - 1, 1));
    if (height < 13) return;
    const largest = causes.length ? `, of which ${roundedSize(causes[0].bytes)}: ${causes[0].text}` : "";
    const middle = (Math.max(top, this.area.top) + Math.min(top + height, this.area.top + this.area.height)) / 2;
    this.label(`${name} ${exact ? "" : "about "}${roundedSize(bytes)}${largest}`, left + 6, middle, this.ink("ink"));
  }
  outline(buffer, colour) {
    if (buffer.arena === null) return;
    Object.assign(this.pen, {strokeStyle: this.ink(colour), lineWidth: 2});
    this.pen.strokeRect(...this.boxOf(buffer));
  }
  drawLevels() {
    const {left, width} = this.area;
    const level = (address, text, colour) => {
      Object.assign(this.pen, {strokeStyle: this.ink(colour), lineWidth: 1});
      this.pen.setLineDash([5, 4]);
      this.pen.strokeRect(left - 2, this.y(address), width + 4, 0);
      if (!text) return;
      this.pen.fillStyle = this.ink("page");
      this.pen.fillRect(left + width, this.y(address) + 1, -this.pen.measureText(text).width - 8, 15);
      this.label(text, left + width - 4, this.y(address) + 9, this.ink(colour), "right");
    };
    for (const [index, {name, bytes}] of this.plan.arenas.entries()) {
      const named = this.plan.arenas.length + this.parts.length > 1 && this.y(0) - this.y(bytes) > 14;
      if (bytes > 0) level(this.bases[index] + bytes, named && name, "quiet");
    }
    if (this.room) level(this.room, `budget ${roundedSize(this.plan.room)}`, "bad");
  }
}
