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

const thinRow = 20, leastOpenRow = 56, openRoom = 340, liveFloor = 62;

/** The strip of live bytes and the steps' names, and under them a row for each track. */
class Timeline {
  constructor(canvas, plan) {
    this.canvas = canvas;
    this.plan = plan;
    this.tracks = plan.tracks.map(track => ({...track, address: new Axis(Math.max(track.bytes, track.room ?? 0))}));
    this.trackOfArena = new Map(this.tracks.map(track => [track.arena, track]));
    this.placed = plan.buffers.filter(buffer => buffer.arena !== null && buffer.last >= 0 && this.trackOf(buffer));
    this.faulty = new Set(plan.findings.flatMap(({error, buffers}) => error ? buffers : []).map(id => plan.buffers[id]));
    this.time = new Axis(plan.steps.length);
    this.selected = null;
    this.markedStep = null;
    this.layOut();
  }

  trackOf(buffer) { return buffer.arena === null ? undefined : this.trackOfArena.get(buffer.arena); }
  get area() {
    const left = this.canvas.clientWidth < 600 ? 84 : 128;
    return {left, top: liveFloor + (this.plan.orders.length ? 52 : 20), width: this.canvas.clientWidth - left - 2};
  }
  layOut() {
    const open = this.tracks.filter(track => track.open && track.arena !== null);
    const bytes = open.reduce((sum, track) => sum + track.address.whole, 0);
    const spare = Math.max(openRoom - open.length * leastOpenRow, 0);
    this.bottom = this.area.top;
    for (const track of this.tracks) {
      track.top = this.bottom;
      track.height = open.includes(track) ? Math.round(leastOpenRow + spare * track.address.whole / bytes)
        : thinRow * (1 + (track.open ? track.causes.length : 0));
      this.bottom += track.height;
    }
    this.showsBudget = this.plan.room !== null && this.tracks.length > 1;
    this.canvas.style.height = `${this.bottom + (this.showsBudget ? thinRow : 0) + 2}px`;
  }
  fold(track, open = !track.open) {
    track.open = open;
    track.address.show(0, track.address.whole);
    this.layOut();
    this.draw();
  }

  trackAt(y) { return this.tracks.find(({top, height}) => top <= y && y < top + height); }
  y(track, address) { return track.top + 4 + (track.height - 7) * (1 - track.address.shareOf(address)); }
  /** A point of the canvas as shares of the time axis and of its track's addresses. */
  sharesAt(x, y) {
    const {left, width} = this.area, track = this.trackAt(y);
    return [(x - left) / width, track ? 1 - (y - track.top - 4) / (track.height - 7) : 0.5, track];
  }
  stepAt(x) { return Math.floor(this.time.valueAt(this.sharesAt(x, 0)[0])); }
  showsBuffers(track) { return track.arena !== null && (track.open || !track.steady); }
  bufferAt(x, y) {
    const [across, up, track] = this.sharesAt(x, y), step = this.stepAt(x), address = track?.address.valueAt(up);
    return across < 0 || !track || !this.showsBuffers(track) ? undefined : this.placed.findLast(buffer =>
      buffer.arena === track.arena && buffer.first <= step && step <= buffer.last &&
      buffer.offset <= address && address < buffer.offset + buffer.size);
  }
  partAt(y) {
    const track = this.trackAt(y);
    return track && !this.showsBuffers(track) ? track : undefined;
  }

  zoom(factor, [across, up, track], timeOnly = false) {
    this.time.zoom(factor, across);
    if (!timeOnly && track?.open) track.address.zoom(factor, up);
    this.draw();
  }
  /** Zooms about the selected buffer; without one, about the peak and in time only, so that all of it stays in sight. */
  zoomOnFocus(factor) {
    const buffer = this.placed.includes(this.selected) && this.selected;
    const step = buffer ? Math.max(buffer.first, 0) : this.plan.peak;
    this.time.zoom(factor, 0.5);
    this.time.centreOn(step + 0.5);
    for (const {address} of factor < 1 ? this.tracks : buffer ? [this.trackOf(buffer)] : []) address.zoom(factor, 0.5);
    if (buffer) this.trackOf(buffer).address.centreOn(buffer.offset + buffer.size / 2);
    this.draw();
  }
  bringIntoSight(buffer) {
    const track = this.trackOf(buffer);
    if (!track) return;
    if (!track.open) this.fold(track);
    for (const [axis, value] of [[this.time, Math.max(buffer.first, 0) + 0.5], [track.address, buffer.offset]]) {
      if (axis.shareOf(value) < 0 || axis.shareOf(value) > 1) axis.centreOn(value);
    }
  }
  pan(x, y, track) {
    this.time.show(this.time.valueAt(-x / this.area.width), this.time.span);
    track?.address.show(track.address.valueAt(y / track.height), track.address.span);
    this.draw();
  }
  fit() {
    for (const axis of [this.time, ...this.tracks.map(track => track.address)]) axis.show(0, axis.whole);
    this.draw();
  }

