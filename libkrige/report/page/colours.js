// A scale has rising `stops`, each with one of its `colours`, and is linear between them.

const kShadesPerStop = 32;

class Ramp {
  constructor({stops, colours}) {
    this.stops = stops;
    this.colours = colours;
    const canvas = Object.assign(element('canvas'), {width: kShadesPerStop * (stops.length - 1), height: 1});
    const pen = canvas.getContext('2d', {willReadFrequently: true});
    pen.fillStyle = pen.createLinearGradient(0, 0, canvas.width, 0);
    colours.forEach((colour, k) => pen.fillStyle.addColorStop(k / (colours.length - 1), colour));
    pen.fillRect(0, 0, canvas.width, 1);
    const bytes = pen.getImageData(0, 0, canvas.width, 1).data;
    this.pixels = new Uint32Array(bytes.buffer);
    this.names = Array.from(this.pixels, (_, k) => `rgb(${bytes.slice(4 * k, 4 * k + 3).join()})`);
  }

  shade(value) {
    const stops = this.stops;
    let k = 0;
    while (k < stops.length - 2 && value > stops[k + 1]) ++k;
    const position = kShadesPerStop * (k + (value - stops[k]) / (stops[k + 1] - stops[k]));
    return Math.max(0, Math.min(this.pixels.length - 1, position)) | 0;
  }

  colour(value) { return this.names[this.shade(value)]; }

  /** A canvas with a pixel for each cell. Those with no value stay clear. */
  picture(cells, columns, rows) {
    const image = new ImageData(columns, rows);
    const pixels = new Uint32Array(image.data.buffer);
    for (let i = 0; i < cells.length; ++i) {
      if (!Number.isNaN(cells[i])) pixels[i] = this.pixels[this.shade(cells[i])];
    }
    const canvas = Object.assign(element('canvas'), {width: columns, height: rows});
    canvas.getContext('2d').putImageData(image, 0, 0);
    return canvas;
  }

  /** `isOpen`: values beyond the ends take the end colours. */
  legend(format, isOpen) {
    const bar = element('div.ramp');
    bar.style.background = `linear-gradient(to right, ${this.colours.join()})`;
    const ticks = this.stops.filter((_, k) => k % 2 === 0).map(stop => format(stop));
    if (isOpen && this.stops[0] !== 0) ticks.unshift(`≤ ${ticks.shift()}`);
    if (isOpen) ticks.push(`≥ ${ticks.pop()}`);
    return [bar, element('div.ticks', ticks.map(tick => element('span', tick)))];
  }
}
