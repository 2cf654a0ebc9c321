// What is drawn on a map: its cells, the coordinate grid, hole traces and samples. One canvas holds them all,
// since a Leaflet marker for each sample would be too slow, and a printed canvas hides what lies under it.

/** More than this many would hide the map, so they wait until it is zoomed in. */
const kMostSamplesDrawn = 30000;

function isInSlab(view, depth) { return view.normal === undefined || Math.abs(depth - view.at) <= view.slab; }

/** The part of a segment that lies in a view's slab, or null. */
function clipToSlab(view, a, b) {
  const [start, rise] = [a[view.normal] - view.at, b[view.normal] - a[view.normal]];
  if (rise === 0) return Math.abs(start) <= view.slab ? [a, b] : null;
  const crossings = [(-view.slab - start) / rise, (view.slab - start) / rise];
  const [from, to] = [Math.max(0, Math.min(...crossings)), Math.min(1, Math.max(...crossings))];
  return from > to ? null : [from, to].map(share => a.map((x, k) => x + share * (b[k] - x)));
}

class Marks {
  /** With a `ramp`, samples take the colour of their value. */
  constructor(map, stretch, report, ramp) {
    Object.assign(this, {
      map,
      stretch,
      report,
      ramp,
      canvas: element('canvas'),
      showsSamples: true,
      showsPlan: true,
      visible: []
    });
    const pane = map.createPane('marks');
    Object.assign(pane.style, {zIndex: 450, pointerEvents: 'none'});
    pane.append(this.canvas);
  }

  pixel(across, up) {
    return [(across - this.corner.lng) * this.scale, (this.corner.lat - up) * this.upScale];
  }

  /** `picture` has a pixel for each cell. Returns whether the samples were too many to draw. */
  draw(view, picture) {
    const size = this.map.getSize();
    const sharpness = Math.max(2, devicePixelRatio);
    Object.assign(this.canvas, {width: size.x * sharpness, height: size.y * sharpness});
    Object.assign(this.canvas.style, {width: `${size.x}px`, height: `${size.y}px`});
    L.DomUtil.setPosition(this.canvas, this.map.containerPointToLayerPoint([0, 0]));
    this.view = view;
    this.corner = this.map.containerPointToLatLng([0, 0]);
    this.scale = 2 ** this.map.getZoom();
    this.upScale = this.scale * this.stretch;
    const pen = this.canvas.getContext('2d');
    pen.scale(sharpness, sharpness);
    pen.font = '10px Arial, sans-serif';
    const [width, height] =
        [view.columns * view.cell_width * this.scale, view.rows * view.cell_height * this.upScale];
    pen.imageSmoothingEnabled = width * sharpness < view.columns;
    pen.drawImage(picture, ...this.pixel(view.west, view.north), width, height);
    this.visible = this.showsSamples ? this.samplesInSight(size) : [];
    const isCrowded = this.visible.length > kMostSamplesDrawn;
    if (isCrowded) this.visible = [];
    this.drawTraces(pen);
    this.drawSamples(pen, size);
    this.drawGrid(pen, size);
    return isCrowded;
  }

  samplesInSight(size) {
    const {view, corner, scale, report: {samples: {places}}} = this;
    const [across, up, depths] = [places[view.across], places[view.up], places[view.normal]];
    const [east, south] = [corner.lng + size.x / scale, corner.lat - size.y / this.upScale];
    const found = [];
    for (let i = 0; i < across.length; ++i) {
      const isInside = across[i] >= corner.lng && across[i] <= east && up[i] <= corner.lat && up[i] >= south;
      if (isInside && isInSlab(view, depths?.[i])) found.push(i);
    }
    return found;
  }

  samplePixel(i) {
    const {places} = this.report.samples;
    return this.pixel(places[this.view.across][i], places[this.view.up][i]);
  }