  draw() {
    const {left, width} = this.area, style = getComputedStyle(this.canvas);
    this.canvas.width = this.canvas.clientWidth * devicePixelRatio;
    this.canvas.height = this.canvas.clientHeight * devicePixelRatio;
    // A finger scrolls the page, unless there are addresses out of sight to pan to.
    this.canvas.style.touchAction = this.tracks.some(({address}) => address.span < address.whole) ? "none" : "pan-y";
    this.pen = this.canvas.getContext("2d");
    this.pen.scale(devicePixelRatio, devicePixelRatio);
    this.pen.font = `11px ${style.fontFamily}`;
    this.pen.textBaseline = "middle";
    this.ink = name => style.getPropertyValue(`--${name}`);
    this.x = step => left + width * this.time.shareOf(step);
    this.label("live", left - 8, liveFloor / 2, this.ink("quiet"), "right");
    if (this.plan.orders.length) this.label("planned as", left - 8, liveFloor + 42, this.ink("bad"), "right");
    this.clipped(0, this.area.top, () => {
      this.drawLive();
      this.drawStepNames();
    });
    for (const track of this.tracks) {
      this.drawHeading(track);
      this.clipped(track.top, track.height, () => this.showsBuffers(track) ? this.drawArena(track) : this.drawPart(track));
    }
    if (this.showsBudget) this.drawBudget();
    if (this.markedStep !== null) this.clipped(0, this.bottom, () => this.drawStepMark(this.markedStep));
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
  firstThatFits(texts, width) { return texts.find(text => this.pen.measureText(text).width < width) ?? ""; }
  shortened(text, width) {
    const letters = [...text];
    return this.firstThatFits([text], width) || this.firstThatFits(letters.map((_, cut) => `${letters.slice(0, -cut - 1).join("")}\u2026`), width);
  }

  drawHeading(track) {
    const {left, width} = this.area, {address} = track;
    this.pen.fillStyle = this.ink("line");
    this.pen.fillRect(0, track.top, left + width, 1);
    const title = `${track.open ? "\u25be" : "\u25b8"} ${track.name}`;
    this.label(this.shortened(title, left - 2), 0, track.top + 11, this.ink("ink"));
    if (!track.open || track.arena === null) return;
    if (left > 100) this.label(roundedSize(track.bytes), 10, track.top + 25, this.ink("quiet"));
    const power = unitPower(address.span);
    for (const tick of address.ticks(track.height / 30).filter(tick => this.y(track, tick) > track.top + 24)) {
      this.label(`${+(tick / 1024 ** power).toFixed(3)} ${unitNames[power]}`, left - 8, this.y(track, tick) - 3, this.ink("quiet"), "right");
      this.pen.fillStyle = this.ink("line");
      this.pen.fillRect(left, this.y(track, tick), width, 1);
    }
  }
  /** If the runtime plans in another order than it runs, that order stands below, with lines between the two. */
  drawStepNames() {
    const {steps, orders} = this.plan, stepWidth = this.x(1) - this.x(0);
    const name = (step, at, y, colour, room) =>
      this.label(this.firstThatFits([`${step} ${steps[step].name}`, steps[step].name, `${step}`], room), this.x(at + 0.5), y, this.ink(colour), "center");
    const ticks = this.time.ticks(this.area.width / 30).filter(step => step < steps.length);
    for (const step of ticks) name(step, step, liveFloor + 10, "quiet", Math.max(stepWidth - 2, 29));
    for (const {planned, run} of orders) {
      this.pen.strokeStyle = this.ink(planned === run ? "line" : "bad");
      this.pen.stroke(new Path2D(`M ${this.x(planned + 0.5)} ${liveFloor + 17} L ${this.x(run + 0.5)} ${liveFloor + 35}`));
      name(planned, run, liveFloor + 42, planned === run ? "quiet" : "bad", stepWidth - 2);
    }
  }
  drawStepMark(step) {
    this.pen.fillStyle = `${this.ink("bad").trim()}26`;
    this.pen.fillRect(this.x(step), liveFloor, Math.max(this.x(step + 1) - this.x(step), 2), this.bottom - liveFloor);
  }
  drawLive() {
    const {steps, peak} = this.plan, floor = liveFloor, most = Math.max(steps[peak]?.live ?? 0, 1);
    for (const [index, {live}] of steps.entries()) {
      const from = Math.floor(this.x(index)), to = Math.max(Math.floor(this.x(index + 1)), from + 1);
      this.pen.fillStyle = this.ink("line");
      this.pen.fillRect(from, floor, to - from, -44 * live / most);
    }
    this.pen.fillStyle = this.ink("accent");
    for (const [index, {live}] of steps.entries()) {
      if (live === most) this.pen.fillRect(this.x(index), floor, Math.max(this.x(index + 1) - this.x(index), 2), -44);
    }
    if (this.time.shareOf(peak + 1) > 0 && this.time.shareOf(peak) < 1) {
      const middle = Math.min(Math.max(this.x(peak + 0.5), this.area.left + 16), this.canvas.clientWidth - 18);
      this.label("peak", middle, 9, this.ink("accent"), "center");
    }
  }
  boxOf(buffer, first = Math.max(buffer.first, 0), last = buffer.last) {
    const track = this.trackOf(buffer), x = this.x(first), y = this.y(track, buffer.offset + buffer.size);
    const inset = length => length > 4 ? length - 1 : Math.max(length, 0.5);
    return [x, y, inset(this.x(last + 1) - x), inset(this.y(track, buffer.offset) - y)];
  }
  drawArena(track) {
    const isIn = buffer => buffer?.arena === track.arena;
    this.placed.filter(isIn).forEach(buffer => this.drawBuffer(buffer, track));
    [...this.faulty].filter(isIn).forEach(buffer => this.outline(buffer, "bad"));
    if (isIn(this.selected)) this.outline(this.selected, "ink");
    if (track.room !== null && track.open) this.drawLevel(this.y(track, track.room), `the budget leaves ${roundedSize(track.room)}`);
  }
  drawBuffer(buffer, track) {
    const [x, y, width, height] = this.boxOf(buffer), colour = roleColours[buffer.role], {left} = this.area;
    if (x + width < left || x > this.canvas.clientWidth || y + height < track.top || y > track.top + track.height) return;
    this.pen.fillStyle = buffer.uses.length ? `${colour}59` : colour;
    this.pen.fillRect(x, y, width, height);
    this.pen.fillStyle = colour;
    // Uses that follow each other are one piece, so that a gap always means another buffer.
    for (let from = 0, to = 0; from < buffer.uses.length; from = ++to) {
      while (buffer.uses[to + 1] === buffer.uses[to] + 1) ++to;
      this.pen.fillRect(...this.boxOf(buffer, buffer.uses[from], buffer.uses[to]));
    }
    // No ink reads on both the solid steps and the pale ones, so the text ends where the first of them does.
    let end = Math.max(buffer.first, Math.floor(this.time.start));
    const isSolid = step => !buffer.uses.length || buffer.uses.includes(step), solid = isSolid(end);
    while (height > 13 && end < buffer.last && isSolid(end + 1) === solid && this.x(end) < x + 300) ++end;
    const room = this.x(end + 1) - Math.max(x, left) - 6;
    const text = height > 13 && (room > 60 ? this.shortened(buffer.label, room) : this.firstThatFits([buffer.label, buffer.key], room));
    if (text) this.label(text, Math.max(x, left) + 3, y + height / 2, solid ? inkOn(colour) : this.ink("ink"));
  }
  drawPart({name, bytes, exact, steady, top, height, open, causes}) {
    const {left, width} = this.area, causeText = cause => `${roundedSize(cause.bytes)}: ${cause.text}`;
    this.pen.fillStyle = `${roleColours.scratch}44`;
    this.pen.fillRect(left, top + 2, width, height - 3);
    const size = steady ? `${exact ? "" : "about "}${roundedSize(bytes)} in every step` : `buffers that are ${name}`;
    const lines = open ? [size, ...causes.map(causeText)] : [size + (causes.length ? `, of which ${causeText(causes[0])}` : "")];
    lines.forEach((line, index) => this.label(this.shortened(line, width - 10), left + 6, top + 11 + index * thinRow, this.ink("ink")));
  }
  outline(buffer, colour) {
    Object.assign(this.pen, {strokeStyle: this.ink(colour), lineWidth: 2});
    this.pen.strokeRect(...this.boxOf(buffer));
  }
  drawLevel(y, text) {
    const {left, width} = this.area;
    Object.assign(this.pen, {strokeStyle: this.ink("bad"), lineWidth: 1, fillStyle: this.ink("page")});
    this.pen.setLineDash([5, 4]);
    this.pen.strokeRect(left - 2, y, width + 4, 0);
    this.pen.fillRect(left + width, y + 1, -this.pen.measureText(text).width - 8, 15);
    this.label(text, left + width - 4, y + 9, this.ink("bad"), "right");
  }
  /** All tracks end to end. A budget that is far larger would squeeze them, so its mark then stands at the end. */
  drawBudget() {
    const {left, width} = this.area, {room} = this.plan, total = this.tracks.reduce((sum, {bytes}) => sum + bytes, 0);
    const perByte = width / Math.max(total, Math.min(room, 4 * total));
    this.label(`budget ${roundedSize(room)}`, 0, this.bottom + 11, this.ink("bad"));
    let x = left;
    for (const {name, bytes, arena} of this.tracks) {
      this.pen.fillStyle = `${arena === null ? roleColours.scratch : roleColours.activation}55`;
      this.pen.fillRect(x, this.bottom + 2, Math.max(bytes * perByte - 1, 0.5), thinRow - 3);
      this.label(this.firstThatFits([name], bytes * perByte - 8), x + 4, this.bottom + 11, this.ink("ink"));
      x += bytes * perByte;
    }
    this.pen.fillStyle = this.ink("bad");
    this.pen.fillRect(left + Math.min(room * perByte, width - 2), this.bottom, 2, thinRow);
  }
}
