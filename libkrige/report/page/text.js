// Elements, tables and numbers. Strings only ever become text nodes, so no name can act as markup.

/** `tag` may carry classes, as in "p.faint". Lists of children are flattened, and absent ones skipped. */
function element(tag, ...children) {
  const [name, ...classes] = tag.split('.');
  const made = document.createElement(name);
  made.classList.add(...classes);
  made.append(...children.flat(Infinity).filter(child => child));
  return made;
}

function paragraphs(sentences) { return sentences.map(sentence => element('p', sentence)); }

function bullets(sentences) { return element('ul', sentences.map(sentence => element('li', sentence))); }

const numberFormats = new Map();

/** So many significant digits, but never fewer than the whole part has. */
function formatted(number, digits = 3) {
  if (!Number.isFinite(number)) return '–';
  const size = Math.abs(number);
  if (size >= 1e15 || (size > 0 && size < 1e-5)) return number.toExponential(digits - 1);
  const shown = Math.min(15, Math.max(digits, Math.ceil(Math.log10(size))));
  if (!numberFormats.has(shown)) {
    numberFormats.set(shown, new Intl.NumberFormat('en', {maximumSignificantDigits: shown}));
  }
  return numberFormats.get(shown).format(number + 0);
}

function percent(share) { return Number.isFinite(share) ? `${Math.round(100 * share)}%` : '–'; }

/** With no separators, so that it can be typed into a GPS, and with decimals to resolve `step`. */
function coordinate(number, step) {
  return number.toFixed(Math.min(12, Math.max(0, Math.ceil(-Math.log10(step) - 1e-9))));
}

/** 1, 2 or 5 times a power of ten, and at least `least`. */
function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * [1, 2, 5, 10].find(factor => factor * power >= least);
}

/** Each column is [heading, row => text], then any classes. Columns that are absent are skipped. */
function table(rows, columns) {
  const shown = columns.filter(column => column);
  const head = element('tr', shown.map(([heading, , classes = '']) => element(`th${classes}`, heading)));
  const line = row => shown.map(([, text, classes = '']) => element(`td${classes}`, String(text(row))));
  const body = rows.map(row => element('tr', line(row)));
  return element('div.table', element('table', element('thead', head), element('tbody', body)));
}

/** A drop-down list that calls `choose` with the position of the choice. */
function chooser(label, names, first, choose) {
  const list = element('select', names.map(name => element('option', name)));
  list.selectedIndex = first;
  list.addEventListener('change', () => choose(list.selectedIndex));
  return element('label', `${label} `, list);
}

/** Columns for the coordinates of rows that have a `place`. */
function placeColumns(report) {
  return report.axes.slice(0, 6).map((axis, k) => [axis, row => coordinate(row.place[k], report.steps[k])]);
}
