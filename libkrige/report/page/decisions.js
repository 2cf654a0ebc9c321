// The drill plan, its backtest, and tonnes and grade.

function gainFigure({holes, attainable}) {
  const points = [{rank: 0, total_gain: 0}, ...holes].map(
      ({rank: x, total_gain: gain}) => ({
        x,
        y: 100 * gain / attainable,
        note: `${x} holes gain ${formatted(gain)}, or ${formatted(100 * gain / attainable)}%`
      }));
  return chartFigure(
      'Gain against holes',
      'As a share of what knowing all the ground would gain. Where the curve flattens, more holes add little.',
      [curve('', points, kColours[0], {pointRadius: 3})], {
        x: axis('Holes drilled', {min: 0, max: holes.length, format: x => Number.isInteger(x) ? x : null}),
        y: axis('Gain', {min: 0, format: y => `${formatted(y)}%`})
      });
}

function planSection(report) {
  const {plan} = report;
  if (!plan) return null;
  const ifKnown = (key, heading, digits) =>
      key in plan.holes[0] && [heading, hole => formatted(hole[key], digits)];
  const hasShares = plan.attainable > 0;
  const holes = table(plan.holes, [
    ['Rank', hole => hole.rank],
    'hole' in plan.holes[0] && ['Name', hole => hole.hole, '.words'],
    ...placeColumns(report),
    ifKnown('azimuth', 'Azimuth'),
    ifKnown('dip', 'Dip'),
    ifKnown('length', 'Length'),
    ifKnown('mean', 'Estimate', report.digits),
    hasShares && ['Gain', hole => `${formatted(100 * hole.score / plan.attainable, 2)}%`],
    (!hasShares || plan.paying_holes !== null) && ifKnown('score', 'Score'),
    ifKnown('cost', 'Cost'),
    ['Why', hole => hole.reason, '.words.long'],
  ]);
  return [
    element('h2', 'The drill plan'),
    element(
        'p.faint', plan.method,
        hasShares && ' Gain is that score as a share of the most that could be gained.'),
    element('div.beside', holes, hasShares && gainFigure(plan))
  ];
}

function stepText(report, verb) {
  return report.steps_taken.filter(step => step.verb === verb).map(step => element('pre', step.text.trim()));
}

function backtestSection(report) {
  const {backtest} = report;
  if (!backtest) return null;
  const isProfit = backtest.loss === 'profit';
  const format = isProfit ? loss => `${formatted(100 * loss)}%` : formatted;
  const series = backtest.strategies.map(({strategy, losses}, k) => {
    const points = losses.map(
        ({holes: x, loss: y, sd}) => ({x, y, note: `${format(y)} ± ${format(sd ?? 0)} after ${x} holes`}));
    return curve(strategy, points, kColours[k % kColours.length], {pointRadius: 2});
  });
  const scales = {
    x: axis('Holes added'),
    y: axis(isProfit ? 'Profit lost' : 'Error of the blocks', {format})
  };
  const savings = table(backtest.savings.filter(row => row.holes > 0), [
    ['Strategy', row => row.strategy, '.words'],
    ['Holes', row => row.holes],
    ['Does as well as', row => `${row.baseline_holes} by ${row.baseline}`, '.words'],
    ['Holes saved', row => row.saved],
  ]);
  const caption = `Lower is better. Each line is the mean of ${backtest.starts} campaigns. ` +
      'The usual ways are at random, in the widest gap, and on a grid; the others are the planner’s criteria.';
  return [
    element('h2', 'Backtest: how each way of drilling would have done'),
    element('div.pair', chartFigure('Loss against holes', caption, series, scales), savings),
    stepText(report, 'backtest'),
  ];
}

function tonnageFigure(rows, key, title, unit, format) {
  const points = name => rows.filter(row => row[name] !== null).map(row => ({x: row.cutoff, y: row[name]}));
  const spread = name => rows.map(row => [row.cutoff, row[`${name}_p10`] ?? null, row[`${name}_p90`] ?? null])
                             .filter(row => !row.includes(null));
  const series = [curve('Estimated blocks', points(key), kColours[0], {pointRadius: 3})];
  const reported = spread(`reported_${key}`);
  if (reported.length > 0) series.push(...band('Their true grade: P10 to P90', reported, kColours[0]));
  if (spread(key).length > 0) {
    series.push(
        curve(
            'Perfect selection: P50', points(`${key}_p50`), kColours[1],
            {borderDash: [5, 3], pointRadius: 2}),
        ...band('P10 to P90', spread(key), kColours[1]));
  }
  return chartFigure(title, '', series, {x: axis('Cut-off'), y: axis(unit, {min: 0, format})});
}

function tonnageSection({tonnage}) {
  if (!tonnage) return null;
  const unit = tonnage.grade_unit === 'pct' ? '%' : tonnage.grade_unit;
  const total = tonnage.rows.filter(row => row.domain === 'all');
  const mass = tonnes => tonnes === null ? '–' :
      tonnes >= 1e6                      ? `${formatted(Number((tonnes / 1e6).toPrecision(3)))} Mt` :
                                           `${formatted(Number(tonnes.toPrecision(3)))} t`;
  const range = (key, format) => row => (row[`${key}_p10`] ?? null) === null ?
      '–' :
      `${format(row[`${key}_p10`])} to ${format(row[`${key}_p90`])}`;
  const isSimulated = tonnage.realisations > 0;
  return [
    element('h2', 'Tonnes and grade'),
    element(
        'p',
        `At a mean density of ${
            formatted(tonnage.density)} t/m³. Estimated blocks are those whose estimate reaches the cut-off.`,
        isSimulated &&
            ' Their true grade and metal are what those same blocks hold. Perfect selection takes the blocks whose ' +
                `true grade reaches the cut-off, which no estimate can pick out. Both are from ${
                    tonnage.realisations} ` +
                'simulations, and take the model, domains and density as known.'),
    element(
        'div.pair', tonnageFigure(total, 'tonnes', 'Tonnes above the cut-off', 'Tonnes', mass),
        tonnageFigure(total, 'grade', 'Grade above the cut-off', `Mean grade (${unit})`)),
    table(
        tonnage.rows,
        [
          total.length < tonnage.rows.length && ['Domain', row => row.domain, '.words'],
          [`Cut-off (${unit})`, row => formatted(row.cutoff, 6)],
          ['Tonnes', row => mass(row.tonnes)],
          [`Grade (${unit})`, row => formatted(row.grade)],
          ['Metal', row => mass(row.metal)],
          isSimulated && ['Their true grade, P10 to P90', range('reported_grade', formatted)],
          isSimulated && ['Their true metal, P10 to P90', range('reported_metal', mass)],
          isSimulated && ['Perfect selection: tonnes', range('tonnes', mass)],
          isSimulated && ['Perfect selection: metal', range('metal', mass)],
        ]),
  ];
}