  drawSamples(pen, size) {
    const {values} = this.report.samples;
    const room = Math.sqrt(size.x * size.y / this.visible.length);
    const radius = Math.min(this.view.normal === undefined ? 4 : 2.6, room / 9);
    const isColoured = this.ramp && radius > 1.5;
    // High values go on top, where they can be seen.
    if (isColoured) this.visible.sort((a, b) => values[a] - values[b]);
    Object.assign(pen, {fillStyle: '#111', strokeStyle: '#fffa', lineWidth: 0.6});
    for (const i of this.visible) {
      const [x, y] = this.samplePixel(i);
      if (radius <= 1.5) {
        pen.fillRect(x - radius / 2, y - radius / 2, radius, radius);
        continue;
      }
      if (isColoured) {
        pen.fillStyle = this.ramp.colour(values[i]);
        pen.strokeStyle = values[i] < this.ramp.stops[3] ? '#fffc' : '#000c';
      }
      pen.beginPath();
      pen.arc(x, y, isColoured ? radius : radius / 2, 0, 2 * Math.PI);
      pen.fill();
      if (!isColoured || this.view.up !== 2) pen.stroke();
    }
  }

  drawTraces(pen) {
    const {view} = this;
    const at = place => this.pixel(place[view.across], place[view.up]);
    const tops = [];
    for (const {name, line, planned} of view.normal === undefined ? [] : this.report.traces) {
      if (!(planned ? this.showsPlan : this.showsSamples)) continue;
      // A level shows the whole of each planned hole, as it does every planned collar.
      const parts = planned && view.up === 1 ?
          [line] :
          line.slice(1).map((end, k) => clipToSlab(view, line[k], end)).filter(part => part);
      if (parts.length === 0) continue;
      if (!planned) tops.push([name, ...at(parts[0][0])]);
      Object.assign(pen, {strokeStyle: planned ? '#d7191c' : '#222', lineWidth: planned ? 2 : 0.8});
      pen.beginPath();
      for (const [from, to] of parts) {
        pen.moveTo(...at(from));
        pen.lineTo(...at(to));
      }
      pen.stroke();
    }
    if (view.up !== 2) return;
    let free = -Infinity;
    for (const [name, x, y] of tops.sort((a, b) => a[1] - b[1])) {
      if (x < free) continue;
      free = x + 11;
      this.label(pen, name, x + 3, y - 4, 'left', true);
    }
  }

  label(pen, text, x, y, textAlign, isUpright) {
    pen.save();
    pen.translate(x, y);
    if (isUpright) pen.rotate(-Math.PI / 2);
    Object.assign(pen, {textAlign, fillStyle: '#222', strokeStyle: '#fffe', lineWidth: 3, lineJoin: 'round'});
    pen.strokeText(text, 0, 0);
    pen.fillText(text, 0, 0);
    pen.restore();
  }

  drawGrid(pen, size) {
    const {corner, scale, upScale} = this;
    const step = roundStep(75 / scale);
    const upStep = roundStep((this.view.up === 2 ? 36 : 75) / upScale);
    const multiples = (low, span, step) =>
        Array.from({length: Math.ceil(span / step)}, (_, k) => (Math.ceil(low / step) + k) * step);
    pen.fillStyle = '#0002';
    for (const across of multiples(corner.lng, size.x / scale, step)) {
      const [x] = this.pixel(across, 0);
      pen.fillRect(x, 0, 0.6, size.y);
      if (x > 36 && x < size.x - 22) this.label(pen, coordinate(across, step), x, size.y - 4, 'center');
    }
    for (const up of multiples(corner.lat - size.y / upScale, size.y / upScale, upStep)) {
      const [, y] = this.pixel(0, up);
      pen.fillRect(0, y, size.x, 0.6);
      if (y > 22 && y < size.y - 36) this.label(pen, coordinate(up, upStep), 12, y, 'center', true);
    }
  }

  /** The sample that is drawn at a point of the container, if there is one. */
  sampleAt(point) {
    let [nearest, least] = [undefined, 7];
    for (const i of this.visible) {
      const [x, y] = this.samplePixel(i);
      const distance = Math.hypot(x - point.x, y - point.y);
      if (distance < least) [nearest, least] = [i, distance];
    }
    return nearest;
  }
}
