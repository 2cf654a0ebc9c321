// What the charts have in common.

/** Okabe and Ito's colours, which colour-blind readers can tell apart. */
const kColours = ['#0072b2', '#d55e00', '#009e73', '#cc79a7', '#e69f00', '#56b4e9', '#000000', '#888888'];

/** Charts that are started once their canvases are on the page. */
const waitingCharts = [];

function axis(title, options = {}) {
  const {format = value => formatted(value, 8), ...rest} = options;
  const isLabelled = value => rest.type !== 'logarithmic' || /^[125]e/.test(value.toExponential());
  return {
    type: 'linear',
    title: {display: true, text: title},
    ticks: {
      callback: value => isLabelled(value) ? format(value) : null,
      maxRotation: 0,
      autoSkipPadding: 14,
      includeBounds: false
    },
    ...rest
  };
}

function dots(label, data, colour, options = {}) {
  return {label, data, backgroundColor: colour, borderColor: colour, ...options};
}

function curve(label, data, colour, options = {}) {
  return dots(
      label, data, colour,
      {showLine: true, isLine: !options.fill, pointRadius: 0, borderWidth: 2, ...options});
}

/** The dashed line on which x equals y. */
function diagonal(label, low, high) {
  return curve(label, [{x: low, y: low}, {x: high, y: high}], '#555', {borderDash: [5, 4], borderWidth: 1});
}

/** Two series, with the space between them filled. Each row is [x, low, high]. */
function band(label, rows, colour, options = {}) {
  const edge = (name, k, more) => curve(
      name, rows.map(row => ({x: row[0], y: row[k]})), `${colour}33`, {borderWidth: 0, ...options, ...more});
  return [edge('', 1), edge(label, 2, {fill: '-1'})];
}

/** Series with no label stay out of the legend. A point's `note` goes into its tooltip. */
function chartFigure(title, caption, datasets, scales, control) {
  const canvas = element('canvas');
  canvas.setAttribute('role', 'img');
  canvas.setAttribute('aria-label', title);
  const label =
      ({dataset, raw}) => [dataset.label, raw.note ?? `${formatted(raw.x, 4)}, ${formatted(raw.y, 4)}`]
                              .filter(part => part)
                              .join(': ');
  const keyOf = ({isLine, fill, borderDash}) => ({
    pointStyle: isLine ? 'line' :
        fill           ? 'rect' :
                         'circle',
    lineWidth: isLine ? 2 : 0,
    lineDash: borderDash
  });
  const generateLabels = chart => Chart.defaults.plugins.legend.labels.generateLabels(chart).map(
      item => ({...item, ...keyOf(datasets[item.datasetIndex])}));
  const labels = {usePointStyle: true, boxWidth: 10, boxHeight: 7, generateLabels, filter: item => item.text};
  const options = {
    scales,
    animation: false,
    maintainAspectRatio: false,
    devicePixelRatio: Math.max(2, devicePixelRatio),
    interaction: {mode: 'nearest', intersect: false},
    plugins: {legend: {labels}, tooltip: {callbacks: {title: () => '', label}}}
  };
  waitingCharts.push(() => new Chart(canvas, {type: 'scatter', data: {datasets}, options}));
  return element(
      'figure', element('h3', title), control, element('div.chart', canvas), element('figcaption', caption));
}
