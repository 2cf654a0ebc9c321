// Lays the page out, with the answer first.

function notice(state, heading, ...content) {
  return element(`div.notice.${state}`, element('h3', heading), content);
}

function opening(report, group) {
  const {verdict} = report;
  const words = element(
      'div', element('h3', 'What the samples show'), paragraphs(report.answer),
      element('h3', 'Where to drill'), paragraphs(report.advice),
      notice(verdict.state, verdict.heading, element('p', verdict.text)));
  return element('div.opening', words, group && element('div', group.chooser, group.maps[0].figure));
}

/** A warning's further lines are examples, which are folded away. */
function cautions({warnings}) {
  const items = warnings.map(warning => {
    const [first, ...more] = warning.split('\n');
    return more.length > 0 ? element('details', element('summary', first), bullets(more)) : first;
  });
  return items.length > 0 && notice('caution', 'Take care', bullets(items));
}

function mapSections([first, ...others]) {
  const rest = group => element('div.pair', group.maps.slice(1).map(map => map.figure));
  const hint = 'Drag a map to move it, and point at it to read values. Click it to zoom with the wheel.';
  return first && [
    element('h2', 'How sure the map is'), element('p.faint.on-screen', hint), rest(first),
    others.map(
        group => element(
            'div.section', element('h2', 'Sections'), group.chooser, group.maps[0].figure, rest(group)))
  ];
}

function methodSection(report) {
  return [
    element('h2', 'How this was made'),
    element('h3', 'The model'),
    report.models.map(
        ({domain,
          description,
          kernel}) => [element('p', domain && `${domain}: `, description), element('pre', kernel)]),
    element('details.on-screen', element('summary', 'The fit in full'), stepText(report, 'fit')),
    element('h3', 'Rules applied to the data'),
    bullets(report.rules),
    ['import', 'import-holes', 'composite', 'blocks'].map(verb => stepText(report, verb)),
    element('h3', 'Commands that repeat the work'),
    report.commands.map(command => element('pre', command)),
  ];
}

/** Printing changes the layout without resizing the window. */
function followLayout(resize) {
  addEventListener('resize', resize);
  matchMedia('print').addEventListener('change', resize);
}

/** Gives its maps and charts. */
function showModel(report, holder) {
  const groups = report.groups.map(group => new MapGroup(report, group));
  holder.replaceChildren(element(
      'div', element('h1', `${report.label} in ${report.layer}`), element('p.faint', report.subtitle),
      opening(report, groups[0]), cautions(report), planSection(report), mapSections(groups),
      tonnageSection(report), validationSection(report), swathSection(report),
      element('h2', 'The samples and the model'),
      element(
          'div.pair', histogramFigure(report), report.models.map(model => variogramFigures(report, model))),
      backtestSection(report), methodSection(report)));
  groups.forEach(group => group.start());
  return [...groups, ...waitingCharts.splice(0).map(start => start())];
}

async function showReport() {
  const report = await readReport(document.getElementById('report').textContent);
  const holder = element('div');
  let shown = [];
  const show = page => {
    shown.forEach(part => part.destroy?.());
    shown = showModel(page, holder);
  };
  document.title = `${report.names?.join(', ') ?? report.value}: kriging report`;
  document.querySelector('main').append(element('div', report.pages && suiteSection(report, show), holder));
  show(report.pages?.[0] ?? report);
  followLayout(() => shown.forEach(part => part.resize()));
  document.body.dataset.state = 'ready';
}

showReport().catch(error => {
  document.querySelector('main').prepend(notice(
      'failed', 'This browser cannot show the report',
      `Use a current Chrome, Edge, Firefox or Safari. ${error}`));
  document.body.dataset.state = 'failed';
  throw error;
});
