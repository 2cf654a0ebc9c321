// Maps. A view is one plane of cells: the plan of a 2D model, or a level or section of a 3D one. Its
// `across`, `up` and `normal` are positions among the report's axes.

function corner(content, position) { return Object.assign(L.control({position}), {onAdd: () => content}); }

/** Leaflet's own takes every unit for a metre. */
const ScaleBar = L.Control.Scale.extend({
  _updateMetric(most) {
    const length = roundStep(most / 2.5);
    const {unit} = this.options;
    const inKilometres = unit === ' m' && length >= 1000;
    this._updateScale(this._mScale, '', length / most);
    this._mScale.textContent = inKilometres ? `${formatted(length / 1000)} km` : formatted(length) + unit;
  }
});

/** One quantity, on whichever view it is told to show. */
class MapFigure {
  constructor(report, position) {
    this.report = report;
    this.position = position;
    this.quantity = report.quantities[position];
    this.ramp = new Ramp(this.quantity.scale);
    this.box = element('div.map');
    this.box.setAttribute('aria-label', `Map: ${this.quantity.title}`);
    this.readout = element('div.readout');
    this.bearing = element('div.bearing');
    this.crowding = element('span.faint');
    const isChance = this.quantity.key === 'chance';
    this.format = isChance ? percent : value => formatted(value, position === 0 ? report.digits : 3);
    const legend = element('div.legend', this.ramp.legend(this.format, !isChance), this.keys());
    this.figure = element(
        'figure', element('h3', this.quantity.title), this.box, legend,
        element('figcaption', this.quantity.caption));
  }

  keys() {
    const toggle = (label, change) => {
      const box = Object.assign(element('input'), {type: 'checkbox', checked: true});
      box.addEventListener('change', () => change(box.checked));
      return element('label', box, ' ', label);
    };
    const samples = toggle(['● Samples', this.crowding], isOn => {
      this.marks.showsSamples = isOn;
      this.redraw();
    });
    const holes = toggle([element('span.hole', '1'), ' Planned holes'], isOn => {
      this.marks.showsPlan = isOn;
      if (isOn)
        this.holes.addTo(this.map);
      else
        this.holes.remove();
      this.redraw();
    });
    return element('div.keys', samples, this.report.plan && holes);
  }

  /** Call it once the figure is on the page. `stretch` is the length of a unit up, in units across. */
  start(stretch) {
    // The wheel scrolls the page until the map has been clicked.
    const map = this.map = L.map(this.box, {
      crs: {...L.CRS.Simple, transformation: L.transformation(1, 0, -stretch, 0)},
      minZoom: -60,
      maxZoom: 60,
      zoomSnap: 0,
      zoomAnimation: false,
      inertia: false,
      scrollWheelZoom: false,
      attributionControl: false,
      trackResize: false
    });
    const whole = Object.assign(element('a', '⌂'), {href: '#', title: 'Show everything', role: 'button'});
    L.DomEvent.on(whole, 'click dblclick', L.DomEvent.stop).on(whole, 'click', () => this.showAll());
    corner(element('div.leaflet-bar.whole', whole), 'topleft').addTo(map);
    corner(this.readout, 'bottomleft').addTo(map);
    this.marks = new Marks(map, stretch, this.report, this.position === 0 && this.ramp);
    this.holes = L.layerGroup().addTo(map);
    map.on('drag moveend', () => this.redraw());
    map.on('mousemove click', event => this.readout.textContent = this.describe(event));
    map.on('mousedown', () => map.scrollWheelZoom.enable());
    map.on('mouseout', () => {
      this.readout.textContent = '';
      map.scrollWheelZoom.disable();
    });
    corner(this.bearing, 'topright').addTo(map);
    if (this.report.mixed_units) return;
    new ScaleBar({position: 'bottomright', imperial: false, maxWidth: 150, unit: this.report.length_unit})
        .addTo(map);
  }

  show(view) {
    const isNewPlane = view.normal !== this.view?.normal || !this.view;
    this.view = view;
    this.bearing.textContent = view.up === 1 ? '↑ N' : view.across === 0 ? 'W → E' : 'S → N';
    if (this.report.mixed_units)
      this.bearing.textContent = `→ ${this.report.axes[0]}\n↑ ${this.report.axes[1]}`;
    this.bounds = L.latLngBounds(
        [view.north - view.rows * view.cell_height, view.west],
        [view.north, view.west + view.columns * view.cell_width]);
    this.picture = this.ramp.picture(view.cells[this.position], view.columns, view.rows);
    this.showHoles();
    if (isNewPlane) this.showAll();
    this.redraw();
  }

