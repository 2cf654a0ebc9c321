// The samples, and how well the model fits them.

function valueAxis(report, title, options = {}) {
  return axis(
      title, {type: report.summary.is_skewed && options.min > 0 ? 'logarithmic' : 'linear', ...options});
}

function histogramFigure(report) {
  const {values} = report.samples;
  const {minimum, maximum} = report.summary;
  const isSkewed = report.summary.is_skewed && minimum > 0;
  const [forward, backward] = isSkewed ? [Math.log, Math.exp] : [Number, Number];
  const counts = new Array(Math.min(40, Math.ceil(2 * Math.cbrt(values.length)) + 3)).fill(0);
  const [low, width] = [forward(minimum), (forward(maximum) - forward(minimum)) / counts.length || 1];
  for (const value of values)
    ++counts[Math.max(0, Math.min(counts.length - 1, (forward(value) - low) / width | 0))];
  const edge = k => backward(low + k * width);
  const outline = counts.flatMap((y, k) => {
    const note = `${formatted(y)} from ${formatted(edge(k), report.digits)} to ${
        formatted(edge(k + 1), report.digits)}`;
    return [[k, 0], [k, y], [k + 1, y], [k + 1, 0]].map(([side, top]) => ({x: edge(side), y: top, note}));
  });
  const tallest = Math.max(...counts);
  const cutoff = [0, tallest].map(y => ({x: report.cutoff, y}));
  const series = [curve(
      'Samples', outline, kColours[0], {fill: 'origin', backgroundColor: '#0072b266', borderWidth: 1})];
  if (report.cutoff !== null) series.push(curve('Cut-off', cutoff, kColours[1]));
  const figures = ['minimum', 'median', 'mean', 'maximum'].map(
      key => `${key} ${formatted(report.summary[key], report.digits + 1)}`);
  return chartFigure(
      'Histogram',
      `${formatted(values.length)} samples: ${figures.join(', ')}.${
          isSkewed ? ' The axis is logarithmic.' : ''}`,
      series,
      {x: valueAxis(report, report.label, {min: minimum, max: maximum}), y: axis('Samples', {min: 0})});
}

function variogramFigure(report, title, directions, caption, units) {
  const series = directions.flatMap(({name, azimuth, plunge, lags}, k) => {
    const most = Math.max(...lags.map(lag => lag.pairs));
    const points = lags.map(
        ({distance: x, gamma: y, pairs}) =>
            ({x, y, note: `${formatted(y)} at ${formatted(x)}, from ${formatted(pairs)} pairs`}));
    const pointRadius = lags.map(lag => 1.5 + 3 * Math.sqrt(lag.pairs / most));
    const dip = plunge ? `, plunge ${Math.round(plunge)}°` : '';
    const label = name === 'all'           ? 'Samples' :
        /^(major|minor|third)$/.test(name) ? `${name} (${Math.round(azimuth)}°${dip})` :
                                             name;
    const model = lags.map(lag => ({x: lag.distance, y: lag.model}));
    return [
      dots(label, points, kColours[k], {pointRadius}),
      curve(name === 'all' ? 'Model' : '', model, kColours[k])
    ];
  });
  const unit = report.length_unit && ` (${report.length_unit.trim()})`;
  return chartFigure(
      title, caption, series, {x: axis(`Distance${unit}`, {min: 0}), y: axis(units, {min: 0})});
}

function variogramFigures(report, {domain, units}) {
  const dotsAndLines = 'Dots are the samples, and lines the model.';
  return [
    [
      'Variogram', /^all$/,
      'How samples differ more with distance. Larger dots have more pairs. The model is fitted to the samples themselves, so it need not pass through the dots.'
    ],
    ['Variogram by direction', /^(azimuth|vertical)/, dotsAndLines],
    ['Variogram along the model’s axes', /^(major|minor|third)$/, dotsAndLines],
    ['Cross-variograms', /^cross /, `${dotsAndLines} Below zero, one variable falls where the other rises.`],
    ['Variogram down the holes', /^downhole$/, `${dotsAndLines} It shows the nugget best.`],
  ].map(([title, names, caption]) => {
    const directions = report.variograms.filter(
        each => (each.domain ?? '') === domain && names.test(each.name) && each.lags.length > 0);
    return directions.length > 0 &&
        variogramFigure(report, domain ? `${title}: ${domain}` : title, directions, caption, units);
  });
}

