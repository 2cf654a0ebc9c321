// The opening of a report on several elements: a line for each, their correlations, and a chooser.

function closestElements({names, correlations}, k) {
  return names.map((name, other) => [name, correlations[k][other]])
      .filter(([, r], other) => other !== k && Math.abs(r) >= 0.3)
      .sort((a, b) => Math.abs(b[1]) - Math.abs(a[1]))
      .slice(0, 3)
      .map(([name, r]) => `${name} (${r.toFixed(2)})`)
      .join(', ');
}

function correlationTable({names, correlations}) {
  const column = (name, other) => [name, k => correlations[k][other]?.toFixed(2) ?? '–'];
  const made = table([...names.keys()], [['', k => names[k]], ...names.map(column)]);
  made.querySelectorAll('tbody tr').forEach((line, k) => correlations[k].forEach((r, other) => {
    line.cells[other + 1].style.background =
        `rgba(${r > 0 ? '214, 96, 77' : '67, 147, 195'}, ${0.6 * Math.abs(r)})`;
  }));
  return made;
}

function suiteSection(suite, show) {
  const {names, pages, failures} = suite;
  const matrix =
      element('details', element('summary', 'Rank correlations of the samples'), correlationTable(suite));
  matrix.open = names.length <= 12;
  return [
    element('h1', `A suite of ${names.length}`),
    failures.length > 0 && notice('caution', 'Left out', bullets(failures)),
    table(
        [...names.keys()],
        [
          ['Element', k => names[k]], ['Median', k => formatted(pages[k].summary.median)],
          ['Highest', k => formatted(pages[k].summary.maximum)],
          ['Validation', k => pages[k].verdict.heading], ['Goes with', k => closestElements(suite, k)]
        ]),
    matrix, element('h2', chooser('Show the element', names, 0, k => show(pages[k])))
  ];
}