  /** A level shows every planned collar, and a section those near it. */
  showHoles() {
    const {view} = this;
    this.holes.clearLayers();
    for (const {rank, place, reason} of this.report.plan?.holes ?? []) {
      if (view.up === 2 && !isInSlab(view, place[view.normal])) continue;
      const icon = L.divIcon({className: 'hole', html: element('span', String(rank)), iconSize: [20, 20]});
      const title = `Planned hole ${rank}: ${reason}`;
      L.marker(
           [place[view.up], place[view.across]], {icon, title, zIndexOffset: -1000 * rank, keyboard: false})
          .addTo(this.holes);
    }
  }

  showAll() {
    const all = L.latLngBounds(this.bounds.getSouthWest(), this.bounds.getNorthEast());
    this.holes.eachLayer(hole => all.extend(hole.getLatLng()));
    const margins = {paddingTopLeft: [18, this.view.up === 2 ? 40 : 10], paddingBottomRight: [10, 18]};
    this.map.fitBounds(all, {...margins, animate: false});
  }

  redraw() {
    this.crowding.textContent =
        this.marks.draw(this.view, this.picture) ? ' (too many to draw: zoom in)' : '';
  }

  resize() {
    const size = this.map.getSize();
    if (size.x === this.box.clientWidth && size.y === this.box.clientHeight) return;
    this.map.invalidateSize({pan: false});
    this.showAll();
  }

  describe({latlng, containerPoint}) {
    const {view, report} = this;
    const at = (axis, number) => `${report.axes[axis]} ${coordinate(number, report.steps[axis])}`;
    const lines = [`${at(view.across, latlng.lng)}, ${at(view.up, latlng.lat)}`];
    const column = Math.floor((latlng.lng - view.west) / view.cell_width);
    const row = Math.floor((view.north - latlng.lat) / view.cell_height);
    const isOnGrid = column >= 0 && column < view.columns && row >= 0 && row < view.rows;
    const value = isOnGrid ? view.cells[this.position][row * view.columns + column] : NaN;
    lines.push(Number.isNaN(value) ? 'No estimate here' : `${this.quantity.label}: ${this.format(value)}`);
    const i = this.marks.sampleAt(containerPoint);
    if (i !== undefined) {
      const {values, rows, holes, hole_names: names} = report.samples;
      const hole = holes ? ` of hole ${names[holes[i]]}` : '';
      lines.push(`Sample${hole} in row ${rows[i]}: ${formatted(values[i], 6)}`);
    }
    return lines.join('\n');
  }
}

/** The figures of every quantity on one set of views. They pan and zoom together. */
class MapGroup {
  constructor(report, {title, views, first}) {
    Object.assign(this, {title, views, first});
    this.stretch = report.mixed_units ? views[0].cell_width / views[0].cell_height : 1;
    this.maps = report.quantities.map((_, position) => new MapFigure(report, position));
    this.chooser = views.length > 1 &&
        element('p', chooser(title, views.map(view => view.name), first, k => this.show(views[k])));
  }

  show(view) { this.maps.forEach(figure => figure.show(view)); }

  start() {
    this.maps.forEach(figure => figure.start(this.stretch));
    this.show(this.views[this.first]);
    for (const leader of this.maps) leader.map.on('moveend', () => this.follow(leader));
  }

  /** Smaller maps show the same ground, at a smaller scale. */
  follow(leader) {
    if (this.isBusy) return;
    this.isBusy = true;
    for (const other of this.maps.filter(figure => figure !== leader)) {
      const gap = other.map.getBoundsZoom(other.bounds) - leader.map.getBoundsZoom(leader.bounds);
      other.map.setView(leader.map.getCenter(), leader.map.getZoom() + gap, {animate: false});
    }
    this.isBusy = false;
  }

  resize() {
    this.isBusy = true;
    this.maps.forEach(figure => figure.resize());
    this.isBusy = false;
  }
}