function scatterFigure(report) {
  const {observed, predicted} = report.validation.scatter;
  const points = Array.from(observed, (x, i) => ({x, y: predicted[i]}));
  const [low, high] = [Math.min(...observed, ...predicted), Math.max(...observed, ...predicted)];
  const limits = low > 0 && report.summary.is_skewed ? {min: low / 1.1, max: high * 1.1} : {};
  const isDense = points.length > 500;
  const thinned =
      points.length < report.validation.count ? ` ${formatted(points.length)} are shown, at random.` : '';
  const series = [
    diagonal('Perfect', low, limits.min ? high : Math.max(...predicted)),
    dots(
        'Samples', points, isDense ? '#0072b255' : '#0072b2aa',
        {pointRadius: isDense ? 1.6 : 3, borderWidth: 0})
  ];
  return chartFigure(
      'Predicted against observed',
      `Each sample as predicted without it. Kriging smooths, so highs come out low and lows high.${thinned}`,
      series,
      {x: valueAxis(report, `Observed ${report.label}`, limits), y: valueAxis(report, 'Predicted', limits)});
}

function calibrationFigure({calibration}) {
  const points = calibration.map(([x, y]) => ({x, y, note: `${percent(x)} intervals held ${percent(y)}`}));
  const share = title => axis(title, {min: 0, max: 1, format: percent});
  return chartFigure(
      'Can the intervals be trusted?',
      'Below the dashed line the model is too sure of itself. Above it, it is too cautious.',
      [diagonal('Perfect', 0, 1), curve('This model', points, kColours[0], {pointRadius: 3})],
      {x: share('Stated chance of the interval'), y: share('Samples that fell inside')});
}

function scoreTable(scores) {
  const rows = [
    ['Typical error (MAE)', formatted(scores.mae)],
    ['Root mean square error', formatted(scores.rmse)],
    ['Bias: predicted less observed', formatted(scores.bias)],
    ['Variation explained', percent(Math.max(0, scores.explained))],
    ['Inside the 95% interval', percent(scores.coverage)],
    ['CRPS', formatted(scores.crps)],
    ['Interval score', formatted(scores.interval_score)],
  ];
  return table(rows, [['Score', row => row[0], '.words'], ['Value', row => row[1]]]);
}

function outlierTable(report) {
  const {outliers} = report.validation;
  const value = number => formatted(number, report.digits);
  return table(outliers, [
    ['Row', row => row.row],
    report.samples.holes && ['Hole', row => row.hole, '.words'],
    ...placeColumns(report),
    ['Observed', row => formatted(row.observed, 6)],
    ['Predicted', row => value(row.mean)],
    ['95% interval', row => `${value(row.lower)} to ${value(row.upper)}`],
    ['Standard deviations off', row => row.standardised?.toFixed(1) ?? '–'],
  ]);
}

function validationSection(report) {
  const {validation} = report;
  return validation && [
    element('h2', 'How the model did on samples that it did not see'),
    element('p', validation.scheme, ' The parameters were not refitted, which flatters the model a little.'),
    element('div.pair', scatterFigure(report), calibrationFigure(validation)),
    element(
        'div.pair', scoreTable(validation),
        validation.domains &&
            table(
                validation.domains,
                [
                  ['Domain', row => row.domain, '.words'],
                  ['Samples', row => formatted(row.count)],
                  ['RMSE', row => formatted(row.rmse)],
                  ['Bias', row => formatted(row.bias)],
                  ['Inside the 95% interval', row => percent(row.coverage)],
                ])),
    element('h3', 'The most surprising samples'),
    element(
        'p.faint',
        `Check these for typing, location or laboratory errors. Rows are those of layer ‘${report.layer}’.`),
    outlierTable(report),
  ];
}

function swathSection(report) {
  const ofBlocks = report.blocks?.swaths;
  const [model, samples, key] = ofBlocks ? ['Blocks', 'Samples, declustered', 'declustered_mean'] :
                                           ['Predicted from other holes', 'Samples', 'observed'];
  const figures = [...'xyz'].map((name, k) => {
    const slices = (ofBlocks ?? report.swaths).filter(slice => slice.axis === name);
    const points = of => slices.map(slice => ({x: (slice.from + slice.to) / 2, y: slice[of]}));
    const series = [
      curve(model, points('mean'), kColours[1]), curve(samples, points(key), kColours[0], {pointRadius: 3})
    ];
    const x = axis(report.axes[k], {format: at => coordinate(at, report.steps[k])});
    return slices.length > 1 &&
        chartFigure(`By ${report.axes[k]?.toLowerCase()}`, '', series, {x, y: axis(report.label)});
  });
  return figures.some(figure => figure) && [
    element('h2', 'Swath plots'),
    element(
        'p',
        'Averages in slices through the deposit. The model should follow the samples, more smoothly. A lasting gap between the two is a bias.'),
    element('div.pair', figures),
  ];
}
